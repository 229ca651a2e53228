//! Ctrl-C: measurements stop early and keep their results; anything else stops at once, cleanly.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

static REQUESTED: AtomicBool = AtomicBool::new(false);
/// Inside an app, signals are the app's business.
pub static EMBEDDED: AtomicBool = AtomicBool::new(false);
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// With `patient`, the first signal only makes [`requested`] true.
pub fn listen(patient: bool) {
    if EMBEDDED.load(Relaxed) {
        return;
    }
    // This fails only if a handler is already set, which then stays.
    let _ = ctrlc::set_handler(move || {
        if !patient || REQUESTED.swap(true, Relaxed) {
            let unfinished = unfinished_files();
            unfinished.iter().for_each(|path| drop(std::fs::remove_file(path)));
            eprintln!("costbench: interrupted");
            std::process::exit(1);
        }
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// The temporary files to remove before exiting. Holding the guard delays the exit.
pub fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
