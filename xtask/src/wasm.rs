//! The library as WebAssembly under node, with and without `simd128`.

use crate::tools;
use anyhow::Result;
use xshell::{Cmd, Shell};

const TARGET: &str = "wasm32-wasip1";
/// Starts the module that node's first argument names, with the others as its own. The test harness
/// imports thread functions that it never calls, and that Debian's C library lacks.
const START: &str = "const [, ...args] = process.argv, { env } = process; \
    const wasi = new (require('wasi').WASI)({ version: 'preview1', args, env, returnOnExit: true }); \
    WebAssembly.instantiate(fs.readFileSync(args[0]), { wasi_snapshot_preview1: wasi.wasiImport, \
    env: new Proxy({}, { get: (_, name) => () => { throw name } }) }) \
    .then(({ instance }) => process.exit(wasi.start(instance)))";

pub fn test(sh: &Shell) -> Result<()> {
    for (has_vectors, auto) in [(false, "bitsliced"), (true, "simd128")] {
        (cargo(sh, "test", has_vectors)?.args(["--package=blockciphers", "--test=library"]))
            .env("BLOCKCIPHERS_EXPECT_AUTO", auto)
            .run()?;
    }
    Ok(())
}

pub fn bench(sh: &Shell) -> Result<()> {
    Ok(cargo(sh, "run", true)?
        .args(["--profile=bench", "--package=probes", "--bin=browser", "--features=rustcrypto"])
        .run()?)
}

fn cargo<'a>(sh: &'a Shell, command: &str, has_vectors: bool) -> Result<Cmd<'a>> {
    tools::tool(sh, "node", "nodejs")?;
    let runner =
        format!("target.{TARGET}.runner=['node', '--no-warnings', '-e', \"{START}\", '--']");
    let flags = if has_vectors { "-Ctarget-feature=+simd128" } else { "" };
    Ok(tools::cargo(sh, command, TARGET)?
        .args(["--config", &runner])
        .env(tools::target_setting(TARGET, "RUSTFLAGS"), flags))
}
