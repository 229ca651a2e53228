//! Energy and battery tests as tables.

use crate::document::{Document, Table, figure, marked};
use crate::record::Record;

pub fn report(record: &Record, document: &mut Document) {
    if let Some(energy) = &record.energy {
        document.text(format!("Energy: {energy}."));
    }
    let mut table = Table::new(
        "Battery",
        "Cipher",
        ["Mode", "Backend", "Ended", "Drop, %", "Seconds", "GB", "Mbps", "J/GB"],
    );
    for drain in &record.drains {
        let ended = if drain.dropped_percent < drain.requested_percent {
            "stopped early"
        } else {
            "in full"
        };
        let bytes = drain.bytes as f64;
        let names = [
            drain.mode.clone(),
            drain.backend.clone(),
            ended.into(),
            drain.dropped_percent.to_string(),
        ];
        let figures = [
            Some(drain.seconds),
            Some(bytes / 1e9),
            Some(bytes * 8e-6 / drain.seconds),
            drain.joules_per_gb,
        ];
        table.row(
            marked(&drain.cipher, &drain.cipher),
            names.into_iter().chain(figures.map(figure)),
        );
    }
    document.table(table);
}
