//! Following a row through the rounds of a chain.

use std::path::Path;

use mrlens::input::Input;
use mrlens::jobs::FlaggedJob;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::Scenario;
use mrlens::trace::{LineageFinder, Subject};

use crate::cases::run_folder;
use crate::driver::{Driver, sample};

#[test]
fn rows_are_traced_to_their_lines() {
    run_folder("lineage");
}

#[test]
fn tfidf_is_traced_through_four_jobs() {
    run_folder("tfidf");
}

/// Word count, and then word count of its output.
fn counted_twice(text: &str) -> Scenario {
    let mut scenario = sample("wordcount");
    scenario.jobs.push(scenario.jobs[0].clone());
    scenario.set_input(Input::from_texts([("a.txt", text)]));
    scenario
}

#[test]
fn a_line_goes_into_exactly_the_rows_that_come_from_it() {
    let run_handle = RunHandle::default();
    let traces = counted_twice("owl fox\nowl hen\n\nfox owl\nelk\n").run_recorded(&run_handle);
    let traces = traces.unwrap();
    let mut finder = LineageFinder::new(traces.iter().collect(), usize::MAX, &run_handle);
    let mut links = 0;
    for record in (0..traces[0].total_records()).map(|n| traces[0].nth_record(n)) {
        let onward = finder.follow(0, Subject::InputRecord(record)).unwrap();
        for row in traces[1].all_rows() {
            let back = finder.follow(1, Subject::OutputRow(row)).unwrap();
            let comes_from = back.sources.iter().any(|source| source.record == record);
            let goes_into = onward.rounds.get(1).is_some_and(|last| last.rows.contains(&row));
            assert_eq!(comes_from, goes_into, "{record:?} and {row:?}");
            links += usize::from(comes_from);
        }
    }
    // Each of the 7 words goes into its own row, and into that of its count.
    assert_eq!(links, 14);
}

#[test]
fn enter_goes_to_a_row_of_another_round() {
    let mut driver = Driver::open(counted_twice("elk\n"));
    driver.press("2 Enter").shows("round-1/part-r-0000").shows("the final output");
    driver.press("Enter").shows("round 2/2").shows("[5 Reduce]");
    driver.press("Enter").shows("a.txt:1 elk");
}

#[test]
fn a_long_path_says_that_it_is_cut_short() {
    let mut driver = Driver::open(counted_twice(&"owl\n".repeat(1500)));
    driver.press("] 6 / o w l Enter Enter").shows("Your input · 1,000 lines").shows("cut short");
}

/// What `pipeline.sh` runs.
fn tfidf() -> Scenario {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/tfidf");
    let program = |name: &str| format!("\"python3 '{}'\"", folder.join(name).display());
    let flags = [
        format!("-mapper {} -reducer {}", program("words.py"), program("count.py")),
        format!("-mapper {} -reducer {}", program("by_doc.py"), program("tf.py")),
        format!("-mapper {} -reducer {}", program("by_word.py"), program("df.py")),
        format!("-mapper {} -numReduceTasks 0", program("tfidf.py")),
    ];
    let job = |flags| FlaggedJob::parse_quoted(&format!("streaming {flags}")).unwrap().unwrap();
    let jobs = Vec::from(flags.map(job));
    let text = std::fs::read(folder.join("docs.txt")).unwrap();
    let first_job = Scenario::new(jobs[0].clone(), Input::from_texts([("docs.txt", text)]));
    Scenario { jobs, ..first_job }.with_demo_defaults()
}

#[test]
fn eight_keys_lead_from_a_wrong_score_to_its_line() {
    let mut driver = Driver::open(tfidf());
    driver.press("/ 0 . 4 4 Enter").shows("round 4/4");
    driver.press("Enter").shows("Where \"dya d5 0.448\" came from").shows("round-3/part-");
    driver.shows("Your input · 1 line");
    assert!(driver.selected_text().contains("docs.txt:5"), "{}", driver.screen());
    driver.press("Enter").shows("round 1/4").shows("[2 Map]");
    assert!(driver.selected_text().contains("by dya"), "{}", driver.screen());
}
