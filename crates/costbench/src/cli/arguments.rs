//! The flags. Their comments are the text of `--help`.

use super::lists::{self, Several};
use crate::console::parse;
use crate::data::arguments::{Decrypt, Encrypt};
use crate::data::raw::Raw;
use crate::document::Format;
use crate::measure::cores::Pin;
use crate::papers::Paper;
use crate::papers::recommend::Purpose;
use crate::record::case::Op;
use blockciphers::{Backend, CipherInfo, Mode};
use clap::{Args, Parser, Subcommand, value_parser};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  costbench                                     the five papers' tables, and verdicts on their claims
  costbench recommend                           what to use on this device
  costbench reproduce bmc --output bmc.html     one paper, as a page with charts
  costbench run --cipher aes-128,seed --mode ctr --size 64,16KiB --peers
  costbench analyze --cipher bmc-aes-128 --rounds 4,8,12
  costbench compare before.json after.json --fail-slower 10
  costbench encrypt photos.tar
  costbench raw decrypt --cipher seed --mode cbc --key-file key.hex --iv 0f0e0d0c0b0a09080706050403020100

Exit status: 0 for success, 1 for a failure, 2 for a wrong call.";

/// Measures what block ciphers cost on this device. With no command, it reproduces every paper.
#[derive(Parser)]
#[command(name = "costbench", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub reproduce: Reproduce,
}

