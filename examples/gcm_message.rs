//! Sends an authenticated message, and refuses a changed one.

use blockciphers::{Aes256Enc, Error, Gcm};

fn main() -> Result<(), Error> {
    // A real key is random. A counter is a good nonce, because it never repeats.
    let (gcm, message_number) = (Gcm::new(Aes256Enc::new(&[7; 32])), 1_u64);
    let mut nonce = [0; 12];
    nonce[4..].copy_from_slice(&message_number.to_be_bytes());

    let mut message = *b"pay 10 to account 7";
    let tag = gcm.seal(&nonce, b"to: bank", &mut message)?;

    assert_eq!(gcm.open(&nonce, b"to: thief", &mut message, &tag), Err(Error::Authentication));
    gcm.open(&nonce, b"to: bank", &mut message, &tag)?;
    println!("{}", String::from_utf8_lossy(&message));
    Ok(())
}
