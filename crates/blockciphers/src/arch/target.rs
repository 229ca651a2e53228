//! Targets with no vector backend.

#[path = "absent.rs"]
mod absent;

pub use absent::{Absent as Hardware, Absent as Shuffles, Absent as Vaes512};
