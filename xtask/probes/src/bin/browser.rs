//! Times the default backend beside the portable one and RustCrypto. `cargo xtask bench-wasm` runs it under node.

use aes_gcm::{AeadInOut, KeyInit};
use blockciphers::{Aes128, Backend, Ctr, Error, Gcm, Seed};
use std::hint::black_box;
use std::time::Instant;

const LEN: usize = 16 << 10;

/// Times the two in turn, so that noise hits both alike, and prints the medians.
fn compare(what: &str, mut ours: impl FnMut(&mut [u8]), mut theirs: impl FnMut(&mut [u8])) {
    let mut data = vec![0; LEN];
    let mut time = |work: &mut dyn FnMut(&mut [u8])| {
        let start = Instant::now();
        (0..20).for_each(|_| work(black_box(&mut data)));
        start.elapsed().as_secs_f64() / 20.0
    };
    let samples: Vec<_> = (0..201).map(|_| [time(&mut ours), time(&mut theirs)]).collect();
    let median = |figure: fn(&[f64; 2]) -> f64| {
        let mut figures: Vec<_> = samples.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    let (speed, ratio) =
        (median(|[ours, _]| LEN as f64 / ours / 1e6), median(|[ours, theirs]| theirs / ours));
    println!("| {what} | {speed:.0} | {ratio:.2} |");
}

fn main() -> Result<(), Error> {
    let (key, iv, nonce) = (&[1; 16], &[2; 16], &[3; 12]);
    let (aes, portable) = (Aes128::new(key), Aes128::with_backend(key, Backend::Bitsliced)?);
    println!("| {} at 16 KiB | MB/s | Ratio |\n| --- | ---: | ---: |", aes.backend());
    compare(
        "AES-128 CTR, over `bitsliced`",
        |data| Ctr::new(&aes, iv).apply_keystream(data),
        |data| Ctr::new(&portable, iv).apply_keystream(data),
    );
    let (seed, portable) = (Seed::new(key), Seed::with_backend(key, Backend::Bitsliced)?);
    compare(
        "SEED CTR, over `bitsliced`",
        |data| Ctr::new(&seed, iv).apply_keystream(data),
        |data| Ctr::new(&portable, iv).apply_keystream(data),
    );
    let (ours, theirs) = (Gcm::new(&aes), aes_gcm::Aes128Gcm::new(key.into()));
    compare(
        "AES-128 GCM, over RustCrypto",
        |data| assert!(black_box(ours.seal(nonce, &[], data)).is_ok()),
        |data| {
            assert!(
                black_box(theirs.encrypt_inout_detached(nonce.into(), &[], data.into())).is_ok()
            )
        },
    );
    Ok(())
}
