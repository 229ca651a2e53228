//! The STREAM construction of Hoang, Reyhanitabar, Rogaway and Vizár (2015).
//!
//! Each segment's nonce holds its index and whether it is the last. Only the last is short, and it
//! may be empty.

use crate::keys::Keys;
use crate::pipeline::Position;
use crate::{Error, Settings, Summary};
use blockciphers::{AnyCipher, Backend, Ctr, Gcm, Mode};
use hmac::{Hmac, Mac};
use sha2::Sha256;

pub struct Segments {
    /// The plaintext bytes in each segment but the last.
    pub len: usize,
    cipher: AnyCipher,
    authenticator: Authenticator,
}

enum Authenticator {
    Gcm(Box<Gcm<AnyCipher>>),
    Hmac(Hmac<Sha256>),
}

impl Segments {
    pub fn new(keys: &Keys, settings: &Settings) -> Self {
        let key = keys.key("cipher", settings.cipher.key_len());
        let cipher = AnyCipher::new(settings.cipher, &key, Backend::Auto)
            .expect("the key has the cipher's length");
        let authenticator = match Gcm::try_new(cipher.clone()) {
            Ok(gcm) if settings.cipher.name() == "aes-256" => Authenticator::Gcm(Box::new(gcm)),
            _ => Authenticator::Hmac(keys.mac("mac")),
        };
        Self { len: settings.segment_len as usize, cipher, authenticator }
    }

    pub fn tag_len(&self) -> usize {
        match self.authenticator {
            Authenticator::Gcm(_) => 16,
            Authenticator::Hmac(_) => 32,
        }
    }

    pub fn summary(&self, bytes: u64) -> Summary {
        let mode =
            if matches!(self.authenticator, Authenticator::Gcm(_)) { Mode::Gcm } else { Mode::Ctr };
        Summary { bytes, cipher: self.cipher.info(), mode, backend: self.cipher.backend() }
    }

    /// Encrypts the first `len` bytes, appends the tag, and returns the new length.
    pub fn seal(&self, position: Position, buffer: &mut [u8], len: usize) -> usize {
        let (data, tag) = buffer[..len + self.tag_len()].split_at_mut(len);
        match &self.authenticator {
            Authenticator::Gcm(gcm) => {
                tag.copy_from_slice(
                    &gcm.seal(&nonce(position), &[], data)
                        .expect("a segment is within GCM's limits"),
                );
            }
            Authenticator::Hmac(mac) => {
                self.apply_keystream(position, data);
                tag.copy_from_slice(
                    &mac.clone()
                        .chain_update(nonce(position))
                        .chain_update(data)
                        .finalize()
                        .into_bytes(),
                );
            }
        }
        len + self.tag_len()
    }

    /// Verifies and decrypts, and returns the plaintext's length.
    pub fn open(&self, position: Position, segment: &mut [u8]) -> Result<usize, Error> {
        let len = segment.len().checked_sub(self.tag_len()).ok_or(Error::Truncated)?;
        let (data, tag) = segment.split_at_mut(len);
        let genuine = match &self.authenticator {
            Authenticator::Gcm(gcm) => gcm.open(&nonce(position), &[], data, tag).is_ok(),
            Authenticator::Hmac(mac) => {
                let verified =
                    mac.clone().chain_update(nonce(position)).chain_update(&data).verify_slice(tag);
                verified.map(|()| self.apply_keystream(position, data)).is_ok()
            }
        };
        if genuine { Ok(len) } else { Err(Error::DamagedSegment(position.index)) }
    }

    fn apply_keystream(&self, position: Position, data: &mut [u8]) {
        let mut counter = nonce(position).to_vec();
        counter.resize(self.cipher.info().block_len(), 0);
        Ctr::try_new(&self.cipher, &counter)
            .expect("the counter is one block")
            .apply_keystream(data);
    }
}

fn nonce(Position { index, last }: Position) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[3..11].copy_from_slice(&index.to_be_bytes());
    nonce[11] = last.into();
    nonce
}
