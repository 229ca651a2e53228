//! The techniques that can run a cipher.

use core::fmt;

/// A way to compute a cipher. All give the same results.
///
/// ```
/// use blockciphers::{Aes128, Backend};
///
/// assert!(Aes128::new(&[0; 16]).backend().is_constant_time());
/// for backend in Aes128::backends() {
///     assert_eq!(Aes128::with_backend(&[0; 16], backend)?.backend(), backend);
/// }
/// # Ok::<(), blockciphers::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The fastest constant-time backend that this CPU runs. A key reports the one it chose.
    #[default]
    Auto,
    /// Bytewise, as in the specifications. **Leaks the key through cache timing.**
    Reference,
    /// Word tables. **Leaks the key through cache timing.**
    Table,
    /// Boolean circuits on ordinary integers. Runs everywhere.
    Bitsliced,
    /// 128-bit x86 vectors, without AES instructions.
    Ssse3,
    /// 256-bit x86 vectors, without AES instructions.
    Avx2,
    /// 128-bit x86 AES and carry-less multiply instructions.
    AesNi,
    /// 256-bit x86 AES and carry-less multiply instructions.
    Vaes,
    /// As `Vaes`, with x86's instructions for affine maps of bytes, which compute SEED's S-boxes.
    Gfni,
    /// As `Gfni`, on the 512-bit vectors of AVX-512. `Auto` passes it over on CPUs that would slow their clock.
    Vaes512,
    /// ARM vectors, without AES instructions.
    Neon,
    /// ARMv8 AES and polynomial multiply instructions, in 64- or 32-bit code.
    Armv8,
    /// WebAssembly's vectors, in a build with `-C target-feature=+simd128`. The code is constant-time, but no
    /// engine promises to keep it so.
    Simd128,
}

impl Backend {
    /// Every backend but [`Auto`](Self::Auto), whether or not this CPU runs it.
    pub const ALL: &[Self] = &[
        Self::Reference,
        Self::Table,
        Self::Bitsliced,
        Self::Ssse3,
        Self::Avx2,
        Self::AesNi,
        Self::Vaes,
        Self::Gfni,
        Self::Vaes512,
        Self::Neon,
        Self::Armv8,
        Self::Simd128,
    ];

    /// Whether secrets never decide a branch or an address, in key set-up or afterwards.
    pub const fn is_constant_time(self) -> bool {
        !matches!(self, Self::Reference | Self::Table)
    }

    /// The lower-case name, such as `aesni`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Reference => "reference",
            Self::Table => "table",
            Self::Bitsliced => "bitsliced",
            Self::Ssse3 => "ssse3",
            Self::Avx2 => "avx2",
            Self::AesNi => "aesni",
            Self::Vaes => "vaes",
            Self::Gfni => "gfni",
            Self::Vaes512 => "vaes512",
            Self::Neon => "neon",
            Self::Armv8 => "armv8",
            Self::Simd128 => "simd128",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
