//! Tells the records which compiler and target made the program.

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let compiler = Command::new(env::var("RUSTC")?).arg("-V").output()?.stdout;
    println!("cargo::rustc-env=COSTBENCH_COMPILER={}", String::from_utf8(compiler)?.trim());
    println!("cargo::rustc-env=COSTBENCH_TARGET={}", env::var("TARGET")?);
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
