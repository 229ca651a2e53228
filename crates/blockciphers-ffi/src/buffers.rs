//! The caller's memory, checked before Rust gets references to it.

use crate::status::{Refusal, Status, check_room, status};
use core::ffi::{CStr, c_char};
use core::ptr::NonNull;

#[derive(Clone, Copy)]
pub struct Region {
    start: NonNull<u8>,
    pub len: usize,
}

impl Region {
    /// An empty region may be null.
    pub fn new<T>(start: *const T, len: usize) -> Result<Self, Status> {
        let start =
            NonNull::new(start.cast::<u8>().cast_mut()).or((len == 0).then(NonNull::dangling));
        let start = start.ok_or(Status::NullPointer)?;
        let fits = len <= isize::MAX as usize && start.addr().checked_add(len).is_some();
        if fits { Ok(Self { start, len }) } else { Err(Status::DataLength) }
    }

    pub fn of<T>(value: *const T) -> Result<Self, Status> {
        Self::new(value, size_of::<T>())
    }

    pub fn start(self) -> *mut u8 {
        self.start.as_ptr()
    }

    pub fn check_apart(self, others: &[Self]) -> Result<(), Status> {
        let overlaps = |other: &Self| {
            let (a, b) = (self.start.addr().get(), other.start.addr().get());
            a.max(b) < (a + self.len).min(b + other.len)
        };
        if others.iter().any(overlaps) { Err(Status::Overlap) } else { Ok(()) }
    }

    /// # Safety
    /// The region must be writable.
    pub unsafe fn erase(self) {
        // SAFETY: the caller vouches for it, and it is written before it is borrowed.
        zeroize::optimization_barrier(unsafe {
            self.start().write_bytes(0, self.len);
            self.bytes()
        });
    }

    /// # Safety
    /// The region must be readable, and stay unchanged, for as long as the slice is used.
    pub unsafe fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the pointer is not null and the length fits; the caller vouches for the rest.
        unsafe { core::slice::from_raw_parts(self.start(), self.len) }
    }
}

/// An input, and room for its result.
pub enum Data<'a> {
    /// The input is this much of the start of the buffer.
    InPlace(&'a mut [u8], usize),
    Apart(&'a [u8], &'a mut [u8]),
}

impl<'a> Data<'a> {
    #[cfg(feature = "jni")]
    pub fn input(&self) -> &[u8] {
        match self {
            Self::InPlace(buffer, len) => &buffer[..*len],
            Self::Apart(input, _) => input,
        }
    }

    pub fn into_output(self) -> &'a mut [u8] {
        match self {
            Self::InPlace(output, _) | Self::Apart(_, output) => output,
        }
    }

    /// In place, the buffer is the longer of the two.
    ///
    /// # Safety
    /// Both must be initialised, `output` must be writable, and nothing else may use them meanwhile.
    pub unsafe fn new(input: Region, output: Region) -> Result<Self, Status> {
        let in_place = input.start == output.start;
        output.check_apart(&[input][..usize::from(!in_place)])?;
        // SAFETY: the caller vouches for the memory, and two slices are made only if they are apart.
        unsafe {
            let writable = |len| core::slice::from_raw_parts_mut(output.start(), len);
            Ok(match in_place {
                true => Self::InPlace(writable(input.len.max(output.len)), input.len),
                false => Self::Apart(input.bytes(), writable(output.len)),
            })
        }
    }
}

/// C's input, and its output, which may never have been written. Rust allows no `&mut [u8]` over such memory.
pub struct Ends {
    input: Region,
    output: Region,
}

impl Ends {
    pub fn is_in_place(&self) -> bool {
        self.input.start == self.output.start
    }

    /// Lends the input and the output's first `len` bytes. Those that the input does not fill are zeroed first.
    pub fn lend(&mut self, len: usize) -> Result<Data<'_>, Refusal> {
        check_room(self.output.len, len)?;
        let filled = if self.is_in_place() { self.input.len.min(len) } else { 0 };
        // SAFETY: only `deliver` makes one of these, and its caller vouches for both regions. They are the same or
        // apart, the zeros stay inside the output, and `&mut self` keeps this the only loan.
        unsafe {
            self.output.start().add(filled).write_bytes(0, len - filled);
            Ok(Data::new(self.input, Region { len, ..self.output })?)
        }
    }
}

/// The frame of every C function that has an output. It checks the buffers against each other and against
/// the `others` that `call` reads, and sets `*output_len` to what was written, or to what is needed.
///
/// # Safety
/// Each pointer must be null, or valid for its type or length.
pub unsafe fn deliver<const N: usize>(
    others: [(*const u8, usize); N],
    input: (*const u8, usize),
    output: (*mut u8, usize),
    output_len: *mut usize,
    call: impl FnOnce([Region; N], Ends) -> Result<usize, Refusal>,
) -> Status {
    status(|| {
        let mut regions = [Region::new(core::ptr::null::<u8>(), 0)?; N];
        for (region, (start, len)) in regions.iter_mut().zip(others) {
            *region = Region::new(start, len)?;
        }
        let (input, output) = (Region::new(input.0, input.1)?, Region::new(output.0, output.1)?);
        Region::of(output_len)?.check_apart(&[input, output])?;
        Region::of(output_len)?.check_apart(&regions)?;
        output.check_apart(&regions)?;
        // An input in place is written, even beyond a shorter output.
        input.check_apart(if input.start == output.start {
            &regions
        } else {
            core::slice::from_ref(&output)
        })?;
        let result = call(regions, Ends { input, output });
        // SAFETY: the caller vouches for it, and it overlaps nothing else.
        unsafe { output_len.write_unaligned(result.unwrap_or_else(|refusal| refusal.needed)) };
        result.map(drop).map_err(|refusal| refusal.status)
    })
}

/// A value's bytes, as `deliver` takes them.
pub fn extent<T>(value: *const T) -> (*const u8, usize) {
    (value.cast(), size_of::<T>())
}

/// A name, or `default` for null. One that is not UTF-8 matches nothing.
///
/// # Safety
/// `name` must be null or a C string.
pub unsafe fn name(name: *const c_char, default: Option<&str>) -> Result<&str, Status> {
    if name.is_null() {
        return default.ok_or(Status::NullPointer);
    }
    // SAFETY: the caller vouches for the string.
    Ok(unsafe { CStr::from_ptr(name) }.to_str().unwrap_or(""))
}
