//! Measures what block ciphers cost on this device, reproduces five papers, and analyses the ciphers.
//!
//! Data flows one way: [`Case`]s are [`measure`]d into a [`Record`], from which every report is
//! [`render`]ed. A cipher described in another crate works like those in the catalogue.
//!
//! ```
//! use blockciphers::{CipherInfo, Mode};
//! use costbench::{Case, Effort, Format, Op, Record};
//!
//! let aes = CipherInfo::from_name("aes-128").unwrap();
//! let mut record = Record::new();
//! let cases = [Case::new(aes, Mode::Ctr, Op::Encrypt, 4096)];
//! record.measurements = costbench::measure("example", &cases, Effort::samples(5))?;
//! assert!(costbench::render(&record, Format::Text)?.contains("aes-128"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod analysis;
mod case;
mod cli;
mod compare;
mod document;
mod embed;
mod energy;
mod field;
mod footprint;
mod interrupt;
mod load;
mod machine;
mod measure;
mod papers;
mod plan;
mod recommend;
mod record;
mod render;
mod report;
mod stats;
mod subjects;
mod tables;
mod text;
mod verdict;

pub use analysis::{Analysis, Attack, Avalanche, MatrixCost, Structure, analyze};
pub use case::{Case, Op};
pub use cli::run;
pub use machine::{Conditions, Machine};
pub use measure::{Effort, measure};
pub use record::{Claim, Measurement, Record};
pub use render::{Format, render};
pub use verdict::Verdict;

/// For this repository's benchmarks and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::parse::{hex as parse_hex, size as parse_size, value as parse_value};
    pub use crate::subjects::{PEERS, Subject};
}
