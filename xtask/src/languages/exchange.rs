//! What each language seals, every other opens, and so does RustCrypto's `xaes-256-gcm`.

use super::Driver;
use anyhow::{Result, ensure};
use xaes_256_gcm::Xaes256Gcm;
use xaes_256_gcm::aead::{Aead, KeyInit, Payload};
use xshell::{Shell, cmd};

pub const ASSOCIATED_DATA: &[u8] = b"field";

pub fn key() -> [u8; 32] {
    std::array::from_fn(|i| i as u8)
}

pub fn check(sh: &Shell, drivers: &[(&str, Driver)]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (_inside, theirs) = (sh.push_dir(folder.path()), Xaes256Gcm::new(&key().into()));
    // `None` if the driver refuses.
    let run = |driver: &Driver, verb: &str, input: &[u8]| {
        sh.remove_path("out")?;
        sh.write_file("in", input)?;
        let output = cmd!(sh, "env {driver...} {verb}").quiet().ignore_status().output()?;
        anyhow::Ok(output.status.success().then(|| sh.read_binary_file("out")).transpose()?)
    };
    for len in [0, 5000] {
        let message: Vec<_> = (0..len).map(|i| (i % 251) as u8).collect();
        let (nonce, payload) = ([9; 24], Payload { msg: &message, aad: ASSOCIATED_DATA });
        let mut all =
            vec![("The crate", [&nonce[..], &theirs.encrypt(&nonce.into(), payload)?].concat())];
        for (name, driver) in drivers {
            all.push((name, run(driver, "seal", &message)?.unwrap_or_default()));
        }
        let mut forged = all[0].1.clone();
        forged[0] ^= 1;
        for (sealer, sealed) in &all {
            let opened = sealed.split_first_chunk::<24>().and_then(|(&nonce, msg)| {
                theirs.decrypt(&nonce.into(), Payload { msg, aad: ASSOCIATED_DATA }).ok()
            });
            ensure!(opened.as_ref() == Some(&message), "{sealer} sealed {len} bytes wrongly");
            for (opener, driver) in drivers {
                let opened = run(driver, "open", sealed)?;
                ensure!(
                    opened.as_ref() == Some(&message),
                    "{opener} cannot open: {sealer}, {len} B"
                );
            }
        }
        for (opener, driver) in drivers {
            ensure!(run(driver, "open", &forged)?.is_none(), "{opener} opened a forgery");
        }
    }
    println!("{} interfaces and xaes-256-gcm open each other's messages", drivers.len());
    Ok(())
}
