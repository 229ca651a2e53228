//! No flag of `raw` is ignored, and none hides a danger.

use crate::{Folder, message};

const KEY: &str = "--key 000102030405060708090a0b0c0d0e0f";
const IV: &str = "--iv 0f0e0d0c0b0a09080706050403020100";

/// No value is a default, so each flag must change the result or be refused.
const FLAGS: &[&str] = &[
    "--iter 7",
    "--md sha1",
    "--salt 0102030405060708",
    "--iv-first",
    "--iv-len 13",
    "--aad 01",
    "--tag-len 12",
    "--padding x923",
    "--pad-to 64",
    "--sector-size 16",
    "--first-sector 5",
    "--sector-step 8",
    "--base64",
    "--base64-url",
    "--hex",
    "--tag-first",
    "--insist",
    "--kdf md5",
    "--password-file password",
    "--token token",
    "--force",
    "--allow-insecure",
    IV,
];

#[test]
fn each_flag_changes_the_result_or_is_refused_beside_any_other() {
    let folder = Folder::new();
    for (name, contents) in
        [("in", &message(32)[..]), ("password", b"word"), ("token", &message(64))]
    {
        folder.write(name, contents);
    }
    let path = |word: &str| match word {
        "in" | "password" | "token" => folder.path(word).into_os_string(),
        _ => word.into(),
    };
    // In this process, because there are thousands of lines.
    let run = |line: String| {
        let (line, mut output) =
            (format!("costbench raw {line} --cipher aes-128 -i in"), Vec::new());
        (costbench::run(line.split_whitespace().map(path), &mut output, &mut Vec::new()), output)
    };
    for base in [
        format!("encrypt --mode cbc {KEY} {IV}"),
        format!("encrypt --mode gcm {KEY} {IV}"),
        format!("encrypt --mode xts {KEY}ff0102030405060708090a0b0c0d0e0f --sector-size 16"),
        format!("encrypt --mode xts {KEY}ff0102030405060708090a0b0c0d0e0f {IV}"),
        "encrypt --mode ctr --password-file password --kdf sha1 --salt none".into(),
        format!("mac {KEY}"),
    ] {
        assert_eq!(run(base.clone()).0, 0, "{base}");
        for other in FLAGS.iter().chain([&""]) {
            let without = run(format!("{base} {other}"));
            for flag in FLAGS {
                let with = run(format!("{base} {other} {flag}"));
                assert!(with.0 == 2 || with != without, "{base} {other} ignores {flag}");
            }
        }
    }
}

#[test]
fn ofb8_encrypts_only_with_consent() {
    let (folder, zeros) = (Folder::new(), "00".repeat(15));
    let line = format!("raw encrypt --cipher aes-128 --mode ofb8 --key {zeros}5f --iv {zeros}00");
    folder.says(&line, 2, "--allow-insecure");
    assert_eq!(folder.bytes(&format!("{line} --allow-insecure"), b"in the clear"), b"in the clear");
}

#[test]
fn zero_padding_warns_of_what_it_will_lose() {
    let line = format!("raw encrypt --cipher seed --mode ecb --padding zero {KEY}");
    let warns = |input| !Folder::new().pipe(&line, input).stderr.is_empty();
    assert!(warns(b"ab\0\0") && !warns(b"a\0b"));
}

#[test]
fn help_names_every_mode() {
    for command in ["run", "raw encrypt"] {
        let help = Folder::new().text(&format!("{command} --help"));
        for mode in blockciphers::Mode::ALL {
            let name = mode.to_string();
            assert!(
                help.split([' ', ',', '\n']).any(|word| word == name),
                "{command} lacks {name}"
            );
        }
    }
}
