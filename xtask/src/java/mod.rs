//! The Java classes, and the JAR for desktop and server JVMs.

mod bench;
pub mod constants;
pub mod maven;
mod platform;
mod test;

pub use bench::{bench, paper_rows};
pub use platform::{ANDROID_5, ANDROID_15};
pub use test::{check_api_level, test};

use crate::languages::Driver;
use crate::tools;
use anyhow::{Result, ensure};
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub const FOLDER: &str = "crates/blockciphers-ffi/java";
pub const R8: &str = "com.android.tools:r8:8.3.37";
/// Android's `java.*` classes, as RoboVM builds them. R8 needs some, and cannot read those of the newest JDKs.
pub const CORE_CLASSES: &str = "com.mobidevelop.robovm:robovm-rt:2.3.21";
/// From JDK 24, loading a native library without this prints a warning.
pub const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";
const BOUNCY_CASTLE: &str = "org.bouncycastle:bcprov-jdk18on:1.87";
const CLASSES: &str = "target/java/classes";

pub fn jdk(sh: &Shell, name: &str) -> Result<PathBuf> {
    tools::tool(sh, name, "default-jdk-headless")
}

/// `javac` or `javadoc` on the library's sources. For release 8 they warn that the annotations mention modules.
fn on_sources<'a>(sh: &'a Shell, [tool, release]: [&str; 2], output: &Path) -> Result<Cmd<'a>> {
    let (tool, sources) = (jdk(sh, tool)?, tools::files(sh, format!("{FOLDER}/src"))?);
    let path = std::env::join_paths(maven::fetch(sh, maven::JSPECIFY)?)?;
    Ok(cmd!(sh, "{tool} --release {release} -cp {path} -d {output} {sources...}").quiet())
}

/// Returns their folder.
pub fn build_classes(sh: &Shell) -> Result<PathBuf> {
    let classes = tools::empty_folder(sh, CLASSES)?;
    on_sources(sh, ["javac", "8"], &classes)?.arg("-nowarn").run()?;
    Ok(classes)
}

pub fn add_licences(sh: &Shell, package: &Path) -> Result<()> {
    let folder = sh.create_dir(package.join("META-INF"))?;
    Ok(["LICENSE-APACHE", "LICENSE-MIT"]
        .iter()
        .try_for_each(|licence| sh.copy_file(licence, &folder))?)
}

/// Puts a package in the local repository, with its sources and its javadoc.
pub fn publish(sh: &Shell, artifact: &str, packaging: &str, file: &Path) -> Result<()> {
    let (stem, pages) = (
        maven::publish(sh, artifact, packaging, file)?,
        tools::empty_folder(sh, "target/java/javadoc")?,
    );
    on_sources(sh, ["javadoc", "11"], &pages)?.args(["-quiet", "-Xdoclint:all,-missing"]).run()?;
    archive(sh, &pages, format!("{stem}-javadoc.jar").as_ref())?;
    archive(sh, format!("{FOLDER}/src").as_ref(), format!("{stem}-sources.jar").as_ref())
}

pub fn archive(sh: &Shell, folder: &Path, output: &Path) -> Result<()> {
    let jar = jdk(sh, "jar")?;
    Ok(cmd!(sh, "{jar} --create --no-manifest --file {output} -C {folder} .").run()?)
}

/// The JAR for this computer. With `others` it also has each other platform that Rust and the linkers are installed for.
pub fn jar(sh: &Shell, others: bool) -> Result<PathBuf> {
    let jar = sh.create_dir("target/dist")?.join("blockciphers.jar");
    let built = build_jar(sh, "jni")?;
    if others {
        add_other_platforms(sh)?;
        archive(sh, CLASSES.as_ref(), &built)?;
    }
    sh.copy_file(built, &jar)?;
    publish(sh, "blockciphers", "jar", &jar)?;
    Ok(jar)
}

/// The folder in the JAR where `Loader.java` looks. A library's name tells its system.
fn native_folder(processor: &str) -> String {
    format!("{CLASSES}/blockciphers/native/{processor}")
}

const LIBRARY: [&str; 3] = ["--release", "--package=blockciphers-ffi", "--crate-type=cdylib"];

