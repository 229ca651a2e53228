//! Tests that drive the real binary.

mod files;
mod flags;
mod foreign;
mod framing;
mod instrument;
mod layouts;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod loss;
mod papers;
#[cfg(target_os = "linux")]
mod protection;
mod raw;
mod reports;

use assert_cmd::Command;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_costbench");

/// An empty folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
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
        let words =
            &["env", "--default-signal", PROGRAM][if cfg!(target_os = "linux") { 0 } else { 2 }..];
        let mut command = std::process::Command::new(words[0]);
        command.current_dir(self.0.path()).args(&words[1..]).args(line.split_whitespace());
        command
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
