//! A Rust value inside memory that a C caller provides.

use crate::buffers::Region;
use crate::status::{Status, status};

#[repr(C)]
pub struct Sealed<T> {
    /// Its own address, scrambled, while it is live.
    seal: usize,
    value: T,
}

/// A C type that is only room for a value. Wiping it does not drop the value, so one that owns memory
/// must be emptied first.
pub trait Opaque: Sized {
    /// Its default holds no key.
    type Value: Default;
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
        // SAFETY: the place lies inside `this`, and only `build` writes the seal.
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

    /// Wipes it, and has `fill` build the value where it will live. After a failure it is left wiped.
    ///
    /// # Safety
    /// As `wipe`, and `fill` must not reach the memory in any other way.
    unsafe fn build(
        this: *mut Self,
        fill: impl FnOnce(&mut Self::Value) -> Result<(), Status>,
    ) -> Status {
        status(|| {
            let (region, (place, seal)) = (Region::of(this)?, Self::place(this));
            // SAFETY: `this` is writable and not null, and the place is aligned and inside it.
            unsafe {
                region.erase();
                (&raw mut (*place).value).write(Self::Value::default());
                fill(&mut (*place).value).inspect_err(|_| Self::wipe(this))?;
                (&raw mut (*place).seal).write(seal);
            }
            Ok(())
        })
    }

    /// Erases the value, and what using it left in this thread's registers and stack.
    ///
    /// # Safety
    /// `this` must be null or writable, and nothing else may be using it.
    unsafe fn wipe(this: *mut Self) {
        if let Ok(region) = Region::of(this) {
            // SAFETY: the caller vouches for the memory.
            unsafe { region.erase() }
        }
        blockciphers::erase_traces();
    }
}
