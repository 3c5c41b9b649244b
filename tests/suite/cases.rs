//! The transcripts in `tests/cases`, against the real binary.
//!
//! `$ ` starts a bash command, run in a copy of its folder. The lines after it, indented by two
//! spaces, are its exact stdout. Lines that start with `! ` mean instead that it must fail, print
//! nothing, and say those words on stderr.

use std::path::Path;
use std::process::{Command, Output, Stdio};

const PRELUDE: &str = r#"
# `parts DIR` prints each part file under its name.
parts() { for f in "$1"/part-*; do echo "[${f##*/}]"; cat "$f"; done; }
# `json EXPRESSION` prints a Python expression of `j`, the JSON on stdin.
json() { python3 -c "import json, sys; j = json.load(sys.stdin); print($1)"; }
# `causes ARGS...` prints the causes that `mrlens check` finds, and needs it to exit 1.
causes() { { mrlens check "$@" --json; test $? = 1; } | json '*sorted({f["cause"] for f in j["findings"]})'; }
"#;

pub fn bash(command: &str, folder: &Path) -> Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_mrlens")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", &format!("{PRELUDE}{command}")])
        .env("PATH", path)
        .env_remove("PYTHONHASHSEED");
    bash.current_dir(folder).stdin(Stdio::null()).output().unwrap()
}

fn run_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let transcript = std::fs::read_to_string(folder.join("cases.t")).unwrap();
    let cases: Vec<&str> = transcript.split("\n$ ").skip(1).collect();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.iter().filter_map(|case| failure(case, &folder)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn failure(case: &str, folder: &Path) -> Option<String> {
    let (command, rest) = case.split_once('\n').unwrap_or((case, ""));
    let expected: String = rest
        .split('\n')
        .filter_map(|line| line.strip_prefix("  "))
        .map(|line| format!("{line}\n"))
        .collect();
    let words: Vec<&str> = rest.lines().filter_map(|line| line.strip_prefix("! ")).collect();
    let scratch = tempfile::tempdir().unwrap();
    assert!(
        Command::new("cp")
            .arg("-R")
            .arg(folder.join("."))
            .arg(scratch.path())
            .status()
            .unwrap()
            .success()
    );
    let output = bash(command, scratch.path());
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let codes: &[i32] = if words.is_empty() { &[0] } else { &[1, 2] };
    let passes = output.status.code().is_some_and(|code| codes.contains(&code))
        && stdout == expected
        && words.iter().all(|word| stderr.to_lowercase().contains(&word.to_lowercase()));
    (!passes).then(|| {
        format!(
            "$ {command}\nwanted:\n{expected}{words:?}\ngot {}:\n{stdout:.600}{stderr:.600}",
            output.status
        )
    })
}

macro_rules! folders {
    ($($name:ident)*) => { $(#[test] fn $name() { run_folder(stringify!($name)) })* };
}

folders!(classic hadoop files tables faults reports python streaming programs tasks syllabus check);

#[test]
#[ignore = "needs NumPy"]
fn numpy() {
    run_folder("numpy");
}