fn add_other_platforms(sh: &Shell) -> Result<()> {
    let systems = [
        ("unknown-linux-gnu", "lib", ".so"),
        ("apple-darwin", "lib", ".dylib"),
        ("pc-windows-gnu", "", ".dll"),
    ];
    for processor in ["x86_64", "aarch64"] {
        for (system, prefix, suffix) in systems {
            let target = format!("{processor}-{system}");
            let standard_library = cmd!(sh, "rustc --print target-libdir --target {target}")
                .ignore_status()
                .ignore_stderr()
                .read()?;
            if (processor, suffix) == (ARCH, DLL_SUFFIX) {
                continue;
            } else if standard_library.is_empty() || !sh.path_exists(standard_library) {
                println!("Left out {target}, which is not installed");
                continue;
            }
            let mut cargo = cmd!(
                sh,
                "cargo rustc --quiet --locked {LIBRARY...} --features jni --target {target} -- -Cstrip=symbols"
            );
            let linker = tools::target_setting(&target, "LINKER");
            if suffix == ".so" && sh.var_os(&linker).is_none() {
                cargo = cargo.env(&linker, format!("{processor}-linux-gnu-gcc"));
            }
            let output = cargo.quiet().ignore_status().output()?;
            if !output.status.success() {
                let errors = String::from_utf8_lossy(&output.stderr);
                ensure!(errors.contains("link"), "{target} does not build: {errors}");
                println!(
                    "Left out {target}, which cannot be linked here. Name a linker in {linker}"
                );
                continue;
            }
            let place = sh
                .create_dir(native_folder(processor))?
                .join(format!("{prefix}blockciphers{suffix}"));
            sh.copy_file(
                format!("target/{target}/release/{prefix}blockciphers_ffi{suffix}"),
                place,
            )?;
            println!("Added {target}");
        }
    }
    Ok(())
}

fn build_jar(sh: &Shell, feature: &str) -> Result<PathBuf> {
    cmd!(sh, "cargo rustc --quiet --locked {LIBRARY...} --features {feature} -- -Cstrip=symbols")
        .run()?;
    let (contents, jar) = (build_classes(sh)?, sh.current_dir().join("target/java/built.jar"));
    sh.copy_file(
        format!("target/release/{DLL_PREFIX}blockciphers_ffi{DLL_SUFFIX}"),
        sh.create_dir(native_folder(ARCH))?.join(format!("{DLL_PREFIX}blockciphers{DLL_SUFFIX}")),
    )?;
    let about = contents.join("META-INF");
    sh.write_file(
        about.join("services/java.security.Provider"),
        "blockciphers.BlockCiphersProvider\n",
    )?;
    sh.copy_file(
        format!("{FOLDER}/proguard.txt"),
        sh.create_dir(about.join("proguard"))?.join("blockciphers.pro"),
    )?;
    add_licences(sh, &contents)?;
    archive(sh, &contents, &jar)?;
    Ok(jar)
}

pub fn driver(sh: &Shell) -> Result<Driver> {
    let java = std::process::Command::from(program(sh, &[build_jar(sh, "jni")?], &["Drive"])?());
    let words = [java.get_program()].into_iter().chain(java.get_args());
    Ok(words
        .chain(["-XX:TieredStopAtLevel=1", "Drive"].map(AsRef::as_ref))
        .map(Into::into)
        .collect())
}

const PROGRAMS: &str = "target/java/programs";

/// Compiles classes from `java/test`, and returns a way to start `java` with them.
fn program<'a>(
    sh: &'a Shell,
    jars: &[PathBuf],
    names: &[&str],
) -> Result<impl Fn() -> Cmd<'a> + use<'a>> {
    let folder = tools::empty_folder(sh, PROGRAMS)?;
    let (path, javac, java) =
        (std::env::join_paths(jars.iter().chain([&folder]))?, jdk(sh, "javac")?, jdk(sh, "java")?);
    let sources = names.iter().map(|name| format!("{FOLDER}/test/{name}.java"));
    // R8 cannot read the class files of the newest JDKs.
    let flags = ["--release=17", "-Xlint:all", "-Werror"];
    cmd!(sh, "{javac} {flags...} -cp {path} -d {folder} {sources...}").quiet().run()?;
    Ok(move || cmd!(sh, "{java} {NATIVE_ACCESS} -cp {path}").quiet())
}
