//! Every cipher and mode on a Cortex-M, for qemu's user mode. `cargo xtask test-cortex-m` runs it.
//!
//! It reads two bytes: one that picks the keys and the messages, and the most ciphers to run. It writes two words: a
//! checksum of all the ciphertexts, and the deepest that an `AnyMode` took the stack, the value itself included. On any
//! other target it writes the checksum alone, from the reference backend.
#![cfg_attr(target_os = "none", no_std, no_main)]

use blockciphers::{Aes128, AnyMode, Backend, CipherInfo, Gcm, Mode, Padding, Seed};

const BACKEND: Backend = if cfg!(target_os = "none") { Backend::Auto } else { Backend::Reference };

/// Encrypts and decrypts a message, and adds the ciphertext to the checksum.
#[inline(never)]
fn round_trip(
    cipher: &'static CipherInfo,
    mode: Mode,
    buffer: &mut [u8; 1024],
    secret: usize,
    checksum: &mut u32,
) {
    static COUNTING: [u8; 1024] = {
        let (mut bytes, mut index) = ([0; 1024], 0);
        while index < bytes.len() {
            (bytes[index], index) = ((index ^ index >> 7) as u8, index + 1);
        }
        bytes
    };
    let (key, iv) =
        (&COUNTING[secret..][..mode.key_len(cipher)], &COUNTING[7..][..mode.iv_len(cipher)]);
    let (mut slot, message) = (None, &COUNTING[secret..][..13 * cipher.block_len()]);
    let keyed = AnyMode::new_in(&mut slot, cipher, mode, Padding::None, key, BACKEND).unwrap();
    let ciphertext = keyed.encrypt_into(iv, &[], message, buffer).unwrap();
    *checksum = ciphertext
        .iter()
        .fold(*checksum, |sum, &byte| sum.rotate_left(5).wrapping_add(byte.into()));
    assert!(keyed.decrypt(iv, &[], ciphertext).unwrap() == message);
}

/// Published answers, so that agreeing with `reference` is not all that is known: FIPS 197's, RFC 4269's, and the
/// tag of the second case in GCM's specification.
#[inline(never)]
fn known_answers() {
    let counting: [u8; 16] = core::array::from_fn(|i| i as u8);
    let (mut aes, mut seed) = (counting.map(|byte| 0x11 * byte), counting);
    Aes128::new(&counting).encrypt_block(&mut aes);
    Seed::new(&[0; 16]).encrypt_block(&mut seed);
    let tag = Gcm::new(Aes128::new(&[0; 16])).seal(&[0; 12], &[], &mut [0; 16]).unwrap();
    assert!(aes == 0x69c4_e0d8_6a7b_0430_d8cd_b780_70b4_c55a_u128.to_be_bytes());
    assert!(seed == 0x5eba_c6e0_054e_1668_19af_f1cc_6d34_6cdb_u128.to_be_bytes());
    assert!(*tag == 0xab6e_47d4_2cec_13bd_f53a_67b2_1257_bddf_u128.to_be_bytes());
}

fn checksum(buffer: &mut [u8; 1024], [secret, ciphers]: [u8; 2]) -> u32 {
    let mut checksum = 0;
    for cipher in CipherInfo::all().iter().take(ciphers.into()) {
        for &mode in Mode::ALL.iter().filter(|mode| mode.check_cipher(cipher).is_ok()) {
            round_trip(cipher, mode, buffer, usize::from(secret % 128), &mut checksum);
        }
    }
    checksum
}

#[cfg(not(target_os = "none"))]
fn main() {
    use std::io::{Read, Write};
    known_answers();
    let mut request = [0; 2];
    std::io::stdin().read_exact(&mut request).unwrap();
    std::io::stdout().write_all(&checksum(&mut [0; 1024], request).to_le_bytes()).unwrap();
}

#[cfg(target_os = "none")]
#[allow(unsafe_code, reason = "there is no runtime")]
mod bare {
    use core::arch::asm;

    const PAINTED: usize = 32 << 10;
    const PAINT: u32 = 0xa5a5_a5a5;

    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        let mut buffer = [0; 1024];
        linux(3, [0, buffer.as_mut_ptr().expose_provenance(), 2]);
        let request = [buffer[0], buffer[1]];
        super::known_answers();
        let top: *mut u32;
        // SAFETY: qemu gives far more stack than is painted, and nothing lives below the stack pointer.
        let report = unsafe {
            asm!("mov {}, sp", out(reg) top);
            let bottom = top.byte_sub(PAINTED);
            (0..PAINTED / 4 - 16).for_each(|index| bottom.add(index).write_volatile(PAINT));
            let checksum = super::checksum(&mut buffer, request);
            let untouched =
                (0..PAINTED / 4).take_while(|&index| bottom.add(index).read_volatile() == PAINT);
            [checksum, (PAINTED - 4 * untouched.count()) as u32]
        };
        linux(4, [1, report.as_ptr().expose_provenance(), 8]);
        exit(0)
    }

    /// qemu takes Linux's system calls.
    fn linux(call: usize, [first, second, third]: [usize; 3]) {
        // SAFETY: the only calls are `read` and `write`, of live bytes, and `exit`. r7 is put back.
        unsafe {
            asm!(
                "mov r12, r7", "mov r7, r3", "svc 0", "mov r7, r12",
                inout("r0") first => _, in("r1") second, in("r2") third, in("r3") call, out("r12") _,
            );
        }
    }

    fn exit(status: usize) -> ! {
        loop {
            linux(1, [status, 0, 0]);
        }
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(1)
    }
}
