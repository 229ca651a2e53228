//! The flags of `encrypt` and `decrypt`. Their comments are the text of `--help`.

use crate::console::parse;
use blockciphers::CipherInfo;
use clap::Args;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Args)]
pub struct Files {
    /// The input, or - for standard input
    pub file: PathBuf,
    /// The output, or - for standard output [default: the input's name, with .enc added or removed]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Read the password from this file instead of asking for it
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// A token from `costbench token`
    #[arg(long, value_name = "FILE")]
    pub token: Option<PathBuf>,
    /// Tie the file to this text, such as its name. It is not stored, and the file opens only with the same
    #[arg(long, value_name = "TEXT")]
    pub context: Option<String>,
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

#[derive(Args)]
pub struct Decrypt {
    #[command(flatten)]
    pub files: Files,
    /// Refuse a file that needs more memory than this [default: 256MiB, or more if you agree on a terminal]
    #[arg(long, value_name = "SIZE", value_parser = parse::memory_kib)]
    pub max_memory: Option<u32>,
}
