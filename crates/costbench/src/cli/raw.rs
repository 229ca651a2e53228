//! `costbench raw`: a cipher and a mode, with nothing added.

use super::arguments::{Direction, Raw};
use super::console::{Console, usage};
use super::input::Input;
use super::output::{Kind, Output};
use super::paths::Paths;
use super::{parse, secrets};
use crate::interrupt;
use anyhow::{Context, Result, ensure};
use blockciphers::{AnyCipher, AnyMode, Cbc, Cfb, Ctr, Ecb, Error, Mode, Ofb, Padding, research};
use std::io::{Read, Write};
use zeroize::Zeroizing;

/// A multiple of every block size, which fits in the cache.
const CHUNK_LEN: usize = 3 << 16;
const MAX_PADDING: usize = 64;

pub fn run(arguments: &Raw, console: &mut Console) -> Result<()> {
    let Raw { cipher, mode, backend, .. } = *arguments;
    Paths::default()
        .input("--input", arguments.input.as_deref())
        .reads("--key-file", &arguments.key_file)
        .reads("--token", &arguments.token)
        .reads("--password-file", &arguments.password_file)
        .output("--output", arguments.output.as_deref())
        .check()?;
    let hex = |flag, text: &Option<String>| {
        parse::hex(text.as_deref().unwrap_or("")).map_err(|e| usage(format!("--{flag}: {e}")))
    };
    let (key, iv, aad) =
        (key(arguments, console)?, hex("iv", &arguments.iv)?, hex("aad", &arguments.aad)?);
    let padding = arguments.padding.unwrap_or(if mode.takes_padding() {
        Padding::Pkcs7
    } else {
        Padding::None
    });
    let wrong_call = |error| match error {
        Error::BackendUnavailable(_) => error.into(),
        _ => usage(format!("{} {mode}: {error}", cipher.name())),
    };
    let keyed = AnyMode::new(cipher, mode, padding, &key, backend).map_err(wrong_call)?;
    if mode != Mode::Ecb && arguments.iv.is_none() {
        return Err(usage(format!("{mode} needs --iv")));
    }
    // A trial finds whatever else is wrong with the call before any input is read.
    keyed.encrypt(&iv, &aad, &mut [0; 128], cipher.block_len()).map_err(wrong_call)?;
    console.warn_about(cipher);

    interrupt::listen(false);
    let mut input = Input::open(arguments.input.as_deref())?;
    let mut output = Output::open(arguments.output.as_deref(), Kind::Data { force: true })?;
    let encrypting = arguments.direction == Direction::Encrypt;
    if matches!(mode, Mode::Xts | Mode::Gcm | Mode::Adiantum) {
        let tag_len = if mode == Mode::Gcm { 16 } else { 0 };
        let mut data = read_whole(input, parse::MAX_SIZE + if encrypting { 0 } else { tag_len })?;
        let len = data.len();
        let result = if encrypting {
            data.resize(len + tag_len, 0);
            keyed.encrypt(&iv, &aad, &mut data, len)
        } else {
            keyed.decrypt(&iv, &aad, &mut data)
        };
        output.writer(console).write_all(result?)?;
    } else {
        let cipher = AnyCipher::new(cipher, &key, backend)?;
        Stream::new(&cipher, mode, &iv)?.copy(
            encrypting,
            padding,
            &mut input,
            output.writer(console),
        )?;
    }
    output.commit(console)
}

fn key(arguments: &Raw, console: &mut Console) -> Result<Zeroizing<Vec<u8>>> {
    if let Some(path) = &arguments.key_file {
        return secrets::read_key(path, arguments.mode.key_len(arguments.cipher));
    }
    let Some((token, password)) = arguments.token.as_ref().zip(arguments.password_file.as_ref())
    else {
        return parse::hex(arguments.key.as_deref().unwrap_or(""))
            .map_err(|error| usage(format!("--key: {error}")));
    };
    let key = research::scytale(
        &secrets::read_file(token)?,
        secrets::read_password(password)?.as_bytes(),
    );
    let key = key.map_err(|_| usage("a scytale token has 64 or 128 bytes"))?;
    console.say(
        "warning: the scytale key is weak: whoever has the token can try passwords at full speed",
    );
    if let ignored @ 1.. = key.ignored_password_bytes() {
        console.say(format_args!("warning: it ignores the last {ignored} bytes of this password"));
    }
    Ok(Zeroizing::new(key.as_bytes().to_vec()))
}

