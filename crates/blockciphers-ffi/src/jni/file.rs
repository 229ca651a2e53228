//! The native methods for encrypted files. `FileJob.java` makes every call under its lock.
//!
//! No array is pinned while keys are derived or a segment is encrypted, which would hold up the collector.

use super::pinned::Pinned;
use super::session::Memory;
use super::{NO_MEMORY, at, outcome};
use crate::file_job::{self, FileJob};
use crate::file_paths::{Failure, Paths};
use crate::opaque::Opaque;
use crate::{Status, names};
use alloc::{vec, vec::Vec};
use blockciphers_file::Decryptor;
use core::ffi::{CStr, c_char};
use core::ptr::null_mut;
use jni_sys::{
    JNI_ABORT, JNIEnv, jbyteArray, jclass, jint, jlong, jlongArray, jobject, jobjectArray,
};
use zeroize::Zeroizing;

/// # Safety
/// `env` must be this thread's, and `array` null or live.
unsafe fn copy(env: *mut JNIEnv, array: jbyteArray) -> Option<Zeroizing<Vec<u8>>> {
    // SAFETY: the caller vouches for both, and the copy is as long as the array.
    (!array.is_null()).then(|| unsafe {
        let len = call!(env.GetArrayLength(array));
        let mut bytes = Zeroizing::new(vec![0_u8; len as usize]);
        call!(env.GetByteArrayRegion(array, 0, len, bytes.as_mut_ptr().cast()));
        bytes
    })
}

/// Fills the two arrays that Java passed for a result with several parts.
///
/// # Safety
/// `env` must be this thread's, the arrays live and long enough, and the names C strings.
unsafe fn answer(
    env: *mut JNIEnv,
    arrays: (jlongArray, jobjectArray),
    numbers: &[jlong],
    names: &[*const c_char],
) -> jint {
    // SAFETY: the caller vouches for all of these.
    unsafe {
        call!(env.SetLongArrayRegion(arrays.0, 0, numbers.len() as jint, numbers.as_ptr()));
        for (index, &name) in (0..).zip(names) {
            if call!(env.ExceptionCheck()) {
                return NO_MEMORY;
            }
            let name = call!(env.NewStringUTF(name));
            if name.is_null() {
                return NO_MEMORY;
            }
            call!(env.SetObjectArrayElement(arrays.1, index, name));
        }
    }
    0
}

/// To encrypt, `about` is the cipher's name, and `limit` is 1 if an insecure one is allowed. To decrypt, they are the
/// header and the most memory in KiB. `paths` is null, or the input's and the output's as C strings, and then the
/// header comes from that input.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileStart(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    encrypts: bool,
    about: jbyteArray,
    limit: jint,
    password: jbyteArray,
    token: jbyteArray,
    is_key: bool,
    context: jbyteArray,
    paths: jbyteArray,
) -> jint {
    // SAFETY: the JVM passes a live environment and arrays.
    let arrays = [about, password, token, context, paths].map(|array| unsafe { copy(env, array) });
    let [about, password, token, context, paths] =
        arrays.each_ref().map(|bytes| bytes.as_ref().map(|bytes| bytes.as_slice()));
    let start = || {
        let (secret, about) = (
            file_job::secret(password, token, is_key, context.unwrap_or_default())?,
            about.ok_or(Status::NullPointer)?,
        );
        let mut paths = paths.map(open).transpose()?;
        let job = match (encrypts, &mut paths) {
            (true, _) => {
                FileJob::encrypting(&secret, str::from_utf8(about).unwrap_or(""), limit == 1)
            }
            (false, Some(paths)) => FileJob::decrypting(&secret, paths.header()?, limit as u32),
            (false, None) => FileJob::decrypting(&secret, about, limit as u32),
        }?;
        // SAFETY: the session is allocated, and no other call is using it.
        unsafe { Memory::get_mut(at(session)) }?.start_file(job, paths);
        Ok(0)
    };
    start().unwrap_or_else(negated)
}

fn open(both: &[u8]) -> Result<Paths, Failure> {
    let input = CStr::from_bytes_until_nul(both).or(Err(Status::CannotRead))?;
    let output = CStr::from_bytes_with_nul(&both[input.count_bytes() + 1..]);
    Paths::open(input, output.or(Err(Status::CannotWrite))?)
}

/// The status is in the low byte, and the system's code above it.
fn negated(Failure(status, code): Failure) -> jint {
    -(status as jint | (code.unwrap_or(0) & 0xffff) << 8)
}

