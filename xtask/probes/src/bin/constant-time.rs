//! Runs every mode of every cipher on one backend, with keys and data marked as undefined.
//! Valgrind then reports any branch or address that depends on them.
#![allow(unsafe_code)]

use anyhow::{Context, Result, ensure};
use blockciphers::describe::{Matrix, Rijndael, Shape};
use blockciphers::*;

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

#[cfg(target_arch = "aarch64")]
fn request(code: usize, start: *mut u8, len: usize) -> usize {
    let (arguments, mut result) = ([code, start.expose_provenance(), len, 0, 0, 0], 0);
    // SAFETY: as on x86-64.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10", in("x4") arguments.as_ptr(), inout("x3") result,
        );
    }
    result
}

#[cfg(target_arch = "arm")]
fn request(code: usize, start: *mut u8, len: usize) -> usize {
    let (arguments, mut result) = ([code, start.expose_provenance(), len, 0, 0, 0], 0);
    // SAFETY: as on x86-64.
    unsafe {
        std::arch::asm!(
            "ror r12, r12, #3", "ror r12, r12, #13", "ror r12, r12, #29", "ror r12, r12, #19",
            "orr r10, r10, r10", in("r4") arguments.as_ptr(), inout("r3") result,
        );
    }
    result
}

/// Valgrind reports no `AT_HWCAP2` on 32-bit ARM, though it runs the AES instructions. This takes the
/// C library's place, and claims NEON, AES and PMULL.
#[cfg(target_arch = "arm")]
#[unsafe(no_mangle)]
extern "C" fn getauxval(entry: std::ffi::c_ulong) -> std::ffi::c_ulong {
    match entry {
        16 => 1 << 12,
        26 => 0b11,
        _ => 0,
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "arm")))]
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

enum FiveColumns {}

impl Shape for FiveColumns {
    type Block = [u8; 20];
    const ROWS: usize = 4;
    const COLUMNS: usize = 5;
    const SHIFTS: &[usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);
}

/// They reach the kernels that no catalogue cipher does.
static VARIANTS: [CipherInfo; 2] = [
    Cipher::<Rijndael<describe::AesShape, 20, 11>>::info("odd rounds", Status::Research),
    Cipher::<Rijndael<FiveColumns, 16, 11>>::info("five columns", Status::Research),
];

fn main() -> Result<()> {
    ensure!(request(RUNNING_ON_VALGRIND, std::ptr::null_mut(), 0) != 0, "this needs valgrind");
    let backend: Backend = std::env::args().nth(1).context("name a backend")?.parse()?;
    let variants = VARIANTS.iter().filter(|cipher| cipher.backends().any(|b| b == backend));
    let mut calls = 0;
    for cipher in CipherInfo::all().iter().chain(variants) {
        // Padding, and the lengths at which a mode changes its ways, depend only on the block's length and
        // on whether the cipher is AES.
        let is_thorough =
            ["aes-128", "aes-256", "seed", "rijndael192-k128"].contains(&cipher.name());
        for &mode in Mode::ALL {
            let paddings = if (mode.takes_padding() || mode == Mode::Cfb) && is_thorough {
                Padding::ALL
            } else {
                &[Padding::None]
            };
            for &padding in paddings.iter().filter(|_| mode.check_cipher(cipher).is_ok()) {
                let keyed =
                    AnyMode::new(cipher, mode, padding, &secret(mode.key_len(cipher)), backend)?;
                ensure!(keyed.backend() == backend, "{} ran instead", keyed.backend());
                calls += messages(&keyed, is_thorough || mode == Mode::Ecb)?;
            }
        }
        if let Ok(mut cmac) =
            Cmac::try_new(AnyCipher::new(cipher, &secret(cipher.key_len()), backend)?)
        {
            let tag = cmac.update(&secret(32)).finish();
            ensure!(cmac.update(&secret(45)).verify(&tag).is_err());
        }
    }
    println!("{calls} calls on {backend}");
    Ok(())
}

fn messages(keyed: &AnyMode, is_thorough: bool) -> Result<usize> {
    let (cipher, mode, padding) = (keyed.cipher(), keyed.mode(), keyed.padding());
    // Together these reach every batch size and tail.
    let is_slow = matches!(mode, Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp);
    let counts: &[usize] = match padding == Padding::None && !is_slow {
        true if is_thorough => &[1, 7, 223],
        true => &[7],
        false => &[2],
    };
    for &blocks in counts {
        let is_whole = (padding == Padding::None && mode.takes_padding()) || mode == Mode::Kw;
        let len = blocks * cipher.block_len() + if is_whole { 0 } else { 5 };
        // A nonce of another length makes GCM's counter secret.
        let iv = vec![0xfe; if mode == Mode::Gcm && blocks > 1 { 13 } else { mode.iv_len(cipher) }];
        let (associated_data, mut buffer) =
            (secret(if mode.has_tag() { 40 } else { 0 }), secret(len + 64));
        let ciphertext = keyed.encrypt(&iv, &associated_data, &mut buffer, len)?;
        keyed.decrypt(&iv, &associated_data, &mut ciphertext.to_vec())?;
        // Wrong tags and bad padding take other paths.
        let _ = keyed.decrypt(&iv, &associated_data, &mut secret(ciphertext.len()));
        if let Ok(mut stream) = keyed.unverified_decryptor(&iv) {
            let (output, (front, back)) = (&mut vec![0; len + 128], ciphertext.split_at(len - 3));
            stream.associate(&associated_data)?;
            stream.update(front, output)?;
            stream.update(back, output)?;
            stream.finish(output)?;
        }
    }
    if (mode, padding) == (Mode::Cbc, Padding::None) {
        let (iv, mut data) = (vec![1; cipher.block_len()], secret(40 * cipher.block_len()));
        let messages = data.chunks_mut(3 * cipher.block_len()).map(|message| (&iv[..], message));
        keyed.encrypt_batch(&mut messages.collect::<Vec<_>>())?;
    }
    Ok(3 * counts.len())
}
