//! Describe your own member of the Rijndael family, and watch any member work.
//!
//! A description gets every mode. One that equals a catalogue shape runs on that shape's kernels, and
//! any other is bitsliced on the CPU's vectors. [`State`] takes a round apart.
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

#[cfg(feature = "all-modes")]
pub use crate::any::AnyState;
pub use crate::block::ByteArray;
pub use crate::ciphers::aes::AesShape;
#[cfg(feature = "rijndael")]
pub use crate::ciphers::rijndael::{Rijndael192Shape, Rijndael256Shape};
#[cfg(feature = "seed")]
pub use crate::ciphers::seed::SeedAlgorithm;
pub use crate::ciphers::{Matrix, Rijndael, Shape, State, Step};
pub use crate::key::Algorithm;

use crate::error::Error;

/// Fills `round_keys` with as much of the key schedule as it has room for. Like [`State`], it is for
/// study, and leaks through cache timing. The key is one or more whole columns.
///
/// ```
/// use blockciphers::describe::{AesShape, State, Step, round_keys};
///
/// let mut keys = [[0; 16]; 2];
/// round_keys::<AesShape>(&[0; 16], &mut keys)?;
/// let mut state = State::<AesShape>::new([0; 16]);
/// state.add_round_key(&keys[0]);
/// for step in [Step::SubBytes, Step::ShiftRows, Step::MixColumns] {
///     state.apply(step);
///     println!("after {step:?}\n{state}");
/// }
/// state.add_round_key(&keys[1]);
/// assert_eq!(state.block()[..4], [1, 0, 0, 0]);
/// # Ok::<(), blockciphers::Error>(())
/// ```
///
/// # Errors
/// [`Error::KeyLength`] unless the key is a whole number of columns.
pub fn round_keys<S: Shape>(key: &[u8], round_keys: &mut [S::Block]) -> Result<(), Error> {
    let _checked = const { crate::ciphers::Layer::<S, false>::MATRIX };
    crate::checks::check_key_len(key, key.len().max(1).next_multiple_of(S::ROWS))?;
    crate::kernels::reference::expand_key::<S>(key, S::Block::flatten(round_keys));
    Ok(())
}
