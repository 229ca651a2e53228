//! Ciphers and modes by name, as C and Java both use them.

use crate::buffers::{Data, name};
use crate::status::Status;
use blockciphers::{
    AnyCipher, AnyMode, AnyStream, Backend, CipherInfo, Cmac, Error, Mode, Padding,
};
use core::ffi::c_char;

/// A cipher, mode, padding and backend.
pub type Names<'a> = [&'a str; 4];

/// # Safety
/// Each must be null or a C string.
pub unsafe fn names<'a>(
    cipher: *const c_char,
    mode: *const c_char,
    padding: *const c_char,
    backend: *const c_char,
) -> Result<Names<'a>, Status> {
    // SAFETY: the caller vouches for the strings.
    unsafe {
        let (cipher, mode) = (name(cipher, None)?, name(mode, None)?);
        Ok([cipher, mode, name(padding, Some("none"))?, name(backend, Some("auto"))?])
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
    pub fn new([cipher, mode, padding, backend]: Names, key: &[u8]) -> Result<Self, Status> {
        let cipher = CipherInfo::from_name(cipher).ok_or(Status::UnknownCipher)?;
        let mode = Mode::from_name(mode).ok_or(Status::UnknownMode)?;
        let padding = Padding::from_name(padding).ok_or(Status::UnknownPadding)?;
        let backend = Backend::from_name(backend).ok_or(Status::UnknownBackend)?;
        let (mode, mut backend_name) =
            (AnyMode::new(cipher, mode, padding, key, backend)?, [0; 16]);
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

pub fn cmac(cipher: &str, backend: &str, key: &[u8]) -> Result<Cmac<AnyCipher>, Status> {
    let cipher = CipherInfo::from_name(cipher).ok_or(Status::UnknownCipher)?;
    let backend = Backend::from_name(backend).ok_or(Status::UnknownBackend)?;
    Ok(Cmac::try_new(AnyCipher::new(cipher, key, backend)?)?)
}