fn read_whole(input: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut data = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut data).context("cannot read the input")?;
    ensure!(data.len() <= limit, "this mode takes at most 1 GiB; `costbench encrypt` has no limit");
    Ok(data)
}

enum Stream<'a> {
    Ecb(Ecb<&'a AnyCipher>),
    Cbc(Cbc<&'a AnyCipher>),
    Cfb(Cfb<&'a AnyCipher>),
    Ofb(Ofb<&'a AnyCipher>),
    Ctr(Ctr<&'a AnyCipher>),
}

impl<'a> Stream<'a> {
    fn new(cipher: &'a AnyCipher, mode: Mode, iv: &[u8]) -> Result<Self, Error> {
        Ok(match mode {
            Mode::Ecb => Self::Ecb(Ecb::new(cipher)),
            Mode::Cbc => Self::Cbc(Cbc::try_new(cipher, iv)?),
            Mode::Cfb => Self::Cfb(Cfb::try_new(cipher, iv)?),
            Mode::Ofb => Self::Ofb(Ofb::try_new(cipher, iv)?),
            _ => Self::Ctr(Ctr::try_new(cipher, iv)?),
        })
    }

    fn copy(
        mut self,
        encrypting: bool,
        padding: Padding,
        input: &mut dyn Read,
        output: &mut dyn Write,
    ) -> Result<()> {
        // Reading past each chunk shows whether it is the last, which has the padding.
        let mut buffer = Vec::with_capacity(CHUNK_LEN + MAX_PADDING);
        let mut done = 0;
        loop {
            let wanted = CHUNK_LEN + 1 - buffer.len();
            if input
                .take(wanted as u64)
                .read_to_end(&mut buffer)
                .context("cannot read the input")?
                < wanted
            {
                break;
            }
            self.update(encrypting, &mut buffer[..CHUNK_LEN])?;
            output.write_all(&buffer[..CHUNK_LEN])?;
            buffer.drain(..CHUNK_LEN);
            done = CHUNK_LEN.saturating_add(done);
        }
        let len = buffer.len();
        buffer.resize(len + MAX_PADDING, 0);
        let last = match (self, encrypting) {
            (Self::Ecb(ecb), true) => ecb.encrypt_padded(&mut buffer, len, padding),
            (Self::Cbc(cbc), true) => cbc.encrypt_padded(&mut buffer, len, padding),
            (Self::Ecb(ecb), false) => ecb.decrypt_padded(&mut buffer[..len], padding),
            (Self::Cbc(cbc), false) => cbc.decrypt_padded(&mut buffer[..len], padding),
            (mut stream, _) => {
                stream.update(encrypting, &mut buffer[..len]).map(|()| &mut buffer[..len])
            }
        };
        let in_total = |error| match error {
            Error::PartialBlock { block_len, actual } => {
                Error::PartialBlock { block_len, actual: actual.saturating_add(done) }
            }
            other => other,
        };
        Ok(output.write_all(last.map_err(in_total)?)?)
    }

    fn update(&mut self, encrypting: bool, data: &mut [u8]) -> Result<(), Error> {
        match (self, encrypting) {
            (Self::Ecb(ecb), true) => ecb.encrypt(data)?,
            (Self::Ecb(ecb), false) => ecb.decrypt(data)?,
            (Self::Cbc(cbc), true) => cbc.encrypt(data)?,
            (Self::Cbc(cbc), false) => cbc.decrypt(data)?,
            (Self::Cfb(cfb), true) => cfb.encrypt(data),
            (Self::Cfb(cfb), false) => cfb.decrypt(data),
            (Self::Ofb(ofb), _) => ofb.apply_keystream(data),
            (Self::Ctr(ctr), _) => ctr.apply_keystream(data),
        }
        Ok(())
    }
}
