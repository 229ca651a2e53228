//! The tests as Windows programs, under Wine.

use crate::tools;
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Rust's std takes its random numbers from a library that Wine has only from version 9.
const RANDOM: &str = "int SystemFunction036(void *, unsigned long);\n\
    __declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long len) { return SystemFunction036(bytes, len) & 1; }";

pub fn test(sh: &Shell) -> Result<()> {
    let wine = tools::tool(sh, "wine", "wine wine64")?;
    let gcc = tools::tool(sh, "x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64")?;
    let prefix = sh.create_dir("target/wine")?;
    sh.set_var("WINEPREFIX", &prefix);
    sh.set_var("WINEDEBUG", "-all");
    sh.set_var("WINEDLLOVERRIDES", "mscoree,mshtml=");
    cmd!(sh, "{wine} winecfg -v win10").run()?;
    let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !library.exists() {
        cmd!(sh, "{gcc} -shared -xc - -ladvapi32 -o {library}").stdin(RANDOM).run()?;
    }
    let packages = ["blockciphers", "blockciphers-file", "blockciphers-ffi", "costbench"];
    // The output goes through a pipe, because Wine cannot tell a program which Unix file it was given.
    let output = tools::cargo(sh, "test", TARGET)?
        .args(packages.map(|name| format!("--package={name}")))
        // The broken descriptions start a compiler, which here is not a Windows program.
        .args(["--tests", "--no-fail-fast", "--", "--skip=broken_descriptions"])
        .env(tools::target_setting(TARGET, "LINKER"), gcc)
        .env(tools::target_setting(TARGET, "RUNNER"), wine)
        .ignore_status()
        .output()?;
    println!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    ensure!(output.status.success(), "the tests failed under Wine");
    Ok(())
}
