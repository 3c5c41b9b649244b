//! The transcripts in `tests/cases`, against the real binary.
//!
//! - `$ ` starts a bash command, which runs in a copy of its folder. `> ` continues it.
//! - The lines after it that are indented by two spaces are its exact stdout.
//! - A line that starts with `! ` means that it must fail, and say those words on stderr.
//! - Such a failure must exit with 1. A line `? 2` asks for 2, which is wrong usage.

use std::path::Path;
use std::process::{Command, Output, Stdio};

const PRELUDE: &str = r#"
# `parts DIR` prints each part file under its name.
parts() { for f in "$1"/part-*; do echo "[${f##*/}]"; cat "$f"; done; }
# `record_counters FILE` prints the counters of records that Hadoop's own runs recorded.
record_counters() { grep -oE '(Map (in|out)put|Combine output|Reduce output) records=.*|Reduce input groups=.*' "$1" | sort; }
# `json EXPRESSION` prints a Python expression of `j`, the JSON on stdin.
json() { python3 -c "import json, sys; j = json.load(sys.stdin); print($1)"; }
# `pyspark_jars` prints a class path with Hadoop's jars.
pyspark_jars() { python3 -c "import pyspark; print(pyspark.__path__[0] + '/jars/*')"; }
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

pub fn run_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let transcript = std::fs::read_to_string(folder.join("cases.t")).unwrap();
    let cases: Vec<&str> = transcript.split("\n$ ").skip(1).collect();
    assert!(!cases.is_empty());
    let failures: Vec<String> = cases.iter().filter_map(|case| failure(case, &folder)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[derive(Default)]
struct Case<'a> {
    command: String,
    stdout: String,
    stderr_words: Vec<&'a str>,
    exit_code: i32,
}

impl<'a> Case<'a> {
    fn parse(text: &'a str) -> Self {
        // Not `lines`, since a carriage return may be part of the output.
        let mut lines = text.split('\n');
        let mut case = Self { command: lines.next().unwrap().into(), ..Self::default() };
        for line in lines {
            match line.split_at_checked(2) {
                Some(("> ", more)) => case.command += &format!("\n{more}"),
                Some(("  ", row)) => case.stdout += &format!("{row}\n"),
                Some(("! ", words)) => {
                    case.stderr_words.push(words);
                    case.exit_code = case.exit_code.max(1);
                }
                Some(("? ", code)) => case.exit_code = code.parse().unwrap(),
                _ => {}
            }
        }
        case
    }
}

fn failure(case: &str, folder: &Path) -> Option<String> {
    let Case { command, stdout: expected, stderr_words, exit_code } = Case::parse(case);
    let scratch = tempfile::tempdir().unwrap();
    let copied = Command::new("cp").arg("-R").arg(folder.join(".")).arg(scratch.path()).status();
    assert!(copied.unwrap().success());
    let output = bash(&command, scratch.path());
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_said = |words: &&str| stderr.to_lowercase().contains(&words.to_lowercase());
    if output.status.code() == Some(exit_code)
        && stdout == expected
        && stderr_words.iter().all(is_said)
    {
        return None;
    }
    Some(format!(
        "$ {command}\nwanted exit {exit_code}:\n{expected}{stderr_words:?}\n\
         got {}:\n{stdout:.600}{stderr:.600}",
        output.status
    ))
}

macro_rules! folders {
    ($($name:ident)*) => { $(#[test] fn $name() { run_folder(stringify!($name)) })* };
}

folders!(lines classic hadoop files tables faults reports python streaming programs tasks syllabus check retry diagram skew keys loops timeline);

#[test]
#[ignore = "needs mrjob"]
fn mrjob() {
    run_folder("mrjob");
}

#[test]
#[ignore = "needs mrjob"]
fn mrjob_styles() {
    run_folder("mrjob-styles");
}

#[test]
#[ignore = "needs NumPy"]
fn numpy() {
    run_folder("numpy");
}
