//! The file reader, on changes to a genuine file. The checksum is repaired so that they get past it.
#![no_main]

use blockciphers_file::{Decryptor, Secret};
use sha2::{Digest, Sha256};

const GENUINE: [&[u8]; 2] = [
    include_bytes!("../../crates/blockciphers-file/tests/fixtures/v1-aes-256.enc"),
    include_bytes!("../../crates/blockciphers-file/tests/fixtures/v1-seed.enc"),
];

libfuzzer_sys::fuzz_target!(|input: (bool, u16, Vec<(u16, u8)>)| {
    let (which, len, changes) = input;
    let (genuine, message) =
        (GENUINE[usize::from(which)], (0..1100).map(|i| (i % 251) as u8).collect::<Vec<_>>());
    let mut file = genuine.to_vec();
    changes
        .iter()
        .for_each(|&(position, mask)| file[usize::from(position) % genuine.len()] ^= mask);
    let checksum = Sha256::digest(&file[..112]);
    file[112..128].copy_from_slice(&checksum[..16]);
    file.resize(usize::from(len) % 4096, 0);

    let Ok(decryptor) = Decryptor::new(&file[..]) else { return };
    if decryptor.settings().memory_kib <= 256 {
        let (secret, mut output) =
            (Secret::password_and_token("pässword", &message[..64]).unwrap(), Vec::new());
        let result = decryptor
            .unlock(&secret)
            .and_then(|file| file.threads(std::num::NonZeroUsize::MIN).decrypt(&mut output));
        assert!(result.is_ok() == (file == genuine) && message.starts_with(&output));
    }
});
