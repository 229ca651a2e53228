//! Intel's multi-buffer library, version 2.0, loaded at run time. Its manager is a table of the best functions for
//! the CPU. GCM has direct calls, and the other modes take bursts of jobs.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Data, Inputs, calls, ours};
use crate::record::case::{Case, Op};
use blockciphers::Mode;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ptr::null_mut;

functions! {
    ["libIPSec_MB.so.2", "libIPSec_MB.dll"]
    imb_get_version_str() -> *const c_char;
    alloc_mb_mgr(u64) -> Handle;
    init_mb_mgr_auto(Handle, *mut c_int) -> ();
    free_mb_mgr(Handle) -> ();
}

// Places in the manager, in words. Where there are three, AES-128's comes first.
const EXPAND_KEY: usize = 14;
const CMAC_SUBKEYS: [usize; 2] = [17, 101];
const GCM_ENCRYPT: usize = 32;
const GCM_DECRYPT: usize = 35;
const GCM_KEY: usize = 56;
const CIPHER_BURST: usize = 124;
const HASH_BURST: usize = 126;
const AEAD_BURST: usize = 137;

/// Outside GCM and CTR, a job's length has 16 bits.
const LONGEST_JOB: usize = 65_520;
const LONGEST_CCM_AAD: usize = 46;
const LONGEST_BURST: usize = 128;

type Pointer = *mut u8;
type Gcm = unsafe extern "C" fn(
    Pointer,
    Pointer,
    Pointer,
    *const u8,
    usize,
    *const u8,
    *const u8,
    usize,
    Pointer,
    usize,
);

/// `IMB_JOB`, whose addresses are numbers here.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Job {
    round_keys: [usize; 2],
    key_len: usize,
    input: usize,
    output: usize,
    /// Offsets and lengths.
    to_cipher: [usize; 2],
    to_hash: [usize; 2],
    /// Addresses and lengths.
    iv: [usize; 2],
    tag: [usize; 2],
    /// CCM's associated data, or CMAC's keys.
    for_mode: [usize; 3],
    status: c_int,
    cipher: c_int,
    direction: c_int,
    hash: c_int,
    order: c_int,
    rest: [u32; 17],
}

/// Room for round keys, subkeys or GCM's state.
#[repr(C, align(64))]
struct Room([u8; 2048]);

struct Context {
    api: &'static Functions,
    manager: Handle,
    inputs: Inputs,
    rooms: Box<[Room; 3]>,
    jobs: Vec<Job>,
}

impl Context {
    /// # Safety
    /// `F` must be the type of the function at that place.
    unsafe fn function<F: Copy>(&self, place: usize) -> F {
        // SAFETY: the manager is initialised, and `adapter` has checked the version that these places are from.
        unsafe { self.manager.cast::<F>().add(place).read() }
    }

    fn rooms(&mut self) -> [Pointer; 3] {
        self.rooms.each_mut().map(|room| room.0.as_mut_ptr())
    }

    fn set_key(&mut self) -> bool {
        let ([forward, inverse, subkeys], Inputs { case, key, .. }) = (self.rooms(), &self.inputs);
        let (size, key) = (key.len() / 8 - 2, key.as_ptr());
        type Expand = unsafe extern "C" fn(*const u8, Pointer, Pointer);
        // SAFETY: the types follow the header, each place is for the key's length, and the rooms are large enough.
        unsafe {
            match case.mode {
                Mode::Gcm => self
                    .function::<unsafe extern "C" fn(*const u8, Pointer)>(GCM_KEY + size)(
                    key, forward,
                ),
                _ => self.function::<Expand>(EXPAND_KEY + size)(key, forward, inverse),
            }
            if case.op == Op::Mac {
                self.function::<Expand>(CMAC_SUBKEYS[size / 2])(forward, subkeys, subkeys.add(16));
            }
        }
        true
    }

    fn gcm(&mut self, data: Data, tag: &mut [u8; 16]) -> bool {
        let ([keys, state, _], Inputs { case, key, iv, aad }) = (self.rooms(), &self.inputs);
        let ((output, _, input, len), mut found) = (data.pointers(), [0; 16]);
        let (place, result) = if case.op == Op::Encrypt {
            (GCM_ENCRYPT, &mut *tag)
        } else {
            (GCM_DECRYPT, &mut found)
        };
        // SAFETY: the type follows the header, the nonce has 12 bytes, and the rest come with their lengths.
        unsafe {
            let call = self.function::<Gcm>(place + key.len() / 8 - 2);
            call(
                keys,
                state,
                output,
                input,
                len,
                iv.as_ptr(),
                aad.as_ptr(),
                aad.len(),
                result.as_mut_ptr(),
                16,
            );
        }
        case.op == Op::Encrypt || found == *tag
    }

