//! The Swift package and the frameworks for iOS. Static libraries need no linker, so Xcode is not needed.

mod check;

use crate::{c_interface, swift, tools};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

#[derive(Clone, Copy)]
struct Target {
    rust: &'static str,
    architecture: &'static str,
    /// As `llvm-objdump` prints it.
    platform: &'static str,
}

const PHONE: Target = Target {
    rust: "aarch64-apple-ios",
    architecture: "arm64",
    platform: "LC_VERSION_MIN_IPHONEOS",
};
const OLD_PHONE: Target = Target { rust: "armv7s-apple-ios", architecture: "armv7s", ..PHONE };
const SIMULATOR: Target =
    Target { rust: "aarch64-apple-ios-sim", platform: "platform iossimulator", ..PHONE };
/// Before iOS 12, an x86 program for the phone's platform means the simulator.
const INTEL_SIMULATOR: Target =
    Target { rust: "x86_64-apple-ios", architecture: "x86_64", ..PHONE };

const SLICES: [(&str, &[Target]); 2] =
    [("ios-arm64", &[PHONE]), ("ios-arm64_x86_64-simulator", &[SIMULATOR, INTEL_SIMULATOR])];

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let mut functions = c_interface::functions(sh)?;
    // Without it, an app that pulls in the compiler's division routines would not link.
    functions.push("rust_eh_personality".into());
    let checked = |library: String, target: Target, functions: &[String]| {
        if check {
            check::library(sh, Path::new(&library), target, functions)
                .with_context(|| format!("{library} is wrong"))?;
        }
        Ok(PathBuf::from(library))
    };
    let ciphers = |target: Target| {
        tools::ffi_library(sh, target.rust, "staticlib")?.run()?;
        checked(format!("target/{}/dist/libblockciphers_ffi.a", target.rust), target, &functions)
    };
    let folder = framework(sh, "BlockCiphers", c_interface::HEADER, ciphers)?;
    let package = tools::empty_folder(sh, "target/dist/BlockCipherKit")?;
    tools::copy_folder(sh, swift::PACKAGE, &package)?;
    tools::copy_folder(sh, &folder, &package.join("BlockCiphers.xcframework"))?;
    println!("Wrote {}", package.display());

    framework(sh, "Costbench", "crates/costbench/include/costbench.h", |target| {
        tools::cargo(sh, "rustc", target.rust)?
            .args(["--release", "--package=costbench", "--lib", "--crate-type=staticlib"])
            .run()?;
        checked(
            format!("target/{}/release/libcostbench.a", target.rust),
            target,
            &["costbench_run".into()],
        )
    })?;
    match tools::cargo(sh, "rustc", OLD_PHONE.rust) {
        Err(lack) if !check => println!("No archive for the iPhone 5. {lack}"),
        _ => sh.copy_file(ciphers(OLD_PHONE)?, "target/dist/libblockciphers-armv7s.a")?,
    }
    if check {
        check::link(sh, &folder)?;
    }
    Ok(())
}

fn framework(
    sh: &Shell,
    name: &str,
    header: &str,
    build: impl Fn(Target) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let (folder, lower) =
        (tools::empty_folder(sh, &format!("target/dist/{name}.xcframework"))?, name.to_lowercase());
    let mut entries = String::new();
    for (slice, targets) in SLICES {
        // A folder of its own keeps the module map from colliding with other frameworks'.
        swift::write_module(sh, &folder.join(slice).join("Headers").join(name), name, header)?;
        let library = folder.join(slice).join(format!("lib{lower}.a"));
        match &targets.iter().copied().map(&build).collect::<Result<Vec<_>>>()?[..] {
            [only] => sh.copy_file(only, &library)?,
            several => {
                let lipo = tools::find(sh, "lipo").map_or_else(|| tools::llvm(sh, "lipo"), Ok)?;
                cmd!(sh, "{lipo} -create {several...} -output {library}").run()?;
            }
        }
        let architectures: String = targets
            .iter()
            .map(|target| format!("<string>{}</string>", target.architecture))
            .collect();
        let variant = if slice.ends_with("simulator") {
            "<key>SupportedPlatformVariant</key><string>simulator</string>"
        } else {
            ""
        };
        entries += &format!(
            "<dict><key>LibraryIdentifier</key><string>{slice}</string>\
             <key>LibraryPath</key><string>lib{lower}.a</string>\
             <key>HeadersPath</key><string>Headers</string>\
             <key>SupportedArchitectures</key><array>{architectures}</array>\
             <key>SupportedPlatform</key><string>ios</string>{variant}</dict>\n"
        );
    }
    let plist = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n\
         <key>AvailableLibraries</key><array>\n{entries}</array>\n\
         <key>CFBundlePackageType</key><string>XFWK</string>\n\
         <key>XCFrameworkFormatVersion</key><string>1.0</string>\n</dict></plist>\n"
    );
    sh.write_file(folder.join("Info.plist"), plist)?;
    println!("Wrote {}", folder.display());
    Ok(folder)
}
