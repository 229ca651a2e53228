//! Ctrl-C: measurements stop early and keep their results; anything else stops at once, cleanly.

#[cfg_attr(not(unix), path = "other.rs")]
#[cfg_attr(unix, path = "unix.rs")]
mod system;

pub use system::remember_terminal;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

const MESSAGE: &[u8] = b"costbench: interrupted\n";

/// Inside an app, signals are the app's business.
pub static EMBEDDED: AtomicBool = AtomicBool::new(false);
static PATIENT: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// With `patient`, the first signal only makes [`requested`] true.
pub fn listen(patient: bool) {
    if !is_embedded() {
        PATIENT.store(patient, SeqCst);
        system::install_handler();
    }
}

pub fn is_embedded() -> bool {
    EMBEDDED.load(SeqCst)
}

pub fn requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// For an app, whose user cancels with a button and may then start another run.
pub fn set_requested(is_requested: bool) {
    REQUESTED.store(is_requested, SeqCst);
}

/// While it lives, a signal that ends the process removes its file first.
pub struct Removal(&'static AtomicBool);

pub fn remove_on_exit(path: &Path) -> Removal {
    let is_wanted = Box::leak(Box::new(AtomicBool::new(true)));
    system::remove_on_exit(path, is_wanted);
    Removal(is_wanted)
}

impl Drop for Removal {
    fn drop(&mut self) {
        self.0.store(false, SeqCst);
    }
}

/// Notes a signal, and says whether it must end the process.
fn is_fatal() -> bool {
    REQUESTED.swap(true, SeqCst) || !PATIENT.load(SeqCst)
}

/// Holds signals back while `work` runs, so that none falls between making a file and arranging its removal.
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: a set of signals is plain integers, and the calls write only to the two sets.
    unsafe {
        let [mut all, mut before]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        result
    }
    #[cfg(not(unix))]
    work()
}
