//! Finding tools and targets, or saying how to install them.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub fn find(sh: &Shell, name: &str) -> Option<PathBuf> {
    which::which_in(name, sh.var_os("PATH"), sh.current_dir()).ok()
}

/// A program, which Debian has in `package`.
pub fn tool(sh: &Shell, name: &str, package: &str) -> Result<PathBuf> {
    find(sh, name)
        .with_context(|| format!("{name} is missing. On Debian: apt-get install {package}"))
}

/// The newest LLVM tool. Older ones cannot read what Rust's own LLVM embeds in archives.
pub fn llvm(sh: &Shell, name: &str) -> Result<PathBuf> {
    let versioned = (22..40).rev().find_map(|version| find(sh, &format!("llvm-{name}-{version}")));
    versioned.map_or_else(|| tool(sh, &format!("llvm-{name}"), "llvm-22"), Ok)
}

/// `cargo COMMAND --target TARGET`, once the target is known to be installed.
pub fn cargo<'a>(sh: &'a Shell, command: &str, target: &str) -> Result<Cmd<'a>> {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {target}").read()?;
    ensure!(
        Path::new(&libraries).is_dir(),
        "Rust's {target} target is missing. Run `rustup target add {target}`, or if rustup has none, \
         `PATH=$(xtask/scripts/build-sysroot {target}):$PATH`"
    );
    Ok(cmd!(sh, "cargo {command} --quiet --locked --target {target}"))
}

/// The name of one of Cargo's settings for a target, as an environment variable.
pub fn target_setting(target: &str, setting: &str) -> String {
    format!("CARGO_TARGET_{}_{setting}", target.to_uppercase().replace('-', "_"))
}

/// Writes a generated file, or with `check` makes sure that it is already so.
pub fn write_or_check(sh: &Shell, path: &str, text: &str, check: bool, task: &str) -> Result<()> {
    if !check {
        return Ok(sh.write_file(path, text)?);
    }
    ensure!(
        sh.read_file(path).is_ok_and(|old| old == text),
        "{path} is out of date. Run `cargo xtask {task}`"
    );
    Ok(())
}

pub fn empty_folder(sh: &Shell, path: &str) -> Result<PathBuf> {
    sh.remove_path(path)?;
    Ok(sh.create_dir(path)?)
}

/// The code blocks of one language in the page on phones, in order.
pub fn documented_code(sh: &Shell, language: &str) -> Result<Vec<String>> {
    let (page, fence) = (sh.read_file("docs/phones.md")?, format!("{language}\n"));
    let blocks = page.split("```").filter_map(|block| block.strip_prefix(&fence));
    let blocks: Vec<_> = blocks.map(String::from).collect();
    ensure!(!blocks.is_empty(), "docs/phones.md has no {language}");
    Ok(blocks)
}

/// Every file under a folder, in order.
pub fn files(sh: &Shell, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(sh.current_dir().join(folder)).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| Ok(entry?.into_path()));
    Ok(paths.collect::<Result<Vec<_>>>()?.into_iter().filter(|path| path.is_file()).collect())
}

pub fn copy_folder(sh: &Shell, from: impl AsRef<Path>, to: &Path) -> Result<()> {
    for file in files(sh, &from)? {
        let name = file.strip_prefix(sh.current_dir().join(&from))?;
        sh.write_file(to.join(name), sh.read_binary_file(&file)?)?;
    }
    Ok(())
}

/// The command for this machine, as the tests build it.
pub fn costbench(sh: &Shell) -> Result<PathBuf> {
    cmd!(sh, "cargo build --quiet --locked --bins --tests").run()?;
    Ok(sh.current_dir().join(format!("target/debug/costbench{}", std::env::consts::EXE_SUFFIX)))
}

/// Compiles into a folder the program that runs another as Android would, without hard links.
pub fn without_links(sh: &Shell, folder: &Path) -> Result<()> {
    let source = "xtask/scripts/without-links.c";
    Ok(cmd!(sh, "cc -Wall -Wextra -Werror {source} -o {folder}/without-links").quiet().run()?)
}

/// Cargo's flags for any probe. They are the same for all, so that the library is compiled once.
pub const PROBES: [&str; 3] = ["--release", "--package=probes", "--features=packages"];

