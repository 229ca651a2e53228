//! Every kind of call, with its secret in the trap.

use crate::trap::{bit_is_set, cpu_has_bit, set_at_first_touch};
use anyhow::{Result, ensure};
use blockciphers::cipher::BlockCipherEncrypt;
use blockciphers::*;
use std::hint::black_box;

fn check_call(name: &str, work: &mut dyn FnMut(&mut [u8])) -> Result<()> {
    ensure!(set_at_first_touch(work) == Some(cpu_has_bit()), "{name} ran without the bit");
    ensure!(!bit_is_set(), "{name} left the bit set");
    let _held = DataIndependentTiming::enable();
    set_at_first_touch(work);
    ensure!(bit_is_set() == cpu_has_bit(), "{name} cleared its caller's bit");
    Ok(())
}

pub fn check() -> Result<()> {
    let control = set_at_first_touch(&mut |secret| _ = black_box(secret[0]));
    ensure!(control == Some(false), "the trap misjudged a plain read");
    let mut count = 0;
    macro_rules! calls {
        (|$secret:ident| $($call:expr;)*) => {$(
            check_call(stringify!($call), &mut |$secret| _ = black_box($call))?;
            count += 1;
        )*};
    }
    let (aes, iv, nonce) = (&Aes256::new(&[1; 32]), &[2; 16], &[3; 12]);
    let (gcm, ccm, siv) = (Gcm::new(aes), Ccm::new(aes), GcmSiv::try_new(aes)?);
    let (xts, adiantum) =
        (Xts::<Aes128>::from_key(&[[1; 16], [2; 16]].concat())?, Adiantum::new(&[1; 32]));
    let (hctr2, wrap) = (Hctr2::try_new(aes)?, KeyWrap::new(aes));
    calls! { |secret|
        Aes128::new(secret.first_chunk().unwrap());
        Seed::try_new(&secret[..16]);
        Aes256::with_backend(secret.first_chunk().unwrap(), Backend::Neon);
        AnyCipher::new(&CipherInfo::all()[0], &secret[..16], Backend::Auto);
        Cmac::new_in(&mut None, &CipherInfo::all()[0], &secret[..16], Backend::Auto).is_ok();
        Xts::<Aes128>::from_key(&secret[..32]);
        Adiantum::new(secret.first_chunk().unwrap());
        { aes.encrypt_block(secret.first_chunk_mut::<16>().unwrap()); 0 };
        { aes.decrypt_block(secret.first_chunk_mut::<16>().unwrap()); 0 };
        { aes.encrypt_blocks(cipher::Array::slice_as_chunks_mut(secret).0); 0 };
        Ecb::new(aes).encrypt(secret);
        Ecb::new(aes).decrypt(secret);
        Ecb::new(aes).encrypt_padded(secret, 20, Padding::Pkcs7).is_ok();
        Ecb::new(aes).decrypt_padded(secret, Padding::Pkcs7).is_ok();
        Cbc::new(aes, iv).encrypt(secret);
        Cbc::new(aes, iv).decrypt(secret);
        Cbc::new(aes, iv).encrypt_padded(secret, 20, Padding::Pkcs7).is_ok();
        Cbc::new(aes, iv).decrypt_padded(secret, Padding::Pkcs7).is_ok();
        Cbc::new(aes, iv).encrypt_cts(secret);
        Cbc::new(aes, iv).decrypt_cts(secret);
        Cbc::encrypt_batch(aes, &mut [(iv, secret)]);
        Cfb::new(aes, iv).encrypt_into(secret, &mut [0; 256]);
        Cfb::new(aes, iv).decrypt_into(secret, &mut [0; 256]);
        Cfb8::new(aes, iv).encrypt_into(secret, &mut [0; 256]);
        Ofb8::new(aes, iv).apply_keystream_into(secret, &mut [0; 256]);
        Cfb8::new(aes, iv).decrypt_into(secret, &mut [0; 256]);
        Ofb::new(aes, iv).apply_keystream_into(secret, &mut [0; 256]);
        Ctr::new(aes, iv).apply_keystream_into(secret, &mut [0; 256]);
        Ctr32::new(aes, iv).apply_keystream(secret);
        gcm.seal(nonce, b"", secret);
        gcm.open(nonce, b"", secret, iv);
        gcm.sealer(nonce).unwrap().associate(secret);
        gcm.sealer(nonce).unwrap().encrypt(secret);
        gcm.unverified_opener(nonce).unwrap().decrypt_unverified(secret);
        gcm.unverified_opener(nonce).unwrap().verify(&secret[..16]);
        ccm.seal(nonce, b"", secret);
        ccm.open(nonce, b"", secret, iv);
        siv.seal(nonce, b"", secret);
        siv.open(nonce, b"", secret, iv);
        Cmac::new(aes).update(secret).finish();
        Cmac::new(aes).verify::<16>(secret.first_chunk().unwrap());
        xts.encrypt_sector(1, secret);
        xts.decrypt_sectors(1, 128, secret);
        adiantum.encrypt(b"", secret);
        adiantum.decrypt(b"", secret);
        hctr2.encrypt(b"", secret);
        hctr2.decrypt(b"", secret);
        wrap.wrap(secret, 32).is_ok();
        wrap.unwrap_into(secret, &mut [0; 256]).is_ok();
    }
    let cipher = "aes-256".parse()?;
    for &mode in Mode::ALL {
        let new = |key: &[u8]| {
            AnyMode::new(cipher, mode, Padding::None, &key[..mode.key_len(cipher)], Backend::Auto)
        };
        let (keyed, iv) = (new(&[[1; 32], [2; 32]].concat())?, vec![1; mode.iv_len(cipher)]);
        calls! { |secret|
            new(secret);
            keyed.encrypt(&iv, &[], secret, 64).is_ok();
            keyed.decrypt(&iv, &[], secret).is_ok();
        }
        if let Ok(mut stream) = keyed.encryptor(&iv) {
            calls! { |secret| stream.update(&secret[..5], &mut [0; 64]).is_ok(); }
        }
    }
    println!(
        "{count} calls {}",
        if cpu_has_bit() { "with DIT set" } else { "on a CPU without DIT" }
    );
    Ok(())
}
