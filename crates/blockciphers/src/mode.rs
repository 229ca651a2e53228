//! The modes by name, and the rules of each.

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
    /// See [`Xaes256Gcm`](crate::Xaes256Gcm).
    XaesGcm,
    /// See [`Adiantum::with_20_rounds`](crate::Adiantum::with_20_rounds).
    Adiantum20,
}

/// The ciphers that a mode is defined for.
#[derive(Clone, Copy)]
pub(crate) enum Ciphers {
    All,
    With128BitBlocks,
    /// AES with these lengths of key, and the words for any other cipher.
    Aes(&'static [usize], &'static str),
}

/// What a mode makes of a message.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// It takes whole blocks, and runs the cipher both ways.
    Blocks,
    /// It takes any length, and runs the cipher both ways.
    Whole,
    /// It mixes in a keystream, a block or a byte at a time.
    Stream,
    ByteStream,
    /// It adds a tag of one of these lengths.
    Tagged(&'static [u8]),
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
        Self::XaesGcm,
        Self::Adiantum20,
    ];

    /// The name, the ciphers, the usual length of an IV unless that is a block, and the kind.
    #[inline(always)]
    pub(crate) const fn rules(self) -> (&'static str, Ciphers, Option<usize>, Kind) {
        use {Ciphers::*, Kind::*};
        const AES: Ciphers = Aes(&[16, 24, 32], "any cipher but AES");
        const AES_128_256: Ciphers = Aes(&[16, 32], "any cipher but aes-128 and aes-256");
        const AES_256: Ciphers = Aes(&[32], "any cipher but aes-256");
        match self {
            Self::Ecb => ("ecb", All, Some(0), Blocks),
            Self::Cbc => ("cbc", All, None, Blocks),
            Self::CbcCts => ("cbc-cts", All, None, Whole),
            Self::CbcCs1 => ("cbc-cs1", All, None, Whole),
            Self::Cfb => ("cfb", All, None, Stream),
            Self::Ofb => ("ofb", All, None, Stream),
            Self::Ctr => ("ctr", All, None, Stream),
            Self::Ctr32 => ("ctr32", All, None, Stream),
            Self::CtrLe => ("ctr-le", All, None, Stream),
            Self::Cfb8 => ("cfb8", All, None, ByteStream),
            Self::Ofb8 => ("ofb8", All, None, ByteStream),
            Self::Gcm => ("gcm", With128BitBlocks, Some(12), Tagged(&[4, 8, 12, 13, 14, 15, 16])),
            Self::Ccm => ("ccm", With128BitBlocks, Some(12), Tagged(&[4, 6, 8, 10, 12, 14, 16])),
            Self::GcmSiv => ("gcm-siv", AES_128_256, Some(12), Tagged(&[16])),
            Self::XaesGcm => ("xaes-gcm", AES_256, Some(24), Tagged(&[16])),
            Self::Kw => ("kw", With128BitBlocks, Some(0), Whole),
            Self::Kwp => ("kwp", With128BitBlocks, Some(0), Whole),
            Self::Xts => ("xts", With128BitBlocks, None, Whole),
            Self::Hctr2 => ("hctr2", AES, Some(32), Whole),
            Self::Adiantum => ("adiantum", AES_256, Some(32), Whole),
            Self::Adiantum20 => ("adiantum20", AES_256, Some(32), Whole),
        }
    }

    /// The lower-case name, such as `gcm`.
    pub const fn name(self) -> &'static str {
        self.rules().0
    }

    /// Whether the mode needs whole blocks, and so takes a [`Padding`](crate::Padding).
    pub const fn takes_padding(self) -> bool {
        matches!(self.rules().3, Kind::Blocks)
    }

    /// Whether [`AnyMode`](crate::AnyMode) accepts a padding for it. CFB, OFB and CTR need none, but some libraries
    /// pad them anyway.
    pub const fn allows_padding(self) -> bool {
        matches!(self.rules().3, Kind::Blocks | Kind::Stream)
    }

    /// Whether the mode takes associated data, and its ciphertext ends with a tag.
    #[inline]
    pub const fn has_tag(self) -> bool {
        !self.tag_lens().is_empty()
    }

    /// The lengths in bytes that its tag may have.
    #[inline]
    pub const fn tag_lens(self) -> &'static [u8] {
        if let Kind::Tagged(lengths) = self.rules().3 { lengths } else { &[] }
    }

    /// Whether the mode ever runs the cipher backwards, and so needs the inverse round keys.
    pub(crate) const fn decrypts_blocks(self) -> bool {
        matches!(self.rules().3, Kind::Blocks | Kind::Whole)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
