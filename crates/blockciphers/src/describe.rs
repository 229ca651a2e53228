//! Describe your own member of the Rijndael family, and get the portable backends and the modes.
//!
//! ```
//! use blockciphers::describe::{Matrix, Rijndael, Shape};
//! use blockciphers::{Cipher, Ctr};
//!
//! enum FiveColumns {}
//!
//! impl Shape for FiveColumns {
//!     type Block = [u8; 20];
//!     const ROWS: usize = 4;
//!     const COLUMNS: usize = 5;
//!     const SHIFTS: &[usize] = &[0, 1, 2, 3];
//!     const MATRIX: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);
//! }
//!
//! /// A 16-byte key and 11 rounds.
//! type Rijndael160 = Cipher<Rijndael<FiveColumns, 16, 11>>;
//!
//! let mut data = *b"any length at all";
//! Ctr::new(Rijndael160::new(&[1; 16]), &[2; 20]).apply_keystream(&mut data);
//! assert_ne!(&data, b"any length at all");
//! ```
//!
//! A description that cannot work fails to build. With `[1, 1, 1, 1]` as the matrix above, the
//! error is "MATRIX is singular, so nothing could be decrypted". Rust reports such errors on
//! `cargo build`, but not on `cargo check`.

pub use crate::bytes::ByteArray;
pub use crate::ciphers::aes::AesShape;
#[cfg(feature = "rijndael")]
pub use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
#[cfg(feature = "seed")]
pub use crate::ciphers::seed::SeedAlgorithm;
pub use crate::ciphers::{Matrix, Rijndael, Shape};
