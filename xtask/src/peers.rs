//! The comparison with the newest releases of other libraries, on x86-64 Linux.

use crate::tools::{self, X86_64};
use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// What `costbench run` measures if it is given nothing else.
const CASES: [&str; 4] = [
    "--cipher=aes-128,aes-256,seed",
    "--mode=ecb,cbc,ctr,xts,gcm",
    "--op=encrypt,decrypt",
    "--size=16,64,256,1500,4096,16KiB,1MiB",
];

pub fn run(sh: &Shell, bench: bool, arguments: &[String]) -> Result<()> {
    let folder = sh.current_dir().join("target/peers");
    let (conda, debian) = (folder.join("conda"), folder.join("debian"));
    if !folder.join("complete").exists() {
        sh.remove_path(&folder)?;
        let micromamba = tools::find(sh, "micromamba").context("micromamba is missing")?;
        cmd!(sh, "{micromamba} create -y -q -p {conda} -c conda-forge openssl=4 libgcrypt")
            .run()?;
        cmd!(sh, "xtask/scripts/unpack-debs sid amd64 {debian} closure botan libipsec-mb2")
            .run()?;
        sh.write_file(folder.join("complete"), "")?;
    }
    // Botan needs a newer C library than the system may have, so the program starts through Debian's loader.
    let libraries = debian.join("usr/lib").join(X86_64.gnu);
    let (libraries, conda) = (libraries.display(), conda.display());
    let runner = format!(
        "target.{}.runner=['{libraries}/ld-linux-x86-64.so.2', '--library-path', '{libraries}:{conda}/lib']",
        X86_64.target
    );
    let command = if bench {
        cmd!(
            sh,
            "cargo bench --config {runner} --package=benches --bench=peers --features=all-peers --"
        )
    } else {
        let cases = if arguments.is_empty() { &CASES[..] } else { &[] };
        cmd!(
            sh,
            "cargo run --config {runner} --profile=bench --package=costbench --features=all-peers -- run --peers {cases...}"
        )
    };
    Ok(command.args(arguments).run()?)
}
