//! Reads one record from the middle of an encrypted file, without decrypting the rest.

use blockciphers::Aes256;
use blockciphers_file::{Decryptor, Encryptor, Secret, Settings};
use std::io::{self, BufRead, Seek, SeekFrom, Write};

fn main() -> io::Result<()> {
    let secret = Secret::key(&*Aes256::generate_key()?);
    let mut writer = Encryptor::new(&secret, &Settings::default())?.writer(tempfile::tempfile()?)?;
    for number in 0..500_000 {
        writeln!(writer, "record {number:08}")?;
    }
    let mut file = writer.finish()?;
    file.rewind()?;

    let (mut reader, mut record) = (Decryptor::new(file)?.unlock(&secret)?.reader(), String::new());
    reader.seek(SeekFrom::Start(250_000 * 16))?;
    reader.read_line(&mut record)?;
    assert_eq!(record, "record 00250000\n");
    print!("{record}");
    Ok(())
}
