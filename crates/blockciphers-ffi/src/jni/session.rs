//! The native state behind one Java object, and the operations on it.

use crate::buffers::Data;
use crate::file_job::FileJob;
use crate::file_paths::Paths;
use crate::keyed;
use crate::opaque::Opaque;
use crate::recipe::Recipe;
use crate::status::Status;
use blockciphers::{AnyCipher, AnyMode, AnyStream, Cmac, Error, Purpose};
use zeroize::Zeroize;

/// `cargo xtask header` copies these to `Library.java`.
pub mod operation {
    pub const ENCRYPT: i32 = 0;
    pub const DECRYPT: i32 = 1;
    pub const FIND_RECIPE: i32 = 2;
    pub const INIT: i32 = 3;
    pub const START_ENCRYPTING: i32 = 4;
    pub const START_DECRYPTING: i32 = 5;
    pub const UPDATE: i32 = 6;
    pub const FINISH: i32 = 7;
    pub const MAC_INIT: i32 = 8;
    pub const MAC_UPDATE: i32 = 9;
    pub const MAC_FINISH: i32 = 10;
    pub const CIPHERTEXT_LENGTH: i32 = 11;
    pub const UPDATE_LENGTH: i32 = 12;
    pub const SEEK: i32 = 13;
}

/// What an operation is given besides its data. Each uses only some of it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub operation: i32,
    pub recipe: usize,
    pub key: &'a [u8],
    pub iv: &'a [u8],
    pub aad: &'a [u8],
}

impl Request<'_> {
    /// Whether threads may make it at once.
    pub fn only_reads(self) -> bool {
        matches!(self.operation, operation::ENCRYPT | operation::DECRYPT)
    }

    pub fn apply(self, keyed: &AnyMode, mut data: Data) -> Result<usize, Status> {
        Ok(keyed::apply(keyed, self.operation == operation::ENCRYPT, self.iv, self.aad, &mut data)?)
    }

    /// A whole message under a key that lasts for only this call, or a look-up of names.
    #[inline(never)]
    pub fn without_session(self, data: Data) -> Result<usize, Status> {
        match self.operation {
            operation::FIND_RECIPE => Recipe::named(names(data.input()))?.to_number(),
            _ if self.only_reads() => {
                let mut slot = None;
                self.apply(
                    keyed::expand(&mut slot, Recipe::from_number(self.recipe)?, self.key)?,
                    data,
                )
            }
            _ => Err(Status::BadContext),
        }
    }
}

#[repr(C)]
pub struct Memory([u64; 1080]);

impl Opaque for Memory {
    type Value = Session;
    const KIND: usize = 0x6a61_7661;
}

#[derive(Default)]
pub struct Session {
    keyed: Option<AnyMode>,
    work: Work,
}

#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
enum Work {
    #[default]
    None,
    Stream(Option<AnyStream>),
    Mac(Option<Cmac<AnyCipher>>),
    /// With its paths, unless Java moves the bytes.
    File(FileJob, Option<Paths>),
}

impl Session {
    pub fn keyed(&self) -> Result<&AnyMode, Status> {
        self.keyed.as_ref().ok_or(Status::BadContext)
    }

    pub fn start_file(&mut self, job: FileJob, paths: Option<Paths>) {
        self.work = Work::File(job, paths);
    }

    pub fn file(&mut self) -> Result<(&mut FileJob, Option<&mut Paths>), Status> {
        if let Work::File(job, paths) = &mut self.work {
            Ok((job, paths.as_mut()))
        } else {
            Err(Status::BadContext)
        }
    }

    /// Each part wipes itself as it is dropped.
    pub fn wipe(&mut self) {
        self.keyed = None;
        self.work = Work::None;
        blockciphers::erase_traces();
    }

    /// The operations on bytes that change the session.
    #[inline(never)]
    pub fn run(&mut self, request: Request, mut data: Data) -> Result<usize, Status> {
        use operation::*;
        let Request { operation, recipe, key, iv, aad } = request;
        match operation {
            START_ENCRYPTING | START_DECRYPTING => self.work = Work::Stream(None),
            MAC_INIT => self.work = Work::Mac(None),
            _ => {}
        }
        match (operation, &mut self.work) {
            (INIT, _) => _ = keyed::expand(&mut self.keyed, Recipe::from_number(recipe)?, key)?,
            (START_ENCRYPTING | START_DECRYPTING, Work::Stream(slot)) => {
                let purpose =
                    if operation == START_ENCRYPTING { Purpose::Encrypt } else { Purpose::Decrypt };
                self.keyed
                    .as_ref()
                    .ok_or(Status::BadContext)?
                    .stream_in(slot, purpose, iv)?
                    .associate(aad)?;
            }
            (UPDATE, Work::Stream(Some(stream))) => return Ok(keyed::update(stream, &mut data)?),
            (FINISH, Work::Stream(Some(stream))) => return Ok(finish(stream, data)?),
            (MAC_INIT, Work::Mac(slot)) => {
                let Recipe { cipher, backend, .. } = Recipe::from_number(recipe)?;
                Cmac::new_in(slot, cipher, key, backend)?;
            }
            (MAC_UPDATE, Work::Mac(Some(cmac))) => _ = cmac.update(data.input()),
            (MAC_FINISH, Work::Mac(Some(cmac))) => {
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
        match (operation, &mut self.work) {
            (UPDATE_LENGTH, Work::Stream(Some(stream))) => {
                return Ok(stream.update_len(number as usize));
            }
            (SEEK, Work::Stream(Some(stream))) => stream.seek(number)?,
            _ => return Err(Status::BadContext),
        }
        Ok(0)
    }
}

/// Four names, with a zero byte between them.
fn names(bytes: &[u8]) -> [&str; 4] {
    let mut names = bytes.split(|&byte| byte == 0);
    [(); 4].map(|()| names.next().and_then(|name| str::from_utf8(name).ok()).unwrap_or(""))
}

/// A last piece and the end, as one step that leaves no output if it fails. In place, Java has made sure
/// that there is room.
fn finish(stream: &mut AnyStream, data: Data) -> Result<usize, Error> {
    match data {
        Data::Apart(input, output) => Ok(stream.finish_with(input, output)?.len()),
        Data::InPlace(buffer, len) => {
            let len = stream.update_in_place(buffer, len)?.len();
            let (early, late) = buffer.split_at_mut(len);
            Ok(len + stream.finish(late).inspect_err(|_| early.zeroize())?.len())
        }
    }
}
