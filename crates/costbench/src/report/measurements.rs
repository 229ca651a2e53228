//! Measurements, a row for each.

use crate::document::{Table, figure, marked};
use crate::measure::footprint::table_bytes;
use crate::record::Measurement;
use crate::record::case::{OURS, Op};
use blockciphers::CipherInfo;
use std::collections::{BTreeSet, HashMap};

/// The mode and operation, and how the messages were given.
pub fn job(m: &Measurement) -> String {
    let batch = m.batch.map_or(String::new(), |count| format!(", batch of {count}"));
    let op = if m.op == Op::Mac { String::new() } else { format!(" {}", m.op) };
    let aad = m.aad_bytes.map_or(String::new(), |len| format!(", {len} B associated"));
    format!("{}{op}{batch}{aad}{}", m.mode, if m.separate_buffers { ", apart" } else { "" })
}

fn label(m: &Measurement, own_device: Option<&str>) -> String {
    let device = own_device.map(|own| format!(" on {}", m.device.as_deref().unwrap_or(own)));
    marked(&m.cipher, &m.cipher) + &device.unwrap_or_default()
}

fn per_byte(m: &Measurement, text: String) -> String {
    if m.op == Op::KeySetup { String::new() } else { text }
}

/// `own_device` is the record's, if some measurements come from others.
pub fn speeds(measurements: &[&Measurement], own_device: Option<&str>) -> Table {
    let has_peers = measurements.iter().any(|m| m.implementation != OURS);
    let columns = ["Job", "Bytes", "Runs on", "MB/s", "ns a call", "± %", "Ours ÷ it"];
    let mut table =
        Table::new("Speed", "Cipher", &columns[..columns.len() - usize::from(!has_peers)]);
    let ours = measurements.iter().rev().filter(|m| m.implementation == OURS);
    let ours: HashMap<_, _> = ours.map(|m| ((m.task(), &m.device), m)).collect();
    for m in measurements {
        let rival = ours.get(&(m.task(), &m.device)).filter(|_| m.implementation != OURS);
        let cells = [
            job(m),
            per_byte(m, m.bytes.to_string()),
            m.runner().into(),
            per_byte(m, figure(m.megabytes_per_second())),
            figure(m.median_ns),
            format!("{:.1}", 100.0 * m.time().spread()),
        ];
        let ratio = rival.map(|ours| figure(ours.speed_over(m).value)).unwrap_or_default();
        table.row(label(m, own_device), cells.into_iter().chain(has_peers.then_some(ratio)));
    }
    table
}

/// A sentence that names each peer's version, which its measurements hold in place of a backend.
pub fn peers(measurements: &[&Measurement]) -> Option<String> {
    let versioned = measurements.iter().filter(|m| m.backend.starts_with(char::is_numeric));
    let peers: BTreeSet<_> =
        versioned.map(|m| format!("{} {}", m.implementation, m.backend)).collect();
    (!peers.is_empty()).then(|| format!("Compared with {}.", Vec::from_iter(peers).join(", ")))
}

pub fn footprints(measurements: &[&Measurement], own_device: Option<&str>) -> Table {
    let columns = [
        "Job",
        "Bytes",
        "Backend",
        "CPU ns",
        "Peak MB",
        "Key B",
        "Table B",
        "With stack B",
        "J/GB",
    ];
    let mut table = Table::new("Other costs of a call", "Cipher", columns);
    for m in measurements.iter().filter(|m| m.implementation == OURS) {
        let cipher = CipherInfo::from_name(&m.cipher);
        let whole = |bytes: Option<usize>| bytes.map_or("-".into(), |bytes| bytes.to_string());
        let cells = [
            job(m),
            per_byte(m, m.bytes.to_string()),
            m.backend.clone(),
            figure(m.cpu_ns),
            figure(m.peak_memory_bytes.map(|bytes| bytes as f64 / 1e6)),
            whole(cipher.map(CipherInfo::round_keys_len)),
            whole(cipher.map(|cipher| table_bytes(cipher, &m.backend))),
            whole(m.working_memory_bytes.map(|bytes| bytes as usize)),
            figure(m.joules_per_gb),
        ];
        table.row(label(m, own_device), cells);
    }
    table
}
