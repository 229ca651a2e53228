//! A message in pieces, in any mode that allows it. This is the only place that buffers them.

use super::chained::{Chained, Plain};
use super::mode::Keyed;
use super::{AnyCipher, AnyMode};
use crate::arch::Buffers;
use crate::bytes::{MAX_BLOCK_LEN, wipe};
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;
use crate::modes::{Gcm, Pieces, Transfer, check_at_least, check_room};
use crate::padding::Padding;
use core::fmt;

/// One message going through an [`AnyMode`] in pieces of any length, in constant memory.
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
    state: State,
    mode: Mode,
    padding: Padding,
    decrypts: bool,
    /// Data goes through in multiples of `unit` bytes, and never the last `reserve`.
    unit: usize,
    reserve: usize,
    total: u64,
    held: [u8; 2 * MAX_BLOCK_LEN],
    held_len: usize,
}

#[allow(clippy::large_enum_variant, reason = "there is no heap to box them on")]
enum State {
    Chained(Chained<AnyCipher>),
    Gcm(Gcm<AnyCipher>, Pieces),
    Finished,
}

impl AnyMode {
    /// Starts to encrypt a message in pieces.
    #[inline]
    pub fn encryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        self.stream(iv, false)
    }

    /// Starts to decrypt a message in pieces, in a mode without a tag.
    #[inline]
    pub fn decryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        if self.mode == Mode::Gcm {
            let what = "a message in pieces, unless its plaintext may be unverified";
            return Err(Error::Unsupported { mode: self.mode, what });
        }
        self.stream(iv, true)
    }

    /// As [`decryptor`](Self::decryptor), for GCM too. **Until [`finish`](AnyStream::finish) succeeds, the
    /// plaintext may be an attacker's.** Keep it where nothing acts on it.
    #[inline]
    pub fn unverified_decryptor(&self, iv: &[u8]) -> Result<AnyStream, Error> {
        self.stream(iv, true)
    }

    #[inline]
    fn stream(&self, iv: &[u8], decrypts: bool) -> Result<AnyStream, Error> {
        self.check_unused(iv, &[])?;
        let (mode, padding) = (self.mode, self.padding);
        let (state, (unit, reserve)) = match &self.keyed {
            Keyed::Plain(plain, cipher) => (
                State::Chained(Chained::new(*plain, cipher.clone(), iv)?),
                match (plain, cipher.block_len()) {
                    (Plain::Ecb | Plain::Cbc, len) => {
                        (len, usize::from(decrypts && padding != Padding::None))
                    }
                    (Plain::CbcCts, len) => (len, len + 1),
                    (Plain::Cfb | Plain::Cfb8 | Plain::Ofb | Plain::Ctr(_), _) => (1, 0),
                },
            ),
            Keyed::Gcm(gcm) => (
                State::Gcm(gcm.clone(), Pieces::new(gcm.key(), iv, gcm.tag_len())?),
                (1, if decrypts { gcm.tag_len() } else { 0 }),
            ),
            Keyed::Xts(_)
            | Keyed::Ccm(_)
            | Keyed::GcmSiv(_)
            | Keyed::KeyWrap(_)
            | Keyed::Hctr2(_)
            | Keyed::Adiantum(_) => {
                return Err(Error::Unsupported { mode, what: "a message in pieces" });
            }
        };
        let held = [0; 2 * MAX_BLOCK_LEN];
        Ok(AnyStream { state, mode, padding, decrypts, unit, reserve, total: 0, held, held_len: 0 })
    }
}

impl AnyStream {
    /// The most that [`finish`](Self::finish) writes.
    pub const MAX_FINISH_LEN: usize = 2 * MAX_BLOCK_LEN;

    /// Adds to GCM's associated data, all of which comes before the message.
    #[inline]
    pub fn associate(&mut self, associated_data: &[u8]) -> Result<(), Error> {
        match &mut self.state {
            State::Gcm(gcm, pieces) if self.total == 0 => {
                pieces.associate(gcm.key(), associated_data)
            }
            State::Gcm(..) => Err(self.refusal("associated data once the message has begun")),
            State::Chained(_) if associated_data.is_empty() => Ok(()),
            State::Chained(_) => Err(self.refusal("associated data")),
            State::Finished => Err(self.finished()),
        }
    }

    /// Moves to `offset` bytes from the start of the message, in any of the CTR modes.
    #[inline]
    pub fn seek(&mut self, offset: u64) -> Result<(), Error> {
        match &mut self.state {
            State::Chained(Chained::Ctr(ctr)) => ctr.seek(offset),
            State::Chained(_) | State::Gcm(..) => return Err(self.refusal("an offset to seek to")),
            State::Finished => return Err(self.finished()),
        }
        Ok(())
    }

    /// How much [`update`](Self::update) would write for `len` bytes. It is less than a block more.
    pub fn update_len(&self, len: usize) -> usize {
        let ready = len.saturating_add(self.held_len).saturating_sub(self.reserve);
        ready - crate::bytes::excess(ready, self.unit)
    }

