//! What std would otherwise provide.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::null_mut;

// SAFETY: this is its signature in every C library.
unsafe extern "C" {
    safe fn abort() -> !;
}

/// Only files allocate.
#[global_allocator]
static HEAP: Malloc = Malloc;

struct Malloc;

// SAFETY: `posix_memalign` gives new memory of that size and alignment or fails, and `free` takes it back.
unsafe impl GlobalAlloc for Malloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (mut memory, alignment) = (null_mut(), layout.align().max(size_of::<usize>()));
        // SAFETY: the alignment is a power of two and a multiple of a pointer's size, as it must be.
        let failure = unsafe { libc::posix_memalign(&mut memory, alignment, layout.size()) };
        if failure == 0 { memory.cast() } else { null_mut() }
    }

    unsafe fn dealloc(&self, memory: *mut u8, _: Layout) {
        // SAFETY: the caller vouches that `alloc` gave it.
        unsafe { libc::free(memory.cast()) }
    }
}

/// Bad input never panics. If a bug does, nothing may unwind into the caller.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}

// The compiler's prebuilt division routines name a personality routine. They never unwind, so it is
// never called. It is weak, so that another Rust library in the program can bring the real one.
#[cfg(not(target_vendor = "apple"))]
core::arch::global_asm!(
    ".weak rust_eh_personality",
    ".hidden rust_eh_personality",
    "rust_eh_personality: .long 0",
);
#[cfg(target_vendor = "apple")]
core::arch::global_asm!(
    ".private_extern _rust_eh_personality",
    ".weak_definition _rust_eh_personality",
    "_rust_eh_personality: .long 0",
);
