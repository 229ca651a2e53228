//! Signals, handled where they arrive.
//!
//! Ctrl-C also ends the program that feeds our pipe, and that looks like the end of the input. A
//! thread woken by the signal would race the commit of a cut-off file. A handler that exits by
//! itself cannot lose: the interrupted code never runs again. So it takes no lock and no memory.
#![allow(unsafe_code)]

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sighandler_t};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
use std::ffi::CString;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

/// A list that only grows, which the handler can walk at any moment.
struct Unfinished(CString, OnceLock<Box<Unfinished>>);

static UNFINISHED: OnceLock<Box<Unfinished>> = OnceLock::new();
static TERMINAL: OnceLock<(File, Termios)> = OnceLock::new();

pub fn install_handler() {
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        replace_default(signal, stop as extern "C" fn(c_int) as sighandler_t);
    }
    // Past a limit on file size, the write should fail and say so.
    replace_default(SIGXFSZ, SIG_IGN);
}

/// Leaves alone a signal that is ignored, as under `nohup`, or that has a handler.
fn replace_default(signal: c_int, handler: sighandler_t) {
    // SAFETY: zeros are a valid `sigaction`, the pointers are valid or null, and both callers'
    // handlers are async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        if action.sa_sigaction == SIG_DFL {
            (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_RESTART);
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn stop(_: c_int) {
    if !super::is_fatal() {
        return;
    }
    for Unfinished(path, _) in
        std::iter::successors(UNFINISHED.get(), |entry| entry.1.get()).map(Box::as_ref)
    {
        let _ = rustix::fs::unlink(path.as_c_str());
    }
    if let Some((terminal, settings)) = TERMINAL.get() {
        let _ = tcsetattr(terminal, OptionalActions::Now, settings);
    }
    // A reader that has stalled must not keep the process alive.
    let stderr = rustix::stdio::stderr();
    if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) == Ok(1) {
        let _ = rustix::io::write(stderr, super::MESSAGE);
    }
    // SAFETY: it has no preconditions, and is async-signal-safe.
    unsafe { libc::_exit(1) }
}

/// Call it before the file exists. A name with a NUL never will.
pub fn remove_on_exit(path: &Path) {
    let Ok(path) = CString::new(path.as_os_str().as_bytes()) else { return };
    let mut slot = &UNFINISHED;
    loop {
        let entry = slot.get_or_init(|| Box::new(Unfinished(path.clone(), OnceLock::new())));
        if entry.0 == path {
            return;
        }
        slot = &entry.1;
    }
}

/// Call it before turning echo off, so that a signal turns it on again.
pub fn remember_terminal() {
    if let Ok(terminal) = File::open("/dev/tty")
        && let Ok(settings) = tcgetattr(&terminal)
    {
        let _ = TERMINAL.set((terminal, settings));
    }
}
