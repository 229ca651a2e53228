//! The cycles that a small aarch64 core would take for a list of executed instructions.
//!
//! A Cortex-A53 or A55 issues instructions in order, at most two in a cycle, and each waits until its inputs are
//! ready. That is simple enough to follow one instruction at a time. The latencies and pairing rules are those of
//! SLOTHY's Cortex-A55 model (Abdulrahman, Becker, Kannwischer and Klein, 2023). **Nothing here is fitted to this
//! library's code.** There are no caches and no wrong branches.

use crate::tools;
use anyhow::{Result, ensure};
use regex_lite::Regex;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;
use xshell::{Shell, cmd};

/// What an instruction can wait for: 32 integer registers, 32 vector ones, the flags, and two slow units.
type Resource = usize;
const STACK_POINTER: Resource = 31;
const FIRST_VECTOR: Resource = 32;
const FLAGS: Resource = 64;
const MEMORY_PORT: Resource = 65;
const MULTIPLIER: Resource = 66;

#[derive(Clone, Copy, Default, PartialEq)]
enum Unit {
    #[default]
    Integer,
    Multiplier,
    Vector,
    Memory,
    Branch,
}

#[derive(Default)]
struct Instruction {
    name: String,
    unit: Unit,
    reads: Vec<Resource>,
    /// Each result, and the cycles until it can be read.
    writes: Vec<(Resource, u64)>,
    /// The cycles after its first in which nothing else issues.
    stall: u64,
    /// Whether it can only be the first of a pair, as every 128-bit operation can.
    goes_first: bool,
}

/// The registers that some operands name, in order.
fn registers(operands: &str) -> Vec<Resource> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(?:([xw])|[vqdshb])(\d+)\b|\bsp\b").expect("it is valid"));
    let resource =
        |name: regex_lite::Captures| match name.get(2).and_then(|n| n.as_str().parse().ok()) {
            Some(number) if name.get(1).is_some() => number,
            Some(number) => FIRST_VECTOR + number,
            None => STACK_POINTER,
        };
    NAME.captures_iter(operands).map(resource).collect()
}

impl Instruction {
    fn parse(line: &str) -> Self {
        let (name, operands) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (used, is_one_of) =
            (registers(operands), |names: &str| names.split(' ').any(|n| n == name));
        let is_wide =
            [".16b", ".8h", ".4s", ".2d", ".1q"].iter().any(|lanes| operands.contains(lanes))
                || operands.starts_with('q');
        let timing = if (name.starts_with("ld") || name.starts_with("st")) && operands.contains('[')
        {
            Self::memory(name, operands, is_wide)
        } else if is_one_of("b bl br blr ret cbz cbnz tbz tbnz") || name.starts_with("b.") {
            Self { unit: Unit::Branch, ..Self::default() }
        } else if is_one_of("cmp cmn tst ccmp ccmn") {
            Self { reads: used, writes: vec![(FLAGS, 1)], ..Self::default() }
        } else if let [destination, sources @ ..] = &used[..] {
            let sets_one_lane = operands.split(',').next().is_some_and(|first| first.contains('['));
            let accumulates =
                is_one_of("aese aesd sri sli bsl bit bif tbx umlal umlal2 usra movk bfi bfxil");
            let reads = if accumulates || sets_one_lane { used.clone() } else { sources.to_vec() };
            let timing = match used.iter().any(|&register| register >= FIRST_VECTOR) {
                true => Self::vector(name, operands, *destination, is_wide),
                false => Self::integer(name, operands, *destination),
            };
            Self { reads: [reads, timing.reads].concat(), ..timing }
        } else {
            Self::default()
        };
        Self { name: name.into(), ..timing }
    }

    /// The port loads 8 bytes in a cycle, and stores 16.
    fn memory(name: &str, operands: &str, is_wide: bool) -> Self {
        let (data, address) = operands.split_at(operands.rfind('[').unwrap_or(0));
        let (loads, moved, mut reads) =
            (name.starts_with("ld"), registers(data), registers(address));
        let each = if is_wide {
            16
        } else if data.starts_with('w') {
            4
        } else {
            8
        };
        let interleaves = u64::from(["ld2", "ld3", "ld4"].contains(&name));
        let cycles = (moved.len() as u64 * each / if loads { 8 } else { 16 }).max(1) + interleaves;
        let mut writes = vec![(MEMORY_PORT, cycles)];
        if address.contains("]!") || address.contains("],") {
            writes.push((reads[0], 1));
        }
        match loads {
            true => writes.extend(moved.iter().map(|&register| (register, cycles + 2))),
            false => reads.extend(moved),
        }
        reads.push(MEMORY_PORT);
        Self {
            unit: Unit::Memory,
            reads,
            writes,
            stall: cycles - 1,
            goes_first: cycles > 1,
            ..Self::default()
        }
    }

    fn vector(name: &str, operands: &str, destination: Resource, is_wide: bool) -> Self {
        // A look-up takes a cycle for each register of its table.
        let cycles =
            if let "tbl" | "tbx" = name { registers(operands).len() as u64 - 2 } else { 1 };
        let latency = match name {
            "eor" | "and" | "orr" | "bic" | "orn" | "mvn" | "movi" | "not" => 1,
            "mov" if !operands.contains('[') => 1,
            "umlal" | "umlal2" | "umull" | "umull2" | "mul" => 4,
            "usra" | "dup" | "fmov" | "addp" => 3,
            "pmull" | "pmull2" if operands.contains(".8h") => 3,
            _ => cycles + 1,
        };
        let (writes, goes_first) = (vec![(destination, latency)], is_wide || cycles > 1);
        Self { unit: Unit::Vector, writes, stall: cycles - 1, goes_first, ..Self::default() }
    }

