//! A GCM message of over 1 GiB, sealed in 64 KiB of memory.

use blockciphers::{Aes128Enc, Gcm};

fn main() -> Result<(), blockciphers::Error> {
    let (key, nonce) =
        (std::array::from_fn(|i| i as u8), [16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]);
    let gcm = Gcm::new(Aes128Enc::new(&key));
    let (mut sealer, zeros, mut ciphertext) = (gcm.sealer(&nonce)?, [0; 1 << 15], [0; 1 << 15]);
    for _ in 0..1 << 15 {
        // A real program writes each piece of ciphertext out here.
        sealer.encrypt_into(&zeros, &mut ciphertext)?;
    }
    sealer.encrypt(&mut [0])?;
    let tag = hex::encode(sealer.finish());
    println!("{tag}");
    assert_eq!(tag, "6dba9869d4d9b59fc07d439290a59f6d");
    Ok(())
}
