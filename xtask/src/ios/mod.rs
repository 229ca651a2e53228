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

const MAC: Target = Target { rust: "aarch64-apple-darwin", platform: "platform macos", ..PHONE };
const INTEL_MAC: Target =
    Target { rust: "x86_64-apple-darwin", platform: "LC_VERSION_MIN_MACOSX", ..INTEL_SIMULATOR };
const CATALYST: Target =
    Target { rust: "aarch64-apple-ios-macabi", platform: "platform macCatalyst", ..PHONE };
const INTEL_CATALYST: Target =
    Target { rust: "x86_64-apple-ios-macabi", architecture: "x86_64", ..CATALYST };

/// One library in a framework, for one system and any number of CPUs.
#[derive(Clone)]
struct Slice {
    system: &'static str,
    variant: Option<&'static str>,
    targets: Vec<Target>,
}

impl Slice {
    fn name(&self) -> String {
        let architectures: Vec<_> = self.targets.iter().map(|target| target.architecture).collect();
        [self.system, &architectures.join("_")]
            .into_iter()
            .chain(self.variant)
            .collect::<Vec<_>>()
            .join("-")
    }
}

/// The iPhone and its simulator on Apple silicon, and each other target that is installed.
fn slices(sh: &Shell) -> Vec<Slice> {
    let is_installed = |target: &Target| {
        tools::cargo(sh, "rustc", target.rust)
            .inspect_err(|lack| println!("LEFT OUT of the frameworks: {lack}"))
            .is_ok()
    };
    let slice = |system, variant, required: &[Target], optional: &[Target]| {
        let targets = required.iter().copied().chain(optional.iter().copied().filter(is_installed));
        Slice { system, variant, targets: targets.collect() }
    };
    let mut slices = vec![
        slice("ios", None, &[PHONE], &[]),
        slice("ios", Some("simulator"), &[SIMULATOR], &[INTEL_SIMULATOR]),
        slice("macos", None, &[], &[MAC, INTEL_MAC]),
        slice("ios", Some("maccatalyst"), &[], &[CATALYST, INTEL_CATALYST]),
    ];
    slices.retain(|slice| !slice.targets.is_empty());
    slices
}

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
    let ciphers =
        |target: Target| checked(tools::static_library(sh, target.rust)?, target, &functions);
    let slices = slices(sh);
    let folder = framework(sh, &slices, "BlockCiphers", c_interface::HEADER, ciphers)?;
    let package = tools::empty_folder(sh, "target/dist/BlockCipherKit")?;
    tools::copy_folder(sh, swift::PACKAGE, &package)?;
    tools::copy_folder(sh, &folder, &package.join("BlockCiphers.xcframework"))?;
    println!("Wrote {}", package.display());

    // A Mac has the command.
    let costbench = framework(sh, &slices[..2], "Costbench", swift::COSTBENCH_HEADER, |target| {
        tools::cargo(sh, "rustc", target.rust)?
            .args(["--release", "--package=costbench", "--lib", "--crate-type=staticlib"])
            .run()?;
        checked(
            format!("target/{}/release/libcostbench.a", target.rust),
            target,
            &["costbench_run".into(), "costbench_run_observed".into()],
        )
    })?;
    let app = tools::empty_folder(sh, "target/dist/Workbench")?;
    tools::copy_folder(sh, swift::APP, &app)?;
    tools::copy_folder(sh, &costbench, &app.join("Costbench.xcframework"))?;
    println!("Wrote {}", app.display());
    match tools::cargo(sh, "rustc", OLD_PHONE.rust) {
        Err(lack) if !check => println!("No archive for the iPhone 5. {lack}"),
        _ => sh.copy_file(ciphers(OLD_PHONE)?, "target/dist/libblockciphers-armv7s.a")?,
    }
    if check {
        check::link(sh, &slices, &folder)?;
    }
    Ok(())
}

fn framework(
    sh: &Shell,
    slices: &[Slice],
    name: &str,
    header: &str,
    build: impl Fn(Target) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let (folder, lower) =
        (tools::empty_folder(sh, &format!("target/dist/{name}.xcframework"))?, name.to_lowercase());
    let mut entries = String::new();
    for whole @ Slice { system, variant, targets } in slices {
        let slice = &whole.name();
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
        let variant = variant.map_or(String::new(), |name| {
            format!("<key>SupportedPlatformVariant</key><string>{name}</string>")
        });
        entries += &format!(
            "<dict><key>LibraryIdentifier</key><string>{slice}</string>\
             <key>LibraryPath</key><string>lib{lower}.a</string>\
             <key>HeadersPath</key><string>Headers</string>\
             <key>SupportedArchitectures</key><array>{architectures}</array>\
             <key>SupportedPlatform</key><string>{system}</string>{variant}</dict>\n"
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
