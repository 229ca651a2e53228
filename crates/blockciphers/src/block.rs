//! Blocks and keys, as arrays of any length.

/// The longest block: eight rows of eight columns.
pub const MAX_BLOCK_LEN: usize = 64;

/// Closes [`ByteArray`] alone, because `unsafe` code trusts its layout.
pub trait IsArray {}

/// An array of bytes, `[u8; N]`.
pub trait ByteArray:
    IsArray + zeroize::Zeroize + Copy + AsRef<[u8]> + AsMut<[u8]> + Send + Sync + 'static
{
    /// The number of bytes.
    const LEN: usize;
    /// The array of zeros.
    const ZERO: Self;

    #[doc(hidden)]
    fn flatten(arrays: &mut [Self]) -> &mut [u8];
    #[doc(hidden)]
    fn split(bytes: &[u8]) -> &[Self];
}

impl<const N: usize> IsArray for [u8; N] {}

impl<const N: usize> ByteArray for [u8; N] {
    const LEN: usize = N;
    const ZERO: Self = [0; N];

    #[inline(always)]
    fn flatten(arrays: &mut [Self]) -> &mut [u8] {
        arrays.as_flattened_mut()
    }

    #[inline(always)]
    fn split(bytes: &[u8]) -> &[Self] {
        bytes.as_chunks().0
    }
}
