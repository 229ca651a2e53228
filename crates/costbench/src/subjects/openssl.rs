//! OpenSSL 3's EVP interface, loaded at run time.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Inputs, calls};
use crate::case::Op;
use blockciphers::Mode;
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::{null, null_mut};

functions! {
    ["libcrypto.so.3", "libcrypto.3.dylib"]
    OpenSSL_version(c_int) -> *const c_char;
    OSSL_PROVIDER_load(Handle, *const c_char) -> Handle;
    EVP_CIPHER_fetch(Handle, *const c_char, *const c_char) -> Handle;
    EVP_CIPHER_free(Handle) -> ();
    EVP_CIPHER_CTX_new() -> Handle;
    EVP_CIPHER_CTX_free(Handle) -> ();
    EVP_CIPHER_CTX_set_padding(Handle, c_int) -> c_int;
    EVP_CIPHER_CTX_ctrl(Handle, c_int, c_int, *mut u8) -> c_int;
    EVP_CipherInit_ex(Handle, Handle, Handle, *const u8, *const u8, c_int) -> c_int;
    EVP_CipherUpdate(Handle, *mut u8, *mut c_int, *const u8, c_int) -> c_int;
    EVP_CipherFinal_ex(Handle, *mut u8, *mut c_int) -> c_int;
}

const VERSION_STRING: c_int = 6;
const GET_TAG: c_int = 0x10;
const SET_TAG: c_int = 0x11;

struct Context(&'static Functions, Handle);

impl Context {
    fn new(Inputs { case, key, .. }: &Inputs) -> Option<Self> {
        let api = library().ok()?;
        let name = CString::new(format!("{}-{}", case.cipher.name(), case.mode)).ok()?;
        // SAFETY: the strings end in NUL, handles are checked before use, and the key has the length
        // that the named cipher reads.
        unsafe {
            // SEED is in the legacy provider, and loading one turns the implicit default off.
            for provider in [c"default", c"legacy"] {
                (api.OSSL_PROVIDER_load)(null_mut(), provider.as_ptr());
            }
            let context = Self(api, (api.EVP_CIPHER_CTX_new)());
            let cipher = (api.EVP_CIPHER_fetch)(null_mut(), name.as_ptr(), null());
            let direction = c_int::from(case.op != Op::Decrypt);
            let ready = !context.1.is_null()
                && !cipher.is_null()
                && (api.EVP_CipherInit_ex)(
                    context.1,
                    cipher,
                    null_mut(),
                    key.as_ptr(),
                    null(),
                    direction,
                ) == 1
                && (!case.mode.takes_padding()
                    || (api.EVP_CIPHER_CTX_set_padding)(context.1, 0) == 1);
            (api.EVP_CIPHER_free)(cipher);
            ready.then_some(context)
        }
    }

    fn call(&self, Inputs { case, key, iv }: &Inputs, data: &mut [u8], tag: &mut [u8; 16]) -> bool {
        let (api, context, mut written) = (self.0, self.1, 0);
        let Ok(len) = c_int::try_from(data.len()) else { return false };
        let (data, tag) = (data.as_mut_ptr(), tag.as_mut_ptr());
        // SAFETY: the context is live, and every buffer has the length that its mode uses. With
        // padding off, no more is written than is read.
        unsafe {
            let init = |key, iv| {
                (api.EVP_CipherInit_ex)(context, null_mut(), null_mut(), key, iv, -1) == 1
            };
            if case.op == Op::KeySetup {
                return init(key.as_ptr(), null());
            }
            let updated = (iv.is_empty() || init(null(), iv.as_ptr()))
                && (api.EVP_CipherUpdate)(context, data, &mut written, data, len) == 1;
            let mut finish = || (api.EVP_CipherFinal_ex)(context, data, &mut written) == 1;
            let control = |command| (api.EVP_CIPHER_CTX_ctrl)(context, command, 16, tag) == 1;
            match (case.mode, case.op) {
                (Mode::Gcm, Op::Encrypt) => updated && finish() && control(GET_TAG),
                (Mode::Gcm, _) => updated && control(SET_TAG) && finish(),
                _ => updated,
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and null is allowed.
        unsafe { (self.0.EVP_CIPHER_CTX_free)(self.1) }
    }
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (context, inputs) = (Context::new(inputs)?, inputs.clone());
    // SAFETY: it returns a static string.
    let version = unsafe { CStr::from_ptr((context.0.OpenSSL_version)(VERSION_STRING)) };
    Some((
        version.to_string_lossy().into(),
        calls(move |data, tag| context.call(&inputs, data, tag)),
    ))
}
