//! `costbench encrypt` and `decrypt`.

use super::arguments::{Decrypt, Encrypt, Files};
use super::input;
use super::log::Log;
use super::output::{Kind, Output};
use super::paths::{Paths, is_descriptor, is_standard};
use super::secrets;
use crate::console::interrupt;
use crate::console::{Console, progress, usage};
use crate::document::{duration, figure};
use crate::measure::machine;
use crate::record::case::{Case, Op};
use crate::record::{Measurement, Record};
use anyhow::{Context, Result, ensure};
use blockciphers::Status;
use blockciphers_file::{Decryptor, Encryptor, Error, Secret, Settings, Summary};
use cpu_time::ProcessTime;
use indicatif::ProgressBar;
use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Shorter files are done before a progress bar could be read.
const LARGE_FILE: u64 = 64 << 20;
/// Whoever made a file chose its cost. This is four times what ours take.
const USUAL_MEMORY_KIB: u32 = 256 << 10;

pub fn encrypt(arguments: &Encrypt, console: &mut Console) -> Result<()> {
    let Encrypt { files, cipher, ask_password, allow_insecure } = arguments;
    if (cipher.status() == Status::Insecure) != *allow_insecure {
        return Err(usage(match allow_insecure {
            true => format!("--allow-insecure is only for a broken cipher, not {}", cipher.name()),
            false => {
                format!("known attacks break {}; --allow-insecure uses it anyway", cipher.name())
            }
        }));
    }
    console.warn_about(cipher);
    let (job, input) = Job::start(files, Op::Encrypt)?;
    let secret = secret(files, *ask_password || files.token.is_none(), true)?;
    let mut settings = Settings::default();
    (settings.cipher, settings.allow_insecure) = (cipher, *allow_insecure);
    let start = Instant::now();
    let mut encryptor = Encryptor::new(&secret, &settings)?;
    if let Some(threads) = files.threads {
        encryptor = encryptor.threads(threads);
    }
    job.finish(start, console, |output| encryptor.encrypt(input, output))
}

pub fn decrypt(Decrypt { files, max_memory }: &Decrypt, console: &mut Console) -> Result<()> {
    let (job, input) = Job::start(files, Op::Decrypt)?;
    let context = || format!("cannot decrypt {}", files.file.display());
    let decryptor = Decryptor::new(input).with_context(context)?;
    console.warn_about(decryptor.settings().cipher);
    if decryptor.needs_token() && files.token.is_none() {
        return Err(usage(format!("{}: it needs its --token", context())));
    }
    check_memory(decryptor.memory_kib(), *max_memory, console).with_context(context)?;
    let secret = secret(files, decryptor.needs_password(), false)?;
    let start = Instant::now();
    let mut unlocked = decryptor.unlock(&secret).with_context(context)?;
    if let Some(threads) = files.threads {
        unlocked = unlocked.threads(threads);
    }
    job.finish(start, console, |output| unlocked.decrypt(output))
}

fn check_memory(needed_kib: u32, limit_kib: Option<u32>, console: &mut Console) -> Result<()> {
    if needed_kib <= limit_kib.unwrap_or(USUAL_MEMORY_KIB) {
        return Ok(());
    }
    let (mib, keyboard, mut answer) = (needed_kib.div_ceil(1024), std::io::stdin(), String::new());
    if limit_kib.is_none() && keyboard.is_terminal() {
        console.say(format_args!("this file needs {mib} MiB of memory to open. Go on? [y/N]"));
        keyboard.read_line(&mut answer)?;
    }
    let agrees = ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
    ensure!(agrees, "it needs {mib} MiB of memory; if you trust it, add --max-memory {mib}MiB");
    Ok(())
}

fn secret(files: &Files, needs_password: bool, is_new: bool) -> Result<Secret> {
    let token = files.token.as_deref().map(secrets::read_file).transpose()?;
    let password = match &files.password_file {
        Some(path) => Some(secrets::read_password(path)?),
        None => needs_password.then(|| secrets::ask_password(is_new)).transpose()?,
    };
    let secret = match (password, token) {
        (Some(password), Some(token)) => Secret::password_and_token(&password, &token),
        (Some(password), None) => Secret::password(&password),
        (None, token) => Secret::token(&token.unwrap_or_default()),
    }?;
    Ok(secret.with_context(files.context.as_deref().unwrap_or("").as_bytes()))
}

