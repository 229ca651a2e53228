//! `raw` on other people's framing: leading IVs, odd paddings, base64, and the rest of `openssl enc`. The fixed
//! results come from OpenSSL, node, crypto-js and libmcrypt.

use crate::{Folder, message};

const METER: &[u8] = b"meter 0042 read 17.5 kWh at 06:00 UTC";
const AES: &str = "--cipher aes-128 --key 000102030405060708090a0b0c0d0e0f";
const IV: &str = "0f0e0d0c0b0a09080706050403020100";
const CBC: &str = "71e6d75422941598959e1ab8293b464a35fd4f4d1bc60c3ee418d5479ace32e8519686bd4f6bfaf64a89bd237f9fcb90";
const PADDED_CTR: &str = "4dcc8df7c66c6bd8302ddcae09cffd4a76918a905535372c4ed3e5cc790f3b6f8bffade8adc862b1dac8be547b877f9e";
const OFB8: &str = "4de07b5b51db0675e20173fd5e8caaecc96a9dc2c6e7e3df0bd15d607c436033a93c28493d";
const CS1: &str = "71e6d75422941598959e1ab8293b464a35fd4f4d1b739c54a7954de4e2c0d7e2710635da4a";
const WECHAT: &str = "7259ea3afc323b987e508502110c4b059fec53ee4b7adf6177c148f50b91288f42e96ad10c59d6faf9f40c4a1dec0b9bb105b4ab57bf2c62eb9f7d0233254b35";
const PASSWORD: &str = "--cipher aes-256 --mode cbc --password-file password";

fn long_key() -> String {
    format!(
        "--cipher aes-256 --mode cbc --iv {IV} --key base64:AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh9"
    )
}

#[test]
fn known_results_both_ways() {
    let folder = Folder::new();
    folder.write("password", "orchard-gate-7\n");
    let padded_cfb = "4dcc8df7c66c6bd8302ddcae09cffd4ada2a928d1378fc2287f9c090e947744afea3a5b382aea7a5b2d621ff10f8560d";
    let unsalted = "8ad9ec72248dc256312d775e5cd9694b3f0084d0952d04c0043670acd5057a17509fbfc8f0e0a8f25db134c4ced67910";
    let headless = "32e3ea962aa2e881d8ee22d1b48a5f42e0c3fe693c335e75dbc713d0dbb09a0d164f957aa9ef8c74731a5a5bb801f59a";
    for (flags, expected) in [
        (format!("{AES} --iv {IV} --mode cfb --padding pkcs7"), padded_cfb),
        (format!("{AES} --iv {IV} --mode ctr --padding pkcs7"), PADDED_CTR),
        (format!("{AES} --iv {IV} --mode cbc-cs1"), CS1),
        (format!("{AES} --iv {IV} --mode ofb8"), OFB8),
        (long_key() + " --pad-to 32", WECHAT),
        (format!("{PASSWORD} --kdf md5 --salt none"), unsalted),
        (format!("{PASSWORD} --kdf pbkdf2 --salt 0102030405060708"), headless),
    ] {
        let consent = if expected == OFB8 { " --allow-insecure" } else { "" };
        assert_eq!(
            hex::encode(folder.bytes(&format!("raw encrypt {flags}{consent}"), METER)),
            expected,
            "{flags}"
        );
        let output = folder.pipe(&format!("raw decrypt {flags}"), &hex::decode(expected).unwrap());
        assert_eq!((&output.stdout[..], &output.stderr[..]), (METER, &[][..]), "{flags}");
    }
}

#[test]
fn the_iv_may_lead_the_data() {
    let folder = Folder::new();
    let gcm = "a94b77ca7d6f86df23ef7d87a2468f1e0b8b5ab2169f3cd7a5aa5d3157332b9de2f9746bc2acfb6477666eb215bd8e9d7b47e7d658";
    for (mode, iv, ciphertext) in [("gcm", "101112131415161718191a1b", gcm), ("cbc", IV, CBC)] {
        let (flags, file) = (
            format!("{AES} --mode {mode} --iv-first"),
            hex::decode(format!("{iv}{ciphertext}")).unwrap(),
        );
        assert_eq!(folder.bytes(&format!("raw decrypt {flags}"), &file), METER);
        assert_eq!(folder.bytes(&format!("raw encrypt {flags} --iv {iv}"), METER), file);
        let drawn = [(); 2].map(|()| folder.bytes(&format!("raw encrypt {flags}"), METER));
        assert!(drawn[0].len() == file.len() && drawn[0][..12] != drawn[1][..12]);
        assert_eq!(folder.bytes(&format!("raw decrypt {flags}"), &drawn[0]), METER);
        folder.says(&format!("raw decrypt {flags}"), 1, "ends inside its IV");
    }
    let flags = format!("{AES} --mode gcm --iv-first --iv-len 16");
    let sealed = folder.bytes(&format!("raw encrypt {flags}"), METER);
    assert_eq!(
        (sealed.len(), folder.bytes(&format!("raw decrypt {flags}"), &sealed)),
        (16 + 37 + 16, METER.into())
    );
    folder.says(&format!("raw encrypt {AES} --mode ecb --iv-first"), 2, "no IV");
    folder.says(
        &format!("raw encrypt {AES} --mode ccm --iv-first --iv-len 7"),
        2,
        "too short to draw",
    );
}