    /// Takes the next piece, and returns what it wrote to the start of `output`. After an error the
    /// stream is as it was.
    #[inline]
    pub fn update<'a>(
        &mut self,
        mut input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let (len, mut held_len) = (self.admit(input.len(), output)?, self.held_len);
        // What is held goes first, made up to whole units from the input.
        let from_held =
            if held_len == 0 { 0 } else { held_len.next_multiple_of(self.unit).min(len) };
        let (early, late) = output[..len].split_at_mut(from_held);
        if from_held > 0 {
            let borrowed;
            (borrowed, input) = input.split_at(from_held.saturating_sub(held_len));
            self.held[held_len..][..borrowed.len()].copy_from_slice(borrowed);
            self.state.apply(self.decrypts, Buffers::apart(&self.held[..from_held], early))?;
            self.held.copy_within(from_held..held_len + borrowed.len(), 0);
            held_len = held_len + borrowed.len() - from_held;
        }
        let (ready, rest) = input.split_at(late.len());
        self.state.apply(self.decrypts, Buffers::apart(ready, late))?;
        self.held[held_len..][..rest.len()].copy_from_slice(rest);
        self.held_len = held_len + rest.len();
        Ok(&mut output[..len])
    }

    /// As [`update`](Self::update), for a piece that is the first `len` bytes of `buffer`.
    #[inline]
    pub fn update_in_place<'a>(
        &mut self,
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        check_room(buffer, len)?;
        let ready = self.admit(len, buffer)?;
        // What is held and the piece make one queue. Its front goes to the buffer, and its back stays.
        let (from_held, mut before) = (self.held_len.min(ready), self.held);
        let (still_held, rest) = (self.held_len - from_held, &buffer[ready - from_held..len]);
        self.held.copy_within(from_held..self.held_len, 0);
        self.held[still_held..][..rest.len()].copy_from_slice(rest);
        self.held_len = still_held + rest.len();
        if from_held > 0 {
            buffer.copy_within(..ready - from_held, from_held);
            buffer[..from_held].copy_from_slice(&before[..from_held]);
        }
        wipe(&mut before);
        self.state.apply(self.decrypts, (&mut buffer[..ready]).into())?;
        Ok(&mut buffer[..ready])
    }

    /// Counts a piece of `len` bytes in, unless it is refused. Returns how much is then ready.
    fn admit(&mut self, len: usize, output: &[u8]) -> Result<usize, Error> {
        let ready = self.update_len(len);
        match &self.state {
            State::Gcm(_, pieces) => pieces.check_more(ready)?,
            State::Chained(_) => {}
            State::Finished => return Err(self.finished()),
        }
        check_room(output, ready)?;
        self.total = self.total.saturating_add(len as u64);
        Ok(ready)
    }

    /// Ends the message, and returns what it wrote to the start of `output`: the last blocks, or a tag.
    /// When decrypting, this checks the padding or the tag.
    ///
    /// The key is then wiped and every call fails, unless the error was [`Error::BufferTooSmall`].
    #[inline]
    pub fn finish<'a>(&mut self, output: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let held = &self.held[..self.held_len];
        let result = match &mut self.state {
            State::Chained(chained) if self.decrypts => {
                chained.end::<true>(Transfer::apart(held, output), self.padding)
            }
            State::Chained(chained) => {
                chained.end::<false>(Transfer::apart(held, output), self.padding)
            }
            State::Gcm(gcm, pieces) if self.decrypts => check_at_least(held.len(), self.reserve)
                .and_then(|()| pieces.verify(gcm.key(), held))
                .map(|()| &mut output[..0]),
            State::Gcm(gcm, pieces) => check_room(output, gcm.tag_len()).map(|()| {
                output[..gcm.tag_len()].copy_from_slice(&pieces.tag(gcm.key()));
                &mut output[..gcm.tag_len()]
            }),
            State::Finished => Err(self.finished()),
        };
        if !matches!(result, Err(Error::BufferTooSmall { .. })) {
            self.state = State::Finished;
            wipe(&mut self.held);
        }
        result.map_err(|error| match error {
            // The mode saw only the end, and the caller knows only the whole.
            Error::PartialBlock { block_len, .. } => Error::PartialBlock {
                block_len,
                actual: self.total.try_into().unwrap_or(usize::MAX),
            },
            other => other,
        })
    }

    fn refusal(&self, what: &'static str) -> Error {
        Error::Unsupported { mode: self.mode, what }
    }

    fn finished(&self) -> Error {
        self.refusal("more once the message has ended")
    }
}

impl State {
    #[inline]
    fn apply(&mut self, decrypts: bool, data: Buffers) -> Result<(), Error> {
        match self {
            Self::Chained(chained) if decrypts => chained.apply::<true>(data),
            Self::Chained(chained) => chained.apply::<false>(data),
            Self::Gcm(gcm, pieces) if decrypts => pieces.apply::<true>(gcm.key(), data),
            Self::Gcm(gcm, pieces) => pieces.apply::<false>(gcm.key(), data),
            Self::Finished => Ok(()),
        }
    }
}

impl Drop for AnyStream {
    fn drop(&mut self) {
        wipe(&mut self.held);
    }
}

impl fmt::Debug for AnyStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyStream").field("mode", &self.mode).finish_non_exhaustive()
    }
}