fn obvious_output(input: &Path, op: Op) -> Result<PathBuf> {
    if is_standard(input)
        || (input.exists() && !input.is_file() && !input.is_dir())
        || is_descriptor(input)
    {
        return Err(usage("an input that is not a file needs --output"));
    } else if op == Op::Encrypt {
        return Ok([input.as_os_str(), ".enc".as_ref()].join(std::ffi::OsStr::new("")).into());
    }
    let is_named = input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("enc"));
    let stem = input.with_extension("");
    // A file named `-.enc` must not decrypt to standard output.
    let stem = if is_standard(&stem) { Path::new(".").join(stem) } else { stem };
    is_named
        .then_some(stem)
        .ok_or_else(|| usage("an input whose name does not end in .enc needs --output"))
}

struct Job<'a> {
    files: &'a Files,
    output: Output,
    op: Op,
    log: Option<Log>,
    progress: ProgressBar,
}

impl<'a> Job<'a> {
    /// Finds every mistake in the paths before the user types a password.
    fn start(files: &'a Files, op: Op) -> Result<(Self, impl Read + Send + use<>)> {
        let output = files.output.clone().map_or_else(|| obvious_output(&files.file, op), Ok)?;
        // Only someone who names a device or a pipe means the result to go there.
        let is_device = output.exists() && !output.is_file() || is_descriptor(&output);
        ensure!(
            files.output.is_some() || !is_device,
            "cannot write {}: it is not a file; to write there anyway, name it with --output",
            output.display()
        );
        ensure!(!files.force || !is_standard(&output), usage("--force needs an output file"));
        Paths::default()
            .input("the input", Some(&files.file))
            .reads("--token", &files.token)
            .reads("--password-file", &files.password_file)
            .output("--output", Some(&output))
            .writes("--log", &files.log)
            .check()?;
        interrupt::listen(false);
        let input = input::open(Some(&files.file))?;
        let large = input.size().filter(|&len| len >= LARGE_FILE);
        let progress =
            large.map_or(ProgressBar::hidden(), |len| progress::bar(&op.to_string(), len));
        let output = Output::open(Some(&output), Kind::Data { force: files.force })?;
        let log = files.log.as_deref().map(Log::open).transpose()?;
        let input = progress.wrap_read(input);
        Ok((Self { files, output, op, log, progress }, input))
    }

    /// `deriving` is when key derivation began. Its time is reported apart.
    fn finish(
        mut self,
        deriving: Instant,
        console: &mut Console,
        work: impl FnOnce(&mut (dyn Write + Send)) -> Result<Summary, Error>,
    ) -> Result<()> {
        let (derivation, wall, cpu) = (deriving.elapsed(), Instant::now(), ProcessTime::now());
        let summary = work(self.output.writer(console));
        self.progress.finish_and_clear();
        let summary =
            summary.with_context(|| format!("cannot {} {}", self.op, self.files.file.display()))?;
        self.output.commit(console)?;
        let [wall, cpu, derivation] =
            [wall.elapsed(), cpu.elapsed(), derivation].map(|time| time.as_nanos().max(1) as f64);

        let case = Case::new(summary.cipher, summary.mode, self.op, 0);
        let mut cost = Measurement::new(&case, summary.backend.name(), vec![wall], Some(cpu))
            .context("the clock failed")?;
        (cost.bytes, cost.peak_memory_bytes, cost.experiment) =
            (summary.bytes, machine::peak_memory(), "file".into());
        console.say(format_args!(
            "{}ed {} bytes with {} {} on {} in {} ({} MB/s), CPU {}, peak memory {} MB, key derivation {}",
            self.op,
            cost.bytes,
            cost.cipher,
            cost.mode,
            cost.backend,
            duration(wall),
            figure(cost.megabytes_per_second()),
            duration(cpu),
            figure(cost.peak_memory_bytes.map(|bytes| bytes as f64 / 1e6)),
            duration(derivation),
        ));
        let record = || Record { measurements: vec![cost], ..Record::new() };
        self.log.map_or(Ok(()), |log| log.append(&record()))
    }
}
