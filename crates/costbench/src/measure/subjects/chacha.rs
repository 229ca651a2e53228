//! ChaCha20-Poly1305, which the library does not offer, and which is the usual rival of AES-GCM.

use super::{Calls, Inputs, calls};
use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce};
use std::hint::black_box;

pub fn adapter(Inputs { key, iv, aad, .. }: &Inputs) -> Option<(String, Calls)> {
    let (cipher, aad) = (ChaCha20Poly1305::new_from_slice(key).ok()?, aad.clone());
    let nonce = Nonce::try_from(&iv[..]).ok()?;
    let seal = calls(move |data, tag| {
        let sealed = cipher.encrypt_inout_detached(black_box(&nonce), &aad, data.copied().into());
        sealed.map(|sealed| *tag = sealed.into()).is_ok()
    });
    Some(("0.11".into(), seal))
}