#[test]
fn any_padding_to_any_multiple_comes_off_again() {
    let folder = Folder::new();
    for (mode, unit, padding) in
        [("cbc", 240, "pkcs7"), ("ctr", 255, "x923"), ("ofb", 7, "iso7816")]
    {
        let flags = format!("{AES} --iv {IV} --mode {mode} --pad-to {unit} --padding {padding}");
        // The second length puts the padding across two of the command's chunks.
        for len in [0, (3 << 16) - 1, 500_000] {
            let sealed = folder.bytes(&format!("raw encrypt {flags}"), &message(len));
            assert_eq!(sealed.len(), (len + 1).next_multiple_of(unit));
            assert!(
                folder.bytes(&format!("raw decrypt {flags}"), &sealed) == message(len),
                "{flags}"
            );
        }
    }
    folder.says(
        &format!("raw encrypt {AES} --iv {IV} --mode cbc --pad-to 24"),
        2,
        "multiple of the 16-byte",
    );
    folder.says(
        &format!("raw encrypt {AES} --iv {IV} --mode gcm --pad-to 32"),
        2,
        "needs a padding",
    );
    folder.write("odd", hex::decode(CBC).unwrap());
    folder.says(
        &format!("raw decrypt {AES} --iv {IV} --mode cbc --pad-to 32 -i odd"),
        1,
        "48 bytes are not a multiple",
    );
}

#[test]
fn base64_in_either_alphabet() {
    let (folder, flags) = (Folder::new(), format!("{AES} --iv {IV} --mode cbc"));
    let url_safe = "cebXVCKUFZiVnhq4KTtGSjX9T00bxgw-5BjVR5rOMuhRloa9T2v69kqJvSN_n8uQ\n";
    assert_eq!(folder.bytes(&format!("raw decrypt {flags} --base64"), url_safe.as_bytes()), METER);
    assert_eq!(
        folder.bytes(&format!("raw encrypt {flags} --base64-url"), METER),
        url_safe.as_bytes()
    );
    let long = folder.bytes(&format!("raw encrypt {flags} --base64-url"), &message(100_000));
    assert!(
        !long.contains(&b'=')
            && folder.bytes(&format!("raw decrypt {flags} --base64"), &long) == message(100_000)
    );
}

#[test]
fn the_other_reading_of_a_name_is_pointed_out() {
    let folder = Folder::new();
    for (ciphertext, flags, status, hint) in [
        (OFB8, format!("{AES} --iv {IV} --mode ofb"), 0, "--mode ofb8"),
        (CS1, format!("{AES} --iv {IV} --mode cbc-cts"), 0, "--mode cbc-cs1"),
        (CS1, format!("{AES} --iv {IV} --mode cts"), 2, "is cbc-cs1"),
        (OFB8, format!("{AES} --iv {IV} --mode nofb"), 2, "is ofb8"),
        (PADDED_CTR, format!("{AES} --iv {IV} --mode ctr"), 0, "--padding pkcs7"),
        (WECHAT, long_key(), 1, "--pad-to"),
        (CBC, format!("{AES} --mode cbc"), 2, "--iv-first"),
    ] {
        folder.write("in", hex::decode(ciphertext).unwrap());
        folder.says(&format!("raw decrypt {flags} -i in"), status, hint);
    }
}

#[test]
fn a_password_file_with_two_readings_needs_a_choice() {
    let folder = Folder::new();
    for (password, cause) in [
        (&b"orchard-gate-7\r\n"[..], "a CR"),
        (b"\xef\xbb\xbforchard-gate-7", "byte order mark"),
        (b"orchard-gate-7\nnote\n", "more than one line"),
        (b"\x80\x81\x82", "not valid UTF-8"),
    ] {
        folder.write("password", password);
        folder.says(&format!("raw encrypt {PASSWORD} --kdf pbkdf2"), 2, cause);
        folder.says(&format!("raw encrypt {PASSWORD} --kdf pbkdf2"), 2, "--password-as bytes");
    }
    folder.write("password", "\u{feff}orchard-gate-7\r\n");
    let sealed =
        folder.bytes(&format!("raw encrypt {PASSWORD} --kdf pbkdf2 --password-as text"), METER);
    folder.write("password", "orchard-gate-7");
    assert_eq!(folder.bytes(&format!("raw decrypt {PASSWORD} --kdf pbkdf2"), &sealed), METER);
    folder.write("in", sealed);
    folder.says(
        &format!("raw decrypt {PASSWORD} --kdf pbkdf2 --salt none -i in"),
        1,
        "leave out --salt",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn every_form_of_openssl_enc_both_ways() {
    let folder = Folder::new();
    folder.write("in", message(1000));
    let check = |password: &[u8], ours: &str, theirs: &str| {
        folder.write("password", password);
        let (ours, theirs) = (
            format!("{PASSWORD} {ours}"),
            format!("openssl enc -aes-256-cbc -pass file:password {theirs}"),
        );
        let (status, said) = folder.shell(&format!(
            "cb raw encrypt {ours} <in | {theirs} -d | cmp - in && {theirs} <in | cb raw decrypt {ours} | cmp - in"
        ));
        assert_eq!(status, 0, "{ours}: {said}");
    };
    for (ours, theirs) in
        [("", ""), ("--salt none", "-nosalt"), ("--salt 0102030405060708", "-S 0102030405060708")]
    {
        for md in ["md5", "sha1", "sha256", "sha512"] {
            check(b"orchard\n", &format!("--kdf {md} {ours}"), &format!("-md {md} {theirs}"));
            check(
                b"orchard\n",
                &format!("--kdf pbkdf2 --md {md} --iter 9 {ours}"),
                &format!("-md {md} -iter 9 {theirs}"),
            );
        }
    }
    let binary: Vec<u8> = (0x80..0xa0).collect();
    for password in [
        &b"orchard\r\n"[..],
        b"\xef\xbb\xbforchard",
        b"one\ntwo\n",
        b"one\0two",
        &binary,
        &[b'a'; 2000],
    ] {
        check(password, "--kdf pbkdf2 --iter 9 --password-as bytes", "-iter 9");
    }
}
