//! What a 64-bit ARM CPU has. `cpufeatures` answers no on the systems that are asked here.

#[cfg(not(any(windows, target_os = "freebsd", target_os = "openbsd")))]
mod system {
    /// Covers PMULL too.
    #[inline]
    pub fn has_aes() -> bool {
        cpufeatures::new!(features, "aes");
        features::get()
    }

    pub fn has_dit() -> bool {
        cpufeatures::new!(features, "dit");
        features::get()
    }
}

#[cfg(any(target_os = "freebsd", target_os = "openbsd"))]
mod system {
    use core::ffi::c_int;

    fn has(bits: u64) -> bool {
        const AT_HWCAP: c_int = 25;
        unsafe extern "C" {
            fn elf_aux_info(entry: c_int, value: *mut u64, len: c_int) -> c_int;
        }
        let mut found = 0;
        // SAFETY: this is its signature on both systems, and it writes only the eight bytes that it is given.
        unsafe { elf_aux_info(AT_HWCAP, &mut found, 8) == 0 && found & bits == bits }
    }

    /// AES and PMULL are bits 3 and 4.
    pub fn has_aes() -> bool {
        has(0b11 << 3)
    }

    pub fn has_dit() -> bool {
        has(1 << 24)
    }
}

#[cfg(windows)]
mod system {
    use core::ffi::c_char;
    use core::sync::atomic::{AtomicBool, Ordering};

    // SAFETY: these are their signatures, and the first takes any number.
    #[link(name = "kernel32")]
    #[link(name = "advapi32")]
    unsafe extern "system" {
        safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
        fn RegGetValueA(
            root: isize,
            key: *const c_char,
            name: *const c_char,
            flags: u32,
            kind: *mut u32,
            value: *mut u64,
            len: *mut u32,
        ) -> i32;
    }

    pub fn has_aes() -> bool {
        const PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE: u32 = 30;
        IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) != 0
    }

    /// Windows has no number for it, but keeps the register ID_AA64PFR0_EL1 in its registry.
    pub fn has_dit() -> bool {
        const HKEY_LOCAL_MACHINE: isize = 0x8000_0002_u32 as i32 as isize;
        const RRF_RT_REG_QWORD: u32 = 0x40;
        static IS_KNOWN: AtomicBool = AtomicBool::new(false);
        if IS_KNOWN.load(Ordering::Relaxed) {
            return true;
        }
        let (key, name) =
            (cr"HARDWARE\DESCRIPTION\System\CentralProcessor\0".as_ptr(), c"CP 4020".as_ptr());
        let (mut register, no_kind) = (0, core::ptr::null_mut());
        // SAFETY: the names are C strings, and it writes only the eight bytes that it is given.
        let status = unsafe {
            RegGetValueA(
                HKEY_LOCAL_MACHINE,
                key,
                name,
                RRF_RT_REG_QWORD,
                no_kind,
                &mut register,
                &mut 8,
            )
        };
        let has_it = status == 0 && register >> 48 & 0xf != 0;
        IS_KNOWN.store(has_it, Ordering::Relaxed);
        has_it
    }
}

#[cfg(vectors = "aarch64")]
pub use system::has_aes;
pub use system::has_dit;
