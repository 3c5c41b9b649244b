//! The cluster's timeline in the explorer.

use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
use mrlens::scenario::Scenario;

use crate::driver::{Driver, key};
use crate::saved::Folder;

/// A word count with a mapper for each of its files.
fn word_count(maps: usize, workers: usize) -> Driver {
    let names: Vec<String> = (0..maps).map(|n| format!("{n:04}.txt")).collect();
    let text = |n: usize| format!("owl fox hen{}\n", n % 7).repeat(2 + n % 3);
    let input =
        Input::from_texts(names.iter().enumerate().map(|(n, name)| (name.as_str(), text(n))));
    let mut scenario = Scenario::new(JobSpec::builtin("wordcount").unwrap(), input);
    scenario.options.reducers = Some(2);
    let mut setup = scenario.options.cluster_setup();
    setup.workers = workers;
    scenario.options.set_cluster_setup(&setup);
    Driver::open(scenario)
}

/// The time at which the screen says that the job ends.
fn end(driver: &Driver) -> u64 {
    let screen = driver.screen();
    let (_, rest) = screen.split_once("The job ends at t=").unwrap();
    rest.split_whitespace().next().unwrap().replace(',', "").parse().unwrap()
}

#[test]
fn a_worker_dies() {
    insta::assert_snapshot!(word_count(6, 4).press("T Right*9 d End").screen());
}

#[test]
fn a_backup_on_a_large_screen() {
    insta::assert_snapshot!(word_count(6, 4).resize(160, 45).press("T z z End").screen());
}

#[test]
fn hundreds_of_workers() {
    insta::assert_snapshot!(word_count(1000, 200).press("T End").screen());
}

#[test]
fn each_change_stands_beside_the_end_before_it_and_can_be_undone() {
    for (change, undo) in [("d", "d"), ("z", "z z"), ("W", "w"), ("b", "b"), ("d", "0")] {
        let mut driver = word_count(6, 4);
        let before = end(driver.press("T Right*9"));
        driver.press(change).shows(&format!("(was {before}:"));
        assert_eq!(end(driver.press(undo)), before, "after {change} and {undo}");
    }
}

#[test]
fn a_small_cluster_changes_without_waiting_for_the_worker() {
    let mut driver = word_count(6, 4);
    driver.press("T");
    driver.app.handle(key("w"));
    driver.shows("5 workers");
}

#[test]
fn a_death_is_not_shown_before_it_happens() {
    let mut driver = word_count(6, 4);
    driver.press("T Right*9 d").shows("1 dead").shows("✗").press("Left");
    for sign in ["dead", "✗", "╱╱", "m5 again"] {
        assert!(!driver.has(sign), "{sign} in\n{}", driver.screen());
    }
}

#[test]
fn enter_opens_a_tasks_steps_and_esc_comes_back() {
    let mut driver = word_count(6, 4);
    let timeline = driver.press("T End Up*4 Tab").screen();
    driver.press("Enter").shows("[2 Map]").shows("real steps of m");
    assert_eq!(driver.press("Right Esc").screen(), timeline);
}

#[test]
fn the_job_fails_when_every_worker_is_dead() {
    word_count(3, 1).press("T d End").shows("The job fails at");
}

#[test]
fn a_job_that_crashed_has_no_timeline() {
    let code = "def mapper(offset, line):\n    yield line, 1 / 0\n".into();
    let job = JobSpec::Python(Script { name: "job.py".into(), code, path: None });
    let scenario = Scenario::new(job, Input::from_texts([("in.txt", "a\n")]));
    Driver::open(scenario).press("T").shows("there is no timeline");
}

#[test]
fn the_timeline_stays_over_other_rounds_and_settings() {
    let mut driver = Driver::sample("pagerank");
    driver.press("O Down T").shows("round 2/").shows("Simulated time");
    driver.press("w ]").shows("round 3/").shows("5 workers");
    driver.press("r").shows("round 3/").shows("5 workers").shows("(was ");
}

#[test]
fn a_saved_run_opens_at_its_event_with_its_faults() {
    let folder = Folder::new();
    let mut driver = word_count(6, 4);
    let screen = driver.press("T w b Down z Right*9 Down d Right*2").screen();
    let (_, position) = screen.lines().next().unwrap().split_once("  event").unwrap();
    let mut reopened = Driver::reopen(&folder.save(&mut driver));
    reopened.shows(position.trim()).shows("5 workers · 1 dead · 1 slow · backups off");
    assert_eq!(end(&reopened), end(&driver));
}

#[test]
fn a_crowded_timeline_survives_small_windows() {
    let mut driver = word_count(60, 30);
    driver.press("T Right*40 z d Right*40");
    for columns in [0, 1, 5, 20, 24, 25, 26, 27, 28, 30, 120] {
        for rows in [0, 1, 5, 7, 8, 9, 12, 22, 36] {
            driver.resize(columns, rows).buffer();
        }
    }
    driver.resize(80, 24).shows("30 busy").shows("1 dead");
}

#[test]
fn in_predict_mode_a_kill_asks_before_it_shows_the_death() {
    let mut driver = Driver::sample("wordcount");
    driver.press("T P Right*5 d").shows("Which of its tasks will run again");
    for sign in ["1 dead", "✗", "The job ends"] {
        assert!(!driver.has(sign), "{sign} in\n{}", driver.screen());
    }
    driver.press("a").shows("1 dead").shows("The job ends").shows("/1");
}

#[test]
fn a_dead_workers_tasks_are_lost_until_the_master_notices() {
    let mut driver = word_count(6, 4);
    driver.press("T Right*9 Up*4 Down d").shows("running m1 lost").shows("╱╱");
    while !driver.has("noticed") {
        driver.shows("running m1 lost").press("Right");
    }
    driver.shows("m1 waiting");
}
