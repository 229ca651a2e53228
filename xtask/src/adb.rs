//! costbench on an attached Android phone.

use crate::android::ABIS;
use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

const FOLDER: &str = "/data/local/tmp";
const SUCCESS: &str = "costbench.succeeded";
const RECORD: &str = "target/phone-record.json";

pub fn run(sh: &Shell, arguments: &[String]) -> Result<()> {
    let adb = tools::tool(sh, "adb", "adb")?;
    let serial =
        phone(&cmd!(sh, "{adb} devices").read()?, sh.var("ANDROID_SERIAL").ok().as_deref())?;
    let adb = || cmd!(sh, "{adb} -s {serial}").quiet();
    let name = adb().args(["shell", "getprop ro.product.cpu.abi"]).read()?;
    let abi = ABIS
        .iter()
        .find(|abi| abi.name == name.trim())
        .with_context(|| format!("costbench is not built for {name}"))?;
    adb()
        .arg("push")
        .arg(abi.build_costbench(sh)?)
        .arg(format!("{FOLDER}/costbench"))
        .ignore_stdout()
        .run()?;

    let measures = arguments.first().is_none_or(|first| {
        first.starts_with("--") || ["reproduce", "run", "battery"].contains(&first.as_str())
    });
    let saves = measures
        && !arguments.iter().any(|argument| ["--help", "--version"].contains(&argument.as_str()));
    // adb hands the phone's shell one string.
    let quoted: String = arguments
        .iter()
        .map(|argument| format!(" '{}'", argument.replace('\'', r"'\''")))
        .collect();
    let record = if saves { " --record record.json" } else { "" };
    let command = format!(
        "cd {FOLDER} && rm -f record.json {SUCCESS} && chmod 755 costbench && \
         ./costbench{quoted}{record} && echo yes >{SUCCESS}"
    );
    // Before Android 7, `adb shell` exits with 0 whatever happens.
    adb().args(["shell", &command]).ignore_status().run()?;
    let outcome = adb().args(["shell", &format!("cat {FOLDER}/{SUCCESS}")]).ignore_status();
    ensure!(outcome.ignore_stderr().read()?.trim() == "yes", "costbench failed on the phone");
    if saves {
        adb().args(["pull", &format!("{FOLDER}/record.json"), RECORD]).ignore_stdout().run()?;
        eprintln!("The record is in {RECORD}");
    }
    Ok(())
}

fn phone(listing: &str, wanted: Option<&str>) -> Result<String> {
    let phones = listing.lines().filter_map(|line| line.trim_end().split_once('\t'));
    match phones
        .filter(|(serial, _)| wanted.is_none_or(|wanted| wanted == *serial))
        .collect::<Vec<_>>()[..]
    {
        [] => bail!("no phone is attached. Connect one, with USB debugging turned on"),
        [(serial, "device")] => Ok(serial.into()),
        [(serial, "unauthorized")] => {
            bail!("{serial} is unauthorised. Unlock it and allow USB debugging")
        }
        [(serial, state)] => bail!("{serial} is not ready: {state}"),
        ref several => {
            let serials: Vec<_> = several.iter().map(|(serial, _)| *serial).collect();
            bail!(
                "several phones are attached. Set ANDROID_SERIAL to one of {}",
                serials.join(", ")
            )
        }
    }
}

pub fn test(sh: &Shell) -> Result<()> {
    let folder = tools::empty_folder(sh, "target/stand-in-phone")?;
    sh.copy_file("xtask/scripts/stand-in-adb", folder.join("adb"))?;
    sh.set_var("PATH", format!("{}:{}", folder.display(), sh.var("PATH")?));
    sh.set_var("PHONE", &folder);
    for (devices, message) in [
        ("", "no phone"),
        ("A\tdevice\nB\tdevice", "one of A, B"),
        ("A\tunauthorized", "unauthorised"),
    ] {
        sh.set_var("DEVICES", devices);
        ensure!(
            run(sh, &[]).is_err_and(|error| error.to_string().contains(message)),
            "expected \"{message}\""
        );
    }
    sh.set_var("DEVICES", "A\tdevice");
    for (abi, bits) in [("arm64-v8a", 64), ("armeabi-v7a", 32)] {
        sh.set_var("ABI", abi);
        sh.remove_path(RECORD)?;
        run(sh, &["run", "--size", "4 kb", "--samples=3"].map(String::from))?;
        let record: serde_json::Value = serde_json::from_str(&sh.read_file(RECORD)?)?;
        ensure!(
            record["machine"]["pointer_bits"] == bits && record["measurements"][0]["bytes"] == 4096,
            "wrong record"
        );
        ensure!(
            record["warnings"].to_string().contains("emulation"),
            "costbench did not notice qemu"
        );
    }
    ensure!(run(sh, &["list".into(), "--nonsense".into()]).is_err(), "a failure went unnoticed");
    run(sh, &["recommend", "--for", "sectors", "--output", "advice.txt"].map(String::from))?;
    ensure!(
        sh.read_file(folder.join("advice.txt"))?.contains("Disk sectors"),
        "no advice was given"
    );
    Ok(())
}
