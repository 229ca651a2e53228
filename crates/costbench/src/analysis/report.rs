//! The analyses as tables.

use super::{Analysis, Structure};
use crate::document::{Document, Table, marked};

pub fn report(analyses: &[Analysis], document: &mut Document) {
    let columns = ["Branch number", "XOR count", "Shifts", "Byte XORs"];
    let mut matrices = Table::new("MixColumns / its inverse", "Cipher", columns);
    let columns = ["Rounds", "Active S-boxes in 4 / all", "Probability", "Correlation"];
    let mut trails = Table::new("Bounds on any one trail over all rounds", "Cipher", columns);
    let columns = ["Bytes that one byte reaches", "Bytes balanced after the S-boxes"];
    let mut spread = Table::new("Diffusion, round by round", "Cipher", columns);
    let columns =
        ["Bits flipped in rounds 1 to 4", "At the end", "χ² per cell", "Strict criterion"];
    let mut avalanche = Table::new("Avalanche", "Cipher", columns);
    let columns = ["Rounds attacked", "Chosen plaintexts", "Whole key"];
    let mut attacks = Table::new("Square attack on a random key", "Cipher", columns);

    for analysis in analyses {
        let name = marked(&analysis.cipher, &analysis.cipher);
        let percent = |fraction: &f64| format!("{:.1}%", 100.0 * fraction);
        let (last, earlier) = analysis.avalanche.flipped.split_last().unwrap_or((&0.0, &[]));
        let criterion = if analysis.avalanche.strict { "met" } else { "not met" };
        let chi_squared = format!("{:.3}", analysis.avalanche.chi_squared);
        avalanche.row(
            &name,
            [
                list(earlier.iter().take(4).map(percent)),
                percent(last),
                chi_squared,
                criterion.into(),
            ],
        );

        let Some(structure @ Structure { mix, inverse_mix, attack, active_sboxes, .. }) =
            &analysis.structure
        else {
            continue;
        };
        let costs = [mix, inverse_mix].map(|cost| {
            [cost.branch_number, cost.xor_count as usize, cost.byte_shifts, cost.byte_xors]
        });
        matrices.row(
            &name,
            costs[0]
                .iter()
                .zip(costs[1])
                .map(|(forward, inverse)| format!("{forward} / {inverse}")),
        );
        let active = active_sboxes.last().copied().unwrap_or(0);
        let in_four = active_sboxes.get(3).map_or("-".into(), usize::to_string);
        let [probability, correlation] = structure.trail_bounds(active);
        trails.row(
            &name,
            [
                analysis.rounds.to_string(),
                format!("{in_four} / {active}"),
                probability,
                correlation,
            ],
        );
        spread.row(&name, [list(&structure.diffusion), list(&structure.balanced_bytes)]);
        let outcome = if attack.recovered_key { "recovered" } else { "not recovered" };
        let rounds = format!("{} of {}", attack.rounds, analysis.rounds);
        attacks.row(&name, [rounds, attack.chosen_plaintexts.to_string(), outcome.into()]);
    }
    for table in [matrices, trails, spread, avalanche, attacks] {
        document.table(table);
    }
    if analyses.iter().any(|analysis| analysis.structure.is_none()) {
        document.text(
            "SEED has no ShiftRows or MixColumns. Only the avalanche of its full rounds applies.",
        );
    }
}

impl Structure {
    /// The most probability and correlation that a trail with `active` S-boxes can have.
    pub(crate) fn trail_bounds(&self, active: usize) -> [String; 2] {
        [self.sbox_probability, self.sbox_correlation]
            .map(|each| format!("2^{:.0}", each * active as f64))
    }
}

fn list(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
