//! What the user knows or holds.

use crate::error::{Error, check_range};
use alloc::{string::String, vec::Vec};
use core::fmt;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

/// A password, a token or both. It is wiped on drop.
#[derive(Clone)]
pub struct Secret {
    pub(crate) password: Zeroizing<String>,
    pub(crate) token: Zeroizing<Vec<u8>>,
    /// Whether it is known to be beyond guessing, so that slowing a guess gains nothing.
    pub(crate) is_key: bool,
    /// Argon2's associated data.
    pub(crate) context: Vec<u8>,
}

impl Secret {
    /// All of the password counts. Either Unicode normal form gives the same key.
    ///
    /// # Errors
    /// [`Error::EmptyPassword`], or [`Error::OutOfRange`] past 1 MiB.
    pub fn password(password: &str) -> Result<Self, Error> {
        if password.is_empty() {
            return Err(Error::EmptyPassword);
        }
        check_range("a password's length in bytes", password.len() as u64, 1, 1 << 20)?;
        // Composition at most triples a string, and growing the buffer would leave copies behind.
        let mut composed = Zeroizing::new(String::with_capacity(3 * password.len()));
        composed.extend(password.nfc());
        Ok(Self { password: composed, ..Self::of_token(&[]) })
    }

    /// A token of 32 to 1,024 random bytes, such as [`random_token`] makes.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for any other length.
    pub fn token(token: &[u8]) -> Result<Self, Error> {
        check_range("a token's length in bytes", token.len() as u64, 32, 1024)?;
        Ok(Self::of_token(token))
    }

    /// A **random** key. It is a token, whose files take the cheapest key derivation whatever their
    /// [`Settings`](crate::Settings) say. Never make one from a password.
    pub fn key(key: &[u8; 32]) -> Self {
        Self { is_key: true, ..Self::of_token(key) }
    }

    /// Both, so that neither alone opens the file.
    ///
    /// # Errors
    /// Those of [`password`](Self::password) and [`token`](Self::token).
    pub fn password_and_token(password: &str, token: &[u8]) -> Result<Self, Error> {
        Ok(Self { password: Self::password(password)?.password, ..Self::token(token)? })
    }

    /// Ties files to a context, such as their name or their owner, which is authenticated and not stored. A file
    /// opens only under the context that it was made with. The default is the empty one.
    #[must_use]
    pub fn with_context(self, context: &[u8]) -> Self {
        // Some implementations of Argon2 take only 32 bytes. No context is used as it is at that length, so none
        // can pass for another's hash.
        let context =
            if context.len() < 32 { context.to_vec() } else { Sha256::digest(context).to_vec() };
        Self { context, ..self }
    }

    fn of_token(token: &[u8]) -> Self {
        let token = Zeroizing::new(token.to_vec());
        Self { password: Zeroizing::default(), token, is_key: false, context: Vec::new() }
    }

    pub(crate) fn has_password(&self) -> bool {
        !self.password.is_empty()
    }

    /// Zeros are what a wiped buffer or a file that was never written holds.
    pub(crate) fn has_blank_token(&self) -> bool {
        self.has_token() && self.token.iter().fold(0, |bits, byte| bits | byte) == 0
    }

    pub(crate) fn has_token(&self) -> bool {
        !self.token.is_empty()
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").finish_non_exhaustive()
    }
}

/// Fills `token` with random bytes from the system.
///
/// # Errors
/// [`Error::NoRandomness`] if the system gives none.
pub fn random_token(token: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(token).map_err(|_| Error::NoRandomness)
}
