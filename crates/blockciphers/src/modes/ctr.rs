//! Counter mode.

use super::{Register, check_iv, split_stream, with_scratch};
use crate::arch::Runs;
use crate::bytes::{ByteArray, array, excess, xor};
use crate::engine::Forward;
use crate::kernels::fused;
use crate::{Encrypt, Error};

/// CTR, with the whole block as one big-endian counter that wraps, as in OpenSSL.
///
/// No counter value may ever be used twice with one key, and tampering is not detected. The counter
/// is treated as public. Each call continues the stream, from any byte.
///
/// ```
/// use blockciphers::{Aes128Enc, Ctr};
///
/// # let (key, counter) = ([1; 16], [2; 16]);
/// let mut stream = Ctr::new(Aes128Enc::new(&key), &counter);
/// let mut data = *b"read me from the middle";
/// stream.apply_keystream(&mut data);
/// stream.seek(17);
/// stream.apply_keystream(&mut data[17..]);
/// assert_eq!(&data[17..], b"middle");
/// ```
#[derive(Clone)]
#[repr(C)]
pub struct Ctr<C: Encrypt> {
    start: C::Buffer,
    /// How many bytes at the end of `keystream` are still to be used.
    unused: usize,
    pub(super) cipher: C,
    counter: Register<C::Buffer>,
    keystream: Register<C::Buffer>,
}

impl<C: Encrypt> Ctr<C> {
    /// Takes a cipher or a reference to one, and the first counter block.
    #[inline]
    pub fn new(cipher: C, counter: &C::Block) -> Self
    where
        C::Block: ByteArray,
    {
        Self::start_at(cipher, counter.as_ref())
    }

    /// As [`new`](Self::new), for a counter whose length is checked at run time.
    #[inline]
    pub fn try_new(cipher: C, counter: &[u8]) -> Result<Self, Error> {
        check_iv(&cipher, counter).map(|()| Self::start_at(cipher, counter))
    }

    #[inline]
    fn start_at(cipher: C, counter: &[u8]) -> Self {
        let mut start = C::Buffer::ZERO;
        start.as_mut()[..counter.len()].copy_from_slice(counter);
        Self {
            cipher,
            start,
            counter: Register::new(counter),
            keystream: Register(C::Buffer::ZERO),
            unused: 0,
        }
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        let len = self.cipher.block_len();
        if self.unused == 0 && excess(data.len(), len) == 0 {
            apply(self.cipher.forward(), &mut self.counter.0.as_mut()[..len], data);
        } else {
            self.apply_to_partial_blocks(data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks(&mut self, data: &mut [u8]) {
        let (cipher, len) = (self.cipher.forward(), self.cipher.block_len());
        let (counter, keystream) =
            (&mut self.counter.0.as_mut()[..len], self.keystream.block(&self.cipher));
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        xor(head, &keystream[len - self.unused..]);
        self.unused -= head.len();
        apply(cipher, counter, blocks);
        if !tail.is_empty() {
            keystream.fill(0);
            apply(cipher, counter, keystream);
            xor(tail, keystream);
            self.unused = len - tail.len();
        }
    }

    /// Moves to `offset` bytes from the start of the stream.
    pub fn seek(&mut self, offset: u64) {
        let len = self.cipher.block_len();
        (self.counter.0, self.unused) = (self.start, 0);
        add(&mut self.counter.0.as_mut()[..len], offset / len as u64);
        let mut skipped = Register(C::Buffer::ZERO);
        self.apply_keystream(&mut skipped.0.as_mut()[..(offset % len as u64) as usize]);
    }
}

/// Adds to a big-endian number, and wraps.
fn add(counter: &mut [u8], amount: u64) {
    let mut carry = u128::from(amount);
    for byte in counter.iter_mut().rev() {
        carry += u128::from(*byte);
        *byte = carry as u8;
        carry >>= 8;
    }
}

/// The blocks until the counter's last 32 bits wrap, which is as far as the kernels count.
#[inline]
fn blocks_before_carry(counter: &[u8]) -> u64 {
    (1 << 32) - u64::from(u32::from_be_bytes(array(&counter[counter.len() - 4..])))
}

#[inline(never)]
fn apply(cipher: Forward, counter: &mut [u8], data: &mut [u8]) {
    // The usual case is a jump to the kernel, with nothing to save first.
    if let (Some(hardware), Ok(counter)) =
        (cipher.fused(), <&mut [u8; 16]>::try_from(&mut *counter))
        && (data.len() as u64 / 16) < blocks_before_carry(counter)
    {
        return hardware.run(fused::Ctr(counter), cipher.keys, data);
    }
    apply_with_carries(cipher, counter, data);
}

#[inline(never)]
fn apply_with_carries(cipher: Forward, counter: &mut [u8], mut data: &mut [u8]) {
    let len = counter.len();
    while let Ok(before_carry) = usize::try_from(blocks_before_carry(counter) * len as u64)
        && before_carry <= data.len()
    {
        let (blocks, rest) = data.split_at_mut(before_carry);
        apply_32_bit(&cipher, counter, blocks);
        add(&mut counter[..len - 4], 1);
        data = rest;
    }
    apply_32_bit(&cipher, counter, data);
}

/// CTR on whole blocks, where only the last 32 bits count. The counter may be secret.
#[inline(always)]
pub(super) fn apply_32_bit(cipher: &Forward, counter: &mut [u8], data: &mut [u8]) {
    match (cipher.fused(), counter.first_chunk_mut()) {
        (Some(hardware), Some(counter)) => hardware.run(fused::Ctr(counter), cipher.keys, data),
        _ => apply_buffered(cipher, counter, data),
    }
}

#[inline(never)]
fn apply_buffered(cipher: &Forward, counter: &mut [u8], data: &mut [u8]) {
    with_scratch(counter.len(), data, |chunk, keystream| {
        count(counter, keystream);
        cipher.blocks(keystream);
        xor(chunk, keystream);
    });
}

#[inline(always)]
fn count(counter: &mut [u8], blocks: &mut [u8]) {
    let len = counter.len();
    let (prefix, last_word) = counter.split_at_mut(len - 4);
    let mut number = u32::from_be_bytes(array(last_word));
    let mut fill = |block: &mut [u8], prefix: &[u8]| {
        let (start, end) = block.split_at_mut(prefix.len());
        start.copy_from_slice(prefix);
        end.copy_from_slice(&number.to_be_bytes());
        number = number.wrapping_add(1);
    };
    // The common length gets a loop in which it is a constant.
    match <[u8; 12]>::try_from(&*prefix) {
        Ok(prefix) => blocks.chunks_exact_mut(16).for_each(|block| fill(block, &prefix)),
        Err(_) => blocks.chunks_exact_mut(len).for_each(|block| fill(block, prefix)),
    }
    last_word.copy_from_slice(&number.to_be_bytes());
}