    /// Fills in what every call's jobs have in common.
    fn plan(&mut self, cipher: c_int) {
        let ([forward, inverse, subkeys], Inputs { case, key, iv, aad }) =
            (self.rooms().map(|room| room as usize), &self.inputs);
        let (decrypts, is_mac) = (case.op == Op::Decrypt, case.op == Op::Mac);
        let has_inverse = matches!(case.mode, Mode::Ecb | Mode::Cbc);
        let job = Job {
            round_keys: [forward, if has_inverse { inverse } else { forward }],
            key_len: key.len(),
            iv: [iv.as_ptr() as usize, iv.len()],
            for_mode: if is_mac {
                [forward, subkeys, subkeys + 16]
            } else {
                [aad.as_ptr() as usize, aad.len(), 0]
            },
            cipher,
            direction: if decrypts { 2 } else { 1 },
            hash: if !is_mac {
                11
            } else if key.len() == 16 {
                12
            } else {
                27
            },
            order: if decrypts { 1 } else { 2 },
            ..Job::default()
        };
        self.jobs = vec![job; if ours::is_one_batch(case) { case.batch } else { 1 }];
    }

    fn burst(&mut self, data: Data, tag: &mut [u8; 16]) -> bool {
        let (case, (output, room, input, _), mut found) =
            (&self.inputs.case, data.pointers(), [0; 16]);
        let (count, len) = (self.jobs.len() as c_uint, room / self.jobs.len());
        let result = if case.op == Op::Decrypt { &mut found } else { &mut *tag };
        for (index, job) in self.jobs.iter_mut().enumerate() {
            (job.input, job.output) = (input as usize + index * len, output as usize + index * len);
            (job.to_cipher, job.to_hash, job.tag) =
                ([0, len], [0, len], [result.as_mut_ptr() as usize, 16]);
        }
        let (Job { cipher, direction, hash, key_len, .. }, jobs) =
            (self.jobs[0], self.jobs.as_mut_ptr());
        type Hashing = unsafe extern "C" fn(Handle, *mut Job, c_uint, c_int) -> c_uint;
        type Ciphering =
            unsafe extern "C" fn(Handle, *mut Job, c_uint, c_int, c_int, c_int) -> c_uint;
        // SAFETY: the types follow the header, and `adapter` has made the checks that these calls leave out.
        let done = unsafe {
            if case.op == Op::Mac {
                self.function::<Hashing>(HASH_BURST)(self.manager, jobs, count, hash)
            } else {
                let place = if case.mode == Mode::Ccm { AEAD_BURST } else { CIPHER_BURST };
                self.function::<Ciphering>(place)(
                    self.manager,
                    jobs,
                    count,
                    cipher,
                    direction,
                    key_len as c_int,
                )
            }
        };
        done == count && ((case.mode, case.op) != (Mode::Ccm, Op::Decrypt) || found == *tag)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the manager is ours.
        unsafe { (self.api.free_mb_mgr)(self.manager) }
    }
}

/// The library's number for the case's mode, if it takes the case.
fn cipher_number(case: &Case) -> Option<c_int> {
    let has_no_192 = case.op == Op::Mac || case.mode == Mode::Ccm;
    let is_aes =
        matches!((case.cipher.name(), has_no_192), ("aes-128" | "aes-256", _) | ("aes-192", false));
    let fits = case.op == Op::KeySetup || (1..=LONGEST_JOB).contains(&case.bytes);
    let number = match case.mode {
        Mode::Gcm => 5,
        Mode::Ctr if fits || case.bytes > 0 => 2,
        Mode::Cbc if fits && case.batch <= LONGEST_BURST => 1,
        Mode::Ccm if fits && case.aad_bytes <= LONGEST_CCM_AAD => 9,
        Mode::Ecb if fits => 12,
        Mode::Cfb if fits && case.bytes.is_multiple_of(16) => 26,
        _ => return None,
    };
    is_aes.then_some(number)
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (api, case, cipher) = (library().ok()?, inputs.case, cipher_number(&inputs.case)?);
    // SAFETY: the version is a static string, and the manager is initialised only if it was allocated.
    let (version, manager) = unsafe {
        let version = CStr::from_ptr((api.imb_get_version_str)()).to_str().ok()?;
        let manager = version
            .starts_with("2.0.")
            .then(|| (api.alloc_mb_mgr)(0))
            .filter(|manager| !manager.is_null())?;
        (api.init_mb_mgr_auto)(manager, null_mut());
        (version, manager)
    };
    let rooms = Box::new([const { Room([0; 2048]) }; 3]);
    let mut context = Context { api, manager, inputs: inputs.clone(), rooms, jobs: Vec::new() };
    context.set_key();
    context.plan(cipher);
    let calls = match (case.op, case.mode) {
        (Op::KeySetup, _) => calls(move |_, _| context.set_key()),
        (_, Mode::Gcm) => calls(move |data, tag| context.gcm(data, tag)),
        _ => calls(move |data, tag| context.burst(data, tag)),
    };
    Some((version.into(), calls))
}
