//! The Swift package on Linux, against the real library.

use crate::{c_interface, tools};
use anyhow::Result;
use std::path::Path;
use xshell::{Shell, cmd};

pub const PACKAGE: &str = "crates/blockciphers-ffi/swift";

/// Makes a C header importable as `name`.
pub fn write_module(sh: &Shell, folder: &Path, name: &str, header: &str) -> Result<()> {
    sh.copy_file(header, sh.create_dir(folder)?)?;
    let map =
        format!("module {name} {{\n    header \"{}.h\"\n    export *\n}}\n", name.to_lowercase());
    Ok(sh.write_file(folder.join("module.modulemap"), map)?)
}

pub fn test(sh: &Shell) -> Result<()> {
    let package = tools::empty_folder(sh, "target/swift")?;
    tools::copy_folder(sh, PACKAGE, &package)?;
    let swift = || cmd!(sh, "xtask/scripts/swift {package}");
    swift().args(["format", "lint", "--strict", "--recursive", "."]).run()?;

    write_module(sh, &package.join("Sources/BlockCiphers"), "BlockCiphers", c_interface::HEADER)?;
    let flags = ["--release", "--package=blockciphers-ffi", "--crate-type=staticlib"];
    cmd!(sh, "cargo rustc --quiet --locked {flags...}").run()?;
    sh.copy_file("target/release/libblockciphers_ffi.a", &package)?;
    // The docs' blocks run in order, as one test.
    let code = tools::documented_code(sh, "swift")?.concat();
    let (imports, body): (Vec<_>, Vec<_>) =
        code.lines().partition(|line| line.starts_with("import "));
    sh.write_file(
        package.join("Tests/BlockCipherKitTests/Docs.swift"),
        format!(
            "import XCTest\n{}\nfinal class Docs: XCTestCase {{ func testDocs() throws {{\n{}\n}} }}\n",
            imports.join("\n"),
            body.join("\n")
        ),
    )?;
    Ok(swift()
        .args(["test", "-Xswiftc", "-warnings-as-errors", "-Xlinker", "libblockciphers_ffi.a"])
        .run()?)
}
