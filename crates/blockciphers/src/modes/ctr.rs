//! Counter mode.

use super::{Register, apart, check_iv, split_stream, with_scratch};
use crate::arch::Buffers;
use crate::bytes::{ByteArray, array, excess, xor};
use crate::engine::{Chain, Forward};
use crate::error::Error;
use crate::key::Encrypt;

/// Which bytes of a counter block count. The count wraps, and the keystream then repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counting {
    /// All of them, big-endian, as in OpenSSL.
    #[default]
    BigEndian,
    /// The last four, big-endian, as in GCM, IPsec and WebCrypto with a length of 32.
    Last32Bits,
    /// All of them, little-endian, as in WinZip.
    LittleEndian,
}

/// CTR, as in SP 800-38A. By default the whole block is one big-endian counter.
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
    counting: Counting,
    /// The function for that counting. As a pointer, it lets the linker drop the others.
    whole_blocks: fn(Forward, &mut [u8], Buffers),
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
            counting: Counting::BigEndian,
            whole_blocks: apply_big_endian,
        }
    }

    /// Counts in another way, from the start of the stream.
    #[inline]
    pub fn with_counting(mut self, counting: Counting) -> Self {
        (self.counting, self.counter.0, self.unused) = (counting, self.start, 0);
        self.whole_blocks = match counting {
            Counting::BigEndian => apply_big_endian,
            Counting::Last32Bits => apply_32_bit,
            Counting::LittleEndian => apply_all_little_endian,
        };
        self
    }

    /// Encrypts or decrypts in place.
    #[inline]
    pub fn apply_keystream(&mut self, data: &mut [u8]) {
        self.apply(data.into());
    }

    /// As [`apply_keystream`](Self::apply_keystream), from `input` to the start of `output`.
    #[inline]
    pub fn apply_keystream_into(&mut self, input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        apart(input, output).map(|data| self.apply(data))
    }

    #[inline]
    pub(crate) fn apply(&mut self, data: Buffers) {
        let data = data.passed_on();
        if self.unused == 0 && excess(data.len(), self.cipher.block_len()) == 0 {
            (self.whole_blocks)(self.cipher.forward(), self.counter.block(&self.cipher), data);
        } else {
            self.apply_to_partial_blocks(data);
        }
    }

    #[inline(never)]
    fn apply_to_partial_blocks(&mut self, data: Buffers) {
        let (cipher, len) = (self.cipher.forward(), self.cipher.block_len());
        let (counter, keystream) =
            (self.counter.block(&self.cipher), self.keystream.block(&self.cipher));
        let [head, blocks, tail] = split_stream(data, self.unused, len);
        let start = len - self.unused;
        self.unused -= head.len();
        head.xor(&keystream[start..]);
        (self.whole_blocks)(cipher, counter, blocks);
        if !tail.is_empty() {
            self.unused = len - tail.len();
            keystream.fill(0);
            (self.whole_blocks)(cipher, counter, keystream.into());
            tail.xor(keystream);
        }
    }

    /// Moves to `offset` bytes from the start of the stream.
    pub fn seek(&mut self, offset: u64) {
        let len = self.cipher.block_len() as u64;
        (self.counter.0, self.unused) = (self.start, 0);
        let (counter, blocks) = (self.counter.block(&self.cipher).iter_mut(), offset / len);
        match self.counting {
            Counting::BigEndian => add(counter.rev(), blocks),
            Counting::Last32Bits => add(counter.rev().take(4), blocks),
            Counting::LittleEndian => add(counter, blocks),
        }
        let mut skipped = Register(C::Buffer::ZERO);
        self.apply_keystream(&mut skipped.0.as_mut()[..(offset % len) as usize]);
    }
}

