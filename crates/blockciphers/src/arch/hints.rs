//! Hints to the compiler and the CPU, which never change a result. Most are for x86-64 alone, and under Miri
//! they all do nothing.

pub use imp::{prefetch, whole_block, xor_16};

/// The same keys, which the compiler must then load where they are used. In a kernel that is short of
/// registers it would otherwise load them once, and spill them to the stack, where nothing wipes them.
#[inline(always)]
pub fn reloaded(keys: &[u8]) -> &[u8] {
    #[cfg(all(
        any(target_arch = "x86_64", target_arch = "aarch64", blockciphers_emit_armv7),
        not(miri)
    ))]
    // SAFETY: the assembly is empty, so the pointer comes back unchanged.
    let keys = unsafe {
        let mut start = keys.as_ptr();
        core::arch::asm!("/* {} */", inout(reg) start, options(pure, readonly, nostack, preserves_flags));
        core::slice::from_raw_parts(start, keys.len())
    };
    keys
}

/// On 32-bit ARM, hides where a loop's pointer came from. The compiler then steps it with each load or store,
/// which is free, and does not compute every address from the loop's count.
#[inline(always)]
pub fn stepped(pointer: *mut u8) -> *mut u8 {
    #[cfg(blockciphers_emit_armv7)]
    // SAFETY: the assembly is empty, so the pointer comes back unchanged.
    let pointer = unsafe {
        let mut pointer = pointer;
        core::arch::asm!("@ {}", inout(reg) pointer, options(nostack, preserves_flags));
        pointer
    };
    pointer
}

#[cfg(all(vectors = "x86", target_arch = "x86_64"))]
mod imp {
    use crate::bytes::array;
    use core::arch::{asm, x86_64::*};
    use core::mem::transmute;

    /// `value.to_le_bytes()`, stored in one piece. A kernel that loads a block just stored in two
    /// would wait for everything before those stores to finish.
    #[inline(always)]
    pub fn whole_block(value: u128) -> [u8; 16] {
        // SAFETY: the target assumes SSE2, the assembly is empty, and any 16 bytes are an array.
        unsafe {
            let mut low = _mm_cvtsi64_si128(value as i64);
            let high = _mm_cvtsi64_si128((value >> 64) as i64);
            asm!("/* {} */", inout(xmm_reg) low, options(pure, nomem, nostack, preserves_flags));
            transmute(_mm_unpacklo_epi64(low, high))
        }
    }

    /// The XOR of the first 16 bytes, stored in one piece too.
    #[inline(always)]
    pub fn xor_16(a: &[u8], b: &[u8]) -> [u8; 16] {
        let (a, b): ([u8; 16], [u8; 16]) = (array(a), array(b));
        // SAFETY: the target assumes SSE2, and any 16 bytes are an array.
        unsafe {
            transmute(_mm_xor_si128(
                _mm_loadu_si128(a.as_ptr().cast()),
                _mm_loadu_si128(b.as_ptr().cast()),
            ))
        }
    }

    /// Asks for the `len` bytes that lie a little way into `data`, at most 512. Eight AES chains fill the CPU's window,
    /// so it would not reach the next loads early enough by itself. Past the data's end there may be no page, and
    /// asking for that is slow each time.
    #[inline(always)]
    pub fn prefetch(data: &[u8], len: usize) {
        const DISTANCE: usize = 1024;
        if data.len() >= DISTANCE + len {
            each!(8, |line| if line < len / 64 {
                let address = data.as_ptr().wrapping_add(DISTANCE + 64 * line);
                // SAFETY: the target assumes SSE, and a prefetch cannot fault.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
            });
        }
    }
}

#[cfg(not(all(vectors = "x86", target_arch = "x86_64")))]
mod imp {
    use crate::bytes::{After, array, flat};

    /// Four words become one vector where there are vectors, and stay small where there are not.
    #[inline(always)]
    pub fn xor_16(a: &[u8], b: &[u8]) -> [u8; 16] {
        let word = |bytes: &[u8], i: usize| u32::from_ne_bytes(array(bytes.after(4 * i)));
        array(flat(&array![4, |i| (word(a, i) ^ word(b, i)).to_ne_bytes()]))
    }

    #[inline(always)]
    pub fn whole_block(value: u128) -> [u8; 16] {
        value.to_le_bytes()
    }

    #[inline(always)]
    pub fn prefetch(_: &[u8], _: usize) {}
}
