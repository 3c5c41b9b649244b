//! Java jobs. `.ci/run` installs what they need, and runs them.

use mrlens::check::{Goals, check};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::samples;

use crate::cases::run_folder;
use crate::driver::sample;
use crate::jobs::parts;
use crate::terminal::Terminal;

const WORD_COUNT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/java/WordCount.java");

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn programs_give_hadoops_results() {
    run_folder("java");
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn programs_in_other_styles_run_or_are_explained() {
    run_folder("java-styles");
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn each_classic_job_equals_its_built_in() {
    let rows = |job: &str, dataset: &str| -> String {
        parts(&sample(&format!("{job}/{dataset}"))).into_iter().map(|(_, text)| text).collect()
    };
    let twins = [
        ("WordCount.java", "wordcount"),
        ("Dedup.java", "dedup"),
        ("Sort.java", "sort"),
        ("SelfJoin.java", "self-join"),
        ("Join.java", "join"),
    ];
    for (java, builtin) in twins {
        for dataset in &samples::bundled(java).unwrap().datasets {
            assert_eq!(rows(java, &dataset.name), rows(builtin, &dataset.name), "{java}");
        }
    }
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn each_classic_job_passes_the_check() {
    for job in samples::catalog().iter().filter(|job| job.is_java() && !job.broken) {
        let goals = Goals { sorted: job.name == "Sort.java", ..Goals::default() };
        let verdict = check(&sample(&job.name), &goals, &RunHandle::default()).unwrap();
        assert!(verdict.findings.is_empty(), "{}: {}", job.name, verdict.summary());
    }
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn a_student_steps_changes_the_reducers_and_edits() {
    let mut terminal = Terminal::run(&format!(
        "cp '{WORD_COUNT}' .; echo owl >in.txt; exec $0 explore WordCount.java in.txt"
    ));
    terminal.wait_for("step 1 of").press("l").wait_for("step 2 of");
    terminal.press("r").wait_for("2 reducers").press("5").wait_for("[5 Reduce]");
    let code = std::fs::read_to_string(WORD_COUNT).unwrap().replace("sum = 0", "sum = 7000");
    // Select all, paste, and save.
    terminal.press(&format!("e\x01\x1b[200~{code}\x1b[201~\x13")).wait_for("7001");
}

#[test]
#[ignore = "needs a JDK and Hadoop's jars"]
fn a_saved_run_carries_its_source_and_asks_before_it_runs() {
    let mut terminal = Terminal::run(&format!(
        "sed 's/sum = 0/sum = 7000/' '{WORD_COUNT}' >WordCount.java; echo owl >in.txt
        $0 explore WordCount.java in.txt; rm WordCount.java in.txt; exec $0 explore *.json"
    ));
    terminal.wait_for("step 1 of").press("5").wait_for("7001");
    terminal.press("s\r").wait_for("Saved.").press("q");
    terminal.wait_for("Run it?").press("y").wait_for("7001");
}
