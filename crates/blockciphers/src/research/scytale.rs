//! The AES-512 thesis's way to combine a token and a password.

use crate::bytes::wipe;
use crate::error::Error;
use core::fmt;

/// Guessable at full speed by whoever holds the token. The result of [`scytale`], wiped on drop.
pub struct ScytaleKey {
    bytes: [u8; 128],
    len: usize,
    ignored: usize,
}

/// Not a key derivation function: it ignores the end of a long password and does not slow guessing.
///
/// The key is a copy of a 64- or 128-byte token. Byte `i` of an `n`-byte password, counting from 1,
/// overwrites position `i * n` if the token has one. Any other token is an [`Error::KeyLength`].
///
/// ```
/// let key = blockciphers::research::scytale(&[0; 64], b"LoveCat")?;
/// assert_eq!((key.as_bytes()[6], key.as_bytes()[48]), (b'L', b't'));
/// assert_eq!(key.ignored_password_bytes(), 0);
/// # Ok::<(), blockciphers::Error>(())
/// ```
///
/// # Errors
/// [`Error::KeyLength`] for a token of any other length.
pub fn scytale(token: &[u8], password: &[u8]) -> Result<ScytaleKey, Error> {
    let len = token.len();
    if len != 64 && len != 128 {
        return Err(Error::KeyLength { expected: if len < 96 { 64 } else { 128 }, actual: len });
    }
    let used = len.checked_div(password.len()).unwrap_or(0).min(password.len());
    let mut key = ScytaleKey { bytes: [0; 128], len, ignored: password.len() - used };
    key.bytes[..len].copy_from_slice(token);
    for (position, byte) in (1..).zip(&password[..used]) {
        key.bytes[position * password.len() - 1] = *byte;
    }
    Ok(key)
}

impl ScytaleKey {
    /// The key, as long as the token.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// How many bytes at the end of the password had no effect on the key.
    pub fn ignored_password_bytes(&self) -> usize {
        self.ignored
    }
}

impl Drop for ScytaleKey {
    fn drop(&mut self) {
        wipe(&mut self.bytes);
    }
}

impl fmt::Debug for ScytaleKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScytaleKey").finish_non_exhaustive()
    }
}
