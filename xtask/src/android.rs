//! The AAR and costbench for Android, with or without the NDK.

use crate::tools::{self, AARCH64, ARMV7, Linux, SOFT_FLOAT_ARM};
use crate::{c_interface, jvm};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const API_LEVEL: &str = "21";
const MAX_LIBRARY_LEN: u64 = 600 << 10;
/// All that the library may ask of the C library.
const IMPORTS: [&str; 7] =
    ["abort", "getauxval", "memcmp", "memcpy", "memmove", "memset", "strlen"];

pub struct Abi {
    pub name: &'static str,
    target: &'static str,
    /// The NDK's name for the target.
    clang: &'static str,
    machine: &'static str,
    instructions: [&'static str; 2],
    /// The Linux target that stands in for executables, and the one that can load the library.
    linux: Option<[Linux; 2]>,
}

pub const ABIS: [Abi; 3] = [
    Abi {
        name: "arm64-v8a",
        target: "aarch64-linux-android",
        clang: "aarch64-linux-android",
        machine: "AArch64",
        instructions: ["aese", "tbl"],
        linux: Some([AARCH64; 2]),
    },
    Abi {
        name: "armeabi-v7a",
        target: "armv7-linux-androideabi",
        clang: "armv7a-linux-androideabi",
        machine: "ARM",
        instructions: ["aese.8", "vtbl.8"],
        linux: Some([ARMV7, SOFT_FLOAT_ARM]),
    },
    Abi {
        name: "x86_64",
        target: "x86_64-linux-android",
        clang: "x86_64-linux-android",
        machine: "Advanced Micro Devices X86-64",
        instructions: ["aesenc", "pshufb"],
        linux: None,
    },
];

pub fn run(sh: &Shell) -> Result<()> {
    let (aar, jar) = (tools::empty_folder(sh, "target/android/aar")?, jvm::jdk(sh, "jar")?);
    for abi in &ABIS {
        let library = sh.create_dir(aar.join("jni").join(abi.name))?.join("libblockciphers.so");
        abi.build_library(sh, &library)?;
        abi.check_library(sh, &library)
            .with_context(|| format!("the {} library is wrong", abi.name))?;
        if abi.linux.is_some() {
            abi.build_costbench(sh)?;
        }
    }
    build_classes(sh, &aar.join("classes.jar"))?;
    for file in ["proguard.txt", "AndroidManifest.xml"] {
        sh.copy_file(format!("{}/{file}", jvm::SOURCES), &aar)?;
    }
    sh.copy_file(c_interface::HEADER, sh.create_dir(aar.join("include"))?)?;
    sh.write_file(aar.join("R.txt"), "")?;
    cmd!(sh, "{jar} --create --no-manifest --file target/dist/blockciphers.aar -C {aar} .")
        .run()?;
    println!("Wrote target/dist/blockciphers.aar, and costbench for both ARM widths beside it");
    Ok(())
}

fn build_classes(sh: &Shell, output: &Path) -> Result<()> {
    let (classes, source) = (tools::empty_folder(sh, "target/android/classes")?, jvm::CLASS);
    let (javac, jar, java) = (jvm::jdk(sh, "javac")?, jvm::jdk(sh, "jar")?, jvm::jdk(sh, "java")?);
    cmd!(sh, "{javac} --release 8 -Xlint:all,-options -Werror -d {classes} {source}").run()?;
    cmd!(sh, "{jar} --create --file {output} -C {classes} .").run()?;
    let (r8, platform) = (
        jvm::jar(sh, "com.android.tools:r8:8.3.37")?,
        jvm::jar(sh, "com.google.android:android:4.1.1.4")?,
    );
    let dex = tools::empty_folder(sh, "target/android/dex")?;
    let d8 = ["com.android.tools.r8.D8", "--min-api", API_LEVEL];
    cmd!(sh, "{java} -cp {r8} {d8...} --lib {platform} --output {dex} {output}").run()?;
    ensure!(dex.join("classes.dex").is_file(), "D8 wrote nothing");
    Ok(())
}

impl Abi {
    fn ndk_linker(&self, sh: &Shell) -> Result<Option<PathBuf>> {
        let Some(ndk) =
            ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"].iter().find_map(|name| sh.var_os(name))
        else {
            return Ok(None);
        };
        let hosts = sh.read_dir(Path::new(&ndk).join("toolchains/llvm/prebuilt"))?;
        let linkers =
            hosts.iter().map(|host| host.join(format!("bin/{}{API_LEVEL}-clang", self.clang)));
        linkers
            .into_iter()
            .find(|linker| linker.is_file())
            .map(Some)
            .context("the NDK has no clang for API level 21")
    }

    fn build_library(&self, sh: &Shell, output: &Path) -> Result<()> {
        let link = [
            "-zmax-page-size=16384",
            "-zdefs",
            "--hash-style=both",
            "--icf=all",
            "-soname=libblockciphers.so",
        ];
        let cargo = tools::ffi_library(sh, self.target, "cdylib")?.args([
            "--features=jni",
            "--",
            "-Cstrip=symbols",
        ]);
        let cargo = match self.ndk_linker(sh)? {
            Some(clang) => cargo
                .arg(format!("-Clinker={}", clang.display()))
                .args(link.map(|flag| format!("-Clink-arg=-Wl,{flag}"))),
            None => cargo
                .args(LLD)
                .args(link.map(|flag| format!("-Clink-arg={flag}")))
                .arg(format!("-Lnative={}", self.stand_in_libc(sh)?.display()))
                .arg("-ldylib=c"),
        };
        cargo.run()?;
        Ok(sh.copy_file(format!("target/{}/dist/libblockciphers_ffi.so", self.target), output)?)
    }

