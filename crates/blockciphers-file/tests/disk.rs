//! A draft becomes a whole file, or none.
#![cfg(feature = "std")]

use blockciphers_file::disk::Draft;
use std::fs;
use std::io::ErrorKind;

#[test]
fn a_name_in_use_is_refused_before_any_work_and_again_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("output");
    let mut draft = Draft::new(&output).unwrap();
    draft.append(b"ours").unwrap();
    fs::write(&output, "theirs").unwrap();
    assert_eq!(Draft::new(&output).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert!(draft.commit().is_err());
    assert_eq!(fs::read(&output).unwrap(), b"theirs");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn what_a_killed_run_left_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".blockciphers-draft-5"), "plaintext").unwrap();
    drop(Draft::new(folder.path().join("output")).unwrap());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// It starts itself again, under a limit on the size of files.
#[cfg(unix)]
#[test]
fn a_failed_write_cannot_be_ignored() {
    if let Some(output) = std::env::var_os("LIMITED_OUTPUT") {
        let mut draft = Draft::new(output).unwrap();
        assert!(draft.append(&[0; 1 << 16]).is_err());
        assert!(draft.commit().is_err());
        return println!("refused");
    }
    let folder = tempfile::tempdir().unwrap();
    let child = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" --nocapture a_failed_write"])
        .arg(std::env::current_exe().unwrap())
        .env("LIMITED_OUTPUT", folder.path().join("output"))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains("refused"), "{child:?}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
