//! RustCrypto's traits, so that its modes and MACs can run on these ciphers.

#[cfg(feature = "cipher")]
mod block_ciphers {
    use crate::engine::Direction;
    use crate::{Algorithm, Cipher, Decrypt, Encrypt};
    use cipher::array::{Array, ArraySize, AssocArraySize};
    use cipher::{
        Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt,
        BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut,
        InOutBuf, Key, KeyInit, KeySizeUser, ParBlocks, ParBlocksSizeUser, consts::U64,
    };
    use core::marker::PhantomData;

    impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for Cipher<A, N> {
        type KeySize = <A::Key as AssocArraySize>::Size;
    }

    impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeyInit for Cipher<A, N> {
        fn new(key: &Key<Self>) -> Self {
            Self::from_checked(key)
        }
    }

    impl<A: Algorithm<Block: AssocArraySize>, const N: usize> BlockSizeUser for Cipher<A, N> {
        type BlockSize = <A::Block as AssocArraySize>::Size;
    }

    impl<A, const N: usize> BlockCipherEncrypt for Cipher<A, N>
    where
        A: Algorithm<Block: AssocArraySize<Size: ArraySize<ArrayType<u8>: Copy>>>,
    {
        #[inline]
        fn encrypt_with_backend(&self, f: impl BlockCipherEncClosure<BlockSize = Self::BlockSize>) {
            f.call(&Kernel(self.forward(), PhantomData));
        }
    }

    impl<A> BlockCipherDecrypt for Cipher<A>
    where
        A: Algorithm<Block: AssocArraySize<Size: ArraySize<ArrayType<u8>: Copy>>>,
    {
        #[inline]
        fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = Self::BlockSize>) {
            f.call(&Kernel(self.inverse(), PhantomData));
        }
    }

    struct Kernel<'a, Size, const DECRYPT: bool>(Direction<'a, DECRYPT>, PhantomData<Size>);

    impl<Size: ArraySize<ArrayType<u8>: Copy>, const DECRYPT: bool> Kernel<'_, Size, DECRYPT> {
        #[inline]
        fn run(&self, blocks: InOutBuf<'_, '_, Array<u8, Size>>) {
            self.0.blocks(Array::slice_as_flattened_mut(blocks.into_out_with_copied_in()));
        }
    }

    impl<Size: ArraySize, const DECRYPT: bool> BlockSizeUser for Kernel<'_, Size, DECRYPT> {
        type BlockSize = Size;
    }

    /// Enough for the widest bitsliced batch, and to hide the cost of a call.
    impl<Size: ArraySize, const DECRYPT: bool> ParBlocksSizeUser for Kernel<'_, Size, DECRYPT> {
        type ParBlocksSize = U64;
    }

    macro_rules! backend {
        ($trait:ident, $decrypt:literal, $block:ident, $parallel:ident, $tail:ident) => {
            impl<Size: ArraySize<ArrayType<u8>: Copy>> $trait for Kernel<'_, Size, $decrypt> {
                #[inline]
                fn $block(&self, block: InOut<'_, '_, Block<Self>>) {
                    self.0.blocks(block.into_out_with_copied_in());
                }

                #[inline]
                fn $parallel(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                    self.run(blocks.into_buf());
                }

                #[inline]
                fn $tail(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                    self.run(blocks);
                }
            }
        };
    }

    backend!(BlockCipherEncBackend, false, encrypt_block, encrypt_par_blocks, encrypt_tail_blocks);
    backend!(BlockCipherDecBackend, true, decrypt_block, decrypt_par_blocks, decrypt_tail_blocks);
}

/// The traits fix 12-byte nonces and 16-byte tags. A [`Gcm`](crate::Gcm) with shorter tags fails.
#[cfg(feature = "aead")]
mod gcm {
    use crate::{Algorithm, Cipher, Encrypt, Gcm};
    use aead::array::AssocArraySize;
    use aead::consts::{U12, U16};
    use aead::inout::InOutBuf;
    use aead::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};

    impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for Gcm<Cipher<A, N>> {
        type KeySize = <A::Key as AssocArraySize>::Size;
    }

    impl<A, const N: usize> KeyInit for Gcm<Cipher<A, N>>
    where
        A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>,
    {
        fn new(key: &Key<Self>) -> Self {
            Gcm::new(Cipher::from_checked(key))
        }
    }

    impl<C: Encrypt> AeadCore for Gcm<C> {
        type NonceSize = U12;
        type TagSize = U16;
        const TAG_POSITION: TagPosition = TagPosition::Postfix;
    }

    impl<C: Encrypt> AeadInOut for Gcm<C> {
        fn encrypt_inout_detached(
            &self,
            nonce: &Nonce<Self>,
            associated_data: &[u8],
            buffer: InOutBuf<'_, '_, u8>,
        ) -> Result<Tag<Self>, Error> {
            if self.tag_len() != 16 {
                return Err(Error);
            }
            let tag = self.seal(nonce, associated_data, buffer.into_out_with_copied_in());
            Tag::<Self>::try_from(&*tag.map_err(|_| Error)?).map_err(|_| Error)
        }

        fn decrypt_inout_detached(
            &self,
            nonce: &Nonce<Self>,
            associated_data: &[u8],
            buffer: InOutBuf<'_, '_, u8>,
            tag: &Tag<Self>,
        ) -> Result<(), Error> {
            self.open(nonce, associated_data, buffer.into_out_with_copied_in(), tag)
                .map_err(|_| Error)
        }
    }
}
