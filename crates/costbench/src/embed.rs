//! costbench inside an app, which has no terminal and no signals. `include/costbench.h` declares the C entries.
#![allow(unsafe_code)]

use crate::console::{interrupt, progress};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, PoisonError};

/// How a run inside an app ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The exit status. A cancelled run has 1.
    pub status: u8,
    /// What would have gone to standard output.
    pub report: String,
    /// What would have gone to standard error: warnings, a file's cost, and the cause of a failure.
    pub messages: String,
}

/// Runs a command, without the program's name. Between samples it calls `observer` on this thread with the fraction
/// that is done, and stops early if that returns false. Runs take turns, because they would disturb each other.
pub fn run_embedded(arguments: &[String], observer: impl FnMut(f64) -> bool + 'static) -> Outcome {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    interrupt::EMBEDDED.store(true, SeqCst);
    progress::plan(0);
    progress::OBSERVER.set(Some(Box::new(observer)));
    let run = || {
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let line = ["costbench"].into_iter().chain(arguments.iter().map(String::as_str));
        (crate::cli::run(line, &mut out, &mut err), out, err)
    };
    let (status, out, err) = std::panic::catch_unwind(run).unwrap_or((
        1,
        Vec::new(),
        b"costbench: internal error\n".to_vec(),
    ));
    progress::OBSERVER.set(None);
    interrupt::set_requested(false);
    let [report, messages] =
        [out, err].map(|bytes| String::from_utf8_lossy(&bytes).replace('\0', ""));
    Outcome { status, report, messages }
}

// SAFETY: this is its signature in every C library.
unsafe extern "C" {
    fn strdup(text: *const c_char) -> *mut c_char;
}

fn to_c(text: String) -> *mut c_char {
    // SAFETY: the argument is a C string.
    unsafe { strdup(CString::new(text).unwrap_or_default().as_ptr()) }
}

type Observer = unsafe extern "C" fn(context: *mut c_void, fraction: f64) -> bool;

/// # Safety
/// `arguments` must point to `count` C strings, and `observer` must be safe to call with `context`.
unsafe fn run_from_c(
    count: c_int,
    arguments: *const *const c_char,
    observer: Option<Observer>,
    context: *mut c_void,
) -> Outcome {
    let argument = |index| {
        // SAFETY: the caller vouches for the strings, and null is checked before each use.
        let text = unsafe {
            CStr::from_ptr(arguments.as_ref().and_then(|_| (*arguments.add(index)).as_ref())?)
        };
        Some(text.to_string_lossy().into_owned())
    };
    match usize::try_from(count)
        .ok()
        .and_then(|count| (0..count).map(argument).collect::<Option<Vec<_>>>())
    {
        Some(all) => {
            // SAFETY: the caller vouches for the observer.
            let tell =
                move |fraction| observer.is_none_or(|tell| unsafe { tell(context, fraction) });
            run_embedded(&all, tell)
        }
        None => Outcome {
            status: 2,
            report: String::new(),
            messages: "costbench: an argument is missing\n".into(),
        },
    }
}

/// # Safety
/// As `run_from_c`, and `report` must be null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn costbench_run(
    count: c_int,
    arguments: *const *const c_char,
    report: *mut *mut c_char,
) -> c_int {
    // SAFETY: the caller vouches for it.
    let Some(output) = (unsafe { report.as_mut() }) else { return 2 };
    // SAFETY: the caller's promise is the same.
    let Outcome { status, report, messages } =
        unsafe { run_from_c(count, arguments, None, std::ptr::null_mut()) };
    // A report has its warnings inside it, and text after it would spoil JSON.
    *output = to_c(if status == 0 && !report.is_empty() { report } else { report + &messages });
    status.into()
}

/// # Safety
/// As `run_from_c`, and `report` and `messages` must be null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn costbench_run_observed(
    count: c_int,
    arguments: *const *const c_char,
    observer: Option<Observer>,
    context: *mut c_void,
    report: *mut *mut c_char,
    messages: *mut *mut c_char,
) -> c_int {
    if report.is_null() || messages.is_null() {
        return 2;
    }
    // SAFETY: the caller vouches for all of these, and neither output is null.
    unsafe {
        let outcome = run_from_c(count, arguments, observer, context);
        report.write(to_c(outcome.report));
        messages.write(to_c(outcome.messages));
        outcome.status.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // SAFETY: this is its signature in every C library.
    unsafe extern "C" {
        fn free(memory: *mut c_char);
    }

    fn call(arguments: &[*const c_char]) -> (c_int, String) {
        let mut report = std::ptr::null_mut();
        // SAFETY: the arguments are literals or null, and the report is freed once, after its use.
        unsafe {
            let status = costbench_run(arguments.len() as c_int, arguments.as_ptr(), &mut report);
            let text = CStr::from_ptr(report).to_string_lossy().into_owned();
            free(report);
            (status, text)
        }
    }

    #[test]
    fn returns_the_report_or_the_error() {
        let (status, report) = call(&[c"run", c"--samples=3", c"--format=json"].map(CStr::as_ptr));
        assert_eq!(
            (status, crate::Record::parse(report.as_bytes()).unwrap().measurements.len()),
            (0, 1)
        );
        let (status, report) = call(&[c"run", c"--cipher=sed"].map(CStr::as_ptr));
        assert!(status == 2 && report.contains("Did you mean seed?"));
        let (status, report) = call(&[c"recommend", c"--for=sectors"].map(CStr::as_ptr));
        assert!(status == 0 && report.contains("Disk sectors"), "{report}");
        assert_eq!(call(&[std::ptr::null()]).0, 2);
    }

    #[test]
    fn an_observer_sees_progress_and_can_cancel() {
        let run = |stop_at: f64| {
            let (sender, seen) = std::sync::mpsc::channel();
            let arguments = ["run", "--samples=9", "--format=json"].map(String::from);
            let outcome =
                run_embedded(&arguments, move |done| sender.send(done).is_ok() && done < stop_at);
            (outcome, seen.try_iter().collect::<Vec<_>>())
        };
        let (cancelled, seen) = run(0.5);
        assert_eq!((cancelled.status, seen.last()), (1, Some(&0.5)));
        assert!(
            cancelled.messages.contains("interrupted") && cancelled.report.contains("median_ns")
        );
        let (whole, seen) = run(2.0);
        assert!(whole.status == 0 && seen.is_sorted() && seen.last() == Some(&1.0));
        assert_eq!(whole.messages.contains("debug build"), cfg!(debug_assertions));
    }
}
