//! Other Rust crates. RustCrypto needs the `bench` profile's LTO to reach its speed.

use super::{Calls, Inputs, calls, key_setups, plain_calls};
use crate::case::Op;
use aes::cipher::array::Array;
use aes::cipher::consts::{U12, U16};
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, BlockSizeUser,
    InnerIvInit, KeyInit, StreamCipher,
};
use aes_gcm::{AeadInOut, AesGcm};
use blockciphers::Mode;
use std::hint::black_box;

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let case = &inputs.case;
    let calls = match (case.implementation, case.cipher.name()) {
        ("rustcrypto", "aes-256") if case.mode == Mode::Adiantum => adiantum(inputs),
        ("rustcrypto", "aes-128") => rustcrypto::<aes::Aes128, aes::Aes128Enc>(inputs),
        ("rustcrypto", "aes-192") => rustcrypto::<aes::Aes192, aes::Aes192Enc>(inputs),
        ("rustcrypto", "aes-256") => rustcrypto::<aes::Aes256, aes::Aes256Enc>(inputs),
        ("blockciphers-traits", "aes-128") if case.mode == Mode::Ecb => {
            rustcrypto::<blockciphers::Aes128, blockciphers::Aes128Enc>(inputs)
        }
        ("ring", "aes-128") => ring(inputs, &ring::aead::AES_128_GCM),
        ("ring", "aes-256") => ring(inputs, &ring::aead::AES_256_GCM),
        ("kisaseed", "seed") => kisaseed(inputs),
        ("simple-rijndael", name) if name.starts_with("rijndael") => simple_rijndael(inputs),
        _ => None,
    }?;
    let portable = cfg!(aes_backend = "soft") && case.implementation == "rustcrypto";
    Some(((if portable { "portable" } else { "default" }).into(), calls))
}

fn rustcrypto<C, E>(Inputs { case, key, iv }: &Inputs) -> Option<Calls>
where
    C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + BlockSizeUser<BlockSize = U16> + 'static,
    E: KeyInit + BlockCipherEncrypt + BlockSizeUser<BlockSize = U16> + 'static,
{
    fn expand<C: KeyInit>(key: &[u8]) -> C {
        C::new_from_slice(key).expect("the key has the cipher's length")
    }
    fn blocks(data: &mut [u8]) -> &mut [Array<u8, U16>] {
        Array::slice_as_chunks_mut(data).0
    }
    let xts = |key: &[u8]| {
        xts_mode::Xts128::<C>::new(expand(&key[..key.len() / 2]), expand(&key[key.len() / 2..]))
    };
    let cipher: C = expand(&key[..case.cipher.key_len()]);
    let (block, nonce) = (
        Array::try_from(&iv[..]).unwrap_or_default(),
        Array::try_from(&iv[..]).unwrap_or_default(),
    );
    Some(match (case.mode, case.op) {
        (Mode::Ecb | Mode::Cbc, Op::KeySetup) => key_setups(key, expand::<C>),
        (Mode::Ctr, Op::KeySetup) => key_setups(key, expand::<E>),
        (Mode::Gcm, Op::KeySetup) => key_setups(key, expand::<AesGcm<E, U12>>),
        (Mode::Xts, Op::KeySetup) => key_setups(key, xts),
        (Mode::Ecb, Op::Encrypt) => plain_calls(move |data| cipher.encrypt_blocks(blocks(data))),
        (Mode::Ecb, Op::Decrypt) => plain_calls(move |data| cipher.decrypt_blocks(blocks(data))),
        (Mode::Cbc, Op::Encrypt) => plain_calls(move |data| {
            cbc::Encryptor::inner_iv_init(&cipher, black_box(&block)).encrypt_blocks(blocks(data));
        }),
        (Mode::Cbc, Op::Decrypt) => plain_calls(move |data| {
            cbc::Decryptor::inner_iv_init(&cipher, black_box(&block)).decrypt_blocks(blocks(data));
        }),
        (Mode::Ctr, _) => plain_calls(move |data| {
            ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(&cipher, black_box(&block)))
                .apply_keystream(data);
        }),
        (Mode::Xts, op) => {
            let xts = xts(key);
            match op {
                Op::Encrypt => plain_calls(move |data| xts.encrypt_sector(data, black_box(block))),
                _ => plain_calls(move |data| xts.decrypt_sector(data, black_box(block))),
            }
        }
        (Mode::Gcm, op) => {
            let gcm: AesGcm<E, U12> = expand(key);
            match op {
                Op::Encrypt => calls(move |data, tag| {
                    gcm.encrypt_inout_detached(black_box(&nonce), &[], data.into())
                        .map(|t| *tag = t.into())
                        .is_ok()
                }),
                _ => calls(move |data, tag| {
                    gcm.decrypt_inout_detached(black_box(&nonce), &[], data.into(), (&*tag).into())
                        .is_ok()
                }),
            }
        }
        _ => return None,
    })
}