/// Builds the C and Java interfaces without std, for shipping.
pub fn ffi_library<'a>(sh: &'a Shell, target: &str, kind: &str) -> Result<Cmd<'a>> {
    let flags = [
        "--package=blockciphers-ffi",
        "--profile=phone",
        "--no-default-features",
        "--crate-type",
        kind,
    ];
    Ok(cargo(sh, "rustc", target)?.args(flags))
}

/// Builds it as a static library, and returns the path.
pub fn static_library(sh: &Shell, target: &str) -> Result<String> {
    ffi_library(sh, target, "staticlib")?.run()?;
    Ok(format!("target/{target}/phone/libblockciphers_ffi.a"))
}

/// A Linux target that runs here, natively or under qemu.
#[derive(Clone, Copy)]
pub struct Linux {
    pub target: &'static str,
    /// The prefix of its GNU tools.
    pub gnu: &'static str,
    debian: &'static str,
    qemu: &'static str,
}

pub const X86_64: Linux = Linux {
    target: "x86_64-unknown-linux-gnu",
    gnu: "x86_64-linux-gnu",
    debian: "amd64",
    qemu: "x86_64",
};
pub const I686: Linux =
    Linux { target: "i686-unknown-linux-gnu", gnu: "i686-linux-gnu", debian: "i386", qemu: "i386" };
pub const S390X: Linux = Linux {
    target: "s390x-unknown-linux-gnu",
    gnu: "s390x-linux-gnu",
    debian: "s390x",
    qemu: "s390x",
};
pub const AARCH64: Linux = Linux {
    target: "aarch64-unknown-linux-gnu",
    gnu: "aarch64-linux-gnu",
    debian: "arm64",
    qemu: "aarch64",
};
pub const ARMV7: Linux = Linux {
    target: "armv7-unknown-linux-gnueabihf",
    gnu: "arm-linux-gnueabihf",
    debian: "armhf",
    qemu: "arm",
};
/// It has Android's calling convention.
pub const SOFT_FLOAT_ARM: Linux = Linux {
    target: "armv7-unknown-linux-gnueabi",
    gnu: "arm-linux-gnueabi",
    debian: "armel",
    qemu: "arm",
};

impl Linux {
    pub fn gcc(self, sh: &Shell) -> Result<PathBuf> {
        tool(
            sh,
            &format!("{}-gcc", self.gnu),
            &format!("gcc-{} libc6-dev-{}-cross", self.gnu, self.debian),
        )
    }

    pub fn cargo<'a>(self, sh: &'a Shell, command: &str) -> Result<Cmd<'a>> {
        if self.target == X86_64.target {
            return Ok(cmd!(sh, "cargo {command} --quiet --locked"));
        }
        Ok(cargo(sh, command, self.target)?
            .env(target_setting(self.target, "LINKER"), self.gcc(sh)?))
    }

    /// Debian's valgrind and C library for this architecture.
    pub fn debian_root(self, sh: &Shell) -> Result<PathBuf> {
        self.unpack(sh, "bookworm", "libc6 libc6-dbg libgcc-s1 valgrind")
    }

    /// Debian's newest OpenSSL and libgcrypt, with the libraries that they need.
    pub fn newest_peers(self, sh: &Shell) -> Result<PathBuf> {
        let packages = "libssl3t64 openssl-provider-legacy libgcrypt20 libgpg-error0 libc6 libgcc-s1 zlib1g libzstd1";
        let root = self.unpack(sh, "sid", packages)?;
        cmd!(sh, "ln -sfn usr/lib {root}/lib").quiet().run()?;
        Ok(root)
    }

    fn unpack(self, sh: &Shell, suite: &str, packages: &str) -> Result<PathBuf> {
        let (architecture, packages) = (self.debian, packages.split(' '));
        let root = sh.current_dir().join(format!("target/debian/{suite}-{architecture}"));
        if !root.join("complete").exists() {
            cmd!(
                sh,
                "xtask/scripts/unpack-debs {suite} {architecture} {root} download {packages...}"
            )
            .run()?;
            sh.write_file(root.join("complete"), "")?;
        }
        Ok(root)
    }

    pub fn qemu<'a>(self, sh: &'a Shell, cpu: &str) -> Result<Cmd<'a>> {
        let qemu =
            sh.cmd(tool(sh, &format!("qemu-{}", self.qemu), "qemu-user")?).args(["-cpu", cpu]);
        Ok(if self.target == X86_64.target {
            qemu
        } else {
            qemu.args(["-L", &format!("/usr/{}", self.gnu)])
        })
    }
}
