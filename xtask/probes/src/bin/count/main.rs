//! Runs cases between marks, for `cargo xtask count-arm` to count their instructions.
//!
//! Each argument is `RUNNER:CIPHER:JOB:LENGTH`. A runner is a backend, `openssl`, `libgcrypt` or `ring`. A call
//! starts a new message under a key that is already expanded, and all runners must agree on its result.

mod gcrypt;
mod openssl;

use anyhow::{Context, Result, bail, ensure};
use blockciphers::*;
use std::collections::HashMap;
use std::hint::black_box;
use std::mem::ManuallyDrop;

const ASSOCIATED_DATA: &[u8] = &[3; 13];
const TAG_LEN: usize = 16;
const BATCH: usize = 32;

/// Takes the message, followed by room for a tag.
type Call = Box<dyn FnMut(&mut [u8], &mut [u8])>;

struct Case {
    cipher: &'static CipherInfo,
    mode: Mode,
    decrypts: bool,
    is_batch: bool,
    key: Vec<u8>,
    iv: Vec<u8>,
}

fn main() -> Result<()> {
    let mut results = HashMap::new();
    for argument in std::env::args().skip(1) {
        let [runner, cipher, job, len] = argument.split(':').collect::<Vec<_>>()[..] else {
            bail!("usage: count RUNNER:CIPHER:JOB:LENGTH...")
        };
        let (mode, variant) = job.split_once(' ').unwrap_or((job, ""));
        let (cipher, mode): (&CipherInfo, Mode) = (cipher.parse()?, mode.parse()?);
        let (key, iv) = ((0..mode.key_len(cipher) as u8).collect(), vec![2; mode.iv_len(cipher)]);
        let case = Case {
            cipher,
            mode,
            decrypts: variant == "decrypt",
            is_batch: variant == "batch",
            key,
            iv,
        };
        let mut input = vec![7; len.parse::<usize>()? + TAG_LEN];
        if case.decrypts && mode.has_tag() {
            let keyed = AnyMode::new(cipher, mode, Padding::None, &case.key, Backend::Table)?;
            keyed.encrypt(&case.iv, ASSOCIATED_DATA, &mut input, len.parse()?)?;
        }
        let mut call = match runner {
            "openssl" => openssl::call(case)?,
            _ if variant == "key" => key_setup(case, runner.parse()?)?,
            "libgcrypt" => gcrypt::call(case)?,
            "ring" => ring(case)?,
            _ => ours(case, runner.parse()?)?,
        };
        // The first call may detect the CPU or bind a symbol.
        let (mut warm_up, mut buffer) = (input.clone(), input);
        let (data, tag) = warm_up.split_at_mut(len.parse()?);
        call(data, tag);
        let (data, tag) = buffer.split_at_mut(len.parse()?);
        std::thread::yield_now();
        call(black_box(data), tag);
        std::thread::yield_now();
        let first = results.entry(argument[runner.len()..].to_owned()).or_insert(buffer.clone());
        ensure!(*first == buffer, "{argument} disagrees with another runner");
    }
    Ok(())
}

/// AES-128's key for the directions that the mode needs, without dropping it.
fn key_setup(case: Case, backend: Backend) -> Result<Call> {
    let key: [u8; 16] = case.key[..].try_into()?;
    ensure!(Aes128::new(&key).backend() == backend, "{backend} is not this CPU's best");
    Ok(match case.mode {
        Mode::Ecb => Box::new(move |_, _| _ = black_box(&ManuallyDrop::new(Aes128::new(&key)))),
        _ => Box::new(move |_, _| _ = black_box(&ManuallyDrop::new(Aes128Enc::new(&key)))),
    })
}

/// AES by its types, as a Rust program has it, and the others by name.
fn ours(case: Case, backend: Backend) -> Result<Call> {
    let info = case.cipher;
    match info.name() {
        "aes-128" => keyed(case, |key| Ok(Aes128::with_backend(key.try_into()?, backend)?)),
        "aes-256" => keyed(case, |key| Ok(Aes256::with_backend(key.try_into()?, backend)?)),
        _ => keyed(case, |key| Ok(AnyCipher::new(info, key, backend)?)),
    }
}

