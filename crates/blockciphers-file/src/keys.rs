//! From a secret to a file's keys: Argon2id, then HKDF.

use crate::{Error, Secret, Settings};
use alloc::{vec, vec::Vec};
use argon2::{Algorithm, Argon2, AssociatedData, Block, ParamsBuilder, Version};
use blockciphers::DataIndependentTiming;
use hkdf::Hkdf;
use hmac::{Hmac, KeyInit};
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
    fields: Vec<u8>,
}

impl Keys {
    pub fn derive(
        secret: &Secret,
        settings: &Settings,
        salt: &[u8],
        fields: Vec<u8>,
    ) -> Result<Self, Error> {
        const CHECKED: &str = "the settings and the secret are within Argon2's limits";
        let params = ParamsBuilder::new()
            .m_cost(settings.memory_kib)
            .t_cost(settings.passes)
            .p_cost(settings.lanes)
            .data(AssociatedData::new(&secret.context).expect(CHECKED))
            .build()
            .expect(CHECKED);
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
                salt,
                &mut master,
                &mut *memory,
            )
            .expect(CHECKED);
        Ok(Self { master, fields })
    }

    pub fn key(&self, purpose: &str, len: usize) -> Zeroizing<Vec<u8>> {
        let mut key = Zeroizing::new(vec![0; len]);
        let hkdf = Hkdf::<Sha256>::new(Some(&self.fields), &self.master);
        hkdf.expand(purpose.as_bytes(), &mut key).expect("no key is longer than HKDF's output");
        key
    }

    pub fn mac(&self, purpose: &str) -> Hmac<Sha256> {
        Hmac::new_from_slice(&self.key(purpose, 32)).expect("HMAC takes any key")
    }
}
