//! CSV, with one header row.

use crate::console::text::printable;
use crate::document::{Block, Document};
use crate::record::Record;
use anyhow::Result;

pub fn record(record: &Record) -> Result<String> {
    let header = "kind,device,experiment,implementation,cipher,backend,mode,op,bytes,median_ns,low_ns,high_ns,\
                  mb_per_s,cpu_ns,peak_memory_bytes,joules_per_gb,claim,verdict,evidence,test,ratio,ratio_low,ratio_high";
    let device = &record.machine.name();
    let measurements = record.measurements.iter().map(|m| {
        let op = m.op.to_string();
        let names = [
            "measurement",
            m.device.as_deref().unwrap_or(device),
            &m.experiment,
            &m.implementation,
            &m.cipher,
            &m.backend,
            &m.mode,
            &op,
        ];
        let known =
            [m.bytes as f64, m.median_ns, m.time().low, m.time().high, m.megabytes_per_second()];
        let optional = [m.cpu_ns, m.peak_memory_bytes.map(|bytes| bytes as f64), m.joules_per_gb];
        let figures = known.map(Some).into_iter().chain(optional).chain([None; 7]);
        names
            .map(String::from)
            .into_iter()
            .chain(figures.map(|x| x.map_or(String::new(), |x| x.to_string())))
            .collect()
    });
    let claims = record.claims.iter().map(|claim| {
        let verdict = claim.verdict.to_string();
        let names = [
            "claim",
            claim.device.as_deref().unwrap_or(device),
            &claim.paper,
            "",
            "",
            &claim.backend,
        ]
        .into_iter()
        .chain([""; 10]);
        let texts = names.chain([claim.claim.as_str(), &verdict, &claim.evidence, &claim.test]);
        let ratio =
            claim.ratio.map_or([const { String::new() }; 3], |ratio| ratio.map(|x| x.to_string()));
        texts.map(String::from).chain(ratio).collect()
    });
    write(header, measurements.chain(claims))
}

pub fn tables(document: &Document) -> Result<String> {
    let mut cells = Vec::new();
    for table in document.blocks.iter().filter_map(Block::table) {
        for row in &table.rows {
            for (column, value) in table.header.iter().zip(row).skip(1) {
                cells.push(vec![table.title.clone(), row[0].clone(), column.clone(), plain(value)]);
            }
        }
    }
    write("table,row,column,value", cells.into_iter())
}

/// A figure without its separators, and nothing for a missing one.
fn plain(cell: &str) -> String {
    let bare = cell.replace(',', "");
    if cell == "-" {
        String::new()
    } else if bare.parse::<f64>().is_ok() {
        bare
    } else {
        cell.into()
    }
}

fn write(header: &str, rows: impl Iterator<Item = Vec<String>>) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.split(','))?;
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Spreadsheets run a cell that looks like a formula, unless it starts with an apostrophe.
fn inert(cell: &str) -> String {
    let cell = printable(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.len() > 1;
    if is_formula && cell.parse::<f64>().is_err() { format!("'{cell}") } else { cell }
}
