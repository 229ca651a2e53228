//! The flags. Their comments are the text of `--help`.

use super::parse;
use crate::case::Op;
use crate::papers::Paper;
use crate::render::Format;
use blockciphers::{Backend, CipherInfo, Mode, Padding};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use std::num::NonZeroUsize;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  costbench                                     reproduce all five papers and judge their claims
  costbench reproduce bmc --output bmc.html     one paper, as a page with charts
  costbench run --cipher aes-128,seed --mode ctr --size 64,16KiB --peers
  costbench analyze --cipher bmc-aes-128 --rounds 4
  costbench compare before.json after.json --fail-slower 10
  costbench encrypt photos.tar --output photos.tar.enc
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
        #[arg(value_parser = parse::paper)]
        papers: Vec<&'static Paper>,
        #[command(flatten)]
        options: Reproduce,
    },
    /// Measure every combination of the given ciphers, modes, operations, backends and sizes
    Run(Run),
    /// List the ciphers, and the backends that this CPU runs
    List(Report),
    /// Compute what each cipher gives up, and attack it
    Analyze(Analyze),
    /// Render a saved record again
    Report {
        /// A record in JSON, or a log from `encrypt --log`
        record: PathBuf,
        #[command(flatten)]
        report: Report,
    },
    /// Put records side by side, and judge the claims that need two machines
    Compare(Compare),
    /// Time how long the battery takes to drop while encrypting
    Battery(Battery),
    /// Apply one cipher and mode with no header, as `openssl enc -K -iv` does
    Raw(Raw),
    /// Encrypt a file with a password, a token or both
    Encrypt(Encrypt),
    /// Verify and decrypt such a file
    Decrypt(Files),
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
}

#[derive(Args)]
pub struct Device {
    /// Run on this core only
    #[arg(long, value_name = "CORE")]
    pub pin: Option<usize>,
    /// Also save the record here, as JSON
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Where sysfs is mounted, for energy readings
    #[arg(long, value_name = "DIR", default_value = "/sys")]
    pub sysfs: PathBuf,
    #[command(flatten)]
    pub report: Report,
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
    pub device: Device,
}

#[derive(Args)]
pub struct Selection {
    /// Ciphers, as `costbench list` names them
    #[arg(long, value_delimiter = ',', default_value = "aes-128", value_parser = parse::cipher)]
    pub cipher: Vec<&'static CipherInfo>,
    /// ecb, cbc, cfb, ofb, ctr, xts, gcm or adiantum
    #[arg(long, value_delimiter = ',', default_value = "ctr", value_parser = parse::mode)]
    pub mode: Vec<Mode>,
    /// Operations
    #[arg(long, value_delimiter = ',', default_value = "encrypt", ignore_case = true)]
    pub op: Vec<Op>,
    /// auto, reference, table, bitsliced, ssse3, avx2, aesni, vaes, neon or armv8
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = parse::backend)]
    pub backend: Vec<Backend>,
    /// Bytes in a call. ECB and CBC round up to whole blocks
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
    /// Samples of a millisecond for each case
    #[arg(long, default_value_t = 101, value_parser = value_parser!(u16).range(1..))]
    pub samples: u16,
    #[command(flatten)]
    pub device: Device,
}

#[derive(Args)]
pub struct Analyze {
    /// Ciphers, as `costbench list` names them [default: all]
    #[arg(long, value_delimiter = ',', value_parser = parse::cipher)]
    pub cipher: Vec<&'static CipherInfo>,
    /// Study versions with this many rounds
    #[arg(long, value_parser = value_parser!(u8).range(1..=64))]
    pub rounds: Option<u8>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Compare {
    /// The baseline, and then the others
    #[arg(required = true, num_args = 2..)]
    pub records: Vec<PathBuf>,
    /// Fail if a case of ours takes this much longer than in the baseline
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
    pub device: Device,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

#[derive(Args)]
#[command(
    after_help = "GCM appends its tag. XTS and Adiantum take one sector. These three hold the whole input in \
                        memory, up to 1 GiB (16 MiB for XTS), and GCM writes nothing until its tag is verified."
)]
#[command(group = clap::ArgGroup::new("key_source").required(true).args(["key", "key_file", "token"]))]
pub struct Raw {
    #[arg(ignore_case = true)]
    pub direction: Direction,
    /// A cipher, as `costbench list` names it. Adiantum's is aes-256
    #[arg(long, value_parser = parse::cipher)]
    pub cipher: &'static CipherInfo,
    /// ecb, cbc, cfb, ofb, ctr, xts, gcm or adiantum
    #[arg(long, value_parser = parse::mode)]
    pub mode: Mode,
    /// The key. Other users of this machine can see it; prefer --key-file
    #[arg(long, value_name = "HEX")]
    pub key: Option<String>,
    /// A file with the key, in hex or as bare bytes
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Use the thesis's scytale key, which is weak, from this token and a password
    #[arg(long, value_name = "FILE", requires = "password_file")]
    pub token: Option<PathBuf>,
    /// The scytale key's password
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key", "key_file"])]
    pub password_file: Option<PathBuf>,
    /// The IV, counter, nonce or tweak
    #[arg(long, value_name = "HEX")]
    pub iv: Option<String>,
    /// GCM's associated data
    #[arg(long, value_name = "HEX")]
    pub aad: Option<String>,
    /// pkcs7, zero, iso7816, x923 or none [default: pkcs7 for ECB and CBC]
    #[arg(long, value_parser = parse::padding)]
    pub padding: Option<Padding>,
    /// The backend
    #[arg(long, default_value = "auto", value_parser = parse::backend)]
    pub backend: Backend,
    /// Read this instead of standard input
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write this instead of standard output, once the result is complete. It replaces an existing file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Files {
    /// The input, or - for standard input
    pub file: PathBuf,
    /// The output, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Read the password from this file instead of asking for it
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// A token from `costbench token`
    #[arg(long, value_name = "FILE")]
    pub token: Option<PathBuf>,
    /// Replace the output if it exists. The input is never replaced
    #[arg(long)]
    pub force: bool,
    /// Use at most this many threads [default: one for each core]
    #[arg(long)]
    pub threads: Option<NonZeroUsize>,
    /// Append the cost to this log, which `costbench report` can show
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

#[derive(Args)]
pub struct Encrypt {
    #[command(flatten)]
    pub files: Files,
    /// aes-256 runs in GCM; any other cipher runs in CTR with HMAC-SHA-256
    #[arg(long, default_value = "aes-256", value_parser = parse::cipher)]
    pub cipher: &'static CipherInfo,
    /// Ask for a password as well as using --token
    #[arg(long, conflicts_with = "password_file")]
    pub ask_password: bool,
    /// Accept a cipher that known attacks break
    #[arg(long)]
    pub allow_insecure: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("write a percentage such as 10")
}
