//! Many CBC messages in one call.

use crate::buffers::{Data, deliver, extent};
use crate::context::Context;
use crate::keyed::ciphertext_len;
use crate::status::{Refusal, Status};
use blockciphers::AnyMode;

/// How many messages the library is handed at once. Several times its lanes, so that they stay full.
const GROUP: usize = 128;

/// Encrypts `count` messages in CBC, side by side, which is several times faster than one by one.
///
/// The messages lie end to end in `input`, and `lengths` has the length of each. `ivs` has one block for
/// each. The ciphertexts lie end to end in `output`, each as long as `blockciphers_ciphertext_len` says.
/// The rules of `blockciphers_encrypt` for `output` apply, but a block more for each message may be needed. If a message is
/// refused, nothing is written.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_encrypt_batch(
    context: *const Context,
    ivs: *const u8,
    ivs_len: usize,
    lengths: *const usize,
    count: usize,
    input: *const u8,
    input_len: usize,
    output: *mut u8,
    output_capacity: usize,
    output_len: *mut usize,
) -> Status {
    let lengths = (lengths.cast(), count.saturating_mul(size_of::<usize>()));
    let (others, output) = ([(ivs, ivs_len), lengths, extent(context)], (output, output_capacity));
    // SAFETY: the caller vouches for all of this memory, and `deliver` keeps the output off the rest.
    unsafe {
        deliver(others, (input, input_len), output, output_len, |[ivs, lengths, _], mut ends| {
            let lengths =
                lengths.bytes().as_chunks().0.iter().map(|len| usize::from_ne_bytes(*len));
            let keyed = Context::keyed(context)?;
            let total = check(keyed, ivs.len, lengths.clone(), input_len)?;
            encrypt(keyed, ivs.bytes(), lengths, ends.lend(total)?, total).map(|()| total)
        })
    }
}

/// Returns the length of all the ciphertexts.
fn check(
    keyed: &AnyMode,
    ivs_len: usize,
    lengths: impl ExactSizeIterator<Item = usize>,
    mut input_len: usize,
) -> Result<usize, Status> {
    // This refuses every other mode.
    keyed.encrypt_batch(&mut [])?;
    if lengths.len().checked_mul(keyed.cipher().block_len()) != Some(ivs_len) {
        return Err(Status::IvLength);
    }
    let mut total = 0_usize;
    for len in lengths {
        input_len = input_len.checked_sub(len).ok_or(Status::DataLength)?;
        let padded = ciphertext_len(keyed, len)?;
        let sum =
            total.checked_add(padded).filter(|_| padded.is_multiple_of(keyed.cipher().block_len()));
        total = sum.ok_or(Status::DataLength)?;
    }
    if input_len == 0 { Ok(total) } else { Err(Status::DataLength) }
}

/// In place, the input first moves to the end of the `total`, so that padding never catches up with it.
fn encrypt(
    keyed: &AnyMode,
    ivs: &[u8],
    lengths: impl Iterator<Item = usize> + Clone,
    data: Data,
    total: usize,
) -> Result<(), Refusal> {
    let (apart, output, mut read) = match data {
        Data::Apart(input, output) => (Some(input), output, 0),
        Data::InPlace(buffer, len) => {
            buffer.copy_within(..len, total - len);
            (None, buffer, total - len)
        }
    };
    let mut written = 0;
    for len in lengths.clone() {
        match apart {
            Some(input) => output[written..][..len].copy_from_slice(&input[read..][..len]),
            None => output.copy_within(read..read + len, written),
        }
        written +=
            keyed.padding().pad(&mut output[written..], len, keyed.cipher().block_len())?.len();
        read += len;
    }
    let (mut rest, mut waiting) =
        (output, ivs.chunks(keyed.cipher().block_len()).zip(lengths).peekable());
    while waiting.peek().is_some() {
        let mut group: [(&[u8], &mut [u8]); GROUP] = core::array::from_fn(|_| Default::default());
        let mut count = 0;
        for (slot, (iv, len)) in group.iter_mut().zip(&mut waiting) {
            (slot.1, rest) = rest.split_at_mut(ciphertext_len(keyed, len)?);
            (slot.0, count) = (iv, count + 1);
        }
        keyed.encrypt_batch(&mut group[..count])?;
    }
    Ok(())
}
