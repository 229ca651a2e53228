//! The C entry for systems that cannot run a command-line program. See `include/costbench.h`.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::atomic::Ordering::Relaxed;

// SAFETY: this is its signature in every C library.
unsafe extern "C" {
    fn strdup(text: *const c_char) -> *mut c_char;
}

/// # Safety
/// `arguments` must point to `count` C strings, and `report` must be null or writable.
#[unsafe(no_mangle)]
unsafe extern "C" fn costbench_run(
    count: c_int,
    arguments: *const *const c_char,
    report: *mut *mut c_char,
) -> c_int {
    // SAFETY: the caller vouches for both, and null is checked before each use.
    let (report, arguments) = unsafe {
        let argument = |index| {
            Some(CStr::from_ptr(arguments.as_ref().and_then(|_| (*arguments.add(index)).as_ref())?))
        };
        let all: Option<Vec<_>> = (0..count.max(0) as usize).map(argument).collect();
        (report.as_mut(), all.filter(|_| count >= 0))
    };
    let Some(report) = report else { return 2 };
    crate::interrupt::EMBEDDED.store(true, Relaxed);
    let run = || {
        let Some(arguments) = arguments else {
            return (2, b"costbench: an argument is missing\n".to_vec());
        };
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let status = crate::cli::run(
            [c"costbench"].iter().chain(&arguments).map(|text| text.to_string_lossy().into_owned()),
            &mut out,
            &mut err,
        );
        (status, if status == 0 { out } else { [out, err].concat() })
    };
    let (status, mut text) =
        std::panic::catch_unwind(run).unwrap_or((1, b"costbench: internal error\n".to_vec()));
    text.retain(|&byte| byte != 0);
    // SAFETY: the argument is a C string.
    *report = unsafe { strdup(CString::new(text).unwrap_or_default().as_ptr()) };
    status.into()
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
}
