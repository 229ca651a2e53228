//! CMAC.

use crate::buffers::Region;
use crate::keyed;
use crate::opaque::Opaque;
use crate::status::{Status, status};
use blockciphers::{AnyCipher, DataIndependentTiming};
use core::ffi::c_char;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

/// A CMAC key, and the message so far, for one thread at a time. Like a context it must not move, and
/// must be initialised, wiped or zeroed.
#[repr(C)]
pub struct Cmac {
    opaque: [u64; 512],
}

/// What a [`Cmac`] holds.
#[derive(Default)]
#[doc(hidden)]
pub struct Keyed {
    cmac: Option<blockciphers::Cmac<AnyCipher>>,
    /// The only length that verifying accepts.
    tag_len: usize,
}

impl Keyed {
    fn cmac(&mut self) -> Result<&mut blockciphers::Cmac<AnyCipher>, Status> {
        self.cmac.as_mut().ok_or(Status::BadContext)
    }
}

impl Opaque for Cmac {
    type Value = Keyed;
    const KIND: usize = 0x636d_6163;
}

fn check_tag_len(tag_len: usize) -> Result<(), Status> {
    (4..=16).contains(&tag_len).then_some(()).ok_or(Status::TagLength)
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
    // SAFETY: the caller vouches for all of this memory. The names are read first, and the key is
    // borrowed only if it lies outside the state.
    unsafe {
        let recipe = keyed::recipe(cipher, c"ecb".as_ptr(), core::ptr::null(), backend);
        Cmac::build(cmac, |keyed| {
            let (key, recipe) = (Region::new(key, key_len)?, recipe?);
            Region::of(cmac)?.check_apart(&[key])?;
            keyed.tag_len = 16;
            blockciphers::Cmac::new_in(
                &mut keyed.cmac,
                recipe.cipher,
                key.bytes(),
                recipe.backend,
            )?;
            Ok(())
        })
    }
}

/// Sets the length of the tags that `blockciphers_cmac_verify` accepts, from 4 to 16. It starts as 16. It
/// must come from your format, never from a message: a forger would choose the shortest.
///
/// # Safety
/// `cmac` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_cmac_set_tag_len(cmac: *mut Cmac, tag_len: usize) -> Status {
    // SAFETY: the caller vouches for it.
    let keyed = unsafe { Cmac::get_mut(cmac) };
    status(|| keyed.and_then(|keyed| check_tag_len(tag_len).map(|()| keyed.tag_len = tag_len)))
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
        unsafe { Cmac::get_mut(cmac)?.cmac()?.update(input.bytes()) };
        Ok(())
    })
}

/// Ends the message, and writes the first `tag_len` bytes of its tag, from 4 to 16. The next message
/// may then begin, even after a failure.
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

/// As `blockciphers_cmac_finish`, but compares the tag in constant time. A tag that does not have the
/// length from `blockciphers_cmac_set_tag_len` is refused.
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
        let _timing = DataIndependentTiming::enable();
        let (own, tag) = finish(cmac, tag, tag_len)?;
        (tag_len == Cmac::get(cmac)?.tag_len).then_some(()).ok_or(Status::TagLength)?;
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
    // SAFETY: the caller vouches for it.
    let own = unsafe { Cmac::get_mut(cmac) }?.cmac()?.finish().into();
    check_tag_len(tag_len)?;
    let tag = Region::new(tag, tag_len)?;
    Region::of(cmac)?.check_apart(&[tag]).map(|()| (own, tag))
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
