//! Ciphers and modes by name, as C and Java both use them.

use crate::buffers::{Data, name};
use crate::recipe::Recipe;
use crate::status::Status;
use blockciphers::{AnyCipher, AnyMode, AnyStream, Cmac, Error, Padding};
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

pub struct Keyed {
    pub mode: AnyMode,
    pub padding: Padding,
    pub block_len: usize,
    backend_name: [u8; 16],
}

impl Keyed {
    #[inline]
    pub fn new(recipe: Recipe, key: &[u8]) -> Result<Self, Status> {
        let Recipe { cipher, mode, padding, backend, tag_len } = recipe;
        let (mut mode, mut backend_name) =
            (AnyMode::new(cipher, mode, padding, key, backend)?, [0; 16]);
        if tag_len > 0 {
            mode.set_tag_len(tag_len).map_err(|_| Status::TagLength)?;
        }
        backend_name
            .iter_mut()
            .zip(mode.backend().name().bytes())
            .for_each(|(to, from)| *to = from);
        Ok(Self { mode, padding, block_len: cipher.block_len(), backend_name })
    }

    pub fn backend_name(&self) -> *const c_char {
        self.backend_name.as_ptr().cast()
    }

    pub fn set_tag_len(&mut self, tag_len: usize) -> Result<(), Status> {
        self.mode.set_tag_len(tag_len).map_err(|_| Status::TagLength)
    }

    pub fn ciphertext_len(&self, len: usize) -> Result<usize, Status> {
        self.mode.ciphertext_len(len).ok_or(Status::DataLength)
    }

    /// Takes a whole message, and returns the result's length.
    pub fn apply(
        &self,
        encrypt: bool,
        iv: &[u8],
        aad: &[u8],
        data: &mut Data,
    ) -> Result<usize, Error> {
        let result = match data {
            Data::InPlace(buffer, len) if encrypt => self.mode.encrypt(iv, aad, buffer, *len),
            Data::InPlace(buffer, len) => self.mode.decrypt(iv, aad, &mut buffer[..*len]),
            Data::Apart(input, output) if encrypt => self.mode.encrypt_into(iv, aad, input, output),
            Data::Apart(input, output) => self.mode.decrypt_into(iv, aad, input, output),
        };
        Ok(result?.len())
    }
}

/// Takes a piece, and returns the result's length.
pub fn update(stream: &mut AnyStream, data: &mut Data) -> Result<usize, Error> {
    let result = match data {
        Data::InPlace(buffer, len) => stream.update_in_place(buffer, *len),
        Data::Apart(input, output) => stream.update(input, output),
    };
    Ok(result?.len())
}

pub fn cmac(recipe: Recipe, key: &[u8]) -> Result<Cmac<AnyCipher>, Status> {
    Ok(Cmac::try_new(AnyCipher::new(recipe.cipher, key, recipe.backend)?)?)
}
