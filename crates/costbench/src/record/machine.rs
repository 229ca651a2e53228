//! The device that a record comes from.

use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// What a reader needs to judge a record's figures. Anything unreadable is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// What `--label` called it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The phone's or the computer's name, as its maker gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The operating system and its version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// The CPU's model, with the kind of core that the run began on.
    pub cpu: String,
    /// The kinds of core, fastest first, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub core_kinds: Vec<CoreKind>,
    /// The CPU's features, as the system names them.
    pub features: Vec<String>,
    /// The backends that run here.
    pub backends: Vec<String>,
    /// The one that `auto` picks.
    pub auto: String,
    /// The cores that the program may use.
    pub cores: usize,
    /// The core that `--pin` chose.
    pub pinned_core: Option<usize>,
    /// The width of a pointer.
    pub pointer_bits: u32,
    /// The Rust target.
    pub target: String,
    /// The compiler's version.
    pub compiler: String,
    /// costbench's version.
    pub version: String,
    /// The conditions before the run.
    pub at_start: Conditions,
    /// The conditions after it.
    pub at_end: Conditions,
}

/// Cores that are alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoreKind {
    /// Such as `Cortex-A55 at 1800 MHz`.
    pub name: String,
    /// Their numbers, as `--pin` takes them.
    pub cores: Vec<usize>,
}

/// What moves timings during a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conditions {
    /// The core that the program was on.
    pub core: Option<usize>,
    /// That core's frequency.
    pub megahertz: Option<f64>,
    /// The hottest thermal zone.
    pub celsius: Option<f64>,
    /// The time since the system started, and the CPU time that other work has had in it, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uptime_and_other_work: Option<[f64; 2]>,
}

impl Machine {
    /// Enough to tell the devices of a log apart.
    pub(crate) fn name(&self) -> String {
        let parts = self.label.iter().chain(&self.model).chain([&self.cpu, &self.target]);
        parts.filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn kind_of(&self, core: Option<usize>) -> Option<&CoreKind> {
        self.core_kinds.iter().find(|kind| core.is_some_and(|core| kind.cores.contains(&core)))
    }

    /// The device and the build, in two sentences.
    pub(crate) fn summary(&self) -> String {
        let Self { target, auto, compiler, version, at_start: start, at_end: end, .. } = self;
        let names = self.label.iter().chain(&self.model).chain([&self.cpu]).chain(&self.system);
        let mut parts: Vec<_> = names.cloned().collect();
        parts.extend(match self.pinned_core {
            Some(core) => Some(format!("pinned to core {core}")),
            None => start.core.map(|core| format!("core {core}")),
        });
        parts.extend(end.megahertz.or(start.megahertz).map(|clock| format!("{clock:.0} MHz")));
        parts.extend(
            start.celsius.zip(end.celsius).map(|(from, to)| format!("{from:.0} to {to:.0} °C")),
        );
        let mut summary = parts.join(", ") + ".";
        if !version.is_empty() {
            summary += &format!(
                " The library picks its {auto} backend there. costbench {version} for {target}, {compiler}."
            );
        }
        summary
    }

    /// Which kind of core ran, where that makes a difference.
    pub(crate) fn note_on_cores(&self) -> Option<String> {
        let own = self.kind_of(self.at_start.core)?;
        let others = self.core_kinds.iter().filter(|&kind| kind != own);
        let others = others
            .filter_map(|kind| Some(format!("{} (--pin {})", kind.name, kind.cores.first()?)));
        Some(format!(
            "These figures are for one kind of core: {}. This CPU also has: {}.",
            own.name,
            others.collect::<Vec<_>>().join(", ")
        ))
    }
}

/// A name for each machine in a table's row: its label, model or CPU, and as much more as tells it from the rest.
/// Each comes with a last resort, such as its file's name.
pub fn short_names(machines: &[(&Machine, &str)]) -> Vec<String> {
    let base = |machine: &Machine| {
        machine.label.as_ref().or(machine.model.as_ref()).unwrap_or(&machine.cpu).clone()
    };
    let details: [fn(&Machine, &str) -> String; 3] = [
        |machine, _| format!("{}-bit", machine.pointer_bits),
        |machine, _| {
            machine.kind_of(machine.at_start.core).map_or(&machine.cpu, |kind| &kind.name).clone()
        },
        |_, last_resort| last_resort.into(),
    ];
    let mut names: Vec<_> = machines.iter().map(|(machine, _)| base(machine)).collect();
    for detail in details {
        let values: Vec<_> =
            machines.iter().map(|(machine, other)| detail(machine, other)).collect();
        let mut first_values = HashMap::new();
        let differing: HashSet<_> = (names.iter().zip(&values))
            .filter(|&(name, value)| *first_values.entry(name).or_insert(value) != value)
            .map(|(name, _)| name.clone())
            .collect();
        for (name, value) in
            names.iter_mut().zip(&values).filter(|(name, _)| differing.contains(*name))
        {
            *name += &format!(", {value}");
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phone(core: usize, pointer_bits: u32) -> Machine {
        let kind =
            |name: &str, cores: &[usize]| CoreKind { name: name.into(), cores: cores.into() };
        Machine {
            model: Some("Pixel 6".into()),
            core_kinds: vec![kind("Cortex-X1", &[6, 7]), kind("Cortex-A55", &[0, 1])],
            at_start: Conditions { core: Some(core), ..Conditions::default() },
            pointer_bits,
            ..Machine::default()
        }
    }

    #[test]
    fn a_name_has_only_what_tells_it_apart() {
        let (big, little, narrow) = (phone(7, 64), phone(0, 64), phone(7, 32));
        let labelled = Machine { label: Some("mine".into()), ..big.clone() };
        let names = |other| short_names(&[(&big, "a"), (other, "b")]);
        assert_eq!(names(&labelled), ["Pixel 6", "mine"]);
        assert_eq!(names(&little), ["Pixel 6, Cortex-X1", "Pixel 6, Cortex-A55"]);
        assert_eq!(names(&narrow), ["Pixel 6, 64-bit", "Pixel 6, 32-bit"]);
        assert_eq!(names(&big), ["Pixel 6, a", "Pixel 6, b"]);
    }

    #[test]
    fn the_kind_of_core_is_named() {
        let expected = "These figures are for one kind of core: Cortex-A55. This CPU also has: Cortex-X1 (--pin 6).";
        assert_eq!(phone(1, 64).note_on_cores().unwrap(), expected);
    }
}
