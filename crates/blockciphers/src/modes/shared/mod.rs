//! What several modes are built from.

#[macro_use]
mod authenticated;
#[macro_use]
mod holding;

pub mod chain;
pub mod counter;
pub mod counter_kernels;
pub mod feedback_kernels;
pub mod layouts;
pub mod padded;
mod register;
mod shell;
mod stream;
mod transfer;

pub use authenticated::{Authenticated, Tag, verify, withhold};
pub use holding::{Holder, holding, holding_prepared};
pub use register::{Register, SCRATCH_LEN, with_scratch};
pub use shell::{Chained, Chaining, Decrypting, Encrypting, Feedback, Keystream};
pub use stream::{Position, blocks_and_tail, exchange, feed_back_bytes, with_tail};
pub use transfer::{Transfer, apart};
