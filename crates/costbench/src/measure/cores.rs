//! The kinds of core in a CPU. A phone's differ several times over in speed.

use super::system_files::{field, number, read};
use crate::record::CoreKind;
use anyhow::{Context, Result, bail, ensure};

/// A core's maker and part number, as in its MIDR register, with its name.
#[rustfmt::skip]
const PARTS: [(&str, &[(u16, &str)]); 2] = [
    (
        "0x41",
        &[
            (0xc07, "Cortex-A7"), (0xc09, "Cortex-A9"), (0xc0e, "Cortex-A17"), (0xc0f, "Cortex-A15"),
            (0xd01, "Cortex-A32"), (0xd03, "Cortex-A53"), (0xd04, "Cortex-A35"), (0xd05, "Cortex-A55"),
            (0xd07, "Cortex-A57"), (0xd08, "Cortex-A72"), (0xd09, "Cortex-A73"), (0xd0a, "Cortex-A75"),
            (0xd0b, "Cortex-A76"), (0xd0c, "Neoverse N1"), (0xd0d, "Cortex-A77"), (0xd40, "Neoverse V1"),
            (0xd41, "Cortex-A78"), (0xd44, "Cortex-X1"), (0xd46, "Cortex-A510"), (0xd47, "Cortex-A710"),
            (0xd48, "Cortex-X2"), (0xd49, "Neoverse N2"), (0xd4d, "Cortex-A715"), (0xd4e, "Cortex-X3"),
            (0xd4f, "Neoverse V2"), (0xd80, "Cortex-A520"), (0xd81, "Cortex-A720"), (0xd82, "Cortex-X4"),
            (0xd85, "Cortex-X925"), (0xd87, "Cortex-A725"),
        ],
    ),
    (
        "0x51",
        &[
            (0x001, "Oryon"), (0x800, "Kryo 2xx Gold"), (0x801, "Kryo 2xx Silver"), (0x802, "Kryo 3xx Gold"),
            (0x803, "Kryo 3xx Silver"), (0x804, "Kryo 4xx Gold"), (0x805, "Kryo 4xx Silver"),
        ],
    ),
];

/// The core that `--pin` asks for.
#[derive(Clone, Copy, Debug)]
pub enum Pin {
    Core(usize),
    Big,
    Little,
}

impl std::str::FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "big" => Ok(Self::Big),
            "little" => Ok(Self::Little),
            number => {
                number.parse().map(Self::Core).or(Err("write a core's number, big or little"))
            }
        }
    }
}

impl Pin {
    /// Keeps this thread on the core, and returns its number.
    pub fn apply(self) -> Result<usize> {
        if cfg!(target_vendor = "apple") {
            bail!("Apple's systems do not let a program choose its core, so --pin cannot work");
        }
        let allowed: Vec<_> =
            core_affinity::get_core_ids().unwrap_or_default().iter().map(|core| core.id).collect();
        let id = self.choose(&kinds(), &allowed).context("no core can be chosen here")?;
        ensure!(
            allowed.contains(&id) && core_affinity::set_for_current(core_affinity::CoreId { id }),
            "cannot pin to core {id}; the cores here are {allowed:?}"
        );
        Ok(id)
    }

    /// Android may keep the fastest cores from an app, and then the next kind is its big one.
    fn choose(self, kinds: &[CoreKind], allowed: &[usize]) -> Option<usize> {
        let mut by_speed =
            kinds.iter().flat_map(|kind| &kind.cores).filter(|core| allowed.contains(core));
        match self {
            Self::Core(id) => Some(id),
            Self::Big => by_speed.next().or(allowed.last()).copied(),
            Self::Little => by_speed.next_back().or(allowed.last()).copied(),
        }
    }
}

/// Each core's number and its lines of `/proc/cpuinfo`.
fn entries(cpuinfo: &str) -> impl Iterator<Item = (usize, &str)> {
    cpuinfo
        .split("\n\n")
        .filter_map(|entry| Some((field(entry, "processor")?.parse().ok()?, entry)))
}

fn arm_name(entry: &str) -> Option<String> {
    let part = field(entry, "CPU part")?;
    let known = || {
        let (_, parts) =
            PARTS.iter().find(|(maker, _)| field(entry, "CPU implementer") == Some(maker))?;
        let number = u16::from_str_radix(part.trim_start_matches("0x"), 16).ok()?;
        parts.iter().find(|(known, _)| *known == number).map(|(_, name)| name.to_string())
    };
    Some(known().unwrap_or(format!("ARM part {part}")))
}

