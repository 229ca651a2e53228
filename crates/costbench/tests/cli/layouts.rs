//! Data whose IV, tag or text form is laid out as other programs do it. The results come from OpenSSL and `pycryptodome`.

use crate::{Folder, message};

const KEY: &str = "--cipher aes-128 --key 000102030405060708090a0b0c0d0e0f";
const IV: &str = "202122232425262728292a2b2c2d2e2f";
const NONCE: &str = "101112131415161718191a1b";
const TEXT: &[u8] = b"gate 7 opened at 06:40 by badge 0193";
const IN_CTR: &str = "3c890a4b7b735cfb3b44a7ca1376a1ac6b942a1816be18ca7b435c9914f8add744bee326";

#[track_caller]
fn both_ways(folder: &Folder, flags: &str, ciphertext: &str) {
    assert_eq!(folder.bytes(&format!("raw decrypt {flags} --hex"), ciphertext.as_bytes()), TEXT);
    assert_eq!(
        folder.bytes(&format!("raw encrypt {flags} --hex"), TEXT),
        format!("{ciphertext}\n").as_bytes()
    );
}

#[test]
fn a_password_may_give_only_the_key() {
    let folder = Folder::new();
    folder.write("pw", "maple-door-3");
    let flags = "--cipher aes-128 --mode cbc --password-file pw --kdf pbkdf2";
    both_ways(
        &folder,
        &format!(
            "{flags} --md sha1 --iter 1003 --salt 70616e74727973616c74 --iv {}",
            "20".repeat(16)
        ),
        "e1c9f3542527e37e983615c3edd84db7f841f45c766c49fc95b5923fc542cb2897f484067c6aa186c26690509fad1f10",
    );
    let salted = "53616c7465645f5f8b410c8a90167621074e2923c88eb9f35226f0b0de9625c5af0d86544c88321b0e7fac11b79bd0ff160d5086537a5c17bd1601fe58b53d18";
    assert_eq!(
        folder.bytes(&format!("raw decrypt {flags} --iv {IV} --hex"), salted.as_bytes()),
        TEXT
    );
    let sealed = folder.bytes(&format!("raw encrypt {flags} --iv-first"), TEXT);
    assert_eq!(sealed.len(), 16 + 16 + 48);
    assert_eq!(folder.bytes(&format!("raw decrypt {flags} --iv-first"), &sealed), TEXT);
}

#[test]
fn hex_comes_in_many_spellings_and_needs_its_flag() {
    let (folder, flags) = (Folder::new(), format!("{KEY} --mode ctr --iv {IV}"));
    both_ways(&folder, &flags, IN_CTR);
    let each = |form: &str| -> String {
        (0..IN_CTR.len()).step_by(2).map(|at| form.replace('#', &IN_CTR[at..at + 2])).collect()
    };
    let wrapped = format!("\u{feff}0X{}\r\n{}\r\n", &IN_CTR[..7], IN_CTR[7..].to_uppercase());
    for text in [each("0x#, "), each("\\x#"), each("# "), format!("\\x{IN_CTR}"), wrapped] {
        folder.write("in", text);
        assert_eq!(folder.bytes(&format!("raw decrypt {flags} -i in --hex"), b""), TEXT);
        folder.says(&format!("raw decrypt {flags} -i in"), 1, "add --hex");
        folder.says(&format!("raw decrypt {flags} -i in --base64"), 1, "use --hex");
        assert!(!folder.bytes(&format!("raw decrypt {flags} -i in --insist"), b"").is_empty());
    }
    for text in ["3c8", "3 c 8 9", "0x3, 0xc", "3g"] {
        folder.write("in", text);
        folder.says(&format!("raw decrypt {flags} -i in --hex"), 1, "not hex");
    }
    let long = folder.bytes(&format!("raw encrypt {flags} --hex"), &message(99_999));
    assert!(
        folder.bytes(&format!("raw decrypt {flags} --hex"), &[b" ", &long[..]].concat())
            == message(99_999)
    );
}

#[test]
fn a_tag_may_be_apart_or_first() {
    let (folder, flags) = (Folder::new(), format!("{KEY} --mode gcm --iv {NONCE}"));
    let (tag, ciphertext) =
        ("04b463f17e53bf35c0ac7717c49e750c", b"o093yi94loBnuDOQoweKShqMQr0CxEvd/OtLcANidI3i6Bg=\n");
    assert_eq!(
        folder.bytes(&format!("raw encrypt {flags} --base64 --tag-output tag"), &TEXT[..35]),
        ciphertext
    );
    assert_eq!(folder.read("tag"), format!("{tag}\n").as_bytes());
    assert_eq!(
        folder.bytes(&format!("raw decrypt {flags} --base64 --tag {tag}"), ciphertext),
        &TEXT[..35]
    );
    folder.says(&format!("raw decrypt {flags} --tag {}", &tag[..8]), 2, "--tag-len");
    folder.says(&format!("raw decrypt {flags} --tag {tag}"), 1, "authentication");
    folder.says(&format!("raw encrypt {flags} --tag-output tag"), 1, "exists");

    let sealed = folder.bytes(&format!("raw encrypt {flags} --iv-first --tag-first"), &TEXT[..35]);
    assert_eq!(hex::encode(&sealed[..28]), format!("{NONCE}{tag}"));
    assert_eq!(
        folder.bytes(&format!("raw decrypt {KEY} --mode gcm --iv-first --tag-first"), &sealed),
        &TEXT[..35]
    );
}

#[test]
fn data_without_its_tag_is_sent_to_ctr() {
    let folder = Folder::new();
    for (mode, counter) in
        [("gcm", format!("{NONCE}00000002")), ("ccm", format!("02{NONCE}000001"))]
    {
        let (flags, call) =
            (format!("{KEY} --mode {mode} --iv {NONCE}"), format!("--mode ctr32 --iv {counter}"));
        folder.says(&format!("raw decrypt {flags} --tag-len 0"), 2, &call);
        let sealed = folder.bytes(&format!("raw encrypt {flags}"), TEXT);
        assert_eq!(folder.bytes(&format!("raw decrypt {KEY} {call}"), &sealed[..TEXT.len()]), TEXT);
    }
}

#[test]
fn essiv_encrypts_each_sectors_number_under_the_keys_hash() {
    let (folder, flags) =
        (Folder::new(), format!("{KEY} --mode cbc-essiv --sector-size 512 --first-sector 6"));
    let disk = folder.bytes(&format!("raw encrypt {flags}"), &message(1024));
    assert_eq!(folder.bytes(&format!("raw decrypt {flags}"), &disk), message(1024));
    let hash = "be45cb2605bf36bebde684841a28f0fd43c69850a3dce5fedba69928ee3a8991";
    let iv = folder.bytes(
        &format!("raw encrypt --cipher aes-256 --mode ecb --padding none --key {hash}"),
        &7_u128.to_le_bytes(),
    );
    let second = format!("raw decrypt {KEY} --mode cbc --padding none --iv {}", hex::encode(iv));
    assert_eq!(folder.bytes(&second, &disk[512..]), message(1024)[512..]);
    folder.says(&format!("raw decrypt {KEY} --mode cbc-essiv"), 2, "--sector-size");
}

#[test]
fn a_file_opens_only_under_its_context() {
    let folder = Folder::new();
    folder.write("token", message(32));
    folder.write("file", folder.bytes("encrypt - -o - --token token --context photo-12", TEXT));
    folder.says("decrypt file -o - --token token", 1, "context");
    assert_eq!(folder.bytes("decrypt file -o - --token token --context photo-12", b""), TEXT);
}
