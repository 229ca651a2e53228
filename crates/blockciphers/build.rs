//! Tells the library three things about its build that `cfg` does not.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(avx512, leaky_long_multiply, unoptimised)");
    // The Cortex-M3's 64-bit multiplies finish early on small operands. The smaller cores' code runs on it
    // too, and calls a routine for them that promises nothing.
    let target = env::var("TARGET").unwrap_or_default();
    if ["thumbv6m-", "thumbv7m-", "thumbv8m.base-"].iter().any(|core| target.starts_with(core)) {
        println!("cargo::rustc-cfg=leaky_long_multiply");
    }
    // Only 64-bit code has the registers for the 512-bit kernels, and phones' libraries have no room for them.
    let cfg = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if cfg("ARCH") == "x86_64"
        && cfg("FEATURE").split(',').any(|feature| feature == "sse2")
        && !["android", "ios"].contains(&&*cfg("OS"))
    {
        println!("cargo::rustc-cfg=avx512");
    }
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