    /// The folder of a `libc.so` that only names the imports, to link against. It is never shipped.
    fn stand_in_libc(&self, sh: &Shell) -> Result<PathBuf> {
        let folder = sh.create_dir(format!("target/android/{}", self.name))?;
        let (library, target) = (folder.join("libc.so"), self.target);
        // The `libc` crate asks for this too. An empty file is an empty linker script.
        sh.write_file(folder.join("libm.so"), "")?;
        let functions =
            IMPORTS.map(|name| format!("#[no_mangle] extern \"C\" fn {name}() {{}}\n")).concat();
        let handler = "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
        let flags = ["--crate-type=cdylib", "-O", "-Cpanic=abort", "-Clink-arg=-soname=libc.so"];
        cmd!(sh, "rustc - --target={target} {flags...} {LLD...} -o {library}")
            .stdin(format!("#![no_std]\n{handler}\n{functions}"))
            .run()?;
        Ok(folder)
    }

    fn check_library(&self, sh: &Shell, library: &Path) -> Result<()> {
        let [readelf, nm, objdump] =
            [tools::llvm(sh, "readelf")?, tools::llvm(sh, "nm")?, tools::llvm(sh, "objdump")?];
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

        let symbols = |kind| cmd!(sh, "{nm} --dynamic --just-symbol-name {kind} {library}").read();
        let (exported, imported) = (symbols("--defined-only")?, symbols("--undefined-only")?);
        let java = sh.read_file(jvm::CLASS)?;
        let mut expected = c_interface::functions(sh)?;
        let natives = regex_lite::Regex::new(r"static native \w+ (\w+)")?;
        expected.extend(
            natives
                .captures_iter(&java)
                .map(|found| format!("Java_blockciphers_BlockCipher_{}", &found[1])),
        );
        expected.sort();
        ensure!(exported.lines().eq(&expected), "it exports {exported}");
        // The NDK's start-up files add imports of their own, with reserved names.
        let is_allowed = |name: &str| {
            IMPORTS.contains(&name.split('@').next().unwrap_or(name))
                || name.starts_with("__cxa_")
                || name.starts_with("__register_atfork")
        };
        ensure!(imported.lines().all(is_allowed), "it imports {imported}");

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
        ensure!(len <= MAX_LIBRARY_LEN, "it is over {} KiB", MAX_LIBRARY_LEN >> 10);
        match self.linux {
            Some([_, loader]) if self.ndk_linker(sh)?.is_none() => run_example(sh, loader, library),
            _ => {
                println!("{}: inspected, but not run", self.name);
                Ok(())
            }
        }
    }

    /// Without the NDK this is a static Linux executable, which needs nothing from Android.
    pub fn build_costbench(&self, sh: &Shell) -> Result<PathBuf> {
        let [linux, _] =
            self.linux.with_context(|| format!("costbench is not built for {}", self.name))?;
        let flags =
            ["--release", "--package=costbench", "--bin=costbench", "--", "-Cstrip=symbols"];
        let (cargo, target) = match self.ndk_linker(sh)? {
            Some(clang) => (
                tools::cargo(sh, "rustc", self.target)?
                    .env(tools::target_setting(self.target, "LINKER"), clang)
                    .args(flags),
                self.target,
            ),
            None => (
                linux.cargo(sh, "rustc")?.args(flags).arg("-Ctarget-feature=+crt-static"),
                linux.target,
            ),
        };
        cargo.run()?;
        let output = sh.create_dir("target/dist")?.join(format!("costbench-{}", self.name));
        sh.copy_file(format!("target/{target}/release/costbench"), &output)?;
        Ok(output)
    }
}

const LLD: [&str; 2] = ["-Clinker=rust-lld", "-Clinker-flavor=ld.lld"];

/// Runs the C example on the library under qemu. glibc serves its imports, beside an empty `libc.so`.
fn run_example(sh: &Shell, linux: Linux, library: &Path) -> Result<()> {
    let (gcc, folder, example) =
        (linux.gcc(sh)?, tools::empty_folder(sh, "target/android/run")?, c_interface::example());
    sh.copy_file(library, &folder)?;
    cmd!(sh, "{gcc} {example...} {library} -Wl,--allow-shlib-undefined -o {folder}/example")
        .ignore_stderr()
        .run()?;
    cmd!(sh, "{gcc} -shared -xc /dev/null -o {folder}/libc.so").run()?;
    let qemu =
        linux.qemu(sh, "max")?.arg("-E").arg(format!("LD_LIBRARY_PATH={}", folder.display()));
    ensure!(
        qemu.arg(folder.join("example")).read()? == "armv8",
        "it did not use the AES instructions"
    );
    Ok(())
}
