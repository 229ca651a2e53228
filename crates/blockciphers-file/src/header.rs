//! The first 128 bytes of a file.

use crate::error::Error;
use crate::keys::Keys;
use crate::secret::{Secret, random_token};
use crate::settings::Settings;
use alloc::{borrow::ToOwned, string::String, vec::Vec};
use blockciphers::{CipherInfo, Status};
use hmac::Mac;
use sha2::{Digest, Sha256};

const MAGIC: &[u8; 8] = b"BLKCIPH\n";
const VERSION: u8 = 1;
const NAME_LEN: usize = 22;
const FIELDS_LEN: usize = 80;
pub const TAG_LEN: usize = 32;
const CHECKSUM_LEN: usize = 16;
/// The bytes before the first segment.
pub const LEN: usize = FIELDS_LEN + TAG_LEN + CHECKSUM_LEN;

#[derive(Debug)]
pub struct Header {
    pub settings: Settings,
    pub has_password: bool,
    pub has_token: bool,
    pub salt: [u8; 32],
}

impl Header {
    pub fn new(secret: &Secret, settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        if settings.cipher.status() == Status::Insecure && !settings.allow_insecure {
            return Err(Error::InsecureCipher(settings.cipher.name()));
        }
        if secret.has_blank_token() {
            return Err(Error::BlankToken);
        }
        let cheapest = Settings { memory_kib: 8, passes: 1, lanes: 1, ..*settings };
        let mut salt = [0; 32];
        random_token(&mut salt)?;
        Ok(Self {
            settings: if secret.is_key { cheapest } else { *settings },
            has_password: secret.has_password(),
            has_token: secret.has_token(),
            salt,
        })
    }

    pub fn fields(&self) -> Vec<u8> {
        let Settings { cipher, segment_len, memory_kib, passes, lanes, .. } = self.settings;
        let secrets = u8::from(self.has_password) | u8::from(self.has_token) << 1;
        let mut name = cipher.name().as_bytes().to_vec();
        name.resize(NAME_LEN, 0);
        let numbers = [segment_len, memory_kib, passes, lanes].map(u32::to_be_bytes);
        [MAGIC, &[VERSION, secrets][..], &name, numbers.as_flattened(), &self.salt].concat()
    }

    pub fn keys(&self, secret: &Secret) -> Result<Keys, Error> {
        Keys::derive(secret, &self.settings, &self.salt, self.fields())
    }

    pub fn seal(&self, keys: &Keys) -> [u8; LEN] {
        let mut bytes = [0; LEN];
        let (checked, checksum) = bytes.split_at_mut(LEN - CHECKSUM_LEN);
        let (fields, tag) = checked.split_at_mut(FIELDS_LEN);
        fields.copy_from_slice(&self.fields());
        tag.copy_from_slice(&keys.mac("header").chain_update(fields).finalize().into_bytes());
        checksum.copy_from_slice(&Sha256::digest(checked)[..CHECKSUM_LEN]);
        bytes
    }

    pub fn verify(&self, keys: &Keys, tag: &[u8]) -> Result<(), Error> {
        keys.mac("header")
            .chain_update(self.fields())
            .verify_slice(tag)
            .map_err(|_| Error::WrongKey)
    }

    /// Returns the header and its tag. The checksum tells damage from a wrong key.
    pub fn parse(bytes: &[u8]) -> Result<(Self, [u8; TAG_LEN]), Error> {
        match bytes.strip_prefix(MAGIC).ok_or(Error::NotEncrypted)? {
            [version, ..] if *version != VERSION => return Err(Error::Version(*version)),
            _ if bytes.len() < LEN => return Err(Error::Truncated),
            _ => {}
        }
        let (checked, checksum) = bytes.split_at(LEN - CHECKSUM_LEN);
        if Sha256::digest(checked)[..CHECKSUM_LEN] != *checksum {
            return Err(Error::DamagedHeader);
        }
        let mut rest = &checked[MAGIC.len() + 1..];
        let [secrets] = take(&mut rest);
        let name =
            String::from_utf8_lossy(&take::<NAME_LEN>(&mut rest)).trim_end_matches('\0').to_owned();
        let cipher = CipherInfo::from_name(&name).ok_or(Error::UnknownCipher(name))?;
        let [segment_len, memory_kib, passes, lanes] =
            [(); 4].map(|()| u32::from_be_bytes(take(&mut rest)));
        let settings =
            Settings { cipher, allow_insecure: false, segment_len, memory_kib, passes, lanes };
        settings.check()?;
        let header = Self {
            settings,
            has_password: secrets & 1 != 0,
            has_token: secrets & 2 != 0,
            salt: take(&mut rest),
        };
        // The tag is checked on the fields as we would write them, so no other spelling may pass.
        if secrets == 0 || header.fields() != bytes[..FIELDS_LEN] {
            return Err(Error::DamagedHeader);
        }
        Ok((header, take(&mut rest)))
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (taken, rest) = bytes.split_first_chunk().expect("the header's length was checked");
    *bytes = rest;
    *taken
}
