//! Describes a cipher that the catalogue lacks, and checks one of Brian Gladman's vectors.

use blockciphers::Cipher;
use blockciphers::describe::{Matrix, Rijndael, Shape};

enum FiveColumns {}

impl Shape for FiveColumns {
    type Block = [u8; 20];
    const ROWS: usize = 4;
    const COLUMNS: usize = 5;
    const SHIFTS: &[usize] = &[0, 1, 2, 3];
    const MATRIX: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);
}

/// A 20-byte key and 11 rounds.
type Rijndael160 = Cipher<Rijndael<FiveColumns, 20, 11>>;

fn main() -> anyhow::Result<()> {
    let cipher = Rijndael160::try_new(&hex::decode("2b7e151628aed2a6abf7158809cf4f3c762e7160")?)?;
    let mut block = hex::FromHex::from_hex("3243f6a8885a308d313198a2e03707344a409382")?;
    cipher.encrypt_block(&mut block);
    assert_eq!(hex::encode(block), "0553eb691670dd8a5a5b5addf1aa7450f7a0e587");
    println!("Rijndael-160 matches the published vector, on {}", cipher.backend());
    Ok(())
}
