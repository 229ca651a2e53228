//! The AES S-box in 113 gates, by Boyar, Peralta and Çalık, and its inverse in 115.
//!
//! The `y` wires enter a tower field, the `t`, `u` and `v` wires invert the norm, and the `z` wires
//! multiply by that inverse, before the `tc` or `c` wires leave the field. Only the two linear ends
//! differ between the circuits; the inverse's were found with Boyar and Peralta's heuristic. The
//! order of the gates, and which wires are made again instead of kept, come from simulated annealing
//! on the spills that sixteen registers need.

use super::planes::Planes;
use crate::word::Word;
use core::ops::{BitAnd, BitXor};

/// The S-box or its inverse, both without the constant 0x63.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn substitute<T: Word, const DECRYPT: bool>(planes: Planes<T>) -> Planes<T> {
    let wires = array![8, |bit| Wire(planes[bit])];
    let wires = if const { DECRYPT } { inverse(wires) } else { forward(wires) };
    array![8, |bit| wires[bit].0]
}

/// A word whose gates stay in the order that they are written in.
#[derive(Clone, Copy)]
struct Wire<T>(T);

impl<T: Word> Wire<T> {
    /// This wire, which equals `a ^ b`. 32-bit ARM computes it again, because one gate costs a quarter of what
    /// spilling and reloading it would.
    #[inline(always)]
    fn again(self, a: Self, b: Self) -> Self {
        if T::SPILLS_DEARLY { a ^ b } else { self }
    }
}

impl<T: Word> BitXor for Wire<T> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0.xor_in_order(other.0))
    }
}

impl<T: Word> BitAnd for Wire<T> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.and_in_order(other.0))
    }
}

/// The published circuit numbers its bits from the most significant.
#[inline(always)]
fn forward<T: Word>([x7, x6, x5, x4, x3, x2, x1, x0]: Planes<Wire<T>>) -> Planes<Wire<T>> {
    let (y14, t0, y13) = (x3 ^ x5, x1 ^ x2, x0 ^ x6);
    let (y12, y8) = (y14 ^ y13, x0 ^ x5);
    let t1 = y12 ^ x4;
    let (y20, y15, y1) = (t1 ^ x1, t1 ^ x5, t0 ^ x7);
    let (t2, y5, y9, y6) = (y12 & y15, y1 ^ x6, x0 ^ x3, y15 ^ x7);
    let (y10, y3, y4) = (y6 ^ y1, y5 ^ y8, y1 ^ x3);
    let (u1, v2, y11) = (y3 & y6, y4 & x7, y9 ^ y20);
    let (v1, y16, t8, v3, y17) = (t2 ^ u1, y11 ^ t0, y5 & y1, v2 ^ t2, y11 ^ y10);
    let (t17, t15, t13, t12) = (v1 ^ y20, y8 & y10, y14 & y17, y9 & y11);
    let (t14, t16, v4, y18, t7) = (t13 ^ t12, t12 ^ t15, y16 ^ y13, y16 ^ x0, y13 & y16);
    let (y7, u2) = (y16 ^ y1, t7 ^ t8);
    let (t19, t21, y2) = (v4 ^ u2, t14 ^ t17, y18 ^ y7);
    let (t23, v5) = (t19 ^ t14, y2 & y7);
    let (t11, y19) = (v5 ^ t7, y10 ^ y8);
    let (t20, t18) = (t11 ^ y18, v3 ^ y19);
    let (t24, t26) = (t20 ^ t16, t21 & t23);
    let (u4, t22) = (t24 ^ t23, t16 ^ t18);
    let (t31, t25) = (t22 ^ t26, t22 ^ t21);
    let (v6, t27) = (u4 & t31, t24 ^ t26);
    let v7 = v6 ^ t26;
    let (t36, v8, t33) = (v7 & t24, t25 & t27, v7 ^ t27);
    let (u7, t29) = (t36 ^ t27, v8 ^ t22);
    let (v9, t44, y6) = (u7 & t29, t36 ^ t23, y6.again(y10, y1));
    let (t40, z5) = (v9 ^ t25, t29 & y7);
    let (t43, u8, y15) = (t40 ^ t29, t40 & y1, y15.again(y6, x7));
    let (z3, y17) = (t43 & y16, y17.again(y16, y15));
    let (tc6, z0, tc12, z2, t37) = (z3 ^ u8, t44 & y15, z3 ^ z5, t33 & x7, t44 ^ t33);
    let (z1, t45) = (t37 & y6, t44 ^ t43);
    let (tc5, tc4, z12) = (z1 ^ z0, z0 ^ z2, t43 & y13);
    let (tc14, v10, y5, tc11) = (tc4 ^ tc12, t45 & y17, y5.again(y2, y13), tc6 ^ tc5);
    let (tc8, t41, y11) = (v10 ^ tc6, t40 ^ t37, y11.again(y17, y10));
    let (z8, tc7) = (t41 & y10, tc4 ^ z12);
    let (u10, t42) = (z8 ^ tc7, t45 ^ t41);
    let (z6, tc10) = (t42 & y11, tc8 ^ u10);
    let (tc16, z16, y9, u9, z17) = (z6 ^ tc8, t45 & y14, y9.again(y8, y14), t40 & y5, t41 & y8);
    let (y3, z15, y4) = (y3.again(y5, y8), t42 & y9, y4.again(y2, y9));
    let (tc1, t29) = (z16 ^ z15, t29.again(t42, t33));
    let (tc13, z14, z10, y12) = (tc1 ^ u9, t29 & y2, t37 & y3, y12.again(y3, y4));
    let (tc2, t44, z11) = (tc1 ^ z10, t44.again(t37, t33), t33 & y4);
    let (tc21, tc20, z9) = (tc2 ^ z11, tc16 ^ z15, t44 & y12);
    let (tc3, tc17, tc18) = (tc2 ^ z9, tc10 ^ z14, tc13 ^ tc14);
    let (v11, s0) = (tc20 ^ tc17, tc3 ^ tc16);
    let (s1, s3, s7, s6) = (s0 ^ tc11, tc3 ^ tc11, tc18 ^ z12, tc18 ^ tc10);
    let (s4, s2, s5) = (s3 ^ tc14, v11 ^ z17, tc21 ^ tc17);
    [s7, s6, s5, s4, s3, s2, s1, s0]
}

