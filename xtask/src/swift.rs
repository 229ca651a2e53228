//! The Swift package and the iPhone app's model on Linux, against the real libraries.

use crate::c_interface;
use crate::languages::Driver;
use crate::tools::{self, X86_64};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub const PACKAGE: &str = "crates/blockciphers-ffi/swift";
pub const APP: &str = "apps/ios";
pub const COSTBENCH_HEADER: &str = "crates/costbench/include/costbench.h";

/// Makes a C header importable as `name`.
pub fn write_module(sh: &Shell, folder: &Path, name: &str, header: &str) -> Result<()> {
    sh.copy_file(header, sh.create_dir(folder)?)?;
    let map =
        format!("module {name} {{\n    header \"{}.h\"\n    export *\n}}\n", name.to_lowercase());
    Ok(sh.write_file(folder.join("module.modulemap"), map)?)
}

/// Lays out the package and its library in an empty folder, and returns the package's own folder.
fn lay_out_package(sh: &Shell, root: &Path) -> Result<PathBuf> {
    let package = root.join("BlockCipherKit");
    tools::copy_folder(sh, PACKAGE, &package)?;
    write_module(sh, &package.join("Sources/BlockCiphers"), "BlockCiphers", c_interface::HEADER)?;
    sh.copy_file(tools::static_library(sh, X86_64.target)?, root)?;
    Ok(package)
}

pub fn test(sh: &Shell) -> Result<()> {
    let root = tools::empty_folder(sh, "target/swift")?;
    let (package, app) = (lay_out_package(sh, &root)?, root.join("Workbench"));
    tools::copy_folder(sh, APP, &app)?;
    let swift = || cmd!(sh, "xtask/scripts/swift {root}");
    // The linter parses the app's views, which is all that can be done with them here.
    swift().args(["format", "lint", "--strict", "--recursive", "."]).run()?;

    write_module(sh, &app.join("Sources/Costbench"), "Costbench", COSTBENCH_HEADER)?;
    cmd!(sh, "cargo rustc --quiet --locked --package=costbench --lib --crate-type=staticlib")
        .run()?;
    sh.copy_file("target/debug/libcostbench.a", &root)?;
    write_documented_code(sh, &package)?;

    let (exchange, costbench) = (package.join("Exchange"), tools::costbench(sh)?);
    tools::copy_folder(sh, "crates/blockciphers-file/tests/fixtures", &exchange)?;
    let counting = |len| (0..len).map(|i| (i % 251) as u8).collect::<Vec<_>>();
    sh.write_file(exchange.join("token"), counting(64))?;
    sh.write_file(exchange.join("password"), "p\u{e4}ssword")?;
    let command = |verb, input, output| {
        cmd!(
            sh,
            "{costbench} {verb} {input} -o {output} --token {exchange}/token --password-file {exchange}/password"
        )
    };
    command("encrypt", "-".into(), exchange.join("command.enc"))
        .stdin(counting(2_500_000))
        .run()?;
    for (name, libraries) in [("BlockCipherKit", 1), ("Workbench", 2)] {
        let linked = ["../libblockciphers_ffi.a", "../libcostbench.a"][..libraries].iter();
        let flags = ["test", "--package-path", name, "-Xswiftc", "-warnings-as-errors"];
        swift().args(flags).args(linked.flat_map(|library| ["-Xlinker", library])).run()?;
    }
    let back = command("decrypt", exchange.join("swift.enc"), "-".into()).output()?.stdout;
    ensure!(back == counting(2_500_000), "a file changed on its way between Swift and the command");
    let report = cmd!(sh, "{costbench} report {exchange}/runs.jsonl").read()?;
    ensure!(report.contains("gcm decrypt"), "costbench did not read the app's log");
    Ok(())
}

pub fn driver(sh: &Shell) -> Result<Driver> {
    let root = tools::empty_folder(sh, "target/swift")?;
    let package = lay_out_package(sh, &root)?;
    sh.copy_file("xtask/drivers/main.swift", sh.create_dir(package.join("Sources/Drive"))?)?;
    let target = r#"package.targets += [.executableTarget(name: "Drive", dependencies: ["BlockCipherKit"])]"#;
    sh.write_file(
        package.join("Package.swift"),
        sh.read_file(package.join("Package.swift"))? + target,
    )?;
    let flags = [
        "--package-path",
        "BlockCipherKit",
        "--product",
        "Drive",
        "-Xlinker",
        "../libblockciphers_ffi.a",
    ];
    cmd!(sh, "xtask/scripts/swift {root} build {flags...}").run()?;
    let mut driver = vec![package.join(".build/debug/Drive").into_os_string()];
    if tools::find(sh, "swift").is_none() {
        // It was built for the newer C library that came with the compiler.
        let system = sh.current_dir().join("target/debian/swift/usr");
        let folders = ["lib/x86_64-linux-gnu", "libexec/swift/lib/swift/linux", "lib/swift/linux"];
        let path = std::env::join_paths(folders.map(|folder| system.join(folder)))?;
        let loader = system.join(folders[0]).join("ld-linux-x86-64.so.2");
        driver.splice(..0, [loader.into(), "--library-path".into(), path]);
    }
    Ok(driver)
}

fn write_documented_code(sh: &Shell, package: &Path) -> Result<()> {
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
    Ok(())
}
