//! Bytes with each bit in a word of its own.

use crate::word::Word;

/// Word `i` holds bit `i` of many bytes.
pub type Planes<T> = [T; 8];

#[inline(always)]
pub fn add<T: Word>(a: &Planes<T>, b: &Planes<T>) -> Planes<T> {
    array![8, |bit| a[bit] ^ b[bit]]
}

/// Multiplies each byte by two: every bit moves up, and the top one comes back as 0x1B.
#[inline(always)]
pub fn double<T: Word>([b0, b1, b2, b3, b4, b5, b6, b7]: Planes<T>) -> Planes<T> {
    [b7, b0 ^ b7, b1, b2 ^ b7, b3 ^ b7, b4, b5, b6]
}

/// Exchanges bit `i` of each byte of word `j` with bit `j` of that byte of word `i`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn transpose_bits<T: Word>(mut words: [T; 8]) -> Planes<T> {
    unroll!(LAYER in 0..3 => {
        let (distance, mask) = (1 << LAYER, [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f][LAYER]);
        each!(4, |pair| {
            let low = pair + pair / distance * distance;
            let high = low + distance;
            [words[low], words[high]] = words[low].swap_bits(words[high], distance as u32, mask);
        });
    });
    words
}

#[cfg(feature = "seed")]
#[inline(always)]
pub fn apply_linear<T: Word>(map: &crate::field::LinearMap, planes: Planes<T>) -> Planes<T> {
    let mut image = [planes[0].splat(0); 8];
    unroll!(FROM in 0..8 => {
        for (to, sum) in image.iter_mut().enumerate() {
            if map.0[FROM] >> to & 1 == 1 {
                *sum = *sum ^ planes[FROM];
            }
        }
    });
    image
}
