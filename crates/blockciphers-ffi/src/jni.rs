//! The private native methods of `blockciphers.BlockCipher`.
//!
//! That class is the only caller. It keeps the context alive and unwiped during each call, passes
//! each array's true length, and checks offsets. Failures come back as negated status codes.

use crate::context::State;
use crate::{
    Context, Status, blockciphers_backend, blockciphers_init, blockciphers_message,
    blockciphers_wipe,
};
use core::ptr::{self, null_mut};
use core::slice;
use jni_sys::{JNI_ABORT, JNIEnv, jbyteArray, jclass, jint, jlong, jobject, jstring};

/// Calls a JNI function. It must be used in an `unsafe` block.
macro_rules! call {
    ($env:ident.$function:ident($($argument:expr),*)) => { ((**$env).v1_4.$function)($env, $($argument),*) };
}

/// What the class turns into `OutOfMemoryError`.
const NO_MEMORY: jint = jint::MIN;

fn context(address: jlong) -> *mut Context {
    ptr::with_exposed_provenance_mut(address as usize)
}

fn outcome(result: Result<usize, Status>) -> jint {
    result.map_or_else(|status| -(status as jint), |len| len as jint)
}

/// An array held still by the JVM. No other JNI call is allowed while one exists.
struct Pinned {
    env: *mut JNIEnv,
    array: jbyteArray,
    start: *mut u8,
    release_mode: jint,
}

impl Pinned {
    /// # Safety
    /// `env` must be this thread's, and `array` live.
    unsafe fn new(env: *mut JNIEnv, array: jbyteArray, release_mode: jint) -> Option<Self> {
        // SAFETY: the caller vouches for both.
        let start = unsafe { call!(env.GetPrimitiveArrayCritical(array, null_mut())) }.cast::<u8>();
        (!start.is_null()).then(|| Self { env, array, start, release_mode })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let env = self.env;
        // SAFETY: this undoes `new`, once.
        unsafe {
            call!(env.ReleasePrimitiveArrayCritical(
                self.array,
                self.start.cast(),
                self.release_mode
            ))
        }
    }
}

