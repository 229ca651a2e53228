//! CMAC over a cipher that is chosen at run time.

use super::AnyCipher;
use crate::backend::Backend;
use crate::catalogue::CipherInfo;
use crate::checks::check_key_len;
use crate::engine::Choice;
use crate::error::Error;
use crate::mode::Mode;
use crate::modes::cmac::Cmac;

impl Cmac<AnyCipher> {
    /// Expands a key inside `slot`, as [`AnyMode::new_in`](crate::AnyMode::new_in) does.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks. [`Error::KeyLength`] if the key is not as
    /// long as the cipher's. [`Error::BackendUnavailable`] if this CPU or this cipher lacks the backend.
    #[inline]
    pub fn new_in<'a>(
        slot: &'a mut Option<Self>,
        cipher: &'static CipherInfo,
        key: &[u8],
        backend: Backend,
    ) -> Result<&'a mut Self, Error> {
        *slot = None;
        // CMAC takes the same ciphers as CCM.
        Mode::Ccm.check_cipher(cipher)?;
        check_key_len(key, cipher.key_len())?;
        let choice = Choice::named(backend, cipher.engines)?;
        let cmac = slot.insert(Self::unprepared(AnyCipher::blank(cipher, choice)));
        cmac.cipher.set_key(key, false);
        cmac.prepare();
        Ok(cmac)
    }
}
