//! Compiles the generic kernels for 32-bit ARM, where their intrinsics are unstable, and keeps the
//! assembly so that stable Rust can use it.

use crate::tools::{self, ARMV7};
use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};
use xshell::{Shell, cmd};

const FOLDER: &str = "crates/blockciphers/src/arch/arm/armv7";

const FLAGS: &[&str] = &[
    "--cfg=blockciphers_emit_armv7",
    "-Awarnings",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Ctarget-feature=+neon,+d32,+v8,+aes,+fuse-aes",
    // The rest keep each kernel self-contained.
    "-Zmerge-functions=disabled",
    "-Cjump-tables=no",
    "-Cllvm-args=-max-store-memcpy=32",
    "-Cllvm-args=-max-store-memmove=32",
];

/// A kernel that clears a buffer gets its own `memset`, because that name differs between systems.
const MEMSET: &str = ".Lmemset:
\tvdup.8\tq8, r1
\tmov\tr3, r0
.Lvectors:
\tsubs\tr2, r2, #16
\tblo\t.Ltail
\tvst1.8\t{d16, d17}, [r3]!
\tb\t.Lvectors
.Ltail:
\tadd\tr2, r2, #16
.Lbytes:
\tsubs\tr2, r2, #1
\tbxlo\tlr
\tstrb\tr1, [r3], #1
\tb\t.Lbytes
";

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let (version, stamp) = (cmd!(sh, "rustc -V").read()? + "\n", format!("{FOLDER}/compiler.txt"));
    if check && sh.read_file(&stamp)? != version {
        println!("NOT CHECKED: the assembly can be compared only under {}", sh.read_file(&stamp)?);
        return Ok(());
    }
    let listing = sh.create_dir("target/armv7")?.join("kernels.s");
    (tools::cargo(sh, "rustc", ARMV7.target)?
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_INCREMENTAL", "0"))
    .args([
        "--package=blockciphers",
        "--release",
        "--features=research",
        "--target-dir=target/armv7",
        "--",
    ])
    .args(FLAGS)
    .arg(format!("--emit=asm={}", listing.display()))
    .quiet()
    .run()?;
    if !check {
        sh.remove_path(FOLDER)?;
    }
    let (listing, mut count) = (sh.read_file(listing)?, 0);
    for function in listing.split("\nkernel.").skip(1) {
        let (name, rest) = function.split_once(":\n").context("a kernel has no label")?;
        let body = rest.split(".Lfunc_end").next().unwrap_or(rest);
        let text = standalone(body, &listing).with_context(|| format!("in {name}"))?;
        tools::write_or_check(
            sh,
            &format!("{FOLDER}/{}.s", name.replace('.', "/")),
            &text,
            check,
            "armv7",
        )?;
        count += 1;
    }
    ensure!(count > 0, "the compiler emitted no kernel");
    println!("{count} kernels are current");
    tools::write_or_check(sh, &stamp, &version, check, "armv7")
}

/// Makes a function that refers to nothing outside itself, and assembles for ELF and Mach-O alike.
fn standalone(body: &str, listing: &str) -> Result<String> {
    let pattern = |text| Regex::new(text).expect("a valid pattern");
    // Failed bounds checks become traps, and the source locations that they would report go.
    let mut body =
        pattern(r"\tbl\t\S*(panic|_fail)\S*").replace_all(body, "\tudf\t#0").into_owned();
    for found in pattern(r"(\.LCPI\w+):\n\t\.long\t(\.Lanon[\w.]+)\S*-\((\.LPC\w+)\+8\)\n")
        .captures_iter(&body.clone())
    {
        let (pool, user) = (&found[1], format!("{}:\n", &found[3]));
        if !only_traps(&body, &user) {
            // A real table, which moves in behind the code.
            let label = format!("\n{}:\n", &found[2]);
            if !body.contains(&label) {
                let table =
                    listing.split_once(&label).and_then(|(_, rest)| rest.split_once("\t.size"));
                body += &format!(
                    "\t.p2align\t4{label}{}\t.p2align\t2\n",
                    table.context("a table is missing")?.0
                );
            }
            continue;
        }
        let uses = Regex::new(&format!(r"\tldr\t\w+, {pool}\n|{user}.*\n"))?;
        body = uses.replace_all(&body.replace(&found[0], ""), "").into_owned();
    }
    let unwinding = pattern(r"(?m)^\t(\.(fnstart|save|vsave|pad|setfp|cantunwind)\b.*|@.*)\n");
    let body = unwinding.replace_all(&body, "");
    let outside =
        pattern(r"\tblx?\t(?:[^m]|mem[^s]).*|\.long\t[_a-zA-Z].*|\tb\t[_a-zA-Z].*").find(&body);
    ensure!(outside.is_none(), "it refers to something else: {outside:?}");

    let body = if body.contains("\tmemset") {
        body.replace("\tmemset", "\t.Lmemset") + MEMSET
    } else {
        body.into()
    };

    // Numeric labels are local in both formats.
    let definitions: Vec<_> = pattern(r"(?m)^(\.L[\w.]+):")
        .captures_iter(&body)
        .filter_map(|found| found.get(1))
        .collect();
    let numbered = pattern(r"\.L[\w.]+").replace_all(&body, |found: &Captures| {
        let (index, here) = (
            definitions.iter().position(|label| label.as_str() == &found[0]),
            found.get(0).map(|m| m.start()),
        );
        let Some(index) = index else { return found[0].to_owned() };
        let direction =
            ["f", "", "b"][(here.cmp(&Some(definitions[index].start())) as i8 + 1) as usize];
        // From 2, because 0b and 1b could be read as binary numbers.
        format!("{}{direction}", index + 2)
    });
    ensure!(!numbered.contains(".L"), "it uses a label from elsewhere");
    Ok(format!(
        "@ Generated by `cargo xtask armv7` from the kernels in Rust. Do not edit.\n{numbered}"
    ))
}

/// Whether the code after `start` goes straight to a trap, without reading memory through a pointer.
fn only_traps(body: &str, start: &str) -> bool {
    for line in body.split_once(start).map_or("", |(_, after)| after).lines().map(str::trim) {
        match line.split_once('\t') {
            Some(("udf", _)) => return true,
            Some(("b", label)) => return only_traps(body, &format!("{label}:\n")),
            Some(("pop" | "bx", _)) => return false,
            // A conditional branch or return can lead anywhere.
            Some((_, operands)) if operands.starts_with(".LBB") || operands.contains("pc}") => {
                return false;
            }
            Some((_, operands))
                if operands.contains('[')
                    && !operands.contains("[sp")
                    && !operands.contains("[r11") =>
            {
                return false;
            }
            _ => {}
        }
    }
    false
}
