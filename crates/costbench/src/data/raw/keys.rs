//! Where the key and the IV come from.

use super::super::console::{Console, usage};
use super::super::{parse, secrets};
use super::arguments::{Action, Kdf, Raw};
use super::{hints, salted};
use anyhow::Result;
use blockciphers::{Mode, research};
use zeroize::Zeroizing;

pub type KeyAndIv = (Zeroizing<Vec<u8>>, Option<Vec<u8>>);

pub enum Secret {
    Key(Zeroizing<Vec<u8>>),
    Password(Zeroizing<String>, Kdf),
}

/// A flag's value. The length that it should have sharpens the hint.
pub fn value(flag: &str, text: &str, len: Option<usize>) -> Result<Zeroizing<Vec<u8>>> {
    parse::value(text)
        .map_err(|error| usage(format!("--{flag}: {error}{}", hints::about_value(flag, text, len))))
}

impl Secret {
    pub fn read(arguments: &Raw, key_len: usize, console: &mut Console) -> Result<Self> {
        let password =
            arguments.password_file.as_deref().map(secrets::read_password).transpose()?;
        Ok(match (&arguments.key, &arguments.key_file, &arguments.token, password, arguments.kdf) {
            (Some(text), ..) => Self::Key(value("key", text, Some(key_len))?),
            (_, Some(path), ..) => Self::Key(secrets::read_key(path, key_len)?),
            (_, _, Some(token), Some(password), _) => {
                Self::Key(scytale(&secrets::read_file(token)?, &password, console)?)
            }
            (.., Some(password), Some(kdf)) => {
                if kdf != Kdf::Pbkdf2 && arguments.iter.is_some() {
                    return Err(usage("only --kdf pbkdf2 takes --iter"));
                } else if kdf != Kdf::Pbkdf2 && arguments.action == Action::Encrypt {
                    console.say("warning: this derivation lets an attacker try passwords at full speed; prefer --kdf pbkdf2");
                }
                Self::Password(password, kdf)
            }
            (.., Some(_), None) => {
                return Err(usage(
                    "--password-file needs --kdf pbkdf2, sha256 or md5, or else --token",
                ));
            }
            (.., None, _) => {
                return Err(usage(
                    "name a key: --key, --key-file, or --password-file with --kdf or --token",
                ));
            }
        })
    }

    /// Without its header, a password gives a stand-in that is good only for a trial.
    pub fn key_and_iv(
        &self,
        arguments: &Raw,
        mode: Mode,
        header: Option<&salted::Header>,
    ) -> Result<KeyAndIv> {
        let (key_len, iv_len) = (mode.key_len(arguments.cipher), mode.iv_len(arguments.cipher));
        let (password, kdf) = match self {
            Self::Password(password, kdf) => (password, *kdf),
            Self::Key(key) => {
                let iv = arguments
                    .iv
                    .as_deref()
                    .map(|text| value("iv", text, Some(iv_len)))
                    .transpose()?;
                return Ok((key.clone(), iv.map(|iv| iv.to_vec())));
            }
        };
        let mut key = Zeroizing::new(
            (0..key_len + iv_len).map(|index| (index / 3) as u8).collect::<Vec<_>>(),
        );
        if let Some(header) = header {
            header.derive(
                kdf,
                password.as_bytes(),
                arguments.iter.map_or(10_000, u32::from),
                &mut key,
            );
        }
        let iv = key.split_off(key_len);
        Ok((key, Some(iv)))
    }
}

fn scytale(token: &[u8], password: &str, console: &mut Console) -> Result<Zeroizing<Vec<u8>>> {
    let key = research::scytale(token, password.as_bytes())
        .map_err(|_| usage("a scytale token has 64 or 128 bytes"))?;
    console.say(
        "warning: the scytale key is weak: whoever has the token can try passwords at full speed",
    );
    if let ignored @ 1.. = key.ignored_password_bytes() {
        console.say(format_args!("warning: it ignores the last {ignored} bytes of this password"));
    }
    Ok(Zeroizing::new(key.as_bytes().to_vec()))
}
