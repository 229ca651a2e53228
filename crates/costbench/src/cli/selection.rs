//! From lists of ciphers, modes and sizes to the cases that exist.

use super::arguments::Selection;
use super::lists::flatten;
use crate::console::parse::MAX_SIZE;
use crate::console::usage;
use crate::record::case::{Case, Op};
use anyhow::{Result, bail};
use blockciphers::Backend;
use std::collections::HashSet;

impl Selection {
    /// One case for each task on `auto`. What does not fit is skipped with a note.
    pub fn tasks(
        &self,
        batch: usize,
        separate_buffers: bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Case>> {
        if let Some(backend) = flatten(&self.backend).find(|backend| !backend.is_available()) {
            let available: Vec<_> = Backend::available().map(Backend::name).collect();
            bail!("this CPU cannot run the {backend} backend; it runs {}", available.join(", "));
        }
        if self.size.iter().any(|size| size.saturating_mul(batch) > MAX_SIZE) {
            return Err(usage("a batch may take at most 1 GiB"));
        }
        let (mut tasks, mut seen, mut refusals) =
            (Vec::new(), HashSet::new(), Vec::<(String, Vec<&str>)>::new());
        let jobs = flatten(&self.mode).flat_map(|mode| flatten(&self.op).map(move |op| (mode, op)));
        for cipher in flatten(&self.cipher) {
            for ((mode, op), &size) in
                jobs.clone().flat_map(|job| self.size.iter().map(move |size| (job, size)))
            {
                let case = Case::new(cipher, mode, op, size);
                let case = if op == Op::KeySetup {
                    case
                } else {
                    Case { batch, separate_buffers, ..case }
                };
                match case.check().map_err(|error| format!("{}: {error}", case.mode_name())) {
                    Ok(()) => tasks.extend(seen.insert(case.to_string()).then_some(case)),
                    Err(reason) => match refusals.iter_mut().find(|(known, _)| *known == reason) {
                        Some((_, names)) if names.contains(&cipher.name()) => {}
                        Some((_, names)) => names.push(cipher.name()),
                        None => refusals.push((reason, vec![cipher.name()])),
                    },
                }
            }
        }
        notes.extend(
            refusals
                .iter()
                .map(|(reason, names)| format!("There is no {} {reason}.", names.join(" or "))),
        );
        if tasks.is_empty() { Err(usage(notes.join(" "))) } else { Ok(tasks) }
    }

    pub fn ours(&self, task: Case) -> impl Iterator<Item = Case> {
        flatten(&self.backend).map(move |backend| task.on(backend))
    }
}
