//! Botan 3's C interface, loaded at run time.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Data, Inputs, calls};
use crate::record::case::Op;
use blockciphers::Mode;
use std::ffi::{CString, c_char, c_int};
use std::ptr::null_mut;

// The number in the file's name is the minor version.
functions! {
    ["libbotan-3.so.13", "libbotan-3.so", "libbotan-3.dylib", "/opt/homebrew/lib/libbotan-3.dylib", "botan-3.dll"]
    botan_version_major() -> u32;
    botan_version_minor() -> u32;
    botan_version_patch() -> u32;
    botan_block_cipher_init(*mut Handle, *const c_char) -> c_int;
    botan_block_cipher_destroy(Handle) -> c_int;
    botan_block_cipher_set_key(Handle, *const u8, usize) -> c_int;
    botan_block_cipher_encrypt_blocks(Handle, *const u8, *mut u8, usize) -> c_int;
    botan_block_cipher_decrypt_blocks(Handle, *const u8, *mut u8, usize) -> c_int;
    botan_cipher_init(*mut Handle, *const c_char, u32) -> c_int;
    botan_cipher_destroy(Handle) -> c_int;
    botan_cipher_set_key(Handle, *const u8, usize) -> c_int;
    botan_cipher_set_associated_data(Handle, *const u8, usize) -> c_int;
    botan_cipher_start(Handle, *const u8, usize) -> c_int;
    botan_cipher_update(Handle, u32, *mut u8, usize, *mut usize, *const u8, usize, *mut usize) -> c_int;
}

const LAST_UPDATE: u32 = 1;

/// ECB is the bare block cipher, which has functions of its own.
struct Context {
    api: &'static Functions,
    handle: Handle,
    is_ecb: bool,
}

impl Context {
    fn set_key(&self, key: &[u8]) -> bool {
        let api = self.api;
        let set =
            if self.is_ecb { api.botan_block_cipher_set_key } else { api.botan_cipher_set_key };
        // SAFETY: the handle is of the function's kind, and the key comes with its length.
        unsafe { set(self.handle, key.as_ptr(), key.len()) == 0 }
    }

    fn call(&self, Inputs { case, key, iv, aad }: &Inputs, data: Data, tag: &mut [u8; 16]) -> bool {
        let (api, handle, (output, room, input, len)) = (self.api, self.handle, data.pointers());
        // SAFETY: the handle is of each function's kind, and every buffer comes with its length. Botan
        // consumes and writes no more than it is given.
        unsafe {
            let update = |flags, output, room, input, len| {
                let (mut written, mut consumed) = (0, 0);
                let status = (api.botan_cipher_update)(
                    handle,
                    flags,
                    output,
                    room,
                    &mut written,
                    input,
                    len,
                    &mut consumed,
                );
                (status == 0).then_some(consumed)
            };
            match (case.mode, case.op) {
                (_, Op::KeySetup) => self.set_key(key),
                (Mode::Ecb, Op::Encrypt) => {
                    (api.botan_block_cipher_encrypt_blocks)(handle, input, output, len / 16) == 0
                }
                (Mode::Ecb, _) => {
                    (api.botan_block_cipher_decrypt_blocks)(handle, input, output, len / 16) == 0
                }
                _ if !aad.is_empty()
                    && (api.botan_cipher_set_associated_data)(handle, aad.as_ptr(), aad.len())
                        != 0 =>
                {
                    false
                }
                _ if (api.botan_cipher_start)(handle, iv.as_ptr(), iv.len()) != 0 => false,
                (Mode::Gcm, op) => {
                    // The tag must follow the last bytes, so only those are copied.
                    let (body, rest, mut end) = (len / 32 * 32, len % 32, [0; 48]);
                    input.add(body).copy_to(end.as_mut_ptr(), rest);
                    end[rest..][..16].copy_from_slice(tag);
                    let (start, given) =
                        (end.as_mut_ptr(), rest + if op == Op::Decrypt { 16 } else { 0 });
                    let is_done = (body == 0 || update(0, output, room, input, body) == Some(body))
                        && update(LAST_UPDATE, start, 48, start, given).is_some();
                    output.add(body).copy_from(start, rest);
                    if op == Op::Encrypt {
                        tag.copy_from_slice(&end[rest..][..16]);
                    }
                    is_done
                }
                _ => update(LAST_UPDATE, output, room, input, len).is_some(),
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let api = self.api;
        let destroy =
            if self.is_ecb { api.botan_block_cipher_destroy } else { api.botan_cipher_destroy };
        // SAFETY: the handle is ours and of the function's kind, and null is allowed.
        unsafe { destroy(self.handle) };
    }
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (api, inputs, case) = (library().ok()?, inputs.clone(), inputs.case);
    let cipher = case.cipher.name().to_uppercase();
    let name = match case.mode {
        _ if case.op == Op::Mac || case.cipher.block_len() != 16 => return None,
        Mode::Ecb => cipher,
        Mode::Cbc => format!("{cipher}/CBC/NoPadding"),
        Mode::Ctr => format!("CTR-BE({cipher})"),
        Mode::Ofb => format!("OFB({cipher})"),
        Mode::Cfb | Mode::Xts | Mode::Gcm => {
            format!("{cipher}/{}", case.mode.name().to_uppercase())
        }
        _ => return None,
    };
    let (name, is_ecb) = (CString::new(name).ok()?, case.mode == Mode::Ecb);
    let mut context = Context { api, handle: null_mut(), is_ecb };
    // SAFETY: the name ends in NUL, and each function writes one handle.
    let (status, version) = unsafe {
        let status = match is_ecb {
            true => (api.botan_block_cipher_init)(&mut context.handle, name.as_ptr()),
            false => (api.botan_cipher_init)(
                &mut context.handle,
                name.as_ptr(),
                (case.op == Op::Decrypt).into(),
            ),
        };
        let parts = [api.botan_version_major, api.botan_version_minor, api.botan_version_patch];
        (status, parts.map(|part| part().to_string()).join("."))
    };
    (status == 0 && context.set_key(&inputs.key))
        .then(|| (version, calls(move |data, tag| context.call(&inputs, data, tag))))
}
