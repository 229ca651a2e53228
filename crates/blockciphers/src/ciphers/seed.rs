//! SEED, as in RFC 4269.

use crate::field::{self, Field, LinearMap, SBOX_CONSTANT};

/// SEED's Feistel network on four 32-bit words.
pub enum SeedAlgorithm {}

/// What `G` keeps of each S-box's result, from the least significant byte up.
pub const MASKS: [u32; 4] = [0x3fcf_f3fc, 0xfc3f_cff3, 0xf3fc_3fcf, 0xcff3_fc3f];

/// The first round's key constant, from the golden ratio.
pub const KEY_CONSTANT: u32 = 0x9e37_79b9;

const fn sbox(exponent: u8, map: LinearMap, constant: u8) -> [u8; 256] {
    const_array![0; 256, |x| map.apply(Field(0x63).pow(x as u8, exponent)) ^ constant]
}

/// S1 and S2.
pub static SBOXES: [[u8; 256]; 2] = [
    sbox(247, LinearMap([0x2c, 0xd0, 0x69, 0xc2, 0x41, 0x44, 0x58, 0xe2]), 0xa9),
    sbox(251, LinearMap([0xd0, 0x2a, 0xe1, 0x2c, 0x21, 0x30, 0xa2, 0x6c]), 0x38),
];

/// An isomorphism from SEED's field to AES's. Both S-boxes are inversions between linear maps, so
/// each is this map, the AES S-box without its constant, one of [`FROM_AES`] and a constant.
pub const TO_AES: LinearMap = LinearMap([0x01, 0x19, 0x5a, 0x6b, 0xf4, 0xcc, 0x82, 0x06]);

pub const CONSTANTS: [u8; 2] = [SBOXES[0][0], SBOXES[1][0]];

pub const FROM_AES: [LinearMap; 2] = {
    let from_aes_field = TO_AES.inverse();
    let inputs = const_array![0; 8, |bit| {
        from_aes_field.apply(field::INVERSE_SBOX[(1 << bit) ^ SBOX_CONSTANT as usize])
    }];
    const_array![TO_AES; 2, |which| {
        LinearMap(const_array![0; 8, |bit| SBOXES[which][inputs[bit] as usize] ^ CONSTANTS[which]])
    }]
};
