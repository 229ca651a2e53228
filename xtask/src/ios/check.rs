//! What can be learned of the iOS libraries without Xcode.

use super::{Slice, Target};
use crate::{c_interface, tools};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

/// All that the library may ask of libSystem. Any other import fails the link.
const IMPORTS: &str = "_CCRandomGenerateBytes, _abort, _clock_gettime, _free, _getentropy, ___error, _posix_memalign, _bzero, ___bzero, _memcmp, _memcpy, _memmove, _memset, _memset_pattern16, _strlen, _sysctlbyname, dyld_stub_binder, \
    _close, _fcntl, _flock, _fstat, _fsync, _link, _lstat, _open, _read, _rename, _unlink, _write";

pub fn library(
    sh: &Shell,
    library: &Path,
    Target { architecture, platform, .. }: Target,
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
        "x86_64" => (&[], &["\taesenc", "\tpshufb"]),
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

/// Links a program that refers to every function, for each target of each slice.
pub fn link(sh: &Shell, slices: &[Slice], framework: &Path) -> Result<()> {
    let (sdk, objdump) =
        (tools::empty_folder(sh, "target/ios/iPhone.sdk")?, tools::llvm(sh, "objdump")?);
    let targets = "[ arm64-ios, arm64-ios-simulator, x86_64-ios-simulator, arm64-macos, x86_64-macos, arm64-maccatalyst, x86_64-maccatalyst ]";
    sh.write_file(
        sdk.join("usr/lib/libSystem.tbd"),
        format!(
            "--- !tapi-tbd\ntbd-version: 4\ntargets: {targets}\ninstall-name: /usr/lib/libSystem.B.dylib\n\
             exports:\n  - targets: {targets}\n    symbols: [ {IMPORTS} ]\n...\n"
        ),
    )?;
    let functions = c_interface::functions(sh)?;
    let declarations: String = functions.iter().map(|name| format!("fn {name}();")).collect();
    let source = format!(
        "#![no_std] #![no_main] #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}\n\
         extern \"C\" {{ {declarations} }}\n\
         #[no_mangle] extern \"C\" fn main() -> i32 {{ core::hint::black_box([{}]); 0 }}",
        functions.join(", ")
    );
    for slice in slices {
        for Target { rust, .. } in &slice.targets {
            let (library, program) =
                (framework.join(slice.name()).join("libblockciphers.a"), sdk.with_file_name(rust));
            let flags = ["--edition=2021", "-O", "-Cpanic=abort", "-Clinker=rust-lld", "-lSystem"];
            cmd!(sh, "rustc - --target={rust} {flags...} -Clink-arg={library} -o {program}")
                .env("SDKROOT", &sdk)
                .stdin(&source)
                .run()?;
            let header = cmd!(sh, "{objdump} --macho --private-header {program}").read()?;
            ensure!(header.contains("EXECUTE"), "the {rust} program is not an executable");
        }
    }
    Ok(())
}
