//! From a secret to a file's keys: Argon2id, then HKDF.

use crate::header::Header;
use crate::{Error, Secret};
use alloc::{vec, vec::Vec};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use blockciphers::DataIndependentTiming;
use hkdf::Hkdf;
use hmac::{Hmac, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

/// Runs work on secrets, and then erases the registers and the stack that it used. Argon2, HKDF and HMAC
/// keep their state there, and wipe none of it.
pub fn without_traces<T>(work: impl FnOnce() -> T) -> T {
    /// Out of line, so that all of the work's state lies deeper in the stack than the caller's.
    #[inline(never)]
    fn deeper<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let _timing = DataIndependentTiming::enable();
    let result = deeper(work);
    blockciphers::erase_traces();
    result
}

/// As [`without_traces`], for Argon2, whose blocks take the stack deeper than any cipher.
pub fn derive_without_traces<T>(work: impl FnOnce() -> T) -> T {
    let result = without_traces(work);
    zeroize::zeroize_stack::<{ 32 << 10 }>();
    result
}

/// Every method must run inside [`derive_without_traces`].
pub struct Keys {
    master: Zeroizing<Vec<u8>>,
    /// The header's fields, which every key depends on.
    context: Vec<u8>,
}

impl Keys {
    pub fn derive(secret: &Secret, header: &Header) -> Result<Self, Error> {
        const CHECKED: &str = "the settings and the secret are within Argon2's limits";
        let settings = &header.settings;
        let params =
            Params::new(settings.memory_kib, settings.passes, settings.lanes, None).expect(CHECKED);
        let mut memory = Zeroizing::new(Vec::new());
        memory.try_reserve_exact(params.block_count()).map_err(|_| Error::OutOfMemory)?;
        memory.resize(params.block_count(), Block::new());
        let argon2 =
            Argon2::new_with_secret(&secret.token, Algorithm::Argon2id, Version::V0x13, params)
                .expect(CHECKED);
        let mut master = Zeroizing::new(vec![0; 32]);
        argon2
            .hash_password_into_with_memory(
                secret.password.as_bytes(),
                &header.salt,
                &mut master,
                &mut *memory,
            )
            .expect(CHECKED);
        Ok(Self { master, context: header.fields() })
    }

    pub fn key(&self, purpose: &str, len: usize) -> Zeroizing<Vec<u8>> {
        let mut key = Zeroizing::new(vec![0; len]);
        let hkdf = Hkdf::<Sha256>::new(Some(&self.context), &self.master);
        hkdf.expand(purpose.as_bytes(), &mut key).expect("no key is longer than HKDF's output");
        key
    }

    pub fn mac(&self, purpose: &str) -> Hmac<Sha256> {
        Hmac::new_from_slice(&self.key(purpose, 32)).expect("HMAC takes any key")
    }
}
