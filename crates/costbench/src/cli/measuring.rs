//! The commands that end in a report.

use super::arguments::{Analyze, Battery, Compare, Device, Report, Reproduce, Run};
use super::console::{Console, usage};
use super::output::{Kind, Output};
use super::parse;
use super::paths::Paths;
use crate::case::{Case, Op};
use crate::compare::Comparison;
use crate::document::{Document, Table};
use crate::measure::{Effort, measure, progress_bar};
use crate::papers::{self, Options, Paper};
use crate::plan::Experiment;
use crate::recommend::{Advice, Purpose};
use crate::record::Record;
use crate::render::{Format, render, render_document, render_record};
use crate::subjects::{PEERS, absence};
use crate::{energy, interrupt};
use anyhow::{Context, Result, anyhow, ensure};
use blockciphers::{Backend, CipherInfo, Mode};
use clap::ValueEnum;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

impl Report {
    fn format(&self) -> Format {
        let extension =
            self.output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
        self.format.unwrap_or(match extension.as_deref() {
            Some("md") => Format::Markdown,
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("html" | "htm") => Format::Html,
            Some("tex") => Format::Latex,
            _ => Format::Text,
        })
    }

    fn open(&self) -> Result<Output> {
        Output::open(self.output.as_deref(), Kind::Report)
    }

    fn paths(&self) -> Paths<'_> {
        Paths::default().output("--output", self.output.as_deref())
    }
}

impl Device {
    fn paths(&self) -> Paths<'_> {
        match &self.record {
            Some(record) => self.report.paths().output("--record", Some(record)),
            None => self.report.paths(),
        }
    }
}

/// Opens the outputs first, so that a long run cannot end with nowhere to go.
fn recording(
    device: &Device,
    console: &mut Console,
    work: impl FnOnce(&mut Record, &mut Console) -> Result<()>,
) -> Result<()> {
    device.paths().check()?;
    interrupt::listen(true);
    let output = device.report.open()?;
    let saved =
        device.record.as_deref().map(|path| Output::open(Some(path), Kind::Report)).transpose()?;
    if let Some(id) = device.pin {
        if cfg!(target_vendor = "apple") {
            return Err(usage(
                "Apple's systems do not let a program choose its core, so --pin cannot work",
            ));
        }
        let cores: Vec<_> =
            core_affinity::get_core_ids().unwrap_or_default().iter().map(|core| core.id).collect();
        if !(cores.contains(&id) && core_affinity::set_for_current(core_affinity::CoreId { id })) {
            return Err(usage(format!("cannot pin to core {id}; the cores here are {cores:?}")));
        }
    }
    let mut record = Record::new();
    record.machine.pinned_core = device.pin;
    work(&mut record, console)?;
    record.finish();
    let format = device.report.format();
    if format != Format::Text || device.report.output.is_some() {
        record.warnings.iter().for_each(|warning| console.say(format_args!("warning: {warning}")));
    }
    if let Some(saved) = saved {
        // Unlike the report, the record is data: a closed pipe loses it.
        let written = saved.finish(render(&record, Format::Json)?, console);
        written.map_err(|error| anyhow!("cannot save the record: {error:#}"))?;
    }
    output.finish(render_record(&record, format, device.report.all_tables)?, console)?;
    ensure!(!interrupt::requested(), "interrupted; the report has what was measured");
    Ok(())
}

pub fn reproduce(
    named: &[&'static Paper],
    arguments: Reproduce,
    console: &mut Console,
) -> Result<()> {
    let is_chosen =
        |paper: &&Paper| named.is_empty() || named.iter().any(|other| other.name == paper.name);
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
        let sysfs = &arguments.device.sysfs;
        let plans: Vec<_> = papers::ALL
            .iter()
            .filter(is_chosen)
            .map(|paper| (paper, (paper.plan)(&options, record)))
            .collect();
        console.announce(
            plans.iter().flat_map(|(_, plan)| plan).map(|part| part.duration(sysfs)).sum(),
        );
        let mut plans = plans.iter().take_while(|_| !interrupt::requested());
        plans.try_for_each(|(paper, plan)| paper.reproduce(plan, sysfs, record))
    })
}

/// The files in it and in its folders, without what systems and programs hide there.
fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.depth() == 0
            || !(name.starts_with('.')
                || ["thumbs.db", "desktop.ini", "__macosx"].contains(&&*name))
    };
    let read = || -> Result<_> {
        let (mut paths, mut total) = (Vec::new(), 0);
        folder.read_dir()?;
        for entry in
            walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible)
        {
            let path = entry?.into_path();
            if let Some(found) =
                path.metadata().ok().filter(|found| found.is_file() && found.len() > 0)
            {
                total += found.len();
                ensure!(total <= parse::MAX_SIZE as u64, "its files take more than 1 GiB");
                paths.push(path);
            }
        }
        ensure!(total > 0, "it has no files with anything in them");
        Ok(paths)
    };
    read().with_context(|| format!("cannot use the folder {}", folder.display()))
}

pub fn recommend(purposes: &[Purpose], report: &Report, console: &mut Console) -> Result<()> {
    report.paths().check()?;
    interrupt::listen(false);
    let output = report.open()?;
    let wanted = Purpose::value_variants()
        .iter()
        .filter(|purpose| purposes.is_empty() || purposes.contains(purpose));
    let advice = Advice::measure(&wanted.copied().collect::<Vec<_>>())?;
    output.finish(render_document(&advice.document(), &advice, report.format())?, console)
}

