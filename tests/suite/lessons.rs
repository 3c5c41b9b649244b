//! Every bundled lesson, played to its end.

use mrlens::check::check;
use mrlens::lesson::{self, BundledLesson, View};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::Machine;
use mrlens::tui::Opened;

use crate::driver::Driver;

fn start(name: &str) -> Driver {
    let saved =
        lesson::bundled().unwrap().into_iter().find(|bundled| bundled.name == name).unwrap().saved;
    Driver::start(Some(Box::new(move |run_handle| {
        Opened::bundled(&saved, &Machine::default(), run_handle)
    })))
}

#[test]
fn a_clicker_plays_each_lesson_and_each_caption_fits() {
    let lessons = lesson::bundled().unwrap();
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/lessons")).unwrap();
    assert_eq!(lessons.len(), files.count());
    for BundledLesson { name, lesson, .. } in lessons {
        let mut driver = start(&name);
        for stop in &lesson.stops {
            if stop.question {
                driver.shows("Predict it").press("PgDn");
            }
            driver.shows(&stop.caption).press("PgDn");
        }
        driver.shows("end of the lesson");
    }
}

/// What the check must find in a lesson's job before it is mended. Other lessons have no bug.
fn causes_taught_by(lesson: &str) -> Option<&'static str> {
    match lesson {
        "bug-dedup" => Some("value-order expect"),
        "bug-sort" => Some("reducers sorted"),
        "bug-header" => Some("reducers"),
        "bug-join" => Some("expect"),
        "bug-mean" => Some("combiner"),
        _ => None,
    }
}

#[test]
fn each_stop_finds_its_key_and_each_bug_is_caught_and_then_fixed() {
    let run_handle = RunHandle::default();
    for BundledLesson { name, lesson, saved } in lesson::bundled().unwrap() {
        let start = saved.scenario(&Machine::default(), &run_handle).unwrap();
        let mut findings = Vec::new();
        for (number, stop) in lesson.stops.iter().enumerate() {
            let scenario = lesson.scenario_at(&start, number).unwrap();
            if let Some(anchor) =
                stop.at.as_ref().filter(|at| at.key.is_some() || at.record.is_some())
            {
                let trace = scenario.run_recorded(&run_handle).unwrap().remove(0);
                let step =
                    trace.resolve_exactly(anchor).unwrap_or_else(|| panic!("{name}: {anchor:?}"));
                assert!(
                    anchor.task.is_none_or(|task| task == trace.steps.get(step).task),
                    "{name}: {anchor:?}"
                );
            }
            if stop.view == Some(View::Check) {
                let verdict = check(&scenario, &lesson.check, &run_handle).unwrap();
                let causes: Vec<&str> =
                    verdict.findings.iter().map(|finding| finding.cause.name()).collect();
                findings.push(causes.join(" "));
            }
        }
        match causes_taught_by(&name) {
            Some(causes) => assert_eq!(findings, [causes, ""], "{name}"),
            None => assert!(findings.iter().all(String::is_empty), "{name}: {findings:?}"),
        }
    }
}

#[test]
fn you_can_leave_a_lesson_and_come_back() {
    let mut driver = start("self-join");
    let before = driver.press("Right*3").screen();
    driver.press("t r Right*5").shows("3 reducers");
    assert_eq!(driver.press("t").screen(), before);
}

#[test]
fn a_students_own_fix_outlasts_the_lessons() {
    let mut driver = start("bug-dedup");
    driver.press("e Ctrl-a").paste(
        "def mapper(o, mine):\n    yield mine, None\ndef reducer(mine, v):\n    yield mine, None\n",
    );
    driver
        .press("Ctrl-s C")
        .shows("No findings")
        .press("Esc Right*7 e")
        .shows("def mapper(o, mine)");
}
