//! NIST's cases for CCM, CMAC and key wrap, some of which must be refused.

use crate::text::Case;
use anyhow::{Context, Result, ensure};
use blockciphers::{AnyCipher, AnyMode, Backend, CipherInfo, Cmac, Error, Mode, Padding};

type Check = fn(&Case, Backend) -> Result<()>;

/// `name` is the file's path in lower case.
pub(crate) fn check_for(name: &str) -> Option<Check> {
    let checks: [(_, Check); 4] = [
        ("aes/ccm/", ccm),
        ("aes/cmac/", cmac),
        ("aes/kw/kwp_", |case, backend| key_wrap(Mode::Kwp, case, backend)),
        ("aes/kw/kw_", |case, backend| key_wrap(Mode::Kw, case, backend)),
    ];
    checks.into_iter().find_map(|(start, check)| name.starts_with(start).then_some(check))
}

fn aes(key: &[u8]) -> Result<&'static CipherInfo> {
    Ok(format!("aes-{}", 8 * key.len()).parse()?)
}

fn must_fail(case: &Case) -> bool {
    case.fields.contains_key("fail")
        || case.fields.get("result").is_some_and(|text| text.starts_with('F'))
}

fn length(case: &Case, name: &str) -> Result<usize> {
    Ok(case.fields.get(name).with_context(|| format!("{name} is missing"))?.parse()?)
}

/// An empty value is written as one byte.
fn cut(case: &Case, name: &str, length_name: &str) -> Result<Vec<u8>> {
    Ok(case.bytes(&[name])?.into_iter().take(length(case, length_name)?).collect())
}

fn both_ways(
    case: &Case,
    keyed: &AnyMode,
    [iv, aad, plaintext, ciphertext]: [&[u8]; 4],
) -> Result<()> {
    let mut output = vec![0; ciphertext.len()];
    let opened = keyed.decrypt_into(iv, aad, ciphertext, &mut output);
    if must_fail(case) {
        ensure!(opened == Err(Error::Authentication), "it was not refused");
    } else {
        ensure!(opened? == plaintext, "wrong plaintext");
        ensure!(
            keyed.encrypt(iv, aad, &mut output, plaintext.len())? == ciphertext,
            "wrong ciphertext"
        );
    }
    Ok(())
}

fn ccm(case: &Case, backend: Backend) -> Result<()> {
    let key = case.bytes(&["key"])?;
    let mut keyed = AnyMode::new(aes(&key)?, Mode::Ccm, Padding::None, &key, backend)?;
    keyed.set_tag_len(length(case, "tlen")?)?;
    let (aad, payload) = (cut(case, "adata", "alen")?, cut(case, "payload", "plen")?);
    both_ways(case, &keyed, [&case.bytes(&["nonce"])?, &aad, &payload, &case.bytes(&["ct"])?])
}

fn key_wrap(mode: Mode, case: &Case, backend: Backend) -> Result<()> {
    let key = case.bytes(&["k"])?;
    let keyed = AnyMode::new(aes(&key)?, mode, Padding::None, &key, backend)?;
    both_ways(case, &keyed, [&[], &[], &case.bytes(&["p"])?, &case.bytes(&["c"])?])
}

fn cmac(case: &Case, backend: Backend) -> Result<()> {
    let (key, tag) = (case.bytes(&["key"])?, case.bytes(&["mac"])?);
    let mut cmac = Cmac::try_new(AnyCipher::new(aes(&key)?, &key, backend)?)?;
    let matches =
        !tag.is_empty() && cmac.update(&cut(case, "msg", "mlen")?).finish().starts_with(&tag);
    ensure!(matches != must_fail(case), "wrong verdict");
    Ok(())
}
