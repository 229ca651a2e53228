//! Runs work on a thread whose stack we can read afterwards.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::hint::black_box;
use std::mem::MaybeUninit;

const LEN: usize = 1 << 20;
const PAINT: u8 = 0xa5;

pub struct Aftermath {
    /// All that the work touched, as it was when the work returned.
    bytes: Vec<u8>,
}

impl Aftermath {
    pub fn depth(&self) -> usize {
        self.bytes.len()
    }

    /// How many times any 8 bytes of the secret, from a multiple of 8, are on the stack.
    pub fn pieces_of(&self, secret: &[u8]) -> usize {
        self.bytes
            .windows(8)
            .filter(|window| secret.chunks_exact(8).any(|piece| piece == *window))
            .count()
    }
}

struct Job<'a> {
    work: &'a mut dyn FnMut(),
    /// The address of the frame that calls the work.
    top: usize,
}

/// The gap keeps what the thread does as it exits away from what the work left.
#[inline(never)]
fn below_a_gap(job: &mut Job) {
    let gap = MaybeUninit::<[u8; 16 << 10]>::uninit();
    job.top = black_box(&gap).as_ptr().addr();
    (job.work)();
    black_box(&gap);
}

extern "C" fn start(job: *mut c_void) -> *mut c_void {
    // SAFETY: `run` passes its job, and waits for this thread.
    below_a_gap(unsafe { &mut *job.cast() });
    std::ptr::null_mut()
}

pub fn run(mut work: impl FnMut()) -> Aftermath {
    let (mut memory, mut job) = (vec![PAINT; LEN + 4096], Job { work: &mut work, top: 0 });
    let offset = memory.as_ptr().align_offset(4096);
    let (mut attributes, mut thread) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each call gets what the last one initialised, and the memory and the job outlive the thread.
    unsafe {
        assert_eq!(libc::pthread_attr_init(attributes.as_mut_ptr()), 0);
        assert_eq!(
            libc::pthread_attr_setstack(
                attributes.as_mut_ptr(),
                memory.as_mut_ptr().add(offset).cast(),
                LEN
            ),
            0
        );
        assert_eq!(
            libc::pthread_create(
                thread.as_mut_ptr(),
                attributes.as_ptr(),
                start,
                (&raw mut job).cast()
            ),
            0
        );
        assert_eq!(libc::pthread_join(thread.assume_init(), std::ptr::null_mut()), 0);
    }
    let used = &memory[..job.top - memory.as_ptr().addr()];
    let untouched = used.chunks(64).take_while(|chunk| *chunk == [PAINT; 64]).count() * 64;
    Aftermath { bytes: used[untouched.min(used.len())..].to_vec() }
}
