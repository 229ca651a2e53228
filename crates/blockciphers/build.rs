//! Tells the library what `cfg` does not know about its build, and names each kind of target once.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(avx512, for_size, leaky_long_multiply, unoptimised)");
    println!(
        r#"cargo::rustc-check-cfg=cfg(vectors, values("x86", "aarch64", "armv7", "wasm", "none"))"#
    );
    let vectors = vectors();
    println!(r#"cargo::rustc-cfg=vectors="{vectors}""#);
    // Only 64-bit code has the registers for the 512-bit kernels, and phones' libraries have no room for them.
    if vectors == "x86" && is("ARCH", &["x86_64"]) && !is("OS", &["android", "ios"]) {
        println!("cargo::rustc-cfg=avx512");
    }
    // The Cortex-M3's 64-bit multiplies finish early on small operands. The smaller cores' code runs on it
    // too, and calls a routine for them that promises nothing.
    let target = env::var("TARGET").unwrap_or_default();
    if ["thumbv6m-", "thumbv7m-", "thumbv8m.base-"].iter().any(|core| target.starts_with(core)) {
        println!("cargo::rustc-cfg=leaky_long_multiply");
    }
    match env::var("OPT_LEVEL").as_deref() {
        Ok("0") => println!("cargo::rustc-cfg=unoptimised"),
        Ok("s" | "z") => println!("cargo::rustc-cfg=for_size"),
        _ => {}
    }
}

/// Which of the modules in `src/arch` serves the target.
fn vectors() -> &'static str {
    // Miri runs no assembly.
    if env::var_os("CARGO_CFG_MIRI").is_some() || !is("ENDIAN", &["little"]) {
        "none"
    } else if is("ARCH", &["x86", "x86_64"]) && is("FEATURE", &["sse2"]) {
        "x86"
    } else if is("ARCH", &["aarch64"]) && is("FEATURE", &["neon"]) {
        "aarch64"
    } else if is("ARCH", &["arm"]) && is("OS", &["linux", "android", "ios"]) {
        "armv7"
    } else if is("ARCH", &["wasm32"]) && is("FEATURE", &["simd128"]) {
        "wasm"
    } else {
        "none"
    }
}

/// Whether `target_NAME` has one of these values.
fn is(name: &str, wanted: &[&str]) -> bool {
    let values = env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    values.split(',').any(|value| wanted.contains(&value))
}
