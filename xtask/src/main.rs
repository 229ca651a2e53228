//! The repository's tasks that Cargo alone cannot do. Run `cargo xtask --help`.

mod adb;
mod android;
mod app;
mod armv7;
mod build_cost;
mod c_interface;
mod chart;
mod checks;
mod cortex_m;
mod count;
mod emulated;
mod for_size;
mod ios;
mod java;
mod languages;
mod layers;
mod papers;
mod peers;
mod stack;
mod swift;
mod tools;
mod wasm;
mod windows;

use anyhow::Result;
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Cross builds, emulated tests and packages")]
enum Task {
    /// Run the library's tests on old x86 CPUs, i686 and s390x, and build it for bare metal and wasm
    TestCross,
    /// Run the library's tests on five emulated ARM CPUs
    TestArm,
    /// Run the library's tests on the 512-bit kernels, on any CPU with AES-NI
    TestWide,
    /// Run the library's tests as WebAssembly under node, with and without simd128
    TestWasm,
    /// Time simd128 under node, beside the portable backend and RustCrypto
    BenchWasm,
    /// Run every mode on Cortex-M builds, and check their stack and their multiplies
    TestCortexM,
    /// Search the stack for keys, and measure how much of it each interface needs
    Stack {
        /// Run on both widths of ARM instead, and check the DIT bit too
        #[arg(long)]
        arm: bool,
    },
    /// Count executed instructions on ARM and model a small core's cycles, beside OpenSSL, libgcrypt and ring
    CountArm {
        /// Run only the cases whose names contain one of these
        filters: Vec<String>,
    },
    /// Repeat the checks of cycles, the stack and tainting on aarch64, built as phone apps are
    ForSize {
        /// Cargo's opt-level
        #[arg(long, default_value = "s")]
        level: String,
        /// Build without fat LTO
        #[arg(long)]
        no_lto: bool,
        /// Leave out the checks of secrets
        #[arg(long)]
        counts_only: bool,
    },
    /// Measure what the README's program costs to build, beside the same with other crates
    BuildCost,
    /// Reproduce every paper, with the Java rows and a 32-bit build, into target/papers
    Papers {
        /// Use the papers' own sizes and repeats, which takes much longer
        #[arg(long)]
        full: bool,
    },
    /// Fetch the newest OpenSSL, libgcrypt, Botan and ipsec-mb, and time the library beside them and the Rust peers
    Peers {
        /// Run `cargo bench` instead of `costbench run`
        #[arg(long)]
        bench: bool,
        /// Its arguments, after --
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Draw the README's chart from a record of `peers`
    Chart { record: PathBuf },
    /// Compile the 32-bit ARM kernels to the assembly that the library includes
    Armv7 {
        /// Fail if the committed assembly is out of date, instead of writing it
        #[arg(long)]
        check: bool,
    },
    /// Check under valgrind that no secret decides a branch or an address
    ConstantTime {
        /// Run on both widths of ARM instead, under qemu
        #[arg(long)]
        arm: bool,
    },
    /// Check the same on the real CPU, by stepping through each backend under two secrets
    Timing {
        #[arg(default_values = ["vaes", "gfni", "vaes512"])]
        backends: Vec<String>,
    },
    /// Check the size of AES-128-CTR on a microcontroller
    Size,
    /// Run a folder of test vectors on every backend
    Conformance {
        folder: PathBuf,
        /// Run on emulated ARM CPUs instead, without the Monte Carlo cases
        #[arg(long)]
        arm: bool,
    },
    /// Check that imports run one way, in the library and in costbench
    Layers,
    /// Generate the C header, and Java's copy of the constants
    Header {
        /// Fail if the committed files are out of date, instead of writing them
        #[arg(long)]
        check: bool,
    },
    /// Check that the command, Rust, C, Java and Swift lose no file, and open each other's messages
    TestLanguages,
    /// Run the library's and the command's tests as Windows programs, under Wine
    TestWindows,
    /// Build and run the C example, natively and on both ARM widths
    TestC,
    /// Test the JAR: on the JDK's classes, Android 10's and API 21's, after R8, and from Kotlin
    TestJvm,
    /// Time the provider, and put the SEED paper's Java rows in target/jvm-record.json
    BenchJvm,
    /// Build a JAR for this platform, and for each other that is installed, in target/dist
    Jar,
    /// Build the AAR and costbench for Android, in target/dist
    Android {
        /// Also inspect them, and run them under qemu. This needs Linux
        #[arg(long)]
        check: bool,
    },
    /// Build the Android app, in target/dist
    App {
        /// Also inspect it, and drive both of its screens under Robolectric
        #[arg(long)]
        check: bool,
    },
    /// Build the Swift package, the frameworks and the app's sources for Apple's systems, in target/dist
    Ios {
        /// Also inspect them, and link an executable
        #[arg(long)]
        check: bool,
    },
    /// Lint and test the Swift package and the iPhone app's model on Linux
    TestSwift,
    /// Run costbench on the attached phone, and keep its record in target/phone-records
    Adb {
        /// costbench's arguments, after --
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Test that task with a stand-in for adb
    TestAdb,
}

fn main() -> ExitCode {
    run(Task::parse())
        .inspect_err(|error| eprintln!("xtask: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(task: Task) -> Result<()> {
    let sh = &Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("");
    sh.set_var("CARGO_TARGET_DIR", root.join("target"));
    sh.change_dir(root);
    match task {
        Task::TestCross => emulated::test_cross(sh),
        Task::TestArm => emulated::test_arm(sh),
        Task::TestWide => emulated::test_wide(sh),
        Task::TestWasm => wasm::test(sh),
        Task::BenchWasm => wasm::bench(sh),
        Task::TestCortexM => cortex_m::test(sh),
        Task::Stack { arm } => stack::check(sh, arm),
        Task::CountArm { filters } => count::run(sh, &filters),
        Task::ForSize { level, no_lto, counts_only } => {
            for_size::check(sh, &level, !no_lto, !counts_only)
        }
        Task::BuildCost => build_cost::run(sh),
        Task::Peers { bench, arguments } => peers::run(sh, bench, &arguments),
        Task::Chart { record } => chart::draw(sh, &std::path::absolute(record)?),
        Task::Armv7 { check } => armv7::run(sh, check),
        Task::ConstantTime { arm } => checks::constant_time(sh, arm),
        Task::Timing { backends } => {
            backends.iter().try_for_each(|backend| checks::timing(sh, backend))
        }
        Task::Size => checks::size(sh),
        Task::Conformance { folder, arm } => {
            emulated::conformance(sh, &std::path::absolute(folder)?, arm)
        }
        Task::Layers => layers::check(sh),
        Task::Header { check } => {
            c_interface::header(sh, check).and_then(|()| java::constants::write(sh, check))
        }
        Task::TestLanguages => languages::test(sh),
        Task::TestWindows => windows::test(sh),
        Task::TestC => c_interface::test(sh),
        Task::TestJvm => java::test(sh),
        Task::BenchJvm => java::bench(sh),
        Task::Jar => java::jar(sh, true).map(|jar| println!("Wrote {}", jar.display())),
        Task::Android { check } => android::run(sh, check),
        Task::App { check } => app::run(sh, check),
        Task::Papers { full } => papers::run(sh, full),
        Task::Ios { check } => ios::run(sh, check),
        Task::TestSwift => swift::test(sh),
        Task::Adb { arguments } => adb::run(sh, &arguments),
        Task::TestAdb => adb::test(sh),
    }
}
