//! Reads data with 256-bit blocks, as PHP's mcrypt and .NET Framework's RijndaelManaged wrote it.

use blockciphers::{Cbc, Padding, Rijndael256K192, Rijndael256K256};

fn main() -> anyhow::Result<()> {
    let iv: [u8; 32] = std::array::from_fn(|i| i as u8);

    // mcrypt pads data with zeros, and extends a short key with zeros to 16, 24 or 32 bytes.
    let mut key = [0; 24];
    key[..20].copy_from_slice(b"twenty-byte-long-key");
    let mut data = hex::decode("4c3043b54227eda45c983ea082b03645f23a4fcccda580188ab400b33f3233e5")?;
    let from_php =
        Cbc::new(Rijndael256K192::new(&key), &iv).decrypt_padded(&mut data, Padding::Zero)?;

    // .NET defaults to CBC with PKCS#7.
    let key = iv;
    let mut data = hex::decode("d2b58ade191692d99caf62bc3f0788fab922a908257aba0cf437fe1e07a11d30")?;
    let from_dotnet =
        Cbc::new(Rijndael256K256::new(&key), &iv).decrypt_padded(&mut data, Padding::Pkcs7)?;

    assert_eq!([from_php, from_dotnet], [b"account 7"; 2]);
    println!("Both say: account 7");
    Ok(())
}
