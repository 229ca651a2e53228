//! What a first release build costs a new user, for a program that seals and opens one message.

use crate::tools;
use anyhow::{Result, ensure};
use std::time::Instant;
use wait4::Wait4;
use xshell::{Shell, cmd};

/// Each peer's name, dependency, and the body of a `main` that is given `key`, `nonce` and `text`.
const PEERS: [(&str, &str, &str); 3] = [
    (
        "aes-gcm",
        r#"aes-gcm = "0.11""#,
        "use aes_gcm::{Aes256Gcm, KeyInit, aead::Aead};
        let (gcm, nonce) = (Aes256Gcm::new(&key.into()), nonce.into());
        let sealed = gcm.encrypt(&nonce, &text[..]).unwrap();
        assert_eq!(gcm.decrypt(&nonce, &sealed[..]).unwrap(), text);",
    ),
    (
        "ring",
        r#"ring = "0.17""#,
        "use ring::aead::*;
        let gcm = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &key).unwrap());
        gcm.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut text).unwrap();
        gcm.open_in_place(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut text).unwrap();",
    ),
    (
        "graviola",
        r#"graviola = "0.4""#,
        "let (gcm, mut tag) = (graviola::aead::AesGcm::new(&key), [0; 16]);
        gcm.encrypt(&nonce, &[], &mut text, &mut tag);
        gcm.decrypt(&nonce, &[], &mut text, &tag).unwrap();",
    ),
];

pub fn run(sh: &Shell) -> Result<()> {
    let readme = sh.read_file("README.md")?;
    let program =
        readme.split("```rust\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap_or("");
    let line = readme.lines().find(|line| line.starts_with("blockciphers =")).unwrap_or("");
    let lean =
        line.replace("../blockciphers", &sh.current_dir().display().to_string().replace('\\', "/"));
    let main = |body| {
        format!(
            "fn main() {{ let (key, nonce, mut text) = std::hint::black_box(([1_u8; 32], [2_u8; 12], vec![3_u8; 15])); {body} }}"
        )
    };
    let [.., baseline] = build(sh, "", &main(""))?;
    let mut programs = vec![
        ("blockciphers, as in the README", lean.clone(), program.to_owned()),
        (
            "blockciphers, default features",
            lean.replace("default-features = false,", ""),
            program.to_owned(),
        ),
    ];
    programs
        .extend(PEERS.map(|(name, dependency, body)| (name, dependency.to_owned(), main(body))));
    println!(
        "| Crate | CPU seconds | Wall seconds | Peak MB | KB added, stripped |\n|{}",
        " --- |".repeat(5)
    );
    for (name, dependency, program) in programs {
        let [cpu, wall, peak, size] = build(sh, &dependency, &program)?;
        println!(
            "| {name} | {cpu:.1} | {wall:.1} | {:.0} | {:.0} |",
            peak / 1e6,
            (size - baseline) / 1e3
        );
    }
    Ok(())
}

/// The seconds of CPU and of wall time, and the bytes of the largest process and of the program.
fn build(sh: &Shell, dependency: &str, program: &str) -> Result<[f64; 4]> {
    let folder = tools::empty_folder(sh, "target/build-cost")?;
    let manifest =
        "[package]\nname = 'user'\nedition = '2024'\n[workspace]\n[profile.release]\nstrip = true";
    sh.write_file(
        folder.join("Cargo.toml"),
        format!("{manifest}\n[dependencies]\n{dependency}\n"),
    )?;
    sh.write_file(folder.join("src/main.rs"), format!("#![allow(unused)]\n{program}"))?;
    let (_folder, _target) =
        (sh.push_dir(&folder), sh.push_env("CARGO_TARGET_DIR", folder.join("target")));
    cmd!(sh, "cargo fetch --quiet").quiet().run()?;
    let (mut cargo, start) =
        (std::process::Command::from(cmd!(sh, "cargo build --quiet --release")), Instant::now());
    let (used, wall) = (cargo.spawn()?.wait4()?, start.elapsed());
    ensure!(used.status.success(), "the program with {dependency} does not build");
    let built = folder.join(format!("target/release/user{}", std::env::consts::EXE_SUFFIX));
    cmd!(sh, "{built}").quiet().run()?;
    let cpu = used.rusage.utime + used.rusage.stime;
    Ok([
        cpu.as_secs_f64(),
        wall.as_secs_f64(),
        used.rusage.maxrss as f64,
        built.metadata()?.len() as f64,
    ])
}
