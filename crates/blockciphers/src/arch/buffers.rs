//! A source and a destination, so that one kernel works in place and between buffers.

use super::xor_16;
use crate::bytes::{After, array, write_start, zero_padded};
use core::marker::PhantomData;
use core::mem::offset_of;
use core::slice;

/// Two runs of bytes of one length, which are the same or do not overlap.
///
/// The source is lent through `&self` and the destination through `&mut self`, so the two are never
/// seen at once. Writing may change the source, so read a byte before writing its result.
#[repr(C)]
pub struct Buffers<'a> {
    source: *const u8,
    destination: *mut u8,
    len: usize,
    borrow: PhantomData<&'a mut [u8]>,
}

// The armv7 assembly reads these three words.
const _: () = assert!(
    offset_of!(Buffers, source) == 0
        && offset_of!(Buffers, destination) == size_of::<usize>()
        && offset_of!(Buffers, len) == 2 * size_of::<usize>()
);

impl<'a> From<&'a mut [u8]> for Buffers<'a> {
    #[inline(always)]
    fn from(data: &'a mut [u8]) -> Self {
        let (len, start) = (data.len(), data.as_mut_ptr());
        Self { source: start, destination: start, len, borrow: PhantomData }
    }
}

impl<'a, const N: usize> From<&'a mut [u8; N]> for Buffers<'a> {
    #[inline(always)]
    fn from(data: &'a mut [u8; N]) -> Self {
        data.as_mut_slice().into()
    }
}

#[cfg(any(feature = "cipher", feature = "aead"))]
impl<'a> From<inout::InOutBuf<'a, 'a, u8>> for Buffers<'a> {
    /// RustCrypto's type makes the same promise as this one.
    #[inline(always)]
    fn from(data: inout::InOutBuf<'a, 'a, u8>) -> Self {
        let (len, (source, destination)) = (data.len(), data.into_raw());
        Self { source, destination, len, borrow: PhantomData }
    }
}

impl<'a> Buffers<'a> {
    /// For a kernel that writes no data.
    #[inline(always)]
    pub fn none() -> Self {
        Self::from(&mut [])
    }

    /// The destination must be at least as long as the source.
    #[inline(always)]
    pub fn apart(source: &'a [u8], destination: &'a mut [u8]) -> Self {
        Self { source: source.as_ptr(), ..Self::from(&mut destination[..source.len()]) }
    }

    /// The bytes of RustCrypto's blocks.
    #[cfg(feature = "cipher")]
    #[inline(always)]
    pub fn from_arrays<N: cipher::array::ArraySize>(
        blocks: inout::InOutBuf<'a, 'a, cipher::array::Array<u8, N>>,
    ) -> Self {
        // An `Array<u8, N>` is `repr(transparent)` over `[u8; N]`.
        let (len, (source, destination)) = (blocks.len() * N::USIZE, blocks.into_raw());
        Self { source: source.cast(), destination: destination.cast(), len, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn is_in_place(&self) -> bool {
        self.source == self.destination
    }

    #[inline(always)]
    pub fn source(&self) -> &[u8] {
        // SAFETY: the bytes are borrowed for `'a`, and only `&mut self` can write them.
        unsafe { slice::from_raw_parts(self.source, self.len) }
    }

    #[inline(always)]
    pub fn destination(&mut self) -> &mut [u8] {
        self.reborrow().into_destination()
    }

    #[inline(always)]
    pub fn into_destination(self) -> &'a mut [u8] {
        // SAFETY: the bytes are borrowed exclusively for `'a`, and the source is given up.
        unsafe { slice::from_raw_parts_mut(self.destination, self.len) }
    }

    /// The destination holding the source, for work that can only be done in place.
    #[inline(always)]
    pub fn copied(self) -> &'a mut [u8] {
        if !self.is_in_place() {
            // SAFETY: both have `len` bytes, and they are not the same, so they do not overlap.
            unsafe { self.destination.copy_from_nonoverlapping(self.source, self.len) };
        }
        self.into_destination()
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Buffers<'_> {
        Buffers { ..*self }
    }

    /// The source's start and the destination. As one argument a `Buffers` goes through memory, and a copy of it there
    /// waits for the stores that made it. As these two, it goes in registers.
    #[cfg(any(vectors = "x86", vectors = "aarch64"))]
    #[inline(always)]
    pub(super) fn into_parts(self) -> (*const u8, *mut [u8]) {
        (self.source, core::ptr::slice_from_raw_parts_mut(self.destination, self.len))
    }

    /// # Safety
    /// The parts must come from [`into_parts`](Self::into_parts), and stay borrowed for `'a`.
    #[cfg(any(vectors = "x86", vectors = "aarch64"))]
    #[inline(always)]
    pub(super) unsafe fn from_parts(source: *const u8, destination: *mut [u8]) -> Self {
        Self {
            source,
            destination: destination.cast(),
            len: destination.len(),
            borrow: PhantomData,
        }
    }

    /// For the top of a kernel's loop. See [`stepped`](super::hints::stepped).
    #[inline(always)]
    pub fn step_pointers(&mut self) {
        self.source = super::hints::stepped(self.source.cast_mut());
        self.destination = super::hints::stepped(self.destination);
    }

    /// Splits off the first `len` bytes, if there are so many.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Option<Self> {
        let front = Self { len, ..*self };
        self.len = self.len.checked_sub(len)?;
        // SAFETY: both had at least `len` bytes. The two parts share none.
        unsafe {
            (self.source, self.destination) = (self.source.add(len), self.destination.add(len))
        };
        Some(front)
    }

    /// Splits off the first `len` bytes, or all that there are.
    #[inline(always)]
    pub fn take_up_to(&mut self, len: usize) -> Self {
        self.take(len.min(self.len)).unwrap_or(Self::none())
    }

    /// Splits off as many whole `len`-byte batches as there are.
    #[inline(always)]
    pub fn take_batches(&mut self, len: usize) -> Self {
        self.take_up_to(self.len - self.len % len)
    }

    /// Writes the source XORed with `mask`, which is at least as long.
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn xor(mut self, mask: &[u8]) {
        let (masks, tail_mask) = mask.before(self.len).as_chunks::<16>();
        for mask in masks {
            let Some(word) = self.take(16) else { return };
            let sum = xor_16(word.source(), mask);
            word.into_destination().copy_from_slice(&sum);
        }
        if cfg!(target_os = "none") {
            for (index, mask) in tail_mask.iter().enumerate().take(self.len) {
                self.destination()[index] = self.source()[index] ^ mask;
            }
        } else if !tail_mask.is_empty() {
            self.reborrow().xor_tail(tail_mask);
        }
    }

    #[inline(never)]
    fn xor_tail(mut self, mut mask: &[u8]) {
        unroll!(STEP in 0..4 => { self.xor_piece::<{ 8 >> STEP }>(&mut mask); });
    }

    /// Takes `N` bytes from both, if there are so many, and XORs them as one word.
    #[inline(always)]
    fn xor_piece<const N: usize>(&mut self, mask: &mut &[u8]) {
        let Some((start, rest)) = mask.split_first_chunk::<N>() else { return };
        let Some(piece) = self.take(N) else { return };
        write_start(
            zero_padded(&array::<N>(piece.source())) ^ zero_padded(start),
            piece.into_destination(),
        );
        *mask = rest;
    }
}

/// XORs as many bytes as the shorter slice has.
#[inline(always)]
pub fn xor(data: &mut [u8], mask: &[u8]) {
    Buffers::from(data).take_up_to(mask.len()).xor(mask);
}
