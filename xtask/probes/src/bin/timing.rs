//! Fixed against random keys and data, by Welch's t-test, after Reparaz, Balasch and Verbauwhede's
//! *Dude, is my code constant time?* (2017). It covers backends that valgrind cannot run.

use anyhow::{Context, Result, ensure};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
use std::hint::black_box;
use std::time::Instant;

const SAMPLES: usize = 200_000;
const BATCH: usize = 16;
const LEN: usize = 48 * 16;
/// The paper's threshold for a definite leak.
const THRESHOLD: f64 = 10.0;

/// The t statistic between the times of `work` on fixed and on random input.
fn statistic(mut work: impl FnMut(&[u8], &mut [u8])) -> f64 {
    let mut random = fastrand::Rng::new();
    let (mut inputs, mut samples) = (vec![[0; 2 * LEN]; BATCH], Vec::new());
    while samples.len() < SAMPLES {
        // Both classes are prepared by the same instructions, and well before they are timed.
        let masks = [(); BATCH].map(|()| if random.bool() { 0xff } else { 0 });
        for (input, mask) in inputs.iter_mut().zip(masks) {
            random.fill(input);
            input.iter_mut().for_each(|byte| *byte &= black_box(mask));
        }
        for (input, mask) in inputs.iter_mut().zip(masks) {
            let (key, data) = input.split_at_mut(LEN / 2);
            // XTS needs its two keys to differ.
            key[0] ^= 1;
            let start = Instant::now();
            work(key, black_box(data));
            samples.push((start.elapsed().as_nanos() as f64, mask));
        }
    }
    // The slowest tenth is interrupts.
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let cutoff = samples[SAMPLES * 9 / 10].0;
    let [fixed, varied] = [0, 0xff].map(|class| {
        let times: Vec<f64> =
            samples.iter().filter(|s| s.1 == class && s.0 <= cutoff).map(|s| s.0).collect();
        let (count, mean) = (times.len() as f64, times.iter().sum::<f64>() / times.len() as f64);
        (mean, times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    (fixed.0 - varied.0) / (fixed.1 + varied.1).sqrt()
}

fn main() -> Result<()> {
    let backend = std::env::args()
        .nth(1)
        .and_then(|name| Backend::from_name(&name))
        .context("name a backend")?;
    ensure!(backend.is_available(), "this CPU cannot run {backend}");
    let control = statistic(|_, data| {
        data.iter().take_while(|&&byte| black_box(byte) == 0).take(16).for_each(drop)
    });
    println!("a loop that leaks on purpose: t = {control:.1}");
    ensure!(control.abs() > THRESHOLD, "this machine is too noisy to see even that");
    let mut worst = 0_f64;
    for name in ["aes-256", "seed", "rijndael256-k256", "bmc-aes-128", "aes512-k512"] {
        let cipher = CipherInfo::from_name(name).context("a cipher is missing")?;
        for &mode in Mode::ALL.iter().filter(|&&mode| name == "aes-256" || mode == Mode::Ecb) {
            let iv = vec![1; mode.iv_len(cipher)];
            let t = statistic(|key, buffer| {
                let keyed = AnyMode::new(
                    cipher,
                    mode,
                    Padding::None,
                    &key[..mode.key_len(cipher)],
                    backend,
                );
                let keyed = keyed.expect("the key fits");
                let ciphertext = keyed.encrypt(&iv, &[], buffer, LEN).expect("the buffer fits");
                keyed.decrypt(&iv, &[], ciphertext).expect("the ciphertext is genuine");
            });
            println!("{name} {mode} on {backend}: t = {t:.1}");
            worst = worst.max(t.abs());
        }
    }
    ensure!(worst < THRESHOLD, "time depends on the input: |t| reached {worst:.1}");
    Ok(())
}
