//! A message in pieces, in any mode that allows it.

use super::progress::{Keys, Progress};
use super::subkeys::Subkeys;
use super::{AnyCipher, AnyMode};
use crate::arch::{DataIndependentTiming, in_place};
use crate::block::MAX_BLOCK_LEN;
use crate::bytes::wipe;
use crate::engine::HashKey;
use crate::error::Error;
use crate::key::{Encrypt, INTERNAL};
use crate::mode::Mode;
use crate::modes::gcm::{GcmKey, XaesKey};
use crate::modes::shared::Register;
use core::fmt;

/// One message going through an [`AnyMode`] in pieces of any length, in constant memory.
///
/// Needs the feature `all-modes`.
///
/// Together the outputs are what one call would give. The stream has its own copy of the key, and
/// holds back what it cannot yet handle: part of a block, the padding, or a tag. XTS, Adiantum, HCTR2,
/// CCM, GCM-SIV and key wrap need the whole message, and refuse to make a stream.
///
/// ```
/// use blockciphers::{AnyMode, Backend, Mode, Padding};
///
/// # let (key, iv) = ([1; 16], [2; 16]);
/// let cbc = AnyMode::new("seed".parse()?, Mode::Cbc, Padding::Pkcs7, &key, Backend::Auto)?;
/// let (mut stream, mut buffer, mut ciphertext) = (cbc.encryptor(&iv)?, [0; 128], Vec::new());
/// for piece in ["meter 0042 ", "read 17.5 kWh"] {
///     ciphertext.extend_from_slice(stream.update(piece.as_bytes(), &mut buffer)?);
/// }
/// ciphertext.extend_from_slice(stream.finish(&mut buffer)?);
/// assert_eq!(cbc.decrypt(&iv, b"", &mut ciphertext)?, b"meter 0042 read 17.5 kWh");
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[must_use = "the message is neither complete nor verified until `finish` succeeds"]
pub struct AnyStream {
    cipher: AnyCipher,
    hash_key: HashKey,
    tag_len: usize,
    progress: Progress,
}

/// What a stream is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// As [`AnyMode::encryptor`].
    Encrypt,
    /// As [`AnyMode::decryptor`].
    Decrypt,
    /// As [`AnyMode::unverified_decryptor`].
    DecryptUnverified,
}

impl AnyMode {
    /// Starts to encrypt a message in pieces.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the mode cannot work in pieces, and [`Error::IvLength`] for a bad IV.
    #[inline]
    pub fn encryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        self.stream(Purpose::Encrypt, iv)
    }

    /// Starts to decrypt a message in pieces, in a mode without a tag.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the mode has a tag or cannot work in pieces, and [`Error::IvLength`] for a bad
    /// IV.
    #[inline]
    pub fn decryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        self.stream(Purpose::Decrypt, iv)
    }

    /// As [`decryptor`](Self::decryptor), for GCM too. **Until [`finish`](AnyStream::finish) succeeds, the
    /// plaintext may be an attacker's.** Keep it where nothing acts on it.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the mode cannot work in pieces, and [`Error::IvLength`] for a bad IV.
    #[inline]
    pub fn unverified_decryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        self.stream(Purpose::DecryptUnverified, iv)
    }

    /// Starts a stream inside `slot`, for the same reason as [`new_in`](Self::new_in).
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the mode cannot work in pieces, and [`Error::IvLength`] for a bad IV.
    #[inline]
    pub fn stream_in<'a>(
        &self,
        slot: &'a mut Option<AnyStream>,
        purpose: Purpose,
        iv: &[u8],
    ) -> Result<&'a mut AnyStream, Error> {
        *slot = None;
        let started = AnyStream::put_blank(slot, self, purpose).start(self, purpose, iv);
        if started.is_err() {
            *slot = None;
        }
        started.map(|()| slot.as_mut().unwrap_or_else(|| unreachable!("the slot was just filled")))
    }

    #[inline]
    fn stream(&self, purpose: Purpose, iv: &[u8]) -> Result<AnyStream, Error> {
        in_place(
            (),
            |()| Ok(AnyStream::blank(self, purpose)),
            |result| {
                if let Ok(Err(error)) =
                    result.as_mut().map(|stream| stream.start(self, purpose, iv))
                {
                    *result = Err(error);
                }
            },
        )
    }
}

impl AnyStream {
    /// The most that [`finish`](Self::finish) writes.
    pub const MAX_FINISH_LEN: usize = 2 * MAX_BLOCK_LEN;

    #[inline(always)]
    fn blank(keyed: &AnyMode, purpose: Purpose) -> Self {
        Self {
            cipher: keyed.cipher.blank_copy(INTERNAL),
            hash_key: HashKey::ZERO,
            tag_len: keyed.tag_len,
            progress: Progress::blank(keyed.mode, keyed.padding, purpose != Purpose::Encrypt),
        }
    }

