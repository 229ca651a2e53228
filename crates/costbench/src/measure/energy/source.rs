//! Where energy and charge can be read.

use crate::measure::system_files::{field, number, read};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What a busy phone or laptop can draw. It spans a factor of 1,000, so a current fits it either as
/// µA or as mA but never both. Vendors use both, whatever the kernel's documentation says.
pub const PLAUSIBLE_WATTS: Range<f64> = 0.1..100.0;
const PLAUSIBLE_VOLTS: Range<f64> = 2.5..30.0;

#[derive(Clone, Debug)]
pub enum Source {
    /// The energy counters of the CPU packages.
    Rapl(Vec<PathBuf>),
    /// A battery under `power_supply`.
    Supply(PathBuf),
    /// Android's battery service.
    Dumpsys,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// As the source gave it.
    pub raw: String,
    pub charging: bool,
    pub percent: Option<f64>,
    /// Each counter's joules, with the value at which it wraps.
    counters: Vec<(f64, f64)>,
    watts: Option<f64>,
    /// Coulombs left, and volts.
    charge: Option<(f64, f64)>,
}

impl Source {
    /// The most exact source under `sysfs`, or why there is none.
    pub fn any(sysfs: &Path) -> Result<Self> {
        Self::rapl(sysfs).or_else(|rapl| {
            Self::battery(sysfs).map_err(|battery| anyhow!("{rapl:#}; {battery:#}"))
        })
    }

    fn rapl(sysfs: &Path) -> Result<Self> {
        // Other zones are parts of a package, or the same package by another route.
        let is_package = |zone: &PathBuf| {
            zone.file_name().is_some_and(|name| name.to_string_lossy().starts_with("intel-rapl:"))
                && read(zone.join("name")).is_some_and(|name| name.starts_with("package"))
        };
        let packages: Vec<_> = entries(&sysfs.join("class/powercap")).filter(is_package).collect();
        ensure!(!packages.is_empty(), "there are no RAPL counters");
        Self::Rapl(packages).checked()
    }

    pub fn battery(sysfs: &Path) -> Result<Self> {
        let is = |supply: &PathBuf, name, value| {
            read(supply.join(name)).is_some_and(|text| text == value)
        };
        let mut batteries = entries(&sysfs.join("class/power_supply"));
        let own = batteries
            .find(|supply| is(supply, "type", "Battery") && !is(supply, "scope", "Device"));
        let supply = own
            .context("there is no battery under power_supply")
            .and_then(|own| Self::Supply(own).checked());
        supply.or_else(|supply| {
            Self::Dumpsys.checked().map_err(|dumpsys| anyhow!("{supply:#}; {dumpsys:#}"))
        })
    }

