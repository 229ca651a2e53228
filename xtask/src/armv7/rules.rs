//! What the assembly must not contain, although it would compute the right result under emulation.

use anyhow::{Result, ensure};
use regex_lite::Regex;

/// Half of the 32 KiB instruction cache of a Cortex-A7, A9 or A53.
const MAX_INSTRUCTIONS: usize = 4096;

pub fn check(name: &str, text: &str) -> Result<()> {
    let find = |pattern: &str| Regex::new(pattern).expect("a valid pattern").find(text);
    // Erratum 1742098: a Cortex-A57 or A72 may corrupt an AES input that was last written in part.
    if find(r"\taes[ed]\.").is_some() {
        let partial = find(r"\tv(mov|ld[1-4])\S*\t\{?d\d+\[\d\].*|\tv[a-z]+\S*\ts\d+,.*");
        ensure!(partial.is_none(), "a lane is written beside AES instructions: {partial:?}");
    }
    let lines: Vec<Vec<_>> =
        text.lines().map(|line| line.split(['\t', ',', ' ']).collect()).collect();
    for pair in lines.windows(2) {
        if let [_, "aesmc.8", to, _, from] = pair[1][..] {
            let fuses = to == from && pair[0].starts_with(&["", "aese.8", to]);
            ensure!(fuses, "cores cannot fuse {pair:?}");
        }
    }
    // The compiler was told of ARMv8 for the sake of the other folder.
    if name.starts_with("neon/") {
        let newer = find(r"\t(aes|sha|[su]div|lda|stl|vsel|vrint|vm..nm|vmull\.p64|crc32).*");
        ensure!(newer.is_none(), "ARMv7 does not have {newer:?}");
    }
    let is_instruction = |line: &&str| line.starts_with('\t') && !line.starts_with("\t.");
    let count = text.lines().filter(is_instruction).count();
    ensure!(count <= MAX_INSTRUCTIONS, "{count} instructions would crowd the cache");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn each_rule_refuses_its_own_fault() {
        let aes = "\taese.8\tq0, q1\n";
        assert!(
            check("armv8/a", &format!("\tvmov.32\tr0, d0[1]\n\tvld1.8\t{{d0, d1}}, [r0]\n{aes}"))
                .is_ok()
        );
        for lane in ["vmov.32\td0[1], r0", "vld1.8\t{d0[3]}, [r0]", "vmov\ts1, r0"] {
            assert!(check("armv8/a", &format!("\t{lane}\n{aes}")).is_err(), "{lane}");
            assert!(check("neon/a", &format!("\t{lane}\n")).is_ok());
        }
        assert!(check("armv8/a", &format!("{aes}\taesmc.8\tq0, q0\n")).is_ok());
        assert!(check("armv8/a", &format!("{aes}\taesmc.8\tq1, q0\n")).is_err());
        assert!(check("neon/a", aes).is_err() && check("neon/a", "\tudiv\tr0, r0, r1\n").is_err());
        assert!(check("neon/a", &"\tnop\n".repeat(4097)).is_err());
    }
}
