//! A whole message on its way to an output whose length may differ.

use crate::arch::Buffers;
use crate::checks::check_room;
use crate::error::Error;
use core::ops::Range;

/// `input` and as much of `output`.
#[inline(always)]
pub fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> Result<Buffers<'a>, Error> {
    check_room(output, input.len()).map(|()| Buffers::apart(input, output))
}

/// An input that is the start of the output, or apart from it.
pub struct Transfer<'i, 'o> {
    apart: Option<&'i [u8]>,
    /// The input's length.
    pub len: usize,
    pub output: &'o mut [u8],
}

impl<'i, 'o> Transfer<'i, 'o> {
    /// `len` is not checked here: a caller's [`check_room`] for the ciphertext covers it.
    #[inline(always)]
    pub fn in_place(output: &'o mut [u8], len: usize) -> Self {
        Self { apart: None, len, output }
    }

    #[inline(always)]
    pub fn whole(output: &'o mut [u8]) -> Self {
        Self { apart: None, len: output.len(), output }
    }

    #[inline(always)]
    pub fn apart(input: &'i [u8], output: &'o mut [u8]) -> Self {
        Self { apart: Some(input), len: input.len(), output }
    }

    #[inline(always)]
    pub fn is_in_place(&self) -> bool {
        self.apart.is_none()
    }

    #[inline(always)]
    pub fn input(&self) -> &[u8] {
        self.apart.unwrap_or_else(|| &self.output[..self.len])
    }

    /// The same bytes of both.
    #[inline(always)]
    pub fn part(&mut self, range: Range<usize>) -> Buffers<'_> {
        match self.apart {
            Some(input) => Buffers::apart(&input[range.clone()], &mut self.output[range]),
            None => (&mut self.output[range]).into(),
        }
    }

    /// Copies some of the input to another place in the output.
    pub fn copy(&mut self, range: Range<usize>, to: usize) {
        match self.apart {
            Some(input) => self.output[to..][..range.len()].copy_from_slice(&input[range]),
            None => self.output.copy_within(range, to),
        }
    }

    /// For a mode whose output is as long as its input.
    #[inline(always)]
    pub fn same_length(
        mut self,
        mode: impl FnOnce(Buffers) -> Result<(), Error>,
    ) -> Result<&'o mut [u8], Error> {
        check_room(self.output, self.len)?;
        mode(self.part(0..self.len)).map(|()| &mut self.output[..self.len])
    }
}