/// Returns the bytes of input so far plus one, or zero once the output has its name.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileStep(
    _: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
) -> jlong {
    let step = || {
        // SAFETY: by the module's contract the session is ours.
        let (job, paths) = unsafe { Memory::get_mut(at(session)) }?.file()?;
        Ok(paths.ok_or(Status::BadContext)?.step(job)?.map_or(0, |bytes| bytes as jlong + 1))
    };
    step().unwrap_or_else(|failure| negated(failure).into())
}

/// Returns null if the code has no words in ASCII.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_systemMessage(
    env: *mut JNIEnv,
    _: jclass,
    code: jint,
) -> jobject {
    // `format!` would make a phone's library need an unwinder.
    let mut text = alloc::string::String::new();
    _ = core::fmt::write(&mut text, format_args!("{}\0", errno::Errno(code)));
    if !text.is_ascii() {
        return null_mut();
    }
    // SAFETY: the JVM passes a live environment, and ASCII with a final zero is in its form.
    unsafe { call!(env.NewStringUTF(text.as_ptr().cast())) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileInspect(
    env: *mut JNIEnv,
    _: jclass,
    header: jbyteArray,
    numbers: jlongArray,
    cipher: jobjectArray,
) -> jint {
    // SAFETY: the JVM passes a live environment, and Java passes arrays of three numbers and one name.
    unsafe {
        match Decryptor::from_header(&copy(env, header).unwrap_or_default()) {
            Ok(file) => {
                let found = [
                    file.memory_kib().into(),
                    file.needs_password().into(),
                    file.needs_token().into(),
                ];
                answer(env, (numbers, cipher), &found, &[names::cipher(file.settings().cipher)])
            }
            Err(error) => outcome(Err(error.into())),
        }
    }
}

/// # Safety
/// The session must be allocated, and no other call may be using it.
unsafe fn job<'a>(session: jlong) -> Result<&'a mut FileJob, Status> {
    // SAFETY: the caller's promise is the same.
    unsafe { Memory::get_mut(at(session)) }?.file().map(|(job, _)| job)
}

/// Returns whether it moved, and then `place` has the offsets in the plaintext and in the file.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileSeek(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    offset: jlong,
    file_len: jlong,
    earliest: jlong,
    place: jlongArray,
) -> bool {
    // SAFETY: by the module's contract the session is ours. Java passes an array of two numbers.
    unsafe {
        let moved =
            job(session).map(|job| job.seek(offset as u64, file_len as u64, earliest as u64));
        let Ok(Some(found)) = moved else { return false };
        answer(env, (place, null_mut()), &[found.plaintext as jlong, found.stored as jlong], &[])
            == 0
    }
}

/// A null `input` ends the file.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_filePut(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    input: jbyteArray,
    offset: jint,
    len: jint,
) -> jint {
    // SAFETY: by the module's contract the session is ours, and the range lies inside the array. The JVM is not
    // called while that is pinned.
    unsafe {
        if input.is_null() {
            return outcome(job(session).map(FileJob::end).map(|()| 0));
        }
        let Some(pinned) = Pinned::new(env, input, JNI_ABORT) else { return NO_MEMORY };
        let input = core::slice::from_raw_parts(pinned.start.add(offset as usize), len as usize);
        outcome(job(session).and_then(|job| job.put(input)))
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileGet(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    output: jbyteArray,
    offset: jint,
    room: jint,
) -> jint {
    // SAFETY: by the module's contract the session is ours. The JVM checks the range.
    unsafe {
        let copy = |ready: &[u8]| {
            call!(env.SetByteArrayRegion(
                output,
                offset,
                ready.len() as jint,
                ready.as_ptr().cast()
            ))
        };
        outcome(job(session).and_then(|job| job.get(room as usize, copy)))
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_Native_fileCost(
    env: *mut JNIEnv,
    _: jclass,
    _owner: jobject,
    session: jlong,
    numbers: jlongArray,
    names: jobjectArray,
) -> jint {
    // SAFETY: by the module's contract the session is ours. Java passes arrays of three numbers and three names.
    unsafe {
        match job(session).map(|job| job.cost()) {
            Ok(cost) => {
                let found =
                    [cost.bytes, cost.cpu_ns, cost.derivation_cpu_ns].map(|number| number as jlong);
                answer(env, (numbers, names), &found, &[cost.cipher, cost.mode, cost.backend])
            }
            Err(status) => outcome(Err(status)),
        }
    }
}