fn adiantum(Inputs { case, key, iv }: &Inputs) -> Option<Calls> {
    // The crate panics on anything longer.
    if case.bytes > 4096 + 16 {
        return None;
    }
    let expand = adiantum::Cipher::<chacha20::XChaCha12, aes::Aes256>::new_from_slice;
    let (cipher, tweak) = (expand(key).ok()?, iv.clone());
    Some(match case.op {
        Op::KeySetup => key_setups(key, expand),
        Op::Encrypt => plain_calls(move |data| cipher.encrypt(data, &tweak)),
        Op::Decrypt => plain_calls(move |data| cipher.decrypt(data, &tweak)),
    })
}

fn ring(
    Inputs { case, key, iv }: &Inputs,
    algorithm: &'static ring::aead::Algorithm,
) -> Option<Calls> {
    use ring::aead::{Aad, LessSafeKey, Nonce, UnboundKey};
    let nonce = <[u8; 12]>::try_from(&iv[..]).ok().filter(|_| case.mode == Mode::Gcm)?;
    let nonce = move || Nonce::assume_unique_for_key(black_box(nonce));
    let gcm = LessSafeKey::new(UnboundKey::new(algorithm, key).ok()?);
    Some(match case.op {
        Op::KeySetup => key_setups(key, move |key| UnboundKey::new(algorithm, key)),
        Op::Encrypt => calls(move |data, tag| {
            let sealed = gcm.seal_in_place_separate_tag(nonce(), Aad::empty(), data);
            sealed.map(|sealed| tag.copy_from_slice(sealed.as_ref())).is_ok()
        }),
        Op::Decrypt => calls(move |data, tag| {
            gcm.open_in_place_separate_tag(nonce(), Aad::empty(), (*tag).into(), data, 0..).is_ok()
        }),
    })
}

/// It still uses the 0.4 traits.
fn kisaseed(Inputs { case, key, iv }: &Inputs) -> Option<Calls> {
    use cbc01::cipher::inout::InOutBuf;
    use cbc01::cipher::{
        BlockDecrypt, BlockDecryptMut, BlockEncrypt, BlockEncryptMut, InnerIvInit, KeyInit,
    };
    let (cipher, iv) = (kisaseed::SEED::new_from_slice(key).ok()?, iv.clone());
    Some(match (case.mode, case.op) {
        (Mode::Ecb | Mode::Cbc, Op::KeySetup) => key_setups(key, kisaseed::SEED::new_from_slice),
        (Mode::Ecb, Op::Encrypt) => plain_calls(move |data| {
            cipher.encrypt_blocks_inout(InOutBuf::from(data).into_chunks().0)
        }),
        (Mode::Ecb, Op::Decrypt) => plain_calls(move |data| {
            cipher.decrypt_blocks_inout(InOutBuf::from(data).into_chunks().0)
        }),
        (Mode::Cbc, Op::Encrypt) => plain_calls(move |data| {
            let mut cbc = cbc01::Encryptor::inner_iv_init(&cipher, iv[..].into());
            cbc.encrypt_blocks_inout_mut(InOutBuf::from(data).into_chunks().0);
        }),
        (Mode::Cbc, Op::Decrypt) => plain_calls(move |data| {
            let mut cbc = cbc01::Decryptor::inner_iv_init(&cipher, iv[..].into());
            cbc.decrypt_blocks_inout_mut(InOutBuf::from(data).into_chunks().0);
        }),
        _ => return None,
    })
}

fn simple_rijndael(Inputs { case, key, .. }: &Inputs) -> Option<Calls> {
    use simple_rijndael::rijndael::Rijndael;
    let (block_len, encrypting) = (case.cipher.block_len(), case.op == Op::Encrypt);
    let cipher = Rijndael::new(key, block_len).ok()?;
    (case.mode == Mode::Ecb && case.op != Op::KeySetup).then(|| {
        calls(move |data, _| {
            data.chunks_exact_mut(block_len).all(|block| {
                let result = if encrypting { cipher.encrypt(block) } else { cipher.decrypt(block) };
                result.map(|result| block.copy_from_slice(&result)).is_ok()
            })
        })
    })
}
