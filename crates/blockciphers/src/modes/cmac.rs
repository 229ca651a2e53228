//! The cipher-based message authentication code.

use super::shared::{Holder, Register, chain, holding_prepared, verify};
use crate::arch::{DataIndependentTiming, whole_block, xor};
use crate::bytes::zero_padded;
use crate::checks::check_cipher;
use crate::engine::Forward;
use crate::error::Error;
use crate::field::double_128 as double;
use crate::key::Encrypt;
use crate::mode::Mode;

/// CMAC, as in SP 800-38B. It detects tampering, and hides nothing.
///
/// Needs the feature `cmac`.
///
/// Finishing a message makes it ready for the next.
///
/// ```
/// use blockciphers::{Aes128Enc, Cmac};
///
/// # let key = [1; 16];
/// let mut cmac = Cmac::new(Aes128Enc::new(&key));
/// let tag = cmac.update(b"in ").update(b"pieces").finish();
/// cmac.update(b"in pieces").verify(&tag)?;
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cmac<C> {
    pub(crate) cipher: C,
    state: State,
}

holder!(Cmac<C>);

#[derive(Clone, Debug)]
struct State {
    /// The cipher of zeros, from which both subkeys come.
    seed: Register<[u8; 16]>,
    mac: Register<[u8; 16]>,
    /// The last block is held back, because it gets a subkey. Zeros fill it up.
    held: Register<[u8; 16]>,
    held_len: usize,
}

impl<C: Encrypt> Cmac<C> {
    /// Takes a cipher with 128-bit blocks, or a reference to one.
    pub fn new(cipher: C) -> Self
    where
        C: Encrypt<Block = [u8; 16]>,
    {
        holding_prepared(&cipher, Self::unprepared, Self::prepare)
    }

    /// As [`new`](Self::new), for a cipher whose block length is checked at run time.
    ///
    /// # Errors
    /// [`Error::BlockLength`] unless the cipher has 16-byte blocks.
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        // CMAC takes the same ciphers as CCM.
        check_cipher(Mode::Ccm, cipher.block_len(), None)?;
        holding_prepared(&cipher, |cipher| Ok(Self::unprepared(cipher)), Self::prepare)
    }

    #[inline(always)]
    pub(crate) fn unprepared(cipher: C) -> Self {
        let [seed, mac, held] = [[0; 16]; 3].map(Register);
        Self { cipher, state: State { seed, mac, held, held_len: 0 } }
    }

    pub(crate) fn prepare(&mut self) {
        let _timing = DataIndependentTiming::enable();
        self.cipher.forward().blocks(&mut self.state.seed.0);
    }

    /// Adds to the message.
    pub fn update(&mut self, data: &[u8]) -> &mut Self {
        self.state.update(self.cipher.forward(), data);
        self
    }

    /// Ends the message, and returns its tag. A format may keep only the tag's start.
    #[must_use]
    pub fn finish(&mut self) -> [u8; 16] {
        self.state.finish(self.cipher.forward())
    }

    /// Ends the message, and checks its tag in constant time. The tag's length, from 4 to 16 bytes,
    /// is part of its type so that a forger cannot choose it.
    ///
    /// # Errors
    /// [`Error::Authentication`] if the tag does not match.
    pub fn verify<const LEN: usize>(&mut self, tag: &[u8; LEN]) -> Result<(), Error> {
        const { assert!(matches!(LEN, 4..=16), "a CMAC tag has 4 to 16 bytes") };
        let _timing = DataIndependentTiming::enable();
        verify(self.finish(), tag)
    }
}

impl State {
    fn update(&mut self, cipher: Forward, data: &[u8]) {
        let _timing = DataIndependentTiming::enable();
        let (head, rest) = data.split_at(data.len().min(self.held_len.wrapping_neg() % 16));
        xor(&mut self.held.0[self.held_len..], head);
        self.held_len += head.len();
        if let Some(all_but_one) = rest.len().checked_sub(1) {
            let (blocks, last) = rest.split_at(all_but_one / 16 * 16);
            if self.held_len > 0 {
                chain::encrypt(cipher, &mut self.mac.0, (&mut self.held.0).into());
            }
            if !blocks.is_empty() {
                chain::absorb(cipher, &mut self.mac.0, blocks);
            }
            self.held.0 = whole_block(zero_padded(last));
            self.held_len = last.len();
        }
    }

    fn finish(&mut self, cipher: Forward) -> [u8; 16] {
        let _timing = DataIndependentTiming::enable();
        let mut subkey = double(u128::from_be_bytes(self.seed.0));
        if let Some(marker) = self.held.0.get_mut(core::mem::take(&mut self.held_len)) {
            (*marker, subkey) = (0x80, double(subkey));
        }
        let mut tag = core::mem::take(&mut self.mac.0);
        xor(&mut tag, &core::mem::take(&mut self.held.0));
        xor(&mut tag, &subkey.to_be_bytes());
        cipher.blocks(&mut tag);
        tag
    }
}
