//! `blockciphers`, called as a user would call it.

use super::{Calls, Data, Inputs, calls, key_setups};
use crate::record::case::{Case, Op};
use anyhow::{Result, bail};
use blockciphers::describe::Algorithm;
use blockciphers::describe::{AesShape, Rijndael, SeedAlgorithm};
use blockciphers::*;
use std::hint::black_box;

/// Calls a method in place, or its `_into` form, as the case asks. The data goes after the arguments.
macro_rules! either {
    ($case:ident, |$tag:ident| $mode:tt.$in_place:ident / $into:ident($($before:expr),* $(; $after:expr)?)) => {
        if $case.is_apart() {
            fallible(move |data, $tag| {
                let input = data.input.unwrap_or_default();
                Ok($mode.$into($($before,)* input, data.output $(, $after)?).report($tag))
            })
        } else {
            fallible(move |data, $tag| Ok($mode.$in_place($($before,)* data.output $(, $after)?).report($tag)))
        }
    };
}

fn fallible(mut call: impl FnMut(Data, &mut [u8; 16]) -> Result<bool, Error> + 'static) -> Calls {
    calls(move |data, tag| call(data, tag) == Ok(true))
}

/// What a mode's method returns.
trait Outcome {
    /// Keeps a tag if there is one, and says whether the call succeeded.
    fn report(self, tag: &mut [u8; 16]) -> bool;
}

impl Outcome for () {
    fn report(self, _: &mut [u8; 16]) -> bool {
        true
    }
}

impl Outcome for [u8; 16] {
    fn report(self, tag: &mut [u8; 16]) -> bool {
        *tag = self;
        true
    }
}

impl Outcome for Tag {
    fn report(self, tag: &mut [u8; 16]) -> bool {
        <[u8; 16]>::try_from(self).report(tag)
    }
}

impl<T: Outcome> Outcome for Result<T, Error> {
    fn report(self, tag: &mut [u8; 16]) -> bool {
        self.is_ok_and(|value| value.report(tag))
    }
}

pub fn adapter(inputs: &Inputs) -> Result<(String, Calls)> {
    let Inputs { case, key, .. } = inputs;
    let backend = AnyMode::new(case.cipher, case.mode, Padding::None, key, case.backend)?.backend();
    let calls = match if case.is_in_catalogue() { case.cipher.name() } else { "" } {
        _ if !has_typed_calls(case) => by_name(inputs)?,
        "aes-128" => typed::<Rijndael<AesShape, 16, 10>, 16>(inputs)?,
        "aes-192" => typed::<Rijndael<AesShape, 24, 12>, 24>(inputs)?,
        "aes-256" => typed::<Rijndael<AesShape, 32, 14>, 32>(inputs)?,
        "seed" => typed::<SeedAlgorithm, 16>(inputs)?,
        _ => {
            let (cipher, backend) = (case.cipher, case.backend);
            let expand =
                move |key: &[u8]| AnyCipher::new(cipher, key, backend).expect("checked above");
            with_cipher(inputs, expand, expand)?
        }
    };
    Ok((backend.to_string(), calls))
}

fn typed<A: Algorithm<Key = [u8; N]>, const N: usize>(inputs: &Inputs) -> Result<Calls> {
    fn expand<A: Algorithm<Key = [u8; N]>, const N: usize, const DIRECTIONS: usize>(
        backend: Backend,
    ) -> impl Fn(&[u8]) -> Cipher<A, DIRECTIONS> + Copy {
        move |key| {
            Cipher::with_backend(key.try_into().expect("checked above"), backend)
                .expect("checked above")
        }
    }
    fn fastest<A: Algorithm<Key = [u8; N]>, const N: usize, const DIRECTIONS: usize>(
        key: &[u8],
    ) -> Cipher<A, DIRECTIONS> {
        Cipher::new(key.try_into().expect("checked above"))
    }
    match inputs.case.backend {
        Backend::Auto => with_cipher(inputs, fastest::<A, N, 2>, fastest::<A, N, 1>),
        backend => with_cipher(inputs, expand::<A, N, 2>(backend), expand::<A, N, 1>(backend)),
    }
}

