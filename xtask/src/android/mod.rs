//! The AAR and costbench for Android, with or without the NDK.

mod check;
pub mod imports;

use crate::tools::{self, AARCH64, ARMV7, Linux, SOFT_FLOAT_ARM};
use crate::{c_interface, java};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell};

pub const API_LEVEL: &str = "21";

pub struct Abi {
    pub name: &'static str,
    target: &'static str,
    /// The NDK's name for the target.
    clang: &'static str,
    machine: &'static str,
    instructions: [&'static str; 2],
    limit_kib: u64,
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
        limit_kib: 700,
        linux: Some([AARCH64; 2]),
    },
    Abi {
        name: "armeabi-v7a",
        target: "armv7-linux-androideabi",
        clang: "armv7a-linux-androideabi",
        machine: "ARM",
        instructions: ["aese.8", "vtbl.8"],
        limit_kib: 700,
        linux: Some([ARMV7, SOFT_FLOAT_ARM]),
    },
    Abi {
        name: "x86_64",
        target: "x86_64-linux-android",
        clang: "x86_64-linux-android",
        machine: "Advanced Micro Devices X86-64",
        instructions: ["aesenc", "pshufb"],
        limit_kib: 910,
        linux: None,
    },
];

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let aar = tools::empty_folder(sh, "target/android/aar")?;
    let library = |abi: &Abi| aar.join("jni").join(abi.name).join("libblockciphers.so");
    for abi in &ABIS {
        sh.create_dir(aar.join("jni").join(abi.name))?;
        abi.build_library(sh, &library(abi))?;
    }
    java::archive(sh, &java::build_classes(sh)?, &aar.join("classes.jar"))?;
    for file in ["proguard.txt", "AndroidManifest.xml"] {
        sh.copy_file(format!("{}/{file}", java::FOLDER), &aar)?;
    }
    sh.copy_file(c_interface::HEADER, sh.create_dir(aar.join("include"))?)?;
    java::add_licences(sh, &aar)?;
    sh.write_file(aar.join("R.txt"), "")?;
    let package = sh.create_dir("target/dist")?.join("blockciphers.aar");
    java::archive(sh, &aar, &package)?;
    java::publish(sh, "blockciphers-android", "aar", &package)?;
    println!("Wrote {}", package.display());

    for abi in ABIS.iter().filter(|abi| abi.linux.is_some()) {
        match abi.costbench_build(sh) {
            Err(lack) if !check => {
                println!("No costbench for {}. Set ANDROID_NDK_HOME, or: {lack}", abi.name)
            }
            _ => println!("Wrote {}", abi.build_costbench(sh)?.display()),
        }
    }
    if check {
        check::classes(sh, &aar.join("classes.jar"))?;
        for abi in &ABIS {
            abi.check_library(sh, &library(abi))
                .with_context(|| format!("the {} library is wrong", abi.name))?;
        }
    }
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
        let suffix = if cfg!(windows) { ".cmd" } else { "" };
        let name = format!("bin/{}{API_LEVEL}-clang{suffix}", self.clang);
        let linkers = hosts.iter().map(|host| host.join(&name));
        linkers
            .into_iter()
            .find(|linker| linker.is_file())
            .map(Some)
            .context("the NDK has no clang for API level 21")
    }

    pub fn is_arm(&self) -> bool {
        self.linux.is_some()
    }

    pub fn build_library(&self, sh: &Shell, output: &Path) -> Result<()> {
        let cargo = tools::ffi_library(sh, self.target, "cdylib")?.arg("--features=jni");
        self.link(sh, cargo, "libblockciphers.so")?;
        Ok(sh.copy_file(format!("target/{}/phone/libblockciphers_ffi.so", self.target), output)?)
    }

    /// costbench as the app loads it.
    pub fn build_costbench_library(&self, sh: &Shell, output: &Path) -> Result<()> {
        let flags = [
            "--release",
            "--config=profile.release.panic='abort'",
            "--package=costbench-jni",
            "--crate-type=cdylib",
        ];
        self.link(sh, tools::cargo(sh, "rustc", self.target)?.args(flags), "libcostbench.so")?;
        Ok(sh.copy_file(format!("target/{}/release/libcostbench_jni.so", self.target), output)?)
    }

    /// Runs `cargo rustc` for a shared library.
    fn link(&self, sh: &Shell, cargo: Cmd, name: &str) -> Result<()> {
        let flags = [
            "-zmax-page-size=16384",
            "-zdefs",
            "--hash-style=both",
            "--icf=all",
            &format!("-soname={name}"),
        ];
        let cargo = cargo.args(["--", "-Cstrip=symbols"]);
        let cargo = match self.ndk_linker(sh)? {
            Some(clang) => cargo
                .arg(format!("-Clinker={}", clang.display()))
                .args(flags.map(|flag| format!("-Clink-arg=-Wl,{flag}"))),
            None => cargo
                .args(LLD)
                .args(flags.map(|flag| format!("-Clink-arg={flag}")))
                .arg(format!("-Lnative={}", imports::stand_ins(sh, self.target)?.display()))
                .args(["-ldylib=c", "-ldylib=dl"]),
        };
        Ok(cargo.run()?)
    }

    /// Without the NDK this is a static Linux executable, which needs nothing from Android.
    fn costbench_build<'a>(&self, sh: &'a Shell) -> Result<(Cmd<'a>, &'static str)> {
        let [linux, _] =
            self.linux.with_context(|| format!("costbench is not built for {}", self.name))?;
        let flags =
            ["--release", "--package=costbench", "--bin=costbench", "--", "-Cstrip=symbols"];
        Ok(match self.ndk_linker(sh)? {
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
        })
    }

    pub fn build_costbench(&self, sh: &Shell) -> Result<PathBuf> {
        let (cargo, target) = self.costbench_build(sh)?;
        cargo.run()?;
        let output = sh.create_dir("target/dist")?.join(format!("costbench-{}", self.name));
        sh.copy_file(format!("target/{target}/release/costbench"), &output)?;
        Ok(output)
    }
}

const LLD: [&str; 2] = ["-Clinker=rust-lld", "-Clinker-flavor=ld.lld"];
