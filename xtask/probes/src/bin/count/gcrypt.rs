//! libgcrypt, which the dynamic loader must be able to find.
#![allow(unsafe_code)]

use crate::{ASSOCIATED_DATA, BATCH, Call, Case, TAG_LEN};
use anyhow::{Result, bail, ensure};
use blockciphers::Mode;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;
type WithBytes = extern "C" fn(Handle, *const u8, usize) -> c_uint;
const SET_CCM_LENGTHS: c_int = 69;

pub fn call(case: Case) -> Result<Call> {
    let algorithm = match case.cipher.name() {
        "aes-128" => 7,
        "aes-256" => 9,
        "seed" => 309,
        name => bail!("libgcrypt has no {name}"),
    };
    let mode = match case.mode {
        Mode::Cbc => 3,
        Mode::Ctr => 6,
        Mode::Ccm => 8,
        Mode::Gcm => 9,
        Mode::Xts => 13,
        mode => bail!("libgcrypt has no {mode}"),
    };
    // SAFETY: the signatures are those of `gcrypt.h`, and the library and the handle are never freed. Every
    // buffer comes with its length.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new("libgcrypt.so.20")?));
        let initialise: extern "C" fn(*const c_char) -> *const c_char =
            *library.get(b"gcry_check_version")?;
        let open: extern "C" fn(&mut Handle, c_int, c_int, c_uint) -> c_uint =
            *library.get(b"gcry_cipher_open")?;
        let control: extern "C" fn(Handle, c_int, *const u64, usize) -> c_uint =
            *library.get(b"gcry_cipher_ctl")?;
        let [direction, ending] =
            if case.decrypts { ["decrypt", "checktag"] } else { ["encrypt", "gettag"] };
        let apply: extern "C" fn(Handle, *mut u8, usize, *const u8, usize) -> c_uint =
            *library.get(format!("gcry_cipher_{direction}").as_bytes())?;
        let with_bytes = |name: &str| {
            library.get::<WithBytes>(format!("gcry_cipher_{name}").as_bytes()).map(|f| *f)
        };
        let start = with_bytes(if case.mode == Mode::Ctr { "setctr" } else { "setiv" })?;
        let (associate, finish) = (with_bytes("authenticate")?, with_bytes(ending)?);

        initialise(null());
        let mut handle = null_mut();
        ensure!(open(&mut handle, algorithm, mode, 0) == 0);
        ensure!(with_bytes("setkey")?(handle, case.key.as_ptr(), case.key.len()) == 0);
        Ok(Box::new(move |data, tag| {
            for message in data.chunks_mut(data.len() / if case.is_batch { BATCH } else { 1 }) {
                start(handle, case.iv.as_ptr(), case.iv.len());
                if case.mode == Mode::Ccm {
                    let lengths =
                        [message.len(), ASSOCIATED_DATA.len(), TAG_LEN].map(|len| len as u64);
                    control(handle, SET_CCM_LENGTHS, lengths.as_ptr(), size_of_val(&lengths));
                }
                if case.mode.has_tag() {
                    associate(handle, ASSOCIATED_DATA.as_ptr(), ASSOCIATED_DATA.len());
                }
                apply(handle, message.as_mut_ptr(), message.len(), null(), 0);
                assert!(!case.mode.has_tag() || finish(handle, tag.as_mut_ptr(), TAG_LEN) == 0);
            }
        }))
    }
}
