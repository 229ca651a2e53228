//! Prints the C header's constant for every cipher, mode, padding and backend.

use blockciphers::{Backend, CipherInfo, Mode, Padding};

fn define<'a>(kind: &str, names: impl Iterator<Item = &'a str>) {
    for name in names {
        println!(
            "#define BLOCKCIPHERS_{kind}_{} \"{name}\"",
            name.to_uppercase().replace('-', "_")
        );
    }
    println!();
}

fn main() {
    for ciphers in CipherInfo::all().chunk_by(|a, b| a.status() == b.status()) {
        println!("/* Status: {}. */", ciphers[0].status().name());
        define("CIPHER", ciphers.iter().map(CipherInfo::name));
    }
    define("MODE", Mode::ALL.iter().map(|mode| mode.name()));
    define("PADDING", Padding::ALL.iter().map(|padding| padding.name()));
    define("BACKEND", [Backend::Auto].iter().chain(Backend::ALL).map(|backend| backend.name()));
}
