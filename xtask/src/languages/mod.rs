//! Tests that the command, Rust, C, Java and Swift all take, through a small driver for each.
//!
//! A driver's last argument is what to do with the file `in`, and the result is the file `out`:
//!
//! - `encrypt` and `decrypt` use the password "word", cancel if a file `cancel` appears, and say why they failed.
//! - `seal` and `open` use XAES-256-GCM under the key 0, 1, … 31, with "field" as associated data.

mod exchange;
mod loss;

use crate::tools::{self, PROBES};
use crate::{c_interface, java, swift};
use anyhow::Result;
use std::ffi::OsString;
use xshell::{Shell, cmd};

/// A program and its first arguments.
pub type Driver = Vec<OsString>;

pub fn test(sh: &Shell) -> Result<()> {
    let drivers = [
        ("The command", command(sh)?),
        ("Rust", rust(sh)?),
        ("C", c_interface::driver(sh)?),
        ("Java", java::driver(sh)?),
        ("Swift", swift::driver(sh)?),
    ];
    exchange::check(sh, &drivers)?;
    drivers.iter().try_for_each(|(name, driver)| loss::check(sh, name, driver))
}

fn command(sh: &Shell) -> Result<Driver> {
    let (key, aad) = (hex::encode(exchange::key()), hex::encode(exchange::ASSOCIATED_DATA));
    let raw = format!("--cipher aes-256 --mode xaes-gcm --iv-first --key {key} --aad {aad} -i in");
    let script = format!(
        r#"case $1 in
            seal) exec "$0" raw encrypt {raw} -o out ;;
            open) exec "$0" raw decrypt {raw} -o out ;;
            *) exec "$0" "$1" in -o out --threads 1 --password-file ../password ;;
        esac"#
    );
    Ok(vec!["sh".into(), "-c".into(), script.into(), tools::costbench(sh)?.into()])
}

fn rust(sh: &Shell) -> Result<Driver> {
    cmd!(sh, "cargo build --quiet --locked {PROBES...} --bin=drive").run()?;
    Ok(vec![sh.current_dir().join("target/release/drive").into()])
}