fn keyed<C: Decrypt + 'static>(case: Case, expand: impl Fn(&[u8]) -> Result<C>) -> Result<Call> {
    let (key, tweak_key) = case.key.split_at(case.cipher.key_len());
    let (cipher, iv) = (expand(key)?, case.iv.clone());
    let backend = cipher.backend();
    Ok(match case.mode {
        Mode::Ctr => {
            Box::new(move |data, _| Ctr::try_new(&cipher, &iv).unwrap().apply_keystream(data))
        }
        Mode::Cbc if case.is_batch => Box::new(move |data, _| {
            let mut chunks = data.chunks_mut(data.len() / BATCH);
            let mut messages = [(); BATCH].map(|()| (&iv[..], chunks.next().unwrap()));
            Cbc::encrypt_batch(&cipher, &mut messages).unwrap();
        }),
        Mode::Cbc if case.decrypts => {
            Box::new(move |data, _| Cbc::try_new(&cipher, &iv).unwrap().decrypt(data).unwrap())
        }
        Mode::Cbc => {
            Box::new(move |data, _| Cbc::try_new(&cipher, &iv).unwrap().encrypt(data).unwrap())
        }
        Mode::Xts => {
            let xts = Xts::try_new(cipher, expand(tweak_key)?)?;
            let sector = u128::from_le_bytes(iv[..].try_into()?);
            let apply = if case.decrypts { Xts::decrypt_sector } else { Xts::encrypt_sector };
            Box::new(move |data, _| apply(&xts, sector, data).unwrap())
        }
        Mode::Gcm => gcm(cipher, &case)?,
        Mode::Ccm => {
            let (ccm, iv) = (Ccm::try_new(cipher)?, <[u8; 12]>::try_from(&iv[..])?);
            Box::new(move |data, tag| {
                tag.copy_from_slice(
                    &ccm.seal(&iv, ASSOCIATED_DATA, data).and_then(<[u8; 16]>::try_from).unwrap(),
                )
            })
        }
        Mode::Hctr2 => {
            let hctr2 = Hctr2::try_new(cipher)?;
            Box::new(move |data, _| hctr2.encrypt(&iv, data).unwrap())
        }
        mode => {
            let keyed = AnyMode::new(case.cipher, mode, Padding::None, &case.key, backend)?;
            Box::new(move |data, _| assert!(keyed.encrypt(&iv, &[], data, data.len()).is_ok()))
        }
    })
}

fn gcm(cipher: impl Encrypt + 'static, case: &Case) -> Result<Call> {
    let (gcm, nonce): (_, [u8; 12]) = (Gcm::try_new(cipher)?, case.iv[..].try_into()?);
    if case.decrypts {
        return Ok(Box::new(move |data, tag| {
            gcm.open(&nonce, ASSOCIATED_DATA, data, tag).unwrap()
        }));
    }
    Ok(Box::new(move |data, tag| {
        tag.copy_from_slice(
            &gcm.seal(&nonce, ASSOCIATED_DATA, data).and_then(<[u8; 16]>::try_from).unwrap(),
        )
    }))
}

fn ring(case: Case) -> Result<Call> {
    use ring::aead::{AES_128_GCM, AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
    let algorithm = if case.key.len() == 16 { &AES_128_GCM } else { &AES_256_GCM };
    let key = LessSafeKey::new(UnboundKey::new(algorithm, &case.key).ok().context("a bad key")?);
    let nonce: [u8; 12] = case.iv[..].try_into()?;
    Ok(Box::new(move |data, tag| {
        let (nonce, aad) = (Nonce::assume_unique_for_key(nonce), Aad::from(ASSOCIATED_DATA));
        if case.decrypts {
            let tag = <[u8; 16]>::try_from(&*tag).unwrap().into();
            return assert!(key.open_in_place_separate_tag(nonce, aad, tag, data, 0..).is_ok());
        }
        tag.copy_from_slice(key.seal_in_place_separate_tag(nonce, aad, data).unwrap().as_ref());
    }))
}
