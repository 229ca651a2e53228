//! The `cipher` crate's traits.

use crate::arch::Buffers;
use crate::block::ByteArray;
use crate::engine::Caller;
use crate::key::{Algorithm, Cipher, Decrypt, Encrypt};
use cipher::array::{Array, ArraySize, AssocArraySize};
use cipher::{
    Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, InOutBuf, Key, KeyInit,
    KeySizeUser, ParBlocks, ParBlocksSizeUser, consts,
};
use core::fmt;
use core::marker::PhantomData;

impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for Cipher<A, N> {
    type KeySize = <A::Key as AssocArraySize>::Size;
}

impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeyInit for Cipher<A, N> {
    fn new(key: &Key<Self>) -> Self {
        Self::from_checked(key)
    }
}

impl<A: Algorithm, const N: usize> cipher::AlgorithmName for Cipher<A, N> {
    fn write_alg_name(f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (block_bits, key_bits) = (8 * A::Block::LEN, 8 * A::Key::LEN);
        match A::FAMILY.map(|family| family.aes_key_len(A::Key::LEN, A::ROUNDS)) {
            None => f.write_str("Seed"),
            Some(Some(_)) => write!(f, "Aes{key_bits}"),
            Some(None) => {
                write!(f, "Rijndael<block {block_bits}, key {key_bits}, {} rounds>", A::ROUNDS)
            }
        }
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
        self.forward().inline_into(Closure::<A, _, false>(f, PhantomData));
    }
}

impl<A> BlockCipherDecrypt for Cipher<A>
where
    A: Algorithm<Block: AssocArraySize<Size: ArraySize<ArrayType<u8>: Copy>>>,
{
    #[inline]
    fn decrypt_with_backend(&self, f: impl BlockCipherDecClosure<BlockSize = Self::BlockSize>) {
        self.inverse().inline_into(Closure::<A, _, true>(f, PhantomData));
    }
}

/// A mode's work, waiting for a cipher.
struct Closure<A, F, const DECRYPT: bool>(F, PhantomData<A>);

/// What the work is given: a function of blocks of `Size` bytes, which likes `Batch` of them at once.
struct Blocks<F, Size, Batch>(F, PhantomData<(Size, Batch)>);

impl<F: Fn(Buffers), Size: ArraySize, Batch> Blocks<F, Size, Batch> {
    #[inline(always)]
    fn run(&self, blocks: InOutBuf<'_, '_, Array<u8, Size>>) {
        self.0(Buffers::from_arrays(blocks));
    }
}

impl<F, Size: ArraySize, Batch> BlockSizeUser for Blocks<F, Size, Batch> {
    type BlockSize = Size;
}

impl<F, Size: ArraySize, Batch: ArraySize> ParBlocksSizeUser for Blocks<F, Size, Batch> {
    type ParBlocksSize = Batch;
}

macro_rules! direction {
    ($decrypt:literal, $closure:ident, $backend:ident, $block:ident, $parallel:ident, $tail:ident) => {
        impl<A: Algorithm, F: $closure> Caller for Closure<A, F, $decrypt> {
            const MAY_BE_AES: bool = matches!(A::FAMILY, Some(family) if family.has_aes_shape);
            const KEYS_LEN: usize = A::ROUND_KEYS_LEN;

            #[inline(always)]
            fn call<const BATCH: usize>(self, blocks: impl Fn(Buffers)) {
                if const { BATCH == 8 } {
                    self.0.call(&Blocks::<_, _, consts::U8>(blocks, PhantomData));
                } else if const { BATCH == 16 } {
                    self.0.call(&Blocks::<_, _, consts::U16>(blocks, PhantomData));
                } else {
                    self.0.call(&Blocks::<_, _, consts::U64>(blocks, PhantomData));
                }
            }
        }

        impl<F: Fn(Buffers), Size: ArraySize, Batch: ArraySize> $backend
            for Blocks<F, Size, Batch>
        {
            #[inline(always)]
            fn $block(&self, block: InOut<'_, '_, Block<Self>>) {
                self.0(block.into_buf().into());
            }

            #[inline(always)]
            fn $parallel(&self, blocks: InOut<'_, '_, ParBlocks<Self>>) {
                self.run(blocks.into_buf());
            }

            #[inline(always)]
            fn $tail(&self, blocks: InOutBuf<'_, '_, Block<Self>>) {
                self.run(blocks);
            }
        }
    };
}

direction!(
    false,
    BlockCipherEncClosure,
    BlockCipherEncBackend,
    encrypt_block,
    encrypt_par_blocks,
    encrypt_tail_blocks
);
direction!(
    true,
    BlockCipherDecClosure,
    BlockCipherDecBackend,
    decrypt_block,
    decrypt_par_blocks,
    decrypt_tail_blocks
);
