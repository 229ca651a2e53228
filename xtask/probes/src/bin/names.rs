//! Prints the C header's constant for every cipher, mode, padding and backend. With the argument `java`,
//! prints each mode's rules as a case of a `switch` instead.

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

fn java_rules(mode: Mode) -> String {
    let takes =
        |name| CipherInfo::from_name(name).is_some_and(|cipher| mode.check_cipher(cipher).is_ok());
    let flags =
        [mode.takes_padding(), mode.allows_padding(), takes("seed"), takes("rijndael256-k256")];
    let arguments = flags
        .map(|flag| flag.to_string())
        .into_iter()
        .chain(mode.tag_lens().iter().map(u8::to_string));
    format!(
        "      case \"{mode}\": return new Rules({});",
        arguments.collect::<Vec<_>>().join(", ")
    )
}

fn main() {
    if std::env::args().any(|argument| argument == "java") {
        return Mode::ALL.iter().for_each(|&mode| println!("{}", java_rules(mode)));
    }
    for ciphers in CipherInfo::all().chunk_by(|a, b| a.status() == b.status()) {
        println!("/* Status: {}. */", ciphers[0].status().name());
        define("CIPHER", ciphers.iter().map(CipherInfo::name));
    }
    define("MODE", Mode::ALL.iter().map(|mode| mode.name()));
    define("PADDING", Padding::ALL.iter().map(|padding| padding.name()));
    define("BACKEND", [Backend::Auto].iter().chain(Backend::ALL).map(|backend| backend.name()));
}
