//! What a 32-bit ARM CPU has.

/// Whether all of `bits` are set in one entry of the kernel's auxiliary vector.
#[cfg(not(target_os = "ios"))]
fn has(entry: core::ffi::c_ulong, bits: core::ffi::c_ulong) -> bool {
    // SAFETY: this is its signature in every C library, and any argument is allowed.
    unsafe extern "C" {
        safe fn getauxval(entry: core::ffi::c_ulong) -> core::ffi::c_ulong;
    }
    getauxval(entry) & bits == bits
}

/// Bit 12 of `AT_HWCAP`.
#[cfg(not(target_os = "ios"))]
pub fn has_neon() -> bool {
    has(16, 1 << 12)
}

/// AES and PMULL are bits 0 and 1 of `AT_HWCAP2`.
#[cfg(not(target_os = "ios"))]
pub fn has_aes() -> bool {
    has_neon() && has(26, 0b11)
}

/// Every ARMv7 iOS device has NEON.
#[cfg(target_os = "ios")]
pub fn has_neon() -> bool {
    true
}

/// iOS has no way to tell 32-bit code about the AES instructions.
#[cfg(target_os = "ios")]
pub fn has_aes() -> bool {
    false
}
