//! Runs every mode of every cipher family on one backend, with keys and data marked as undefined.
//! Valgrind then reports any branch or address that depends on them.
#![allow(unsafe_code)]

use anyhow::{Context, Result, ensure};
use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;

#[cfg(target_arch = "x86_64")]
fn request(code: usize, start: *mut u8, len: usize) -> usize {
    let (arguments, mut result) = ([code, start.expose_provenance(), len, 0, 0, 0], 0);
    // SAFETY: the rotations add up to nothing. Only valgrind gives the sequence a meaning.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") result,
        );
    }
    result
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: usize, _: *mut u8, _: usize) -> usize {
    0
}

/// The library calls this for what it is about to reveal anyway, such as whether a tag matched.
#[unsafe(no_mangle)]
extern "C" fn blockciphers_declassify(start: *mut u8, len: usize) {
    request(MAKE_DEFINED, start, len);
}

fn secret(len: usize) -> Vec<u8> {
    let mut bytes: Vec<u8> = (0..len).map(|_| fastrand::u8(..)).collect();
    request(MAKE_UNDEFINED, bytes.as_mut_ptr(), len);
    bytes
}

fn main() -> Result<()> {
    ensure!(
        request(RUNNING_ON_VALGRIND, std::ptr::null_mut(), 0) != 0,
        "this needs valgrind on x86-64"
    );
    let backend = std::env::args()
        .nth(1)
        .and_then(|name| Backend::from_name(&name))
        .context("name a backend")?;
    let mut calls = 0;
    for (cipher, &mode) in
        CipherInfo::all().iter().flat_map(|c| Mode::ALL.iter().map(move |m| (c, m)))
    {
        let paddings = if mode.takes_padding() { Padding::ALL } else { &[Padding::None] };
        for &padding in paddings.iter().filter(|_| mode.check_cipher(cipher).is_ok()) {
            let keyed =
                AnyMode::new(cipher, mode, padding, &secret(mode.key_len(cipher)), backend)?;
            // Together these reach every batch size and tail.
            let counts: &[usize] = if padding == Padding::None { &[1, 7, 127] } else { &[2] };
            for &blocks in counts {
                let ragged = if padding == Padding::None && mode.takes_padding() { 0 } else { 5 };
                let len = blocks * cipher.block_len() + ragged;
                // A nonce of another length makes GCM's counter secret.
                let iv = vec![
                    0xfe;
                    if mode == Mode::Gcm && blocks > 1 { 13 } else { mode.iv_len(cipher) }
                ];
                let (associated_data, mut buffer) =
                    (secret(if mode == Mode::Gcm { 40 } else { 0 }), secret(len + 64));
                let ciphertext = keyed.encrypt(&iv, &associated_data, &mut buffer, len)?;
                keyed.decrypt(&iv, &associated_data, &mut ciphertext.to_vec())?;
                // Wrong tags and bad padding take other paths.
                let _ = keyed.decrypt(&iv, &associated_data, &mut secret(ciphertext.len()));
                calls += 3;
            }
        }
    }
    println!("{calls} calls on {backend}");
    Ok(())
}
