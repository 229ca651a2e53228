//! The JAR, as apps will use it.

use super::platform::{self, Platform};
use super::{
    CLASSES, FOLDER, NATIVE_ACCESS, PROGRAMS, R8, jar, jdk, maven, native_folder, on_sources,
    program,
};
use crate::tools;
use anyhow::{Result, ensure};
use std::env::{consts::ARCH, join_paths};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const SUITES: [&str; 11] = [
    "BlockCipherTest",
    "EncryptedFilesTest",
    "FileStreamsTest",
    "ForeignObjectsTest",
    "InstalledFirstTest",
    "NamesTest",
    "ProviderTest",
    "SealerTest",
    "SeekingTest",
    "SequenceTest",
    "ThreadsTest",
];
const CMS: &str = "org.bouncycastle:bcpkix-jdk18on:1.87";

pub fn test(sh: &Shell) -> Result<()> {
    let jar = jar(sh, false)?;
    let scratch = tools::empty_folder(sh, "target/java/linted")?;
    on_sources(sh, ["javac", "11"], &scratch)?.args(["-Xlint:all,-options", "-Werror"]).run()?;
    suites(sh, &jar)?;
    minified(sh, &jar)?;
    check_api_level(sh)?;
    kotlin(sh, &jar)
}

fn suites(sh: &Shell, jar: &Path) -> Result<()> {
    let junit = maven::fetch(sh, "junit:junit:4.13.2")?;
    let jars = [platform::rivals(sh)?, maven::fetch(sh, CMS)?, junit, vec![jar.into()]];
    let others = ["MissingLibrary", "Platform", "SmallHeap"];
    let java = program(sh, &jars.concat(), &[&SUITES[..], &others].concat())?;
    let costbench = tools::costbench(sh)?;
    for platform in Platform::ALL {
        let options =
            [platform.options(sh)?, vec![format!("-Dcostbench={}", costbench.display())]].concat();
        let junit = java().args(&options).args(["-Xcheck:jni", "org.junit.runner.JUnitCore"]);
        let output = junit.args(SUITES).ignore_status().output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        println!("On {platform:?}: {text}");
        // The JNI checker only warns about some misuse.
        ensure!(
            output.status.success() && !text.to_lowercase().contains("warning"),
            "the Java tests failed on {platform:?}"
        );
        java().args(&options).args(["-Djava.io.tmpdir=target/absent", "MissingLibrary"]).run()?;
    }
    for (heap, task) in
        [("-Xmx32m", "stream"), ("-Xmx32m", "abandon"), ("-Xmx32m", "file"), ("-Xmx112m", "open")]
    {
        java().args([heap, "SmallHeap", task]).run()?;
    }
    Ok(())
}

/// With the keep rules that we ship, and with only the rule for natives that every Android app has.
fn minified(sh: &Shell, jar: &Path) -> Result<()> {
    let _ = program(sh, &[jar.into()], &["MinifiedApp"])?;
    let (java, r8) = (jdk(sh, "java")?, join_paths(maven::fetch(sh, R8)?)?);
    let is_class = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "class");
    let classes = [tools::files(sh, PROGRAMS)?, tools::files(sh, CLASSES)?].concat();
    let classes = &classes.into_iter().filter(is_class).collect::<Vec<_>>();
    let (rules, app, library) =
        ("target/java/rules.pro", "target/java/minified.jar", native_folder(ARCH));
    let core = &maven::fetch(sh, super::CORE_CLASSES)?[0];
    let default = "-keepclasseswithmembernames class * { native <methods>; }";
    for natives in [&sh.read_file(format!("{FOLDER}/proguard.txt"))?, default] {
        let main = "-keep class MinifiedApp { public static void main(...); }\n-dontwarn org.jspecify.**,java.lang.invoke.**";
        sh.write_file(rules, format!("{natives}\n{main}\n-allowaccessmodification\n"))?;
        let flags = ["com.android.tools.r8.R8", "--release", "--classfile", "--pg-conf", rules];
        cmd!(sh, "{java} -cp {r8} {flags...} --lib {core} --output {app} {classes...}")
            .quiet()
            .run()?;
        cmd!(sh, "{java} {NATIVE_ACCESS} -cp {app} -Djava.library.path={library} MinifiedApp")
            .run()?;
    }
    Ok(())
}

/// Checks the classes that were last built.
pub fn check_api_level(sh: &Shell) -> Result<()> {
    let settings = format!(
        "<build><outputDirectory>classes</outputDirectory><plugins><plugin>{}\
         <configuration><signature>{}</signature></configuration></plugin></plugins></build>",
        maven::elements("org.codehaus.mojo:animal-sniffer-maven-plugin:1.28")?,
        maven::elements("net.sf.androidscents.signature:android-api-level-21:5.0.1_r2")?,
    );
    maven::run(sh, &settings, &["animal-sniffer:check"])
}

/// The blocks run in order, as one `main`.
fn kotlin(sh: &Shell, jar: &Path) -> Result<()> {
    let code = tools::documented_code(sh, "kotlin")?.concat();
    let (imports, body): (Vec<_>, Vec<_>) =
        code.lines().partition(|line| line.starts_with("import "));
    let (folder, java) = (tools::empty_folder(sh, "target/java/kotlin")?, jdk(sh, "java")?);
    let source = folder.join("Docs.kt");
    sh.write_file(
        &source,
        format!("{}\nfun main() {{\n{}\n}}\n", imports.join("\n"), body.join("\n")),
    )?;
    let compiler =
        join_paths(maven::fetch(sh, "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.4.21")?)?;
    let library = maven::fetch(sh, "org.jetbrains.kotlin:kotlin-stdlib:2.4.21")?;
    let path = join_paths(
        [library, maven::fetch(sh, maven::JSPECIFY)?, vec![jar.into(), folder.clone()]].concat(),
    )?;
    let main =
        ["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-Werror"];
    cmd!(sh, "{java} -cp {compiler} {main...} -cp {path} -d {folder} {source}").quiet().run()?;
    cmd!(sh, "{java} {NATIVE_ACCESS} -cp {path} DocsKt").quiet().run()?;
    println!("The docs' Kotlin ran");
    Ok(())
}
