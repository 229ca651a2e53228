//! `costbench raw`: a cipher and a mode, over data as other tools lay it out.

mod arguments;
mod base64;
mod hints;
mod keys;
mod pump;
mod salted;

pub use arguments::Raw;

use super::console::{Console, usage};
use super::input::Input;
use super::output::{Kind, Output};
use super::paths::{Paths, is_descriptor, is_standard};
use crate::interrupt;
use anyhow::{Context, Result, anyhow};
use arguments::Action;
use blockciphers::{AnyCipher, AnyMode, Cmac, Error, Mode, Padding};
use std::io::{Read, Write};

/// No disk has larger sectors.
const LARGEST_SECTOR: usize = 4096;

/// Everything that the flags say about the cipher.
struct Job {
    keyed: AnyMode,
    iv: Vec<u8>,
    aad: Vec<u8>,
    encrypts: bool,
}

pub fn run(arguments: &Raw, console: &mut Console) -> Result<()> {
    Paths::default()
        .input("--input", arguments.input.as_deref())
        .reads("--key-file", &arguments.key_file)
        .reads("--token", &arguments.token)
        .reads("--password-file", &arguments.password_file)
        .output("--output", arguments.output.as_deref())
        .check()?;
    let mode = match (arguments.action, arguments.mode) {
        (Action::Mac, _) => return mac(arguments, console),
        (_, None) => return Err(usage("encrypt and decrypt need --mode")),
        (_, Some(mode)) => mode,
    };
    let secret = keys::Secret::read(arguments, mode.key_len(arguments.cipher), console)?;
    // A trial finds whatever is wrong with the call before any input is read.
    let mut job = arguments.job(mode, secret.key_and_iv(arguments, mode, None)?)?;
    console.warn_about(arguments.cipher);

    interrupt::listen(false);
    let file = Input::open(arguments.input.as_deref())?;
    // Standard input may start part of the way through its file.
    let is_named =
        arguments.input.as_deref().is_some_and(|path| !is_standard(path) && !is_descriptor(path));
    let known_len = file.len().filter(|_| is_named && (job.encrypts || !arguments.base64));
    let output = Output::open(arguments.output.as_deref(), Kind::Data { force: arguments.force })?;
    let mut input: Box<dyn Read> = if arguments.base64 && !job.encrypts {
        Box::new(base64::Reader::new(file))
    } else {
        Box::new(file)
    };
    let header = arguments.kdf.map(|_| {
        if job.encrypts { salted::Header::new() } else { salted::Header::read(&mut input) }
    });
    if let Some(header) = header.transpose()? {
        job = arguments.job(mode, secret.key_and_iv(arguments, mode, Some(&header))?)?;
        return finish(arguments, (mode, &job), (&mut input, None), Some(header), output, console);
    }
    let mut head = Vec::new();
    if !job.encrypts {
        input
            .by_ref()
            .take(hints::HEAD_LEN)
            .read_to_end(&mut head)
            .context("cannot read the input")?;
    }
    let is_empty = !job.encrypts && head.is_empty();
    let hint = hints::about_input(arguments, &head)
        .or_else(|| hints::about_cfb(arguments, &secret, &job, &head));
    let input = (&mut head.chain(input) as &mut dyn Read, known_len);
    match (finish(arguments, (mode, &job), input, None, output, console), hint) {
        (Err(error), _) if is_empty => Err(anyhow!("{error:#}. The input is empty")),
        (Err(error), Some(hint)) => Err(anyhow!("{error:#}. {hint}")),
        (Ok(()), Some(hint)) => {
            console.say(format_args!("warning: the output may be garbage. {hint}"));
            Ok(())
        }
        (result, None) => result,
    }
}

/// Moves the data through the cipher, and commits the output.
fn finish(
    arguments: &Raw,
    (mode, job): (Mode, &Job),
    (input, known_len): (&mut dyn Read, Option<u64>),
    header: Option<salted::Header>,
    mut output: Output,
    console: &mut Console,
) -> Result<()> {
    let may_be_unverified = output.is_withheld();
    let mut writer = base64::Writer::new(output.writer(console), arguments.base64 && job.encrypts);
    if let Some(header) = header.filter(|_| job.encrypts) {
        writer.write_all(&header.bytes())?;
    }
    let stream = match (job.encrypts, may_be_unverified) {
        (true, _) => job.keyed.encryptor(&job.iv),
        (false, true) => job.keyed.unverified_decryptor(&job.iv),
        (false, false) => job.keyed.decryptor(&job.iv),
    };
    let mut whole_len = 0;
    match (arguments.sector_size, stream) {
        (Some(size), _) => {
            let step = arguments.sector_step.map_or(1, u64::from);
            pump::sectors(
                job,
                (size, arguments.first_sector.unwrap_or(0), step),
                known_len,
                input,
                &mut writer,
            )?;
        }
        (None, Ok(stream)) => pump::stream(stream, &job.aad, input, &mut writer)?,
        (None, Err(_)) => whole_len = pump::whole(job, mode, known_len, input, &mut writer)?,
    }
    writer.finish()?;
    if mode == Mode::Xts && whole_len > LARGEST_SECTOR {
        console.say(format_args!("warning: all {whole_len} bytes were taken as one sector. A disk image needs --sector-size"));
    }
    output.commit(console)
}

