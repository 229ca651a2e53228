//! A description that cannot work must fail to build, and say why.
//!
//! The errors come only when code is generated, so this runs the compiler on a scratch crate.
#![cfg(all(target_arch = "x86_64", debug_assertions))]

use std::{fs, path::Path, process::Command};

#[test]
fn broken_descriptions_say_what_is_wrong() {
    let cases = [
        ("16", "[0, 1, 2, 3]", "[1, 1, 1, 1]", 16, "MATRIX is singular"),
        ("15", "[0, 1, 2, 3]", "[2, 3, 1, 1]", 16, "Block must have ROWS * COLUMNS bytes"),
        ("16", "[0, 1, 2]", "[2, 3, 1, 1]", 16, "one offset for each row"),
        ("16", "[0, 1, 2, 4]", "[2, 3, 1, 1]", 16, "less than COLUMNS"),
        ("16", "[0, 1, 2, 3]", "[2, 1, 1]", 16, "as many rows as the state"),
        ("16", "[0, 1, 2, 3]", "[2, 3, 1, 1]", 17, "whole columns"),
    ];
    let modules = cases.iter().enumerate().map(|(index, (len, shifts, row, key_len, _))| {
        format!(
            "pub enum S{index} {{}}
            impl Shape for S{index} {{
                type Block = [u8; {len}];
                const ROWS: usize = 4;
                const COLUMNS: usize = 4;
                const SHIFTS: &[usize] = &{shifts};
                const MATRIX: Matrix = Matrix::rotating_right(&{row});
            }}
            pub fn f{index}() {{ blockciphers::Cipher::<Rijndael<S{index}, {key_len}, 10>>::new(&[0; {key_len}]); }}\n"
        )
    });
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("descriptions");
    let library = env!("CARGO_MANIFEST_DIR");
    let manifest = format!(
        "package = {{ name = 'broken', edition = '2024' }}\nlib.path = 'lib.rs'\nworkspace = {{}}\n\
         dependencies.blockciphers = {{ path = {library:?}, default-features = false }}"
    );
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(
        folder.join("lib.rs"),
        format!("use blockciphers::describe::*;\n{}", modules.collect::<String>()),
    )
    .unwrap();
    let flags = ["build", "--offline", "--message-format=short", "--target-dir=target"];
    let output = Command::new(env!("CARGO")).args(flags).current_dir(folder).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    for (.., message) in cases {
        assert!(
            !output.status.success() && errors.contains(message),
            "no \"{message}\" in {errors}"
        );
    }
}
