//! The commands that end in a report.

use super::arguments::{Analyze, Battery, Compare, Device, Report, Reproduce, Run, Selection};
use super::console::{Console, usage};
use super::output::{Kind, Output};
use super::parse;
use super::paths::Paths;
use crate::case::{Case, Op};
use crate::compare::Comparison;
use crate::document::{Document, Table};
use crate::papers::{self, Options, Paper};
use crate::render::{Format, render, render_document};
use crate::subjects::{PEERS, absence};
use crate::{Effort, Record, energy, interrupt, measure};
use anyhow::{Context, Result, anyhow, bail, ensure};
use blockciphers::{Backend, CipherInfo, Mode};
use std::path::{Path, PathBuf};
use std::time::Duration;

impl Report {
    fn format(&self) -> Format {
        let extension =
            self.output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
        self.format.unwrap_or(match extension.as_deref() {
            Some("md") => Format::Markdown,
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            Some("html" | "htm") => Format::Html,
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
    work: impl FnOnce(&mut Record) -> Result<()>,
) -> Result<()> {
    device.paths().check()?;
    interrupt::listen(true);
    let output = device.report.open()?;
    let saved =
        device.record.as_deref().map(|path| Output::open(Some(path), Kind::Report)).transpose()?;
    if let Some(id) = device.pin {
        let cores: Vec<_> =
            core_affinity::get_core_ids().unwrap_or_default().iter().map(|core| core.id).collect();
        if !(cores.contains(&id) && core_affinity::set_for_current(core_affinity::CoreId { id })) {
            return Err(usage(format!("cannot pin to core {id}; the cores here are {cores:?}")));
        }
    }
    let mut record = Record::new();
    record.machine.pinned_core = device.pin;
    work(&mut record)?;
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
    output.finish(render(&record, format)?, console)?;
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
    let options = Options { full: arguments.full, files, sysfs: arguments.device.sysfs.clone() };
    recording(&arguments.device, console, |record| {
        record.measurements =
            jvm.measurements.into_iter().filter(|m| m.experiment == "seed/jvm").collect();
        ensure!(
            arguments.jvm.is_none() || !record.measurements.is_empty(),
            "the --jvm record has no Java rows"
        );
        let mut chosen =
            papers::ALL.iter().filter(is_chosen).take_while(|_| !interrupt::requested());
        chosen.try_for_each(|paper| paper.reproduce(&options, record))
    })
}

fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let read = || -> Result<_> {
        let mut paths =
            folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0));
        paths.sort();
        let total: u64 = paths.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum();
        ensure!(total > 0, "it has no files with anything in them");
        ensure!(total <= parse::MAX_SIZE as u64, "its files take more than 1 GiB");
        Ok(paths)
    };
    read().with_context(|| format!("cannot use the folder {}", folder.display()))
}

impl Selection {
    /// One case for each task on `auto`. A cipher and mode that do not fit are skipped with a note.
    fn tasks(&self, notes: &mut Vec<String>) -> Result<Vec<Case>> {
        if let Some(backend) = self.backend.iter().find(|backend| !backend.is_available()) {
            let available: Vec<_> = Backend::available().map(Backend::name).collect();
            bail!("this CPU cannot run the {backend} backend; it runs {}", available.join(", "));
        }
        let mut tasks: Vec<Case> = Vec::new();
        for (cipher, mode) in
            self.cipher.iter().flat_map(|&cipher| self.mode.iter().map(move |&mode| (cipher, mode)))
        {
            if let Err(error) = mode.check_cipher(cipher) {
                notes.push(format!("There is no {} {mode}: {error}.", cipher.name()));
                continue;
            }
            for (op, size) in
                self.op.iter().flat_map(|&op| self.size.iter().map(move |&size| (op, size)))
            {
                let case = Case::new(cipher, mode, op, size);
                let sector_sizes = 16..=if mode == Mode::Xts { 16 << 20 } else { usize::MAX };
                if matches!(mode, Mode::Xts | Mode::Adiantum)
                    && op != Op::KeySetup
                    && !sector_sizes.contains(&size)
                {
                    notes.push(format!("There is no {mode} sector of {size} bytes."));
                } else if !tasks.iter().any(|task| task.to_string() == case.to_string()) {
                    tasks.push(case);
                }
            }
        }
        if tasks.is_empty() { Err(usage(notes.join(" "))) } else { Ok(tasks) }
    }

    fn ours(&self, task: Case) -> impl Iterator<Item = Case> {
        self.backend.iter().map(move |&backend| task.on(backend))
    }
}

pub fn run(Run { selection, peers, samples, device }: Run, console: &mut Console) -> Result<()> {
    recording(&device, console, |record| {
        let tasks = selection.tasks(&mut record.warnings)?;
        let peers = if peers { PEERS } else { &[] };
        record.warnings.extend(
            peers.iter().filter_map(|peer| Some(format!("{peer} is absent: {}.", absence(peer)?))),
        );
        let everyone =
            |&task: &Case| selection.ours(task).chain(peers.iter().map(move |peer| task.by(peer)));
        let cases: Vec<_> = tasks.iter().flat_map(everyone).collect();
        record.measurements = measure("run", &cases, Effort::samples(samples.into()))?;
        let ours: Vec<_> = tasks
            .iter()
            .filter(|task| task.op != Op::KeySetup)
            .flat_map(|&task| selection.ours(task))
            .collect();
        energy::add(record, &device.sysfs, &ours, Duration::from_millis(500))
    })
}

pub fn battery(
    Battery { selection, drop, time_limit, device }: Battery,
    console: &mut Console,
) -> Result<()> {
    recording(&device, console, |record| {
        let cases: Vec<_> = selection
            .tasks(&mut record.warnings)?
            .into_iter()
            .flat_map(|task| selection.ours(task))
            .collect();
        energy::drain(
            record,
            &device.sysfs,
            &cases,
            drop.into(),
            Duration::from_secs(time_limit.into()),
        )
    })
}

pub fn analyze(Analyze { cipher, rounds, report }: Analyze, console: &mut Console) -> Result<()> {
    let ciphers = if cipher.is_empty() { CipherInfo::all().iter().collect() } else { cipher };
    let device = Device { pin: None, record: None, sysfs: Default::default(), report };
    recording(&device, console, |record| {
        record.warnings.clear();
        let progress = crate::measure::progress_bar("analyze", ciphers.len() as u64);
        for cipher in
            progress.wrap_iter(ciphers.into_iter()).take_while(|_| !interrupt::requested())
        {
            record.analyses.push(crate::analyze(cipher, rounds.map(usize::from))?);
        }
        Ok(())
    })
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
    report.open()?.finish(render(&Record::load(&record)?, report.format())?, console)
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
            "the records share no case, so nothing was checked"
        );
        let regressions = comparison.regressions(percent);
        ensure!(
            regressions.is_empty(),
            "slower by over {percent}%:\n  {}",
            regressions.join("\n  ")
        );
    }
    written
}