#[inline(always)]
fn inverse<T: Word>([x0, x1, x2, x3, x4, x5, x6, x7]: Planes<Wire<T>>) -> Planes<Wire<T>> {
    let (y3, y17) = (x4 ^ x3, x7 ^ x2);
    let (y5, y0) = (y3 ^ x0, x6 ^ x4);
    let (y6, y13) = (y5 ^ x1, x7 ^ x4);
    let (y7, t8) = (y6 ^ y0, y0 & y5);
    let (y8, y2) = (y7 ^ y3, y13 ^ y0);
    let (y9, y21, y11, y12) = (y8 ^ x5, y17 ^ x5, y0 ^ x7, y13 ^ y8);
    let (y16, y22, u3, u1, y20) = (y9 ^ y5, y11 ^ y21, y7 & y9, y13 & y11, y7 ^ y17);
    let (t2, t7) = (y12 & y22, y6 & y16);
    let (t4, u2) = (u1 ^ t2, t7 ^ t8);
    let (t17, y14, v1) = (t4 ^ y20, y16 ^ y6, u3 ^ t7);
    let (t19, y15, t5) = (u2 ^ y14, y9 ^ y7, y8 & y21);
    let (t20, y18, t6, y19) = (v1 ^ y15, y21 ^ y9, t2 ^ t5, y22 ^ y16);
    let (t12, y10, y4) = (y3 & y18, y3 ^ y2, y19 ^ y18);
    let (t13, t15) = (y10 & y19, y2 & y4);
    let (t14, t16) = (t13 ^ t12, t12 ^ t15);
    let (t21, y1, t23) = (t14 ^ t17, y4 ^ y2, t14 ^ t19);
    let (t18, t24) = (t6 ^ y1, t16 ^ t20);
    let (t22, t26) = (t16 ^ t18, t21 & t23);
    let (t31, v2, t27) = (t26 ^ t22, t24 ^ t23, t26 ^ t24);
    let (v3, t25) = (v2 & t31, t21 ^ t22);
    let t33 = v3 ^ t24;
    let v4 = t27 ^ t33;
    let (t36, v5) = (v4 & t24, t25 & t27);
    let (u7, t29, t44) = (t36 ^ t27, v5 ^ t22, t36 ^ t23);
    let (t39, y5) = (u7 & t29, y5.again(y16, y9));
    let (t40, z5) = (t39 ^ t25, t29 & y9);
    let (t43, y0) = (t40 ^ t29, y0.again(y7, y6));
    let (t45, z12, z3, z14, t42) = (t44 ^ t43, t43 & y6, t43 & y16, t29 & y7, t29 ^ t33);
    let (y19, z16, y3) = (y19.again(y4, y18), t45 & y10, y3.again(y10, y2));
    let (z7, t41, z6, z15) = (t45 & y19, t45 ^ t42, t42 & y18, t42 & y3);
    let (z8, y11, c0, u8) = (t41 & y4, y11.again(y4, y5), z6 ^ z15, t40 & y5);
    let (c1, u9, c7, y13, t37) = (c0 ^ z12, t40 & y0, z3 ^ u8, y13.again(y0, y2), t41 ^ t40);
    let (c2, z17) = (c1 ^ z16, t41 & y2);
    let (c3, c11) = (c2 ^ u9, c7 ^ z7);
    let (c4, s1) = (c3 ^ z8, c3 ^ c11);
    let c8 = c4 ^ z5;
    let (s7, y21, z1) = (c8 ^ z3, y21.again(y22, y11), t37 & y11);
    let (z2, c10) = (t33 & y21, z1 ^ c7);
    let (c5, z11, t44, y12) = (z2 ^ c4, t33 & y8, t44.again(t37, t33), y12.again(y13, y8));
    let (z10, z0, z9) = (t37 & y13, t44 & y22, t44 & y12);
    let (s4, c15, c13) = (z0 ^ c5, c5 ^ c10, z11 ^ z17);
    let (c18, c16, c14) = (c15 ^ z14, s4 ^ s7, z10 ^ z16);
    let (s2, c19, v6, v7) = (c16 ^ c15, c13 ^ z15, z10 ^ c18, c16 ^ s1);
    let (c25, s0) = (v6 ^ z11, c19 ^ z9);
    let (c27, c22) = (c25 ^ z6, v7 ^ c14);
    let (c28, s5, s3) = (s0 ^ c27, c25 ^ u9, c22 ^ c13);
    let s6 = c2 ^ c28;
    [s0, s1, s2, s3, s4, s5, s6, s7]
}
