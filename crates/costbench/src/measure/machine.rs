//! The device, as far as the system will say.

use super::system_files::{field, number, read};
use super::{cores, disturbance};
use crate::record::{Conditions, Machine, Record, SCHEMA};
use blockciphers::{Aes128, Backend};
use std::path::Path;
use std::time::SystemTime;

impl Record {
    /// An empty record for this device.
    pub fn new() -> Self {
        let machine = Machine::detect();
        let date = Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string());
        Self { schema: SCHEMA, date, warnings: machine.warnings(), machine, ..Self::default() }
    }

    /// Adds what only the end of a run can tell: heat, noise and interruption.
    pub fn finish(&mut self) {
        self.machine.at_end = Conditions::now();
        self.warnings.extend(disturbance::warnings(self));
    }
}

impl Machine {
    pub(crate) fn detect() -> Self {
        let cpuinfo = read("/proc/cpuinfo").unwrap_or_default();
        let first = |names: &[&str]| names.iter().find_map(|name| field(&cpuinfo, name));
        let at_start = Conditions::now();
        let [model, system, cpu] = identity();
        Self {
            label: None,
            model,
            system,
            cpu: cores::cpu_name(&cpuinfo, at_start.core).or(cpu).unwrap_or("unknown CPU".into()),
            core_kinds: cores::kinds(),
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
}

/// The model, the system, and the CPU if `/proc` does not name it.
#[cfg(target_vendor = "apple")]
fn identity() -> [Option<String>; 3] {
    use sysctl::Sysctl;
    let value = |name| sysctl::Ctl::new(name).ok()?.value_string().ok();
    let (system, model) =
        if cfg!(target_os = "macos") { ("macOS", "hw.model") } else { ("iOS", "hw.machine") };
    let version = value("kern.osproductversion").unwrap_or_default();
    [value(model), Some(format!("{system} {version}")), value("machdep.cpu.brand_string")]
}

/// A static Linux program runs on Android too, so the target does not say which system this is.
#[cfg(not(target_vendor = "apple"))]
fn identity() -> [Option<String>; 3] {
    let property = |name| {
        let output = std::process::Command::new("getprop").arg(name).output().ok()?;
        Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
            .filter(|text| !text.is_empty())
    };
    if let Some(version) = property("ro.build.version.release") {
        let names =
            ["ro.product.manufacturer", "ro.product.model"].into_iter().filter_map(property);
        return [
            Some(names.collect::<Vec<_>>().join(" ")),
            Some(format!("Android {version}")),
            None,
        ];
    }
    let model = read("/sys/devices/virtual/dmi/id/product_name")
        .or_else(|| Some(read("/proc/device-tree/model")?.trim_end_matches('\0').into()));
    let release = read("/etc/os-release").unwrap_or_default();
    let system = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="));
    [
        model.filter(|model| !model.is_empty()),
        Some(system.map_or(std::env::consts::OS, |name| name.trim_matches('"')).into()),
        std::env::var("PROCESSOR_IDENTIFIER").ok().filter(|_| cfg!(windows)),
    ]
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
            uptime_and_other_work: disturbance::uptime_and_other_work(),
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

#[cfg(test)]
mod tests {
    use super::*;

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