/// The kernels count in 32 bits, so `run` gets the data in runs that end where those wrap, and the carry
/// that follows each. `data` is whole blocks.
#[inline(never)]
fn in_runs(
    counter: &mut [u8],
    mut data: Buffers,
    low_word: impl Fn(&[u8]) -> u32,
    run: impl Fn(&mut [u8], Buffers, u64),
) {
    while !data.is_empty() {
        let len = before_carry(low_word(counter), counter.len());
        let part = data.take_up_to(usize::try_from(len).unwrap_or(usize::MAX));
        let carry = u64::from(part.len() as u64 == len);
        run(counter, part, carry);
    }
}

/// The bytes of keystream until a counter's low 32 bits wrap.
#[inline(always)]
fn before_carry(low_word: u32, block_len: usize) -> u64 {
    ((1 << 32) - u64::from(low_word)) * block_len as u64
}

/// Adds to the number with these bytes, from the lowest up, and wraps.
fn add<'a>(number: impl Iterator<Item = &'a mut u8>, amount: u64) {
    let mut carry = u128::from(amount);
    for byte in number {
        carry += u128::from(*byte);
        *byte = carry as u8;
        carry >>= 8;
    }
}

#[inline(never)]
pub(super) fn apply_big_endian(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let low_word = |counter: &[u8]| u32::from_be_bytes(array(&counter[counter.len() - 4..]));
    let data = data.passed_on();
    // The usual case is a jump to the kernel, with nothing to save first.
    if (data.len() as u64) < before_carry(low_word(counter), counter.len()) {
        return apply_32_bit(cipher, counter, data);
    }
    in_runs(counter, data, low_word, move |counter, run, carry| {
        apply_32_bit(cipher, counter, run);
        add(counter.iter_mut().rev().skip(4), carry);
    });
}

#[inline]
fn apply_all_little_endian(cipher: Forward, counter: &mut [u8], data: Buffers) {
    let low_word = |counter: &[u8]| u32::from_le_bytes(array(counter));
    in_runs(counter, data, low_word, move |counter, run, carry| {
        apply_little_endian(cipher, counter, &[0; 16], run);
        add(counter.iter_mut().skip(4), carry);
    });
}

/// CTR on whole blocks, where only the last 32 bits count. The counter may be secret.
#[inline(always)]
pub(super) fn apply_32_bit(cipher: Forward, counter: &mut [u8], data: Buffers) {
    cipher.chain(Chain::Ctr, counter, data, apply_buffered);
}

#[inline(never)]
fn apply_buffered(cipher: Forward, counter: &mut [u8], data: Buffers) {
    with_scratch(counter.len(), data, |chunk, keystream| {
        count(counter, keystream);
        cipher.blocks(&mut *keystream);
        chunk.xor(keystream);
    });
}

/// CTR on whole blocks, where only the first 32 bits count, little-endian. Each counter block is
/// XORed with `offset`. Both may be secret.
#[inline(never)]
pub(super) fn apply_little_endian(
    cipher: Forward,
    counter: &mut [u8],
    offset: &[u8; 16],
    data: Buffers,
) {
    cipher.count_little_endian(counter, offset, data, |counter, data| {
        with_scratch(counter.len(), data, |chunk, keystream| {
            let mut number = u32::from_le_bytes(array(counter));
            let mut fill = |block: &mut [u8]| {
                block.copy_from_slice(&counter[..block.len()]);
                xor(block, offset);
                let first = number ^ u32::from_le_bytes(array(offset));
                block[..4].copy_from_slice(&first.to_le_bytes());
                number = number.wrapping_add(1);
            };
            match counter.len() {
                16 => keystream.chunks_exact_mut(16).for_each(&mut fill),
                len => keystream.chunks_exact_mut(len).for_each(&mut fill),
            }
            counter[..4].copy_from_slice(&number.to_le_bytes());
            cipher.blocks(&mut *keystream);
            chunk.xor(keystream);
        });
    });
}

/// Fills `blocks` with counters.
#[inline(always)]
pub(super) fn count(counter: &mut [u8], blocks: &mut [u8]) {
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
