//! Pipes a folder through `tar` and gzip into an encrypted file, and back out.

use blockciphers::Aes256;
use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use std::fs::{self, File};
use std::io;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let [notes, archive, restored] =
        ["notes", "notes.tar.gz.enc", "restored"].map(|name| folder.path().join(name));
    fs::create_dir(&notes)?;
    fs::write(notes.join("today.txt"), "buy milk")?;
    let secret = Secret::key(&*Aes256::generate_key()?);

    let encrypted =
        Encryptor::new(&secret, &Settings::default())?.writer(File::create(&archive)?)?;
    let mut tar = tar::Builder::new(GzEncoder::new(encrypted, Compression::default()));
    tar.append_dir_all(".", &notes)?;
    // Each layer is finished in turn, from the outside in.
    tar.into_inner()?.finish()?.finish()?.sync_all()?;

    let mut decrypted = Decryptor::new(File::open(&archive)?)?.unlock(&secret)?.reader();
    tar::Archive::new(GzDecoder::new(&mut decrypted)).unpack(&restored)?;
    // tar stops at its own end. Reading on to the file's proves that nothing was cut off.
    io::copy(&mut decrypted, &mut io::sink())?;

    let note = fs::read_to_string(restored.join("today.txt"))?;
    assert_eq!(note, "buy milk");
    println!("{note}");
    Ok(())
}
