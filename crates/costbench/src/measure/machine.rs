//! The device, as far as the system will say.

use blockciphers::{Aes128, Backend};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What a reader needs to judge a record's figures. Anything unreadable is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// The CPU's model.
    pub cpu: String,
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
}

impl Machine {
    pub(crate) fn detect() -> Self {
        let cpuinfo = read("/proc/cpuinfo").unwrap_or_default();
        let first = |names: &[&str]| names.iter().find_map(|name| field(&cpuinfo, name));
        let at_start = Conditions::now();
        Self {
            cpu: cpu_name(&cpuinfo, at_start.core)
                .or_else(system_cpu_name)
                .unwrap_or("unknown CPU".into()),
            features: first(&["flags", "Features"])
                .unwrap_or("")
                .split_whitespace()
                .map(String::from)
                .collect(),
            backends: Backend::available().map(|backend| backend.to_string()).collect(),
            auto: Aes128::new(&[0; 16]).backend().to_string(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            pinned_core: None,
            pointer_bits: usize::BITS,
            target: env!("COSTBENCH_TARGET").into(),
            compiler: env!("COSTBENCH_COMPILER").into(),
            version: env!("CARGO_PKG_VERSION").into(),
            at_start,
            at_end: Conditions::default(),
        }
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if cfg!(debug_assertions) {
            warnings.push(
                "This is a debug build, so its timings mean little. Build with --release.".into(),
            );
        }
        if self.is_emulated() {
            warnings.push(
                "This program runs under emulation, so its timings describe no real CPU.".into(),
            );
        }
        warnings
    }

    /// User-mode emulators and binary translators show the host's CPU, or their own name.
    fn is_emulated(&self) -> bool {
        let has = |feature| self.features.iter().any(|name| name == feature);
        let host_is_x86 = has("sse2");
        let target_is_x86 = self.target.starts_with("x86_64") || self.target.starts_with("i686");
        (!self.features.is_empty() && host_is_x86 != target_is_x86) || self.cpu.contains("QEMU TCG")
    }

    /// Enough to tell the devices of a log apart.
    pub(crate) fn name(&self) -> String {
        if self.target.is_empty() {
            self.cpu.clone()
        } else {
            format!("{}, {}", self.cpu, self.target)
        }
    }

    pub(crate) fn summary(&self) -> String {
        let Self { cpu, target, auto, compiler, version, .. } = self;
        let mut parts = vec![cpu.clone(), target.clone(), format!("auto = {auto}")];
        let (start, end) = (&self.at_start, &self.at_end);
        parts.extend(self.pinned_core.map(|core| format!("pinned to core {core}")));
        parts.extend(
            end.megahertz.or(start.megahertz).map(|megahertz| format!("{megahertz:.0} MHz")),
        );
        parts.extend(
            start.celsius.zip(end.celsius).map(|(from, to)| format!("{from:.0} to {to:.0} °C")),
        );
        format!("{}. costbench {version}, {compiler}.", parts.join(", "))
    }
}

/// ARM lists each core, and a phone's differ, so this takes the one that the program is on.
fn cpu_name(cpuinfo: &str, core: Option<usize>) -> Option<String> {
    let mut entries = cpuinfo.split("\n\n");
    let own = entries.find(|entry| {
        core.is_some() && field(entry, "processor").and_then(|n| n.parse().ok()) == core
    });
    let of_core = |name| own.and_then(|own| field(own, name)).or_else(|| field(cpuinfo, name));
    let part = of_core("CPU part").map(|part| format!("ARM part {part}"));
    match (field(cpuinfo, "Hardware").or_else(|| of_core("model name")), part) {
        (Some(name), Some(part)) => Some(format!("{name}, {part}")),
        (name, part) => name.map(String::from).or(part),
    }
}

#[cfg(target_vendor = "apple")]
fn system_cpu_name() -> Option<String> {
    use sysctl::Sysctl;
    ["machdep.cpu.brand_string", "hw.machine"]
        .iter()
        .find_map(|name| sysctl::Ctl::new(name).ok()?.value_string().ok())
}

#[cfg(not(target_vendor = "apple"))]
fn system_cpu_name() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok().filter(|_| cfg!(windows))
}

