//! The Java classes, and the JAR for desktop and server JVMs.

mod bench;
pub mod maven;
mod platform;
mod test;

pub use bench::{bench, paper_rows};
pub use platform::{ANDROID_5, ANDROID_15};
pub use test::{check_api_level, test};

use crate::tools;
use anyhow::Result;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub const FOLDER: &str = "crates/blockciphers-ffi/java";
pub const R8: &str = "com.android.tools:r8:8.3.37";
/// From JDK 24, loading a native library without this prints a warning.
pub const NATIVE_ACCESS: &str = "--enable-native-access=ALL-UNNAMED";
const BOUNCY_CASTLE: &str = "org.bouncycastle:bcprov-jdk18on:1.87";
const CLASSES: &str = "target/java/classes";

pub fn jdk(sh: &Shell, name: &str) -> Result<PathBuf> {
    tools::tool(sh, name, "default-jdk-headless")
}

/// Returns their folder.
pub fn build_classes(sh: &Shell) -> Result<PathBuf> {
    let (classes, javac) = (tools::empty_folder(sh, CLASSES)?, jdk(sh, "javac")?);
    let sources = tools::files(sh, format!("{FOLDER}/src"))?;
    cmd!(sh, "{javac} --release 8 -Xlint:-options -d {classes} {sources...}").quiet().run()?;
    Ok(classes)
}

pub fn archive(sh: &Shell, folder: &Path, output: &Path) -> Result<()> {
    let jar = jdk(sh, "jar")?;
    Ok(cmd!(sh, "{jar} --create --no-manifest --file {output} -C {folder} .").run()?)
}

pub fn jar(sh: &Shell) -> Result<PathBuf> {
    let jar = sh.create_dir("target/dist")?.join("blockciphers.jar");
    sh.copy_file(build_jar(sh, "jni")?, &jar)?;
    maven::publish(sh, "blockciphers", "jar", &jar)?;
    Ok(jar)
}

/// The folder in the JAR where `Loader.java` looks.
fn native_folder() -> String {
    format!("{CLASSES}/blockciphers/native/{ARCH}")
}

fn build_jar(sh: &Shell, feature: &str) -> Result<PathBuf> {
    let flags = ["--release", "--package=blockciphers-ffi", "--crate-type=cdylib"];
    cmd!(sh, "cargo rustc --quiet --locked {flags...} --features {feature} -- -Cstrip=symbols")
        .run()?;
    let (contents, jar) = (build_classes(sh)?, sh.current_dir().join("target/java/built.jar"));
    sh.copy_file(
        format!("target/release/{DLL_PREFIX}blockciphers_ffi{DLL_SUFFIX}"),
        sh.create_dir(native_folder())?.join(format!("{DLL_PREFIX}blockciphers{DLL_SUFFIX}")),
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
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(licence, &about)?;
    }
    archive(sh, &contents, &jar)?;
    Ok(jar)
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
    cmd!(sh, "{javac} -Xlint:all -Werror -cp {path} -d {folder} {sources...}").quiet().run()?;
    Ok(move || cmd!(sh, "{java} {NATIVE_ACCESS} -cp {path}").quiet())
}
