//! Searches the stack for keys after every kind of use, and measures how deep each went.
//!
//! With the argument `unoptimised` it only checks that each mode fits a 128 KiB thread.

mod own_stack;
mod packages;
mod typed;

use anyhow::{Result, ensure};
use blockciphers::*;
use own_stack::Aftermath;
use std::collections::BTreeMap;
use std::hint::black_box;

const RUST_LIMIT: usize = 24 << 10;
/// musl's threads have 128 KiB, and the caller needs some of it.
const UNOPTIMISED_LIMIT: usize = 112 << 10;

struct Findings {
    is_optimised: bool,
    deepest: BTreeMap<&'static str, usize>,
    faults: Vec<String>,
}

impl Findings {
    fn check(
        &mut self,
        interface: &'static str,
        case: &str,
        key: &[u8],
        limit: usize,
        work: impl FnMut(),
    ) {
        self.record(interface, case, &own_stack::run(work), key, limit);
    }

    fn record(
        &mut self,
        interface: &'static str,
        case: &str,
        aftermath: &Aftermath,
        key: &[u8],
        limit: usize,
    ) {
        let (depth, deepest) = (aftermath.depth(), self.deepest.entry(interface).or_default());
        *deepest = depth.max(*deepest);
        if depth > if self.is_optimised { limit } else { UNOPTIMISED_LIMIT } {
            self.faults.push(format!("{interface}, {case}: {depth} bytes of stack"));
        }
        if self.is_optimised
            && let pieces @ 1.. = aftermath.pieces_of(key)
        {
            self.faults.push(format!("{interface}, {case}: {pieces} pieces of a key are left"));
        }
    }
}

/// Enough for the widest batches, and a tail where the mode allows one.
fn message_len(cipher: &CipherInfo, mode: Mode) -> usize {
    match mode {
        Mode::Ecb | Mode::Cbc => 223 * cipher.block_len(),
        Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp => 136,
        _ => 223 * cipher.block_len() + 5,
    }
}

fn any_mode(
    findings: &mut Findings,
    cipher: &'static CipherInfo,
    mode: Mode,
    backend: Backend,
    key: &[u8],
    data: &mut [u8],
) {
    let (iv, len) = (vec![1; mode.iv_len(cipher)], message_len(cipher, mode));
    let case = format!("{cipher} {mode} on {backend}");
    findings.check("AnyMode", &case, key, RUST_LIMIT, || {
        let keyed = AnyMode::new(cipher, mode, Padding::None, key, backend);
        let keyed = keyed.as_ref().unwrap();
        let ciphertext = keyed.encrypt(&iv, &[], data, len).unwrap();
        keyed.decrypt(&iv, &[], ciphertext).unwrap();
        if let Ok(stream) = &mut keyed.encryptor(&iv) {
            stream.update_in_place(data, len).unwrap();
        }
    });
    if mode == Mode::Cbc {
        let messages = data[..len].chunks_mut(6 * cipher.block_len());
        let messages = &mut messages.map(|message| (&iv[..], message)).collect::<Vec<_>>();
        findings.check("AnyMode", &format!("a batch of {case}"), key, RUST_LIMIT, || {
            let keyed = AnyMode::new(cipher, mode, Padding::None, key, backend);
            keyed.as_ref().unwrap().encrypt_batch(messages).unwrap();
        });
    }
}

fn main() -> Result<()> {
    let is_optimised = std::env::args().nth(1).is_none_or(|argument| argument != "unoptimised");
    let mut findings = Findings { is_optimised, deepest: BTreeMap::new(), faults: Vec::new() };
    let (key, data) = (
        &std::iter::repeat_with(|| fastrand::u8(..)).take(256).collect::<Vec<_>>()[..],
        &mut vec![7; 15_000],
    );
    let control = own_stack::run(|| _ = black_box(&<[u8; 32]>::try_from(&key[..32]).unwrap()));
    ensure!(control.pieces_of(key) >= 4, "the search missed a copy that was left on purpose");

    typed::check(&mut findings, key, data);
    for cipher in CipherInfo::all() {
        // The leaky backends promise nothing about secrets.
        for backend in cipher.backends().filter(|backend| backend.is_constant_time()) {
            for &mode in Mode::ALL.iter().filter(|mode| mode.check_cipher(cipher).is_ok()) {
                let key = &key[..mode.key_len(cipher)];
                // Unoptimised code is slow, and a longer key takes it no deeper.
                if is_optimised || cipher.key_len() <= 16 || mode == Mode::Adiantum {
                    any_mode(&mut findings, cipher, mode, backend, key, data);
                }
                if is_optimised {
                    packages::c(&mut findings, cipher, mode, backend, key, data);
                    packages::java(&mut findings, cipher, mode, backend, key, data);
                }
            }
        }
    }
    for name in ["aes-256", "seed", "aes512-k1024"] {
        packages::file(&mut findings, name.parse()?, &key[..64]);
    }
    for (interface, depth) in &findings.deepest {
        println!("{interface}: at most {:.1} KiB of stack", *depth as f64 / 1024.0);
    }
    ensure!(findings.faults.is_empty(), "{}", findings.faults.join("\n"));
    Ok(())
}
