//! The Rijndael family on vectors.
//!
//! The catalogue's shapes are built from an AES round, whether hardware or made of shuffles. Without
//! AES instructions, bulk data is bitsliced instead. Any other shape has one kernel for all.

#[cfg(feature = "research")]
mod aes512;
pub mod any_shape;
mod blocks;
mod cbc;
mod counters;
mod four_rows;
pub mod key_schedule;
mod round;
pub mod shuffled;
pub mod shuffled_keys;
pub mod sliced;

pub use blocks::Blocks;
pub use cbc::CbcEncrypt;
pub use counters::Counters;
pub use round::{Rounds, Steps};

use crate::arch::Isa;
use crate::block::ByteArray;
use crate::ciphers::{Layer, Shape, aes::AesShape};
use crate::field::invert_permutation;

/// The bytes in the widest vector of an instruction set without AES.
const MAX_SHUFFLED_LEN: usize = 32;

/// A block in the first [`Form::PARTS`] vectors, and another in each further 128 bits of them.
pub type State<I> = [<I as Isa>::Vector; 4];

/// Where in the cipher a round key is added.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    First,
    Inner,
    Last,
}

/// How a shape's round is made from AES rounds.
pub trait Form: Shape {
    const PARTS: usize;

    fn load<I: Isa, const DECRYPT: bool>(isa: I, blocks: &[u8]) -> State<I>;
    fn store<I: Isa, const DECRYPT: bool>(isa: I, state: State<I>, blocks: &mut [u8]);
    fn load_key<I: Isa>(isa: I, key: &[u8]) -> State<I>;
    /// A round up to and including its AES rounds.
    fn round<I: Rounds, const DECRYPT: bool>(isa: I, state: State<I>, key: State<I>) -> State<I>;
    /// The mixing that those leave undone.
    fn finish_round<I: Isa, const DECRYPT: bool>(state: State<I>) -> State<I>;
    fn last_round<I: Rounds, const DECRYPT: bool>(
        isa: I,
        state: State<I>,
        key: State<I>,
    ) -> State<I>;

    /// Rewrites a round key so that it is right at the point where the AES round adds it.
    fn arrange_key<const DECRYPT: bool>(key: &mut [u8], position: Position, added_first: bool);
}

/// Where AES's ShiftRows, or its inverse, sends a byte.
const fn aes_destination<const DECRYPT: bool>(source: usize) -> usize {
    let sources = const_array![0; 16, |i| Layer::<AesShape, DECRYPT>::source(i) as u8];
    invert_permutation(&sources)[source] as usize
}

/// Turns standard round keys into those that [`Blocks`] takes.
pub fn arrange_keys<S: Form, const DECRYPT: bool>(keys: &mut [u8], added_first: bool) {
    let count = keys.len() / S::Block::LEN;
    for (round, key) in keys.chunks_exact_mut(S::Block::LEN).enumerate() {
        let position = match round {
            0 => Position::First,
            _ if round + 1 == count => Position::Last,
            _ => Position::Inner,
        };
        S::arrange_key::<DECRYPT>(key, position, added_first);
    }
}

/// Puts round keys into the basis that the shuffled round keeps its state in.
#[inline(never)]
pub fn change_basis<const DECRYPT: bool>(keys: &mut [u8]) {
    for byte in keys {
        *byte = const { shuffled::basis(DECRYPT) }.apply(*byte);
    }
}
