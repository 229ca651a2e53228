//! What `recommend` chose.

use crate::document::{Document, Table, figure, size};
use crate::record::{Recommendation, Record};

pub fn report(record: &Record, document: &mut Document) {
    let mut table = Table::new("What to use", "For", ["Use", "MB/s", "Runner-up", "Its MB/s"]);
    let mut reasons = Vec::new();
    for Recommendation { purpose, bytes, choice, runner_up, reason, device } in
        &record.recommendations
    {
        let (name, joint) = match purpose.as_str() {
            "messages" => ("Messages", " of"),
            "sectors" => ("Disk sectors", " of"),
            "files" => ("Files", ", in segments of"),
            other => (other, " of"),
        };
        let device = device.as_ref().map_or(String::new(), |device| format!(" on {device}"));
        let cells = [choice, runner_up]
            .map(|entry| [format!("{} {}", entry.cipher, entry.mode), figure(entry.mb_per_s)]);
        table.row(format!("{name}{joint} {}{device}", size(*bytes)), cells.concat());
        reasons.push(format!("{name}{device}: {}. {reason}", cells[0][0]));
    }
    document.table(table);
    reasons.into_iter().for_each(|reason| document.text(reason));
}
