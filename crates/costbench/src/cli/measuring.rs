//! The commands that measure.

use super::arguments::{Analyze, Battery, Device, Reproduce, Run};
use super::lists::flatten;
use super::recording::recording;
use crate::console::{Console, interrupt, progress, usage};
use crate::measure::cores::{self, Pin};
use crate::measure::plan::Experiment;
use crate::measure::subjects::{PEERS, absence};
use crate::measure::{Effort, energy, measure};
use crate::papers::images::list_folder;
use crate::papers::recommend::Purpose;
use crate::papers::{self, Options, Paper};
use crate::record::Record;
use crate::record::case::{Case, Op};
use anyhow::{Context, Result, ensure};
use blockciphers::{CipherInfo, Mode};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub fn reproduce(
    named: &[&'static Paper],
    arguments: Reproduce,
    console: &mut Console,
) -> Result<()> {
    let is_chosen =
        |paper: &&Paper| named.is_empty() || named.iter().any(|other| other.name == paper.name);
    let given = [("--files", &arguments.files, "rapid"), ("--jvm", &arguments.jvm, "seed")];
    for (flag, _, owner) in given.into_iter().filter(|(_, path, _)| path.is_some()) {
        let is_run = papers::ALL.iter().filter(is_chosen).any(|paper| paper.name == owner);
        ensure!(is_run, usage(format!("{flag} is only for the paper {owner}")));
    }
    let paths = arguments.files.as_deref().map(list_folder).transpose()?.unwrap_or_default();
    arguments.device.paths().reads("--jvm", &arguments.jvm).reads("--files", &paths).check()?;
    let read = |path: &PathBuf| {
        std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let files = paths.iter().map(read).collect::<Result<_>>()?;
    let jvm = arguments.jvm.as_deref().map(Record::load).transpose()?.unwrap_or_default();
    let options = Options { full: arguments.full, files };
    recording(&arguments.device, console, |record, console| {
        record.measurements =
            jvm.measurements.into_iter().filter(|m| m.experiment == "seed/jvm").collect();
        ensure!(
            arguments.jvm.is_none() || !record.measurements.is_empty(),
            "the --jvm record has no Java rows"
        );
        let sysfs = &arguments.energy.sysfs;
        let plans: Vec<_> = papers::ALL
            .iter()
            .filter(is_chosen)
            .map(|paper| (paper, (paper.plan)(&options, record)))
            .collect();
        let parts = plans.iter().flat_map(|(_, plan)| plan);
        console.announce(parts.clone().map(|part| part.duration(sysfs)).sum());
        progress::plan(parts.map(Experiment::steps).sum());
        let mut plans = plans.iter().take_while(|_| !interrupt::requested());
        plans.try_for_each(|(paper, plan)| paper.reproduce(plan, sysfs, record))
    })
}

pub fn recommend(purposes: &[Purpose], mut device: Device, console: &mut Console) -> Result<()> {
    // Candidates that were timed on different kinds of core could not be compared.
    if !cores::kinds().is_empty() {
        device.pin.get_or_insert(Pin::Big);
    }
    recording(&device, console, |record, _| papers::recommend::recommend(purposes, record))
}

pub fn run(arguments: Run, console: &mut Console) -> Result<()> {
    let Run { selection, peers, separate_buffers, aad, batch, samples, energy, device } = arguments;
    recording(&device, console, |record, console| {
        let mut tasks = selection.tasks(batch.into(), separate_buffers, &mut record.warnings)?;
        let sealing =
            tasks.iter_mut().filter(|task| task.mode.has_tag() && task.op != Op::KeySetup);
        let given = sealing.map(|task| task.aad_bytes = aad).count();
        ensure!(aad == 0 || given > 0, usage("--aad needs a mode with a tag"));
        ensure!(
            batch == 1 && !separate_buffers || tasks.iter().any(|task| task.op != Op::KeySetup),
            usage("key-setup takes neither --batch nor --separate-buffers")
        );
        let peers = if peers { PEERS } else { &[] };
        record.warnings.extend(
            peers.iter().filter_map(|peer| Some(format!("{peer} is absent: {}.", absence(peer)?))),
        );
        let everyone =
            |&task: &Case| selection.ours(task).chain(peers.iter().map(move |peer| task.by(peer)));
        let ours = tasks
            .iter()
            .filter(|task| task.op != Op::KeySetup)
            .flat_map(|&task| selection.ours(task));
        let mut sizes = std::collections::HashSet::new();
        let has_rival = |task: &&Case| {
            !peers.is_empty()
                && (task.mode, task.op) == (Mode::Gcm, Op::Encrypt)
                && sizes.insert(task.bytes)
        };
        let rivals = tasks.iter().filter(has_rival).flat_map(|task| task.chacha_rivals());
        let experiment =
            Experiment::new("run", tasks.iter().flat_map(everyone).chain(rivals), samples.into())
                .with_energy(ours, Duration::from_millis(500));
        console.announce(experiment.duration(&energy.sysfs));
        progress::plan(experiment.steps());
        experiment.run(&energy.sysfs, record)
    })
}

pub fn battery(
    Battery { selection, drop, time_limit, energy, device }: Battery,
    console: &mut Console,
) -> Result<()> {
    recording(&device, console, |record, console| {
        let tasks = selection.tasks(1, false, &mut record.warnings)?;
        let cases: Vec<_> = tasks.into_iter().flat_map(|task| selection.ours(task)).collect();
        let limit = Duration::from_secs(time_limit.into());
        let minutes = (limit.as_secs() * cases.len() as u64).div_ceil(60);
        if minutes > 1 && energy::Source::battery(&energy.sysfs).is_ok() {
            console.say(format_args!(
                "this takes until the charge has dropped, and at most {minutes} minutes"
            ));
        }
        energy::drain(record, &energy.sysfs, &cases, drop.into(), limit)
    })
}

pub fn analyze(Analyze { cipher, rounds, report }: Analyze, console: &mut Console) -> Result<()> {
    let ciphers: Vec<_> = if cipher.is_empty() {
        CipherInfo::all().iter().collect()
    } else {
        flatten(&cipher).collect()
    };
    ensure!(
        rounds.is_empty() || ciphers.iter().any(|cipher| cipher.linear_layer().is_some()),
        usage("--rounds is only for the Rijndael family")
    );
    let versions =
        |cipher: &'static CipherInfo| match cipher.linear_layer().is_some() && !rounds.is_empty() {
            true => rounds.iter().map(|&rounds| (cipher, rounds.into())).collect(),
            false => vec![(cipher, cipher.rounds())],
        };
    let studies: Vec<_> = ciphers.into_iter().flat_map(versions).collect();
    let device = Device { pin: None, label: None, record: None, report };
    recording(&device, console, |record, console| {
        record.warnings.clear();
        let (start, size) = (Instant::now(), |&(cipher, rounds): &(&CipherInfo, usize)| {
            (cipher.block_len() * (rounds + 4)) as f64
        });
        crate::analysis::analyze(studies[0].0, Some(1))?;
        console.announce(
            start
                .elapsed()
                .mul_f64(studies.iter().map(size).sum::<f64>() / size(&(studies[0].0, 1))),
        );
        let bar = progress::bar("analyze", studies.len() as u64);
        for &(cipher, rounds) in
            bar.wrap_iter(studies.iter()).take_while(|_| !interrupt::requested())
        {
            let mut analysis = crate::analysis::analyze(cipher, Some(rounds))?;
            analysis.ns_per_byte = cost(cipher, rounds)?;
            record.analyses.push(analysis);
        }
        Ok(())
    })
}

/// Nanoseconds a byte with so many rounds, if the library can key that version.
fn cost(cipher: &CipherInfo, rounds: usize) -> Result<Option<f64>> {
    let Some(version) = cipher.variant(cipher.key_len(), rounds) else { return Ok(None) };
    let case = Case::new(Box::leak(Box::new(version)), Mode::Ecb, Op::Encrypt, 16 << 10);
    Ok(measure("rounds", &[case], Effort::samples(21))?
        .first()
        .map(|m| m.median_ns / m.bytes as f64))
}
