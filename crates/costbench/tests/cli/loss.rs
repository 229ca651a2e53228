//! No success while data is missing, and no argument that damages another's file.

use crate::linux::{signal, wait_for_output};
use crate::{Folder, PROGRAM, message, wait_until};
use rustix::process::Signal;
use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};
use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

const RAW: &str = "raw encrypt --cipher aes-128 --mode ctr --key 000102030405060708090a0b0c0d0e0f \
                   --iv 0f0e0d0c0b0a09080706050403020100";

/// Has the data `in`, the token `tok`, and `enc`, which is the one under the other.
fn prepared(folder: Folder) -> Folder {
    folder.write("in", message(3 << 20));
    folder.text("token -o tok");
    folder.text("encrypt in -o enc --token tok");
    folder
}

fn contents(folder: &Folder) -> Vec<(Option<Vec<u8>>, String)> {
    folder.names().into_iter().map(|name| (std::fs::read(folder.path(&name)).ok(), name)).collect()
}

/// Starts a command on a pipe that has delivered `input`, and stays open.
fn fed(mut command: Command, input: &[u8]) -> Child {
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(input).unwrap();
    assert!(child.try_wait().unwrap().is_none());
    child
}

#[test]
fn undelivered_data_is_a_failure() {
    let folder = prepared(Folder::new());
    for command in ["encrypt in --token tok", "decrypt enc --token tok", &format!("{RAW} -i in")] {
        for script in [
            format!("cb {command} -o - | head -c 9"),
            format!("mkfifo fifo; head -c 9 fifo & cb {command} -o fifo"),
            format!("cb {command} -o - >/dev/full"),
            format!("cb {command} -o - 1</dev/null"),
            format!("ulimit -f 100; cb {command} -o out"),
        ] {
            assert_eq!(folder.shell(&script).0, 1, "{script}");
        }
    }
    assert_eq!(folder.shell("cb encrypt - -o out --token tok 0>/dev/null").0, 1);
    for command in ["token -o -", "run --samples 1 --record - -o /dev/null"] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = folder.command(command).stdout(closed).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}");
    }
    assert_eq!(folder.names(), ["enc", "fifo", "in", "tok"]);
}

#[test]
fn no_argument_damages_the_file_of_another() {
    let folder = prepared(Folder::new());
    folder.text("run --samples 1 -o record.json");
    folder.shell("ln in hard; ln -s in soft; ln -s new dangling");
    let before = contents(&folder);
    for script in [
        "echo data | cb encrypt - -o new --password-file /dev/stdin",
        "cb encrypt - -o new --token /dev/fd/0 <tok",
        "echo 00 | cb raw encrypt --cipher seed --mode ecb --key-file /dev/stdin",
        "ulimit -f 20000; cb encrypt in -o - --token tok >>in",
        "cb encrypt in -o - --token tok >>tok",
        "cb encrypt - -o hard --force --token tok <in",
        "cb encrypt in -o /dev/fd/5 --force --token tok 5>>soft",
        "cb encrypt in -o new --log ./new --token tok",
        "cb encrypt in -o new --log dangling --token tok",
        "cb encrypt in -o - --log /dev/stdout --token tok | cat",
        "cb decrypt enc -o new --log enc --token tok",
        &format!("ulimit -f 20000; cb {RAW} -i soft >>hard"),
        "cb run --samples 1 --record new -o new",
        "cb run --samples 1 --record record.json >>record.json",
        "cb reproduce seed --jvm record.json -o record.json",
        "cb reproduce seed --jvm record.json --record record.json",
        "cb reproduce rapid --files . -o in",
        "cb report record.json >>record.json",
        "cb compare record.json record.json -o record.json",
    ] {
        let (status, said) = folder.shell(script);
        assert!(status == 2 && said.contains("are the same file"), "{script}: {said}");
        assert!(contents(&folder) == before, "{script}");
    }
    folder.says("encrypt in -o new --token tok --log enc", 1, "other than a costbench log");
    // These descriptors are closed, so the input would get one of their numbers.
    for number in 4..7 {
        let script = format!("cb encrypt in -o /dev/fd/{number} --force --token tok {number}>&-");
        assert_eq!(folder.shell(&script).0, 1, "{script}");
    }
    assert!(contents(&folder) == before);
}

#[test]
fn a_descriptor_is_written_where_it_stands() {
    let folder = Folder::new();
    folder.write("old", "old");
    assert_eq!(folder.shell(&format!("printf new | cb {RAW} -o /dev/fd/1 >>old")).0, 0);
    assert_eq!(folder.read("old"), [b"old", &folder.bytes(RAW, b"new")[..]].concat());
    assert_eq!(folder.bytes("token -o -", &[]).len(), 64);
    assert_eq!(folder.names(), ["old"]);
}

