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

/// The `y` wires enter a tower field, the `t` wires invert the norm, and the `z` and `tc` wires
/// multiply by that inverse and leave. The order of the gates comes from simulated annealing on the
/// copies and spills that sixteen registers need, and is about 15% faster than the published order.
#[inline(always)]
fn circuit<T: Word>([x7, x6, x5, x4, x3, x2, x1, x0]: Planes<T>) -> Planes<T> {
    let (y13, t0, y14, y9) = (x0 ^ x6, x1 ^ x2, x3 ^ x5, x0 ^ x3);
    let (y1, y12) = (t0 ^ x7, y13 ^ y14);
    let t1 = x4 ^ y12;
    let (y20, y15) = (t1 ^ x1, t1 ^ x5);
    let (y10, y6, y2, y4, t2, y5) = (y15 ^ t0, y15 ^ x7, y1 ^ x0, y1 ^ x3, y12 & y15, y1 ^ x6);
    let (t5, y8) = (y4 & x7, x0 ^ x5);
    let y3 = y5 ^ y8;
    let (t4, t6, t15, y19) = ((y3 & y6) ^ t2, t5 ^ t2, y8 & y10, y10 ^ y8);
    let (t17, t18, y11) = (t4 ^ y20, t6 ^ y19, y20 ^ y9);
    let (y16, t8, y7) = (t0 ^ y11, y5 & y1, x7 ^ y11);
    let (t7, y17, y18, y21) = (y13 & y16, y10 ^ y11, x0 ^ y16, y13 ^ y16);
    let (t19, t11, t13) = (t8 ^ t7 ^ y21, (y2 & y7) ^ t7, y14 & y17);
    let (t20, t12) = (t11 ^ y18, y9 & y11);
    let (t14, t16) = (t13 ^ t12, t15 ^ t12);
    let (t23, t22, t21) = (t19 ^ t14, t18 ^ t16, t17 ^ t14);
    let (t25, t24, t26) = (t21 ^ t22, t20 ^ t16, t21 & t23);
    let t27 = t24 ^ t26;
    let (t28, t31) = (t25 & t27, t22 ^ t26);
    let (t29, t33) = (t28 ^ t22, ((t23 ^ t24) & t31) ^ t24);
    let (z5, t36) = (t29 & y7, (t27 ^ t33) & t24);
    let (t39, t42, t34) = ((t27 ^ t36) & t29, t29 ^ t33, t23 ^ t33);
    let (t40, z15, t37) = (t25 ^ t39, t42 & y9, t36 ^ t34);
    let (t44, z14) = (t33 ^ t37, t29 & y2);
    let (z0, z1, t43, z2) = (t44 & y15, t37 & y6, t29 ^ t40, t33 & x7);
    let (z12, tc4, z3) = (t43 & y13, z0 ^ z2, t43 & y16);
    let (tc12, z6, z11, tc5, tc6) = (z3 ^ z5, t42 & y11, t33 & y4, z1 ^ z0, (t40 & y1) ^ z3);
    let t41 = t40 ^ t37;
    let t45 = t42 ^ t41;
    let (z7, z16, tc11, tc14) = (t45 & y17, t45 & y14, tc6 ^ tc5, tc4 ^ tc12);
    let tc8 = z7 ^ tc6;
    let (tc16, tc1, z10, z8) = (z6 ^ tc8, z15 ^ z16, t37 & y3, t41 & y10);
    let (tc13, tc7, tc2, z9) = ((t40 & y5) ^ tc1, z12 ^ tc4, z10 ^ tc1, t44 & y12);
    let (tc18, tc10, tc3) = (tc13 ^ tc14, z8 ^ tc7 ^ tc8, z9 ^ tc2);
    let (tc17, s7, tc20, tc21, s3) = (z14 ^ tc10, z12 ^ tc18, z15 ^ tc16, tc2 ^ z11, tc3 ^ tc11);
    let (z17, tc26, s4, s5, s0) = (t41 & y8, tc17 ^ tc20, tc14 ^ s3, tc21 ^ tc17, tc3 ^ tc16);
    let (s2, s1, s6) = (tc26 ^ z17, s3 ^ tc16, tc10 ^ tc18);
    [s7, s6, s5, s4, s3, s2, s1, s0]
}
