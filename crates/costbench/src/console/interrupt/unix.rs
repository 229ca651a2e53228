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
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// A list that only grows, which the handler can walk at any moment.
struct Unfinished {
    path: CString,
    is_wanted: &'static AtomicBool,
    next: OnceLock<Box<Unfinished>>,
}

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
    let entries = std::iter::successors(UNFINISHED.get(), |entry| entry.next.get());
    for entry in entries.filter(|entry| entry.is_wanted.load(SeqCst)) {
        let _ = rustix::fs::unlink(entry.path.as_c_str());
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

pub fn remove_on_exit(path: &Path, is_wanted: &'static AtomicBool) {
    let path = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
    let (mut slot, mut entry) =
        (&UNFINISHED, Box::new(Unfinished { path, is_wanted, next: OnceLock::new() }));
    while let Err(refused) = slot.set(entry) {
        (slot, entry) = (&slot.wait().next, refused);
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
