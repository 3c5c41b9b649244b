//! Jobs that use the folder that mrlens was started in, saved there and reopened elsewhere.
//!
//! These tests change the current folder, so they have a process of their own and take turns.
#![allow(clippy::unwrap_used, reason = "a test should stop at the first surprise")]

use std::sync::{Mutex, PoisonError};

use mrlens::check::{Goals, check};
use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Machine, Saved, Scenario};

/// Runs `test` in a new launch folder that holds these files.
fn in_folder<T>(files: &[(&str, &str)], test: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::env::set_current_dir(folder.path()).unwrap();
    test()
}

fn scenario_of(job: JobSpec) -> Scenario {
    Scenario::new(job, Input::from_texts([("in.txt", "the\nowl\n")]))
}

fn streaming(command: &str) -> Scenario {
    scenario_of(JobSpec::Streaming(shlex::split(command).unwrap()))
}

fn python(file: &str) -> Scenario {
    scenario_of(JobSpec::Python(Script::read(file.into()).unwrap()))
}

fn save(scenario: &Scenario) -> String {
    Saved::new(scenario, Default::default()).unwrap().to_json().unwrap()
}

fn reopen(saved: &str) -> Scenario {
    Saved::parse(saved).unwrap().scenario(&Machine::default(), &RunHandle::default()).unwrap()
}

fn output(scenario: &Scenario) -> anyhow::Result<String> {
    let mut text = String::new();
    scenario.run_to(&RunHandle::default(), &mut |_, more| {
        text += str::from_utf8(more)?;
        Ok(())
    })?;
    Ok(text)
}

fn causes(scenario: &Scenario) -> Vec<&'static str> {
    let verdict = check(scenario, &Goals::default(), &RunHandle::default()).unwrap();
    verdict.findings.iter().map(|finding| finding.cause.name()).collect()
}

#[test]
fn a_module_that_was_not_shipped_is_still_not_shipped_after_saving() {
    let files = [
        ("map.py", "import sys, helper\nfor line in sys.stdin: print(helper.WORD)\n"),
        ("helper.py", "WORD = 'hoot'"),
    ];
    for (shipped, expected) in [("map.py", &["files"][..]), ("map.py,helper.py", &[])] {
        let saved = in_folder(&files, || {
            let command = format!("-files {shipped} -mapper 'python3 map.py' -reducer NONE");
            let scenario = streaming(&command);
            assert_eq!(causes(&scenario), expected);
            save(&scenario)
        });
        in_folder(&[], || {
            let saved_twice = reopen(&save(&reopen(&saved)));
            assert_eq!(output(&saved_twice).unwrap(), "hoot\t\nhoot\t\n");
            assert_eq!(causes(&saved_twice), expected);
        });
    }
}

#[test]
fn a_python_job_imports_its_neighbours_under_shipped_only_before_and_after_saving() {
    let files = [
        ("job.py", "import helper\ndef mapper(_, line):\n    yield line, helper.N\n"),
        ("helper.py", "N = 7"),
    ];
    let saved = in_folder(&files, || {
        let mut scenario = python("job.py");
        scenario.options.shipped_only = true;
        assert_eq!(output(&scenario).unwrap(), "the\t7\nowl\t7\n");
        save(&scenario)
    });
    in_folder(&[], || assert_eq!(output(&reopen(&saved)).unwrap(), "the\t7\nowl\t7\n"));
}

#[test]
fn a_file_that_the_code_names_is_saved_with_it_and_is_not_shipped() {
    let job = r#"
STOP = open("./stop.txt").read().split()
SETTINGS = ".env"
def mapper(_, line):
    if line not in STOP:
        yield line, None
"#;
    let files = [
        ("job.py", job),
        ("map.sh", "grep -v -f 'stop.txt'"),
        ("stop.txt", "the\n"),
        (".env", "private"),
        ("notes.txt", "private"),
    ];
    let both = in_folder(&files, || {
        [save(&python("job.py")), save(&streaming("-files map.sh -mapper map.sh -reducer NONE"))]
    });
    for saved in both {
        assert!(!saved.contains("private"), "{saved}");
        in_folder(&[], || {
            let mut scenario = reopen(&saved);
            assert!(scenario.foreign_code().iter().any(|shown| shown.name == "stop.txt"));
            assert_eq!(output(&scenario).unwrap().trim_end(), "owl");
            scenario.options.shipped_only = true;
            assert!(output(&scenario).is_err());
        });
    }
}
