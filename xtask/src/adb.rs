//! costbench on an attached Android phone.

use crate::android::ABIS;
use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xshell::{Shell, cmd};

const FOLDER: &str = "/data/local/tmp";
const RECORD_ON_PHONE: &str = "costbench-out-record.json";
const SUCCESS: &str = "costbench.succeeded";
/// Every run's record stays in the folder. The file is a copy of the latest.
const RECORDS: &str = "phone-records";
const LATEST: &str = "phone-record.json";

pub fn run(sh: &Shell, arguments: &[String]) -> Result<()> {
    run_into(sh, Path::new("target"), arguments)
}

fn run_into(sh: &Shell, target: &Path, arguments: &[String]) -> Result<()> {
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

    let Line { mut words, outputs } = Line::parse(arguments)?;
    let measures = words.first().is_none_or(|first| {
        first.starts_with('-')
            || ["reproduce", "recommend", "run", "battery"].contains(&first.as_str())
    });
    let only_explains =
        words.iter().any(|word| ["--help", "-h", "--version", "-V"].contains(&word.as_str()));
    let mut pulls: Vec<_> = outputs.into_iter().filter(|_| !only_explains).collect();
    if measures && !only_explains {
        if !words.iter().any(|word| word == RECORD_ON_PHONE) {
            words.extend(["--record".into(), RECORD_ON_PHONE.into()]);
        }
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "");
        let kept = sh.create_dir(target.join(RECORDS))?.join(format!("{time}.json"));
        pulls.extend([kept, target.join(LATEST)].map(|path| (RECORD_ON_PHONE.into(), path)));
    }
    // adb hands the phone's shell one string.
    let quoted: String =
        words.iter().map(|word| format!(" '{}'", word.replace('\'', r"'\''"))).collect();
    let command = format!(
        "cd {FOLDER} && rm -f costbench-out-* {SUCCESS} && chmod 755 costbench && ./costbench{quoted} && echo yes >{SUCCESS}"
    );
    // Before Android 7, `adb shell` exits with 0 whatever happens.
    adb().args(["shell", &command]).ignore_status().run()?;
    let is_there = |name: &str| {
        let answer = adb()
            .args(["shell", &format!("[ -f {FOLDER}/{name} ] && echo yes")])
            .ignore_status()
            .read()?;
        anyhow::Ok(answer.trim() == "yes")
    };
    // A run that failed or was interrupted may still have saved what it had.
    for (name, path) in pulls {
        if is_there(&name)? {
            adb().args(["pull", &format!("{FOLDER}/{name}")]).arg(&path).ignore_stdout().run()?;
            eprintln!("Wrote {}", path.display());
        }
    }
    ensure!(is_there(SUCCESS)?, "costbench failed on the phone");
    Ok(())
}

/// A command line for the phone.
struct Line {
    words: Vec<String>,
    /// Each file that it writes there, with where the user wants it here.
    outputs: Vec<(String, PathBuf)>,
}

impl Line {
    fn parse(arguments: &[String]) -> Result<Self> {
        let (mut line, mut rest) =
            (Self { words: Vec::new(), outputs: Vec::new() }, arguments.iter());
        while let Some(word) = rest.next() {
            let flag = ["--output", "--record", "-o"]
                .into_iter()
                .find_map(|flag| Some((flag, word.strip_prefix(flag)?)));
            let Some((flag, attached)) = flag else {
                line.words.push(word.clone());
                continue;
            };
            let path = match attached {
                "" => rest.next().with_context(|| format!("{flag} needs a file"))?,
                _ => attached.trim_start_matches('='),
            };
            // The extension chooses the format.
            let extension =
                Path::new(path).extension().and_then(|text| text.to_str()).unwrap_or("");
            let name = match (flag, path) {
                (_, "-") => path.into(),
                ("--record", _) => RECORD_ON_PHONE.into(),
                _ => format!(
                    "costbench-out-report.{}",
                    extension.replace(|c: char| !c.is_ascii_alphanumeric(), "")
                ),
            };
            if path != "-" {
                line.outputs.push((name.clone(), std::path::absolute(path)?));
            }
            line.words.extend([flag.into(), name]);
        }
        Ok(line)
    }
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
    tools::without_links(sh, &folder)?;
    sh.set_var("PATH", format!("{}:{}", folder.display(), sh.var("PATH")?));
    sh.set_var("PHONE", &folder);
    for (devices, message) in [
        ("", "no phone"),
        ("A\tdevice\nB\tdevice", "one of A, B"),
        ("A\tunauthorized", "unauthorised"),
    ] {
        sh.set_var("DEVICES", devices);
        ensure!(
            run_into(sh, &folder, &[]).is_err_and(|error| error.to_string().contains(message)),
            "expected \"{message}\""
        );
    }
    sh.set_var("DEVICES", "A\tdevice");
    for (abi, bits) in [("arm64-v8a", 64), ("armeabi-v7a", 32)] {
        sh.set_var("ABI", abi);
        run_into(sh, &folder, &["run", "--size", "4 kb", "--samples=3"].map(String::from))?;
        let record: serde_json::Value = serde_json::from_str(&sh.read_file(folder.join(LATEST))?)?;
        ensure!(
            record["machine"]["pointer_bits"] == bits && record["measurements"][0]["bytes"] == 4096,
            "wrong record"
        );
        ensure!(
            record["warnings"].to_string().contains("emulation"),
            "costbench did not notice qemu"
        );
    }
    ensure!(
        run_into(sh, &folder, &["list".into(), "--nonsense".into()]).is_err(),
        "a failure went unnoticed"
    );
    let advice = folder.join("my advice.md");
    run_into(
        sh,
        &folder,
        &["recommend".into(), "--for=sectors".into(), format!("--output={}", advice.display())],
    )?;
    ensure!(sh.read_file(advice)?.contains("| Disk sectors"), "the advice did not come back");
    let kept = sh.read_dir(folder.join(RECORDS))?;
    ensure!(kept.len() == 3, "three runs left {kept:?}");
    Ok(())
}
