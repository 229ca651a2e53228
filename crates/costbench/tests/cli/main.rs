//! Tests that drive the real binary.
#![cfg(target_os = "linux")]

mod files;
mod foreign;
mod instrument;
mod loss;
mod raw;
mod reports;

use assert_cmd::Command;
use rustix::process::{Pid, Signal, kill_process};
use std::path::{Path, PathBuf};
use std::process::{Child, Output};
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_costbench");

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Syncing takes no time here, which leaves a signal the least time to act.
    fn in_memory() -> Self {
        Self(tempfile::tempdir_in("/dev/shm").unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    /// `line` is split at spaces.
    fn command(&self, line: &str) -> std::process::Command {
        // The program respects an ignored signal, and a script's background job ignores SIGINT.
        let mut command = std::process::Command::new("env");
        command.current_dir(self.0.path()).args(["--default-signal", PROGRAM]);
        command.args(line.split_whitespace());
        command
    }

    /// Runs a script, in which `cb` is the program. Returns its status and its stderr.
    fn shell(&self, script: &str) -> (i32, String) {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-o", "pipefail", "-c", &format!("cb() {{ '{PROGRAM}' \"$@\"; }}; {script}")]);
        let output = bash.current_dir(self.0.path()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into())
    }

    fn pipe(&self, line: &str, input: &[u8]) -> Output {
        Command::from_std(self.command(line)).write_stdin(input).output().unwrap()
    }

    #[track_caller]
    fn bytes(&self, line: &str, input: &[u8]) -> Vec<u8> {
        let output = self.pipe(line, input);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        String::from_utf8(self.bytes(line, &[])).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }

    #[track_caller]
    fn says(&self, line: &str, status: i32, message: &str) {
        let output = self.pipe(line, &[]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && said.contains(message),
            "{line}: {}: {said}",
            output.status
        );
    }
}

fn message(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i % 251) as u8).collect()
}

fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "still waiting until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Waits until the program has opened its output, and written `len` bytes to it.
fn wait_for_output(child: &Child, len: u64) {
    let is_draft = |descriptor: PathBuf| {
        let name = descriptor.read_link().unwrap_or_default().to_string_lossy().into_owned();
        (name.ends_with("(deleted)") || name.contains(".costbench"))
            && descriptor.metadata().is_ok_and(|found| found.is_file() && found.len() >= len)
    };
    wait_until("there is output", || {
        let descriptors = std::fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap();
        descriptors.flatten().any(|entry| is_draft(entry.path()))
    });
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// Sends Ctrl-C once the program has opened its output.
fn interrupt(child: &Child, after: Duration) {
    wait_for_output(child, 0);
    std::thread::sleep(after);
    signal(child, Signal::INT);
}
