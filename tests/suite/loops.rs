//! Loops in the explorer, in saved runs and in lessons. `tests/cases/loops` has the commands.

use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Saved, Scenario, samples};
use mrlens::trace::PartOfRound;
use mrlens::tui::Opened;

use crate::driver::Driver;

fn sample(job: &str) -> Scenario {
    let job = samples::bundled(job).unwrap();
    job.scenario(&job.datasets[0])
}

#[test]
fn a_round_knows_which_round_wrote_its_files() {
    let search = sample("bfs").run_recorded(&RunHandle::default()).unwrap();
    assert_eq!(search[0].input_rounds, [None]);
    assert_eq!(search[2].input_rounds, [0, 1].map(|part| Some(PartOfRound { round: 1, part })));

    let means = sample("kmeans").run_recorded(&RunHandle::default()).unwrap();
    let fed: Vec<_> = means.iter().map(|trace| trace.fed_round).collect();
    assert_eq!(fed, [None, Some(0), Some(1)]);
    assert_eq!(means[2].input_rounds, [None]);
}

#[test]
fn the_rounds_stay_on_show_when_the_limit_is_reached() {
    let mut scenario = sample("bfs");
    scenario.options.rounds = Some(2);
    let mut driver = Driver::open(scenario);
    driver.shows("did not finish in 2 rounds");
    driver.press("O Down Enter").shows("round 2/2");
}

#[test]
fn a_saved_run_holds_the_fed_file() {
    let run_handle = RunHandle::default();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("centres.txt");
    std::fs::write(&path, "only\t0\t0\n").unwrap();
    let typed = path.to_str().unwrap();
    let mut scenario = sample("kmeans");
    scenario.options.feed = Some(typed.into());
    scenario.add_fed_file(typed).unwrap();
    let json = Saved::new(&scenario, Default::default()).unwrap().to_json().unwrap();
    drop(folder);

    let opened = Saved::parse(&json).unwrap().scenario(&Default::default(), &run_handle).unwrap();
    let traces = opened.run_recorded(&run_handle).unwrap();
    let last = traces.last().unwrap();
    let rows: Vec<String> = last.all_rows().map(|row| last.show_row(row)).collect();
    assert_eq!(rows, ["only\t4.83\t3.92"]);
}

#[test]
fn a_lesson_shows_the_table_of_rounds() {
    let lesson = r#"{"mrlens": 2, "jobs": ["bfs"],
        "stops": [{"view": "rounds", "caption": "It takes {rounds} rounds."}]}"#;
    let mut driver = Driver::start(Some(Box::new(|run_handle| {
        Opened::saved(&Saved::parse(lesson)?, None, &Default::default(), run_handle)
    })));
    driver.shows("rows changed").shows("It takes 5 rounds.");
}
