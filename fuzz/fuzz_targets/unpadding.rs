//! A block is accepted exactly when it is the padded form of some message.
#![no_main]

use blockciphers::{Aes128, Ecb, Padding};

libfuzzer_sys::fuzz_target!(|block: [u8; 16]| {
    let (ecb, mut ciphertext) = (Ecb::new(Aes128::new(&[0; 16])), block);
    ecb.encrypt(&mut ciphertext).unwrap();
    for padding in [Padding::Pkcs7, Padding::Iso7816, Padding::X923] {
        let pads_to_it =
            |&len: &usize| ecb.encrypt_padded(&mut { block }, len, padding).unwrap() == ciphertext;
        assert_eq!(
            ecb.decrypt_padded(&mut { ciphertext }, padding).ok().map(|data| data.len()),
            (0..16).find(pads_to_it)
        );
    }
    let counted =
        ecb.decrypt_padded(&mut { ciphertext }, Padding::Iso10126).ok().map(|data| data.len());
    assert_eq!(counted, (1..=16).contains(&block[15]).then(|| 16 - usize::from(block[15])));
    let len = ecb.decrypt_padded(&mut ciphertext, Padding::Zero).unwrap().len();
    assert_eq!(len, block.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
});
