//! The file crate, as `xtask/src/loss.rs` drives it.

use blockciphers_file::disk::{Draft, Source};
use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
use std::io;
use std::num::NonZeroUsize;

fn main() -> io::Result<()> {
    let (secret, input, mut output) =
        (Secret::password("word")?, Source::open("in")?, Draft::new("out")?);
    if std::env::args().any(|word| word == "encrypt") {
        let encryptor = Encryptor::new(&secret, &Settings::default())?;
        encryptor.threads(NonZeroUsize::MIN).encrypt(input, &mut output)?;
    } else {
        Decryptor::new(input)?.unlock(&secret)?.decrypt(&mut output)?;
    }
    if std::fs::exists("cancel")? {
        return Err(io::Error::other("cancelled"));
    }
    Ok(output.commit()?)
}
