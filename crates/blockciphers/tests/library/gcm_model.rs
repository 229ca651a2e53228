//! GCM as NIST SP 800-38D words it, a bit at a time. It shares no code with the library, not even AES.

use crate::{encrypt, info, noise, on_every_backend};
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use blockciphers::{Aes128, Gcm, Mode, Padding};

fn multiply(x: u128, mut y: u128) -> u128 {
    let mut product = 0;
    for bit in (0..128).rev() {
        product ^= (x >> bit & 1) * y;
        y = y >> 1 ^ ((y & 1) * (0xe1 << 120));
    }
    product
}

fn ghash(key: u128, first: &[u8], second: &[u8]) -> u128 {
    let blocks = first.chunks(16).chain(second.chunks(16)).map(|bytes| {
        u128::from_be_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)))
    });
    let lengths = (8 * first.len() as u128) << 64 | (8 * second.len() as u128);
    blocks.chain([lengths]).fold(0, |hash, block| multiply(hash ^ block, key))
}

fn seal(key: &[u8], nonce: &[u8], associated_data: &[u8], message: &[u8]) -> Vec<u8> {
    let aes = aes::Aes128::new_from_slice(key).unwrap();
    let cipher = |block: u128| {
        let mut block = block.to_be_bytes().into();
        aes.encrypt_block(&mut block);
        u128::from_be_bytes(block.into())
    };
    let first = match nonce.len() {
        12 => u128::from_be_bytes([nonce, &[0, 0, 0, 1]].concat().try_into().unwrap()),
        _ => ghash(cipher(0), &[], nonce),
    };
    let counters = (1..).map(|n| first >> 32 << 32 | u128::from((first as u32).wrapping_add(n)));
    let keystream = counters.flat_map(|counter| cipher(counter).to_be_bytes());
    let mut sealed: Vec<_> = message.iter().zip(keystream).map(|(byte, key)| byte ^ key).collect();
    sealed.extend((ghash(cipher(0), associated_data, &sealed) ^ cipher(first)).to_be_bytes());
    sealed
}

/// The lengths reach each way that the kernels cut a packet, at every width.
#[test]
fn every_backend_agrees_with_it() {
    let key = noise(1, 16);
    let backends = on_every_backend(info("aes-128"), Mode::Gcm, Padding::None, &key);
    let header_lens = [0, 13, 16, 0, 63, 100, 13, 129, 256, 497, 513, 1100];
    let lens = (0..130).chain((130..1200).step_by(13)).chain((144..=1088).step_by(16));
    for (case, len) in lens.chain([1452, 2047, 2500]).enumerate() {
        let (nonce, header) =
            (noise(2, [12, 12, 1, 12, 60][case % 5]), noise(3, header_lens[case % 12]));
        let message = noise(case as u64, len);
        let expected = seal(&key, &nonce, &header, &message);
        for keyed in backends.iter().filter(|keyed| keyed.backend().is_constant_time() || len < 50)
        {
            let case = format!("{} and {len} bytes on {}", header.len(), keyed.backend());
            assert!(encrypt(keyed, &nonce, &header, &message) == expected, "{case}");
            assert!(
                keyed.decrypt(&nonce, &header, &mut expected.clone()).unwrap() == message,
                "{case}"
            );
        }
    }
}

#[test]
fn a_tag_may_follow_its_ciphertext_in_one_buffer() {
    let (key, nonce, mut buffer) = ([1; 16], [2; 12], [3; 60]);
    let gcm = Gcm::new(std::sync::Arc::new(Aes128::new(&key)));
    assert!(gcm.seal_attached(&nonce, b"", &mut buffer, 45).is_err() && buffer == [3; 60]);
    let sealed = gcm.seal_attached(&nonce, b"header", &mut buffer, 40).unwrap();
    assert_eq!(sealed, seal(&key, &nonce, b"header", &[3; 40]));
    assert!(gcm.open_attached(&nonce, b"header", &mut sealed[..15]).is_err());
    assert_eq!(gcm.open_attached(&nonce, b"header", sealed).unwrap(), [3; 40]);
}
