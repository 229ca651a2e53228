//! The `digest` crate's traits, from which its `Mac` follows.

use crate::key::{Algorithm, Cipher, Encrypt};
use crate::modes::cmac::Cmac;
use digest::array::AssocArraySize;
use digest::common::KeySizeUser;
use digest::{
    FixedOutput, FixedOutputReset, Key, KeyInit, MacMarker, Output, OutputSizeUser, Reset, Update,
};

impl<A: Algorithm<Key: AssocArraySize>, const N: usize> KeySizeUser for Cmac<Cipher<A, N>> {
    type KeySize = <A::Key as AssocArraySize>::Size;
}

impl<A: Algorithm<Key: AssocArraySize, Block = [u8; 16]>, const N: usize> KeyInit
    for Cmac<Cipher<A, N>>
{
    fn new(key: &Key<Self>) -> Self {
        Self::new(Cipher::from_checked(key))
    }
}

impl<C: Encrypt> MacMarker for Cmac<C> {}

impl<C: Encrypt> OutputSizeUser for Cmac<C> {
    type OutputSize = digest::consts::U16;
}

impl<C: Encrypt> Update for Cmac<C> {
    fn update(&mut self, data: &[u8]) {
        Self::update(self, data);
    }
}

impl<C: Encrypt> FixedOutput for Cmac<C> {
    fn finalize_into(mut self, tag: &mut Output<Self>) {
        self.finalize_into_reset(tag);
    }
}

impl<C: Encrypt> FixedOutputReset for Cmac<C> {
    fn finalize_into_reset(&mut self, tag: &mut Output<Self>) {
        *tag = self.finish().into();
    }
}

impl<C: Encrypt> Reset for Cmac<C> {
    fn reset(&mut self) {
        crate::bytes::wipe(&mut self.finish());
    }
}