    fn integer(name: &str, operands: &str, destination: Resource) -> Self {
        let (latency, busy) = match name {
            "umulh" => (6, 4),
            "mul" | "madd" | "msub" | "umull" | "umaddl" => {
                (4, if operands.contains('w') { 1 } else { 3 })
            }
            _ => {
                let sets_flags = ["adds", "subs", "ands", "adcs", "sbcs"].contains(&name);
                let reads_flags =
                    ["adc", "sbc", "cs", "cin"].iter().any(|start| name.starts_with(start));
                let writes = [(destination, 1)].into_iter().chain(sets_flags.then_some((FLAGS, 1)));
                let reads = reads_flags.then_some(FLAGS).into_iter().collect();
                return Self { reads, writes: writes.collect(), ..Self::default() };
            }
        };
        let writes = vec![(destination, latency), (MULTIPLIER, busy)];
        Self { unit: Unit::Multiplier, reads: vec![MULTIPLIER], writes, ..Self::default() }
    }

    fn can_follow(&self, first: &Self) -> bool {
        let unit_is_taken = self.unit == first.unit
            && (first.goes_first || !matches!(self.unit, Unit::Integer | Unit::Vector));
        !self.goes_first && !unit_is_taken
    }

    /// AES's mixing costs nothing right after the rest of its round, on the same register.
    fn fuses_with(&self, previous: &Self) -> bool {
        matches!((&*previous.name, &*self.name), ("aese", "aesmc") | ("aesd", "aesimc"))
            && self.reads == [previous.writes[0].0]
            && self.writes[0].0 == previous.writes[0].0
    }
}

fn cycles<'a>(executed: impl Iterator<Item = &'a Instruction>) -> u64 {
    let (mut ready, mut next_cycle) = ([0; MULTIPLIER + 1], 0);
    let (mut previous, mut has_free_slot): (Option<&Instruction>, _) = (None, false);
    for instruction in executed {
        let before = previous.replace(instruction);
        if before.is_some_and(|before| instruction.fuses_with(before)) {
            has_free_slot = false;
            continue;
        }
        let earliest = instruction.reads.iter().map(|&resource| ready[resource]).max().unwrap_or(0);
        let is_second = has_free_slot
            && earliest < next_cycle
            && before.is_some_and(|before| instruction.can_follow(before));
        let issued = if is_second { next_cycle - 1 } else { next_cycle.max(earliest) };
        (next_cycle, has_free_slot) = (issued + 1 + instruction.stall, !is_second);
        for &(resource, latency) in &instruction.writes {
            ready[resource] = issued + latency;
        }
    }
    next_cycle
}

/// The cycles of each run in a trace, which is instruction words with a zero after each run.
pub fn cycles_of_runs(sh: &Shell, trace: &[u8]) -> Result<Vec<u64>> {
    let (trace, llvm_mc) = (trace.as_chunks::<4>().0, tools::llvm(sh, "mc")?);
    let words: BTreeSet<_> = trace.iter().filter(|word| **word != [0; 4]).collect();
    let bytes: String =
        words.iter().map(|word| word.map(|byte| format!("{byte} ")).concat() + "\n").collect();
    let listing =
        cmd!(sh, "{llvm_mc} --disassemble -triple=aarch64 -mattr=+all").stdin(bytes).read()?;
    let lines = listing.lines().filter_map(|line| line.split("//").next()).map(str::trim);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with('.')).collect();
    ensure!(lines.len() == words.len(), "some instructions could not be read");
    let known: HashMap<_, _> =
        words.into_iter().zip(lines.into_iter().map(Instruction::parse)).collect();
    let runs = trace.split_inclusive(|word| *word == [0; 4]);
    Ok(runs.map(|run| cycles(run.iter().filter_map(|word| known.get(word)))).collect())
}

#[cfg(test)]
mod tests {
    fn cycles(program: &str) -> u64 {
        let program: Vec<_> = program.split("; ").map(super::Instruction::parse).collect();
        super::cycles(program.iter())
    }

    #[test]
    fn instructions_pair_fuse_and_wait() {
        assert_eq!(cycles("add x0, x1, x2; add x3, x1, x2"), 1);
        assert_eq!(cycles("add x0, x1, x2; add x3, x0, x2"), 2);
        assert_eq!(cycles("eor v0.16b, v1.16b, v2.16b; add x3, x1, x2"), 1);
        assert_eq!(cycles("eor v0.16b, v1.16b, v2.16b; eor v3.16b, v1.16b, v2.16b"), 2);
        assert_eq!(cycles("ldr q0, [x1]; eor v3.16b, v0.16b, v2.16b"), 5);
        assert_eq!(cycles("aese v0.16b, v1.16b; aesmc v0.16b, v0.16b"), 1);
        assert_eq!(cycles("aese v0.16b, v1.16b; aesmc v2.16b, v0.16b"), 3);
    }
}
