//! Where the key and the IV come from, and the bytes before the ciphertext that carry a salt or an IV.

use super::arguments::{Kdf, PasswordAs, Raw};
use super::{flag_hints, salted};
use crate::console::{Console, usage};
use crate::data::{secrets, value};
use anyhow::{Context, Result, ensure};
use blockciphers::{Mode, research};
use std::io::Read;
use zeroize::Zeroizing;

pub type KeyAndIv = (Zeroizing<Vec<u8>>, Option<Vec<u8>>);

pub enum Secret {
    Key(Zeroizing<Vec<u8>>),
    /// With the salt, if no header has it.
    Password(Zeroizing<Vec<u8>>, Kdf, Option<Vec<u8>>),
}

/// A flag's value. The length that it should have sharpens the hint.
pub fn value(flag: &str, text: &str, len: Option<usize>) -> Result<Zeroizing<Vec<u8>>> {
    value::value(text).map_err(|error| {
        usage(format!("--{flag}: {error}{}", flag_hints::about_value(flag, text, len)))
    })
}

impl Secret {
    pub fn read(arguments: &Raw, key_len: usize, console: &mut Console) -> Result<Self> {
        let Raw { key, key_file, token, password_file, password_as, kdf, .. } = arguments;
        Ok(match (key, key_file, token, password_file, *kdf) {
            (Some(text), ..) => Self::Key(value("key", text, Some(key_len))?),
            (_, Some(path), ..) => Self::Key(secrets::read_key(path, key_len)?),
            (_, _, Some(token), Some(path), _) => {
                let password = salted::read_password(path, password_as.or(Some(PasswordAs::Text)))?;
                Self::Key(scytale(&secrets::read_file(token)?, &password, console)?)
            }
            (.., Some(path), Some(kdf)) => {
                let salt = arguments
                    .salt
                    .as_deref()
                    .map(|text| salted::parse_salt(text, kdf))
                    .transpose()?;
                if arguments.encrypts() && kdf != Kdf::Pbkdf2 {
                    console.say("warning: this derivation lets an attacker try passwords at full speed; prefer --kdf pbkdf2");
                }
                if arguments.encrypts() && salt.is_some() && !arguments.iv_first {
                    console.say("warning: every file with this password and --salt gets the same key and IV");
                }
                Self::Password(salted::read_password(path, *password_as)?, kdf, salt)
            }
            (.., Some(_), None) => {
                return Err(usage("--password-file needs --kdf, or else --token"));
            }
            (.., None, _) => {
                return Err(usage(
                    "name a key: --key, --key-file, or --password-file with --kdf or --token",
                ));
            }
        })
    }

    /// The key and the IV, as far as the flags give them. Stand-ins that are good only for a trial fill in the rest.
    pub fn for_trial(&self, arguments: &Raw, mode: Mode) -> Result<KeyAndIv> {
        let (cipher, iv_len) = (arguments.cipher, mode.iv_len(arguments.cipher));
        let key = match self {
            Self::Key(key) => key.clone(),
            Self::Password(..) => {
                Zeroizing::new((0..mode.key_len(cipher)).map(|index| (index / 3) as u8).collect())
            }
        };
        let iv = match &arguments.iv {
            _ if arguments.iv_first && iv_len == 0 => {
                return Err(usage(format!("{mode} has no IV to put first")));
            }
            Some(_) if arguments.iv_first && !arguments.encrypts() => {
                return Err(usage("--iv-first reads the IV from the input, so leave out --iv"));
            }
            Some(text) => Some(value("iv", text, Some(iv_len))?.to_vec()),
            None if arguments.iv_first => {
                let usual = if mode.has_tag() { iv_len } else { cipher.block_len() };
                Some(vec![0; arguments.iv_len.map_or(usual, usize::from)])
            }
            None => arguments.kdf.map(|_| vec![0; iv_len]),
        };
        Ok((key, iv))
    }

    /// The real key and IV, and what must be written before the ciphertext. Decryption reads that from `input`.
    pub fn settle(
        &self,
        arguments: &Raw,
        mode: Mode,
        input: &mut dyn Read,
    ) -> Result<(KeyAndIv, Vec<u8>)> {
        let ((mut key, mut iv), mut lead) = (self.for_trial(arguments, mode)?, Vec::new());
        if let (Self::Password(password, kdf, salt), Some(iv)) = (self, &mut iv) {
            let salt = match salt {
                Some(salt) => salt.clone(),
                None if arguments.encrypts() => {
                    let mut salt = vec![0; salted::SALT_LEN];
                    blockciphers_file::random_token(&mut salt)?;
                    lead = [&salted::MAGIC[..], &salt].concat();
                    salt
                }
                None => salted::read_salt(input)?,
            };
            let mut both = Zeroizing::new(vec![0; key.len() + iv.len()]);
            salted::derive(arguments, *kdf, password, &salt, &mut both);
            let (derived_key, derived_iv) = both.split_at(key.len());
            key.copy_from_slice(derived_key);
            if arguments.iv.is_none() && !arguments.iv_first {
                iv.copy_from_slice(derived_iv);
            }
        }
        match &mut iv {
            Some(iv) if arguments.iv_first && arguments.encrypts() => {
                if arguments.iv.is_none() {
                    ensure!(
                        iv.len() >= 12,
                        usage(
                            "an IV of under 12 bytes is too short to draw at random; give it with --iv"
                        )
                    );
                    blockciphers_file::random_token(iv)?;
                }
                lead.extend_from_slice(iv);
            }
            Some(iv) if arguments.iv_first => {
                let len = std::mem::take(iv).len();
                input.take(len as u64).read_to_end(iv).context("cannot read the input")?;
                ensure!(iv.len() == len, "the input ends inside its IV of {len} bytes");
            }
            _ => {}
        }
        Ok(((key, iv), lead))
    }
}

fn scytale(token: &[u8], password: &[u8], console: &mut Console) -> Result<Zeroizing<Vec<u8>>> {
    let key = research::scytale(token, password)
        .map_err(|_| usage("a scytale token has 64 or 128 bytes"))?;
    console.say(
        "warning: the scytale key is weak: whoever has the token can try passwords at full speed",
    );
    if let ignored @ 1.. = key.ignored_password_bytes() {
        console.say(format_args!("warning: it ignores the last {ignored} bytes of this password"));
    }
    Ok(Zeroizing::new(key.as_bytes().to_vec()))
}
