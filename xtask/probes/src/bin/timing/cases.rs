//! What is stepped through.

use crate::stepper::Stepper;
use anyhow::{Context, Result, bail, ensure};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};

/// One cipher for each shape's kernels, and the three key schedules of AES.
const CIPHERS: [&str; 10] = [
    "aes-128",
    "aes-192",
    "aes-256",
    "seed",
    "rijndael192-k192",
    "rijndael256-k256",
    "bmc-aes-128",
    "bmc192-k128",
    "bmc256-k128",
    "aes512-k512",
];

/// Returns the number of steps, or what differed.
fn compare(
    stepper: &mut Stepper,
    cipher: &'static CipherInfo,
    mode: Mode,
    backend: Backend,
) -> Result<usize> {
    // Through the widest batch and every shorter stage.
    let blocks =
        if matches!(mode, Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp) { 2 } else { 223 };
    let len =
        blocks * cipher.block_len() + if mode.takes_padding() || mode == Mode::Kw { 0 } else { 5 };
    let (iv, mut secrets) = (vec![1; mode.iv_len(cipher)], vec![0; 256 + len + 64]);
    // The first run also detects the CPU.
    let [_, first, second] = [(); 3].map(|()| {
        fastrand::fill(&mut secrets);
        stepper.record(&mut || {
            let (key, data) = secrets.split_at_mut(256);
            let keyed =
                AnyMode::new(cipher, mode, Padding::None, &key[..mode.key_len(cipher)], backend);
            let keyed = keyed.as_ref().expect("the key fits");
            let ciphertext = keyed.encrypt(&iv, &[], data, len).expect("the buffer fits");
            keyed.decrypt(&iv, &[], ciphertext).expect("the ciphertext is genuine");
        })
    });
    match first.iter().zip(&second).find(|(first, second)| first != second) {
        Some((first, second)) if first.0 == second.0 => bail!("a secret decides an address"),
        Some(_) => bail!("a secret decides a branch"),
        None => Ok(first.len()),
    }
}

pub fn check() -> Result<()> {
    let backend: Backend = std::env::args().nth(1).context("name a backend")?.parse()?;
    if !backend.is_available() {
        println!("{backend} was NOT RUN, because this CPU cannot");
        return Ok(());
    }
    let (mut stepper, mut steps) = (Stepper::new()?, 0);
    let control = compare(&mut stepper, "aes-128".parse()?, Mode::Kw, Backend::Table);
    ensure!(control.is_err(), "the check missed table's leak");
    for name in CIPHERS {
        let cipher = name.parse()?;
        // Only AES has kernels for whole modes. The others' modes are the code that valgrind runs.
        for &mode in Mode::ALL.iter().filter(|&&mode| name == "aes-256" || mode == Mode::Ecb) {
            steps += compare(&mut stepper, cipher, mode, backend)
                .with_context(|| format!("{name} {mode} on {backend}"))?;
        }
    }
    println!(
        "{backend}: the same branches and addresses in all {steps} steps. table leaks, as it should"
    );
    Ok(())
}
