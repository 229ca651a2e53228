//! Google's vectors for Adiantum, HCTR2 and their parts.

use crate::{Outcome, everywhere};
use anyhow::{Context, Result, bail, ensure};
use blockciphers::__internals::{Vectors, nh_poly1305, polyval};
use blockciphers::{AnyCipher, AnyMode, Backend, Padding};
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
    let (input, vectors) = (|name: &str| bytes(&case["input"][name]), Vectors::of(backend));
    let key = input("key_hex")?;
    let (actual, expected) = match case["cipher"]["cipher"].as_str() {
        Some(mode @ ("Adiantum" | "HCTR2")) => {
            let mode =
                if case["cipher"]["streamcipher"]["rounds"] == 20 { "adiantum20" } else { mode };
            let keyed =
                AnyMode::new("aes-256".parse()?, mode.parse()?, Padding::None, &key, backend)?;
            let (tweak, mut data) = (input("tweak_hex")?, bytes(&case["ciphertext_hex"])?);
            let plaintext = keyed.decrypt(&tweak, &[], &mut data)?;
            ensure!(*plaintext == bytes(&case["plaintext_hex"])?, "wrong plaintext");
            keyed.encrypt(&tweak, &[], plaintext, plaintext.len())?;
            (data, "ciphertext_hex")
        }
        Some("Polyval") => {
            let beside = AnyCipher::new("aes-128".parse()?, &key, backend)?;
            (polyval(&beside, key[..].try_into()?, &input("message_hex")?).into(), "hash_hex")
        }
        Some("NH") => (
            vectors.nh(key[..].try_into()?, &input("message_hex")?).map(u64::to_le_bytes).concat(),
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
            vectors.xchacha(
                12,
                key[..].try_into()?,
                input("nonce_hex")?[..].try_into()?,
                stream.as_mut_slice().into(),
            );
            (stream.split_off(start), "result_hex")
        }
        other => bail!("unknown cipher {other:?}"),
    };
    ensure!(actual == bytes(&result[expected])?, "wrong {expected}");
    Ok(())
}
