//! The `aead` crate's traits. They fix 12-byte nonces and 16-byte tags, so a mode with shorter tags
//! fails through them.

use crate::ciphers::{Rijndael, aes::AesShape};
use crate::key::{Algorithm, Cipher, Encrypt};
use crate::modes::{Authenticated, Ccm, Gcm, GcmSiv};
use aead::array::AssocArraySize;
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};

macro_rules! aead {
    ($($mode:ident),*) => {$(
        impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for $mode<Cipher<A, N>> {
            type KeySize = <A::Key as AssocArraySize>::Size;
        }

        impl<C: Encrypt> AeadCore for $mode<C> {
            type NonceSize = U12;
            type TagSize = U16;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl<C: Encrypt> AeadInOut for $mode<C> {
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
    )*};
}

aead!(Gcm, Ccm, GcmSiv);

impl<A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>, const N: usize> KeyInit
    for Gcm<Cipher<A, N>>
{
    fn new(key: &Key<Self>) -> Self {
        Gcm::new(Cipher::from_checked(key))
    }
}

impl<A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>, const N: usize> KeyInit
    for Ccm<Cipher<A, N>>
{
    fn new(key: &Key<Self>) -> Self {
        Ccm::new(Cipher::from_checked(key))
    }
}

impl<const N: usize> KeyInit for GcmSiv<Cipher<Rijndael<AesShape, 16, 10>, N>> {
    fn new(key: &Key<Self>) -> Self {
        Self::unchecked(Cipher::from_checked(key))
    }
}

impl<const N: usize> KeyInit for GcmSiv<Cipher<Rijndael<AesShape, 32, 14>, N>> {
    fn new(key: &Key<Self>) -> Self {
        Self::unchecked(Cipher::from_checked(key))
    }
}
