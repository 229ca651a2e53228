//! How a mode that works on whole blocks takes any number of bytes.

use super::Register;
use crate::arch::{Buffers, whole_block, xor_16};
use crate::block::{ByteArray, MAX_BLOCK_LEN};
use crate::bytes::{After, array, excess};
use crate::engine::Forward;

/// A place in a stream. It has no padding just before the register: the compiler would copy the two together, and the
/// kernel's first load would wait for that.
#[derive(Clone)]
#[repr(C)]
pub struct Position<B: ByteArray> {
    /// How many bytes at the end of `block` are keystream that is still to be used.
    pub unused: usize,
    _filler: [usize; 16 / size_of::<usize>() - 1],
    pub block: Register<B>,
}

impl<B: ByteArray> Position<B> {
    #[inline(always)]
    pub fn new(block: Register<B>) -> Self {
        Self { unused: 0, _filler: [0; _], block }
    }

    /// Runs data of any length. `mix` gets what the unused keystream covers, with that keystream. `from_edge` gets
    /// the rest, which starts at a block's edge. If that ends inside a block, it leaves there the block's keystream.
    #[inline(always)]
    pub fn advance(
        &mut self,
        block_len: usize,
        mut data: Buffers,
        mix: impl FnOnce(Buffers, &mut [u8]),
        from_edge: impl FnOnce(&mut [u8], Buffers),
    ) {
        let block = self.block.block(block_len);
        if self.unused > 0 {
            let (start, head) = (block_len - self.unused, data.take_up_to(self.unused));
            self.unused -= head.len();
            mix(head, block.after_mut(start));
        }
        if !data.is_empty() {
            self.unused = excess(block_len - excess(data.len(), block_len), block_len);
            from_edge(block, data);
        }
    }
}

/// Splits data into its whole blocks and the bytes after them.
#[inline(always)]
pub fn blocks_and_tail(mut data: Buffers, block_len: usize) -> [Buffers; 2] {
    [data.take_up_to(data.len() - excess(data.len(), block_len)), data]
}

/// Runs a keystream of whole 16-byte blocks over data of any length.
#[inline(always)]
pub fn with_tail(mut data: Buffers, mut keystream: impl FnMut(Buffers)) {
    keystream(data.take_batches(16));
    if !data.is_empty() {
        let mut block = Register([0; 16]);
        keystream((&mut block.0).into());
        data.xor(&block.0);
    }
}

/// XORs `data` with the keystream, and leaves the ciphertext in the keystream's place.
#[inline]
pub fn exchange<const DECRYPT: bool>(mut data: Buffers, keystream: &mut [u8]) {
    let (blocks, tail) = keystream[..data.len()].as_chunks_mut::<16>();
    for block in blocks {
        let Some(part) = data.take(16) else { return };
        let (input, output) = (array(part.source()), xor_16(part.source(), block));
        part.into_destination().copy_from_slice(&output);
        *block = if DECRYPT { input } else { output };
    }
    for feedback in tail {
        let Some(mut part) = data.take(1) else { return };
        let (input, output) = (part.source()[0], part.source()[0] ^ *feedback);
        (part.destination()[0], *feedback) = (output, if DECRYPT { input } else { output });
    }
}

/// Each byte takes a block, and then joins the window: as ciphertext in CFB8, or in OFB8 as its `KEYSTREAM`.
pub fn feed_back_bytes<const KEYSTREAM: bool>(cipher: Forward, window: &mut [u8], data: &mut [u8]) {
    let mut output = Register([0; MAX_BLOCK_LEN]);
    if let Ok(window) = <&mut [u8; 16]>::try_from(&mut *window) {
        // The window is shifted as one number and stored whole. Stored byte by byte, it would defeat store
        // forwarding when the kernel loads it.
        let mut bits = u128::from_le_bytes(*window);
        for byte in data {
            cipher.blocks(Buffers::apart(window, &mut output.0));
            *byte ^= output.0[0];
            bits = bits >> 8 | u128::from(if KEYSTREAM { output.0[0] } else { *byte }) << 120;
            *window = whole_block(bits);
        }
        return;
    }
    for byte in data {
        cipher.blocks(Buffers::apart(window, &mut output.0));
        *byte ^= output.0[0];
        window.copy_within(1.., 0);
        window[window.len() - 1] = if KEYSTREAM { output.0[0] } else { *byte };
    }
}
