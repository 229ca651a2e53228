//! Between blocks of bytes and rows of words.

use super::linear::Element;
use super::planes::{Planes, swap_bits, transpose_bits};
use crate::bytes::ByteArray;
use crate::ciphers::Shape;
use crate::word::{Lanes, Word};
use core::ops::Range;

/// `R` rows of `W` words: the state, padded to multiples of four each way.
/// Column `c` is byte `c / W` of word `c % W`.
pub type Rows<T, const W: usize, const R: usize> = [[T; W]; R];

/// Reads a block for each lane. They start `stride` bytes apart.
#[inline(always)]
pub fn load_rows<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    bytes: &[u8],
    stride: usize,
) -> Rows<L::Word, W, R> {
    let mut rows = [[lanes.splat(0); W]; R];
    unroll!(TILE in 0..W * R / 4 => {
        let columns = if const { S::ROWS == 4 && S::COLUMNS == 4 } {
            lanes.gather(bytes, stride)
        } else {
            let mut tiles = [0; 32];
            for lane in 0..L::Word::LANES {
                for position in 0..4 {
                    let piece = &bytes[lane * stride..][piece::<S, W>(TILE, position)];
                    tiles[16 * lane + 4 * position..][..piece.len()].copy_from_slice(piece);
                }
            }
            lanes.gather(&tiles, 16)
        };
        let words = transpose_bytes(columns);
        for row in 0..4 {
            rows[TILE / W * 4 + row][TILE % W] = words[row];
        }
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
        let words = const_array![rows[0][0]; 4, |row| rows[TILE / W * 4 + row][TILE % W]];
        let columns = transpose_bytes(words);
        if const { S::ROWS == 4 && S::COLUMNS == 4 } {
            lanes.scatter(columns, bytes, 16);
        } else {
            let mut tiles = [0; 32];
            lanes.scatter(columns, &mut tiles, 16);
            for lane in 0..L::Word::LANES {
                for position in 0..4 {
                    let piece = &mut bytes[lane * S::Block::LEN..][piece::<S, W>(TILE, position)];
                    piece.copy_from_slice(&tiles[16 * lane + 4 * position..][..piece.len()]);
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

#[inline(always)]
fn transpose_bytes<T: Word>([a, b, c, d]: [T; 4]) -> [T; 4] {
    let ([a, b], [c, d]) = (swap_bits(a, b, 8, 0x00ff_00ff), swap_bits(c, d, 8, 0x00ff_00ff));
    let ([a, c], [b, d]) = (swap_bits(a, c, 16, 0xffff), swap_bits(b, d, 16, 0xffff));
    [a, b, c, d]
}

#[inline(always)]
pub fn slice<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    batch: &[u8],
    state: &mut Rows<Planes<L::Word>, W, R>,
) {
    for (index, blocks) in batch.chunks_exact(L::Word::LANES * S::Block::LEN).take(8).enumerate() {
        let rows = load_rows::<L, S, W, R>(lanes, blocks, S::Block::LEN);
        for (words, word) in state.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
            words[index] = *word;
        }
    }
    for words in state.as_flattened_mut() {
        *words = transpose_bits(*words);
    }
}

#[inline(always)]
pub fn add_and_unslice<L: Lanes, S: Shape, const W: usize, const R: usize>(
    lanes: L,
    state: &mut Rows<Planes<L::Word>, W, R>,
    key: &Rows<Planes<L::Word>, W, R>,
    batch: &mut [u8],
) {
    for (planes, key) in state.as_flattened_mut().iter_mut().zip(key.as_flattened()) {
        *planes = transpose_bits(planes.add(*key));
    }
    let groups = batch.chunks_exact_mut(L::Word::LANES * S::Block::LEN);
    for (index, blocks) in groups.take(8).enumerate() {
        let mut rows = [[lanes.splat(0); W]; R];
        for (word, words) in rows.as_flattened_mut().iter_mut().zip(state.as_flattened()) {
            *word = words[index];
        }
        store_rows::<L, S, W, R>(lanes, rows, blocks);
    }
}

/// Slices a key, which is the same for all eight blocks.
#[inline(always)]
pub fn slice_key<T: Word, const W: usize, const R: usize>(
    rows: &Rows<T, W, R>,
    key: &mut Rows<Planes<T>, W, R>,
) {
    for (planes, word) in key.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        unroll!(BIT in 0..8 => { planes[BIT] = word.spread_bit(BIT as u32); });
    }
}