impl Raw {
    fn wrong_call(&self, what: &str, error: Error) -> anyhow::Error {
        match error {
            Error::BackendUnavailable(_) => error.into(),
            _ => usage(format!(
                "{} {what}: {error}{}",
                self.cipher,
                hints::about_length(self, error)
            )),
        }
    }

    fn job(&self, mode: Mode, (key, iv): keys::KeyAndIv) -> Result<Job> {
        let (encrypts, wrong_call) =
            (self.action == Action::Encrypt, |error| self.wrong_call(mode.name(), error));
        let padding = self.padding.unwrap_or(if mode.takes_padding() {
            Padding::Pkcs7
        } else {
            Padding::None
        });
        let new = if encrypts { AnyMode::new } else { AnyMode::for_decryption };
        let mut keyed = new(self.cipher, mode, padding, &key, self.backend).map_err(wrong_call)?;
        self.tag_len.map_or(Ok(()), |len| keyed.set_tag_len(len)).map_err(wrong_call)?;
        let takes_sectors = matches!(mode, Mode::Xts | Mode::Adiantum | Mode::Hctr2);
        let iv = match (iv, self.sector_size) {
            (_, Some(_)) if !takes_sectors => {
                return Err(usage("only xts, adiantum and hctr2 take --sector-size"));
            }
            (_, Some(_)) => vec![0; mode.iv_len(self.cipher)],
            (Some(iv), None) => iv,
            (None, None) if mode.iv_len(self.cipher) == 0 => Vec::new(),
            (None, None) if takes_sectors => {
                return Err(usage(format!("{mode} needs --iv for one sector, or --sector-size")));
            }
            (None, None) => return Err(usage(format!("{mode} needs --iv"))),
        };
        let aad = keys::value("aad", self.aad.as_deref().unwrap_or(""), None)?.to_vec();
        let len = self.sector_size.map_or(
            self.cipher.block_len().max(16).next_multiple_of(self.cipher.block_len()),
            |size| size.min(17 << 20),
        );
        let mut trial = vec![0; len + 128];
        match keyed.encrypt(&iv, &aad, &mut trial, len) {
            Ok(_) | Err(Error::EqualKeys) => Ok(Job { keyed, iv, aad, encrypts }),
            Err(error) => Err(wrong_call(error)),
        }
    }
}

fn mac(arguments: &Raw, console: &mut Console) -> Result<()> {
    let Raw { mode, kdf, iv, aad, padding, sector_size, base64, .. } = arguments;
    if mode.is_some()
        || kdf.is_some()
        || iv.is_some()
        || aad.is_some()
        || padding.is_some()
        || sector_size.is_some()
        || *base64
    {
        return Err(usage(
            "mac takes a cipher, a key, --tag-len and the input, and no flag of a mode",
        ));
    }
    let tag_len = Some(arguments.tag_len.unwrap_or(16)).filter(|len| (4..=16).contains(len));
    let tag_len = tag_len.ok_or_else(|| usage("a CMAC has 4 to 16 bytes"))?;
    let (key, _) = keys::Secret::read(arguments, arguments.cipher.key_len(), console)?.key_and_iv(
        arguments,
        Mode::Ecb,
        None,
    )?;
    let cmac = AnyCipher::new(arguments.cipher, &key, arguments.backend).and_then(Cmac::try_new);
    let mut cmac = cmac.map_err(|error| arguments.wrong_call("cmac", error))?;
    console.warn_about(arguments.cipher);
    interrupt::listen(false);
    let mut input = Input::open(arguments.input.as_deref())?;
    let output = Output::open(arguments.output.as_deref(), Kind::Data { force: arguments.force })?;
    pump::chunks(&mut input, pump::CHUNK_LEN, |chunk| {
        cmac.update(chunk);
        Ok(())
    })?;
    output.finish(hex::encode(&cmac.finish()[..tag_len]) + "\n", console)
}
