//! The AES S-box in 113 gates, by Boyar, Peralta and Çalık, with their names for the wires.

use super::planes::{Planes, apply_linear};
use crate::field::{LinearMap, SBOX_LINEAR};
use crate::word::Word;

/// The S-box or its inverse, both without the constant 0x63.
#[inline(always)]
pub fn substitute<T: Word, const DECRYPT: bool>(planes: Planes<T>) -> Planes<T> {
    // Inversion is its own inverse, so only the S-box's linear map needs undoing, on both sides.
    const UNDO: LinearMap = SBOX_LINEAR.inverse();
    if const { DECRYPT } {
        apply_linear(&UNDO, circuit(apply_linear(&UNDO, planes)))
    } else {
        circuit(planes)
    }
}

#[inline(always)]
fn circuit<T: Word>([x7, x6, x5, x4, x3, x2, x1, x0]: Planes<T>) -> Planes<T> {
    // Into the tower field, as two halves with the sums that their products need.
    let (y14, y13, y9, y8, t0) = (x3 ^ x5, x0 ^ x6, x0 ^ x3, x0 ^ x5, x1 ^ x2);
    let (y1, y12) = (t0 ^ x7, y13 ^ y14);
    let (y4, y2, y5, t1) = (y1 ^ x3, y1 ^ x0, y1 ^ x6, x4 ^ y12);
    let (y3, y15, y20) = (y5 ^ y8, t1 ^ x5, t1 ^ x1);
    let (y6, y10, y11) = (y15 ^ x7, y15 ^ t0, y20 ^ y9);
    let (y7, y17, y19, y16) = (x7 ^ y11, y10 ^ y11, y10 ^ y8, t0 ^ y11);
    let (y21, y18) = (y13 ^ y16, x0 ^ y16);

    // The norm, in GF(2⁴).
    let t12 = y9 & y11;
    let (t14, t16) = ((y14 & y17) ^ t12, (y8 & y10) ^ t12);
    let t2 = y12 & y15;
    let (t21, t22) = ((y3 & y6) ^ t2 ^ t14 ^ y20, (y4 & x7) ^ t2 ^ t16 ^ y19);
    let t7 = y13 & y16;
    let (t23, t24) = ((y5 & y1) ^ t7 ^ t14 ^ y21, (y2 & y7) ^ t7 ^ t16 ^ y18);

    // Its inverse.
    let (t25, t26) = (t21 ^ t22, t21 & t23);
    let t27 = t24 ^ t26;
    let t29 = (t25 & t27) ^ t22;
    let t33 = ((t22 ^ t26) & (t23 ^ t24)) ^ t24;
    let t36 = t24 & (t27 ^ t33);
    let t37 = t36 ^ t23 ^ t33;
    let t40 = t25 ^ (t29 & (t27 ^ t36));
    let (t41, t42, t43, t44) = (t40 ^ t37, t29 ^ t33, t29 ^ t40, t33 ^ t37);
    let t45 = t42 ^ t41;

    // That inverse times each half, and back out through the S-box's linear map.
    let (z0, z3, z12, z15) = (t44 & y15, t43 & y16, t43 & y13, t42 & y9);
    let tc1 = z15 ^ (t45 & y14);
    let tc2 = (t37 & y3) ^ tc1;
    let (tc3, tc21) = ((t44 & y12) ^ tc2, (t33 & y4) ^ tc2);
    let (tc4, tc6) = (z0 ^ (t33 & x7), z3 ^ (t40 & y1));
    let s3 = tc3 ^ tc6 ^ z0 ^ (t37 & y6);
    let tc8 = (t45 & y17) ^ tc6;
    let tc10 = tc8 ^ (t41 & y10) ^ z12 ^ tc4;
    let tc14 = tc4 ^ z3 ^ (t29 & y7);
    let (tc16, tc17) = ((t42 & y11) ^ tc8, (t29 & y2) ^ tc10);
    let tc18 = (t40 & y5) ^ tc1 ^ tc14;
    let s2 = tc17 ^ z15 ^ tc16 ^ (t41 & y8);
    [z12 ^ tc18, tc10 ^ tc18, tc21 ^ tc17, tc14 ^ s3, s3, s2, s3 ^ tc16, tc3 ^ tc16]
}
