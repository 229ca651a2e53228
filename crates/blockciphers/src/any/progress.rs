//! How far a message in pieces has got. This is the only place that buffers them.

use super::AnyCipher;
use super::chained::AnyChained;
use crate::arch::{Buffers, Erased};
use crate::block::MAX_BLOCK_LEN;
use crate::bytes::{excess, wipe};
use crate::checks::{check_at_least, check_room};
use crate::engine::HashKey;
use crate::error::Error;
use crate::key::Encrypt;
use crate::mode::Mode;
use crate::modes::gcm::{GcmKey, Pieces};
use crate::modes::shared::Transfer;
use crate::padding::Padding;

/// A stream's keys. Only GCM uses the last two.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub cipher: &'a AnyCipher,
    pub hash_key: &'a HashKey,
    pub tag_len: usize,
}

impl<'a> Keys<'a> {
    #[inline]
    fn gcm(self) -> GcmKey<'a> {
        GcmKey::new(self.cipher.forward(), self.hash_key, self.tag_len)
    }
}

#[derive(Clone)]
pub struct Progress {
    state: Erased<State>,
    pub mode: Mode,
    padding: Padding,
    decrypts: bool,
    /// Data goes through in multiples of `unit` bytes, and never the last `reserve`.
    unit: usize,
    reserve: usize,
    total: u64,
    held: [u8; 2 * MAX_BLOCK_LEN],
    held_len: usize,
}

#[derive(Clone)]
enum State {
    Chained(AnyChained),
    Gcm(Pieces),
    Finished,
}

impl Progress {
    /// A message that has not started, and refuses every call.
    #[inline(always)]
    pub fn blank(mode: Mode, padding: Padding, decrypts: bool) -> Self {
        let (state, held) = (Erased::new(State::Finished), [0; 2 * MAX_BLOCK_LEN]);
        Self { state, mode, padding, decrypts, unit: 1, reserve: 0, total: 0, held, held_len: 0 }
    }

    pub fn start(&mut self, keys: Keys, iv: &[u8]) -> Result<(), Error> {
        *self.state = match self.mode {
            Mode::Gcm | Mode::XaesGcm => State::Gcm(Pieces::new(keys.gcm(), iv)?),
            mode => State::Chained(AnyChained::new(mode, keys.cipher, iv)?),
        };
        let block_len = keys.cipher.block_len();
        (self.unit, self.reserve) = match self.mode {
            _ if self.padding != Padding::None => (block_len, usize::from(self.decrypts)),
            Mode::Ecb | Mode::Cbc => (block_len, 0),
            Mode::CbcCts | Mode::CbcCs1 => (block_len, block_len + 1),
            _ => (1, if self.decrypts { keys.tag_len } else { 0 }),
        };
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        matches!(*self.state, State::Finished)
    }

    pub fn associate(&mut self, keys: Keys, associated_data: &[u8]) -> Result<(), Error> {
        match &mut *self.state {
            State::Gcm(pieces) if self.total == 0 => pieces.associate(keys.gcm(), associated_data),
            State::Gcm(_) => Err(self.refusal("associated data once the message has begun")),
            State::Chained(_) if associated_data.is_empty() => Ok(()),
            State::Chained(_) => Err(self.refusal("associated data")),
            State::Finished => Err(self.finished()),
        }
    }

    pub fn seek(&mut self, keys: Keys, offset: u64) -> Result<(), Error> {
        let moved = match &mut *self.state {
            State::Chained(chained) if self.padding == Padding::None => {
                chained.seek(keys.cipher, offset)
            }
            State::Chained(_) | State::Gcm(_) => None,
            State::Finished => return Err(self.finished()),
        };
        moved.unwrap_or(Err(self.refusal("an offset to seek to")))
    }

    pub fn update_len(&self, len: usize) -> usize {
        let ready = len.saturating_add(self.held_len).saturating_sub(self.reserve);
        ready - excess(ready, self.unit)
    }

