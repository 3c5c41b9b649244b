//! How much work `check` does, counted in the programs that it starts.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Notes that it was started, and copies its input.
const COPY: &str = "#!/bin/sh\necho \"$1\" >>\"$STARTS\"\nexec cat\n";
/// Right only if one mapper reads all lines.
const SKIP_FIRST: &str = "#!/bin/sh\necho \"$1\" >>\"$STARTS\"\nexec sed 1d\n";

/// A chain of three jobs on 200 lines. The second has a combiner.
struct Chain {
    folder: TempDir,
}

impl Chain {
    fn with_first_mapper(program: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let lines: String = (0..200).map(|n| format!("k{}\t{n}\n", n % 17)).collect();
        fs::write(folder.path().join("in.txt"), lines).unwrap();
        fs::write(folder.path().join("first.sh"), program).unwrap();
        fs::write(folder.path().join("copy.sh"), COPY).unwrap();
        Self { folder }
    }

    /// The programs note their starts in the file that the check prints to, so it shows the order.
    fn check(&self, flags: &[&str]) -> String {
        let log = tempfile::NamedTempFile::new().unwrap();
        let second = "streaming -files copy.sh -mapper cat -combiner 'copy.sh @combine2'";
        Command::new(env!("CARGO_BIN_EXE_mrlens"))
            .current_dir(self.folder.path())
            .env("STARTS", log.path())
            .args(["check", "streaming", "-files", "first.sh,copy.sh", "-input", "in.txt"])
            .args(["-mapper", "first.sh @map1", "-reducer", "copy.sh @reduce1"])
            .args(["--then", second])
            .args(["--then", "streaming -files copy.sh -mapper cat -reducer 'copy.sh @reduce3'"])
            .args(flags)
            .stdout(fs::File::options().append(true).open(log.path()).unwrap())
            .status()
            .unwrap();
        fs::read_to_string(log.path()).unwrap()
    }
}

fn starts(log: &str, program: &str) -> usize {
    log.lines().filter(|line| *line == program).count()
}

#[test]
fn rounds_that_a_trial_does_not_change_are_not_run_again() {
    let log = Chain::with_first_mapper(COPY).check(&[]);
    assert!(log.contains("No findings."), "{log}");
    assert!(starts(&log, "@combine2") > 0);
    // The plainest run, 2 reruns, the shipped files, 4 splittings, 2 + 3 + 7 reducers, 3 orders
    // of values and 2 retries on 2 reducers. The trials of the combiner add nothing to the rounds
    // before it and after it.
    assert_eq!(starts(&log, "@reduce1"), 27);
    assert_eq!(starts(&log, "@reduce3"), 27);
}

#[test]
fn a_finding_is_printed_before_later_causes_are_tried() {
    let log = Chain::with_first_mapper(SKIP_FIRST).check(&["--shrink", "100"]);
    assert_eq!(log.matches("✗ splits").count(), 1, "{log}");
    assert!(log.find("✗ splits").unwrap() < log.rfind("@combine2").unwrap());
    assert!(!log.contains("not shrunk"), "{log}");
}

#[test]
fn shrinking_keeps_to_its_budget_and_says_when_that_ran_out() {
    let chain = Chain::with_first_mapper(SKIP_FIRST);
    let unshrunk = chain.check(&["--shrink", "0"]);
    assert!(unshrunk.contains("not shrunk all the way"), "{unshrunk}");

    let log = chain.check(&["--shrink", "2", "--json"]);
    assert_eq!(starts(&log, "@reduce1"), starts(&unshrunk, "@reduce1") + 2);
    let printed: String = log.lines().filter(|line| !line.starts_with('@')).collect();
    let verdict: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(verdict["findings"][0]["shrinking_cut_short"], true);
    assert_eq!(verdict["findings"][0]["input"].as_array().unwrap().len(), 4);
}
