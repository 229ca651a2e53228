//! The AES round from byte shuffles, after Hamburg, *Accelerating AES with Vector Permute
//! Instructions* (2009).
//!
//! Choose `t` so that `t + t¹⁶` and `t · t¹⁶` are the same element `a` of the subfield GF(2⁴). A byte
//! `i·t + j·t¹⁶` is held as the nibbles `i` and `k = i + j`. Its inverse is then `α/u + β/v`, where
//! `u = 1/(1/i + a/k) + j` and `v = 1/(1/j + a/k) + i`, so every step is a 16-entry table.

use super::Rounds;
use crate::arch::{Isa, Vector, WithoutAes};
use crate::ciphers::{Layer, aes::AesShape};
use crate::field::{AES, LinearMap, SBOX_LINEAR};

/// The subfield, by nibble. 3 generates the field, so 3¹⁷ generates the subfield.
const SUBFIELD: LinearMap =
    LinearMap(const_array![0; 8, |bit| if bit < 4 { AES.pow(3, 17 * bit as u8) } else { 0 }]);

const T: u8 = {
    let mut t = 2;
    while t ^ AES.pow(t, 16) != AES.pow(t, 17) {
        t += 1;
    }
    t
};
const CONJUGATE: u8 = AES.pow(T, 16);
const A: u8 = T ^ CONJUGATE;

/// From a byte to its nibbles `i` (high) and `k` (low). The byte is `i·a + k·t¹⁶`.
const TO_NIBBLES: LinearMap = LinearMap(const_array![0; 8, |bit| {
    AES.mul(SUBFIELD.0[bit % 4], if bit < 4 { CONJUGATE } else { A })
}])
.inverse();

/// The basis of the state between rounds: whatever leaves the next inversion nothing to convert.
pub const fn basis(decrypt: bool) -> LinearMap {
    if decrypt { const { SBOX_LINEAR.inverse().then(&TO_NIBBLES) } } else { TO_NIBBLES }
}

const fn divide(numerator: u8, nibble: usize) -> u8 {
    const INVERSES: [u8; 16] = const_array![0; 16, |x| AES.invert(SUBFIELD.apply(x as u8))];
    AES.mul(numerator, INVERSES[nibble])
}

/// `numerator / x` in the subfield. Infinity is 0x80, which the next look-up turns into zero.
#[inline]
const fn quotients(numerator: u8) -> [u8; 16] {
    const_array![0; 16, |x| {
        if x == 0 { 0x80 } else { TO_NIBBLES.apply(AES.mul(divide(numerator, x), CONJUGATE)) }
    }]
}

/// The tables for `u` and `v` that give `multiple` times the S-box's result.
#[inline]
pub const fn outputs(decrypt: bool, multiple: u8) -> [[u8; 16]; 2] {
    let scale = AES.invert(AES.pow(A, 3));
    let alpha = AES.mul(scale, AES.mul(1 ^ A, CONJUGATE) ^ T);
    let beta = AES.mul(scale, AES.mul(1 ^ A, T) ^ CONJUGATE);
    let (linear, basis) = (if decrypt { LinearMap::IDENTITY } else { SBOX_LINEAR }, basis(decrypt));
    const_array![[0; 16]; 2, |which| const_array![0; 16, |x| {
        basis.apply(AES.mul(multiple, linear.apply(divide([alpha, beta][which], x))))
    }]]
}

/// ShiftRows, and then each column rotated up by `rows`.
const fn shifted<const DECRYPT: bool>(rows: usize) -> [u8; 16] {
    const_array![0; 16, |i| Layer::<AesShape, DECRYPT>::source(i / 4 * 4 + (i + rows) % 4) as u8]
}

/// `u` and `v`. `look_up` is [`Vector::look_up`], or one that is right for half of the bytes.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn invert_with<V: Vector>(x: V, look_up: impl Fn(V, &[u8; 16]) -> V) -> [V; 2] {
    const RECIPROCAL: [u8; 16] = quotients(1);
    let [k, i] = x.nibbles();
    let (j, a_over_k) = (i ^ k, look_up(k, &const { quotients(A) }));
    [
        look_up(look_up(i, &RECIPROCAL) ^ a_over_k, &RECIPROCAL) ^ j,
        look_up(look_up(j, &RECIPROCAL) ^ a_over_k, &RECIPROCAL) ^ i,
    ]
}

#[inline(always)]
fn invert<V: Vector>(x: V) -> [V; 2] {
    invert_with(
        x,
        #[inline(always)]
        |nibbles, table| nibbles.look_up(table),
    )
}

#[cfg_attr(not(unoptimised), inline(always))]
fn sum_of_look_ups<V: Vector>(nibbles: [V; 2], tables: &[[u8; 16]; 2]) -> V {
    nibbles[0].look_up(&tables[0]) ^ nibbles[1].look_up(&tables[1])
}

/// Tables whose look-ups add up to `map` of what those in `tables` add up to.
pub const fn mapped(tables: &[[u8; 16]; 2], map: &LinearMap) -> [[u8; 16]; 2] {
    const_array![[0; 16]; 2, |which| const_array![0; 16, |x| map.apply(tables[which][x])]]
}

/// The S-box or its inverse, without the constant, on bytes in the standard basis.
#[inline(always)]
pub fn substitute<V: Vector, const DECRYPT: bool>(x: V) -> V {
    let entered = sum_of_look_ups(x.nibbles(), &const { basis(DECRYPT).nibble_tables(0) });
    sum_of_look_ups(
        invert(entered),
        &const { mapped(&outputs(DECRYPT, 1), &basis(DECRYPT).inverse()) },
    )
}

impl<V: Vector> Rounds for WithoutAes<V>
where
    Self: Isa<Vector = V>,
{
    const HARDWARE: bool = false;
    const ADDS_KEY_FIRST: bool = true;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round<const DECRYPT: bool>(self, x: V, key: V) -> V {
        let inverse = invert(x ^ key);
        let shifts = &const { const_array![[0; 16]; 4, |rows| shifted::<DECRYPT>(rows)] };
        let multiples = if const { DECRYPT } {
            const TABLES: [[[u8; 16]; 2]; 4] = const_array![[[0; 16]; 2]; 4, |i| {
                outputs(true, Layer::<AesShape, true>::MATRIX.row(0)[i])
            }];
            array![4, |i| sum_of_look_ups(inverse, &TABLES[i])]
        } else {
            let once = sum_of_look_ups(inverse, &const { outputs(false, 1) });
            let twice = sum_of_look_ups(inverse, &const { outputs(false, 2) });
            [twice, twice ^ once, once, once]
        };
        let terms = array![4, |rows| multiples[rows].shuffle(&shifts[rows])];
        (terms[2] ^ terms[3]) ^ (terms[0] ^ terms[1])
    }

    #[inline(always)]
    fn last_round<const DECRYPT: bool>(self, x: V, key: V) -> V {
        sum_of_look_ups(invert(x ^ key), &const { outputs(DECRYPT, 1) })
            .shuffle(&const { shifted::<DECRYPT>(0) })
    }

    #[inline(always)]
    fn enter<const DECRYPT: bool>(self, x: V) -> V {
        sum_of_look_ups(x.nibbles(), &const { basis(DECRYPT).nibble_tables(0) })
    }

    #[inline(always)]
    fn leave<const DECRYPT: bool>(self, x: V) -> V {
        sum_of_look_ups(x.nibbles(), &const { basis(DECRYPT).inverse().nibble_tables(0) })
    }
}