/// Some of Qualcomm's zones report a limit, a voltage or the charge in the place of a temperature.
fn hottest(thermal: &Path) -> Option<f64> {
    let is_sensor = |kind: String| {
        !["lmh", "limit", "bcl", "ibat", "vbat", "vph"].iter().any(|word| kind.contains(word))
    };
    let zones = thermal.read_dir().ok()?.flatten().map(|zone| zone.path());
    let sensors = zones.filter(|zone| read(zone.join("type")).is_none_or(is_sensor));
    let temperatures = sensors.filter_map(|zone| Some(number(zone.join("temp"))? / 1e3));
    temperatures.filter(|celsius| (1.0..130.0).contains(celsius)).reduce(f64::max)
}

impl Conditions {
    pub(crate) fn now() -> Self {
        // The 39th field, where the second is a name in brackets that may hold spaces.
        let stat = read("/proc/thread-self/stat");
        let core =
            stat.and_then(|stat| stat.rsplit_once(')')?.1.split_whitespace().nth(36)?.parse().ok());
        let scaled =
            |core| number(format!("/sys/devices/system/cpu/cpu{core}/cpufreq/scaling_cur_freq"));
        let nominal = || field(&read("/proc/cpuinfo")?, "cpu MHz")?.parse().ok();
        Self {
            core,
            megahertz: core.and_then(scaled).map(|kilohertz| kilohertz / 1e3).or_else(nominal),
            celsius: hottest(Path::new("/sys/class/thermal")),
        }
    }
}

/// Makes [`peak_memory`] start again from now. Only Linux and Android can.
pub fn reset_peak_memory() -> bool {
    std::fs::write("/proc/self/clear_refs", "5").is_ok()
}

/// The process's peak resident memory, in bytes.
pub fn peak_memory() -> Option<u64> {
    let kibibytes: u64 =
        field(&read("/proc/self/status")?, "VmHWM")?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes * 1024)
}

pub fn read(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned())
}

pub fn number(path: impl AsRef<Path>) -> Option<f64> {
    read(path)?.parse().ok()
}

/// The value in the first line of the form `name: value`.
pub fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_big_core_is_not_named_after_a_little_one() {
        let cpuinfo = "processor\t: 0\nCPU part\t: 0xd05\n\nprocessor\t: 7\nCPU part\t: 0xd44\n\nHardware\t: SM8350";
        let names = [Some(7), Some(0), None].map(|core| cpu_name(cpuinfo, core).unwrap());
        assert_eq!(
            names,
            ["SM8350, ARM part 0xd44", "SM8350, ARM part 0xd05", "SM8350, ARM part 0xd05"]
        );
    }

    #[test]
    fn a_limit_is_not_a_temperature() {
        let thermal = tempfile::tempdir().unwrap();
        for (kind, millidegrees) in [("cpu-1-0-usr", "41000"), ("lmh-dcvs-00", "75000")] {
            let zone = thermal.path().join(kind);
            std::fs::create_dir(&zone).unwrap();
            std::fs::write(zone.join("type"), kind).unwrap();
            std::fs::write(zone.join("temp"), millidegrees).unwrap();
        }
        assert_eq!(hottest(thermal.path()), Some(41.0));
    }

    #[test]
    fn an_arm_program_on_an_x86_cpu_is_emulated() {
        let machine = |target: &str, feature: &str| Machine {
            target: target.into(),
            features: vec![feature.into()],
            ..Machine::default()
        };
        assert!(machine("aarch64-unknown-linux-gnu", "sse2").is_emulated());
        assert!(machine("x86_64-unknown-linux-gnu", "asimd").is_emulated());
        assert!(!machine("armv7-unknown-linux-gnueabihf", "neon").is_emulated());
        assert!(!machine("i686-unknown-linux-gnu", "sse2").is_emulated());
    }
}
