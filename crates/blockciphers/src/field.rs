//! Arithmetic on bytes, from which every table in the crate is derived at compile time.

/// GF(2⁸) modulo x⁸ plus the polynomial whose coefficients are the bits of this byte.
#[derive(Clone, Copy)]
pub struct Field(pub u8);

/// The field of AES, modulo 0x11B.
pub const AES: Field = Field(0x1b);

impl Field {
    #[inline(always)]
    pub const fn double(self, x: u8) -> u8 {
        (x << 1) ^ (self.0 & (x >> 7).wrapping_neg())
    }

    /// Branches on `coefficient` only.
    #[inline(always)]
    pub const fn mul(self, coefficient: u8, mut x: u8) -> u8 {
        let (mut product, mut bit) = (0, 0);
        while bit < u8::BITS - coefficient.leading_zeros() {
            if coefficient >> bit & 1 == 1 {
                product ^= x;
            }
            (x, bit) = (self.double(x), bit + 1);
        }
        product
    }

    pub const fn pow(self, mut x: u8, mut exponent: u8) -> u8 {
        let mut power = 1;
        while exponent != 0 {
            if exponent & 1 == 1 {
                power = self.mul(power, x);
            }
            x = self.mul(x, x);
            exponent >>= 1;
        }
        power
    }

    /// Zero maps to zero.
    #[inline]
    pub const fn invert(self, x: u8) -> u8 {
        self.pow(x, 254)
    }
}

/// A map of bytes that is linear over GF(2), given by the images of bits 0 to 7.
#[derive(Clone, Copy)]
pub struct LinearMap(pub [u8; 8]);

impl LinearMap {
    pub const IDENTITY: Self = Self([1, 2, 4, 8, 16, 32, 64, 128]);

    /// Constant-time in `x`.
    #[inline(always)]
    pub const fn apply(&self, x: u8) -> u8 {
        let mut image = 0;
        let mut bit = 0;
        while bit < 8 {
            image ^= self.0[bit] & ((x >> bit) & 1).wrapping_neg();
            bit += 1;
        }
        image
    }

    /// This map followed by `next`.
    pub const fn then(&self, next: &Self) -> Self {
        Self(const_array![0; 8, |bit| next.apply(self.0[bit])])
    }

    pub const fn inverse(&self) -> Self {
        // Gauss–Jordan elimination on pairs of an image (low byte) and its preimage.
        let mut pairs = const_array![0; 8, |bit| self.0[bit] as u16 | 0x100 << bit];
        let mut bit = 0;
        while bit < 8 {
            let mut found = bit;
            while pairs[found] >> bit & 1 == 0 {
                found += 1;
            }
            let pivot = pairs[found];
            pairs[found] = pairs[bit];
            pairs = const_array![0; 8, |i| pairs[i] ^ (pivot * (pairs[i] >> bit & 1))];
            pairs[bit] = pivot;
            bit += 1;
        }
        Self(const_array![0; 8, |bit| (pairs[bit] >> 8) as u8])
    }

    /// The map as x86's affine instructions take it: from the highest byte down, the bits that sum to each bit.
    pub const fn rows(&self) -> u64 {
        let (mut rows, mut entry) = (0, 0);
        while entry < 64 {
            rows |= ((self.0[entry % 8] >> (7 - entry / 8) & 1) as u64) << entry;
            entry += 1;
        }
        rows
    }

    /// The images of the low nibble, plus `constant`, and of the high nibble.
    pub const fn nibble_tables(&self, constant: u8) -> [[u8; 16]; 2] {
        [
            const_array![0; 16, |nibble| self.apply(nibble as u8) ^ constant],
            const_array![0; 16, |nibble| self.apply((nibble as u8) << 4)],
        ]
    }
}

pub const fn invert_permutation<const N: usize>(permutation: &[u8; N]) -> [u8; N] {
    let mut inverse = [0; N];
    let mut index = 0;
    while index < N {
        inverse[permutation[index] as usize] = index as u8;
        index += 1;
    }
    inverse
}

/// The AES S-box is inversion in the field, then this map, then adding [`SBOX_CONSTANT`].
pub const SBOX_LINEAR: LinearMap =
    LinearMap(const_array![0; 8, |bit| 0x1f_u8.rotate_left(bit as u32)]);
pub const SBOX_CONSTANT: u8 = 0x63;

pub static SBOX: [u8; 256] =
    const_array![0; 256, |x| SBOX_LINEAR.apply(AES.invert(x as u8)) ^ SBOX_CONSTANT];
pub static INVERSE_SBOX: [u8; 256] = invert_permutation(&SBOX);

#[inline(always)]
pub const fn sbox(decrypt: bool) -> &'static [u8; 256] {
    if decrypt { &INVERSE_SBOX } else { &SBOX }
}

/// Multiplies by x, modulo x¹²⁸ + x⁷ + x² + x + 1, as XTS's tweaks and CMAC's subkeys need.
#[inline(always)]
pub fn double_128(value: u128) -> u128 {
    (value << 1) ^ ((value >> 127).wrapping_neg() & 0x87)
}
