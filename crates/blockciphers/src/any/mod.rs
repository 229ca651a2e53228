//! Ciphers and modes that are chosen at run time.

mod cipher;
mod cmac;
mod lengths;
mod mode;
mod progress;
mod state;
mod stream;

pub use cipher::AnyCipher;
pub use mode::AnyMode;
pub use state::AnyState;
pub use stream::{AnyStream, Purpose};
