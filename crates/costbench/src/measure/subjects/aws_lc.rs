//! AWS-LC's C interface. `aws-lc-rs` is a layer over it, which sets the key again for each message outside GCM.
#![allow(unsafe_code)]

use super::{Calls, Data, Inputs, calls};
use crate::record::case::Op;
use aws_lc_sys::*;
use blockciphers::Mode;
use std::ffi::{CStr, c_int};
use std::ptr::{null, null_mut};

struct Gcm(*mut EVP_AEAD_CTX);

impl Gcm {
    fn call(&self, Inputs { case, key, iv, aad }: &Inputs, data: Data, tag: &mut [u8; 16]) -> bool {
        let ((output, _, input, len), tag, nonce) =
            (data.pointers(), tag.as_mut_ptr(), iv.as_ptr());
        // SAFETY: the context is live, the output is as long as the input, and the rest come with their lengths.
        1 == unsafe {
            match case.op {
                Op::Encrypt => EVP_AEAD_CTX_seal_scatter(
                    self.0,
                    output,
                    tag,
                    &mut 0,
                    16,
                    nonce,
                    iv.len(),
                    input,
                    len,
                    null(),
                    0,
                    aad.as_ptr(),
                    aad.len(),
                ),
                Op::Decrypt => EVP_AEAD_CTX_open_gather(
                    self.0,
                    output,
                    nonce,
                    iv.len(),
                    input,
                    len,
                    tag,
                    16,
                    aad.as_ptr(),
                    aad.len(),
                ),
                _ => EVP_AEAD_CTX_init(
                    self.0,
                    EVP_AEAD_CTX_aead(self.0),
                    key.as_ptr(),
                    key.len(),
                    16,
                    null_mut(),
                ),
            }
        }
    }
}

impl Drop for Gcm {
    fn drop(&mut self) {
        // SAFETY: it is ours, and null is allowed.
        unsafe { EVP_AEAD_CTX_free(self.0) }
    }
}

struct Unauthenticated(*mut EVP_CIPHER_CTX);

impl Unauthenticated {
    fn call(&self, Inputs { case, key, iv, .. }: &Inputs, data: Data) -> bool {
        let (output, _, input, len) = data.pointers();
        let Ok(len) = c_int::try_from(len) else { return false };
        // SAFETY: the context is live, and `Subject` gives the lengths that the case's cipher and mode read.
        unsafe {
            let init = |key, iv| EVP_CipherInit_ex(self.0, null(), null_mut(), key, iv, -1) == 1;
            if case.op == Op::KeySetup {
                return init(key.as_ptr(), null());
            }
            (iv.is_empty() || init(null(), iv.as_ptr()))
                && EVP_CipherUpdate(self.0, output, &mut 0, input, len) == 1
        }
    }
}

impl Drop for Unauthenticated {
    fn drop(&mut self) {
        // SAFETY: it is ours, and null is allowed.
        unsafe { EVP_CIPHER_CTX_free(self.0) }
    }
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (inputs, case, key) = (inputs.clone(), inputs.case, &inputs.key);
    let gcm = |inputs: Inputs, algorithm| {
        // SAFETY: the algorithm is the library's, and the key comes with its length.
        let gcm = Gcm(unsafe { EVP_AEAD_CTX_new(algorithm, key.as_ptr(), key.len(), 16) });
        (!gcm.0.is_null()).then(|| calls(move |data, tag| gcm.call(&inputs, data, tag)))
    };
    let other = |inputs: Inputs, cipher| {
        // SAFETY: the context is checked before use, and the key has the length that the catalogue's name implies.
        unsafe {
            let (context, encrypts) =
                (Unauthenticated(EVP_CIPHER_CTX_new()), c_int::from(case.op != Op::Decrypt));
            let is_ready = !context.0.is_null()
                && EVP_CipherInit_ex(context.0, cipher, null_mut(), key.as_ptr(), null(), encrypts)
                    == 1
                && EVP_CIPHER_CTX_set_padding(context.0, 0) == 1;
            is_ready.then(|| calls(move |data, _| context.call(&inputs, data)))
        }
    };
    // SAFETY: these take nothing, and return static data.
    unsafe {
        CRYPTO_library_init();
        let calls = match (case.cipher.name(), case.mode) {
            _ if case.op == Op::Mac => None,
            ("aes-128", Mode::Gcm) => gcm(inputs, EVP_aead_aes_128_gcm()),
            ("aes-256", Mode::Gcm) => gcm(inputs, EVP_aead_aes_256_gcm()),
            ("aes-128", Mode::Ecb) => other(inputs, EVP_aes_128_ecb()),
            ("aes-256", Mode::Ecb) => other(inputs, EVP_aes_256_ecb()),
            ("aes-128", Mode::Cbc) => other(inputs, EVP_aes_128_cbc()),
            ("aes-256", Mode::Cbc) => other(inputs, EVP_aes_256_cbc()),
            ("aes-128", Mode::Ctr) => other(inputs, EVP_aes_128_ctr()),
            ("aes-256", Mode::Ctr) => other(inputs, EVP_aes_256_ctr()),
            ("aes-256", Mode::Xts) => other(inputs, EVP_aes_256_xts()),
            _ => None,
        }?;
        Some((
            CStr::from_bytes_with_nul(AWSLC_VERSION_NUMBER_STRING).ok()?.to_string_lossy().into(),
            calls,
        ))
    }
}
