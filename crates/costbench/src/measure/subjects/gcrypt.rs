//! libgcrypt, loaded at run time.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Data, Inputs, calls};
use crate::record::case::Op;
use blockciphers::Mode;
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ptr::{null, null_mut};

functions! {
    ["libgcrypt.so.20", "libgcrypt.20.dylib", "/opt/homebrew/lib/libgcrypt.20.dylib",
     "/usr/local/lib/libgcrypt.20.dylib", "libgcrypt-20.dll"]
    gcry_check_version(*const c_char) -> *const c_char;
    gcry_cipher_open(*mut Handle, c_int, c_int, c_uint) -> c_uint;
    gcry_cipher_close(Handle) -> ();
    gcry_cipher_setkey(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_setiv(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_setctr(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_authenticate(Handle, *const u8, usize) -> c_uint;
    gcry_cipher_encrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
    gcry_cipher_decrypt(Handle, *mut u8, usize, *const u8, usize) -> c_uint;
    gcry_cipher_gettag(Handle, *mut u8, usize) -> c_uint;
    gcry_cipher_checktag(Handle, *mut u8, usize) -> c_uint;
    gcry_cipher_ctl(Handle, c_int, *mut u8, usize) -> c_uint;
}

const RESET: c_int = 4;
const SET_CCM_LENGTHS: c_int = 69;
const SET_DECRYPTION_TAG: c_int = 80;
const STEAL_CIPHERTEXT: c_uint = 4;

struct Context(&'static Functions, Handle);

impl Context {
    fn set_key(&self, key: &[u8]) -> bool {
        // SAFETY: the handle is open, and the key comes with its length.
        unsafe { (self.0.gcry_cipher_setkey)(self.1, key.as_ptr(), key.len()) == 0 }
    }

    fn call(&self, Inputs { case, key, iv, aad }: &Inputs, data: Data, tag: &mut [u8; 16]) -> bool {
        let (api, handle) = (self.0, self.1);
        let set_iv =
            if case.mode == Mode::Ctr { api.gcry_cipher_setctr } else { api.gcry_cipher_setiv };
        let (apply, finish) = match case.op {
            Op::KeySetup | Op::Mac => return self.set_key(key),
            Op::Encrypt => (api.gcry_cipher_encrypt, api.gcry_cipher_gettag),
            Op::Decrypt => (api.gcry_cipher_decrypt, api.gcry_cipher_checktag),
        };
        let ((output, room, input, len), tag) = (data.pointers(), tag.as_mut_ptr());
        let (is_siv, mut lengths) = (case.mode == Mode::GcmSiv, [len as u64, aad.len() as u64, 16]);
        // SAFETY: the handle is open, and each buffer comes with its length.
        unsafe {
            let control =
                |command, start, len| (api.gcry_cipher_ctl)(handle, command, start, len) == 0;
            (!is_siv || control(RESET, null_mut(), 0))
                && (iv.is_empty() || set_iv(handle, iv.as_ptr(), iv.len()) == 0)
                && (case.mode != Mode::Ccm
                    || control(SET_CCM_LENGTHS, lengths.as_mut_ptr().cast(), 24))
                && (aad.is_empty()
                    || (api.gcry_cipher_authenticate)(handle, aad.as_ptr(), aad.len()) == 0)
                && (!is_siv || case.op == Op::Encrypt || control(SET_DECRYPTION_TAG, tag, 16))
                && apply(handle, output, room, input, len) == 0
                && (!case.mode.has_tag() || finish(handle, tag, 16) == 0)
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
        _ if inputs.case.op == Op::Mac => return None,
        Mode::Ecb => 1,
        Mode::Cfb => 2,
        Mode::Cbc | Mode::CbcCts => 3,
        Mode::Ofb => 5,
        Mode::Ctr => 6,
        Mode::Kw => 7,
        Mode::Ccm => 8,
        Mode::Gcm => 9,
        Mode::Cfb8 => 12,
        Mode::GcmSiv => 16,
        Mode::Xts => 13,
        _ => return None,
    };
    let flags = if inputs.case.mode == Mode::CbcCts { STEAL_CIPHERTEXT } else { 0 };
    let mut context = Context(api, null_mut());
    // SAFETY: asking for no version initialises the library and returns a static string. Opening
    // writes one handle.
    let (version, status) = unsafe {
        (
            CStr::from_ptr((api.gcry_check_version)(null())),
            (api.gcry_cipher_open)(&mut context.1, algorithm, mode, flags),
        )
    };
    let ready = status == 0 && context.set_key(&inputs.key);
    ready.then(|| {
        (version.to_string_lossy().into(), calls(move |data, tag| context.call(&inputs, data, tag)))
    })
}
