//! A Rust value inside memory that a C caller provides.

use crate::buffers::Region;
use crate::status::{Status, status};

#[repr(C)]
pub struct Sealed<T> {
    /// Its own address, scrambled, while it is live.
    seal: usize,
    value: T,
}

/// A C type that is only room for a value. The value owns nothing outside itself.
pub trait Opaque: Sized {
    type Value;
    /// Scrambles the seal, so that one type is never taken for another.
    const KIND: usize;

    /// The first aligned place, and the seal that belongs there.
    fn place(this: *const Self) -> (*mut Sealed<Self::Value>, usize) {
        let alignment = const {
            let alignment = align_of::<Sealed<Self::Value>>();
            assert!(size_of::<Sealed<Self::Value>>() + alignment <= size_of::<Self>());
            alignment
        };
        let place = this.cast_mut().map_addr(|address| address.next_multiple_of(alignment));
        (place.cast(), place.addr() ^ Self::KIND)
    }

    /// # Safety
    /// `this` must be null, or initialised, wiped or zeroed.
    unsafe fn live(this: *const Self) -> Result<*mut Self::Value, Status> {
        Region::of(this)?;
        let (place, seal) = Self::place(this);
        // SAFETY: the place lies inside `this`, and only `replace` writes the seal.
        unsafe { ((*place).seal == seal).then_some(&raw mut (*place).value) }
            .ok_or(Status::BadContext)
    }

    /// # Safety
    /// As `live`, and it must not be written while the result is used.
    unsafe fn get<'a>(this: *const Self) -> Result<&'a Self::Value, Status> {
        // SAFETY: a live value is initialised.
        unsafe { Ok(&*Self::live(this)?) }
    }

    /// # Safety
    /// As `live`, and nothing else may use it while the result is used.
    unsafe fn get_mut<'a>(this: *mut Self) -> Result<&'a mut Self::Value, Status> {
        // SAFETY: a live value is initialised.
        unsafe { Ok(&mut *Self::live(this)?) }
    }

    /// Wipes it, and then stores the value if there is one.
    ///
    /// # Safety
    /// As `wipe`.
    unsafe fn replace(this: *mut Self, value: Result<Self::Value, Status>) -> Status {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::wipe(this) };
        status(|| {
            let (value, _, (place, seal)) = (value?, Region::of(this)?, Self::place(this));
            // SAFETY: `this` is not null, and the place is aligned and inside it.
            unsafe { place.write(Sealed { seal, value }) };
            Ok(())
        })
    }

    /// # Safety
    /// `this` must be null or writable, and nothing else may be using it.
    unsafe fn wipe(this: *mut Self) {
        if let Ok(region) = Region::of(this) {
            // SAFETY: the caller vouches for the memory.
            unsafe { region.erase() }
        }
    }
}
