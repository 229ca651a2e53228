//! The `cipher` crate's traits for CTR.

use crate::key::{Algorithm, Cipher, Encrypt};
use crate::modes::ctr::{Ctr, WholeBlockCounter};
use crate::modes::shared::Chaining;
use cipher::array::AssocArraySize;
use cipher::{
    InOutBuf, Iv, IvSizeUser, Key, KeyIvInit, KeySizeUser, StreamCipher, StreamCipherError,
};

impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for Ctr<Cipher<A, N>> {
    type KeySize = <A::Key as AssocArraySize>::Size;
}

impl<A: Algorithm<Block: AssocArraySize>, const N: usize> IvSizeUser for Ctr<Cipher<A, N>> {
    type IvSize = <A::Block as AssocArraySize>::Size;
}

impl<A: Algorithm<Key: AssocArraySize, Block: AssocArraySize>, const N: usize> KeyIvInit
    for Ctr<Cipher<A, N>>
{
    fn new(key: &Key<Self>, iv: &Iv<Self>) -> Self {
        Self::new(Cipher::from_checked(key), &crate::block::ByteArray::split(iv)[0])
    }
}

impl<C: Encrypt> StreamCipher for Ctr<C> {
    /// The counter has at least 64 bits, so no stream reaches its end.
    fn check_remaining(&self, _: usize) -> Result<(), StreamCipherError> {
        const { assert!(WholeBlockCounter::SHORTEST_BLOCK >= 8) };
        Ok(())
    }

    fn unchecked_apply_keystream_inout(&mut self, data: InOutBuf<'_, '_, u8>) {
        self.mix(data.into());
    }

    fn unchecked_write_keystream(&mut self, keystream: &mut [u8]) {
        keystream.fill(0);
        self.mix(keystream.into());
    }
}
