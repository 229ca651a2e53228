//! The two crates, as `xtask/src/languages` drives them.

use blockciphers::Xaes256Gcm;
use blockciphers_file::disk::{Draft, Source};
use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
use std::num::NonZeroUsize;
use std::{fs, io};

fn main() -> io::Result<()> {
    let cipher = Xaes256Gcm::new(&std::array::from_fn(|i| i as u8));
    match std::env::args().next_back().as_deref() {
        Some("seal") => fs::write("out", cipher.seal_combined(b"field", &fs::read("in")?)?),
        Some("open") => fs::write("out", cipher.open_combined(b"field", &fs::read("in")?)?),
        verb => file(verb == Some("encrypt")),
    }
}

fn file(encrypts: bool) -> io::Result<()> {
    let (secret, input, mut output) =
        (Secret::password("word")?, Source::open("in")?, Draft::new("out")?);
    if encrypts {
        let encryptor = Encryptor::new(&secret, &Settings::default())?;
        encryptor.threads(NonZeroUsize::MIN).encrypt(input, &mut output)?;
    } else {
        Decryptor::new(input)?.unlock(&secret)?.decrypt(&mut output)?;
    }
    if fs::exists("cancel")? {
        return Err(io::Error::other("cancelled"));
    }
    Ok(output.commit()?)
}
