//! A keyed cipher and mode in the caller's memory, and the calls on it.

use crate::buffers::{Data, Region, deliver, extent};
use crate::keyed;
use crate::opaque::Opaque;
use crate::status::{Status, status};
use blockciphers::{AnyMode, Error};
use core::ffi::{c_char, c_void};
use core::ptr;

/// A keyed cipher and mode. Any number of threads may encrypt and decrypt with one at once.
/// It must stay where it was initialised: a copy is refused. Before any call but
/// `blockciphers_init` or `blockciphers_wipe`, it must have been initialised, wiped or zeroed.
#[repr(C)]
pub struct Context {
    opaque: [u64; 768],
}

impl Opaque for Context {
    type Value = Option<AnyMode>;
    const KIND: usize = 0x6263_6970;
}

impl Context {
    /// # Safety
    /// As [`Opaque::get`].
    pub(crate) unsafe fn keyed<'a>(this: *const Self) -> Result<&'a AnyMode, Status> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::get(this) }?.as_ref().ok_or(Status::BadContext)
    }
}

/// Expands a key. The names are this header's constants, or the same strings in either case.
/// A null `padding` means none, and a null `backend` the fastest constant-time one.
/// After a failure the context holds no key.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_init(
    context: *mut Context,
    cipher: *const c_char,
    mode: *const c_char,
    padding: *const c_char,
    backend: *const c_char,
    key: *const u8,
    key_len: usize,
) -> Status {
    // SAFETY: the caller vouches for all of this memory. The names are read first, and the key is
    // borrowed only if it lies outside the context.
    unsafe {
        let recipe = keyed::recipe(cipher, mode, padding, backend);
        Context::build(context, |slot| {
            let key = Region::new(key, key_len)?;
            Region::of(context)?.check_apart(&[key])?;
            keyed::expand(slot, recipe?, key.bytes()).map(drop)
        })
    }
}

/// Sets the length of GCM's or CCM's tag, which starts as 16 bytes. GCM takes 4, 8 and 12 to 16, and CCM
/// the even numbers from 4 to 16.
///
/// # Safety
/// `context` must be null or valid, and no other call may be using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_set_tag_len(context: *mut Context, tag_len: usize) -> Status {
    // SAFETY: the caller vouches for the context.
    let keyed = unsafe { Context::get_mut(context) };
    status(|| keyed::set_tag_len(keyed?.as_mut().ok_or(Status::BadContext)?, tag_len))
}

/// Erases the key, and what using it left in this thread's registers and stack. It is harmless on null,
/// and on a context that is already wiped.
///
/// # Safety
/// `context` must be null or writable, and no other call may be using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_wipe(context: *mut Context) {
    // SAFETY: the caller's promise is the same.
    unsafe { Context::wipe(context) }
}

/// Zeroes any memory, in a way that no compiler removes. It is for the caller's own copies of secrets.
/// Like `blockciphers_wipe`, it also erases this thread's registers and stack.
///
/// # Safety
/// `memory` must be null, or writable for `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_erase(memory: *mut c_void, len: usize) {
    if let Ok(region) = Region::new(memory, len) {
        // SAFETY: the caller vouches for the memory.
        unsafe { region.erase() }
    }
    blockciphers::erase_traces();
}

/// The name of the backend that runs, as a static string; or null for a bad context.
///
/// # Safety
/// `context` must be null, or initialised, wiped or zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_backend(context: *const Context) -> *const c_char {
    // SAFETY: the caller vouches for the context.
    unsafe { Context::keyed(context) }
        .map_or(ptr::null(), |keyed| crate::names::backend(keyed.backend()))
}

/// The length of a message's ciphertext, with its padding or tag. It is `SIZE_MAX` for a bad context, or
/// if it overflows.
///
/// # Safety
/// `context` must be null, or initialised, wiped or zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_ciphertext_len(context: *const Context, len: usize) -> usize {
    // SAFETY: the caller vouches for the context.
    unsafe { Context::keyed(context) }
        .and_then(|keyed| keyed::ciphertext_len(keyed, len))
        .unwrap_or(usize::MAX)
}

/// Encrypts a whole message, and sets `*output_len`. GCM, CCM and GCM-SIV append a tag, and only they
/// take `aad`.
///
/// `iv` is empty for ECB and usually for key wrap, and is the tweak for XTS, Adiantum and HCTR2. `output` may
/// equal `input`, but may not overlap anything otherwise. If it is too small, `*output_len` says how
/// much is needed; `input_len + 64` is always enough.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_encrypt(
    context: *const Context,
    iv: *const u8,
    iv_len: usize,
    aad: *const u8,
    aad_len: usize,
    input: *const u8,
    input_len: usize,
    output: *mut u8,
    output_capacity: usize,
    output_len: *mut usize,
) -> Status {
    let buffers = [(iv, iv_len), (aad, aad_len), (input, input_len)];
    // SAFETY: the caller's promise is the same.
    unsafe { apply(context, true, buffers, (output, output_capacity), output_len) }
}

/// Decrypts a whole message, by the rules of `blockciphers_encrypt`.
///
/// `output` needs room for the plaintext. In KWP that includes its padding, and in place all but a tag.
/// `input_len` bytes are always enough. After a failure it holds no plaintext.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_decrypt(
    context: *const Context,
    iv: *const u8,
    iv_len: usize,
    aad: *const u8,
    aad_len: usize,
    input: *const u8,
    input_len: usize,
    output: *mut u8,
    output_capacity: usize,
    output_len: *mut usize,
) -> Status {
    let buffers = [(iv, iv_len), (aad, aad_len), (input, input_len)];
    // SAFETY: the caller's promise is the same.
    unsafe { apply(context, false, buffers, (output, output_capacity), output_len) }
}

/// # Safety
/// Each pointer must be null, or valid for its type or length.
unsafe fn apply(
    context: *const Context,
    encrypt: bool,
    [iv, aad, input]: [(*const u8, usize); 3],
    output: (*mut u8, usize),
    output_len: *mut usize,
) -> Status {
    // SAFETY: the caller vouches for all of this memory, and `deliver` keeps the output off the rest.
    unsafe {
        deliver([iv, aad, extent(context)], input, output, output_len, |[iv, aad, _], mut ends| {
            let (keyed, is_apart) = (Context::keyed(context)?, !ends.is_in_place());
            let apply =
                |data: &mut Data| keyed::apply(keyed, encrypt, iv.bytes(), aad.bytes(), data);
            let most = if encrypt { keyed::ciphertext_len(keyed, input.1)? } else { input.1 };
            let result = if encrypt || keyed.mode().has_tag() {
                let tag_len = if encrypt { 0 } else { keyed::ciphertext_len(keyed, 0)? };
                apply(&mut ends.lend(most.saturating_sub(tag_len))?)
            } else if is_apart {
                // Only the padding tells the plaintext's length, so a call with no room asks for it.
                match apply(&mut ends.lend(0)?) {
                    Err(Error::BufferTooSmall { needed, .. }) => apply(&mut ends.lend(needed)?),
                    ended => ended,
                }
            } else {
                apply(&mut ends.lend(most)?)
            };
            if is_apart && result.is_err() {
                // What the output held before must not be taken for a result.
                ends.lend(most.min(output.1))?;
            }
            Ok(result?)
        })
    }
}