    #[inline]
    pub fn update<'a>(
        &mut self,
        keys: Keys,
        mut input: &[u8],
        output: &'a mut [u8],
    ) -> Result<&'a mut [u8], Error> {
        let (len, mut held_len) = (self.admit(keys, input.len(), output)?, self.held_len);
        // What is held goes first, made up to whole units from the input.
        let from_held =
            if held_len == 0 { 0 } else { held_len.next_multiple_of(self.unit).min(len) };
        let (early, late) = output[..len].split_at_mut(from_held);
        if from_held > 0 {
            let borrowed;
            (borrowed, input) = input.split_at(from_held.saturating_sub(held_len));
            self.held[held_len..][..borrowed.len()].copy_from_slice(borrowed);
            self.state.apply(
                keys,
                self.decrypts,
                Buffers::apart(&self.held[..from_held], early),
            )?;
            self.held.copy_within(from_held..held_len + borrowed.len(), 0);
            held_len = held_len + borrowed.len() - from_held;
        }
        let (ready, rest) = input.split_at(late.len());
        self.state.apply(keys, self.decrypts, Buffers::apart(ready, late))?;
        self.held[held_len..][..rest.len()].copy_from_slice(rest);
        self.held_len = held_len + rest.len();
        Ok(&mut output[..len])
    }

    #[inline]
    pub fn update_in_place<'a>(
        &mut self,
        keys: Keys,
        buffer: &'a mut [u8],
        len: usize,
    ) -> Result<&'a mut [u8], Error> {
        check_room(buffer, len)?;
        let ready = self.admit(keys, len, buffer)?;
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
        self.state.apply(keys, self.decrypts, (&mut buffer[..ready]).into())?;
        Ok(&mut buffer[..ready])
    }

    /// Counts a piece of `len` bytes in, unless it is refused. Returns how much is then ready.
    fn admit(&mut self, keys: Keys, len: usize, output: &[u8]) -> Result<usize, Error> {
        let ready = self.update_len(len);
        match &*self.state {
            State::Gcm(pieces) => pieces.check_more(keys.gcm(), ready)?,
            State::Chained(chained) => chained.check_more(ready)?,
            State::Finished => return Err(self.finished()),
        }
        check_room(output, ready)?;
        self.total = self.total.saturating_add(len as u64);
        Ok(ready)
    }

    #[inline]
    pub fn finish<'a>(&mut self, keys: Keys, output: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
        let held = &self.held[..self.held_len];
        let result = match &mut *self.state {
            State::Chained(chained) if self.decrypts => {
                chained.end::<true>(keys.cipher, Transfer::apart(held, output), self.padding)
            }
            State::Chained(chained) => {
                chained.end::<false>(keys.cipher, Transfer::apart(held, output), self.padding)
            }
            State::Gcm(pieces) if self.decrypts => check_at_least(held.len(), self.reserve)
                .and_then(|()| pieces.verify(keys.gcm(), held))
                .map(|()| &mut output[..0]),
            State::Gcm(pieces) => check_room(output, keys.tag_len).map(|()| {
                output[..keys.tag_len].copy_from_slice(&pieces.tag(keys.gcm()));
                &mut output[..keys.tag_len]
            }),
            State::Finished => Err(self.finished()),
        };
        if !matches!(result, Err(Error::BufferTooSmall { .. })) {
            *self.state = State::Finished;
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
    fn apply(&mut self, keys: Keys, decrypts: bool, data: Buffers) -> Result<(), Error> {
        match self {
            Self::Chained(chained) if decrypts => chained.apply::<true>(keys.cipher, data),
            Self::Chained(chained) => chained.apply::<false>(keys.cipher, data),
            Self::Gcm(pieces) if decrypts => pieces.apply::<true>(keys.gcm(), data),
            Self::Gcm(pieces) => pieces.apply::<false>(keys.gcm(), data),
            Self::Finished => Ok(()),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        wipe(&mut self.held);
    }
}
