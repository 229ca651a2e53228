//! libgcrypt, loaded at run time.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Inputs, calls};
use crate::case::Op;
use blockciphers::Mode;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ptr::{null, null_mut};

functions! {
    ["libgcrypt.so.20", "libgcrypt.20.dylib"]
    gcry_check_version(*const c_char) -> *const c_char;
    gcry_cipher_open(*mut Handle, c_int, c_int, c_uint) -> c_uint;
    gcry_cipher_close(Handle) -> ();
    gcry_cipher_setkey(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_setiv(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_setctr(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_encrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
    gcry_cipher_decrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
    gcry_cipher_gettag(Handle, *mut u8, usize) -> c_uint;
    gcry_cipher_checktag(Handle, *mut u8, usize) -> c_uint;
}

struct Context(&'static Functions, Handle);

impl Context {
    fn set_key(&self, key: &[u8]) -> bool {
        // SAFETY: the handle is open, and the key comes with its length.
        unsafe { (self.0.gcry_cipher_setkey)(self.1, key.as_ptr(), key.len()) == 0 }
    }

    fn call(&self, Inputs { case, key, iv }: &Inputs, data: &mut [u8], tag: &mut [u8; 16]) -> bool {
        let (api, handle) = (self.0, self.1);
        let set_iv =
            if case.mode == Mode::Ctr { api.gcry_cipher_setctr } else { api.gcry_cipher_setiv };
        let (apply, finish) = match case.op {
            Op::KeySetup => return self.set_key(key),
            Op::Encrypt => (api.gcry_cipher_encrypt, api.gcry_cipher_gettag),
            Op::Decrypt => (api.gcry_cipher_decrypt, api.gcry_cipher_checktag),
        };
        // SAFETY: the handle is open, and each buffer comes with its length. A null input means in place.
        unsafe {
            (iv.is_empty() || set_iv(handle, iv.as_ptr(), iv.len()) == 0)
                && apply(handle, data.as_mut_ptr(), data.len(), null(), 0) == 0
                && (case.mode != Mode::Gcm || finish(handle, tag.as_mut_ptr(), tag.len()) == 0)
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and null is allowed.
        unsafe { (self.0.gcry_cipher_close)(self.1) }
    }
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (api, inputs) = (library().ok()?, inputs.clone());
    let algorithm = match inputs.case.cipher.name() {
        "aes-128" => 7,
        "aes-192" => 8,
        "aes-256" => 9,
        "seed" => 309,
        _ => return None,
    };
    let mode = match inputs.case.mode {
        Mode::Ecb => 1,
        Mode::Cfb => 2,
        Mode::Cbc => 3,
        Mode::Ofb => 5,
        Mode::Ctr => 6,
        Mode::Gcm => 9,
        Mode::Xts => 13,
        _ => return None,
    };
    let mut context = Context(api, null_mut());
    // SAFETY: asking for no version initialises the library and returns a static string. Opening
    // writes one handle.
    let (version, status) = unsafe {
        (
            CStr::from_ptr((api.gcry_check_version)(null())),
            (api.gcry_cipher_open)(&mut context.1, algorithm, mode, 0),
        )
    };
    let ready = status == 0 && context.set_key(&inputs.key);
    ready.then(|| {
        (version.to_string_lossy().into(), calls(move |data, tag| context.call(&inputs, data, tag)))
    })
}
