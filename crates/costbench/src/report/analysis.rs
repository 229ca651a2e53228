//! The analyses as tables.

use crate::analysis::{Analysis, Structure};
use crate::document::{Document, Table, figure, marked};

pub fn report(analyses: &[Analysis], document: &mut Document) {
    let columns = [
        "Rounds",
        "ns a byte",
        "Active S-boxes",
        "log₂ probability",
        "log₂ correlation",
        "Square attack",
    ];
    let mut margins =
        Table::new("Cost against rounds, and bounds on any one trail", "Cipher", columns);
    let columns = ["Matrix", "Branch number", "XOR count", "Shifts", "Byte XORs"];
    let mut matrices = Table::new("MixColumns", "Cipher", columns);
    let by_round = || ["Rounds", "After 1", "After 2", "After 3", "After 4", "After 5", "After 6"];
    let mut reach =
        Table::new("Bytes that one byte reaches, until it reaches all", "Cipher", by_round());
    let mut balance =
        Table::new("Bytes balanced after a round's S-boxes, until none is", "Cipher", by_round());
    let columns = [
        "Rounds",
        "After 1",
        "After 2",
        "After 3",
        "After 4",
        "At the end",
        "χ² a cell",
        "Strict criterion",
    ];
    let mut avalanche = Table::new("Avalanche: % of bits flipped", "Cipher", columns);
    let columns = ["Chosen plaintexts", "Result"];
    let mut attacks = Table::new("Square attack on a random key", "Version attacked", columns);

    for (index, analysis) in analyses.iter().enumerate() {
        let (name, rounds) = (marked(&analysis.cipher, &analysis.cipher), || {
            [analysis.rounds.to_string()].into_iter()
        });
        let percent = |fraction: &f64| format!("{:.1}", 100.0 * fraction);
        let (last, earlier) = analysis.avalanche.flipped.split_last().unwrap_or((&0.0, &[]));
        let criterion = if analysis.avalanche.strict { "met" } else { "not met" };
        let end =
            [percent(last), format!("{:.3}", analysis.avalanche.chi_squared), criterion.into()];
        avalanche.row(&name, rounds().chain(first(4, earlier.iter().map(percent))).chain(end));

        let Some(structure @ Structure { attack, active_sboxes, .. }) = &analysis.structure else {
            continue;
        };
        let active = active_sboxes.last().copied().unwrap_or(0);
        let outcome = match (attack.rounds == analysis.rounds, attack.recovered_key) {
            (true, true) => "breaks it",
            (true, false) => "inconclusive",
            (false, _) => "not attempted",
        };
        let bounds = structure.trail_bounds(active).map(|bound| bound.to_string());
        let cost = [figure(analysis.ns_per_byte), active.to_string()];
        margins.row(&name, rounds().chain(cost).chain(bounds).chain([outcome.into()]));
        if index == 0 || analyses[index - 1].cipher != analysis.cipher {
            for (direction, cost) in
                [("forward", &structure.mix), ("inverse", &structure.inverse_mix)]
            {
                let counts =
                    [cost.branch_number, cost.xor_count as usize, cost.byte_shifts, cost.byte_xors];
                matrices.row(
                    &name,
                    [direction.into()].into_iter().chain(counts.map(|count| count.to_string())),
                );
            }
        }
        reach.row(&name, rounds().chain(first(6, &structure.diffusion)));
        balance.row(&name, rounds().chain(first(6, &structure.balanced_bytes)));
        let is_weakened = attack.rounds < analysis.rounds;
        let version = match is_weakened {
            true => format!("{name} cut from {} rounds to {}", analysis.rounds, attack.rounds),
            false => format!("{name} with {} rounds", attack.rounds),
        };
        let result = match (attack.recovered_key, &attack.obstacle) {
            (true, _) if is_weakened => "breaks only this cut version".into(),
            (true, _) => "breaks it".into(),
            (false, Some(obstacle)) => format!("inconclusive: {obstacle}"),
            (false, None) => "inconclusive".into(),
        };
        attacks.row(version, [attack.chosen_plaintexts.to_string(), result]);
    }
    for table in [margins, matrices, reach, balance, avalanche, attacks] {
        document.table(table);
    }
    let is_cut_short = |analysis: &Analysis| {
        analysis.structure.as_ref().is_some_and(|found| found.attack.rounds < analysis.rounds)
    };
    if analyses.iter().any(is_cut_short) {
        document.text("The Square attack is run on at most four rounds here. Published extensions of it reach further.");
    }
    if analyses.iter().any(|analysis| analysis.structure.is_none()) {
        document.text(
            "SEED has no ShiftRows or MixColumns. Only the avalanche of its full rounds applies.",
        );
    }
}

/// Exactly `count` cells.
fn first(count: usize, items: impl IntoIterator<Item: ToString>) -> impl Iterator<Item = String> {
    items
        .into_iter()
        .map(|item| item.to_string())
        .chain(std::iter::repeat(String::new()))
        .take(count)
}
