//! The C header, and the examples that use it.

use crate::languages::Driver;
use crate::tools::{self, AARCH64, ARMV7, PROBES, X86_64};
use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub const CRATE: &str = "crates/blockciphers-ffi";
pub const HEADER: &str = "crates/blockciphers-ffi/include/blockciphers.h";

pub fn header(sh: &Shell, check: bool) -> Result<()> {
    let source = |path| sh.current_dir().join(CRATE).join(path);
    let config =
        cbindgen::Config::from_file(source("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let names = cmd!(sh, "cargo run --quiet --locked {PROBES...} --bin=names").read()?;
    let builder =
        cbindgen::Builder::new().with_config(config).with_after_include(format!("\n{names}"));
    let mut text = Vec::new();
    [
        "src/status.rs",
        "src/context.rs",
        "src/batch.rs",
        "src/stream.rs",
        "src/cmac.rs",
        "src/file.rs",
        "src/file_job.rs",
        "src/whole_file.rs",
    ]
    .into_iter()
    .fold(builder, |builder, path| builder.with_src(source(path)))
    .generate()?
    .write(&mut text);
    tools::write_or_check(sh, HEADER, &String::from_utf8(text)?, check, "header")
}

/// The functions that the header declares.
pub fn functions(sh: &Shell) -> Result<Vec<String>> {
    let declaration = regex_lite::Regex::new(r"(blockciphers_\w+)\(")?;
    Ok(declaration.captures_iter(&sh.read_file(HEADER)?).map(|found| found[1].to_owned()).collect())
}

/// The C compiler's arguments for a program that includes our header.
fn compiling(source: &str) -> [String; 6] {
    ["-Wall", "-Wextra", "-Wpedantic", "-Werror", &format!("-I{CRATE}/include"), source]
        .map(String::from)
}

pub fn example(name: &str) -> [String; 6] {
    compiling(&format!("{CRATE}/examples/{name}.c"))
}

pub fn test(sh: &Shell) -> Result<()> {
    let (program, nm) = (sh.create_dir("target")?.join("c-example"), tools::llvm(sh, "nm")?);
    for (linux, cpu, backend) in [
        (X86_64, "max,-vaes", "aesni"),
        (AARCH64, "cortex-a53", "armv8"),
        (ARMV7, "cortex-a9", "neon"),
    ] {
        let (gcc, library) = (linux.gcc(sh)?, tools::static_library(sh, linux.target)?);
        for example in &["example", "pieces"].map(example) {
            cmd!(sh, "{gcc} -std=c99 {example...} {library} -Wl,--gc-sections -o {program}")
                .run()?;
            ensure!(
                linux.qemu(sh, cpu)?.arg(&program).read()? == backend,
                "the example did not run on {backend}"
            );
            if linux.target == X86_64.target {
                cmd!(sh, "{program}").run()?;
                let compiler = tools::tool(sh, "c++", "g++")?;
                cmd!(sh, "{compiler} -std=c++11 -xc++ {example...} -xnone {library} -o {program}")
                    .arg("-Wl,--gc-sections")
                    .run()?;
                cmd!(sh, "{program}").run()?;
            }
            let symbols = cmd!(sh, "{nm} {program}").read()?;
            let of_files = ["blockciphers_file", "argon2", "sha2", "unicode", "posix_memalign"];
            ensure!(
                !of_files.iter().any(|name| symbols.contains(name)),
                "it links the code for files"
            );
        }
        let example = &example("file");
        cmd!(sh, "{gcc} -std=c99 {example...} {library} -Wl,--gc-sections -o {program}").run()?;
        ensure!(
            cmd!(sh, "{nm} {program}").read()?.contains("argon2"),
            "the check for the code for files is blind"
        );
        exchange_files(sh, || Ok(linux.qemu(sh, cpu)?.arg(&program)))?;
    }
    Ok(())
}

pub fn driver(sh: &Shell) -> Result<Driver> {
    let (library, source) =
        (tools::static_library(sh, X86_64.target)?, compiling("xtask/drivers/drive.c"));
    let program = sh.current_dir().join("target/c-driver");
    cmd!(sh, "cc {source...} {library} -o {program}").run()?;
    Ok(vec![program.into()])
}

/// Sends a file from the example to the command, and back. Their passwords are in different Unicode forms.
fn exchange_files<'a>(sh: &'a Shell, example: impl Fn() -> Result<Cmd<'a>>) -> Result<()> {
    let (costbench, password) = (tools::costbench(sh)?, "target/c-password");
    sh.write_file(password, "caf\u{e9}")?;
    let data: Vec<_> = (0..1_200_000).map(|i| (i % 251) as u8).collect();
    let mut bytes = data.clone();
    for (step, verb) in ["encrypt", "decrypt", "encrypt", "decrypt"].into_iter().enumerate() {
        let command = match step {
            0 | 3 => example()?.args([verb, "cafe\u{301}"]),
            _ => cmd!(sh, "{costbench} {verb} - -o - --password-file {password}"),
        };
        bytes = command.stdin(bytes).output()?.stdout;
    }
    ensure!(bytes == data, "a file changed on its way between C and the command");
    Ok(())
}
