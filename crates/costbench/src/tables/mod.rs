//! The tables that belong to no one paper.

pub mod analysis;
pub mod energy;
pub mod measurements;
pub mod verdicts;
