//! The native state behind one Java object, and the operations on it.

use crate::buffers::Data;
use crate::keyed::{self, Keyed, Names};
use crate::opaque::Opaque;
use crate::status::Status;
use blockciphers::{AnyCipher, AnyStream, Cmac, Error};
use subtle::ConstantTimeEq;
use zeroize::Zeroize;

/// Numbered as in `Native.java`.
pub mod operation {
    pub const ENCRYPT: i32 = 0;
    pub const DECRYPT: i32 = 1;
    pub const INIT: i32 = 2;
    pub const REMEMBER_KEY: i32 = 3;
    pub const REMEMBER_SEALING_KEY: i32 = 4;
    pub const START_ENCRYPTING: i32 = 5;
    pub const START_DECRYPTING: i32 = 6;
    pub const UPDATE: i32 = 7;
    pub const FINISH: i32 = 8;
    pub const MAC_INIT: i32 = 9;
    pub const MAC_UPDATE: i32 = 10;
    pub const MAC_FINISH: i32 = 11;
    pub const CIPHERTEXT_LENGTH: i32 = 12;
    pub const UPDATE_LENGTH: i32 = 13;
    pub const SET_TAG_LENGTH: i32 = 14;
    pub const SEEK: i32 = 15;
}

#[repr(C)]
pub struct Memory([u64; 1152]);

impl Opaque for Memory {
    type Value = Session;
    const KIND: usize = 0x6a61_7661;
}

#[derive(Default)]
pub struct Session {
    keyed: Option<Keyed>,
    work: Work,
    /// The key in use, and the last that encrypted under a nonce, each with its length.
    keys: [([u8; 32], usize); 2],
}

#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
enum Work {
    #[default]
    None,
    Stream(AnyStream),
    Mac(Cmac<AnyCipher>),
}

impl Session {
    pub fn keyed(&self) -> Result<&Keyed, Status> {
        self.keyed.as_ref().ok_or(Status::BadContext)
    }

    /// The operations on bytes that change the session. For the two that take a key, `iv` is the names.
    #[inline(never)]
    pub fn run(
        &mut self,
        operation: i32,
        iv: &[u8],
        aad: &[u8],
        mut data: Data,
    ) -> Result<usize, Status> {
        use operation::*;
        let input = match &data {
            Data::InPlace(buffer, len) => &buffer[..*len],
            Data::Apart(input, _) => input,
        };
        match (operation, &mut self.work) {
            (INIT, _) => self.keyed = Some(Keyed::new(names(iv), input)?),
            (REMEMBER_KEY, _) => return remember(&mut self.keys[0], input),
            (REMEMBER_SEALING_KEY, _) => return remember(&mut self.keys[1], input),
            (START_ENCRYPTING, _) => {
                let mut stream = self.keyed()?.mode.encryptor(iv)?;
                stream.associate(aad)?;
                self.work = Work::Stream(stream);
            }
            (START_DECRYPTING, _) => self.work = Work::Stream(self.keyed()?.mode.decryptor(iv)?),
            (UPDATE, Work::Stream(stream)) => return Ok(keyed::update(stream, &mut data)?),
            (FINISH, Work::Stream(stream)) => return Ok(finish(stream, data)?),
            (MAC_INIT, _) => {
                let [cipher, .., backend] = names(iv);
                self.work = Work::Mac(keyed::cmac(cipher, backend, input)?);
            }
            (MAC_UPDATE, Work::Mac(cmac)) => _ = cmac.update(input),
            (MAC_FINISH, Work::Mac(cmac)) => {
                *data.into_output().first_chunk_mut().ok_or(Status::BufferTooSmall)? =
                    cmac.finish();
                return Ok(16);
            }
            _ => return Err(Status::BadContext),
        }
        Ok(0)
    }

    /// The operations on a number that change the session, or read its stream.
    pub fn adjust(&mut self, operation: i32, number: u64) -> Result<usize, Status> {
        use operation::*;
        match (operation, &mut self.work, &mut self.keyed) {
            (UPDATE_LENGTH, Work::Stream(stream), _) => {
                return Ok(stream.update_len(number as usize));
            }
            (SEEK, Work::Stream(stream), _) => stream.seek(number)?,
            (SET_TAG_LENGTH, _, Some(keyed)) => keyed.set_tag_len(number as usize)?,
            _ => return Err(Status::BadContext),
        }
        Ok(0)
    }
}

/// Four names, with a zero byte between them.
fn names(bytes: &[u8]) -> Names<'_> {
    let mut names = bytes.split(|&byte| byte == 0);
    [(); 4].map(|()| names.next().and_then(|name| str::from_utf8(name).ok()).unwrap_or(""))
}

/// Returns 1 if the slot held this key already.
fn remember((bytes, len): &mut ([u8; 32], usize), key: &[u8]) -> Result<usize, Status> {
    let stored = bytes.get_mut(..key.len()).ok_or(Status::KeyLength)?;
    let is_same = stored.ct_eq(key) & core::mem::replace(len, key.len()).ct_eq(&key.len());
    stored.copy_from_slice(key);
    Ok(is_same.unwrap_u8().into())
}

/// A last piece and the end, as one step that leaves no output if it fails. Padding hides how much room
/// that takes, so the stream is put back if there was too little.
fn finish(stream: &mut AnyStream, mut data: Data) -> Result<usize, Error> {
    // SAFETY: a stream is plain data, and dropping either copy only wipes that copy.
    let mut before = unsafe { core::ptr::read(stream) };
    let result = keyed::update(stream, &mut data).and_then(|len| {
        let (early, late) = data.into_output().split_at_mut(len);
        Ok(len + stream.finish(late).inspect_err(|_| early.zeroize())?.len())
    });
    if matches!(result, Err(Error::BufferTooSmall { .. })) {
        core::mem::swap(stream, &mut before);
    }
    result
}
