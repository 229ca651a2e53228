//! The caller's memory, checked before Rust gets references to it.

use crate::Status;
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
    /// The region must be readable, and stay unchanged, for as long as the slice is used.
    pub unsafe fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the pointer is not null and the length fits; the caller vouches for the rest.
        unsafe { core::slice::from_raw_parts(self.start(), self.len) }
    }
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
