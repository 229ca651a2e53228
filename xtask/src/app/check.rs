//! The app under Robolectric, which runs Android's own widgets on this machine's JVM.

use super::{APK, FOLDER};
use crate::java::{self, maven};
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::env::join_paths;
use std::path::PathBuf;
use xshell::{Shell, cmd};

const ROBOLECTRIC: &str = "org.robolectric:robolectric:4.16.1";
const ANDROID_14: &str = "org.robolectric:android-all-instrumented:14-robolectric-10818077-i7";

pub fn run(sh: &Shell, jars: &[PathBuf; 2]) -> Result<()> {
    cmd!(sh, "apksigner verify --min-sdk-version 21 {APK}").run()?;
    let permissions = cmd!(sh, "aapt dump permissions {APK}").read()?;
    ensure!(permissions.trim() == "package: blockciphers.app", "it asks for {permissions}");
    let classes = java::build_classes(sh)?;
    tools::copy_folder(sh, "target/app/classes", &classes)?;
    java::check_api_level(sh)?;

    let exchange = tools::empty_folder(sh, "target/app/exchange")?;
    drive(sh, jars, &format!("-Dexchange={}", exchange.display()))?;
    let (costbench, _inside) = (tools::costbench(sh)?, sh.push_dir(&exchange));
    sh.write_file("password", "café")?;
    cmd!(sh, "{costbench} decrypt photos.tar.enc --token token --password-file password").run()?;
    let report = cmd!(sh, "{costbench} report runs.jsonl record.json").read()?;
    ensure!(
        report.contains("gcm decrypt") && report.contains("SEED on smartphones"),
        "costbench read {report}"
    );
    println!("The app passed. Its screenshots are in {}", exchange.display());
    Ok(())
}

fn drive(sh: &Shell, jars: &[PathBuf; 2], exchange: &str) -> Result<()> {
    let (javac, java) = (java::jdk(sh, "javac")?, java::jdk(sh, "java")?);
    let android = maven::fetch(sh, ANDROID_14)?.remove(0);
    let (tests, sources) =
        (tools::empty_folder(sh, "target/app/tests")?, tools::files(sh, format!("{FOLDER}/test"))?);
    let (runner, junit) = (robolectric(sh)?, maven::fetch(sh, "junit:junit:4.13.2")?);
    let path_with = |android: &PathBuf| {
        join_paths(runner.iter().chain(&junit).chain(jars).chain([&tests, android]))
    };
    // Robolectric's changed classes cannot be extended by the compiler, so it gets plain ones.
    let path = path_with(&maven::fetch(sh, java::ANDROID_15)?[0])?;
    cmd!(sh, "{javac} -proc:none -nowarn -cp {path} -d {tests} {sources...}").quiet().run()?;
    let path = path_with(&android)?;
    sh.write_file(
        tests.join("com/android/tools/test_config.properties"),
        format!(
            "android_merged_manifest={FOLDER}/AndroidManifest.xml\nandroid_resource_apk={APK}\n"
        ),
    )?;
    let folder = android.parent().context("it has no folder")?;
    let options = [
        "-Drobolectric.offline=true".into(),
        format!("-Drobolectric.dependency.dir={}", folder.display()),
        format!("-Djava.library.path={}", host_libraries(sh)?.display()),
        "--add-opens=java.base/java.io=ALL-UNNAMED".into(),
        exchange.to_owned(),
    ];
    let suites = ["blockciphers.app.AppTest", "blockciphers.app.LossTest"];
    Ok(cmd!(sh, "{java} -cp {path} {options...} org.junit.runner.JUnitCore {suites...}")
        .quiet()
        .run()?)
}

/// Two of its dependencies are Android archives, with their classes inside.
fn robolectric(sh: &Shell) -> Result<Vec<PathBuf>> {
    let jar = java::jdk(sh, "jar")?;
    let unpack = |path: PathBuf| {
        let Some(name) =
            path.file_stem().filter(|_| path.extension().is_some_and(|kind| kind == "aar"))
        else {
            return Ok(path);
        };
        let _inside = sh.push_dir(sh.create_dir(sh.current_dir().join("target/app").join(name))?);
        cmd!(sh, "{jar} --extract --file {path} classes.jar").quiet().run()?;
        Ok(sh.current_dir().join("classes.jar"))
    };
    maven::fetch(sh, ROBOLECTRIC)?.into_iter().map(unpack).collect()
}

fn host_libraries(sh: &Shell) -> Result<PathBuf> {
    let folder = tools::empty_folder(sh, "target/app/host")?;
    for (package, name) in [("blockciphers-ffi", "blockciphers"), ("costbench-jni", "costbench")] {
        cmd!(sh, "cargo rustc --quiet --locked --package={package} --crate-type=cdylib").run()?;
        let built = format!("target/debug/{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"));
        sh.copy_file(built, folder.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")))?;
    }
    Ok(folder)
}
