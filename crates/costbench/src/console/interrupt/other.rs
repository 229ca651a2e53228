//! Console events, which Windows delivers on a thread of their own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

static UNFINISHED: Mutex<Vec<(PathBuf, &AtomicBool)>> = Mutex::new(Vec::new());

pub fn install_handler() {
    // This fails only if a handler is already set, which then stays.
    let _ = ctrlc::set_handler(|| {
        if super::is_fatal() {
            let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
            for (path, _) in unfinished.iter().filter(|(_, is_wanted)| is_wanted.load(SeqCst)) {
                let _ = std::fs::remove_file(path);
            }
            let _ = std::io::stderr().write_all(super::MESSAGE);
            std::process::exit(1);
        }
    });
}

pub fn remove_on_exit(path: &Path, is_wanted: &'static AtomicBool) {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).push((path.into(), is_wanted));
}

/// The shell resets the console's mode by itself.
pub fn remember_terminal() {}