#[derive(Subcommand)]
pub enum Command {
    /// Rerun papers' experiments and judge their claims
    Reproduce {
        /// aes512, bmc, implementations, seed or rapid [default: all]
        #[arg(value_parser = lists::paper)]
        papers: Vec<&'static Paper>,
        #[command(flatten)]
        options: Reproduce,
    },
    /// Measure the candidates for messages, disk sectors and files, and name one for each
    Recommend {
        /// [default: all three]
        #[arg(long = "for", value_name = "PURPOSE", value_delimiter = ',', ignore_case = true)]
        purposes: Vec<Purpose>,
        #[command(flatten)]
        device: Device,
    },
    /// Measure every combination of the given ciphers, modes, operations, backends and sizes
    Run(Run),
    /// List the ciphers, and the backends that this CPU runs
    List(Report),
    /// Compute what each cipher gives up, and attack it
    Analyze(Analyze),
    /// Render saved records again
    Report {
        /// Anything that costbench wrote as JSON, or a log from `encrypt --log`
        #[arg(required = true)]
        records: Vec<PathBuf>,
        #[command(flatten)]
        report: Report,
    },
    /// Put records side by side, and judge the claims that need two machines
    Compare(Compare),
    /// Time how long the battery takes to drop while encrypting
    Battery(Battery),
    /// Apply one cipher and mode to other tools' data, such as that of `openssl enc`
    Raw(Box<Raw>),
    /// Encrypt a file with a password, a token or both
    Encrypt(Encrypt),
    /// Verify and decrypt such a file
    Decrypt(Decrypt),
    /// Make a random token file that only its owner can read
    Token {
        /// Where to write it, or - for standard output. An existing file is never replaced
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Its length in bytes: 64, or 128 for a 1024-bit scytale key
        #[arg(long, default_value = "64", value_parser = parse::size)]
        size: usize,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[group(skip)]
pub struct Report {
    /// [default: from the output's extension, or text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Write the report here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Give every table, and not only the main ones. HTML always does
    #[arg(long)]
    pub all_tables: bool,
}

#[derive(Args)]
pub struct Device {
    /// Run on this core only: its number, big or little
    #[arg(long, value_name = "CORE")]
    pub pin: Option<Pin>,
    /// Call the device this in reports
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
    /// Also save the record here, as JSON
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Energy {
    /// Where sysfs is mounted, for energy readings
    #[arg(long, value_name = "DIR", default_value = "/sys")]
    pub sysfs: PathBuf,
}

#[derive(Args)]
#[group(skip)]
pub struct Reproduce {
    /// Use the papers' own sizes and repeats, which takes much longer
    #[arg(long)]
    pub full: bool,
    /// Give `rapid` the files in this folder instead of generated images
    #[arg(long, value_name = "DIR")]
    pub files: Option<PathBuf>,
    /// Fold in the record from `cargo xtask bench-jvm`, for `seed`'s Java rows
    #[arg(long, value_name = "FILE")]
    pub jvm: Option<PathBuf>,
    #[command(flatten)]
    pub energy: Energy,
    #[command(flatten)]
    pub device: Device,
}

#[derive(Args)]
pub struct Selection {
    /// Ciphers, as `costbench list` names them, or all
    #[arg(long, value_delimiter = ',', default_value = "aes-128", value_parser = lists::ciphers)]
    pub cipher: Vec<Several<&'static CipherInfo>>,
    /// ecb, cbc, cbc-cts, cbc-cs1, cfb, cfb8, ofb, ofb8, ctr, ctr32, ctr-le, xts, adiantum, adiantum20, hctr2, gcm,
    /// xaes-gcm, gcm-siv, ccm, kw, kwp or all
    #[arg(long, value_delimiter = ',', default_value = "ctr", value_parser = lists::modes)]
    pub mode: Vec<Several<Mode>>,
    /// encrypt, decrypt, key-setup, mac (a CMAC, whatever the mode) or all
    #[arg(long, value_delimiter = ',', default_value = "encrypt", value_parser = lists::ops)]
    pub op: Vec<Several<Op>>,
    /// auto, reference, table, bitsliced, ssse3, avx2, aesni, vaes, gfni, vaes512, neon, armv8, simd128, or all that run here
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = lists::backends)]
    pub backend: Vec<Several<Backend>>,
    /// Bytes in a message. ECB and CBC round up to whole blocks
    #[arg(long, value_delimiter = ',', default_value = "16KiB", value_parser = parse::size)]
    pub size: Vec<usize>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub selection: Selection,
    /// Measure other libraries and the instruction limit too
    #[arg(long)]
    pub peers: bool,
    /// Read one buffer and write another. A peer that works only in place must copy
    #[arg(long)]
    pub separate_buffers: bool,
    /// Give each message so much associated data, in the modes that have a tag
    #[arg(long, value_name = "SIZE", default_value = "0", value_parser = parse::size_or_zero)]
    pub aad: usize,
    /// Give each call so many messages of --size. Peers take them one after another
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    pub batch: u16,
    /// Samples of a millisecond for each case
    #[arg(long, default_value_t = 101, value_parser = value_parser!(u16).range(1..))]
    pub samples: u16,
    #[command(flatten)]
    pub energy: Energy,
    #[command(flatten)]
    pub device: Device,
}

#[derive(Args)]
pub struct Analyze {
    /// Ciphers, as `costbench list` names them [default: all]
    #[arg(long, value_delimiter = ',', value_parser = lists::ciphers)]
    pub cipher: Vec<Several<&'static CipherInfo>>,
    /// Study versions with these round counts
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u8).range(1..=64))]
    pub rounds: Vec<u8>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Compare {
    /// The baseline, and then the others
    #[arg(required = true, num_args = 2..)]
    pub records: Vec<PathBuf>,
    /// Fail if a case of ours takes this much longer than in the baseline, over its whole interval
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    pub fail_slower: Option<f64>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Battery {
    #[command(flatten)]
    pub selection: Selection,
    /// The drop in charge to wait for
    #[arg(long, value_name = "PERCENT", default_value_t = 1, value_parser = value_parser!(u8).range(1..=90))]
    pub drop: u8,
    /// Give up on a case after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = value_parser!(u32).range(1..))]
    pub time_limit: u32,
    #[command(flatten)]
    pub energy: Energy,
    #[command(flatten)]
    pub device: Device,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("write a percentage such as 10")
}
