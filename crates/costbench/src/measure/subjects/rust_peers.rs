//! Other Rust crates. RustCrypto needs the `bench` profile's LTO to reach its speed.

use super::{Calls, Data, Inputs, calls, key_setups, plain_calls};
use crate::record::case::Op;
use aes::cipher::array::Array;
use aes::cipher::consts::{U12, U16};
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, BlockSizeUser,
    InOutBuf, InnerIvInit, KeyInit, StreamCipher,
};
use aes_gcm::{AeadInOut, AesGcm};
use blockciphers::Mode;
use std::hint::black_box;

/// Each peer, its main crate, and the version that the manifest fixes.
const VERSIONS: [(&str, &str, &str); 5] = [
    ("rustcrypto", "aes", "0.9.4"),
    ("ring", "ring", "0.17.14"),
    ("graviola", "graviola", "0.4.6"),
    ("kisaseed", "kisaseed", "0.1.3"),
    ("simple-rijndael", "simple-rijndael", "0.3.2"),
];

pub fn adapter(inputs: &Inputs) -> Option<(String, Calls)> {
    let case = &inputs.case;
    let calls = match (case.implementation, case.cipher.name()) {
        ("rustcrypto", "aes-256") if case.mode == Mode::Adiantum => adiantum(inputs),
        ("rustcrypto", _) if case.mode == Mode::XaesGcm => aead::<xaes_256_gcm::Xaes256Gcm>(inputs),
        ("rustcrypto", "aes-128") if case.mode == Mode::GcmSiv => {
            aead::<aes_gcm_siv::Aes128GcmSiv>(inputs)
        }
        ("rustcrypto", "aes-256") if case.mode == Mode::GcmSiv => {
            aead::<aes_gcm_siv::Aes256GcmSiv>(inputs)
        }
        ("rustcrypto", "aes-128") if case.op == Op::Mac => cmac::<cmac::Cmac<aes::Aes128>>(inputs),
        ("rustcrypto", "aes-256") if case.op == Op::Mac => cmac::<cmac::Cmac<aes::Aes256>>(inputs),
        _ if case.op == Op::Mac => None,
        ("rustcrypto", "aes-128") => rustcrypto::<aes::Aes128, aes::Aes128Enc>(inputs),
        ("rustcrypto", "aes-192") => rustcrypto::<aes::Aes192, aes::Aes192Enc>(inputs),
        ("rustcrypto", "aes-256") => rustcrypto::<aes::Aes256, aes::Aes256Enc>(inputs),
        ("blockciphers-traits", "aes-128") if case.mode == Mode::Ecb => {
            rustcrypto::<blockciphers::Aes128, blockciphers::Aes128Enc>(inputs)
        }
        ("ring", "aes-128") => ring(inputs, &ring::aead::AES_128_GCM),
        ("ring", "aes-256") => ring(inputs, &ring::aead::AES_256_GCM),
        #[cfg(feature = "all-peers")]
        ("graviola", "aes-128" | "aes-256") => graviola(inputs),
        ("kisaseed", "seed") => kisaseed(inputs),
        ("simple-rijndael", name) if name.starts_with("rijndael") => simple_rijndael(inputs),
        _ => None,
    }?;
    let portable = cfg!(aes_backend = "soft") && case.implementation == "rustcrypto";
    let version = VERSIONS.iter().find(|(peer, ..)| *peer == case.implementation);
    let version = version.map_or(env!("CARGO_PKG_VERSION"), |(.., version)| version);
    Some((format!("{version}{}", if portable { " portable" } else { "" }), calls))
}

