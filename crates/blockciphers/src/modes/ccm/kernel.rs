//! CCM's whole blocks on AES instructions.
//!
//! Each block of the MAC waits for the one before, which leaves the AES unit idle for most of the time. So the next
//! block's keystream goes through the rounds beside it, for nothing.

use crate::arch::{Buffers, Isa, Kernel, Vector};
use crate::kernels::ENCRYPT;
use crate::kernels::fused::{Aes, Keys};
use crate::kernels::vector::Counters;
use crate::word::Word;

pub struct Ccm<'a> {
    pub open: bool,
    pub mac: &'a mut [u8; 16],
    pub counter: &'a [u8; 16],
}

impl<I: Aes> Kernel<I> for Ccm<'_> {
    const WIDEST: usize = 16;

    #[inline(always)]
    fn run(self, isa: I, keys: &[u8], mut data: Buffers) {
        let (isa, mut data) = (isa.narrow(), data.reborrow());
        let (keys, mut counters) =
            (Keys::new(isa, keys, 10), Counters::<_>::new(isa, self.counter));
        let [first] = keys.mix::<ENCRYPT, 1>([keys.begin(counters.take())]);
        let (mut mac, mut stream) = (isa.load(self.mac), keys.finish::<ENCRYPT>(first, isa.zero()));
        while let Some(mut block) = data.take(16) {
            let input = isa.load(block.source());
            (input ^ stream).store(block.destination());
            let plaintext = if self.open { input ^ stream } else { input };
            let states = [keys.begin(plaintext).pin() ^ mac, keys.begin(counters.take())];
            let states = keys.mix::<ENCRYPT, 2>(states);
            [mac, stream] = array![2, |i| keys.finish::<ENCRYPT>(states[i], isa.zero())];
        }
        mac.store(self.mac);
    }
}
