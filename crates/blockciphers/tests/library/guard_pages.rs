//! Every vector backend against `reference` at every length, with the data against a page that may not be
//! touched. A masked load that reads a byte too many changes no result, so only a fault can show it.
#![allow(unsafe_code)]

use crate::{encrypt, fitted, info, noise, on_every_backend};
use blockciphers::{Backend, Mode, Padding};

/// A multiple of every system's page size.
const PAGE: usize = 64 << 10;

/// A page between two that fault. It is never unmapped.
fn guarded() -> &'static mut [u8] {
    // SAFETY: the mapping is new, and the slice is the part of it that was made accessible.
    unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        let start = libc::mmap(std::ptr::null_mut(), 3 * PAGE, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        let middle = start.byte_add(PAGE);
        assert_eq!(libc::mprotect(middle, PAGE, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(middle.cast(), PAGE)
    }
}

fn at_every_length(name: &str, mode: Mode, longest: usize) {
    let (cipher, [inputs, outputs]) = (info(name), [guarded(), guarded()]);
    let all = on_every_backend(cipher, mode, Padding::None, &noise(1, mode.key_len(cipher)));
    let (iv, messages) = (noise(2, mode.iv_len(cipher)), noise(3, longest));
    for len in (0..=longest).filter(|&len| fitted(mode, cipher, len) == len) {
        let message = &messages[..len];
        let expected = encrypt(&all[0], &iv, &[], message);
        let on_vectors = all.iter().filter(|keyed| {
            keyed.backend().is_constant_time() && keyed.backend() != Backend::Bitsliced
        });
        for (keyed, at_end) in on_vectors.flat_map(|keyed| [(keyed, false), (keyed, true)]) {
            let case = format!("{name} {mode} on {}, {len} bytes", keyed.backend());
            let place = |len: usize| if at_end { PAGE - len..PAGE } else { 0..len };
            let (plain, sealed) = (place(len), place(expected.len()));

            inputs[plain.clone()].copy_from_slice(message);
            let (input, output) = (&mut inputs[plain], &mut outputs[sealed]);
            assert!(keyed.encrypt_into(&iv, &[], input, output).unwrap() == expected, "{case}");
            input.fill(0);
            assert!(keyed.decrypt_into(&iv, &[], output, input).unwrap() == message, "{case}");
            assert!(keyed.decrypt(&iv, &[], output).unwrap() == message, "{case}, in place");
            assert!(keyed.encrypt(&iv, &[], output, len).unwrap() == expected, "{case}, in place");
        }
    }
}

/// The widest batch is 512 bytes, and 1,024 in Adiantum. GCM's fused kernel seals from three of them up.
#[test]
fn aes_in_every_mode_with_a_kernel() {
    use Mode::*;
    for mode in [Ecb, Cbc, Cfb, Ofb, Ctr, CtrLe, Xts, GcmSiv, Hctr2] {
        at_every_length("aes-128", mode, 3 * 512);
    }
    for mode in [Gcm, Adiantum] {
        at_every_length("aes-256", mode, 5 * 512);
    }
}

/// The widest batch is 2 KiB.
#[test]
fn the_other_ciphers() {
    for name in crate::agreement::FAMILIES {
        at_every_length(name, Mode::Ecb, 3 * 2048);
    }
    at_every_length("seed", Mode::Cbc, 512);
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[test]
fn gcm_leaves_an_overlong_message_untouched_and_goes_on() {
    use blockciphers::{Aes128, Error, Gcm};
    const LONGEST: usize = (1 << 36) - 32;
    // SAFETY: the mapping is new and accessible. It takes no memory until it is written.
    let huge = unsafe {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let start = libc::mmap(std::ptr::null_mut(), LONGEST + 1, access, flags, -1, 0);
        assert_ne!(start, libc::MAP_FAILED);
        std::slice::from_raw_parts_mut(start.cast(), LONGEST + 1)
    };
    let refusal = Error::TooLong { maximum: LONGEST as u64, actual: LONGEST as u64 + 1 };
    let gcm = Gcm::new(Aes128::new(&[1; 16]));
    assert_eq!(gcm.seal(&[2; 12], b"", huge).unwrap_err(), refusal);

    let (mut sealer, mut message) = (gcm.sealer(&[2; 12]).unwrap(), [7; 32]);
    sealer.encrypt(&mut message[..16]).unwrap();
    assert_eq!(sealer.encrypt(&mut huge[16..]), Err(refusal));
    sealer.encrypt(&mut message[16..]).unwrap();
    gcm.open(&[2; 12], b"", &mut message, &sealer.finish()).unwrap();

    let refusal = gcm.with_tag_len(8).unwrap().seal(&[2; 12], b"a", &mut huge[..1 << 25]);
    assert_eq!(refusal.unwrap_err(), Error::TooLong { maximum: 1 << 25, actual: (1 << 25) + 1 });
    assert_eq!((message, &huge[..32]), ([7; 32], &[0; 32][..]));
}
