//! The native methods of `blockciphers.Native`, which is private to its package.
//!
//! That package is the only caller. It keeps a session allocated during each call, by passing the `owner`
//! whose collection frees it. It passes only ranges that lie inside their arrays or buffers, and lets
//! threads share a session only to encrypt, decrypt and ask for a ciphertext's length: every other call is
//! made under its holder's lock, or before the holder is published. Failures come back as negated status
//! codes.

/// Calls a JNI function. It must be used in an `unsafe` block.
macro_rules! call {
    ($env:ident.$function:ident($($argument:expr),*)) => { ((**$env).v1_4.$function)($env, $($argument),*) };
}

#[cfg(feature = "jni-bench")]
mod bench;
mod file;
mod pinned;
mod session;

use crate::buffers::{Data, Region};
use crate::opaque::Opaque;
use crate::{Status, blockciphers_message, keyed};
use core::ffi::c_void;
use core::ptr;
use jni_sys::{JNI_ABORT, JNIEnv, jbyteArray, jclass, jint, jlong, jobject, jstring};
use pinned::Pinned;
use session::{Memory, Request, Session, operation};

// SAFETY: these are their signatures in every C library.
unsafe extern "C" {
    safe fn malloc(len: usize) -> *mut c_void;
    fn free(memory: *mut c_void);
}

/// What Java turns into `OutOfMemoryError`.
const NO_MEMORY: jint = jint::MIN;

fn at<T>(address: jlong) -> *mut T {
    ptr::with_exposed_provenance_mut(address as usize)
}

fn outcome(result: Result<usize, Status>) -> jint {
    let result = result.and_then(|len| len.try_into().map_err(|_| Status::DataLength));
    result.unwrap_or_else(|status| -(status as jint))
}

#[unsafe(no_mangle)]
extern "system" fn Java_blockciphers_Native_size(_: *mut JNIEnv, _: jclass) -> jint {
    size_of::<Memory>() as jint
}

/// Returns zero if there is no memory.
#[unsafe(no_mangle)]
extern "system" fn Java_blockciphers_Native_allocate(_: *mut JNIEnv, _: jclass) -> jlong {
    let memory = malloc(size_of::<Memory>()).cast::<Memory>();
    // SAFETY: the memory is null, or new and large enough.
    unsafe { Memory::build(memory, |_| Ok(())) };
    memory.expose_provenance() as jlong
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_release(
    _: *mut JNIEnv,
    _: jclass,
    session: jlong,
) {
    // SAFETY: this is called once, when the owner is gone and so no call can use the session.
    unsafe {
        let _ = Memory::get_mut(at(session)).map(Session::wipe);
        Memory::wipe(at(session));
        free(at(session));
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_wipe(
    _: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
) {
    // SAFETY: this is called only when no other call is using the session.
    let _ = unsafe { Memory::get_mut(at(session)) }.map(Session::wipe);
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_address(
    env: *mut JNIEnv,
    _: jclass,
    buffer: jobject,
) -> jlong {
    // SAFETY: the JVM passes a live environment and object.
    unsafe { call!(env.GetDirectBufferAddress(buffer)) }.expose_provenance() as jlong
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_backend(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
) -> jstring {
    // SAFETY: the session is allocated, and a backend's name is a C string.
    unsafe {
        let keyed = Memory::get(at(session)).and_then(Session::keyed);
        keyed.map_or(ptr::null_mut(), |keyed| {
            call!(env.NewStringUTF(crate::names::backend(keyed.backend())))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_message(
    env: *mut JNIEnv,
    _: jclass,
    status: jint,
) -> jstring {
    // SAFETY: every message is a static ASCII string.
    unsafe { call!(env.NewStringUTF(blockciphers_message(status))) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_number(
    _: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    operation: jint,
    number: jlong,
) -> jint {
    // SAFETY: by the module's contract, the session is allocated, and is shared only to be read.
    outcome(unsafe {
        match operation {
            operation::CIPHERTEXT_LENGTH => Memory::get(at(session))
                .and_then(|session| keyed::ciphertext_len(session.keyed()?, number as usize)),
            _ => Memory::get_mut(at(session))
                .and_then(|session| session.adjust(operation, number as u64)),
        }
    })
}

/// Each range is an offset in its array, or an address if that is null. The header is the key, the IV and
/// the associated data. `is_shared` says that the input lies in the output's array, which is pinned once.
/// `session` may be zero.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_run(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    operation: jint,
    recipe: jint,
    header: jbyteArray,
    header_at: jlong,
    key_len: jint,
    iv_len: jint,
    header_len: jint,
    input: jbyteArray,
    input_at: jlong,
    input_len: jint,
    is_shared: bool,
    output: jbyteArray,
    output_at: jlong,
    room: jint,
) -> jint {
    let input = if is_shared { ptr::null_mut() } else { input };
    let (mut pins, mut starts) = ([const { None }; 3], [ptr::null_mut::<u8>(); 3]);
    let arrays = [(header, JNI_ABORT), (input, JNI_ABORT), (output, 0)];
    for (index, (array, release_mode)) in arrays.into_iter().enumerate() {
        if !array.is_null() {
            // SAFETY: the JVM passes a live environment and array, and is not called while it is pinned.
            let Some(pinned) = (unsafe { Pinned::new(env, array, release_mode) }) else {
                return NO_MEMORY;
            };
            starts[index] = pins[index].insert(pinned).start;
        }
    }
    let region = |start: *mut u8, offset: jlong, len: jint| {
        let start = if start.is_null() { at(offset) } else { start.wrapping_add(offset as usize) };
        Region::new(start, len as usize)
    };
    let run = || {
        let header = region(starts[0], header_at, header_len)?;
        let input = region(starts[if is_shared { 2 } else { 1 }], input_at, input_len)?;
        let output = region(starts[2], output_at, room)?;
        output.check_apart(&[header])?;
        // Working in place would write past the output's end.
        if input.start() == output.start() && input.len > output.len && output.len > 0 {
            return Err(Status::Overlap);
        }
        let output = if output.len > 0 { output } else { Region::new(ptr::null::<u8>(), 0)? };
        // SAFETY: by the module's contract the ranges are live, and the session is allocated and is shared
        // only to be read. The output overlaps nothing else, unless it works in place.
        unsafe {
            let (key, rest) = header.bytes().split_at(key_len as usize);
            let (iv, aad) = rest.split_at(iv_len as usize);
            let request = Request { operation, recipe: recipe as usize, key, iv, aad };
            let data = Data::new(input, output)?;
            match session {
                0 => request.without_session(data),
                _ if request.only_reads() => {
                    request.apply(Memory::get(at(session))?.keyed()?, data)
                }
                _ => Memory::get_mut(at(session))?.run(request, data),
            }
        }
    };
    outcome(run())
}
