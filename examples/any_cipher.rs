//! One generic function, with one bound, for all four ciphers.

use blockciphers::research::{Aes512K512, BmcAes128};
use blockciphers::{Aes256, BlockCipher, Ctr, Error, Seed};

fn round_trip<C: BlockCipher>(secret: &[u8]) -> Result<(), Error> {
    println!("{} × {} bytes, {} rounds", C::ROWS, C::COLUMNS, C::ROUNDS);
    let (cipher, counter) = (C::try_new(&secret[..C::KEY_LEN])?, vec![0; C::BLOCK_LEN]);
    let mut message = *b"the same code for every state";
    Ctr::try_new(&cipher, &counter)?.apply_keystream(&mut message);
    Ctr::try_new(&cipher, &counter)?.apply_keystream(&mut message);
    assert_eq!(&message, b"the same code for every state");
    Ok(())
}

fn main() -> Result<(), Error> {
    let secret = [7; 64];
    round_trip::<Aes256>(&secret)?;
    round_trip::<Seed>(&secret)?;
    round_trip::<Aes512K512>(&secret)?;
    round_trip::<BmcAes128>(&secret)
}