#[test]
fn a_replaced_report_keeps_its_permissions() {
    let folder = Folder::new();
    for mode in [0o600, 0o664] {
        folder.write("list.html", "");
        std::fs::set_permissions(folder.path("list.html"), Permissions::from_mode(mode)).unwrap();
        folder.text("list -o list.html");
        assert_eq!(folder.path("list.html").metadata().unwrap().permissions().mode() & 0o777, mode);
        assert!(!folder.read("list.html").is_empty());
    }
}

#[test]
fn an_input_that_shrinks_is_a_failure() {
    let folder = Folder::new();
    folder.text("token -o tok");
    for command in ["encrypt in -o - --token tok --threads 1", &format!("{RAW} -i in")] {
        folder.write("in", message(8 << 20));
        let mut command = folder.command(command);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It can get no further than its first chunk until the pipe is read.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        File::options().write(true).open(folder.path("in")).unwrap().set_len(4 << 20).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("it changed"));
    }
}

/// Ctrl-C also ends the program that feeds the pipe. Stopping ours makes both arrive at once.
#[test]
fn a_signal_with_the_end_of_input_keeps_the_old_file() {
    let folder = Folder::in_memory();
    folder.text("token -o tok");
    folder.write("old", "precious");
    let encrypt = "encrypt - -o old --force --token tok --threads 1";
    for (line, trials) in [(format!("{RAW} -o old --force"), 200), (encrypt.into(), 10)] {
        for _ in 0..trials {
            let mut child = fed(folder.command(&line), &[0; 70_000]);
            signal(&child, Signal::STOP);
            wait_until("it stops", || {
                let status = std::fs::read_to_string(format!("/proc/{}/stat", child.id()));
                status.unwrap().contains(") T ")
            });
            signal(&child, Signal::INT);
            drop(child.stdin.take());
            signal(&child, Signal::CONT);
            assert_eq!(child.wait().unwrap().code(), Some(1), "{line}");
            assert!(folder.read("old") == b"precious", "{line}");
        }
    }
    assert_eq!(folder.names(), ["old", "tok"]);
}

#[test]
fn no_plaintext_outlives_the_process() {
    let folder = prepared(Folder::in_memory());
    for fatal in [Signal::KILL, Signal::QUIT, Signal::TERM, Signal::HUP] {
        let command = folder.command("decrypt - -o out --token tok");
        let mut child = fed(command, &folder.read("enc")[..3 << 19]);
        // Stopping does not depend on anyone reading the message.
        let _open_pipe = (child.stdin.take(), child.stderr.take()).0;
        wait_for_output(&child, 1 << 20);
        signal(&child, fatal);
        wait_until("it exits", || child.try_wait().unwrap().is_some());
        assert!(!child.wait().unwrap().success());
        assert_eq!(folder.names(), ["enc", "in", "tok"]);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(PROGRAM).args(RAW.split_whitespace()).arg("-o").arg(folder.path("out"));
    nohup.stdout(Stdio::null());
    let mut child = fed(nohup, &[0; 70_000]);
    signal(&child, Signal::HUP);
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.read("out").len(), 70_000);
}

#[test]
fn a_signal_at_the_prompt_turns_echo_on_again() {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&terminal).unwrap();
    let name = ptsname(&terminal, Vec::new()).unwrap().into_string().unwrap();
    let keyboard = File::options().read(true).write(true).open(name).unwrap();
    let echoes = || tcgetattr(&keyboard).unwrap().local_modes.contains(LocalModes::ECHO);
    let mut child = Command::new("setsid")
        .args(["--ctty", PROGRAM, "encrypt", "/dev/null", "-o", "/dev/null"])
        .stdin(keyboard.try_clone().unwrap())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("it asks", || !echoes());
    signal(&child, Signal::TERM);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(echoes());
}

#[test]
fn a_log_survives_a_full_disk() {
    let (folder, line) = (Folder::new(), "encrypt /dev/null -o /dev/null --token tok --log log");
    folder.text("token -o tok");
    folder.text(line);
    let whole = folder.read("log");
    let limit = whole.len() + 100;
    let (status, said) = folder.shell(&format!("prlimit --fsize={limit} '{PROGRAM}' {line}"));
    assert!(status == 1 && said.contains("the log cannot be written"), "{said}");
    assert_eq!(folder.read("log"), whole);

    // A crash can still leave part of a line.
    folder.write("log", [&whole[..], &whole[..100]].concat());
    assert_eq!(folder.json("report log")["measurements"].as_array().unwrap().len(), 1);
    folder.text(line);
    let report = folder.json("report log");
    assert_eq!(report["measurements"].as_array().unwrap().len(), 2);
    assert!(report["warnings"].to_string().contains("Damaged lines"));
}
