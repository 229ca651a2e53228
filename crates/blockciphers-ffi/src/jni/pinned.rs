//! Java arrays, read and written where they lie.

use core::ptr::null_mut;
use jni_sys::{JNIEnv, jbyteArray, jint};

/// An array held still by the JVM. No other JNI call is allowed while one exists.
pub struct Pinned {
    env: *mut JNIEnv,
    array: jbyteArray,
    pub start: *mut u8,
    release_mode: jint,
}

impl Pinned {
    /// # Safety
    /// `env` must be this thread's, and `array` live.
    pub unsafe fn new(env: *mut JNIEnv, array: jbyteArray, release_mode: jint) -> Option<Self> {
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
