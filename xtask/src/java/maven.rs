//! Fetching from Maven's repositories, and writing a local one.

use crate::tools;
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The annotations that tell Kotlin what may be null.
pub const JSPECIFY: &str = "org.jspecify:jspecify:1.0.0";

fn pom(artifact: &str, rest: &str) -> String {
    format!(
        "<project xmlns=\"http://maven.apache.org/POM/4.0.0\">\n  <modelVersion>4.0.0</modelVersion>\n  \
         <groupId>blockciphers</groupId>\n  <artifactId>{artifact}</artifactId>\n  \
         <version>{VERSION}</version>\n  {rest}\n</project>\n"
    )
}

/// `group:artifact:version` as a POM spells it.
pub fn elements(coordinates: &str) -> Result<String> {
    let [group, artifact, version] = coordinates.split(':').collect::<Vec<_>>()[..] else {
        bail!("{coordinates} does not name an artifact");
    };
    Ok(format!(
        "<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    ))
}

/// Runs Maven on a project that has only `settings`.
pub fn run(sh: &Shell, settings: &str, arguments: &[&str]) -> Result<()> {
    let (maven, file) = (tools::tool(sh, "mvn", "maven")?, "target/java/pom.xml");
    sh.write_file(file, pom("tools", settings))?;
    Ok(cmd!(sh, "{maven} -B -q -f {file} {arguments...}").run()?)
}

/// An artifact's JAR, and then those that it needs. They are fetched once.
pub fn fetch(sh: &Shell, coordinates: &str) -> Result<Vec<PathBuf>> {
    let list = sh.create_dir("target/java/paths")?.join(coordinates.replace(':', "-"));
    if !list.exists() {
        let settings = format!(
            "<dependencies><dependency>{}</dependency></dependencies>",
            elements(coordinates)?
        );
        run(
            sh,
            &settings,
            &["dependency:build-classpath", &format!("-Dmdep.outputFile={}", list.display())],
        )?;
    }
    Ok(std::env::split_paths(&sh.read_file(list)?).collect())
}

/// Puts a package, with its POM, in the repository at `target/dist/maven`. Returns its path without the extension.
pub fn publish(sh: &Shell, artifact: &str, packaging: &str, file: &Path) -> Result<String> {
    let stem = format!("target/dist/maven/blockciphers/{artifact}/{VERSION}/{artifact}-{VERSION}");
    let licences = ["MIT", "Apache-2.0"]
        .map(|name| format!("<license><name>{name}</name></license>"))
        .concat();
    let rest = format!(
        "<packaging>{packaging}</packaging>\n  <licenses>{licences}</licenses>\n  \
         <dependencies><dependency>{}<optional>true</optional></dependency></dependencies>",
        elements(JSPECIFY)?
    );
    sh.write_file(format!("{stem}.pom"), pom(artifact, &rest))?;
    sh.copy_file(file, format!("{stem}.{packaging}"))?;
    Ok(stem)
}
