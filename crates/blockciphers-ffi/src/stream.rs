//! A message in pieces.

use crate::buffers::{Region, deliver, extent};
use crate::context::Context;
use crate::keyed;
use crate::opaque::Opaque;
use crate::status::{Status, status};
use blockciphers::{AnyStream, Error, Purpose};

/// One message in pieces of any length, for one thread at a time. It has its own copy of the key, so
/// it may outlive its context. Like a context it must not move, and must be started, wiped or zeroed.
#[repr(C)]
pub struct Stream {
    opaque: [u64; 512],
}

impl Opaque for Stream {
    type Value = Option<AnyStream>;
    const KIND: usize = 0x7374_726d;
}

impl Stream {
    /// # Safety
    /// As [`Opaque::get_mut`].
    unsafe fn started<'a>(this: *mut Self) -> Result<&'a mut AnyStream, Status> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::get_mut(this) }?.as_mut().ok_or(Status::BadContext)
    }
}

/// Starts to encrypt a message in pieces. XTS, Adiantum, HCTR2, CCM, GCM-SIV and key wrap need the
/// whole message, and are refused.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_encryptor(
    stream: *mut Stream,
    context: *const Context,
    iv: *const u8,
    iv_len: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe { start(stream, context, (iv, iv_len), Purpose::Encrypt) }
}

/// Starts to decrypt a message in pieces, in a mode without a tag.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_decryptor(
    stream: *mut Stream,
    context: *const Context,
    iv: *const u8,
    iv_len: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe { start(stream, context, (iv, iv_len), Purpose::Decrypt) }
}

/// As `blockciphers_decryptor`, for GCM too. Until `blockciphers_stream_finish` succeeds, THE PLAINTEXT
/// MAY BE AN ATTACKER'S. Keep it where nothing acts on it.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_unverified_decryptor(
    stream: *mut Stream,
    context: *const Context,
    iv: *const u8,
    iv_len: usize,
) -> Status {
    // SAFETY: the caller's promise is the same.
    unsafe { start(stream, context, (iv, iv_len), Purpose::DecryptUnverified) }
}

/// # Safety
/// Each pointer must be null, or valid for its type or length.
unsafe fn start(
    stream: *mut Stream,
    context: *const Context,
    (iv, iv_len): (*const u8, usize),
    purpose: Purpose,
) -> Status {
    // SAFETY: the caller vouches for all of this memory, and the rest is borrowed only if it lies outside
    // the stream.
    unsafe {
        Stream::build(stream, |slot| {
            let iv = Region::new(iv, iv_len)?;
            Region::of(stream)?.check_apart(&[iv, Region::of(context)?])?;
            Ok(Context::keyed(context)?.stream_in(slot, purpose, iv.bytes()).map(drop)?)
        })
    }
}

/// Adds to GCM's associated data, all of which comes before the message.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_stream_associate(
    stream: *mut Stream,
    aad: *const u8,
    aad_len: usize,
) -> Status {
    status(|| {
        let aad = Region::new(aad, aad_len)?;
        Region::of(stream)?.check_apart(&[aad])?;
        // SAFETY: the caller vouches for both, and they are apart.
        unsafe { Ok(Stream::started(stream)?.associate(aad.bytes())?) }
    })
}

/// Moves to `offset` bytes from the start of the message, in any of the CTR modes.
///
/// # Safety
/// `stream` must be null or valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_stream_seek(stream: *mut Stream, offset: u64) -> Status {
    // SAFETY: the caller vouches for the stream.
    status(|| Ok(unsafe { Stream::started(stream) }?.seek(offset)?))
}

/// Takes the next piece, with the rules of `blockciphers_encrypt` for `output`. The stream holds back
/// what it cannot yet handle, so `*output_len` may be more or less than `input_len`. After a failure the
/// stream is as it was.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_stream_update(
    stream: *mut Stream,
    input: *const u8,
    input_len: usize,
    output: *mut u8,
    output_capacity: usize,
    output_len: *mut usize,
) -> Status {
    let (input, output) = ((input, input_len), (output, output_capacity));
    // SAFETY: the caller vouches for all of this memory, and both buffers are kept off the stream.
    unsafe {
        deliver([extent(stream)], input, output, output_len, |[whole], mut ends| {
            whole.check_apart(&[Region::new(input.0, input_len)?])?;
            let stream = Stream::started(stream)?;
            let mut data = ends.lend(stream.update_len(input_len))?;
            Ok(keyed::update(stream, &mut data)?)
        })
    }
}

/// Ends the message, and writes its last blocks or its tag: 128 bytes are always enough. When decrypting,
/// this checks the padding or the tag. The stream is then wiped, unless the buffers were refused.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_stream_finish(
    stream: *mut Stream,
    output: *mut u8,
    output_capacity: usize,
    output_len: *mut usize,
) -> Status {
    let (input, output) = ((core::ptr::null(), 0), (output, output_capacity));
    // SAFETY: the caller vouches for all of this memory, and `deliver` keeps the output off the stream.
    unsafe {
        deliver([extent(stream)], input, output, output_len, |_, mut ends| {
            let started = Stream::started(stream)?;
            let mut end = zeroize::Zeroizing::new([0; AnyStream::MAX_FINISH_LEN]);
            let result = started.finish(&mut end[..output_capacity.min(AnyStream::MAX_FINISH_LEN)]);
            if !matches!(result, Err(Error::BufferTooSmall { .. })) {
                Stream::wipe(stream);
            }
            let end = result?;
            ends.lend(end.len())?.into_output().copy_from_slice(end);
            Ok(end.len())
        })
    }
}

/// Erases the key of a stream that will not be finished. It is harmless on null, and on any other stream.
///
/// # Safety
/// `stream` must be null or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_stream_wipe(stream: *mut Stream) {
    // SAFETY: the caller's promise is the same.
    unsafe { Stream::wipe(stream) }
}
