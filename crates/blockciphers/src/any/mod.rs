//! Ciphers and modes that are chosen at run time.

mod chained;
mod cipher;
mod cmac;
mod mode;
mod progress;
mod state;
mod stream;
mod subkeys;

pub use cipher::AnyCipher;
pub use mode::AnyMode;
pub use state::AnyState;
pub use stream::{AnyStream, Purpose};
