//! Android's own `javax.crypto` and providers, put in place of the JDK's. They are fetched, not committed.

use super::{BOUNCY_CASTLE, FOLDER, jdk, maven};
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const CONSCRYPT: &str = "org.conscrypt:conscrypt-openjdk-uber:2.5.2";
pub const ANDROID_5: &str = "org.robolectric:android-all:5.0.2_r3-robolectric-r0";
pub const ANDROID_15: &str = "org.robolectric:android-all:15-robolectric-13954326";
const CLASSES: [&str; 5] =
    ["Cipher", "NullCipher", "Mac", "CipherInputStream", "CipherOutputStream"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Jdk,
    Android10,
    Api21,
}

impl Platform {
    pub const ALL: [Self; 3] = [Self::Jdk, Self::Android10, Self::Api21];

    /// The options for `java`. The tests read the property, and check that the classes match it.
    pub fn options(self, sh: &Shell) -> Result<Vec<String>> {
        let mut options = vec![format!("-Dplatform={self:?}")];
        let patch = match self {
            Self::Jdk => return Ok(options),
            Self::Android10 => once(sh, "android-10", android_10)?,
            Self::Api21 => once(sh, "api-21", api_21)?,
        };
        options.push(format!("--patch-module=java.base={}", patch.display()));
        Ok(options)
    }
}

/// The class path of every provider that the tests and benchmarks compare with.
pub fn rivals(sh: &Shell) -> Result<Vec<PathBuf>> {
    let androids = once(sh, "android-bouncycastle", |sh, folder| {
        extract(sh, ANDROID_15, folder, &["com/android/internal/org/bouncycastle".into()])
    })?;
    Ok([maven::fetch(sh, BOUNCY_CASTLE)?, maven::fetch(sh, CONSCRYPT)?, vec![androids]].concat())
}

fn once(sh: &Shell, name: &str, build: fn(&Shell, &Path) -> Result<()>) -> Result<PathBuf> {
    let folder = sh.current_dir().join("target/java").join(name);
    if !folder.exists() {
        let draft = tools::empty_folder(sh, "target/java/draft")?;
        build(sh, &draft)?;
        std::fs::rename(draft, &folder)?;
    }
    Ok(folder)
}

fn extract(sh: &Shell, coordinates: &str, folder: &Path, entries: &[String]) -> Result<()> {
    let (jar, archives) = (jdk(sh, "jar")?, maven::fetch(sh, coordinates)?);
    let (archive, _inside) = (archives.first().context("Maven gave no JAR")?, sh.push_dir(folder));
    Ok(cmd!(sh, "{jar} --extract --file {archive} {entries...}").quiet().run()?)
}

fn compile_into_base(sh: &Shell, sources: &Path, folder: &Path) -> Result<()> {
    let (javac, files) = (jdk(sh, "javac")?, tools::files(sh, sources)?);
    let flags = ["-nowarn", "--patch-module"];
    let output = cmd!(sh, "{javac} {flags...} java.base={sources} -d {folder} {files...}");
    // It warns of every internal class, which these are entitled to use.
    let output = output.ignore_status().output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Compiled from Debian's copy of libcore, less two calls into parts of Android that are not here.
fn android_10(sh: &Shell, folder: &Path) -> Result<()> {
    let (libcore, sources) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (libcore, sources) = (libcore.path(), sources.path());
    cmd!(sh, "xtask/scripts/unpack-debs bookworm amd64 {libcore} source android-platform-libcore")
        .run()?;
    for name in CLASSES {
        let path = format!("javax/crypto/{name}.java");
        let text = sh.read_file(libcore.join("ojluni/src/main/java").join(&path))?;
        let text = text.replace("Providers.checkBouncyCastleDeprecation", "//");
        let text = text.replace("JceSecurity.RANDOM", "sun.security.jca.JCAUtil.getSecureRandom()");
        sh.write_file(sources.join(path), text)?;
    }
    compile_into_base(sh, sources, folder)
}

/// Android 5's own class files, over a stand-in for its registry of providers.
fn api_21(sh: &Shell, folder: &Path) -> Result<()> {
    let engine = ["", "$1", "$SpiAndProvider", "$ServiceCacheEntry"];
    let classes = (CLASSES.iter().map(|name| format!("javax/crypto/{name}")))
        .chain(engine.map(|inner| format!("org/apache/harmony/security/fortress/Engine{inner}")))
        .chain(
            [
                "javax/crypto/Cipher$NeedToSet",
                "libcore/io/Streams",
                "org/apache/harmony/crypto/internal/NullCipherSpi",
                "org/apache/harmony/security/fortress/SecurityAccess",
            ]
            .map(String::from),
        );
    extract(sh, ANDROID_5, folder, &classes.map(|name| name + ".class").collect::<Vec<_>>())?;
    // Android has an `arraycopy` for bytes, where the JDK has only the general one.
    let constant = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let (special, general) =
        (constant("([BI[BII)V"), constant("(Ljava/lang/Object;ILjava/lang/Object;II)V"));
    for file in tools::files(sh, folder)? {
        let mut class = sh.read_binary_file(&file)?;
        if let Some(at) = class.windows(special.len()).position(|window| window == special) {
            class.splice(at..at + special.len(), general.iter().copied());
            sh.write_file(file, class)?;
        }
    }
    compile_into_base(sh, &sh.current_dir().join(FOLDER).join("test/api21"), folder)
}
