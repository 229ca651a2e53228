//! Claims with their verdicts.

use crate::document::{Document, Table, figure};
use crate::record::Claim;
use crate::verdict::Verdict;

/// The table, and then the reasons that have no ratio to speak for them.
pub fn report<'a>(title: &str, claims: impl Iterator<Item = &'a Claim>, document: &mut Document) {
    let mut table = Table::new(title, "Claim", ["Test", "On", "Verdict", "Ratio", "Low", "High"]);
    table.folds_second_column = true;
    let (mut reasons, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for Claim { claim, backend, verdict, test, evidence, ratio, device, .. } in claims {
        let on = device.as_ref().map_or(backend.clone(), |device| format!("{backend} ({device})"));
        let figures = ratio.map_or([const { String::new() }; 3], |ratio| ratio.map(figure));
        table.row(claim, [test.clone(), on, verdict.to_string()].into_iter().chain(figures));
        let reason = match verdict {
            Verdict::NotMeasurable => format!("Not measurable here: {evidence}."),
            Verdict::NotApplicable => continue,
            _ if ratio.is_none() => format!("{claim}: {evidence}."),
            _ => continue,
        };
        if seen.insert(reason.clone()) {
            reasons.push(reason);
        }
    }
    document.table(table);
    if !reasons.is_empty() {
        document.text(reasons.join(" "));
    }
}

/// Such as "3 hold, 1 does not".
pub fn tally<'a>(claims: impl Iterator<Item = &'a Claim> + Clone) -> String {
    let count =
        |wanted: &[Verdict]| claims.clone().filter(|claim| wanted.contains(&claim.verdict)).count();
    let (held, failed) = (count(&[Verdict::Holds]), count(&[Verdict::DoesNotHold]));
    let open = count(&[Verdict::TooClose, Verdict::NotMeasurable]);
    let (hold, fail) =
        (if held == 1 { "holds" } else { "hold" }, if failed == 1 { "does" } else { "do" });
    format!("{held} {hold}, {failed} {fail} not, {open} undecided")
}
