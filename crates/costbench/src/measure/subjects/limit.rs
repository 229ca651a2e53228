//! The least that AES can cost: its round instructions and nothing else.
#![allow(unsafe_code)]

use super::{Calls, Data};
use crate::record::case::{Case, Op};
use blockciphers::{Backend, Mode};

/// Each pass of a loop issues this many rounds, more than any core needs in flight.
const ROUNDS_PER_PASS: u64 = 12;

pub fn adapter(case: &Case) -> Option<(String, Calls)> {
    let is_aes = ["aes-128", "aes-192", "aes-256"].contains(&case.cipher.name());
    let serial = match (case.mode, case.op) {
        (_, Op::KeySetup) => return None,
        (Mode::Ofb | Mode::Ccm, _) | (Mode::Cbc | Mode::Cfb, Op::Encrypt | Op::Mac) => {
            case.batch == 1
        }
        (Mode::Ecb | Mode::Cbc | Mode::Cfb | Mode::Ctr, _) => false,
        _ => return None,
    };
    let backend = [Backend::Vaes512, Backend::Vaes, Backend::AesNi, Backend::Armv8]
        .into_iter()
        .find(|b| is_aes && b.is_available())?;
    let blocks_per_round = match backend {
        Backend::Vaes512 if !serial => 4,
        Backend::Vaes if !serial => 2,
        _ => 1,
    };
    let rounds = (case.bytes.div_ceil(16 * blocks_per_round) * case.cipher.rounds()) as u64;
    let calls = move |_: Data, _: &mut _, count: u64| {
        let passes = (count * rounds).div_ceil(ROUNDS_PER_PASS).max(1);
        // SAFETY: the backend's instructions were detected above.
        unsafe { spin(passes, serial, blocks_per_round) };
        true
    };
    Some((backend.to_string(), Box::new(calls)))
}

/// Repeats `$round` for twelve registers, `$passes` times. The count is in the register `$counter`.
macro_rules! repeat {
    ($counter:tt = $passes:expr, $round:literal, $($end:literal),*) => {
        std::arch::asm!(
            "2:", ".irp r,0,1,2,3,4,5,6,7,8,9,10,11", $round, ".endr", $($end,)*
            inout($counter) $passes => _, clobber_abi("C"), options(nomem, nostack),
        )
    };
}

/// # Safety
/// The CPU must have AES instructions, on vectors of so many `blocks`.
#[cfg(target_arch = "x86_64")]
unsafe fn spin(passes: u64, serial: bool, blocks: usize) {
    // SAFETY: the caller vouches for the instructions, and the clobbers cover every register used.
    unsafe {
        match (serial, blocks) {
            (true, _) => repeat!("rcx" = passes, "aesenc xmm0, xmm15", "dec rcx", "jnz 2b"),
            (_, 1) => repeat!("rcx" = passes, r"aesenc xmm\r, xmm15", "dec rcx", "jnz 2b"),
            (_, 4) => repeat!(
                "rcx" = passes,
                r"vaesenc zmm\r, zmm\r, zmm15",
                "dec rcx",
                "jnz 2b",
                "vzeroupper"
            ),
            _ => repeat!(
                "rcx" = passes,
                r"vaesenc ymm\r, ymm\r, ymm15",
                "dec rcx",
                "jnz 2b",
                "vzeroupper"
            ),
        }
    }
}

/// # Safety
/// The CPU must have AES instructions.
#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "aes")]
unsafe fn spin(passes: u64, serial: bool, _blocks: usize) {
    // SAFETY: the caller vouches for the instructions, and the clobbers cover every register used.
    unsafe {
        if serial {
            repeat!(
                "x0" = passes,
                "aese v0.16b, v31.16b\naesmc v0.16b, v0.16b",
                "subs x0, x0, 1",
                "b.ne 2b"
            );
        } else {
            repeat!(
                "x0" = passes,
                "aese v\\r\\().16b, v31.16b\naesmc v\\r\\().16b, v\\r\\().16b",
                "subs x0, x0, 1",
                "b.ne 2b"
            );
        }
    }
}
