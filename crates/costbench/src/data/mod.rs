//! The commands that move users' data: `encrypt`, `decrypt`, `token` and `raw`. They know nothing of papers.

pub mod arguments;
pub mod files;
mod input;
mod log;
pub mod output;
pub mod paths;
pub mod raw;
pub mod secrets;
pub mod value;
