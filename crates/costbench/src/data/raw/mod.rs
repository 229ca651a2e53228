//! `costbench raw`: a cipher and a mode, over data as other tools lay it out.

mod arguments;
mod flag_hints;
mod flags;
mod hints;
mod job;
mod keys;
mod mac;
mod pump;
mod salted;
pub mod text;

pub use arguments::Raw;

use super::input;
use super::output::{Kind, Output};
use super::paths::{Paths, is_descriptor, is_standard};
use crate::console::{Console, interrupt, usage};
use anyhow::{Context, Result, anyhow, bail, ensure};
use arguments::Action;
use blockciphers::{Mode, Padding};
use job::Job;
use std::io::{Read, Write};
use text::Form;

/// No disk has larger sectors.
const LARGEST_SECTOR: usize = 4096;

pub fn run(arguments: &Raw, console: &mut Console) -> Result<()> {
    arguments.check_flags()?;
    Paths::default()
        .input("--input", arguments.input.as_deref())
        .reads("--key-file", &arguments.key_file)
        .reads("--token", &arguments.token)
        .reads("--password-file", &arguments.password_file)
        .output("--output", arguments.output.as_deref())
        .writes("--tag-output", &arguments.tag_output)
        .check()?;
    let mode = match (arguments.action, arguments.mode()) {
        (Action::Mac, _) => return mac::run(arguments, console),
        (_, None) => return Err(usage("encrypt and decrypt need --mode")),
        (_, Some(mode)) => mode,
    };
    let secret = keys::Secret::read(arguments, mode.key_len(arguments.cipher), console)?;
    // A trial finds whatever is wrong with the call before any input is read.
    arguments.job(mode, secret.for_trial(arguments, mode)?)?;
    let tag_len = arguments.tag_len.unwrap_or(16);
    let mut tag =
        keys::value("tag", arguments.tag.as_deref().unwrap_or(""), Some(tag_len))?.to_vec();
    ensure!(
        arguments.tag.is_none() || tag.len() == tag_len,
        usage(format!("--tag has {} bytes, not {tag_len}; a short one needs --tag-len", tag.len()))
    );
    console.warn_about(arguments.cipher);

    interrupt::listen(false);
    let (mut file, decrypts) = (input::open(arguments.input.as_deref())?, !arguments.encrypts());
    // Standard input may start part of the way through its file.
    let is_named =
        arguments.input.as_deref().is_some_and(|path| !is_standard(path) && !is_descriptor(path));
    let is_framed =
        arguments.kdf.is_some() || arguments.iv_first || arguments.form() != Form::Bytes;
    let known_len = file.size().filter(|_| is_named && !(decrypts && is_framed));
    let output = Output::open(arguments.output.as_deref(), Kind::Data { force: arguments.force })?;
    let head_len = if decrypts { hints::HEAD_LEN } else { 0 };
    let first = start_of(&mut file, head_len)?;
    if let Some(advice) = hints::about_form(arguments, &first).filter(|_| !arguments.insist) {
        bail!(advice);
    }
    let mut input: Box<dyn Read> = Box::new(first.as_slice().chain(file));
    if decrypts && arguments.form() != Form::Bytes {
        input = Box::new(text::Reader::new(input, arguments.hex));
    }
    let head = start_of(&mut input, head_len)?;
    ensure!(
        arguments.salt.is_none() || !head.starts_with(salted::MAGIC),
        "the input has a Salted__ header with its salt, so leave out --salt"
    );
    let mut input = head.as_slice().chain(input);
    let (key_and_iv, lead) = secret.settle(arguments, mode, &mut input)?;
    if decrypts && arguments.tag_first {
        tag = start_of(&mut input, tag_len as u64)?;
    }
    let hint = hints::about_header(arguments, &head)
        .or_else(|| hints::about_feedback(arguments, &key_and_iv, input.get_ref().0));
    let job = arguments.job(mode, key_and_iv)?;
    match finish(arguments, &job, &lead, (&mut input.chain(&tag[..]), known_len), output, console) {
        Ok(tail) => {
            if tail.input_ends_in_zero && !decrypts && arguments.padding == Some(Padding::Zero) {
                console.say("warning: the input ends in a zero byte, which decryption will take for padding and drop");
            }
            if let Some(hint) = hint.or_else(|| hints::about_end(&job, &tail)) {
                console.say(format_args!("warning: the output may be garbage. {hint}"));
            }
            Ok(())
        }
        Err(error) if decrypts && head.is_empty() => Err(anyhow!("{error:#}. The input is empty")),
        Err(error) => Err(match hint.or_else(|| hints::about_failure(arguments, &error)) {
            Some(hint) => anyhow!("{error:#}. {hint}"),
            None => error,
        }),
    }
}

fn start_of(input: &mut dyn Read, len: u64) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(len).read_to_end(&mut start).context("cannot read the input")?;
    Ok(start)
}

/// Writes `lead`, moves the data through the cipher, and commits the output. Returns a stream's last bytes.
fn finish(
    arguments: &Raw,
    job: &Job,
    lead: &[u8],
    (input, known_len): (&mut dyn Read, Option<u64>),
    mut output: Output,
    console: &mut Console,
) -> Result<pump::Tail> {
    let may_be_unverified = output.is_withheld();
    let open = |path| Output::open(Some(path), Kind::Data { force: arguments.force });
    let (tag_output, mut tag) =
        (arguments.tag_output.as_deref().map(open).transpose()?, Vec::new());
    let form = if job.encrypts { arguments.form() } else { Form::Bytes };
    let mut writer = text::Writer::new(output.writer(console), form);
    writer.write_all(lead)?;
    let stream = match (job.encrypts, may_be_unverified) {
        (true, _) => job.keyed.encryptor(&job.iv),
        (false, true) => job.keyed.unverified_decryptor(&job.iv),
        (false, false) => job.keyed.decryptor(&job.iv),
    };
    let (mode, mut whole_len, mut tail) = (job.keyed.mode(), 0, pump::Tail::default());
    match (arguments.sector_size, stream) {
        (Some(size), _) => {
            let numbering = (
                size,
                arguments.first_sector.unwrap_or(0),
                arguments.sector_step.map_or(1, u64::from),
            );
            pump::sectors(job, numbering, known_len, input, &mut writer)?;
        }
        (None, _) if job.encrypts && (arguments.tag_first || tag_output.is_some()) => {
            let mut sealed = Vec::new();
            let len = pump::whole(job, mode, known_len, input, &mut sealed)?;
            tag = sealed.split_off(len);
            writer.write_all(if arguments.tag_first { &tag } else { &[] })?;
            writer.write_all(&sealed)?;
        }
        (None, Ok(stream)) => tail = pump::stream(job, stream, input, &mut writer)?,
        (None, Err(_)) => whole_len = pump::whole(job, mode, known_len, input, &mut writer)?,
    }
    writer.finish()?;
    if mode == Mode::Xts && whole_len > LARGEST_SECTOR {
        console.say(format_args!("warning: all {whole_len} bytes were taken as one sector. A disk image needs --sector-size"));
    }
    // A ciphertext must never exist without its tag.
    if let Some(mut tag_output) = tag_output {
        writeln!(tag_output.writer(console), "{}", data_encoding::HEXLOWER.encode(&tag))?;
        tag_output.commit(console)?;
    }
    output.commit(console).map(|()| tail)
}
