//! The flags of `raw`. Their comments are the text of `--help`.

use super::super::parse;
use blockciphers::{Backend, CipherInfo, Mode, Padding};
use clap::{ArgGroup, Args, ValueEnum};
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

const NOTES: &str = "\
A VALUE is hex, unless it starts with base64: or text:. A tag follows its ciphertext.

Most modes stream. CCM, GCM-SIV, key wrap, and a sector without --sector-size are held in memory, up
to 1 GiB. So is GCM when it decrypts to a pipe or a device, which never gets unverified plaintext.

Examples:
  costbench raw decrypt --cipher aes-256 --mode cbc --password-file pw --kdf md5 --base64 -i blob.txt
  costbench raw decrypt --cipher aes-256 --mode xts --key-file key --sector-size 4096 --sector-step 8 -i disk
  costbench raw mac --cipher seed --key-file key -i message";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Action {
    Encrypt,
    Decrypt,
    /// Print the input's CMAC in hex
    Mac,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kdf {
    /// `openssl enc -pbkdf2`, with SHA-256
    Pbkdf2,
    /// OpenSSL's default since 1.1.0. It is weak
    Sha256,
    /// CryptoJS, and OpenSSL before 1.1.0. It is weak
    Md5,
}

#[derive(Args)]
#[command(after_help = NOTES)]
#[command(group = ArgGroup::new("key_source").args(["key", "key_file", "token", "kdf"]))]
pub struct Raw {
    #[arg(ignore_case = true)]
    pub action: Action,
    /// A cipher, as `costbench list` names it. Adiantum's is aes-256
    #[arg(long, value_parser = parse::cipher)]
    pub cipher: &'static CipherInfo,
    /// ecb, cbc, cbc-cts, cfb, cfb8, ofb, ctr, ctr32, ctr-le, xts, adiantum, hctr2, gcm, gcm-siv, ccm, kw or kwp
    #[arg(long, value_parser = parse::mode)]
    pub mode: Option<Mode>,
    /// The key. Other users of this machine can see it; prefer --key-file
    #[arg(long, value_name = "VALUE")]
    pub key: Option<String>,
    /// A file with the key, as a VALUE, or as bare bytes that are not text
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Use the thesis's scytale key, which is weak, from this token and a password
    #[arg(long, value_name = "FILE", requires = "password_file")]
    pub token: Option<PathBuf>,
    /// The password, for --kdf or --token
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key", "key_file"])]
    pub password_file: Option<PathBuf>,
    /// Derive the key and IV from the password, with the `Salted__` header of `openssl enc`
    #[arg(long, ignore_case = true, requires = "password_file", conflicts_with_all = ["iv", "sector_size"])]
    pub kdf: Option<Kdf>,
    /// The iterations of pbkdf2 [default: 10000]
    #[arg(long, value_name = "N", requires = "kdf")]
    pub iter: Option<NonZeroU32>,
    /// The IV, counter, nonce or tweak
    #[arg(long, value_name = "VALUE")]
    pub iv: Option<String>,
    /// The associated data, for a mode with a tag
    #[arg(long, value_name = "VALUE")]
    pub aad: Option<String>,
    /// The length of a tag in GCM and CCM, or of a CMAC [default: 16]
    #[arg(long, value_name = "BYTES")]
    pub tag_len: Option<usize>,
    /// pkcs7, zero, iso7816, x923, iso10126 or none [default: pkcs7 for ECB and CBC]
    #[arg(long, value_parser = parse::padding)]
    pub padding: Option<Padding>,
    /// Take the data as sectors of this size, each with its number as the tweak
    #[arg(long, value_name = "BYTES", value_parser = parse::size, conflicts_with = "iv")]
    pub sector_size: Option<usize>,
    /// The first sector's number [default: 0]
    #[arg(long, value_name = "N", requires = "sector_size")]
    pub first_sector: Option<u128>,
    /// From one sector's number to the next: 8 for LUKS2's 4096-byte sectors [default: 1]
    #[arg(long, value_name = "N", requires = "sector_size")]
    pub sector_step: Option<NonZeroU64>,
    /// The ciphertext is base64, as with `openssl enc -a`
    #[arg(long)]
    pub base64: bool,
    /// The backend
    #[arg(long, default_value = "auto", value_parser = parse::backend)]
    pub backend: Backend,
    /// Read this instead of standard input
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write this instead of standard output, once the result is complete.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
}
