//! Files of `NAME = value` lines, as NIST, KISA, PyCA and Botan write them.

use crate::{Outcome, everywhere};
use anyhow::{Context, Result, ensure};
use blockciphers::{AnyCipher, AnyMode, Backend, CipherInfo, Error, Gcm, Mode, Padding};
use std::collections::HashMap;

#[derive(Default)]
pub(crate) struct Case<'a> {
    line: usize,
    decrypting: bool,
    pub fields: HashMap<String, &'a str>,
}

/// With `has_groups`, fields above a group hold for all of it.
fn parse(text: &str, has_groups: bool) -> Vec<Case<'_>> {
    let mut group = HashMap::new();
    let (mut cases, mut case, mut decrypting) = (Vec::new(), Case::default(), false);
    for (number, line) in (1..).zip(text.lines().map(str::trim).chain([""])) {
        if let Some(lengths) =
            line.strip_prefix('[').filter(|line| line.contains("len = ")).filter(|_| has_groups)
        {
            let pairs =
                lengths.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
            group.extend(pairs.map(|(name, value)| (name.trim().to_lowercase(), value.trim())));
        } else if line.starts_with(['#', '[']) {
            decrypting = line == "[DECRYPT]" || (decrypting && line != "[ENCRYPT]");
        } else if !line.is_empty() {
            let (name, value) = line.split_once('=').unwrap_or((line, ""));
            case.fields.insert(name.trim().to_lowercase(), value.trim());
            (case.line, case.decrypting) = (number, decrypting);
        } else if has_groups && !case.fields.contains_key("count") {
            group.extend(case.fields.drain());
        } else if !case.fields.is_empty() {
            case.fields = group.clone().into_iter().chain(case.fields).collect();
            cases.push(std::mem::take(&mut case));
        }
    }
    cases
}

/// `name` is the file's path in lower case, which says the cipher and the mode.
pub(crate) fn run(name: &str, text: &str, quick: bool) -> Result<Vec<Outcome>> {
    parse(text, name.contains("ccm/"))
        .iter()
        .map(|case| {
            case.run(name, quick)
                .with_context(|| format!("the case that ends on line {}", case.line))
        })
        .collect()
}

