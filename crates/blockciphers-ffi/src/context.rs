//! A keyed cipher and mode in the caller's memory, and the calls on it.

use crate::buffers::{Region, name};
use crate::status::{Status, status};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
use core::ffi::c_char;
use core::ptr;

/// A keyed cipher and mode. Any number of threads may encrypt and decrypt with one at once.
/// It must stay where it was initialised: a copy is refused.
#[repr(C)]
pub struct Context {
    opaque: [u64; 768],
}

#[repr(C)]
pub(crate) struct State {
    /// Its own address, scrambled, while it is live.
    seal: usize,
    backend_name: [u8; 16],
    pub(crate) keyed: AnyMode,
}

const _: () = assert!(size_of::<State>() + align_of::<State>() <= size_of::<Context>());

impl State {
    /// The first aligned place in the context.
    fn within(context: *const Context) -> *mut Self {
        context
            .cast::<Self>()
            .cast_mut()
            .map_addr(|address| address.next_multiple_of(align_of::<Self>()))
    }

    fn seal(state: *const Self) -> usize {
        state.addr() ^ 0x6263_6970
    }

    /// # Safety
    /// `context` must be null or readable, and not be written while the result is used.
    pub(crate) unsafe fn get<'a>(context: *const Context) -> Result<&'a Self, Status> {
        Region::of(context)?;
        let state = Self::within(context);
        // SAFETY: the state lies inside the context, and only `blockciphers_init` writes the seal.
        unsafe {
            if (*state).seal == Self::seal(state) { Ok(&*state) } else { Err(Status::BadContext) }
        }
    }

    /// In place. Returns the result's length.
    pub(crate) fn apply(
        &self,
        encrypt: bool,
        iv: &[u8],
        aad: &[u8],
        buffer: &mut [u8],
        len: usize,
    ) -> Result<usize, Status> {
        let result = match encrypt {
            true => self.keyed.encrypt(iv, aad, buffer, len),
            false => {
                self.keyed.decrypt(iv, aad, buffer.get_mut(..len).ok_or(Status::BufferTooSmall)?)
            }
        };
        Ok(result?.len())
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
    let expand = || {
        let key = Region::new(key, key_len)?;
        Region::of(context)?.check_apart(&[key])?;
        // SAFETY: the caller vouches for the strings and the key.
        let (cipher, mode, padding, backend, key) = unsafe {
            (
                name(cipher, None)?,
                name(mode, None)?,
                name(padding, Some("none"))?,
                name(backend, Some("auto"))?,
                key.bytes(),
            )
        };
        let cipher = CipherInfo::from_name(cipher).ok_or(Status::UnknownCipher)?;
        let mode = Mode::from_name(mode).ok_or(Status::UnknownMode)?;
        let padding = Padding::from_name(padding).ok_or(Status::UnknownPadding)?;
        let backend = Backend::from_name(backend).ok_or(Status::UnknownBackend)?;
        Ok(AnyMode::new(cipher, mode, padding, key, backend)?)
    };
    let keyed: Result<AnyMode, Status> = expand();
    // SAFETY: the caller vouches for the context, and nothing borrows from it any more.
    unsafe { blockciphers_wipe(context) };
    status(|| {
        let (keyed, state, mut backend_name) = (keyed?, State::within(context), [0; 16]);
        backend_name
            .iter_mut()
            .zip(keyed.backend().name().bytes())
            .for_each(|(to, from)| *to = from);
        // SAFETY: `expand` found the context not null, and the state is aligned and inside it.
        unsafe { state.write(State { seal: State::seal(state), backend_name, keyed }) };
        Ok(())
    })
}

/// Erases the key. It is harmless on null, and on a context that is already wiped.
///
/// # Safety
/// `context` must be null or writable, and no other call may be using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_wipe(context: *mut Context) {
    if !context.is_null() {
        // SAFETY: the caller vouches for the context. The state owns nothing outside it.
        let bytes = unsafe {
            context.cast::<u8>().write_bytes(0, size_of::<Context>());
            &*context.cast::<[u8; size_of::<Context>()]>()
        };
        zeroize::optimization_barrier(bytes);
    }
}

/// The name of the backend that runs, which lasts as long as the key; or null for a bad context.
///
/// # Safety
/// `context` must be null or readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn blockciphers_backend(context: *const Context) -> *const c_char {
    // SAFETY: the caller vouches for the context.
    unsafe { State::get(context) }.map_or(ptr::null(), |state| state.backend_name.as_ptr().cast())
}

/// Encrypts a whole message, and sets `*output_len`. GCM appends a 16-byte tag.
///
/// `iv` is empty for ECB, and is the tweak for XTS and Adiantum. Only GCM takes `aad`. `output` may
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
    let buffers =
        [(iv, iv_len), (aad, aad_len), (input, input_len), (output.cast_const(), output_capacity)];
    // SAFETY: the caller's promise is the same.
    status(|| unsafe { apply(context, true, buffers, output_len) })
}

/// Decrypts a whole message, by the rules of `blockciphers_encrypt`.
///
/// `output` needs room for `input_len` bytes. After a failure it holds no plaintext.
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
    let buffers =
        [(iv, iv_len), (aad, aad_len), (input, input_len), (output.cast_const(), output_capacity)];
    // SAFETY: the caller's promise is the same.
    status(|| unsafe { apply(context, false, buffers, output_len) })
}

/// # Safety
/// Each pointer must be null, or valid for its type or length. The last buffer must be writable.
unsafe fn apply(
    context: *const Context,
    encrypt: bool,
    buffers: [(*const u8, usize); 4],
    output_len: *mut usize,
) -> Result<(), Status> {
    let [iv, aad, input, output] = buffers.map(|(start, len)| Region::new(start, len));
    let (iv, aad, input, output, whole_context) =
        (iv?, aad?, input?, output?, Region::of(context)?);
    let in_place = input.start() == output.start();
    Region::of(output_len)?.check_apart(&[whole_context, iv, aad, input, output])?;
    output.check_apart(&[whole_context, iv, aad, input][..if in_place { 3 } else { 4 }])?;
    // SAFETY: the caller vouches for all of this memory, and what is written overlaps nothing else.
    unsafe {
        output_len.write_unaligned(0);
        let state = State::get(context)?;
        let needed = if encrypt {
            state.keyed.ciphertext_len(input.len).ok_or(Status::DataLength)?
        } else {
            input.len
        };
        if needed > output.len {
            output_len.write_unaligned(needed);
            return Err(Status::BufferTooSmall);
        }
        ptr::copy(input.start(), output.start(), input.len);
        // The caller's buffer may be uninitialised, which a slice may not be.
        output.start().add(input.len).write_bytes(0, needed - input.len);
        let buffer = core::slice::from_raw_parts_mut(output.start(), needed);
        let result = state.apply(encrypt, iv.bytes(), aad.bytes(), buffer, input.len);
        // A failed encryption must not leave a copy of the plaintext where ciphertext is expected.
        output_len.write_unaligned(
            result.inspect_err(|_| buffer[..if in_place { 0 } else { needed }].fill(0))?,
        );
    }
    Ok(())
}
