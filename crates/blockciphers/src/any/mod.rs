//! Ciphers and modes that are chosen at run time.

mod chained;
mod cipher;
mod lengths;
mod mode;
mod state;
mod stream;

pub use cipher::AnyCipher;
pub use mode::AnyMode;
pub use state::AnyState;
pub use stream::AnyStream;
