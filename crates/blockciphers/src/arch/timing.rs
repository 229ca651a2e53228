//! ARM's data-independent timing mode.

use core::marker::PhantomData;

/// Holds this thread in ARM's data-independent timing (DIT) mode, until it is dropped.
///
/// From ARMv8.4, and on Apple's CPUs, an instruction's time may depend on its data unless the DIT bit is
/// set. Every call in this crate that touches a secret sets it and puts it back. Changing the bit is
/// slow, so hold one of these across many short calls to pay only once. On other CPUs it does nothing.
///
/// ```
/// use blockciphers::{Aes128, DataIndependentTiming};
///
/// let _held = DataIndependentTiming::enable();
/// let cipher = Aes128::new(&[1; 16]);
/// for block in &mut [[0; 16]; 100] {
///     cipher.encrypt_block(block);
/// }
/// ```
#[derive(Debug)]
#[must_use = "the mode ends when this is dropped"]
pub struct DataIndependentTiming {
    _change: Option<bit::Set>,
    /// The bit belongs to a thread.
    _stays_on_its_thread: PhantomData<*const ()>,
}

impl DataIndependentTiming {
    /// Sets the bit, if the CPU has it and it is clear.
    #[inline(always)]
    pub fn enable() -> Self {
        Self { _change: bit::set(), _stays_on_its_thread: PhantomData }
    }
}

/// The register is written by number, so that the assembler needs no feature. Nothing is marked as leaving
/// memory alone, which keeps the compiler from moving a secret's loads and stores past the change.
#[cfg(all(target_arch = "aarch64", not(miri)))]
mod bit {
    use core::arch::asm;
    use core::sync::atomic::{AtomicBool, Ordering};

    const DIT: u64 = 1 << 24;

    /// Proof that we set the bit, and so that the CPU has it.
    #[derive(Debug)]
    pub struct Set(());

    /// Cleared once the CPU is known to lack the bit, so that each call there pays for one branch.
    static MAY_EXIST: AtomicBool = AtomicBool::new(true);

    #[inline(always)]
    pub fn set() -> Option<Set> {
        if MAY_EXIST.load(Ordering::Relaxed) { detect_and_set() } else { None }
    }

    #[inline(never)]
    fn detect_and_set() -> Option<Set> {
        if !crate::arch::arm64_features::has_dit() {
            MAY_EXIST.store(false, Ordering::Relaxed);
            return None;
        }
        let before: u64;
        // SAFETY: the register was detected, and its one bit changes only timing.
        unsafe {
            asm!("mrs {}, s3_3_c4_c2_5", out(reg) before, options(nostack, preserves_flags));
            if before & DIT != 0 {
                return None;
            }
            asm!("msr s3_3_c4_c2_5, {}", in(reg) DIT, options(nostack, preserves_flags));
            // Apple asks for this, so that no later instruction starts under the old mode.
            #[cfg(target_vendor = "apple")]
            asm!("dsb nsh", "isb sy", options(nostack, preserves_flags));
        }
        Some(Set(()))
    }

    impl Drop for Set {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: `self` proves the register.
            unsafe { asm!("msr s3_3_c4_c2_5, xzr", options(nostack, preserves_flags)) }
        }
    }
}

#[cfg(not(all(target_arch = "aarch64", not(miri))))]
mod bit {
    #[derive(Debug)]
    pub enum Set {}

    #[inline(always)]
    pub fn set() -> Option<Set> {
        None
    }
}