fn rustcrypto<C, E>(inputs @ Inputs { case, key, iv, .. }: &Inputs) -> Option<Calls>
where
    C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + BlockSizeUser<BlockSize = U16> + 'static,
    E: KeyInit + BlockCipherEncrypt + BlockSizeUser<BlockSize = U16> + 'static,
{
    fn expand<C: KeyInit>(key: &[u8]) -> C {
        C::new_from_slice(key).expect("the key has the cipher's length")
    }
    fn blocks<'a>(data: InOutBuf<'a, 'a, u8>) -> InOutBuf<'a, 'a, Array<u8, U16>> {
        data.into_chunks().0
    }
    let xts = |key: &[u8]| {
        xts_mode::Xts128::<C>::new(expand(&key[..key.len() / 2]), expand(&key[key.len() / 2..]))
    };
    let cipher: C = expand(&key[..case.cipher.key_len()]);
    let block = Array::try_from(&iv[..]).unwrap_or_default();
    Some(match (case.mode, case.op) {
        (Mode::Ecb | Mode::Cbc, Op::KeySetup) => key_setups(key, expand::<C>),
        (Mode::Ctr, Op::KeySetup) => key_setups(key, expand::<E>),
        (Mode::Xts, Op::KeySetup) => key_setups(key, xts),
        (Mode::Ecb, Op::Encrypt) => {
            inout_calls(move |data| cipher.encrypt_blocks_inout(blocks(data)))
        }
        (Mode::Ecb, Op::Decrypt) => {
            inout_calls(move |data| cipher.decrypt_blocks_inout(blocks(data)))
        }
        (Mode::Cbc, Op::Encrypt) => inout_calls(move |data| {
            cbc::Encryptor::inner_iv_init(&cipher, black_box(&block))
                .encrypt_blocks_inout(blocks(data));
        }),
        (Mode::Cbc, Op::Decrypt) => inout_calls(move |data| {
            cbc::Decryptor::inner_iv_init(&cipher, black_box(&block))
                .decrypt_blocks_inout(blocks(data));
        }),
        (Mode::Ctr, _) => inout_calls(move |data| {
            ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(&cipher, black_box(&block)))
                .apply_keystream_inout(data);
        }),
        (Mode::Cfb8, Op::Encrypt) => inout_calls(move |data| {
            cfb8::Encryptor::inner_iv_init(&cipher, black_box(&block))
                .encrypt_blocks_inout(data.into_chunks().0);
        }),
        (Mode::Cfb8, Op::Decrypt) => inout_calls(move |data| {
            cfb8::Decryptor::inner_iv_init(&cipher, black_box(&block))
                .decrypt_blocks_inout(data.into_chunks().0);
        }),
        (Mode::Xts, op) => {
            let xts = xts(key);
            match op {
                Op::Encrypt => plain_calls(move |data| xts.encrypt_sector(data, black_box(block))),
                _ => plain_calls(move |data| xts.decrypt_sector(data, black_box(block))),
            }
        }
        (Mode::Gcm, _) => aead::<AesGcm<E, U12>>(inputs)?,
        (Mode::Ccm, _) => aead::<ccm::Ccm<E, U16, U12>>(inputs)?,
        _ => return None,
    })
}

fn inout<'a>(Data { input, output }: Data<'a>) -> InOutBuf<'a, 'a, u8> {
    match input {
        Some(input) => InOutBuf::new(input, output).expect("both have one length"),
        None => output.into(),
    }
}

fn inout_calls(mut call: impl for<'a> FnMut(InOutBuf<'a, 'a, u8>) + 'static) -> Calls {
    calls(move |data, _| {
        call(inout(data));
        true
    })
}

fn aead<A: KeyInit + AeadInOut<TagSize = U16> + 'static>(
    Inputs { case, key, iv, aad }: &Inputs,
) -> Option<Calls> {
    let (aead, nonce, aad) =
        (A::new_from_slice(key).ok()?, Array::try_from(&iv[..]).ok()?, aad.clone());
    Some(match case.op {
        Op::KeySetup => key_setups(key, A::new_from_slice),
        Op::Encrypt => calls(move |data, tag| {
            aead.encrypt_inout_detached(black_box(&nonce), &aad, inout(data))
                .map(|t| *tag = t.into())
                .is_ok()
        }),
        _ => calls(move |data, tag| {
            aead.decrypt_inout_detached(black_box(&nonce), &aad, inout(data), (&*tag).into())
                .is_ok()
        }),
    })
}

