//! Between blocks of bytes and rows of words.
//!
//! Both directions share the slicing, except in firmware, which often links only one.

use super::planes::{Planes, add, transpose_bits};
use crate::block::ByteArray;
use crate::bytes::After;
use crate::ciphers::Shape;
use crate::word::{Lanes, Word};
use core::ops::Range;

/// `R` rows of `W` words: the state, padded to multiples of four each way.
/// Column `c` is byte `c / W` of word `c % W`, so a row of seven columns is:
///
/// ```text
/// word 0:  c0 c2 c4 c6
/// word 1:  c1 c3 c5 --
/// ```
pub type Rows<T, const W: usize, const R: usize> = [[T; W]; R];

/// Reads a block for each lane. They start `stride` bytes apart.
#[inline(always)]
pub fn load_rows<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    bytes: &[u8],
    stride: usize,
) -> Rows<L::Word, W, R> {
    let mut rows = array![R, |_| array![W, |_| lanes.splat(0)]];
    unroll!(TILE in 0..W * R / 4 => {
        let words = if const { S::ROWS == 4 && S::COLUMNS == 4 } {
            lanes.gather_rows(bytes, stride)
        } else {
            let mut tiles = [0; 2 * 16];
            for lane in 0..L::Word::LANES {
                for position in 0..4 {
                    let piece = &bytes.after(lane * stride)[piece::<S, W>(TILE, position)];
                    tiles[16 * lane + 4 * position..][..piece.len()].copy_from_slice(piece);
                }
            }
            lanes.gather_rows(&tiles, 16)
        };
        each!(4, |row| rows[TILE / W * 4 + row][TILE % W] = words[row]);
    });
    rows
}

/// Writes a block from each lane, one after another.
#[inline(always)]
pub fn store_rows<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    rows: Rows<L::Word, W, R>,
    bytes: &mut [u8],
) {
    unroll!(TILE in 0..W * R / 4 => {
        let words = array![4, |row| rows[TILE / W * 4 + row][TILE % W]];
        if const { S::ROWS == 4 && S::COLUMNS == 4 } {
            lanes.scatter_rows(words, bytes, 16);
        } else {
            let mut tiles = [0; 2 * 16];
            lanes.scatter_rows(words, &mut tiles, 16);
            for lane in 0..L::Word::LANES {
                for position in 0..4 {
                    let piece = &mut bytes.after_mut(lane * S::Block::LEN)[piece::<S, W>(TILE, position)];
                    piece.copy_from_slice(&tiles.after(16 * lane + 4 * position)[..piece.len()]);
                }
            }
        }
    });
}

/// The bytes of a block that make one column of a 4 × 4 tile. Padding has none.
#[inline(always)]
fn piece<S: Shape, const W: usize>(tile: usize, position: usize) -> Range<usize> {
    let (top, column) = (tile / W * 4, position * W + tile % W);
    let start = column * S::ROWS;
    if column < S::COLUMNS { start + top..start + S::ROWS.min(top + 4) } else { 0..0 }
}

#[cfg_attr(not(target_os = "none"), inline(never))]
#[expect(clippy::needless_range_loop, reason = "plain indices unroll, and compile faster")]
pub fn slice<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    batch: &[u8],
    state: &mut Rows<Planes<L::Word>, W, R>,
) {
    let (state, len) = (state.as_flattened_mut(), L::Word::LANES * S::Block::LEN);
    for index in 0..8 {
        let rows = load_rows::<L, S, W, R>(lanes, &batch.after(index * len)[..len], S::Block::LEN);
        each!(R, |row| each!(W, |word| state[row * W + word][index] = rows[row][word]));
    }
    for i in 0..W * S::ROWS {
        state[i] = transpose_bits(state[i]);
    }
}

#[cfg_attr(not(target_os = "none"), inline(never))]
pub fn add_and_unslice<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    state: &mut Rows<Planes<L::Word>, W, R>,
    key: &Rows<Planes<L::Word>, W, R>,
    batch: &mut [u8],
) {
    let (state, key, len) =
        (state.as_flattened_mut(), key.as_flattened(), L::Word::LANES * S::Block::LEN);
    for i in 0..W * S::ROWS {
        state[i] = transpose_bits(add(&state[i], &key[i]));
    }
    for index in 0..8 {
        let rows = array![R, |row| { array![W, |word| state[row * W + word][index]] }];
        store_rows::<L, S, W, R>(lanes, rows, &mut batch.after_mut(index * len)[..len]);
    }
}

/// Slices a key, which is the same for all eight blocks.
#[cfg_attr(not(target_os = "none"), inline(never))]
pub fn slice_key<T: Word, const W: usize, const R: usize>(
    rows: &Rows<T, W, R>,
    key: &mut Rows<Planes<T>, W, R>,
) {
    for i in 0..W * R {
        unroll!(BIT in 0..8 => {
            key[i / W][i % W][BIT] = rows[i / W][i % W].spread_bit(BIT as u32);
        });
    }
}
