//! What to compute: every cipher as data.

#[macro_use]
mod shape;
mod algorithm;
mod matrix;

pub mod aes;
#[cfg(feature = "research")]
pub mod research;
#[cfg(any(feature = "rijndael", feature = "research"))]
pub mod rijndael;
#[cfg(feature = "seed")]
pub mod seed;

pub use algorithm::{Algorithm, Rijndael};
pub use matrix::{MAX_DIMENSION, Matrix};
pub use shape::{Layer, Shape};
