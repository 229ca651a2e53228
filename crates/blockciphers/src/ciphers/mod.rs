//! What to compute: every cipher as plain data, which knows nothing about how it runs.

mod matrix;
mod shape;
mod state;

pub mod aes;
#[cfg(feature = "research")]
pub mod aes512;
#[cfg(feature = "research")]
pub mod bmc;
#[cfg(any(feature = "rijndael", feature = "research"))]
pub mod rijndael;
#[cfg(feature = "seed")]
pub mod seed;

pub use matrix::{MAX_DIMENSION, Matrix};
pub use shape::{Layer, Rijndael, Shape, same_shape};
pub use state::{State, Step, take_step, write_grid};
