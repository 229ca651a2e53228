//! Helpers for the tests that need signals, a shell or `/proc`.

use crate::{Folder, PROGRAM, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::path::PathBuf;
use std::process::Child;

impl Folder {
    /// Syncing takes no time here, which leaves a signal the least time to act.
    pub fn in_memory() -> Self {
        Self(tempfile::tempdir_in("/dev/shm").unwrap())
    }

    /// Runs a script, in which `cb` is the program. Returns its status and its stderr.
    pub fn shell(&self, script: &str) -> (i32, String) {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-o", "pipefail", "-c", &format!("cb() {{ '{PROGRAM}' \"$@\"; }}; {script}")]);
        let output = bash.current_dir(self.0.path()).output().unwrap();
        (output.status.code().unwrap_or(-1), String::from_utf8_lossy(&output.stderr).into())
    }
}

/// Waits until the program has opened its output, and written `len` bytes to it.
pub fn wait_for_output(child: &Child, len: u64) {
    let is_draft = |descriptor: PathBuf| {
        let name = descriptor.read_link().unwrap_or_default().to_string_lossy().into_owned();
        (name.ends_with("(deleted)") || name.contains(".blockciphers"))
            && descriptor.metadata().is_ok_and(|found| found.is_file() && found.len() >= len)
    };
    wait_until("there is output", || {
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap();
        descriptors.flatten().any(|entry| is_draft(entry.path()))
    });
}

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Sends Ctrl-C once the program has opened its output.
pub fn interrupt(child: &Child) {
    wait_for_output(child, 0);
    signal(child, Signal::INT);
}