    fn checked(self) -> Result<Self> {
        self.read().map(|_| self)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Rapl(_) => "RAPL, which covers the CPU packages",
            Self::Supply(_) => "power_supply, which covers the whole device",
            Self::Dumpsys => "dumpsys battery, which covers the whole device",
        }
    }

    pub fn read(&self) -> Result<Reading> {
        match self {
            Self::Rapl(packages) => {
                let counter = |zone: &PathBuf| {
                    number(zone.join("energy_uj")).zip(number(zone.join("max_energy_range_uj")))
                };
                let raw: Vec<_> = packages
                    .iter()
                    .map(counter)
                    .collect::<Option<_>>()
                    .context("RAPL needs root")?;
                let counters = raw.iter().map(|(now, wrap)| (now / 1e6, wrap / 1e6)).collect();
                Ok(Reading {
                    raw: format!("energy_uj, max_energy_range_uj: {raw:?}"),
                    counters,
                    ..Reading::default()
                })
            }
            Self::Supply(folder) => {
                let names = ["status", "capacity", "power_now", "current_now", "voltage_now"];
                let lines = names
                    .iter()
                    .filter_map(|name| Some(format!("{name}: {}", read(folder.join(name))?)));
                let supplies = entries(folder.parent().unwrap_or(folder));
                let chargers = supplies.filter(|supply| {
                    read(supply.join("type")).is_some_and(|kind| kind != "Battery")
                });
                let online =
                    chargers.filter_map(|charger| number(charger.join("online"))).reduce(f64::max);
                let online = online.map(|online| format!("charger online: {online}"));
                parse_supply(lines.chain(online).collect::<Vec<_>>().join("\n"))
            }
            Self::Dumpsys => {
                let output = Command::new("dumpsys")
                    .arg("battery")
                    .output()
                    .ok()
                    .context("there is no dumpsys")?;
                parse_dumpsys(String::from_utf8_lossy(&output.stdout).into())
            }
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter()
}

/// The magnitude in base units, if it is plausible in millionths or in thousandths.
fn in_range(value: f64, range: Range<f64>) -> Option<f64> {
    [1e-6, 1e-3].map(|unit| value.abs() * unit).into_iter().find(|value| range.contains(value))
}

fn parse_supply(raw: String) -> Result<Reading> {
    let value = |name| field(&raw, name)?.parse::<f64>().ok();
    let status = field(&raw, "status").context("the battery's status cannot be read")?;
    let from_current =
        || Some(value("current_now")? * in_range(value("voltage_now")?, PLAUSIBLE_VOLTS)?);
    let from_power = value("power_now")
        .map(|power| power.abs() / 1e6)
        .filter(|watts| PLAUSIBLE_WATTS.contains(watts));
    let watts = from_power.or_else(|| in_range(from_current()?, PLAUSIBLE_WATTS));
    // Some drivers say "Not charging" when unplugged, so the chargers are asked where they answer.
    let has_charger =
        value("charger online").map_or(status != "Discharging", |online| online > 0.0);
    Ok(Reading {
        charging: has_charger || status == "Charging",
        percent: value("capacity"),
        watts,
        raw,
        ..Reading::default()
    })
}

fn parse_dumpsys(raw: String) -> Result<Reading> {
    let value = |name| field(&raw, name)?.parse::<f64>().ok();
    let (level, scale) =
        value("level").zip(value("scale")).context("dumpsys reports no battery")?;
    let volts = value("voltage").and_then(|voltage| in_range(voltage, PLAUSIBLE_VOLTS));
    Ok(Reading {
        charging: raw.lines().any(|line| line.trim_end().ends_with("powered: true")),
        percent: Some(100.0 * level / scale),
        charge: value("Charge counter").map(|microamp_hours| microamp_hours * 3.6e-3).zip(volts),
        raw,
        ..Reading::default()
    })
}

impl Reading {
    /// Whether energy comes from a count that the system refreshes only now and then.
    pub fn is_cached(&self) -> bool {
        self.charge.is_some()
    }

    /// The energy used between this reading and one taken `seconds` later.
    pub fn joules_until(&self, later: &Self, seconds: f64) -> Result<f64> {
        ensure!(!self.charging && !later.charging, "the device is on a charger");
        if !self.counters.is_empty() {
            let counters = self.counters.iter().zip(&later.counters);
            Ok(counters
                .map(|((before, wrap), (after, _))| (after - before).rem_euclid(*wrap))
                .sum())
        } else if let Some((before, after)) = self.watts.zip(later.watts) {
            Ok(before.midpoint(after) * seconds)
        } else if let Some((before, after)) = self.charge.zip(later.charge) {
            Ok((before.0 - after.0) * before.1.midpoint(after.1))
        } else {
            bail!(
                "the battery's readings are missing or implausible ({})",
                later.raw.replace('\n', ", ")
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(sysfs: &Path, folder: &str, files: &[(&str, &str)]) {
        let folder = sysfs.join("class").join(folder);
        std::fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, text)| {
            std::fs::write(folder.join(name), format!("{text}\n")).unwrap()
        });
    }

    /// Windows has no `:` in a name, and no such folders.
    #[test]
    #[cfg(unix)]
    fn rapl_counts_each_package_once_and_survives_a_wrap() {
        let sysfs = tempfile::tempdir().unwrap();
        let set = |energy| {
            for (zone, name) in [
                ("intel-rapl:0", "package-0"),
                ("intel-rapl:0:0", "core"),
                ("intel-rapl-mmio:0", "package-0"),
            ] {
                let files = [
                    ("name", name),
                    ("energy_uj", energy),
                    ("max_energy_range_uj", "262143000000"),
                ];
                write(sysfs.path(), &format!("powercap/{zone}"), &files);
            }
        };
        set("262141000000");
        let source = Source::any(sysfs.path()).unwrap();
        let before = source.read().unwrap();
        set("3000000");
        assert_eq!(before.joules_until(&source.read().unwrap(), 1.0).unwrap(), 5.0);
    }

    #[test]
    fn current_may_have_either_sign_and_either_unit() {
        let joules = |status, current, voltage| {
            let sysfs = tempfile::tempdir().unwrap();
            write(sysfs.path(), "power_supply/AC", &[("type", "Mains")]);
            write(
                sysfs.path(),
                "power_supply/a-mouse",
                &[("type", "Battery"), ("scope", "Device"), ("status", "Full")],
            );
            let files = [
                ("type", "Battery"),
                ("status", status),
                ("current_now", current),
                ("voltage_now", voltage),
            ];
            write(sysfs.path(), "power_supply/battery", &files);
            let reading = Source::any(sysfs.path()).unwrap().read().unwrap();
            reading.joules_until(&reading, 10.0).map(f64::round).map_err(|error| error.to_string())
        };
        for (current, voltage) in
            [("500000", "4000000"), ("-500000", "4000000"), ("500", "4000000"), ("-500", "4000")]
        {
            assert_eq!(joules("Discharging", current, voltage), Ok(20.0));
        }
        for (current, voltage) in
            [("0", "4000000"), ("3", "4000000"), ("900000000", "4000000"), ("500", "4")]
        {
            assert!(joules("Discharging", current, voltage).unwrap_err().contains("implausible"));
        }
        assert!(joules("Charging", "500000", "4000000").unwrap_err().contains("charger"));
    }

    #[test]
    fn the_chargers_say_whether_it_is_plugged_in() {
        for (status, online, expected) in
            [("Not charging", "0", false), ("Not charging", "1", true), ("Discharging", "1", true)]
        {
            let sysfs = tempfile::tempdir().unwrap();
            write(sysfs.path(), "power_supply/ac", &[("type", "Mains"), ("online", "0")]);
            write(sysfs.path(), "power_supply/usb", &[("type", "USB"), ("online", online)]);
            write(
                sysfs.path(),
                "power_supply/battery",
                &[("type", "Battery"), ("status", status), ("online", "1")],
            );
            assert_eq!(Source::any(sysfs.path()).unwrap().read().unwrap().charging, expected);
        }
    }

    #[test]
    fn dumpsys_gives_energy_from_the_charge_counter() {
        let dump = |usb: bool, counter: u32| {
            let text = format!(
                "Current Battery Service state:\n  AC powered: false\n  USB powered: {usb}\n  Max charging voltage: 0\n  \
                 Charge counter: {counter}\n  status: 3\n  level: 80\n  scale: 100\n  voltage: 4000\n"
            );
            parse_dumpsys(text).unwrap()
        };
        assert_eq!(
            dump(false, 2_000_000).joules_until(&dump(false, 1_990_000), 60.0).unwrap().round(),
            144.0
        );
        assert_eq!((dump(true, 0).charging, dump(false, 0).percent), (true, Some(80.0)));
        assert!(parse_dumpsys("Can't find service: battery".into()).is_err());
    }
}
