//! What our libraries may ask of Android, and stand-ins that let them link without the NDK.

use super::LLD;
use crate::tools;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

// Every name here is in API level 21, by the `introduced` tags in bionic's `libc.map.txt`, `libm.map.txt` and
// `libdl.map.txt`. Look there before you add one.
const LIBC: &str = "abort";
const LIBM: &str = "pow";
const LIBDL: &str = "dl_iterate_phdr dlclose dlerror dlopen dlsym";

/// Rust's std names these for backtraces, which a library that aborts never takes.
const UNWINDER: &str =
    "_Unwind_Backtrace _Unwind_FindEnclosingFunction _Unwind_GetCFA _Unwind_GetIP";

/// A folder of libraries that only name the imports, to link against. Only the unwinder's empty functions are shipped.
pub fn stand_ins(sh: &Shell, target: &str) -> Result<PathBuf> {
    let folder = sh.create_dir(format!("target/android/{target}"))?;
    let rustc = |names: &str| {
        let function = |name| format!("#[no_mangle] extern \"C\" fn {name}() -> usize {{ 0 }}\n");
        let handler = "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
        let functions: String = names.split_whitespace().map(function).collect();
        cmd!(sh, "rustc - --target={target} -O -Cpanic=abort -Awarnings")
            .stdin(format!("#![no_std]\n{handler}\n{functions}"))
            .quiet()
    };
    for (name, functions) in [("libc.so", LIBC), ("libm.so", LIBM), ("libdl.so", LIBDL)] {
        let flags = ["--crate-type=cdylib", &format!("-Clink-arg=-soname={name}"), "-o"];
        rustc(functions).args(LLD).args(flags).arg(folder.join(name)).run()?;
    }
    rustc(UNWINDER)
        .args(["--crate-type=staticlib", "-Clto", "-o"])
        .arg(folder.join("libunwind.a"))
        .run()?;
    // An empty file is an empty linker script.
    sh.write_file(folder.join("liblog.so"), "")?;
    Ok(folder)
}

/// A weak import may be missing, so it may be newer.
pub fn check(sh: &Shell, library: &Path) -> Result<()> {
    let nm = tools::llvm(sh, "nm")?;
    let imported =
        cmd!(sh, "{nm} --dynamic --undefined-only --no-weak --just-symbol-name {library}")
            .read()?;
    // The NDK's start-up files add imports of their own, with reserved names.
    let is_allowed = |name: &&str| {
        let name = name.split('@').next().unwrap_or(name);
        [LIBC, LIBM, LIBDL]
            .iter()
            .flat_map(|names| names.split_whitespace())
            .any(|known| known == name)
            || name.starts_with("__cxa_")
    };
    let newer: Vec<_> = imported.lines().filter(|name| !is_allowed(name)).collect();
    ensure!(
        !imported.is_empty() && newer.is_empty(),
        "it imports {newer:?}, which API level 21 may lack"
    );
    Ok(())
}
