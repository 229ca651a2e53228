//! CBC encryption of many messages side by side.

use super::Cbc;
use crate::arch::{DataIndependentTiming, Scratch, xor};
use crate::checks::{check_iv_len, check_whole_blocks};
use crate::engine::Forward;
use crate::error::Error;
use crate::key::Encrypt;
use crate::modes::shared::{SCRATCH_LEN, chain};

/// Enough to fill the widest kernel.
const LANES: usize = 32;
const WAYS: usize = 8;
/// Shorter messages are done before they could evict each other.
const STAGGERED_FROM: usize = 2048;

impl<C: Encrypt> Cbc<C> {
    /// Encrypts many messages in place, each given as its IV and its whole blocks. If one is refused,
    /// none is touched.
    ///
    /// One message is a chain of blocks that wait for each other. Blocks from different messages do
    /// not, so a batch is several times faster. Their lengths may differ.
    ///
    /// ```
    /// use blockciphers::{Cbc, Padding, Seed};
    ///
    /// # let (key, ivs) = ([1; 16], [[2; 16], [3; 16]]);
    /// let (mut first, mut second) = ([7; 64], [8; 64]);
    /// Cbc::encrypt_batch(Seed::new(&key), &mut [
    ///     (&ivs[0], Padding::Pkcs7.pad(&mut first, 40, 16)?),
    ///     (&ivs[1], Padding::Pkcs7.pad(&mut second, 5, 16)?),
    /// ])?;
    /// # Ok::<(), blockciphers::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::IvLength`] or [`Error::PartialBlock`] for a bad message, before any is changed.
    pub fn encrypt_batch(cipher: C, messages: &mut [(&[u8], &mut [u8])]) -> Result<(), Error> {
        for (iv, data) in &*messages {
            check_iv_len(iv, cipher.block_len()..=cipher.block_len())?;
            check_whole_blocks(data.len(), cipher.block_len())?;
        }
        let _timing = DataIndependentTiming::enable();
        encrypt(cipher.forward(), cipher.block_len(), messages);
        Ok(())
    }
}

/// Each lane has a message and its chaining block. When a message ends, the next takes its lane.
///
/// Long messages of one length, laid end to end, would all be in the same sets of the cache. So they
/// join [`WAYS`] at a time, each group eight blocks behind the last. That is two lines of the cache: the one in use, and
/// the next, which the CPU fetches early.
#[inline]
fn encrypt(cipher: Forward, len: usize, messages: &mut [(&[u8], &mut [u8])]) {
    let (width, mut scratch) = (LANES.min(SCRATCH_LEN / len), Scratch::<u8, SCRATCH_LEN>::new());
    let chains = scratch.zeroed(width.min(messages.len()) * len);
    let mut waiting = messages.iter_mut().filter(|(_, data)| !data.is_empty()).peekable();
    let (mut lanes, mut count): ([&mut [u8]; LANES], _) = (Default::default(), 0);
    loop {
        for (iv, data) in waiting.by_ref().take(WAYS.min(width - count)) {
            chains[count * len..][..len].copy_from_slice(iv);
            (lanes[count], count) = (data, count + 1);
        }
        let Some(mut distance) = lanes[..count].iter().map(|data| data.len()).min() else { return };
        if count < width && waiting.peek().is_some() {
            if distance < STAGGERED_FROM {
                continue;
            }
            distance = 8 * len;
        }
        if count == 1 {
            return chain::encrypt(cipher, &mut chains[..len], lanes[0].into());
        }
        let (active, chains_in_use) = (&mut lanes[..count], &mut chains[..count * len]);
        match (cipher.fused_unit(), len) {
            // The kernel always runs every lane, which a small core cannot do for free.
            #[cfg(target_pointer_width = "64")]
            (Some(unit), _) if count >= 4 => {
                let kernel = super::lanes::Lanes { messages: active, distance };
                crate::arch::Runs::run(unit, kernel, cipher.keys, chains_in_use.into());
            }
            // The common length gets a loop in which it is a constant.
            (_, 16) => advance(cipher, 16, chains_in_use, active, distance),
            _ => advance(cipher, len, chains_in_use, active, distance),
        }
        for lane in (0..count).rev() {
            lanes[lane] = &mut core::mem::take(&mut lanes[lane])[distance..];
            if lanes[lane].is_empty() {
                count -= 1;
                lanes.swap(lane, count);
                chains.copy_within(count * len..(count + 1) * len, lane * len);
            }
        }
    }
}

/// Encrypts the first `distance` bytes in every lane.
#[inline(always)]
fn advance(
    cipher: Forward,
    len: usize,
    chains: &mut [u8],
    lanes: &mut [&mut [u8]],
    distance: usize,
) {
    for (chain, data) in chains.chunks_exact_mut(len).zip(&*lanes) {
        xor(chain, &data[..len]);
    }
    for start in (0..distance).step_by(len) {
        cipher.blocks(&mut *chains);
        // Each message is read and written in one go. Messages of equal length can share cache sets, and would
        // evict each other between two visits.
        for (chain, data) in chains.chunks_exact_mut(len).zip(&mut *lanes) {
            let (block, later) = data[start..distance].split_at_mut(len);
            block.copy_from_slice(chain);
            if let Some(next) = later.get(..len) {
                xor(chain, next);
            }
        }
    }
}
