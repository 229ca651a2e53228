//! The native half of the app's `Costbench` class. An app's system-call filter would kill the static executable
//! that `cargo xtask adb` runs, so here costbench is a library.
#![allow(unsafe_code, reason = "the whole crate is an edge")]

use jni_sys::{JNIEnv, jbyteArray, jclass, jobject, jvalue};
use std::ptr::null_mut;

/// `line` is the arguments in UTF-8, with a zero byte between them. The result is the exit status in one byte,
/// and then the messages. It is null if Java has thrown.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_blockciphers_app_Costbench_run(
    env: *mut JNIEnv,
    _: jclass,
    line: jbyteArray,
    observer: jobject,
) -> jbyteArray {
    // SAFETY: the JVM passes a live environment and objects. They last for this call, and the closure runs only
    // on this thread and within it. Each copy is as long as its array, and nothing is called with an exception pending.
    unsafe {
        let jni = &(**env).v1_4;
        let mut bytes = vec![0_u8; (jni.GetArrayLength)(env, line) as usize];
        (jni.GetByteArrayRegion)(env, line, 0, bytes.len() as i32, bytes.as_mut_ptr().cast());
        let arguments: Vec<_> =
            String::from_utf8_lossy(&bytes).split('\0').map(String::from).collect();
        let method = (jni.GetMethodID)(
            env,
            (jni.GetObjectClass)(env, observer),
            c"report".as_ptr(),
            c"(D)Z".as_ptr(),
        );
        let has_thrown = move || (jni.ExceptionCheck)(env);
        if has_thrown() {
            return null_mut();
        }
        let outcome = costbench::run_embedded(&arguments, move |fraction| {
            !has_thrown()
                && (jni.CallBooleanMethodA)(env, observer, method, &jvalue { d: fraction })
                && !has_thrown()
        });
        let answer = [&[outcome.status], outcome.messages.as_bytes()].concat();
        let array =
            if has_thrown() { null_mut() } else { (jni.NewByteArray)(env, answer.len() as i32) };
        if !array.is_null() {
            (jni.SetByteArrayRegion)(env, array, 0, answer.len() as i32, answer.as_ptr().cast());
        }
        array
    }
}
