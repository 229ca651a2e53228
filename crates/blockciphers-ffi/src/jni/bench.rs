//! What `cargo xtask bench-jvm` times besides the ciphers.

use super::pinned::Pinned;
use blockciphers::{Cbc, Seed};
use core::slice;
use jni_sys::{JNI_ABORT, JNIEnv, jbyteArray, jclass, jint};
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
        let (Some(from), Some(to)) = (Pinned::new(env, from, JNI_ABORT), Pinned::new(env, to, 0))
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
        let (iv, block) = (black_box(&[2; 16]), black_box(&mut block));
        let _ = black_box(match encrypt {
            true => Cbc::new(&cipher, iv).encrypt(block),
            false => Cbc::new(&cipher, iv).decrypt(block),
        });
    }
}