impl Case<'_> {
    /// The first of these fields that the case has; empty if it has none.
    pub fn bytes(&self, names: &[&str]) -> Result<Vec<u8>> {
        Ok(hex::decode(names.iter().find_map(|&name| self.fields.get(name)).unwrap_or(&""))?)
    }

    fn run(&self, name: &str, quick: bool) -> Result<Outcome> {
        if name.contains("sboxes") {
            let expected = [self.bytes(&["s1"])?, self.bytes(&["s2"])?];
            ensure!(expected == blockciphers::__internals::SEED_SBOXES, "wrong S-boxes");
            return Ok(Outcome::Passed);
        }
        if let Some(check) = crate::further::check_for(name) {
            return everywhere(|backend| check(self, backend));
        }
        let (key, mut iv) = (self.bytes(&["key"])?, self.bytes(&["iv", "i"])?);
        let (plaintext, ciphertext) = (
            self.bytes(&["plaintext", "pt", "in"])?,
            self.bytes(&["ciphertext", "ct", "c", "out"])?,
        );
        let named = Mode::ALL
            .iter()
            .copied()
            .filter(|mode| name.contains(mode.name()))
            .max_by_key(|mode| mode.name().len());
        let mode = named.unwrap_or(if iv.is_empty() { Mode::Ecb } else { Mode::Cbc });
        ensure!(mode == Mode::Gcm || !plaintext.is_empty(), "there is no plaintext");
        let key_bits = key.len() * if mode == Mode::Xts { 4 } else { 8 };
        let cipher = match plaintext.len() {
            _ if name.starts_with("seed") => "seed".into(),
            len if name.starts_with("rijndael") && len != 16 => {
                format!("rijndael{}-k{key_bits}", 8 * len)
            }
            _ => format!("aes-{key_bits}"),
        };
        let cipher = match CipherInfo::from_name(&cipher) {
            None if name.starts_with("rijndael") => {
                return Ok(Outcome::Skipped("the catalogue has no 160- or 224-bit Rijndael"));
            }
            found => found.context("there is no such cipher")?,
        };
        if self
            .fields
            .get("dataunitlen")
            .is_some_and(|bits| bits.parse().is_ok_and(|bits: usize| !bits.is_multiple_of(8)))
        {
            return Ok(Outcome::Skipped("XTS here takes whole bytes"));
        }
        if let Some(number) = self.fields.get("dataunitseqnumber") {
            iv = number.parse::<u128>()?.to_le_bytes().into();
        }
        let is_monte_carlo = name.contains("mct");
        if is_monte_carlo && quick {
            return Ok(Outcome::Skipped("--quick leaves out Monte Carlo cases"));
        }
        everywhere(|backend| {
            if mode == Mode::Gcm {
                return self.check_gcm(cipher, backend, [&key, &iv, &plaintext, &ciphertext]);
            }
            let keyed = AnyMode::new(cipher, mode, Padding::None, &key, backend)?;
            let apply = |decrypting, iv: &[u8], input: &[u8]| -> Result<Vec<u8>> {
                let mut data = input.to_vec();
                if decrypting {
                    keyed.decrypt(iv, &[], &mut data)
                } else {
                    keyed.encrypt(iv, &[], &mut data, input.len())
                }?;
                Ok(data)
            };
            for (decrypting, input, output) in
                [(false, &plaintext, &ciphertext), (true, &ciphertext, &plaintext)]
            {
                if !is_monte_carlo {
                    ensure!(apply(decrypting, &iv, input)? == *output, "wrong result");
                } else if decrypting == self.decrypting {
                    ensure!(
                        monte_carlo(mode, decrypting, &iv, input, apply)? == *output,
                        "wrong result"
                    );
                }
            }
            Ok(())
        })
    }

    fn check_gcm(
        &self,
        cipher: &'static CipherInfo,
        backend: Backend,
        [key, iv, plaintext, ciphertext]: [&[u8]; 4],
    ) -> Result<()> {
        let (aad, tag, mut data) =
            (self.bytes(&["aad", "adata"])?, self.bytes(&["tag", "t"])?, ciphertext.to_vec());
        let gcm = Gcm::try_new(AnyCipher::new(cipher, key, backend)?)?.with_tag_len(tag.len())?;
        let opened = gcm.open_with_any_nonce(iv, &aad, &mut data, &tag);
        if self.fields.contains_key("fail") {
            ensure!(
                opened == Err(Error::Authentication) && data == ciphertext,
                "a wrong tag was not refused"
            );
        } else {
            ensure!(opened.is_ok() && data == plaintext, "wrong plaintext");
            ensure!(
                *gcm.seal_with_any_nonce(iv, &aad, &mut data)? == *tag && data == ciphertext,
                "wrong ciphertext or tag"
            );
        }
        Ok(())
    }
}

/// The inner loop of section 6.4 of NIST's AESAVS: a thousand blocks of one message, each made from
/// an earlier result.
fn monte_carlo(
    mode: Mode,
    decrypting: bool,
    iv: &[u8],
    input: &[u8],
    apply: impl Fn(bool, &[u8], &[u8]) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let (mut feedback, mut input, mut earlier) = (iv.to_vec(), input.to_vec(), iv.to_vec());
    for _ in 0..1000 {
        let output = apply(decrypting, &feedback, &input)?;
        feedback = match mode {
            Mode::Ecb => Vec::new(),
            Mode::Ofb => input.iter().zip(&output).map(|(a, b)| a ^ b).collect(),
            _ if decrypting => input,
            _ => output.clone(),
        };
        input = if mode == Mode::Ecb { output.clone() } else { earlier };
        earlier = output;
    }
    Ok(earlier)
}