    #[inline(never)]
    fn put_blank<'a>(
        slot: &'a mut Option<Self>,
        keyed: &AnyMode,
        purpose: Purpose,
    ) -> &'a mut Self {
        slot.get_or_insert_with(|| Self::blank(keyed, purpose))
    }

    #[inline(never)]
    fn start(&mut self, keyed: &AnyMode, purpose: Purpose, mut iv: &[u8]) -> Result<(), Error> {
        if matches!(keyed.mode, Mode::Gcm | Mode::XaesGcm) && purpose == Purpose::Decrypt {
            let what = "a message in pieces, unless its plaintext may be unverified";
            return Err(Error::Unsupported { mode: keyed.mode, what });
        }
        let _timing = DataIndependentTiming::enable();
        if let Subkeys::Xaes(subkey) = &keyed.subkeys {
            let mut key = Register([0; 32]);
            iv = XaesKey { cipher: keyed.cipher.forward(), subkey }.derive(iv, &mut key)?;
            self.cipher.set_key(&key.0, false);
            GcmKey::prepare(self.cipher.forward(), &mut self.hash_key, usize::MAX);
        } else {
            self.cipher.copy_keys(&keyed.cipher, INTERNAL);
        }
        if let Subkeys::Gcm(hash_key) = &keyed.subkeys {
            self.hash_key.copy_from(hash_key);
        }
        self.with_keys(|progress, keys| progress.start(keys, iv))
    }

    /// Makes a call on the message, and wipes the keys if that ended it.
    #[inline(always)]
    fn with_keys<T>(&mut self, call: impl FnOnce(&mut Progress, Keys) -> T) -> T {
        let _timing = DataIndependentTiming::enable();
        let keys = Keys { cipher: &self.cipher, hash_key: &self.hash_key, tag_len: self.tag_len };
        let result = call(&mut self.progress, keys);
        if self.progress.is_finished() {
            self.cipher.erase();
            self.hash_key = HashKey::ZERO;
        }
        result
    }

    /// Adds to GCM's associated data, all of which comes before the message.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the mode is GCM and the message has not begun. [`Error::TooLong`] past the
    /// mode's limit.
    pub fn associate(&mut self, associated_data: &[u8]) -> Result<(), Error> {
        self.with_keys(|progress, keys| progress.associate(keys, associated_data))
    }

    /// Moves to `offset` bytes from the start of the message, in any of the CTR modes.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the mode is a counter. [`Error::TooLong`] past the counter's end.
    #[inline]
    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        self.with_keys(|progress, keys| progress.seek(keys, offset))
    }

    /// How much [`update`](Self::update) would write for `len` bytes. It is less than a block more.
    pub fn update_len(&self, len: usize) -> usize {
        self.progress.update_len(len)
    }

    /// Takes the next piece, and returns what it wrote to the start of `output`. After an error the
    /// stream is as it was.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the result, [`Error::TooLong`] past the mode's limit, and
    /// [`Error::Unsupported`] once the stream has ended.
    #[inline]
    pub fn update<'a>(
        &mut self,
        input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        self.with_keys(|progress, keys| progress.update(keys, input, output))
    }

    /// As [`update`](Self::update), for a piece that is the first `len` bytes of `buffer`.
    ///
    /// # Errors
    /// Those of [`update`](Self::update).
    #[inline]
    pub fn update_in_place<'a>(
        &mut self,
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        self.with_keys(|progress, keys| progress.update_in_place(keys, buffer, len))
    }

    /// Ends the message, and returns what it wrote to the start of `output`: the last blocks, or a tag.
    /// When decrypting, this checks the padding or the tag.
    ///
    /// The key is then wiped and every call fails, unless the error was [`Error::BufferTooSmall`].
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] without room for the rest. [`Error::Authentication`], [`Error::BadPadding`],
    /// [`Error::PartialBlock`] or [`Error::TooShort`] if the message cannot end here.
    #[inline]
    pub fn finish<'a>(&mut self, output: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        self.with_keys(|progress, keys| progress.finish(keys, output))
    }

    /// [`update`](Self::update) and [`finish`](Self::finish) as one step, which leaves nothing in `output`
    /// if it fails. After [`Error::BufferTooSmall`] the stream is as it was.
    ///
    /// # Errors
    /// Those of [`update`](Self::update) and [`finish`](Self::finish).
    #[inline]
    pub fn finish_with<'a>(
        &mut self,
        last: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let before = self.progress.clone();
        let len = self.update(last, output)?.len();
        match self.finish(&mut output[len..]).map(|end| end.len()) {
            Ok(end_len) => Ok(&mut output[..len + end_len]),
            Err(error) => {
                wipe(&mut output[..len]);
                let Error::BufferTooSmall { needed, .. } = error else { return Err(error) };
                self.progress.clone_from(&before);
                Err(Error::BufferTooSmall { needed: len + needed, actual: output.len() })
            }
        }
    }
}

impl Drop for AnyStream {
    fn drop(&mut self) {
        self.cipher.claim_unused_room();
    }
}

impl fmt::Debug for AnyStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyStream").field("mode", &self.progress.mode).finish_non_exhaustive()
    }
}
