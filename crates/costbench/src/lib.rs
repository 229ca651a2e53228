//! Measures what block ciphers cost on this device, reproduces five papers, and analyses the ciphers.
//!
//! Data flows one way: [`Case`]s are [`measure()`]d into a [`Record`], from which every report is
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
mod cli;
mod console;
mod data;
mod document;
mod embed;
mod measure;
mod papers;
mod record;
mod report;

pub use analysis::{Analysis, Attack, Avalanche, MatrixCost, Structure, analyze};
pub use cli::run;
pub use document::Format;
pub use embed::{Outcome, run_embedded};
pub use measure::{Effort, measure};
pub use record::case::{Case, Op};
pub use record::{Claim, Conditions, CoreKind, Machine, Measurement, Record, Verdict};
pub use report::render;

/// For this repository's benchmarks and fuzz targets. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::console::parse::size as parse_size;
    pub use crate::data::raw::text::Reader as TextReader;
    pub use crate::data::value::{hex as parse_hex, value as parse_value};
    pub use crate::measure::subjects::{PEERS, Subject};
}
