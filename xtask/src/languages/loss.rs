//! "Nothing is lost": one list of cases, for every way to encrypt or decrypt one file to another.

use super::Driver;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

const LEN: usize = 6 << 20;

#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    verb: &'static str,
    /// Shell commands, to run first and once a megabyte has been written. A write fails if the second does.
    before: &'static str,
    halfway: &'static str,
    /// What the failure's message has in it, as a pattern. `None` is success.
    failure: Option<&'static str>,
}

const WHOLE: Case =
    Case { name: "nothing goes wrong", verb: "decrypt", before: "", halfway: ":", failure: None };
const CHANGED: Case = Case { verb: "encrypt", failure: Some("(?i)changed"), ..WHOLE };
const TAKEN: Case = Case { failure: Some("(?i)exists"), ..WHOLE };
const KILLED: Case =
    Case { name: "an exit half way", halfway: "kill -9 $PPID", failure: Some(""), ..WHOLE };

/// An action that changes the input does the same to `expected`.
const CASES: [Case; 11] = [
    WHOLE,
    Case { verb: "encrypt", ..WHOLE },
    Case { name: "the input shrinks", halfway: "truncate -s 4M in expected", ..CHANGED },
    Case { name: "the input grows", halfway: "echo more | tee -a in >>expected", ..CHANGED },
    Case {
        name: "the input is rewritten",
        halfway: "head -c 6M /dev/zero | tee in >expected",
        ..CHANGED
    },
    Case { name: "the output exists", before: "echo theirs >out", ..TAKEN },
    Case { name: "the output appears", halfway: "echo theirs >out", ..TAKEN },
    Case {
        name: "the disk fills",
        halfway: "false",
        failure: Some("(?i)no space|Code=28"),
        ..WHOLE
    },
    Case {
        name: "the input is cut",
        before: "truncate -s -99 in expected",
        failure: Some("(?i)damaged"),
        ..WHOLE
    },
    Case {
        name: "a cancellation",
        halfway: "if [ \"$(cat /proc/$PPID/comm)\" = costbench ]; then kill $PPID; else touch cancel; fi",
        failure: Some("(?i)cancelled|interrupted"),
        ..WHOLE
    },
    KILLED,
];

pub fn check(sh: &Shell, name: &str, driver: &Driver) -> Result<()> {
    let (root, costbench) = (tempfile::tempdir()?, tools::costbench(sh)?);
    let (root, flags) = (root.path(), ["-Wall", "-Wextra", "-Werror", "-o"]);
    cmd!(sh, "cc -shared -fPIC xtask/drivers/halfway.c {flags...} {root}/halfway.so")
        .quiet()
        .run()?;
    tools::without_links(sh, root)?;
    let (_inside, plaintext) =
        (sh.push_dir(root), (0..LEN).map(|i| (i % 251) as u8).collect::<Vec<_>>());
    sh.write_file("password", "word")?;
    sh.write_file("encrypt", &plaintext)?;
    cmd!(sh, "{costbench} encrypt encrypt -o decrypt --password-file password").quiet().output()?;

    for launcher in [Path::new("env"), &root.join("without-links")] {
        let run = |Case { verb, halfway, .. }| {
            let script = format!("umask 002; LD_PRELOAD={}/halfway.so exec \"$@\"", root.display());
            let command = cmd!(sh, "{launcher} sh -c {script} sh {driver...} {verb}");
            command.env("HALFWAY", halfway).quiet().ignore_status().output()
        };
        let judge = |case @ Case { verb, before, halfway, failure, .. }| {
            let _inside = sh.push_dir(tools::empty_folder(sh, "case")?);
            // An old time shows a change even where the clock is coarse.
            let set_up =
                format!("cp ../{verb} in; cp in expected; touch -d 2020-01-01 in; {before}");
            cmd!(sh, "sh -ec {set_up}").quiet().run()?;
            let output = run(case)?;
            let said = String::from_utf8_lossy(&output.stderr);
            let is_named = regex_lite::Regex::new(failure.unwrap_or(""))?.is_match(&said);
            ensure!(
                output.status.success() == failure.is_none() && is_named,
                "{}: {said}",
                output.status
            );
            ensure!(
                sh.read_binary_file("in")? == sh.read_binary_file("expected")?,
                "the input changed"
            );
            if failure.is_none() {
                let back = format!(
                    "cat out | {} decrypt - -o - --password-file ../password",
                    costbench.display()
                );
                let script = if verb == "encrypt" { &back } else { "cat out" };
                ensure!(
                    cmd!(sh, "sh -c {script}").quiet().output()?.stdout == plaintext,
                    "it is not whole"
                );
                ensure!(cmd!(sh, "stat -c %a out").read()? == "600", "others may use it");
            } else if failure == TAKEN.failure {
                ensure!(sh.read_file("out")? == "theirs\n", "it replaced a file");
            } else {
                ensure!(!sh.path_exists("out"), "there is an output");
            }
            // Without links a draft has a name, which only the next run can remove after a kill.
            if halfway == KILLED.halfway && launcher != "env" {
                ensure!(
                    sh.read_dir(".")?.len() == 3,
                    "no draft was left, so this case shows nothing"
                );
                ensure!(run(WHOLE)?.status.success(), "the next run failed");
            }
            let is_ours = |path: &&std::path::PathBuf| {
                ["in", "expected", "out", "cancel"].iter().any(|name| path.ends_with(name))
            };
            let left = sh.read_dir(".")?;
            ensure!(left.iter().all(|path| is_ours(&path)), "it left {left:?}");
            Ok(())
        };
        for case in CASES {
            judge(case).with_context(|| {
                format!("{name}, through {}: {}", launcher.display(), case.name)
            })?;
        }
    }
    println!("{name} loses nothing in {} cases, with and without links", CASES.len());
    Ok(())
}
