//! `costbench raw`.

use crate::{Folder, message};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};

const KEYS: &str = "--key 000102030405060708090a0b0c0d0e0f --iv 0f0e0d0c0b0a09080706050403020100";

#[test]
fn matches_openssl_with_its_default_padding() {
    let ciphertext =
        Folder::new().bytes(&format!("raw encrypt --cipher SEED --mode cbc {KEYS}"), &[b'a'; 15]);
    assert_eq!(hex::encode(ciphertext), "ece8d06d1ce523a6c51a183037d7959a");
}

#[test]
fn streaming_equals_one_call_around_the_chunk_size() {
    let folder = Folder::new();
    for (name, &mode) in ["aes-256", "rijndael192-k128"]
        .iter()
        .flat_map(|name| Mode::ALL.iter().map(move |mode| (name, mode)))
    {
        let cipher = CipherInfo::from_name(name).unwrap();
        let (key, iv) = (message(mode.key_len(cipher)), message(mode.iv_len(cipher)));
        let padding = if mode.takes_padding() { Padding::Pkcs7 } else { Padding::None };
        let Ok(keyed) = AnyMode::new(cipher, mode, padding, &key, Backend::Auto) else { continue };
        let flags = format!(
            "--cipher {name} --mode {mode} --key {} --iv={}",
            hex::encode(&key),
            hex::encode(&iv)
        );
        let consent = if mode == Mode::Ofb8 { "--allow-insecure" } else { "" };
        for len in [17_usize, (3 << 16) - 1, 3 << 16, 500_001] {
            let len = match mode {
                Mode::Kw => len.next_multiple_of(8),
                Mode::CbcCts | Mode::CbcCs1 => len.max(cipher.block_len()),
                _ => len,
            };
            let mut buffer = message(len + 64);
            let expected = keyed.encrypt(&iv, &[], &mut buffer, len).unwrap();
            assert!(
                folder.bytes(&format!("raw encrypt {flags} {consent}"), &message(len)) == expected,
                "{flags} {len}"
            );
            assert!(
                folder.bytes(&format!("raw decrypt {flags}"), expected) == message(len),
                "{flags} {len}"
            );
        }
    }
}

#[test]
fn a_failure_writes_no_plaintext_and_no_file() {
    let (folder, flags) = (Folder::new(), format!("--cipher aes-128 --mode gcm {KEYS}"));
    let sealed = folder.bytes(&format!("raw encrypt {flags} --aad 01"), &message(400_000));
    let output = folder.pipe(&format!("raw decrypt {flags} --aad 02"), &sealed);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    folder.write("in", message(400_015));
    folder.says(
        &format!("raw decrypt --cipher seed --mode cbc {KEYS} -i in -o out"),
        1,
        "400015 bytes are not a whole",
    );
    folder.says(
        &format!("raw encrypt --cipher seed --mode cbc {KEYS} -i in -o ./in"),
        2,
        "never replaced",
    );
    assert_eq!(folder.names(), ["in"]);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let (folder, key) = (Folder::new(), "00".repeat(16));
    for (flags, message) in [
        (format!("aes-256 --mode cbc {KEYS}"), "must be 32 bytes long, not 16"),
        (format!("aes-128 --mode cbc --key {key}"), "needs --iv"),
        (format!("aes-128 --mode cbc --key {key} --iv 00"), "must be 16 bytes long, not 1"),
        (format!("aes-128 --mode ctr {KEYS} --aad 00"), "does not take associated data"),
        (format!("rijndael256-k128 --mode gcm {KEYS}"), "16-byte blocks, not 32"),
        (format!("aes-128 --mode xts --key {key}{key} --iv {key}"), "must differ"),
        ("aes-128 --mode ecb --key 0g".into(), "hex digit 2"),
    ] {
        folder.says(&format!("raw encrypt --cipher {flags}"), 2, message);
    }
}

#[test]
fn key_files_are_hex_or_bare_and_never_confused() {
    let (folder, line) = (Folder::new(), "raw encrypt --cipher aes-256 --mode ecb");
    let expected = folder.bytes(&format!("{line} --key {}", hex::encode(message(32))), b"x");
    for contents in
        [message(32), format!("\u{feff}0x{}\r\n", hex::encode_upper(message(32))).into()]
    {
        folder.write("key", contents);
        assert_eq!(folder.bytes(&format!("{line} --key-file key"), b"x"), expected);
    }
    folder.write("key", hex::encode(message(16)));
    folder.says(&format!("{line} --key-file key"), 2, "not 16");
}

#[test]
fn the_scytale_key_comes_with_warnings() {
    let (folder, line) = (Folder::new(), "raw encrypt --cipher aes512-k512 --mode ecb");
    folder.write("token", message(64));
    folder.write("password", "nine long\n");
    folder.says(
        &format!("{line} --token token --password-file password"),
        0,
        "ignores the last 2 bytes",
    );
    let key = hex::encode(
        blockciphers::research::scytale(&message(64), b"nine long").unwrap().as_bytes(),
    );
    let scytale = folder.bytes(&format!("{line} --token token --password-file password"), b"x");
    assert_eq!(scytale, folder.bytes(&format!("{line} --key {key}"), b"x"));
}