#[unsafe(no_mangle)]
extern "system" fn Java_blockciphers_BlockCipher_contextSize(_: *mut JNIEnv, _: jclass) -> jint {
    size_of::<Context>() as jint
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_address(
    env: *mut JNIEnv,
    _: jclass,
    buffer: jobject,
) -> jlong {
    // SAFETY: the JVM passes a live environment and object.
    unsafe { call!(env.GetDirectBufferAddress(buffer)) }.expose_provenance() as jlong
}

/// `arguments` holds four C strings, and then the key from `key_start` to `len`.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_init(
    env: *mut JNIEnv,
    _: jclass,
    address: jlong,
    arguments: jbyteArray,
    key_start: jint,
    len: jint,
) -> jint {
    // SAFETY: by the module's contract, the array has that layout and the context is live.
    unsafe {
        let Some(pinned) = Pinned::new(env, arguments, JNI_ABORT) else { return NO_MEMORY };
        let (names, key) =
            slice::from_raw_parts(pinned.start, len as usize).split_at(key_start as usize);
        let mut names = names.split_inclusive(|&byte| byte == 0);
        let [cipher, mode, padding, backend] =
            [(); 4].map(|()| names.next().map_or(ptr::null(), |name| name.as_ptr().cast()));
        -(blockciphers_init(
            context(address),
            cipher,
            mode,
            padding,
            backend,
            key.as_ptr(),
            key.len(),
        ) as jint)
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_wipe(
    _: *mut JNIEnv,
    _: jclass,
    address: jlong,
) {
    // SAFETY: the class calls this only when no other call is using the context.
    unsafe { blockciphers_wipe(context(address)) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_backend(
    env: *mut JNIEnv,
    _: jclass,
    address: jlong,
) -> jstring {
    // SAFETY: the context is live, so it has a name.
    unsafe { call!(env.NewStringUTF(blockciphers_backend(context(address)))) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_message(
    env: *mut JNIEnv,
    _: jclass,
    status: jint,
) -> jstring {
    // SAFETY: every message is a static ASCII string.
    unsafe { call!(env.NewStringUTF(blockciphers_message(status))) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_paddedLength(
    _: *mut JNIEnv,
    _: jclass,
    address: jlong,
    len: jint,
) -> jint {
    // SAFETY: the context is live.
    let padded = unsafe { State::get(context(address)) }
        .map(|state| state.keyed.ciphertext_len(len as usize));
    outcome(
        padded
            .and_then(|len| len.filter(|&len| len <= jint::MAX as usize).ok_or(Status::DataLength)),
    )
}

/// Works in place on `capacity` bytes at `offset` in `array`, or at the address `offset` if that is
/// null. `parameters` is the IV and then the associated data, and is never the same array. If it
/// is null too, they lie just before that address.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_BlockCipher_apply(
    env: *mut JNIEnv,
    _: jclass,
    address: jlong,
    encrypt: bool,
    parameters: jbyteArray,
    iv_len: jint,
    parameters_len: jint,
    array: jbyteArray,
    offset: jlong,
    len: jint,
    capacity: jint,
) -> jint {
    let (pinned_data, pinned_parameters);
    // SAFETY: by the module's contract, the context and both ranges are live and apart. Nothing
    // calls the JVM while an array is pinned.
    unsafe {
        let start = if array.is_null() {
            ptr::with_exposed_provenance_mut(offset as usize)
        } else {
            pinned_data = Pinned::new(env, array, 0);
            let Some(pinned) = &pinned_data else { return NO_MEMORY };
            pinned.start.add(offset as usize)
        };
        let parameters = if parameters.is_null() {
            start.sub(parameters_len as usize)
        } else {
            pinned_parameters = Pinned::new(env, parameters, JNI_ABORT);
            let Some(pinned) = &pinned_parameters else { return NO_MEMORY };
            pinned.start
        };
        let parameters = slice::from_raw_parts(parameters, parameters_len as usize);
        let buffer = if capacity == 0 {
            &mut []
        } else {
            slice::from_raw_parts_mut(start, capacity as usize)
        };
        let (iv, aad) = parameters.split_at(iv_len as usize);
        outcome(
            State::get(context(address))
                .and_then(|state| state.apply(encrypt, iv, aad, buffer, len as usize)),
        )
    }
}

#[cfg(feature = "jni-bench")]
mod bench {
    use super::*;
    use blockciphers::{Cbc, Seed};
    use std::hint::black_box;

    /// The SEED paper's comparison: a copy, or an XOR, of one array into another as long.
    #[unsafe(no_mangle)]
    unsafe extern "system" fn Java_Bench_combine(
        env: *mut JNIEnv,
        _: jclass,
        from: jbyteArray,
        to: jbyteArray,
        len: jint,
        xor: bool,
    ) {
        // SAFETY: the benchmark passes two different arrays of that length.
        unsafe {
            let (Some(from), Some(to)) =
                (Pinned::new(env, from, JNI_ABORT), Pinned::new(env, to, 0))
            else {
                return;
            };
            let (from, to) = (
                slice::from_raw_parts(from.start, len as usize),
                slice::from_raw_parts_mut(to.start, len as usize),
            );
            if xor {
                to.iter_mut().zip(from).for_each(|(to, from)| *to ^= from)
            } else {
                to.copy_from_slice(from)
            }
        }
    }

    /// What the same calls on one block cost without Java.
    #[unsafe(no_mangle)]
    extern "system" fn Java_Bench_fromRust(_: *mut JNIEnv, _: jclass, encrypt: bool, calls: jint) {
        let (cipher, mut block) = (Seed::new(&[1; 16]), [0; 16]);
        for _ in 0..calls {
            let (mut cbc, block) = (Cbc::new(&cipher, black_box(&[2; 16])), black_box(&mut block));
            let _ = black_box(if encrypt { cbc.encrypt(block) } else { cbc.decrypt(block) });
        }
    }
}
