//! What can be learned of the Android libraries without Android.

use super::{API_LEVEL, Abi, imports};
use crate::tools::{self, Linux};
use crate::{c_interface, java};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

pub fn classes(sh: &Shell, jar: &Path) -> Result<()> {
    let (java, dex) = (java::jdk(sh, "java")?, tools::empty_folder(sh, "target/android/dex")?);
    let r8 = std::env::join_paths(java::maven::fetch(sh, java::R8)?)?;
    let platform = &java::maven::fetch(sh, java::CORE_CLASSES)?[0];
    let d8 = ["com.android.tools.r8.D8", "--min-api", API_LEVEL];
    cmd!(sh, "{java} -cp {r8} {d8...} --lib {platform} --output {dex} {jar}").run()?;
    ensure!(dex.join("classes.dex").is_file(), "D8 wrote nothing");
    Ok(())
}

impl Abi {
    /// What Android's loader asks of any library.
    pub fn check_loadable(&self, sh: &Shell, library: &Path) -> Result<()> {
        let readelf = tools::llvm(sh, "readelf")?;
        let headers =
            cmd!(sh, "{readelf} --file-header --segments --dynamic --wide {library}").read()?;
        let lines = || headers.lines().map(str::trim);
        ensure!(
            lines().any(|line| line.starts_with("Machine:") && line.ends_with(self.machine)),
            "wrong architecture"
        );
        let segments: Vec<_> = lines().filter(|line| line.starts_with("LOAD")).collect();
        ensure!(
            !segments.is_empty() && segments.iter().all(|line| line.ends_with(" 0x4000")),
            "not aligned to 16 KB"
        );
        ensure!(!headers.contains("TEXTREL"), "it has text relocations");
        imports::check(sh, library)
    }

    pub(super) fn check_library(&self, sh: &Shell, library: &Path) -> Result<()> {
        self.check_loadable(sh, library)?;
        let [nm, objdump] = [tools::llvm(sh, "nm")?, tools::llvm(sh, "objdump")?];
        let exported =
            cmd!(sh, "{nm} --dynamic --just-symbol-name --defined-only {library}").read()?;
        let java = sh.read_file(format!("{}/src/blockciphers/Native.java", java::FOLDER))?;
        let mut expected = c_interface::functions(sh)?;
        let natives = regex_lite::Regex::new(r"static native \w+ (\w+)")?;
        expected.extend(
            natives
                .captures_iter(&java)
                .map(|found| format!("Java_blockciphers_Native_{}", &found[1])),
        );
        expected.sort();
        ensure!(exported.lines().eq(&expected), "it exports {exported}");

        let flags: &[_] =
            if self.machine == "ARM" { &["--triple=armv8a", "--mattr=+neon,+aes"] } else { &[] };
        let listing = cmd!(sh, "{objdump} --disassemble {flags...} {library}").read()?;
        for instruction in self.instructions {
            ensure!(
                listing.contains(&format!("\t{instruction}\t")),
                "it has no {instruction} instruction"
            );
        }
        let len = library.metadata()?.len();
        println!("{}: {} KiB", self.name, len >> 10);
        ensure!(len < self.limit_kib << 10, "it is over {} KiB", self.limit_kib);
        match self.linux {
            Some([_, loader]) if self.ndk_linker(sh)?.is_none() => run_example(sh, loader, library),
            _ => {
                println!("{}: inspected, but not run", self.name);
                Ok(())
            }
        }
    }
}

/// Runs the C example on the library under qemu. glibc serves all its imports but two.
fn run_example(sh: &Shell, linux: Linux, library: &Path) -> Result<()> {
    let (gcc, folder, example) = (
        linux.gcc(sh)?,
        tools::empty_folder(sh, "target/android/run")?,
        c_interface::example("example"),
    );
    sh.copy_file(library, &folder)?;
    cmd!(sh, "{gcc} {example...} {library} -Wl,--allow-shlib-undefined -o {folder}/example")
        .ignore_stderr()
        .run()?;
    let bionic = "int *__errno_location(void); int *__errno(void) { return __errno_location(); } \
        int __system_property_get(const char *name, char *value) { return *value = 0; }";
    cmd!(sh, "{gcc} -shared -fPIC -xc - -o {folder}/libc.so").stdin(bionic).run()?;
    for name in ["libm.so", "libdl.so"] {
        sh.copy_file(folder.join("libc.so"), folder.join(name))?;
    }
    let qemu =
        linux.qemu(sh, "max")?.arg("-E").arg(format!("LD_LIBRARY_PATH={}", folder.display()));
    ensure!(
        qemu.arg(folder.join("example")).read()? == "armv8",
        "it did not use the AES instructions"
    );
    Ok(())
}
