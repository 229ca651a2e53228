//! The STREAM construction of Hoang, Reyhanitabar, Rogaway and Vizár (2015).
//!
//! Each segment's nonce holds its index and whether it is the last. Only the last is short, and it
//! may be empty.

use crate::header;
use crate::keys::{Keys, without_traces};
use crate::{Error, Settings, Summary};
use alloc::{boxed::Box, vec::Vec};
use blockciphers::{AnyMode, Backend, Mode, Padding};
use core::fmt;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

#[derive(Clone, Copy)]
pub struct Position {
    pub index: u64,
    /// Whether the input ended before the segment was full.
    pub last: bool,
}

/// Its keys are on the heap, so that moving it copies none.
pub struct Segments {
    /// The plaintext bytes in each segment but the last.
    pub len: usize,
    keyed: Box<Option<AnyMode>>,
    /// `None` in GCM. A keyed `Hmac` cannot be wiped, so each segment makes its own.
    mac_key: Option<Zeroizing<Vec<u8>>>,
}

impl Segments {
    pub fn new(keys: &Keys, settings: &Settings) -> Self {
        let (cipher, mut keyed) = (settings.cipher, Box::new(None));
        let mode = if cipher.name() == "aes-256" { Mode::Gcm } else { Mode::Ctr };
        let key = keys.key("cipher", cipher.key_len());
        AnyMode::new_in(&mut keyed, cipher, mode, Padding::None, &key, Backend::Auto)
            .expect("the key has the cipher's length");
        let mac_key = (mode == Mode::Ctr).then(|| keys.key("mac", 32));
        Self { len: settings.segment_len as usize, keyed, mac_key }
    }

    fn keyed(&self) -> &AnyMode {
        (*self.keyed).as_ref().expect("`new` filled it")
    }

    pub fn tag_len(&self) -> usize {
        if self.mac_key.is_some() { 32 } else { 16 }
    }

    /// The bytes that a whole segment takes in the file.
    pub fn stride(&self) -> usize {
        self.len + self.tag_len()
    }

    /// The plaintext's length, going by the file's, which anyone could have changed.
    pub fn plaintext_len(&self, file_len: u64) -> u64 {
        let (stored, stride) = (file_len.saturating_sub(header::LEN as u64), self.stride() as u64);
        stored / stride * self.len as u64 + (stored % stride).saturating_sub(self.tag_len() as u64)
    }

    /// The index of the segment that has this offset in the plaintext.
    pub fn index_of(&self, offset: u64) -> u64 {
        offset / self.len as u64
    }

    /// Where a segment starts in the file.
    pub fn start_of(&self, index: u64) -> u64 {
        index.saturating_mul(self.stride() as u64).saturating_add(header::LEN as u64)
    }

    pub fn summary(&self, bytes: u64) -> Summary {
        let keyed = self.keyed();
        Summary { bytes, cipher: keyed.cipher(), mode: keyed.mode(), backend: keyed.backend() }
    }

    /// Encrypts the first `len` bytes, appends the tag, and returns the new length.
    pub fn seal(&self, position: Position, buffer: &mut [u8], len: usize) -> usize {
        without_traces(|| {
            self.keyed()
                .encrypt(&self.iv(position), &[], buffer, len)
                .expect("a segment is within the mode's limits");
            if let Some(mac) = self.mac(position, &buffer[..len]) {
                buffer[len..][..32].copy_from_slice(&mac.finalize().into_bytes());
            }
        });
        len + self.tag_len()
    }

    /// Verifies and decrypts, and returns the plaintext's length.
    pub fn open(&self, position: Position, segment: &mut [u8]) -> Result<usize, Error> {
        let len = segment.len().checked_sub(self.tag_len()).ok_or(Error::Truncated)?;
        let decrypt = |data: &mut [u8]| self.keyed().decrypt(&self.iv(position), &[], data).is_ok();
        let is_genuine = without_traces(|| match self.mac(position, &segment[..len]) {
            Some(mac) => mac.verify_slice(&segment[len..]).is_ok() && decrypt(&mut segment[..len]),
            None => decrypt(segment),
        });
        if is_genuine { Ok(len) } else { Err(Error::DamagedSegment(position.index)) }
    }

    fn mac(&self, position: Position, ciphertext: &[u8]) -> Option<Hmac<Sha256>> {
        let mac =
            Hmac::<Sha256>::new_from_slice(self.mac_key.as_ref()?).expect("HMAC takes any key");
        Some(mac.chain_update(nonce(position)).chain_update(ciphertext))
    }

    /// CTR's first counter block is the nonce followed by zeros.
    fn iv(&self, position: Position) -> Vec<u8> {
        let (keyed, mut iv) = (self.keyed(), nonce(position).to_vec());
        iv.resize(keyed.mode().iv_len(keyed.cipher()), 0);
        iv
    }
}

impl fmt::Debug for Segments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Segments").field("cipher", &self.keyed().cipher().name()))
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}

fn nonce(Position { index, last }: Position) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[3..11].copy_from_slice(&index.to_be_bytes());
    nonce[11] = last.into();
    nonce
}
