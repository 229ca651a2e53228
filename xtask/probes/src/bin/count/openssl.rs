//! OpenSSL's `EVP` interface, which the dynamic loader must be able to find.
#![allow(unsafe_code)]

use crate::{ASSOCIATED_DATA, BATCH, Call, Case, TAG_LEN};
use anyhow::{Result, ensure};
use blockciphers::Mode;
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

type Object = *mut c_void;
const GET_TAG: c_int = 0x10;
const SET_IV_LEN: c_int = 0x9;
const SET_TAG: c_int = 0x11;

pub fn call(case: Case) -> Result<Call> {
    let name = CString::new(format!("{}-{}", case.cipher, case.mode))?;
    // SAFETY: the signatures are those of `evp.h`, and the library and the context are never freed.
    // The key and IV have the cipher's lengths, and data is whole blocks where the mode needs them.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new("libcrypto.so.3")?));
        let load: extern "C" fn(Object, *const c_char) -> Object =
            *library.get(b"OSSL_PROVIDER_load")?;
        let fetch: extern "C" fn(Object, *const c_char, *const c_char) -> Object =
            *library.get(b"EVP_CIPHER_fetch")?;
        let new: extern "C" fn() -> Object = *library.get(b"EVP_CIPHER_CTX_new")?;
        let init: extern "C" fn(Object, Object, Object, *const u8, *const u8, c_int) -> c_int =
            *library.get(b"EVP_CipherInit_ex")?;
        let set_padding: extern "C" fn(Object, c_int) -> c_int =
            *library.get(b"EVP_CIPHER_CTX_set_padding")?;
        let update: extern "C" fn(Object, *mut u8, &mut c_int, *const u8, c_int) -> c_int =
            *library.get(b"EVP_CipherUpdate")?;
        let finish: extern "C" fn(Object, *mut u8, &mut c_int) -> c_int =
            *library.get(b"EVP_CipherFinal_ex")?;
        let control: extern "C" fn(Object, c_int, c_int, *mut u8) -> c_int =
            *library.get(b"EVP_CIPHER_CTX_ctrl")?;

        load(null_mut(), c"default".as_ptr());
        load(null_mut(), c"legacy".as_ptr());
        let (cipher, context, encrypts) =
            (fetch(null_mut(), name.as_ptr(), null()), new(), c_int::from(!case.decrypts));
        ensure!(!cipher.is_null(), "OpenSSL has no {name:?}");
        init(context, cipher, null_mut(), null(), null(), encrypts);
        if case.mode == Mode::Ccm {
            control(context, SET_IV_LEN, case.iv.len() as c_int, null_mut());
            control(context, SET_TAG, TAG_LEN as c_int, null_mut());
        }
        ensure!(init(context, null_mut(), null_mut(), case.key.as_ptr(), null(), encrypts) == 1);
        if case.mode == Mode::Cbc && case.decrypts {
            set_padding(context, 0);
        }
        Ok(Box::new(move |data, tag| {
            for message in data.chunks_mut(data.len() / if case.is_batch { BATCH } else { 1 }) {
                let (start, len, written) = (message.as_mut_ptr(), message.len() as c_int, &mut 0);
                init(context, null_mut(), null_mut(), null(), case.iv.as_ptr(), encrypts);
                if case.mode == Mode::Ccm {
                    update(context, null_mut(), written, null(), len);
                }
                if case.mode.has_tag() {
                    update(
                        context,
                        null_mut(),
                        written,
                        ASSOCIATED_DATA.as_ptr(),
                        ASSOCIATED_DATA.len() as c_int,
                    );
                }
                update(context, start, written, start, len);
                if case.mode.has_tag() && case.decrypts {
                    control(context, SET_TAG, TAG_LEN as c_int, tag.as_mut_ptr());
                    assert_eq!(finish(context, tag.as_mut_ptr(), written), 1);
                } else if case.mode.has_tag() {
                    finish(context, tag.as_mut_ptr(), written);
                    control(context, GET_TAG, TAG_LEN as c_int, tag.as_mut_ptr());
                }
            }
        }))
    }
}
