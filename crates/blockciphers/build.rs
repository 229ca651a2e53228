//! Tells the library two things about its build that `cfg` does not.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(leaky_long_multiply, unoptimised)");
    // The Cortex-M3's 64-bit multiplies finish early on small operands. The smaller cores' code runs on it
    // too, and calls a routine for them that promises nothing.
    let target = env::var("TARGET").unwrap_or_default();
    if ["thumbv6m-", "thumbv7m-", "thumbv8m.base-"].iter().any(|core| target.starts_with(core)) {
        println!("cargo::rustc-cfg=leaky_long_multiply");
    }
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