pub fn run(arguments: Run, console: &mut Console) -> Result<()> {
    let Run { selection, peers, separate_buffers, batch, samples, device } = arguments;
    recording(&device, console, |record, console| {
        let tasks = selection.tasks(batch.into(), separate_buffers, &mut record.warnings)?;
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
        let experiment = Experiment::new("run", tasks.iter().flat_map(everyone), samples.into())
            .with_energy(ours, Duration::from_millis(500));
        console.announce(experiment.duration(&device.sysfs));
        experiment.run(&device.sysfs, record)
    })
}

pub fn battery(
    Battery { selection, drop, time_limit, device }: Battery,
    console: &mut Console,
) -> Result<()> {
    recording(&device, console, |record, console| {
        let tasks = selection.tasks(1, false, &mut record.warnings)?;
        let cases: Vec<_> = tasks.into_iter().flat_map(|task| selection.ours(task)).collect();
        let limit = Duration::from_secs(time_limit.into());
        let minutes = (limit.as_secs() * cases.len() as u64).div_ceil(60);
        if minutes > 1 && energy::Source::battery(&device.sysfs).is_ok() {
            console.say(format_args!(
                "this takes until the charge has dropped, and at most {minutes} minutes"
            ));
        }
        energy::drain(record, &device.sysfs, &cases, drop.into(), limit)
    })
}

pub fn analyze(Analyze { cipher, rounds, report }: Analyze, console: &mut Console) -> Result<()> {
    let ciphers: Vec<_> = if cipher.is_empty() {
        CipherInfo::all().iter().collect()
    } else {
        parse::flatten(&cipher).collect()
    };
    let versions =
        |cipher: &'static CipherInfo| match cipher.linear_layer().is_some() && !rounds.is_empty() {
            true => rounds.iter().map(|&rounds| (cipher, rounds.into())).collect(),
            false => vec![(cipher, cipher.rounds())],
        };
    let studies: Vec<_> = ciphers.into_iter().flat_map(versions).collect();
    let device = Device { pin: None, record: None, sysfs: Default::default(), report };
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
        let progress = progress_bar("analyze", studies.len() as u64);
        for &(cipher, rounds) in
            progress.wrap_iter(studies.iter()).take_while(|_| !interrupt::requested())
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

pub fn list(report: &Report, console: &mut Console) -> Result<()> {
    interrupt::listen(false);
    let mut table = Table::new("Ciphers", "Name", ["Block bytes", "Key bytes", "Rounds", "Status"]);
    let mut ciphers = Vec::new();
    for cipher in CipherInfo::all() {
        let figures = [cipher.block_len(), cipher.key_len(), cipher.rounds()]
            .map(|figure| figure.to_string());
        table.row(cipher.name(), figures.into_iter().chain([cipher.status().name().into()]));
        ciphers.push(serde_json::json!({
            "name": cipher.name(),
            "block_bytes": cipher.block_len(),
            "key_bytes": cipher.key_len(),
            "rounds": cipher.rounds(),
            "status": cipher.status().name(),
            "backends": cipher.backends().map(Backend::name).collect::<Vec<_>>(),
        }));
    }
    let (mut document, machine) = (Document::new("costbench ciphers"), Record::new().machine);
    document.table(table);
    document.text(format!(
        "Each runs here on {}. auto picks {}.",
        machine.backends.join(", "),
        machine.auto
    ));
    let json = serde_json::json!({ "ciphers": ciphers });
    report.open()?.finish(render_document(&document, &json, report.format())?, console)
}

pub fn report(record: PathBuf, report: &Report, console: &mut Console) -> Result<()> {
    report.paths().reads("the record", [&record]).check()?;
    interrupt::listen(false);
    report.open()?.finish(
        render_record(&Record::load(&record)?, report.format(), report.all_tables)?,
        console,
    )
}

pub fn compare(
    Compare { records, fail_slower, report }: Compare,
    console: &mut Console,
) -> Result<()> {
    report.paths().reads("the record", &records).check()?;
    interrupt::listen(false);
    let loaded = records.iter().map(|path| Ok((path.display().to_string(), Record::load(path)?)));
    let comparison = Comparison::new(&loaded.collect::<Result<Vec<_>>>()?);
    let written = report
        .open()?
        .finish(render_document(&comparison.document(), &comparison, report.format())?, console);
    // A closed pipe must not hide a regression.
    if let Some(percent) = fail_slower {
        ensure!(
            comparison.covers_our_library(),
            "the records share no case, so nothing was checked.{}",
            comparison.hint
        );
        let [certain, doubtful] = comparison.regressions(percent);
        let doubts = doubtful.iter().map(|case| format!("too noisy to tell: {case}"));
        let has_slower = !certain.is_empty() || !doubtful.is_empty();
        for warning in doubts.chain(comparison.warnings().filter(|_| has_slower)) {
            console.say(format_args!("warning: {warning}"));
        }
        ensure!(certain.is_empty(), "slower by over {percent}%:\n  {}", certain.join("\n  "));
    }
    written
}
