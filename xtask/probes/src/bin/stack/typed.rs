//! The typed keys and modes, set up as users write them, used once and dropped.

use crate::{Findings, RUST_LIMIT};
use blockciphers::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    StreamCipher,
};
use blockciphers::*;
use std::hint::black_box;

/// A mode that comes in a `Result` is borrowed from it, because unwrapping would be the caller's own move.
macro_rules! cases {
    ($findings:ident, $key:ident: $($build:expr => |$mode:ident| $work:expr;)*) => {$(
        $findings.check("Typed keys", stringify!($build => $work), $key, RUST_LIMIT, || {
            let mut built = $build;
            let $mode = black_box(&mut built);
            _ = black_box($work);
        });
    )*};
}

pub fn check(findings: &mut Findings, key: &[u8], data: &mut [u8]) {
    let (k16, k32): (&[u8; 16], &[u8; 32]) =
        (key.first_chunk().unwrap(), key.first_chunk().unwrap());
    let (data, iv, nonce) = (&mut data[..2048], &[1; 16], &[2; 12]);
    let derived = [1, 2].map(|half| {
        Cmac::new(Aes256Enc::new(k32)).update(&[0, half, b'X', 0]).update(nonce).finish()
    });
    let derived = derived.as_flattened();
    cases! { findings, derived:
        Xaes256Gcm::new(k32) => |xaes| xaes.seal(&[2; 24], b"", data);
        Xaes256Gcm::new(k32) => |xaes| xaes.open(&[2; 24], b"", &mut data[..40], iv);
    }
    cases! { findings, key:
        Aes128::new(k16) => |aes| aes.encrypt_block(&mut [0; 16]);
        Aes256::try_new(k32) => |aes| aes.as_ref().unwrap().decrypt_block(&mut [0; 16]);
        Aes256::with_backend(k32, Backend::Bitsliced) => |aes| aes.is_ok();
        Gcm::new(Aes256::new(k32)) => |gcm| gcm.seal(nonce, b"", data);
        Gcm::new(Aes128Enc::new(k16)) => |gcm| gcm.open(nonce, b"", data, iv);
        Gcm::new(Aes128Enc::new(k16)) => |gcm| gcm.seal(nonce, &[3; 1500], &mut data[..333]);
        Gcm::new(Aes256Enc::new(k32)) => |gcm| gcm.seal_with_any_nonce(iv, iv, &mut data[..40]);
        Gcm::new(Aes256Enc::new(k32)) => |gcm| gcm.sealer(nonce).unwrap().encrypt(&mut data[9..]);
        Gcm::new(Seed::new(k16)) => |gcm| gcm.seal(nonce, b"", data);
        Gcm::try_new(Aes256Enc::new(k32)) => |gcm| gcm.is_ok();
        Gcm::new(Aes256Enc::new(k32)).with_tag_len(12) => |gcm| gcm.is_ok();
        Xaes256Gcm::new(k32) => |xaes| xaes.seal(&[2; 24], b"", data);
        Xaes256Gcm::new(k32) => |xaes| xaes.open(&[2; 24], b"", &mut data[..40], iv);
        GcmSiv::try_new(Aes256Enc::new(k32)) => |siv| siv.as_ref().unwrap().seal(nonce, b"", data);
        Ccm::new(Aes128Enc::new(k16)) => |ccm| ccm.seal(nonce, b"", data);
        Ccm::new(Aes128Enc::new(k16)).with_nonce_len::<13>().with_tag_len(8) => |ccm| ccm.is_ok();
        Cmac::new(Aes256Enc::new(k32)) => |cmac| cmac.update(data).finish();
        Ecb::new(Aes256::new(k32)) => |ecb| ecb.decrypt(data);
        Cbc::new(Aes256::new(k32), iv) => |cbc| cbc.encrypt(data);
        Cbc::try_new(Aes128::new(k16), iv) => |cbc| cbc.as_mut().unwrap().decrypt(data);
        Cbc::new(Rijndael256K256::new(k32), &[1; 32]) => |cbc| cbc.decrypt(data);
        Cfb::new(Aes256Enc::new(k32), iv) => |cfb| { cfb.encrypt(data); 0 };
        Cfb8::new(Aes256Enc::new(k32), iv) => |cfb| { cfb.decrypt(data); 0 };
        Ofb::new(Aes256Enc::new(k32), iv) => |ofb| ofb.apply_keystream_into(&[0; 99], data);
        Ctr::new(Aes256Enc::new(k32), iv) => |ctr| ctr.apply_keystream_into(&[0; 999], data);
        Ctr::try_new(Aes128::new(k16), iv) => |ctr| ctr.is_ok();
        Ctr32::new(Aes256Enc::new(k32), iv) => |ctr| ctr.apply_keystream(data);
        Xts::<Aes256>::from_key(&key[..64]) => |xts| xts.as_ref().unwrap().encrypt_sector(1, data);
        Xts::<Aes128>::from_key(k32) => |xts| xts.as_ref().unwrap().encrypt_sectors(1, 512, data);
        Xts::<Aes128>::from_key(k32) => |xts| xts.as_ref().unwrap().decrypt_sectors(1, 512, data);
        Xts::new(Aes128::new(k16), Aes128::new(key.last_chunk().unwrap())) => |xts| xts.is_ok();
        KeyWrap::new(Aes256::new(k32)).padded() => |wrap| wrap.wrap(data, 20).is_ok();
        Hctr2::try_new(Aes256::new(k32)) => |hctr2| hctr2.as_ref().unwrap().encrypt(b"", data);
        Adiantum::new(k32) => |adiantum| adiantum.encrypt(b"", data);
        Adiantum::with_20_rounds(k32) => |adiantum| adiantum.encrypt(b"", data);
        AnyCipher::new(&CipherInfo::all()[2], k32, Backend::Auto) => |cipher| cipher.is_ok();
    }
    // The rounds may be inlined into these, so each is a kernel of its own.
    let (blocks, iv) = (Array::slice_as_chunks_mut(&mut data[16..]).0, &Array::from(*iv));
    cases! { findings, key:
        Aes128::new(k16) => |aes| { aes.encrypt_blocks(blocks); 0 };
        Aes256::new(k32) => |aes| { aes.decrypt_blocks(blocks); 0 };
        Aes256::new(k32) => |aes| { cbc::Encryptor::inner_iv_init(&*aes, iv).encrypt_blocks(blocks); 0 };
        Aes128::new(k16) => |aes| { cbc::Decryptor::inner_iv_init(&*aes, iv).decrypt_blocks(blocks); 0 };
        Aes256::new(k32) => |aes| {
            let core = ctr::CtrCore::inner_iv_init(&*aes, iv);
            ctr::Ctr128BE::from_core(core).try_apply_keystream(Array::slice_as_flattened_mut(blocks))
        };
    }
}