fn with_cipher<C: Decrypt + 'static, E: Encrypt + 'static>(
    Inputs { case, key, iv, aad }: &Inputs,
    both_ways: impl Fn(&[u8]) -> C + 'static,
    one_way: impl Fn(&[u8]) -> E + 'static,
) -> Result<Calls> {
    let (key_len, aad) = (case.cipher.key_len(), aad.clone());
    let (cipher, iv, encrypting) = (both_ways(&key[..key_len]), iv.clone(), case.op == Op::Encrypt);
    Ok(match (case.mode, case.op) {
        (Mode::Ecb | Mode::Cbc, Op::KeySetup) => key_setups(key, both_ways),
        (Mode::Gcm, Op::KeySetup) => key_setups(key, move |key| Gcm::try_new(one_way(key))),
        (Mode::Xts, Op::KeySetup) => key_setups(key, move |key| {
            Xts::try_new(both_ways(&key[..key_len]), both_ways(&key[key_len..]))
        }),
        (Mode::Cfb | Mode::Ofb | Mode::Ctr, Op::KeySetup) => key_setups(key, one_way),
        (Mode::Ecb, _) => {
            let ecb = Ecb::new(cipher);
            match encrypting {
                true => either!(case, |_tag| ecb.encrypt / encrypt_into()),
                false => either!(case, |_tag| ecb.decrypt / decrypt_into()),
            }
        }
        (Mode::Cbc, Op::Encrypt) => {
            either!(case, |_tag| (Cbc::try_new(&cipher, &iv)?).encrypt / encrypt_into())
        }
        (Mode::Cbc, _) => {
            either!(case, |_tag| (Cbc::try_new(&cipher, &iv)?).decrypt / decrypt_into())
        }
        (Mode::Cfb, Op::Encrypt) => {
            either!(case, |_tag| (Cfb::try_new(&cipher, &iv)?).encrypt / encrypt_into())
        }
        (Mode::Cfb, _) => {
            either!(case, |_tag| (Cfb::try_new(&cipher, &iv)?).decrypt / decrypt_into())
        }
        (Mode::Ofb, _) => either!(case, |_tag| (Ofb::try_new(&cipher, &iv)?).apply_keystream
            / apply_keystream_into()),
        (Mode::Ctr, _) => either!(case, |_tag| (Ctr::try_new(&cipher, &iv)?).apply_keystream
            / apply_keystream_into()),
        (Mode::Xts, _) => {
            let xts = Xts::try_new(cipher, both_ways(&key[key_len..]))?;
            let sector = u128::from_le_bytes(iv[..].try_into()?);
            match encrypting {
                true => either!(case, |_tag| xts.encrypt_sector
                    / encrypt_sector_into(black_box(sector))),
                false => either!(case, |_tag| xts.decrypt_sector
                    / decrypt_sector_into(black_box(sector))),
            }
        }
        (Mode::Gcm, _) => {
            let (gcm, iv) = (Gcm::try_new(cipher)?, <[u8; 12]>::try_from(&iv[..])?);
            match encrypting {
                true => either!(case, |tag| gcm.seal / seal_into(&iv, &aad)),
                false => either!(case, |tag| gcm.open / open_into(&iv, &aad; tag)),
            }
        }
        (mode, _) => bail!("{mode} has no typed call"),
    })
}

/// The modes whose short messages are cheap enough for the cipher's type to show.
fn has_typed_calls(case: &Case) -> bool {
    let modes = [Mode::Ecb, Mode::Cbc, Mode::Cfb, Mode::Ofb, Mode::Ctr, Mode::Xts, Mode::Gcm];
    modes.contains(&case.mode) && case.op != Op::Mac && !is_one_batch(case)
}

pub fn is_one_batch(case: &Case) -> bool {
    case.batch > 1 && case.bytes > 0 && (case.mode, case.op) == (Mode::Cbc, Op::Encrypt)
}

fn by_name(Inputs { case, key, iv, aad }: &Inputs) -> Result<Calls> {
    let (Case { cipher, mode, backend, batch, .. }, iv, aad) = (*case, iv.clone(), aad.clone());
    let (keyed, expanded) = (
        AnyMode::new(cipher, mode, Padding::None, key, backend)?,
        AnyCipher::new(cipher, key, backend)?,
    );
    Ok(match (mode, case.op) {
        (Mode::Adiantum, Op::KeySetup) => {
            let key = <[u8; 32]>::try_from(&key[..])?;
            key_setups(&[], move |_| Adiantum::with_backend(black_box(&key), backend))
        }
        (_, Op::KeySetup) => {
            key_setups(key, move |key| AnyMode::new(cipher, mode, Padding::None, key, backend))
        }
        (_, Op::Mac) => {
            let mut cmac = Cmac::try_new(expanded)?;
            calls(move |data, tag| cmac.update(data.output).finish().report(tag))
        }
        _ if is_one_batch(case) => calls(move |Data { input, output }, _| {
            let all = Data { input: input.map(|input| &input[..output.len()]), output }.copied();
            let messages = all.chunks_mut(all.len() / batch).map(|message| (&iv[..], message));
            keyed.encrypt_batch(&mut messages.collect::<Vec<_>>()).is_ok()
        }),
        (Mode::Ccm, op) => {
            let (ccm, iv) = (Ccm::try_new(expanded)?, <[u8; 12]>::try_from(&iv[..])?);
            match op {
                Op::Encrypt => either!(case, |tag| ccm.seal / seal_into(&iv, &aad)),
                _ => either!(case, |tag| ccm.open / open_into(&iv, &aad; tag)),
            }
        }
        (Mode::XaesGcm, op) => {
            let (xaes, iv) = (
                Xaes256Gcm::with_backend(key[..].try_into()?, backend)?,
                <[u8; 24]>::try_from(&iv[..])?,
            );
            match op {
                Op::Encrypt => either!(case, |tag| xaes.seal / seal_into(&iv, &aad)),
                _ => either!(case, |tag| xaes.open / open_into(&iv, &aad; tag)),
            }
        }
        (Mode::GcmSiv, op) => {
            let (siv, iv) = (GcmSiv::try_new(expanded)?, <[u8; 12]>::try_from(&iv[..])?);
            match op {
                Op::Encrypt => either!(case, |tag| siv.seal / seal_into(&iv, &aad)),
                _ => either!(case, |tag| siv.open / open_into(&iv, &aad; tag)),
            }
        }
        (_, op) => calls(move |Data { input, output }, _| {
            match (op, input) {
                (Op::Encrypt, Some(input)) => keyed.encrypt_into(&iv, &[], input, output),
                (Op::Encrypt, None) => keyed.encrypt(&iv, &[], output, output.len()),
                (_, Some(input)) => keyed.decrypt_into(&iv, &[], input, output),
                (_, None) => keyed.decrypt(&iv, &[], output),
            }
            .is_ok()
        }),
    })
}
