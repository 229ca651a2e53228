//! Ciphers and modes by name, as C and Java both use them.

use crate::buffers::{Data, name};
use crate::recipe::Recipe;
use crate::status::Status;
use blockciphers::{AnyMode, AnyStream, Error};
use core::ffi::c_char;

/// # Safety
/// Each must be null or a C string.
pub unsafe fn recipe(
    cipher: *const c_char,
    mode: *const c_char,
    padding: *const c_char,
    backend: *const c_char,
) -> Result<Recipe, Status> {
    // SAFETY: the caller vouches for the strings.
    unsafe {
        let (cipher, mode) = (name(cipher, None)?, name(mode, None)?);
        Recipe::named([cipher, mode, name(padding, Some("none"))?, name(backend, Some("auto"))?])
    }
}

pub fn expand<'a>(
    slot: &'a mut Option<AnyMode>,
    recipe: Recipe,
    key: &[u8],
) -> Result<&'a AnyMode, Status> {
    let Recipe { cipher, mode, padding, backend, tag_len } = recipe;
    let keyed = AnyMode::new_in(slot, cipher, mode, padding, key, backend)?;
    if tag_len > 0 {
        set_tag_len(keyed, tag_len)?;
    }
    Ok(keyed)
}

pub fn set_tag_len(keyed: &mut AnyMode, tag_len: usize) -> Result<(), Status> {
    keyed.set_tag_len(tag_len).map_err(|_| Status::TagLength)
}

pub fn ciphertext_len(keyed: &AnyMode, len: usize) -> Result<usize, Status> {
    keyed.ciphertext_len(len).ok_or(Status::DataLength)
}

/// Takes a whole message, and returns the result's length.
pub fn apply(
    keyed: &AnyMode,
    encrypt: bool,
    iv: &[u8],
    aad: &[u8],
    data: &mut Data,
) -> Result<usize, Error> {
    let result = match data {
        Data::InPlace(buffer, len) if encrypt => keyed.encrypt(iv, aad, buffer, *len),
        Data::InPlace(buffer, len) => keyed.decrypt(iv, aad, &mut buffer[..*len]),
        Data::Apart(input, output) if encrypt => keyed.encrypt_into(iv, aad, input, output),
        Data::Apart(input, output) => keyed.decrypt_into(iv, aad, input, output),
    };
    Ok(result?.len())
}

/// Takes a piece, and returns the result's length.
pub fn update(stream: &mut AnyStream, data: &mut Data) -> Result<usize, Error> {
    let result = match data {
        Data::InPlace(buffer, len) => stream.update_in_place(buffer, *len),
        Data::Apart(input, output) => stream.update(input, output),
    };
    Ok(result?.len())
}
