//! Products of secret integers, in a time that does not depend on them.

pub use imp::*;

#[cfg(not(leaky_long_multiply))]
mod imp {
    #[inline(always)]
    pub fn product_32(a: u32, b: u32) -> u64 {
        u64::from(a).wrapping_mul(b.into())
    }

    #[inline(always)]
    pub fn product_64(a: u64, b: u64) -> u128 {
        u128::from(a).wrapping_mul(b.into())
    }
}

/// Here only a multiply with a 32-bit result is safe, so products are built from 16-bit halves.
#[cfg(leaky_long_multiply)]
mod imp {
    use core::hint::black_box;

    pub fn product_32(a: u32, b: u32) -> u64 {
        // Hidden, or the optimiser would see the long multiply in these and put it back.
        let times = |x: u32, y: u32| u64::from(black_box(x.wrapping_mul(y)));
        let [a0, a1, b0, b1] = [a & 0xffff, a >> 16, b & 0xffff, b >> 16];
        let middle = times(a0, b1).wrapping_add(times(a1, b0));
        (times(a1, b1) << 32 | times(a0, b0)).wrapping_add(middle << 16)
    }

    pub fn product_64(a: u64, b: u64) -> u128 {
        let times = |x: u64, y: u64| u128::from(product_32(x as u32, y as u32));
        let middle = times(a, b >> 32).wrapping_add(times(a >> 32, b));
        (times(a >> 32, b >> 32) << 64 | times(a, b)).wrapping_add(middle << 32)
    }
}
