//! The AES round as a vector operation.

use crate::arch::{AesInstructions, Hardware, Isa};
use crate::bytes::After;

/// An instruction set that can run one AES round on each block of a vector.
pub trait Rounds: Isa {
    /// If false, bytes are held in another basis and the S-box lacks its constant. Both commute
    /// with everything but the S-box, so the round keys can make up for them.
    const HARDWARE: bool;
    /// Whether a round adds its key before the S-boxes, or at the end.
    const ADDS_KEY_FIRST: bool;

    fn round<const DECRYPT: bool>(self, x: Self::Vector, key: Self::Vector) -> Self::Vector;
    /// A round without MixColumns.
    fn last_round<const DECRYPT: bool>(self, x: Self::Vector, key: Self::Vector) -> Self::Vector;

    /// Into the rounds' basis.
    #[inline(always)]
    fn enter<const DECRYPT: bool>(self, x: Self::Vector) -> Self::Vector {
        x
    }

    /// Out of the rounds' basis.
    #[inline(always)]
    fn leave<const DECRYPT: bool>(self, x: Self::Vector) -> Self::Vector {
        x
    }
}

impl<I: AesInstructions> Rounds for I {
    const HARDWARE: bool = true;
    const ADDS_KEY_FIRST: bool = Hardware::ADDS_KEY_FIRST;

    #[inline(always)]
    fn round<const DECRYPT: bool>(self, x: I::Vector, key: I::Vector) -> I::Vector {
        self.aes_round::<DECRYPT>(x, key)
    }

    #[inline(always)]
    fn last_round<const DECRYPT: bool>(self, x: I::Vector, key: I::Vector) -> I::Vector {
        self.aes_last_round::<DECRYPT>(x, key)
    }
}

/// Round keys, sorted by the operation that adds them.
pub struct Steps<'a> {
    /// The key left for a plain XOR: the last if rounds add theirs first, and otherwise the first.
    pub whitening: &'a [u8],
    pub mixing: &'a [u8],
    pub last: &'a [u8],
}

impl<'a> Steps<'a> {
    #[inline(always)]
    pub fn new(keys: &'a [u8], key_len: usize, added_first: bool) -> Self {
        let (rounds, whitening) = if added_first {
            keys.cut(keys.len() - key_len)
        } else {
            (keys.after(key_len), keys.before(key_len))
        };
        let (mixing, last) = rounds.cut(rounds.len() - key_len);
        Self { whitening, mixing, last }
    }
}
