//! Google's vectors for Adiantum and its parts.

use crate::{Outcome, everywhere};
use anyhow::{Context, Result, bail, ensure};
use blockciphers::__internals::{nh, nh_poly1305, vectors, xchacha12};
use blockciphers::{Adiantum, Backend};
use serde_json::Value;

pub(crate) fn run(text: &str) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for case in serde_json::from_str::<Vec<Value>>(text)? {
        for result in case["tests"].as_array().map_or(std::slice::from_ref(&case), Vec::as_slice) {
            outcomes.push(
                everywhere(|backend| check(&case, result, backend))
                    .with_context(|| case["description"].to_string())?,
            );
        }
    }
    Ok(outcomes)
}

fn check(case: &Value, result: &Value, backend: Backend) -> Result<()> {
    let bytes = |value: &Value| -> Result<Vec<u8>> {
        Ok(hex::decode(value.as_str().context("a field is missing")?)?)
    };
    let (input, vectors) = (|name: &str| bytes(&case["input"][name]), vectors(backend));
    let key = input("key_hex")?;
    let (actual, expected) = match case["cipher"]["cipher"].as_str() {
        Some("Adiantum") => {
            let (cipher, tweak) =
                (Adiantum::with_backend(key[..].try_into()?, backend)?, input("tweak_hex")?);
            let mut data = bytes(&case["ciphertext_hex"])?;
            cipher.decrypt(&tweak, &mut data)?;
            ensure!(data == bytes(&case["plaintext_hex"])?, "wrong plaintext");
            cipher.encrypt(&tweak, &mut data)?;
            (data, "ciphertext_hex")
        }
        Some("NH") => (
            nh(vectors, key[..].try_into()?, &input("message_hex")?).map(u64::to_le_bytes).concat(),
            "hash_hex",
        ),
        Some("NHPoly1305") => (
            nh_poly1305(vectors, &key[..16], key[16..].try_into()?, &input("message_hex")?)
                .to_le_bytes()
                .into(),
            "hash_hex",
        ),
        Some("XChaCha") => {
            let start =
                64 * result["input"]["offset"].as_u64().context("the offset is missing")? as usize;
            let mut stream = vec![0; start + 64];
            xchacha12(
                vectors,
                key[..].try_into()?,
                input("nonce_hex")?[..].try_into()?,
                &mut stream,
            );
            (stream.split_off(start), "result_hex")
        }
        other => bail!("unknown cipher {other:?}"),
    };
    ensure!(actual == bytes(&result[expected])?, "wrong {expected}");
    Ok(())
}
