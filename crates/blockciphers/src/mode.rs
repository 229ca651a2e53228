//! The modes by name.

use core::fmt;

/// The name of a mode of operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// See [`Ecb`](crate::Ecb).
    Ecb,
    /// See [`Cbc`](crate::Cbc).
    Cbc,
    /// See [`Cfb`](crate::Cfb).
    Cfb,
    /// See [`Ofb`](crate::Ofb).
    Ofb,
    /// See [`Ctr`](crate::Ctr).
    Ctr,
    /// See [`Xts`](crate::Xts).
    Xts,
    /// See [`Gcm`](crate::Gcm).
    Gcm,
    /// See [`Adiantum`](crate::Adiantum).
    Adiantum,
    /// See [`Cfb8`](crate::Cfb8).
    Cfb8,
    /// See [`Cbc::encrypt_cts`](crate::Cbc::encrypt_cts).
    CbcCts,
    /// See [`Ctr32`](crate::Ctr32).
    Ctr32,
    /// See [`Ctr::little_endian`](crate::Ctr::little_endian).
    CtrLe,
    /// See [`Ccm`](crate::Ccm).
    Ccm,
    /// See [`GcmSiv`](crate::GcmSiv).
    GcmSiv,
    /// See [`KeyWrap`](crate::KeyWrap).
    Kw,
    /// See [`KeyWrap::padded`](crate::KeyWrap::padded).
    Kwp,
    /// See [`Hctr2`](crate::Hctr2).
    Hctr2,
    /// See [`Cbc::encrypt_cs1`](crate::Cbc::encrypt_cs1).
    CbcCs1,
    /// See [`Ofb8`](crate::Ofb8).
    Ofb8,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = &[
        Self::Ecb,
        Self::Cbc,
        Self::Cfb,
        Self::Ofb,
        Self::Ctr,
        Self::Xts,
        Self::Gcm,
        Self::Adiantum,
        Self::Cfb8,
        Self::CbcCts,
        Self::Ctr32,
        Self::CtrLe,
        Self::Ccm,
        Self::GcmSiv,
        Self::Kw,
        Self::Kwp,
        Self::Hctr2,
        Self::CbcCs1,
        Self::Ofb8,
    ];

    /// The lower-case name, such as `gcm`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ecb => "ecb",
            Self::Cbc => "cbc",
            Self::Cfb => "cfb",
            Self::Ofb => "ofb",
            Self::Ctr => "ctr",
            Self::Xts => "xts",
            Self::Gcm => "gcm",
            Self::Adiantum => "adiantum",
            Self::Cfb8 => "cfb8",
            Self::CbcCts => "cbc-cts",
            Self::Ctr32 => "ctr32",
            Self::CtrLe => "ctr-le",
            Self::Ccm => "ccm",
            Self::GcmSiv => "gcm-siv",
            Self::Kw => "kw",
            Self::Kwp => "kwp",
            Self::Hctr2 => "hctr2",
            Self::CbcCs1 => "cbc-cs1",
            Self::Ofb8 => "ofb8",
        }
    }

    /// Whether the mode needs whole blocks, and so takes a [`Padding`](crate::Padding).
    pub const fn takes_padding(self) -> bool {
        matches!(self, Self::Ecb | Self::Cbc)
    }

    /// Whether [`AnyMode`](crate::AnyMode) accepts a padding for it. CFB, OFB and CTR need none, but some libraries
    /// pad them anyway.
    pub const fn allows_padding(self) -> bool {
        self.takes_padding()
            || matches!(self, Self::Cfb | Self::Ofb | Self::Ctr | Self::Ctr32 | Self::CtrLe)
    }

    /// Whether the mode takes associated data, and its ciphertext ends with a tag.
    pub const fn has_tag(self) -> bool {
        matches!(self, Self::Gcm | Self::Ccm | Self::GcmSiv)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
