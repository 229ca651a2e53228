//! `costbench encrypt`, `decrypt` and `token`.

use crate::{Folder, message};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("in", message(2 << 20));
    folder.write("password", "pässword");
    folder
}

#[test]
fn a_password_is_the_same_however_its_file_was_saved() {
    let folder = folder();
    folder.says(
        "encrypt in -o enc --password-file password --log log",
        0,
        "encrypted 2097152 bytes with aes-256 gcm",
    );
    let utf16 = "\u{feff}pässword\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [Vec::from("\u{feff}pässword\r\n"), "pa\u{308}ssword\n".into(), utf16] {
        folder.write("other", contents);
        assert!(
            folder.bytes("decrypt - -o - --password-file other --log log", &folder.read("enc"))
                == message(2 << 20)
        );
    }
    assert_eq!(folder.json("report log")["measurements"].as_array().unwrap().len(), 4);
    assert!(!String::from_utf8(folder.read("log")).unwrap().contains("ssword"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_token_is_private_and_never_replaced() {
    use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
    let (folder, name) = (folder(), std::ffi::OsStr::from_bytes(b"not \xff text"));
    folder.text("token -o token");
    let token = folder.read("token");
    assert_eq!(
        (token.len(), folder.path("token").metadata().unwrap().permissions().mode() & 0o777),
        (64, 0o400)
    );
    folder.says("token -o token", 1, "exists");
    folder.says("encrypt in -o token --token token --force", 2, "never replaced");
    assert_eq!(folder.read("token"), token);

    folder.write("empty", "");
    assert!(
        folder
            .command("encrypt empty --token token -o")
            .arg(name)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        folder.command("decrypt --token token -o out").arg(name).output().unwrap().status.success()
    );
    assert!(folder.read("out").is_empty());
}

#[test]
fn existing_files_and_weak_ciphers_need_a_flag() {
    let (folder, line) = (folder(), "encrypt in --password-file password -o");
    folder.write("out", "precious");
    std::fs::hard_link(folder.path("in"), folder.path("link")).unwrap();
    folder.says(&format!("{line} out"), 1, "--force");
    folder.says(&format!("{line} link --force"), 2, "never replaced");
    folder.says(&format!("{line} new --log in"), 2, "never replaced");
    folder.says(&format!("{line} out --force --cipher aes512-k128"), 2, "--allow-insecure");
    folder.says(&format!("{line} out --force --allow-insecure"), 2, "only for a broken cipher");
    assert!(folder.read("out") == b"precious" && folder.read("in") == message(2 << 20));
    folder.says(
        &format!("{line} out --force --cipher aes512-k128 --allow-insecure"),
        0,
        "is insecure",
    );
}

#[test]
fn a_failure_leaves_nothing_behind() {
    let folder = folder();
    folder.text("encrypt in -o enc --password-file password");
    folder.write("wrong", "password");
    folder.says("decrypt enc -o out --password-file wrong", 1, "wrong password");

    let mut damaged = folder.read("enc");
    damaged[3 << 19] ^= 1;
    folder.write("enc", &damaged);
    folder.says("decrypt enc -o out --password-file password", 1, "segment 1");
    let piped = folder.pipe("decrypt enc -o - --password-file password", &[]);
    assert!(piped.status.code() == Some(1) && piped.stdout == message(1 << 20));
    assert_eq!(folder.names(), ["enc", "in", "password", "wrong"]);
}

#[test]
#[cfg(target_os = "linux")]
fn neither_does_a_full_disk_or_ctrl_c() {
    use crate::{PROGRAM, linux::interrupt};
    use std::process::{Command, Stdio};
    let folder = folder();
    // A limit on file size fails a write just as a full disk does.
    let script = format!(
        "trap '' XFSZ; ulimit -f 100; exec {PROGRAM} encrypt in -o out --password-file password"
    );
    let limited =
        Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&limited.stderr).contains("cannot write")
            && limited.status.code() == Some(1)
    );

    let mut waiting = folder.command("encrypt - -o out --password-file password");
    let mut waiting = waiting.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _open_pipe = waiting.stdin.take();
    interrupt(&waiting);
    assert_eq!(waiting.wait().unwrap().code(), Some(1));
    assert_eq!(folder.names(), ["in", "password"]);
}

#[test]
fn a_token_of_zeros_is_refused() {
    let folder = folder();
    folder.write("zeros", [0; 32]);
    folder.says("encrypt in --token zeros", 1, "all zeros");
}

#[test]
fn a_file_may_not_take_more_memory_than_is_allowed() {
    use sha2::{Digest, Sha256};
    let folder = folder();
    folder.text("encrypt in --password-file password");
    folder.says(
        "decrypt in.enc -o out --password-file password --max-memory 64MiB",
        1,
        "needs 65 MiB",
    );
    folder.text("decrypt in.enc -o out --password-file password --max-memory 3GiB");
    let mut forged = folder.read("in.enc");
    forged[36..40].copy_from_slice(&(2_u32 << 20).to_be_bytes());
    let checksum = Sha256::digest(&forged[..112]);
    forged[112..128].copy_from_slice(&checksum[..16]);
    folder.write("forged", forged);
    folder.says("decrypt forged -o new --password-file password", 1, "--max-memory 2049MiB");
}
