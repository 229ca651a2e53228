//! `raw` on what other tools write. The fixed results come from OpenSSL and crypto-js.

use crate::{Folder, message};

const METER: &[u8] = b"meter 0042 read 17.5 kWh at 06:00 UTC";
const KEY: &str = "--key 000102030405060708090a0b0c0d0e0f";
const SALTED: &str = "--cipher aes-256 --mode cbc --password-file password --kdf";

fn with_password() -> Folder {
    let folder = Folder::new();
    folder.write("password", "orchard-gate-7\n");
    folder
}

#[test]
fn salted_files_open_in_bytes_and_in_base64_however_it_is_saved() {
    let folder = with_password();
    for (kdf, ciphertext) in [
        (
            "md5",
            "fecff74a9442284ad72ec27e3585a5b80ec2d083598acef316884ce417ffd89e1088fa63d29565b80877c83f07810919",
        ),
        (
            "sha256",
            "fb26158558300f9ef087e35944c021cce51535ed4d1489a9ac23ef40f822aa0ccb5b4fd09d55b77988b7c3a779a5c331",
        ),
        (
            "pbkdf2",
            "32e3ea962aa2e881d8ee22d1b48a5f42e0c3fe693c335e75dbc713d0dbb09a0d164f957aa9ef8c74731a5a5bb801f59a",
        ),
    ] {
        let file = hex::decode(format!("53616c7465645f5f0102030405060708{ciphertext}")).unwrap();
        assert_eq!(folder.bytes(&format!("raw decrypt {SALTED} {kdf}"), &file), METER);
        let text = data_encoding::BASE64.encode(&file);
        let windows = format!("\u{feff}{}\r\n{}\r\n", &text[..30], &text[30..]);
        let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in
            [text.trim_end_matches('=').into(), text.into_bytes(), windows.into_bytes(), wide]
        {
            assert_eq!(
                folder.bytes(&format!("raw decrypt {SALTED} {kdf} --base64"), &saved),
                METER
            );
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn openssl_and_raw_read_each_other() {
    let folder = with_password();
    folder.write("in", message(500_000));
    for (ours, theirs) in [
        ("aes-256 --mode cbc --kdf md5 --base64", "-aes-256-cbc -md md5 -a"),
        ("aes-128 --mode ctr --kdf sha256", "-aes-128-ctr -md sha256"),
        ("aes-192 --mode cfb8 --kdf pbkdf2", "-aes-192-cfb8 -pbkdf2"),
        ("aes-256 --mode ecb --kdf pbkdf2 --iter 77 --base64", "-aes-256-ecb -iter 77 -a"),
    ] {
        let (ours, theirs) = (
            format!("--password-file password --cipher {ours}"),
            format!("openssl enc -pass file:password {theirs}"),
        );
        let (status, said) = folder.shell(&format!(
            "cb raw encrypt {ours} <in | {theirs} -d 2>/dev/null | cmp - in && \
             {theirs} <in 2>/dev/null | cb raw decrypt {ours} | cmp - in"
        ));
        assert_eq!(
            (status, said.matches("full speed").count()),
            (0, usize::from(!ours.contains("pbkdf2"))),
            "{ours}: {said}"
        );
    }
}

#[test]
fn values_may_be_base64_or_text() {
    let flags = "--cipher seed --mode cbc --key base64:AAECAwQFBgcICQoLDA0ODw== --iv text:ivtext-16-chars! --base64";
    let data = "A5YEkMdk4wvPX0atqC1UMNgHvGr4TvddP4TYDFiPLP8X9sHZK8JftZz2BuldXto5\n";
    assert_eq!(Folder::new().bytes(&format!("raw decrypt {flags}"), data.as_bytes()), METER);
    assert_eq!(Folder::new().bytes(&format!("raw encrypt {flags}"), METER), data.as_bytes());
}

#[test]
fn tags_and_macs() {
    let folder = Folder::new();
    let flags = format!(
        "--cipher aes-128 --mode ccm {KEY} --iv 101112131415161718191a1b --aad text:hdr --tag-len 8"
    );
    let sealed = folder.bytes(&format!("raw encrypt {flags}"), METER);
    assert_eq!(hex::encode(&sealed[37..]), "3365fe5ef698228e");
    assert_eq!(folder.bytes(&format!("raw decrypt {flags}"), &sealed), METER);
    assert_eq!(
        folder.bytes(&format!("raw mac --cipher seed {KEY}"), METER),
        b"e6ddf38e63a48fee22e518328d63bc28\n"
    );
    folder.says(&format!("raw mac --cipher seed {KEY} --mode cbc"), 2, "only for use with encrypt");
    folder.says(
        &format!("raw encrypt --cipher seed {KEY} --mode ecb --tag-len 8"),
        2,
        "tag length",
    );
}

#[test]
fn disk_images_go_sector_by_sector() {
    let (folder, xts) =
        (Folder::new(), format!("--cipher aes-128 --mode xts --key {}", hex::encode(message(32))));
    for (flags, size, expected) in [
        ("--sector-size 512", 512, "6d26287c80b3f99faa063be7801f6e3c"),
        ("--sector-size 4KiB --sector-step 8", 4096, "d4b07b61a3a0c225646d0955298bc766"),
    ] {
        let disk = folder.bytes(&format!("raw encrypt {xts} {flags}"), &vec![b'a'; 1000 * size]);
        assert_eq!(hex::encode(&disk[size..][..16]), expected);
        let first = if size == 512 { 900 } else { 7200 };
        let end = folder.bytes(
            &format!("raw decrypt {xts} {flags} --first-sector {first}"),
            &disk[900 * size..],
        );
        assert!(end == vec![b'a'; 100 * size]);
    }
    folder.write("in", message(5000));
    folder.says(
        &format!("raw encrypt {xts} --sector-size 512 -i in -o out"),
        1,
        "5000 bytes are not a whole",
    );
    folder.says(
        &format!("raw encrypt {xts} --iv {} -i in", "00".repeat(16)),
        0,
        "needs --sector-size",
    );
    folder.says(&format!("raw encrypt {xts} --sector-size 8"), 2, "at least 16");
    folder.says(
        &format!("raw encrypt --cipher seed --mode ctr {KEY} --sector-size 512"),
        2,
        "only xts",
    );
    let equal =
        format!("--cipher aes-128 --mode xts {KEY}{} --sector-size 32 --first-sector 5", &KEY[6..]);
    let old =
        hex::decode("ad5faf49a52745b7aab86d5dc578157ec6d3f006b43b20184e44eb04b685a166").unwrap();
    assert_eq!(folder.bytes(&format!("raw decrypt {equal}"), &old), METER[..32]);
    assert_eq!(folder.names(), ["in"]);
}

#[test]
#[cfg(target_os = "linux")]
fn gcm_streams_to_a_file_which_appears_only_once_it_is_verified() {
    let (folder, flags) =
        (Folder::new(), format!("--cipher aes-128 --mode gcm {KEY} --iv 101112131415161718191a1b"));
    let script = format!(
        "ulimit -v 400000; head -c $((2**30 + 1)) /dev/zero | cb raw encrypt {flags} | tail -c 16 >tag"
    );
    assert_eq!(folder.shell(&script).0, 0);
    assert_eq!(hex::encode(folder.read("tag")), "6dba9869d4d9b59fc07d439290a59f6d");
    let mut sealed = folder.bytes(&format!("raw encrypt {flags}"), &message(900_000));
    folder.bytes(&format!("raw decrypt {flags} -o out"), &sealed);
    sealed[5] ^= 1;
    for output in ["out", "new", "/dev/stdout"] {
        let result = folder.pipe(&format!("raw decrypt {flags} -o {output}"), &sealed);
        assert_eq!((result.status.code(), result.stdout.len()), (Some(1), 0));
    }
    assert!(folder.read("out") == message(900_000) && folder.names() == ["out", "tag"]);
}

#[test]
fn a_failure_names_the_flag_that_mends_it() {
    let (folder, keyed) =
        (with_password(), format!("--cipher aes-128 {KEY} --iv {}", "00".repeat(16)));
    let salted = folder.bytes(&format!("raw encrypt {SALTED} pbkdf2"), METER);
    folder.write("salted", &salted);
    folder.write("salted.txt", data_encoding::BASE64.encode(&salted));
    folder.write("text", data_encoding::BASE64.encode(&salted[16..]));
    folder.write("cfb8", folder.bytes(&format!("raw encrypt {keyed} --mode cfb8"), METER));
    for (flags, status, hint) in [
        (
            format!("{keyed} --mode ecb -i salted")
                .replace(" --iv 00000000000000000000000000000000", ""),
            1,
            "--kdf",
        ),
        (format!("{keyed} --mode ctr -i salted"), 0, "starts with Salted__"),
        (format!("{keyed} --mode cbc -i text"), 1, "add --base64"),
        (format!("{keyed} --mode cbc"), 1, "input is empty"),
        (format!("{keyed} --mode cbc -i salted --base64"), 1, "not base64"),
        (format!("{SALTED} md5 -i salted.txt"), 1, "add --base64"),
        (format!("{SALTED} md5 -i cfb8"), 1, "does not start with Salted__"),
        (format!("{keyed} --mode cfb -i cfb8"), 0, "--mode cfb8"),
        (format!("{keyed} --mode ncfb"), 2, "mcrypt"),
        ("--cipher seed --mode ecb --key sixteen-char-key".into(), 2, "--key text:"),
        ("--cipher seed --mode ecb --key 0123456789012345".into(), 2, "--key text:"),
        ("--cipher seed --mode ecb --key AAECAwQFBgcICQoLDA0ODw==".into(), 2, "--key base64:"),
        ("--cipher seed --mode ecb --password-file password".into(), 2, "needs --kdf"),
    ] {
        folder.says(&format!("raw decrypt {flags}"), status, hint);
    }
    assert!(
        folder.pipe(&format!("raw decrypt {keyed} --mode cfb8 -i cfb8"), &[]).stderr.is_empty()
    );
}

#[test]
fn encrypt_and_decrypt_choose_the_obvious_name() {
    let folder = Folder::new();
    folder.write("a.tar", METER);
    folder.text("token -o token");
    folder.text("encrypt a.tar --token token");
    folder.says("encrypt a.tar --token token", 1, "--force");
    folder.says("decrypt a.tar.enc --token token", 1, "--force");
    folder.write("a.tar", "changed");
    folder.text("decrypt a.tar.enc --token token --force");
    assert_eq!(folder.read("a.tar"), METER);
    folder.says("decrypt a.tar --token token", 2, "needs --output");
    folder.says("encrypt - --token token", 2, "needs --output");
}

#[test]
fn a_pipe_that_ends_inside_a_sector_is_a_failure() {
    let key = "--key text:two-different-halves-of-one-key!";
    let line = format!("raw decrypt --cipher aes-128 --mode xts {key} --sector-size 512");
    let output = Folder::new().pipe(&line, &message(1000));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("512-byte sectors"), "{said}");
    assert!(output.stdout.is_empty());
}