/// The chip, and on ARM the kind of `core`.
pub fn cpu_name(cpuinfo: &str, core: Option<usize>) -> Option<String> {
    let own = entries(cpuinfo).find(|&(number, _)| Some(number) == core).map(|(_, entry)| entry);
    let part = own.and_then(arm_name).or_else(|| arm_name(cpuinfo));
    match (field(cpuinfo, "Hardware").or_else(|| field(cpuinfo, "model name")), part) {
        (Some(name), Some(part)) => Some(format!("{name}, {part}")),
        (name, part) => name.map(String::from).or(part),
    }
}

/// Fastest first, and empty if all cores are alike.
pub fn kinds() -> Vec<CoreKind> {
    let of_core = |core, name| number(format!("/sys/devices/system/cpu/cpu{core}/{name}"));
    let rank = |core| ["cpu_capacity", "cpufreq/cpuinfo_max_freq"].map(|name| of_core(core, name));
    let efficient = read("/sys/devices/cpu_atom/cpus").unwrap_or_default();
    group(&read("/proc/cpuinfo").unwrap_or_default(), &efficient, rank)
}

/// `efficient` lists Intel's small cores, as in `8-11,14`. `rank` gives a core's capacity and its top kHz.
fn group(
    cpuinfo: &str,
    efficient: &str,
    rank: impl Fn(usize) -> [Option<f64>; 2],
) -> Vec<CoreKind> {
    let is_efficient = |core| {
        efficient.split(',').any(|range| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            matches!((first.parse(), last.parse()), (Ok(first), Ok(last)) if (first..=last).contains(&core))
        })
    };
    let mut kinds: Vec<(_, CoreKind)> = Vec::new();
    for (core, entry) in entries(cpuinfo) {
        let [capacity, kilohertz] = rank(core);
        let name = match (arm_name(entry), kilohertz) {
            (Some(name), Some(kilohertz)) => format!("{name} at {:.0} MHz", kilohertz / 1e3),
            (Some(name), None) => name,
            (None, _) => if is_efficient(core) { "E-core" } else { "P-core" }.into(),
        };
        match kinds.iter_mut().find(|(_, kind)| kind.name == name) {
            Some((_, kind)) => kind.cores.push(core),
            None => {
                // Where the system says nothing, phones number their little cores first.
                let speed = (
                    !is_efficient(core),
                    [capacity, kilohertz].map(|x| x.unwrap_or(0.0) as u64),
                    core,
                );
                kinds.push((speed, CoreKind { name, cores: vec![core] }));
            }
        }
    }
    kinds.sort_by_key(|(speed, _)| std::cmp::Reverse(*speed));
    if kinds.len() > 1 { kinds.into_iter().map(|(_, kind)| kind).collect() } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cpuinfo(parts: &[&str]) -> String {
        let entry = |(core, part)| {
            format!("processor\t: {core}\nCPU implementer\t: 0x41\nCPU part\t: {part}\n\n")
        };
        parts.iter().enumerate().map(entry).collect::<String>() + "Hardware\t: SM8450"
    }

    #[test]
    fn a_big_core_is_not_named_after_a_little_one() {
        let names = [Some(1), Some(2), None]
            .map(|core| cpu_name(&cpuinfo(&["0xd46", "0xd48", "0xfff"]), core).unwrap());
        assert_eq!(names, ["SM8450, Cortex-X2", "SM8450, ARM part 0xfff", "SM8450, Cortex-A510"]);
    }

    #[test]
    fn cores_are_grouped_by_kind_and_clock() {
        let clocks = |core| [None, Some([2e6, 2e6, 1.4e6, 1.4e6][core])];
        let kinds = group(&cpuinfo(&["0xd03"; 4]), "", clocks);
        assert_eq!((&*kinds[0].name, &kinds[1].cores[..]), ("Cortex-A53 at 2000 MHz", &[2, 3][..]));
        let choices = [Pin::Big, Pin::Little].map(|pin| pin.choose(&kinds, &[1, 2]));
        assert_eq!(choices, [Some(1), Some(2)]);
        assert_eq!(group(&cpuinfo(&["0xd03"; 4]), "", |_| [None; 2]), []);

        let intel = group("processor: 0\n\nprocessor: 1\n\nprocessor: 2", "1-2", |_| [None; 2]);
        assert_eq!((&*intel[0].name, &intel[1].cores[..]), ("P-core", &[1, 2][..]));
    }
}
