//! The flags of `raw`. Their comments are the text of `--help`.

use super::text::Form;
use crate::console::parse;
use blockciphers::{Backend, CipherInfo, Mode, Padding};
use clap::{ArgGroup, Args, ValueEnum};
use std::num::{NonZeroU8, NonZeroU32, NonZeroU64};
use std::path::PathBuf;

const NOTES: &str = "\
A VALUE is hex, unless it starts with base64: or text:. A tag follows its ciphertext, unless a
flag says otherwise.

Most modes stream. CCM, GCM-SIV, key wrap, and a sector without --sector-size are held in memory, up
to 1 GiB. So is GCM when it decrypts to a pipe or a device, which never gets unverified plaintext,
and when it encrypts with its tag first or apart.

Examples:
  costbench raw decrypt --cipher aes-256 --mode cbc --password-file pw --kdf md5 --base64 -i blob.txt
  costbench raw decrypt --cipher aes-256 --mode xts --key-file key --sector-size 4096 --sector-step 8 -i disk
  costbench raw decrypt --cipher aes-128 --mode gcm --key-file key --iv-first -i sealed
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
    /// `openssl enc -pbkdf2` or `-iter`, with the digest that --md names
    Pbkdf2,
    /// OpenSSL's default since 1.1.0. It is weak, as are the three below
    Sha256,
    /// CryptoJS, node's `createCipher`, and OpenSSL before 1.1.0
    Md5,
    /// `openssl enc -md sha1`
    Sha1,
    /// `openssl enc -md sha512`
    Sha512,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Md {
    Md5,
    Sha1,
    Sha256,
    Sha512,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PasswordAs {
    /// One line of text, without its line end or byte order mark
    Text,
    /// As OpenSSL on Unix reads it: the first line's bytes, with any CR or byte order mark
    Bytes,
}

/// ESSIV is CBC with an IV for each sector, which only this command has.
#[derive(Clone, Copy)]
pub struct ModeName {
    mode: Mode,
    is_essiv: bool,
}

fn mode_name(text: &str) -> Result<ModeName, String> {
    let is_essiv = text.eq_ignore_ascii_case("cbc-essiv");
    Ok(ModeName { mode: if is_essiv { Mode::Cbc } else { parse::mode(text)? }, is_essiv })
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
    /// ecb, cbc, cbc-cts, cbc-cs1, cbc-essiv, cfb, cfb8, ofb, ofb8, ctr, ctr32, ctr-le, xts, adiantum, adiantum20, hctr2,
    /// gcm, xaes-gcm, gcm-siv, ccm, kw or kwp
    #[arg(long, value_parser = mode_name)]
    mode: Option<ModeName>,
    /// The key. Other users of this machine can see it; prefer --key-file
    #[arg(long, value_name = "VALUE")]
    pub key: Option<String>,
    /// A file with the key, as a VALUE, or as bare bytes that are not text
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Use the thesis's scytale key, which is weak, from this token and a password
    #[arg(long, value_name = "FILE")]
    pub token: Option<PathBuf>,
    /// The password, for --kdf or --token
    #[arg(long, value_name = "FILE", conflicts_with_all = ["key", "key_file"])]
    pub password_file: Option<PathBuf>,
    /// How to read the password file. It is needed only where the two readings differ
    #[arg(long, ignore_case = true)]
    pub password_as: Option<PasswordAs>,
    /// Derive the key from the password, with the `Salted__` header of `openssl enc`. So is the IV, unless a flag gives it
    #[arg(long, ignore_case = true, conflicts_with = "sector_size")]
    pub kdf: Option<Kdf>,
    /// The iterations of pbkdf2 [default: 10000]
    #[arg(long, value_name = "N")]
    pub iter: Option<NonZeroU32>,
    /// The digest of pbkdf2 [default: sha256]
    #[arg(long, ignore_case = true)]
    pub md: Option<Md>,
    /// There is no `Salted__` header: use this salt, as `openssl enc -S` does, or none, as `-nosalt` does
    #[arg(long, value_name = "HEX|none")]
    pub salt: Option<String>,
    /// The IV, counter, nonce or tweak
    #[arg(long, value_name = "VALUE")]
    pub iv: Option<String>,
    /// The IV leads the ciphertext. Encryption draws one, unless --iv gives it
    #[arg(long, conflicts_with = "sector_size")]
    pub iv_first: bool,
    /// That IV's length [default: the mode's nonce, or else one block]
    #[arg(long, value_name = "BYTES", conflicts_with = "iv")]
    pub iv_len: Option<u8>,
    /// The associated data, for a mode with a tag
    #[arg(long, value_name = "VALUE")]
    pub aad: Option<String>,
    /// The tag, when decrypting data that is stored without it
    #[arg(long, value_name = "VALUE")]
    pub tag: Option<String>,
    /// When encrypting, write the tag to this file in hex, and not after the ciphertext
    #[arg(long, value_name = "FILE")]
    pub tag_output: Option<PathBuf>,
    /// The tag comes before the ciphertext, after any leading IV
    #[arg(long, conflicts_with_all = ["tag", "tag_output"])]
    pub tag_first: bool,
    /// The length of a tag in GCM and CCM, or of a CMAC [default: 16]
    #[arg(long, value_name = "BYTES")]
    pub tag_len: Option<usize>,
    /// pkcs7, zero, iso7816, x923, iso10126 or none. CFB, OFB and CTR take one too [default: pkcs7 for ECB and CBC]
    #[arg(long, value_parser = parse::padding)]
    pub padding: Option<Padding>,
    /// Pad to a multiple of this many bytes, and not of the block
    #[arg(long, value_name = "BYTES")]
    pub pad_to: Option<NonZeroU8>,
    /// Take the data as sectors of this size, each with its number as the tweak
    #[arg(long, value_name = "BYTES", value_parser = parse::size, conflicts_with = "iv")]
    pub sector_size: Option<usize>,
    /// The first sector's number [default: 0]
    #[arg(long, value_name = "N")]
    pub first_sector: Option<u128>,
    /// From one sector's number to the next: 8 for LUKS2's 4096-byte sectors [default: 1]
    #[arg(long, value_name = "N")]
    pub sector_step: Option<NonZeroU64>,
    /// The ciphertext is base64, as with `openssl enc -a`. Either alphabet is read, with or without padding
    #[arg(long)]
    pub base64: bool,
    /// As --base64, but write one line in the URL-safe alphabet, without padding
    #[arg(long, conflicts_with = "base64")]
    pub base64_url: bool,
    /// The ciphertext is hex, in either case. Spaces, commas, line ends, 0x and \x are read past
    #[arg(long, conflicts_with_all = ["base64", "base64_url"])]
    pub hex: bool,
    /// Decrypt the input as the flags say, even though it looks like hex or base64
    #[arg(long)]
    pub insist: bool,
    /// The backend
    #[arg(long, default_value = "auto", value_parser = parse::backend)]
    pub backend: Backend,
    /// Read this instead of standard input
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write this instead of standard output, once the result is complete.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Encrypt in ofb8, whose keystream can get stuck and leave the data in the clear
    #[arg(long)]
    pub allow_insecure: bool,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
}

impl Raw {
    pub fn encrypts(&self) -> bool {
        self.action == Action::Encrypt
    }

    pub fn mode(&self) -> Option<Mode> {
        self.mode.map(|name| name.mode)
    }

    pub fn is_essiv(&self) -> bool {
        self.mode.is_some_and(|name| name.is_essiv)
    }

    pub fn form(&self) -> Form {
        match (self.base64, self.base64_url, self.hex) {
            (true, ..) => Form::Lines,
            (_, true, _) => Form::UrlSafe,
            (.., true) => Form::Hex,
            _ => Form::Bytes,
        }
    }
}
