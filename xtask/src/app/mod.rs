//! The Android app, from Debian's tools and Maven's D8, with no Gradle or NDK.

mod check;

use crate::android::{ABIS, API_LEVEL};
use crate::{java, tools};
use anyhow::{Result, ensure};
use std::env::join_paths;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const FOLDER: &str = "apps/android";
const RESOURCES: &str = "/usr/share/android-framework-res/framework-res.apk";
const APK: &str = "target/dist/blockciphers-app.apk";

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let (aapt, zipalign, apksigner) = (
        tools::tool(sh, "aapt", "aapt")?,
        tools::tool(sh, "zipalign", "zipalign")?,
        tools::tool(sh, "apksigner", "apksigner")?,
    );
    ensure!(
        Path::new(RESOURCES).exists(),
        "{RESOURCES} is missing. On Debian: apt-get install android-framework-res"
    );
    let contents = tools::empty_folder(sh, "target/app/contents")?;
    for abi in ABIS.iter().filter(|abi| abi.is_arm()) {
        let folder = sh.create_dir(contents.join("lib").join(abi.name))?;
        abi.build_library(sh, &folder.join("libblockciphers.so"))?;
        abi.build_costbench_library(sh, &folder.join("libcostbench.so"))?;
        if check {
            sh.read_dir(&folder)?.iter().try_for_each(|library| abi.check_loadable(sh, library))?;
        }
    }
    let classes = compile(sh, &contents)?;
    let (unaligned, manifest) =
        ("target/app/unaligned.apk", format!("{FOLDER}/AndroidManifest.xml"));
    cmd!(sh, "{aapt} package -f -M {manifest} -I {RESOURCES} -F {unaligned} {contents}").run()?;
    sh.create_dir("target/dist")?;
    cmd!(sh, "{zipalign} -f 16384 {unaligned} {APK}").run()?;
    let key = signing_key(sh)?;
    cmd!(sh, "{apksigner} sign --ks {key} --ks-pass pass:android --v4-signing-enabled false {APK}")
        .run()?;
    println!("Wrote {APK}");
    if check { check::run(sh, &classes) } else { Ok(()) }
}

/// Compiles against API level 21's own classes, so that a newer call fails here. Returns the library's classes and the
/// app's as JARs, and writes them to `contents` as Android's bytecode.
fn compile(sh: &Shell, contents: &Path) -> Result<[PathBuf; 2]> {
    let (javac, java) = (java::jdk(sh, "javac")?, java::jdk(sh, "java")?);
    let android = java::maven::fetch(sh, java::ANDROID_5)?.remove(0);
    let jars =
        ["library", "app"].map(|name| sh.current_dir().join(format!("target/app/{name}.jar")));
    java::archive(sh, &java::build_classes(sh)?, &jars[0])?;
    let (classes, sources) = (
        tools::empty_folder(sh, "target/app/classes")?,
        tools::files(sh, format!("{FOLDER}/src"))?,
    );
    let path = join_paths([&android, &jars[0]])?;
    let flags = ["--release=8", "-encoding", "UTF-8", "-Xlint:all,-options,-classfile", "-Werror"];
    cmd!(sh, "{javac} {flags...} -cp {path} -d {classes} {sources...}").quiet().run()?;
    java::archive(sh, &classes, &jars[1])?;
    let r8 = join_paths(java::maven::fetch(sh, java::R8)?)?;
    let core = &java::maven::fetch(sh, java::CORE_CLASSES)?[0];
    let (d8, inputs) = (["com.android.tools.r8.D8", "--release", "--min-api", API_LEVEL], &jars);
    cmd!(
        sh,
        "{java} -cp {r8} {d8...} --lib {android} --lib {core} --output {contents} {inputs...}"
    )
    .quiet()
    .run()?;
    Ok(jars)
}

/// The debug key of Android's own tools. It lies outside `target`, because a phone takes an update only under the
/// key that it was installed with.
fn signing_key(sh: &Shell) -> Result<PathBuf> {
    let home = std::env::home_dir().unwrap_or(sh.current_dir());
    let key = sh.create_dir(home.join(".android"))?.join("debug.keystore");
    if !key.exists() {
        let (keytool, name) = (java::jdk(sh, "keytool")?, "CN=Android Debug,O=Android,C=US");
        let flags = [
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-validity",
            "10000",
            "-alias",
            "androiddebugkey",
            "-storepass",
            "android",
        ];
        cmd!(sh, "{keytool} {flags...} -dname {name} -keystore {key}").run()?;
    }
    Ok(key)
}
