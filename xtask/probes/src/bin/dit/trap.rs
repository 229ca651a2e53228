//! Sees the DIT bit from inside a call: the secret lies in a page that faults at its first use.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};

const PAGE: usize = 64 << 10;
const DIT: u64 = 1 << 24;
const UNTOUCHED: u64 = u64::MAX;

static START: AtomicPtr<libc::c_void> = AtomicPtr::new(std::ptr::null_mut());
static STATE_AT_FAULT: AtomicU64 = AtomicU64::new(UNTOUCHED);

#[repr(C, align(65536))]
struct Page([u8; PAGE]);

extern "C" fn on_fault(_: i32, _: *mut libc::siginfo_t, context: *mut libc::ucontext_t) {
    // SAFETY: the kernel passes a context, and the page is ours.
    unsafe {
        STATE_AT_FAULT.store((*context).uc_mcontext.pstate, Relaxed);
        libc::mprotect(START.load(Relaxed), PAGE, libc::PROT_READ | libc::PROT_WRITE);
    }
}

pub fn cpu_has_bit() -> bool {
    let features: u64;
    // SAFETY: Linux answers for this register on every CPU.
    unsafe { std::arch::asm!("mrs {}, id_aa64pfr0_el1", out(reg) features) };
    features >> 48 & 0xf != 0
}

/// Reports the bit as Linux does. qemu 7 emulates it, but leaves it out of this answer.
#[unsafe(no_mangle)]
extern "C" fn getauxval(kind: libc::c_ulong) -> libc::c_ulong {
    unsafe extern "C" {
        safe fn __getauxval(kind: libc::c_ulong) -> libc::c_ulong;
    }
    __getauxval(kind) | if kind == libc::AT_HWCAP && cpu_has_bit() { libc::HWCAP_DIT } else { 0 }
}

pub fn bit_is_set() -> bool {
    let mut state = 0_u64;
    if cpu_has_bit() {
        // SAFETY: the register was detected.
        unsafe { std::arch::asm!("mrs {}, s3_3_c4_c2_5", out(reg) state) };
    }
    state & DIT != 0
}

/// Whether the bit was set when `work` first touched its bytes, or `None` if it never did.
pub fn set_at_first_touch(work: &mut dyn FnMut(&mut [u8])) -> Option<bool> {
    let mut page = Box::new(Page(std::array::from_fn(|index| index as u8)));
    START.store(page.0.as_mut_ptr().cast(), Relaxed);
    STATE_AT_FAULT.store(UNTOUCHED, Relaxed);
    // SAFETY: zeros are a valid `sigaction`, and the handler gives the page back before any access ends.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (on_fault as *const () as usize, libc::SA_SIGINFO);
        libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
        libc::mprotect(START.load(Relaxed), PAGE, libc::PROT_NONE);
        work(&mut page.0[..256]);
        libc::mprotect(START.load(Relaxed), PAGE, libc::PROT_READ | libc::PROT_WRITE);
    }
    Some(STATE_AT_FAULT.load(Relaxed))
        .filter(|&state| state != UNTOUCHED)
        .map(|state| state & DIT != 0)
}
