//! Claims with their verdicts.

use crate::document::{Table, figure};
use crate::record::{Claim, Verdict};
use std::collections::{HashMap, HashSet};

/// Each claim on the paper's code and on the best code, in order. Of several runs, the last counts.
fn pairs<'a>(claims: &[&'a Claim]) -> Vec<[Option<&'a Claim>; 2]> {
    let (mut pairs, mut rows) = (Vec::new(), HashMap::new());
    for &claim in claims {
        let row = *rows.entry((&claim.claim, &claim.device)).or_insert_with(|| {
            pairs.push([None; 2]);
            pairs.len() - 1
        });
        pairs[row][usize::from(claim.backend == "auto")] = Some(claim);
    }
    pairs
}

fn is_decided(claim: &Claim) -> bool {
    !matches!(claim.verdict, Verdict::NotMeasurable | Verdict::NotApplicable)
}

/// A row for each claim that was measured. The best code has no column if the claims are about a technique.
pub fn table(title: &str, claims: &[&Claim], is_about_technique: bool) -> Table {
    let columns =
        ["Holds if", "Paper's code", "Paper's code: ratio", "Best code", "Best code: ratio"];
    let (kinds, title) = match is_about_technique {
        true => (1, format!("{title}. The best code does not use these techniques")),
        false => (2, title.into()),
    };
    let mut table = Table::new(title, "Claim", &columns[..1 + 2 * kinds]);
    for pair in pairs(claims) {
        let is_shown = |claim: &&Claim| {
            is_decided(claim) || claim.verdict == Verdict::NotApplicable && claim.backend != "auto"
        };
        let Some(first) = pair.into_iter().flatten().find(is_shown) else { continue };
        let cells = pair[..kinds].iter().flat_map(|claim| match claim {
            Some(claim) if claim.verdict == Verdict::NotApplicable => {
                ["no lead to judge".into(), String::new()]
            }
            Some(claim) => [
                claim.verdict.to_string(),
                claim.ratio.map_or(String::new(), |[ratio, ..]| figure(ratio)),
            ],
            None => [String::new(), String::new()],
        });
        table.row(&first.claim, [first.test.clone()].into_iter().chain(cells));
    }
    table
}

/// What each verdict rests on.
pub fn evidence(claims: &[&Claim]) -> Table {
    let mut table =
        Table::new("The evidence", "Claim", ["Code", "Found", "Deciding ratio", "Low", "High"]);
    for claim in claims.iter().filter(|claim| is_decided(claim)) {
        let code = if claim.backend == "auto" { "best" } else { "paper's" };
        let ratios = claim.ratio.map_or([None; 3], |ratios| ratios.map(Some)).map(figure);
        table.row(&claim.claim, [code.into(), claim.evidence.clone()].into_iter().chain(ratios));
    }
    table
}

/// The verdicts that rest on something other than a ratio.
pub fn reasons(claims: &[&Claim]) -> Vec<String> {
    let mut seen = HashSet::new();
    // The first records have their ratios only as text.
    let has_ratio = |claim: &Claim| {
        claim.ratio.is_some()
            || claim.evidence.split(' ').next().is_some_and(|word| word.contains('.'))
    };
    let bare = claims
        .iter()
        .filter(|claim| is_decided(claim) && !has_ratio(claim) && seen.insert(&claim.claim));
    bare.map(|Claim { claim, verdict, evidence, .. }| format!("“{claim}” {verdict}: {evidence}."))
        .collect()
}

/// One paragraph for the claims that were not measured, with what would measure them.
pub fn unmeasured(claims: &[&Claim]) -> String {
    let mut groups: Vec<(&str, Vec<String>)> = Vec::new();
    let mut seen = HashSet::new();
    for claim in pairs(claims).into_iter().filter_map(|[papers, _]| papers) {
        if claim.verdict == Verdict::NotMeasurable && seen.insert(&claim.claim) {
            let quoted = format!("“{}”", claim.claim);
            match groups.last_mut().filter(|(need, _)| *need == claim.evidence) {
                Some((_, group)) => group.push(quoted),
                None => groups.push((&claim.evidence, vec![quoted])),
            }
        }
    }
    let parts: Vec<_> =
        groups.iter().map(|(need, group)| format!("{} ({need})", group.join(" and "))).collect();
    if parts.is_empty() { String::new() } else { format!("Not measured: {}.", parts.join("; ")) }
}