fn cmac<M: KeyInit + cmac::digest::FixedOutputReset + 'static>(inputs: &Inputs) -> Option<Calls> {
    let mut mac = M::new_from_slice(&inputs.key).ok()?;
    Some(calls(move |data, tag| {
        mac.update(data.output);
        tag.copy_from_slice(&mac.finalize_fixed_reset());
        true
    }))
}

fn adiantum(Inputs { case, key, iv, .. }: &Inputs) -> Option<Calls> {
    // The crate panics on anything longer.
    if case.bytes > 4096 + 16 {
        return None;
    }
    let expand = adiantum::Cipher::<chacha20::XChaCha12, aes::Aes256>::new_from_slice;
    let (cipher, tweak) = (expand(key).ok()?, iv.clone());
    Some(match case.op {
        Op::KeySetup => key_setups(key, expand),
        Op::Encrypt => plain_calls(move |data| cipher.encrypt(data, &tweak)),
        _ => plain_calls(move |data| cipher.decrypt(data, &tweak)),
    })
}

fn ring(
    Inputs { case, key, iv, aad }: &Inputs,
    algorithm: &'static ring::aead::Algorithm,
) -> Option<Calls> {
    use ring::aead::{Aad, LessSafeKey, Nonce, UnboundKey};
    let nonce = <[u8; 12]>::try_from(&iv[..]).ok().filter(|_| case.mode == Mode::Gcm)?;
    let nonce = move || Nonce::assume_unique_for_key(black_box(nonce));
    let (gcm, aad) = (LessSafeKey::new(UnboundKey::new(algorithm, key).ok()?), aad.clone());
    Some(match case.op {
        Op::KeySetup => key_setups(key, move |key| UnboundKey::new(algorithm, key)),
        Op::Encrypt => calls(move |data, tag| {
            let sealed = gcm.seal_in_place_separate_tag(nonce(), Aad::from(&aad), data.copied());
            sealed.map(|sealed| tag.copy_from_slice(sealed.as_ref())).is_ok()
        }),
        _ => calls(move |data, tag| {
            gcm.open_in_place_separate_tag(
                nonce(),
                Aad::from(&aad),
                (*tag).into(),
                data.copied(),
                0..,
            )
            .is_ok()
        }),
    })
}

#[cfg(feature = "all-peers")]
fn graviola(Inputs { case, key, iv, aad }: &Inputs) -> Option<Calls> {
    use graviola::aead::AesGcm;
    // It panics on a CPU without these.
    #[cfg(target_arch = "x86_64")]
    let runs = is_x86_feature_detected!("aes")
        && is_x86_feature_detected!("adx")
        && is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    let runs = blockciphers::Backend::Armv8.is_available();
    let nonce = <[u8; 12]>::try_from(&iv[..]).ok().filter(|_| runs && case.mode == Mode::Gcm)?;
    let (gcm, aad) = (AesGcm::new(key), aad.clone());
    Some(match case.op {
        Op::KeySetup => key_setups(key, AesGcm::new),
        Op::Encrypt => calls(move |data, tag| {
            gcm.encrypt(black_box(&nonce), &aad, data.copied(), tag);
            true
        }),
        _ => {
            calls(move |data, tag| gcm.decrypt(black_box(&nonce), &aad, data.copied(), tag).is_ok())
        }
    })
}

/// It still uses the 0.4 traits.
fn kisaseed(Inputs { case, key, iv, .. }: &Inputs) -> Option<Calls> {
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
            data.copied().chunks_exact_mut(block_len).all(|block| {
                let result = if encrypting { cipher.encrypt(block) } else { cipher.decrypt(block) };
                result.map(|result| block.copy_from_slice(&result)).is_ok()
            })
        })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_versions_named_are_the_ones_built() {
        for (_, name, version) in super::VERSIONS {
            // Packaging turns each dependency's line into a table.
            let forms = [format!("\n{name} = {{ "), format!("\n[dependencies.{name}]\n")];
            let manifest = include_str!("../../../Cargo.toml");
            let pins = |start| manifest.contains(&format!("{start}version = \"={version}\""));
            assert!(forms.iter().any(pins), "{name} is not at {version}");
        }
    }
}
