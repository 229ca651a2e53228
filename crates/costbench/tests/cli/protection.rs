//! Ordinary mistakes that must not cost a file, or pass for success.

use crate::Folder;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

const CTR: &str = "--cipher seed --mode ctr --key 000102030405060708090a0b0c0d0e0f --iv 000102030405060708090a0b0c0d0e0f";

#[test]
fn raw_replaces_a_file_only_with_force() {
    let folder = Folder::new();
    folder.write("notes", "the only copy");
    folder.says(&format!("raw decrypt {CTR} -o notes"), 1, "--force");
    folder.says("raw mac --cipher seed --key text:0123456789abcdef -o notes", 1, "--force");
    assert_eq!(folder.read("notes"), b"the only copy");
    folder.bytes(&format!("raw decrypt {CTR} -o notes --force"), b"12345");
    assert_eq!(folder.read("notes").len(), 5);
}

#[test]
fn no_command_replaces_a_token_or_another_protected_file() {
    let folder = Folder::new();
    folder.text("token --output key");
    folder.text("token --output other");
    folder.write("locked", "");
    std::fs::set_permissions(folder.path("locked"), Permissions::from_mode(0o444)).unwrap();
    for name in ["key", "locked"] {
        let before = folder.read(name);
        for line in [
            format!("raw encrypt {CTR} --force -o {name}"),
            format!("list --output {name}"),
            format!("encrypt - --token other --force --output {name}"),
            format!("encrypt - --token other --output - --log {name}"),
            format!("run --cipher seed --record {name}"),
        ] {
            folder.says(&line, 1, "write-protected");
        }
        assert_eq!(folder.read(name), before);
    }
}

#[test]
fn a_key_file_that_is_text_is_never_taken_as_bare_bytes() {
    let folder = Folder::new();
    let line = "raw encrypt --cipher aes-256 --mode ecb --key-file k";
    let utf16: Vec<u8> = "my secret key!!\n".bytes().flat_map(|byte| [byte, 0]).collect();
    for text in [
        "base64:AAECAwQFBgcICQoLDA0ODw==\n".as_bytes(),
        b"correct horse battery staple!!!\n",
        b"000102030405060708090a0b0c0d0e0f",
        "un mot de passe très très long".as_bytes(),
        &utf16,
    ] {
        assert_eq!(text.len(), 32);
        folder.write("k", text);
        let (status, printed) = folder.shell(&format!("cb {line}"));
        assert!(status != 0 && printed.contains("write text:"), "{printed}");
    }
    folder.write("k", [0xfe; 32]);
    let bare = folder.bytes(line, b"");
    folder.write("k", "fe".repeat(32));
    assert_eq!(folder.bytes(line, b""), bare);
}

#[test]
fn a_closed_descriptor_is_a_failure() {
    let folder = Folder::new();
    folder.text("token --output key");
    for line in [
        format!("raw encrypt {CTR} -i key >&-"),
        format!("raw encrypt {CTR} -o out <&-"),
        "encrypt - --token key --output out <&-".into(),
        "encrypt - --token key --output - </dev/null >&-".into(),
        "token --output - >&-".into(),
    ] {
        assert_eq!(folder.shell(&format!("cb {line}")).0, 1, "{line}");
    }
    assert_eq!(folder.names(), ["key"]);
    assert_eq!(folder.shell(&format!("cb raw encrypt {CTR} -i key -o out <&- >&-")).0, 0);
}

#[test]
fn a_bad_output_is_refused_before_any_input_is_read() {
    let folder = Folder::new();
    for output in [format!("-o {}", "n".repeat(300)), "-o absent/.".into(), ">&-".into()] {
        let (_, printed) =
            folder.shell(&format!("echo unread | (cb raw encrypt {CTR} {output}; cat >&2)"));
        assert!(printed.contains("cannot write") && printed.ends_with("unread\n"), "{printed}");
    }
}

#[test]
fn too_little_memory_gets_a_message() {
    let folder = Folder::new();
    let key = "00".repeat(32);
    let sectors = format!(
        "raw encrypt --cipher aes-256 --mode adiantum --key {key} --sector-size 1g </dev/null"
    );
    for (kib, line, message) in
        [(500_000, &*sectors, "not enough memory"), (1_000_000, "report /dev/zero", "512 MiB")]
    {
        let (status, printed) = folder.shell(&format!("ulimit -v {kib}; cb {line}"));
        assert!(status == 1 && printed.contains(message), "{line}: {printed}");
    }
}

#[test]
fn a_device_is_written_only_where_that_is_meant() {
    let folder = Folder::new();
    folder.text("token --output key");
    folder.shell("echo data >in; ln -s /dev/null in.enc");
    folder.says("encrypt in --token key", 1, "it is not a file");
    folder.says("encrypt in --token key --force", 1, "it is not a file");
    assert_eq!(folder.shell("cb --help >/dev/full").0, 1);
}

#[test]
fn a_large_segment_without_the_memory_for_it_gets_a_message() {
    use blockciphers_file::{Encryptor, Secret, Settings};
    let (folder, mut settings, mut file) = (Folder::new(), Settings::default(), Vec::new());
    settings.segment_len = 16 << 20;
    Encryptor::new(&Secret::key(&[7; 32]), &settings)
        .unwrap()
        .encrypt(&b"x"[..], &mut file)
        .unwrap();
    folder.write("key", [7; 32]);
    folder.write("in.enc", file);
    let run = |kib| folder.shell(&format!("ulimit -v {kib}; cb decrypt in.enc -o - --token key"));
    // The least memory that the program starts in is far less than a segment more.
    let starts = |kib: &u32| folder.shell(&format!("ulimit -v {kib}; cb --version")).0 == 0;
    let (status, said) = run((4_000..).step_by(4_000).find(starts).unwrap() + 4_000);
    assert!(status == 1 && said.contains("not enough memory"), "{said}");
}
