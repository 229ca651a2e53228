//! `G` from four word tables.

use super::G;
use crate::arch::Buffers;
use crate::ciphers::seed::{MASKS, SBOXES};
use crate::word::OneLane;

static TABLES: [[u32; 256]; 4] = const_array![[0; 256]; 4, |byte| {
    const_array![0; 256, |x| u32::from_le_bytes([SBOXES[byte % 2][x]; 4]) & MASKS[byte]]
}];

#[derive(Clone, Copy)]
struct Tables;

impl G<u32> for Tables {
    const UNROLLED: usize = 8;

    #[inline(always)]
    fn apply<const N: usize>(self, words: [u32; N]) -> [u32; N] {
        array![N, |i| {
            let term = |byte: usize| TABLES[byte][usize::from((words[i] >> (8 * byte)) as u8)];
            (term(0) ^ term(3)) ^ (term(1) ^ term(2))
        }]
    }
}

pub fn finish_keys(keys: &mut [u8]) {
    super::finish_keys(OneLane, Tables, keys);
}

pub fn blocks(keys: &[u8], mut data: Buffers) {
    super::batches::<_, 2>(OneLane, Tables, keys, &mut data);
    super::batches::<_, 1>(OneLane, Tables, keys, &mut data);
}
