//! HCTR2, by Crowley, Huckleberry and Biggers (2021).

use super::shared::{Holder, Register, apart, counter, holding_prepared, with_tail};
use crate::arch::{Buffers, DataIndependentTiming, whole_block, xor_16};
use crate::bytes::{After, zero_padded};
use crate::checks::{check_at_least, check_at_most, check_cipher};
use crate::engine::{Direction, Forward, HashKey, Hasher};
use crate::error::Error;
use crate::key::{Decrypt, Encrypt};
use crate::mode::Mode;

/// What a 32-bit block counter covers.
const MAX_LEN: u64 = 16 << 32;

/// Android's encryption for file names: AES over a whole message of 16 bytes or more, with a tweak.
///
/// Needs the feature `hctr2`.
///
/// A change anywhere in the message changes all of its ciphertext, which is just as long. Tampering is
/// not detected.
///
/// ```
/// use blockciphers::{Aes256, Hctr2};
///
/// # let key = [1; 32];
/// let (hctr2, mut name) = (Hctr2::try_new(Aes256::new(&key))?, *b"holiday-photo-01.jpg");
/// hctr2.encrypt(b"folder 7", &mut name)?;
/// hctr2.decrypt(b"folder 7", &mut name)?;
/// assert_eq!(&name, b"holiday-photo-01.jpg");
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hctr2<C> {
    cipher: C,
    keys: Hctr2Keys,
}

holder!(Hctr2<C>);

/// What HCTR2 derives from its cipher.
#[derive(Clone, Debug)]
pub struct Hctr2Keys {
    hash: HashKey,
    /// The paper's `L`.
    mask: Register<[u8; 16]>,
}

impl<C: Encrypt> Hctr2<C> {
    /// Takes AES, or a reference to it. It is defined for no other cipher.
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless the cipher is an AES that the mode is defined for.
    pub fn try_new(cipher: C) -> Result<Self, Error> {
        check_cipher(Mode::Hctr2, 16, cipher.aes_key_len())?;
        let start = |cipher| Ok(Self { cipher, keys: Hctr2Keys::BLANK });
        holding_prepared(&cipher, start, |Self { cipher, keys }| keys.prepare(cipher.forward()))
    }

    /// Encrypts one message in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] under 16 bytes, and [`Error::TooLong`] past the mode's limit.
    pub fn encrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(tweak, data.into())
    }

    /// As [`encrypt`](Self::encrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn encrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.encrypt_buffers(tweak, apart(input, output)?)
    }

    fn encrypt_buffers(&self, tweak: &[u8], data: Buffers) -> Result<(), Error> {
        self.keys.apply(self.cipher.forward(), self.cipher.forward(), tweak, data)
    }
}

impl<C: Decrypt> Hctr2<C> {
    /// Decrypts one message in place.
    ///
    /// # Errors
    /// [`Error::TooShort`] under 16 bytes, and [`Error::TooLong`] past the mode's limit.
    pub fn decrypt(&self, tweak: &[u8], data: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(tweak, data.into())
    }

    /// As [`decrypt`](Self::decrypt), from `input` to the start of `output`.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt), and [`Error::BufferTooSmall`] if `output` is too short.
    pub fn decrypt_into(&self, tweak: &[u8], input: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decrypt_buffers(tweak, apart(input, output)?)
    }

    fn decrypt_buffers(&self, tweak: &[u8], data: Buffers) -> Result<(), Error> {
        self.keys.apply(self.cipher.forward(), self.cipher.inverse(), tweak, data)
    }
}

impl Hctr2Keys {
    pub const BLANK: Self = Self { hash: HashKey::ZERO, mask: Register(1_u128.to_le_bytes()) };

    pub fn prepare(&mut self, cipher: Forward) {
        let (_timing, mut bytes) = (DataIndependentTiming::enable(), [0; 16]);
        cipher.blocks(&mut bytes);
        cipher.blocks(&mut self.mask.0);
        self.hash.set::<false>(cipher, &mut bytes, usize::MAX);
    }

    /// The two directions differ only in what `middle` does to the first block.
    pub fn apply<const DECRYPT: bool>(
        &self,
        cipher: Forward,
        middle: Direction<DECRYPT>,
        tweak: &[u8],
        data: Buffers,
    ) -> Result<(), Error> {
        let (_timing, hasher) =
            (DataIndependentTiming::enable(), Hasher { cipher, key: &self.hash });
        apply(hasher, &self.mask.0, middle, tweak, data)
    }
}

/// Where stacks are tiny, its temporaries must not stay in a frame that other modes share.
#[cfg_attr(not(target_os = "none"), inline)]
#[cfg_attr(target_os = "none", inline(never))]
fn apply<const DECRYPT: bool>(
    hasher: Hasher<false>,
    mask: &[u8; 16],
    middle: Direction<DECRYPT>,
    tweak: &[u8],
    mut data: Buffers,
) -> Result<(), Error> {
    check_at_least(data.len(), 16)?;
    check_at_most(data.len() as u64, MAX_LEN)?;
    let (mut first, mut rest) = (data.take_up_to(16), data);
    let (mut tweak_hash, is_ragged) = ([0; 16], !rest.len().is_multiple_of(16));
    let header = whole_block(16 * tweak.len() as u128 + 2 + u128::from(is_ragged));
    let (blocks, tail) = tweak.cut(tweak.len() & !15);
    let last: &mut [_] =
        if tail.is_empty() { &mut [] } else { &mut whole_block(zero_padded(tail)) };
    hasher.absorb_parts(&mut tweak_hash, Some(&header), blocks, last);

    let before = xor_16(first.source(), &hash(hasher, tweak_hash, rest.source()));
    let mut after = before;
    middle.blocks(&mut after);
    let (offset, counter) = (Register(xor_16(&xor_16(&before, &after), mask)), &mut whole_block(1));
    with_tail(rest.reborrow(), |blocks| {
        counter::apply_little_endian(hasher.cipher, counter, &offset.0, blocks)
    });
    first
        .destination()
        .copy_from_slice(&xor_16(&after, &hash(hasher, tweak_hash, rest.destination())));
    Ok(())
}

/// Continues the tweak's hash with a message, which is padded with a one and then zeros.
#[inline(always)]
fn hash(hasher: Hasher<false>, mut hash: [u8; 16], message: &[u8]) -> [u8; 16] {
    match message.cut(message.len() & !15) {
        (_, []) => hasher.absorb(&mut hash, message),
        (blocks, tail) => {
            let last = &mut whole_block(zero_padded(tail) | 1 << (8 * tail.len()));
            hasher.absorb_parts(&mut hash, None, blocks, last);
        }
    }
    hash
}
