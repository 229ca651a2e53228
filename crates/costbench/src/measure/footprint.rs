//! The memory that differs between ciphers, which a process's own size would swamp.

use crate::record::case::{Case, OURS, Op};
use blockciphers::{AnyMode, CipherInfo, Padding};

/// The bytes of tables that secrets index, in one direction.
pub fn table_bytes(cipher: &CipherInfo, backend: &str) -> usize {
    match (backend, cipher.linear_layer()) {
        ("reference", None) => 2 * 256,
        ("reference", Some(_)) => 256,
        ("table", None) => 4 * 256 * 4,
        // A table of columns for each row, and the S-box for the last round.
        ("table", Some(_)) => cipher.rows() * 256 * cipher.rows().next_multiple_of(4) + 256,
        _ => 0,
    }
}

/// One direction's round keys and tables, and the stack that a call takes, which holds all of its
/// working buffers. The message is left out.
pub fn working_memory(case: &Case) -> Option<u64> {
    if case.implementation != OURS || !matches!(case.op, Op::Encrypt | Op::Decrypt) {
        return None;
    }
    let (key, iv) = (
        (0..case.mode.key_len(case.cipher)).map(|i| (i / 3) as u8),
        vec![0; case.mode.iv_len(case.cipher)],
    );
    let keyed =
        AnyMode::new(case.cipher, case.mode, Padding::None, &key.collect::<Vec<_>>(), case.backend)
            .ok()?;
    let len = case.bytes.min(24 << 10);
    let mut buffer = vec![0; len + 16];
    let sealed_len = keyed.encrypt(&iv, &[], &mut buffer, len).ok()?.len();
    let busy = stack::depth(&mut || {
        let _ = match case.op {
            Op::Decrypt => keyed.decrypt(&iv, &[], &mut buffer[..sealed_len]),
            _ => keyed.encrypt(&iv, &[], &mut buffer, len),
        };
    })?;
    let stack = busy.checked_sub(stack::depth(&mut || ())?)?;
    Some(
        (case.cipher.round_keys_len() + table_bytes(case.cipher, keyed.backend().name()) + stack)
            as u64,
    )
}

#[cfg(not(unix))]
mod stack {
    pub fn depth(_: &mut (dyn FnMut() + Send)) -> Option<usize> {
        None
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod stack {
    use std::ffi::c_void;
    use std::hint::black_box;

    const PAINT: u8 = 0xa5;

    /// Runs `work` on a thread whose stack is painted, and returns how much of the paint is gone.
    pub fn depth(mut work: &mut (dyn FnMut() + Send)) -> Option<usize> {
        extern "C" fn start(work: *mut c_void) -> *mut c_void {
            // Below this, nothing is left of the thread's own start and end.
            let margin = [0_u8; 32 << 10];
            // SAFETY: `depth` passes this type, and waits until the thread has ended.
            unsafe { (*work.cast::<&mut (dyn FnMut() + Send)>())() };
            black_box(&margin);
            std::ptr::null_mut()
        }
        let mut stack = memmap2::MmapMut::map_anon(1 << 20).ok()?;
        stack.fill(PAINT);
        // SAFETY: each object is initialised before its use. The mapping is page-aligned, far larger
        // than any call needs, and like `work` it outlives the thread, which is joined.
        unsafe {
            let (mut attributes, mut thread) = (std::mem::zeroed(), std::mem::zeroed());
            (libc::pthread_attr_init(&mut attributes) == 0).then_some(())?;
            let has_started =
                pthread_attr_setstack(&mut attributes, stack.as_mut_ptr().cast(), stack.len()) == 0
                    && libc::pthread_create(
                        &mut thread,
                        &attributes,
                        start,
                        (&raw mut work).cast(),
                    ) == 0;
            libc::pthread_attr_destroy(&mut attributes);
            has_started.then(|| libc::pthread_join(thread, std::ptr::null_mut()))?;
        }
        Some(stack.len() - stack.iter().position(|&byte| byte != PAINT)?)
    }

    // SAFETY: this is its signature in POSIX. The `libc` crate lacks it on some systems.
    unsafe extern "C" {
        fn pthread_attr_setstack(
            attributes: *mut libc::pthread_attr_t,
            start: *mut c_void,
            len: usize,
        ) -> i32;
    }

    #[test]
    fn a_buffer_on_the_stack_is_seen() {
        let more = depth(&mut || _ = black_box(&[1_u8; 5000].map(black_box))).unwrap()
            - depth(&mut || ()).unwrap();
        assert!((5000..60_000).contains(&more), "{more}");
    }
}
