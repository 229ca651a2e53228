//! Frameworks for iOS. Static libraries need no linker, so Xcode is not needed either.

use crate::{c_interface, tools};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Rust's target, the slice's name, and its platform as `llvm-objdump` prints it.
const SLICES: [(&str, &str, &str); 2] = [
    ("aarch64-apple-ios", "ios-arm64", "LC_VERSION_MIN_IPHONEOS"),
    ("aarch64-apple-ios-sim", "ios-arm64-simulator", "platform iossimulator"),
];

pub fn run(sh: &Shell) -> Result<()> {
    let mut functions = c_interface::functions(sh)?;
    // Without it, an app that pulls in the compiler's division routines would not link.
    functions.push("rust_eh_personality".into());
    let ciphers = |target: &str| -> Result<PathBuf> {
        tools::ffi_library(sh, target, "staticlib")?.run()?;
        Ok(format!("target/{target}/dist/libblockciphers_ffi.a").into())
    };
    framework(sh, "BlockCiphers", c_interface::HEADER, &functions, &SLICES, ciphers)?;

    let armv7s = Path::new("target/dist/libblockciphers-armv7s.a");
    sh.copy_file(ciphers("armv7s-apple-ios")?, armv7s)?;
    check(sh, armv7s, "armv7s", "LC_VERSION_MIN_IPHONEOS", &functions)?;

    // Timing a simulator would say nothing about a phone.
    framework(
        sh,
        "Costbench",
        "crates/costbench/include/costbench.h",
        &["costbench_run".into()],
        &SLICES[..1],
        |target| {
            tools::cargo(sh, "rustc", target)?
                .args(["--release", "--package=costbench", "--lib", "--crate-type=staticlib"])
                .run()?;
            Ok(format!("target/{target}/release/libcostbench.a").into())
        },
    )?;
    println!(
        "Wrote BlockCiphers.xcframework, Costbench.xcframework and the armv7s archive in target/dist"
    );
    Ok(())
}

fn framework(
    sh: &Shell,
    name: &str,
    header: &str,
    functions: &[String],
    slices: &[(&str, &str, &str)],
    build: impl Fn(&str) -> Result<PathBuf>,
) -> Result<()> {
    let (folder, lower) =
        (tools::empty_folder(sh, &format!("target/dist/{name}.xcframework"))?, name.to_lowercase());
    let mut entries = String::new();
    for (target, slice, platform) in slices {
        // A folder of its own keeps the module map from colliding with other frameworks'.
        let headers = sh.create_dir(folder.join(slice).join("Headers").join(name))?;
        sh.copy_file(header, &headers)?;
        sh.write_file(
            headers.join("module.modulemap"),
            format!("module {name} {{\n    header \"{lower}.h\"\n    export *\n}}\n"),
        )?;
        let library = folder.join(slice).join(format!("lib{lower}.a"));
        sh.copy_file(build(target)?, &library)?;
        check(sh, &library, "arm64", platform, functions)
            .with_context(|| format!("{} is wrong", library.display()))?;
        let variant = if slice.ends_with("simulator") {
            "<key>SupportedPlatformVariant</key><string>simulator</string>"
        } else {
            ""
        };
        entries += &format!(
            "<dict><key>LibraryIdentifier</key><string>{slice}</string>\
             <key>LibraryPath</key><string>lib{lower}.a</string>\
             <key>HeadersPath</key><string>Headers</string>\
             <key>SupportedArchitectures</key><array><string>arm64</string></array>\
             <key>SupportedPlatform</key><string>ios</string>{variant}</dict>\n"
        );
    }
    let plist = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n\
         <key>AvailableLibraries</key><array>\n{entries}</array>\n\
         <key>CFBundlePackageType</key><string>XFWK</string>\n\
         <key>XCFrameworkFormatVersion</key><string>1.0</string>\n</dict></plist>\n"
    );
    Ok(sh.write_file(folder.join("Info.plist"), plist)?)
}

fn check(
    sh: &Shell,
    library: &Path,
    architecture: &str,
    platform: &str,
    functions: &[String],
) -> Result<()> {
    let [lipo, nm, objdump] =
        [tools::llvm(sh, "lipo")?, tools::llvm(sh, "nm")?, tools::llvm(sh, "objdump")?];
    ensure!(
        cmd!(sh, "{lipo} -archs {library}").read()?.trim() == architecture,
        "it is not {architecture}"
    );
    ensure!(
        cmd!(sh, "{objdump} --macho --private-headers {library}").read()?.contains(platform),
        "it lacks {platform}"
    );
    let symbols =
        cmd!(sh, "{nm} --no-llvm-bc --defined-only --extern-only --just-symbol-name {library}")
            .ignore_stderr()
            .read()?;
    for function in functions {
        ensure!(
            symbols.lines().any(|symbol| symbol.strip_prefix('_') == Some(function)),
            "it lacks {function}"
        );
    }
    let (flags, instructions): (&[_], &[_]) = match architecture {
        "armv7s" => (&["--triple=armv7s-apple-ios", "--mattr=+neon"], &["\tvtbl.8\t"]),
        _ => (&[], &["\taese", "\tpmull", "\ttbl"]),
    };
    let listing =
        cmd!(sh, "{objdump} --disassemble {flags...} {library}").ignore_stderr().read()?;
    ensure!(
        instructions.iter().all(|instruction| listing.contains(instruction)),
        "it lacks one of {instructions:?}"
    );
    Ok(())
}
