//! What each mode asks of a cipher, a key and an IV.

use crate::catalogue::CipherInfo;
use crate::error::Error;
use crate::mode::Mode;

impl Mode {
    /// Checks that the mode is defined for a cipher. Its description decides, not its name.
    ///
    /// # Errors
    /// [`Error::BlockLength`] or [`Error::Unsupported`] if it is not.
    pub fn check_cipher(self, cipher: &CipherInfo) -> Result<(), Error> {
        match self {
            Self::Ecb
            | Self::Cbc
            | Self::CbcCts
            | Self::CbcCs1
            | Self::Cfb
            | Self::Cfb8
            | Self::Ofb
            | Self::Ofb8 => Ok(()),
            Self::Ctr | Self::Ctr32 | Self::CtrLe => Ok(()),
            Self::Xts | Self::Gcm | Self::Ccm | Self::Kw | Self::Kwp => match cipher.block_len() {
                16 => Ok(()),
                actual => Err(Error::BlockLength { expected: 16, actual }),
            },
            Self::Adiantum | Self::GcmSiv | Self::Hctr2 => self.check_aes(cipher.aes_key_len()),
        }
    }

    /// Whether the mode ever runs the cipher backwards, and so needs the inverse round keys.
    pub(super) const fn decrypts_blocks(self) -> bool {
        match self {
            Self::Ecb | Self::Cbc | Self::CbcCts | Self::CbcCs1 | Self::Kw | Self::Kwp => true,
            Self::Xts | Self::Adiantum | Self::Hctr2 => true,
            Self::Cfb
            | Self::Cfb8
            | Self::Ofb
            | Self::Ofb8
            | Self::Ctr
            | Self::Ctr32
            | Self::CtrLe => false,
            Self::Gcm | Self::Ccm | Self::GcmSiv => false,
        }
    }

    /// The length of a key: the cipher's, or twice that for XTS.
    pub const fn key_len(self, cipher: &CipherInfo) -> usize {
        cipher.key_len() * if matches!(self, Self::Xts) { 2 } else { 1 }
    }

    /// The length of an IV, nonce or tweak. GCM, CCM, Adiantum and HCTR2 accept others besides this
    /// usual one.
    pub const fn iv_len(self, cipher: &CipherInfo) -> usize {
        match self {
            Self::Ecb | Self::Kw | Self::Kwp => 0,
            Self::Gcm | Self::Ccm | Self::GcmSiv => 12,
            Self::Adiantum | Self::Hctr2 => 32,
            Self::Cbc
            | Self::CbcCts
            | Self::CbcCs1
            | Self::Cfb
            | Self::Cfb8
            | Self::Ofb
            | Self::Ofb8 => cipher.block_len(),
            Self::Ctr | Self::Ctr32 | Self::CtrLe | Self::Xts => cipher.block_len(),
        }
    }
}
