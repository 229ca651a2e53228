//! Every paper, with the rows that one run of costbench cannot give: Java's, and a 32-bit build's.

use crate::java;
use crate::tools::{self, I686};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(sh: &Shell, full: bool) -> Result<()> {
    let (build, full) = (["--release", "--package=costbench"], full.then_some("--full"));
    // Both are built first, so that no compiler runs beside a measurement.
    I686.cargo(sh, "build")?
        .args(build)
        .arg("--config=build.rustflags=['-Ctarget-feature=+crt-static']")
        .run()?;
    cmd!(sh, "cargo build --quiet --locked {build...}").run()?;
    let (narrow, wide) =
        (format!("target/{}/release/costbench", I686.target), "target/release/costbench");
    let (jvm, folder) = (java::paper_rows(sh)?, tools::empty_folder(sh, "target/papers")?);
    let records = &["32-bit.json", "64-bit.json"].map(|name| folder.join(name));
    cmd!(sh, "{narrow} reproduce aes512 {full...} --output").arg(&records[0]).run()?;
    cmd!(sh, "{wide} reproduce {full...} --jvm {jvm} --output").arg(&records[1]).run()?;
    for name in ["report.txt", "report.html"] {
        cmd!(sh, "{wide} report {records...} --output {folder}/{name}").run()?;
    }
    println!(
        "{}\nThis is {}/report.txt, and report.html has the charts",
        sh.read_file(folder.join("report.txt"))?,
        folder.display()
    );
    Ok(())
}
