//! CMAC.

use crate::buffers::Region;
use crate::keyed;
use crate::opaque::Opaque;
use crate::status::{Status, status};
use blockciphers::AnyCipher;
use core::ffi::c_char;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

/// A CMAC key, and the message so far, for one thread at a time. Like a context it must not move, and
/// must be initialised, wiped or zeroed.
#[repr(C)]
pub struct Cmac {
    opaque: [u64; 512],
}

impl Opaque for Cmac {
    type Value = blockciphers::Cmac<AnyCipher>;
    const KIND: usize = 0x636d_6163;
}

/// Expands a key, as `blockciphers_init` does. The cipher must have 128-bit blocks.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_init(
    cmac: *mut Cmac,
    cipher: *const c_char,
    backend: *const c_char,
    key: *const u8,
    key_len: usize,
) -> Status {
    // SAFETY: the caller vouches for the strings and the key.
    let expand = || unsafe {
        let key = Region::new(key, key_len)?.bytes();
        keyed::cmac(keyed::recipe(cipher, c"ecb".as_ptr(), core::ptr::null(), backend)?, key)
    };
    // SAFETY: the caller vouches for the memory, and nothing is borrowed any more.
    unsafe { Cmac::replace(cmac, expand()) }
}

/// Adds to the message.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_update(
    cmac: *mut Cmac,
    input: *const u8,
    input_len: usize,
) -> Status {
    status(|| {
        let input = Region::new(input, input_len)?;
        Region::of(cmac)?.check_apart(&[input])?;
        // SAFETY: the caller vouches for both, and they are apart.
        unsafe { Cmac::get_mut(cmac)?.update(input.bytes()) };
        Ok(())
    })
}

/// Ends the message, and writes the first `tag_len` bytes of its tag, from 4 to 16. The next message
/// may then begin.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_finish(
    cmac: *mut Cmac,
    tag: *mut u8,
    tag_len: usize,
) -> Status {
    // SAFETY: the caller vouches for both, and `finish` checks the length.
    status(|| unsafe {
        let (own, tag) = finish(cmac, tag, tag_len)?;
        tag.start().copy_from(own.as_ptr(), tag_len);
        Ok(())
    })
}

/// As `blockciphers_cmac_finish`, but compares the tag in constant time. `tag_len` must come from your
/// format, never from the message: a forger would choose the shortest.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_verify(
    cmac: *mut Cmac,
    tag: *const u8,
    tag_len: usize,
) -> Status {
    // SAFETY: the caller vouches for both.
    status(|| unsafe {
        let (own, tag) = finish(cmac, tag, tag_len)?;
        bool::from(own[..tag_len].ct_eq(tag.bytes())).then_some(()).ok_or(Status::Authentication)
    })
}

/// # Safety
/// `cmac` must be null or valid.
unsafe fn finish(
    cmac: *mut Cmac,
    tag: *const u8,
    tag_len: usize,
) -> Result<(Zeroizing<[u8; 16]>, Region), Status> {
    if !(4..=16).contains(&tag_len) {
        return Err(Status::TagLength);
    }
    let tag = Region::new(tag, tag_len)?;
    Region::of(cmac)?.check_apart(&[tag])?;
    // SAFETY: the caller vouches for it.
    Ok((unsafe { Cmac::get_mut(cmac) }?.finish().into(), tag))
}

/// Erases the key. It is harmless on null, and on one that is already wiped.
///
/// # Safety
/// `cmac` must be null or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_wipe(cmac: *mut Cmac) {
    // SAFETY: the caller's promise is the same.
    unsafe { Cmac::wipe(cmac) }
}
