//! The EVP interface of OpenSSL 4 or 3, loaded at run time.
#![allow(unsafe_code)]

use super::foreign::{Handle, functions};
use super::{Calls, Data, Inputs, calls};
use crate::record::case::Op;
use blockciphers::Mode;
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::{null, null_mut};

functions! {
    ["libcrypto.so.4", "libcrypto.4.dylib", "/opt/homebrew/lib/libcrypto.4.dylib", "libcrypto-4-x64.dll",
     "libcrypto.so.3", "libcrypto.3.dylib", "/opt/homebrew/lib/libcrypto.3.dylib", "/usr/local/lib/libcrypto.3.dylib",
     "libcrypto-3-x64.dll", "libcrypto-3-arm64.dll", "libcrypto-3.dll"]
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
    CMAC_CTX_new() -> Handle;
    CMAC_CTX_free(Handle) -> ();
    CMAC_Init(Handle, *const u8, usize, Handle, Handle) -> c_int;
    CMAC_Update(Handle, *const u8, usize) -> c_int;
    CMAC_Final(Handle, *mut u8, *mut usize) -> c_int;
}

const VERSION_STRING: c_int = 6;
const SET_IV_LEN: c_int = 0x9;
const GET_TAG: c_int = 0x10;
const SET_TAG: c_int = 0x11;

struct Context {
    api: &'static Functions,
    cipher: Handle,
    cmac: Handle,
}

impl Context {
    fn new(Inputs { case, key, iv, .. }: &Inputs) -> Option<Self> {
        let mode = match case.mode {
            Mode::Ecb | Mode::Cbc | Mode::Cfb | Mode::Cfb8 | Mode::Ofb | Mode::Ctr => {
                case.mode.name()
            }
            Mode::Xts | Mode::Gcm | Mode::Ccm => case.mode.name(),
            Mode::Kw => "wrap",
            // Unwrapping with padding clears as many bytes as it reads, which is more than it writes.
            Mode::Kwp if case.op != Op::Decrypt => "wrap-pad",
            _ => return None,
        };
        let (api, name) = (
            library().ok()?,
            CString::new(format!(
                "{}-{}",
                case.cipher_name(),
                if case.is_chacha { "poly1305" } else { mode }
            ))
            .ok()?,
        );
        // SAFETY: the strings end in NUL, handles are checked before use, and the key has the length
        // that the named cipher reads, because the name is the catalogue's.
        unsafe {
            // SEED is in the legacy provider, and loading one turns the implicit default off.
            for provider in [c"default", c"legacy"] {
                (api.OSSL_PROVIDER_load)(null_mut(), provider.as_ptr());
            }
            let context =
                Self { api, cipher: (api.EVP_CIPHER_CTX_new)(), cmac: (api.CMAC_CTX_new)() };
            let cipher = (api.EVP_CIPHER_fetch)(null_mut(), name.as_ptr(), null());
            let direction = c_int::from(case.op != Op::Decrypt);
            let init = |cipher, key| {
                (api.EVP_CipherInit_ex)(context.cipher, cipher, null_mut(), key, null(), direction)
                    == 1
            };
            let set = |command, len| {
                (api.EVP_CIPHER_CTX_ctrl)(context.cipher, command, len as c_int, null_mut()) == 1
            };
            let ready = ![context.cipher, context.cmac, cipher].contains(&null_mut())
                && init(cipher, null())
                && (case.mode != Mode::Ccm || set(SET_IV_LEN, iv.len()) && set(SET_TAG, 16))
                && init(null_mut(), key.as_ptr())
                && (!case.mode.takes_padding()
                    || (api.EVP_CIPHER_CTX_set_padding)(context.cipher, 0) == 1)
                && (case.op != Op::Mac
                    || (api.CMAC_Init)(context.cmac, key.as_ptr(), key.len(), cipher, null_mut())
                        == 1);
            (api.EVP_CIPHER_free)(cipher);
            ready.then_some(context)
        }
    }

    fn call(&self, Inputs { case, key, iv, aad }: &Inputs, data: Data, tag: &mut [u8; 16]) -> bool {
        let ((output, _, input, len), tag) = (data.pointers(), tag.as_mut_ptr());
        let (api, context, mut written) = (self.api, self.cipher, 0);
        let Ok(len) = c_int::try_from(len) else { return false };
        // SAFETY: the context is live. `Subject` gives buffers of the lengths that the case's mode reads
        // and writes, and whole blocks where it needs them, so none is held over to a later call.
        unsafe {
            let init = |key, iv| {
                (api.EVP_CipherInit_ex)(context, null_mut(), null_mut(), key, iv, -1) == 1
            };
            let start = || iv.is_empty() || init(null(), iv.as_ptr());
            let mut put = |output, input, len| {
                (api.EVP_CipherUpdate)(context, output, &mut written, input, len) == 1
            };
            // CCM must be told the message's length before the associated data.
            let mut update = || {
                (aad.is_empty()
                    || (case.mode != Mode::Ccm || put(null_mut(), null(), len))
                        && put(null_mut(), aad.as_ptr(), aad.len() as c_int))
                    && put(output, input, len)
            };
            let finish = || (api.EVP_CipherFinal_ex)(context, output, &mut 0) == 1;
            let control = |command| (api.EVP_CIPHER_CTX_ctrl)(context, command, 16, tag) == 1;
            match (case.mode, case.op) {
                (_, Op::KeySetup) => init(key.as_ptr(), null()),
                (_, Op::Mac) => {
                    (api.CMAC_Init)(self.cmac, null(), 0, null_mut(), null_mut()) == 1
                        && (api.CMAC_Update)(self.cmac, input, len as usize) == 1
                        && (api.CMAC_Final)(self.cmac, tag, &mut 0) == 1
                }
                (Mode::Gcm | Mode::Ccm, Op::Encrypt) => {
                    start() && update() && finish() && control(GET_TAG)
                }
                (Mode::Gcm, _) => start() && update() && control(SET_TAG) && finish(),
                (Mode::Ccm, _) => start() && control(SET_TAG) && update(),
                // OpenSSL 4 wraps only one key after each `init`.
                (Mode::Kw | Mode::Kwp, _) => init(null(), null()) && update(),
                _ => start() && update(),
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: both are ours, and null is allowed.
        unsafe {
            (self.api.EVP_CIPHER_CTX_free)(self.cipher);
            (self.api.CMAC_CTX_free)(self.cmac);
        }
    }
}

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let (context, inputs) = (Context::new(inputs)?, inputs.clone());
    // SAFETY: it returns a static string.
    let version = unsafe { CStr::from_ptr((context.api.OpenSSL_version)(VERSION_STRING)) };
    Some((
        version.to_string_lossy().into(),
        calls(move |data, tag| context.call(&inputs, data, tag)),
    ))
}
