//! The `aead` crate's traits. They fix 16-byte tags, so a mode with shorter tags fails through them.

use crate::ciphers::{Rijndael, aes::AesShape};
use crate::key::{Algorithm, Cipher, Encrypt};
use crate::modes::{self, shared::Authenticated};
use aead::array::AssocArraySize;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};

macro_rules! aead {
    ([$($parameter:tt)*] $mode:ty, $nonce:ty) => {
        impl<$($parameter)*> AeadCore for $mode where $nonce: AssocArraySize {
            type NonceSize = <$nonce as AssocArraySize>::Size;
            type TagSize = aead::consts::U16;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl<$($parameter)*> AeadInOut for $mode where $nonce: AssocArraySize {
            #[inline]
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag<Self>, Error> {
                if Authenticated::tag_len(self) != 16 {
                    return Err(Error);
                }
                let tag = self.seal_buffers(nonce, associated_data, buffer.into());
                tag.and_then(<[u8; 16]>::try_from).map(Into::into).map_err(|_| Error)
            }

            #[inline]
            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> Result<(), Error> {
                self.open_buffers(nonce, associated_data, buffer.into(), tag).map_err(|_| Error)
            }
        }
    };
}

macro_rules! key_init {
    ([$($parameter:tt)*] $mode:ty, $key:ty, |$bytes:ident| $new:expr) => {
        impl<$($parameter)*> KeySizeUser for $mode {
            type KeySize = <$key as AssocArraySize>::Size;
        }

        impl<$($parameter)*> KeyInit for $mode {
            fn new($bytes: &Key<Self>) -> Self {
                $new
            }
        }
    };
}

#[cfg(feature = "gcm")]
const _: () = {
    use modes::gcm::{Gcm, Xaes256Gcm};
    aead!([C: Encrypt] Gcm<C>, [u8; 12]);
    aead!([] Xaes256Gcm, [u8; 24]);
    key_init!([A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>, const N: usize] Gcm<Cipher<A, N>>, A::Key,
        |key| Gcm::new(Cipher::from_checked(key)));
    key_init!([] Xaes256Gcm, [u8; 32], |key| Xaes256Gcm::new(key.as_ref()));
};

#[cfg(feature = "ccm")]
const _: () = {
    use modes::ccm::Ccm;
    aead!([C: Encrypt, const LEN: usize] Ccm<C, LEN>, [u8; LEN]);
    key_init!([A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>, const N: usize, const LEN: usize]
        Ccm<Cipher<A, N>, LEN>, A::Key, |key| Ccm::new(Cipher::from_checked(key)).with_nonce_len());
};

#[cfg(feature = "gcm-siv")]
const _: () = {
    use modes::gcm_siv::GcmSiv;
    aead!([C: Encrypt] GcmSiv<C>, [u8; 12]);
    key_init!([const N: usize] GcmSiv<Cipher<Rijndael<AesShape, 16, 10>, N>>, [u8; 16],
        |key| Self::unchecked(Cipher::from_checked(key)));
    key_init!([const N: usize] GcmSiv<Cipher<Rijndael<AesShape, 32, 14>, N>>, [u8; 32],
        |key| Self::unchecked(Cipher::from_checked(key)));
};
