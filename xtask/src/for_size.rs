//! The library as phone apps build it. The defaults are the settings of Signal's Android library.

use crate::emulated::ARM_CPUS;
use crate::tools::AARCH64;
use crate::{checks, count, stack};
use anyhow::Result;
use xshell::Shell;

pub fn check(sh: &Shell, level: &str, with_lto: bool, with_secrets: bool) -> Result<()> {
    sh.set_var("CARGO_PROFILE_RELEASE_OPT_LEVEL", level);
    if with_lto {
        sh.set_var("CARGO_PROFILE_RELEASE_LTO", "fat");
        sh.set_var("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
    }
    if with_secrets {
        stack::check_on(sh, ARM_CPUS[0])?;
        checks::taint(sh, AARCH64, &["armv8"])?;
    }
    count::run_for_size(sh)
}
