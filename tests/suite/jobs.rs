//! The bundled jobs, on every one of their samples.

use mrlens::check::{Goals, check};
use mrlens::jobs::JobSpec;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Scenario, samples};
use mrlens::trace::{Anchor, GroupRef, Phase, StepKind, Subject};

pub fn parts(scenario: &Scenario) -> Vec<(String, String)> {
    let mut parts: Vec<(String, String)> = Vec::new();
    let mut collect = |name, text: &[u8]| {
        if parts.last().is_none_or(|(last, _)| *last != name) {
            parts.push((name, String::new()));
        }
        parts.last_mut().unwrap().1 += str::from_utf8(text)?;
        Ok(())
    };
    scenario.run_to(&RunHandle::default(), &mut collect).unwrap();
    parts
}

#[test]
fn each_python_version_equals_its_built_in() {
    for job in samples::catalog().iter().filter(|job| JobSpec::builtin(&job.name).is_some()) {
        for builtin in job.datasets.iter().map(|dataset| job.scenario(dataset)) {
            let python = Scenario { jobs: vec![JobSpec::Python(job.script())], ..builtin.clone() };
            assert_eq!(parts(&python), parts(&builtin), "{} on {}", job.name, builtin.dataset);
        }
    }
}

#[test]
fn the_salted_join_writes_the_joins_rows_with_less_skew() {
    let plain = samples::scenario_with_dataset(Some("join"), "sales").unwrap();
    let salted = samples::scenario_with_dataset(Some("salted-join"), "sales").unwrap();
    let sorted_rows = |scenario: &Scenario| {
        let text: String = parts(scenario).into_iter().map(|(_, text)| text).collect();
        let mut rows: Vec<String> = text.lines().map(String::from).collect();
        // Only the built-in join writes a header.
        rows.retain(|row| row != "item\ttown");
        rows.sort();
        rows
    };
    assert_eq!(sorted_rows(&salted), sorted_rows(&plain));

    let trace_of =
        |scenario: &Scenario| scenario.run_recorded(&RunHandle::default()).unwrap().remove(0);
    let before = trace_of(&plain);
    let after = trace_of(&salted);
    assert!(before.alternatives.iter().all(|balance| !balance.is_even()));
    assert!(after.balance.is_even(), "the skew is {}", after.balance.skew());
    // One row of the small table goes to three salts.
    assert_eq!(after.balance.work().pairs, before.balance.work().pairs + 2);
}

#[test]
fn every_sound_job_passes_the_check() {
    for job in samples::catalog().iter().filter(|job| !job.broken && !job.is_java()) {
        for dataset in &job.datasets {
            let goals = Goals { sorted: job.name == "sort", ..Goals::default() };
            let verdict = check(&job.scenario(dataset), &goals, &RunHandle::default()).unwrap();
            assert!(
                verdict.findings.is_empty(),
                "{} on {}: {}",
                job.name,
                dataset.name,
                verdict.summary()
            );
        }
    }
}

#[test]
fn every_sample_has_a_group_from_two_mappers() {
    for job in samples::catalog().iter().filter(|job| {
        !job.is_java()
            && !["map-side-join", "broken-sort", "broken-bound"].contains(&job.name.as_str())
    }) {
        for dataset in
            job.datasets.iter().filter(|dataset| job.name != "sort" || dataset.name == "marks")
        {
            let trace =
                job.scenario(dataset).run_recorded(&RunHandle::default()).unwrap().remove(0);
            let mut groups = trace.reducers().flat_map(|reducer| {
                (0..trace.received(reducer).len()).map(move |index| GroupRef { reducer, index })
            });
            assert!(groups.any(|group| trace.contributions(group).len() > 1), "{}", dataset.name);
        }
    }
}

#[test]
fn a_mapper_sorts_last_and_its_runs_hold_all_that_it_sends() {
    for job in samples::catalog().iter().filter(|job| JobSpec::builtin(&job.name).is_some()) {
        let scenario = job.scenario(&job.datasets[0]);
        let trace = scenario.run_recorded(&RunHandle::default()).unwrap().remove(0);
        for mapper in trace.mappers() {
            let task = Some(mapper.0);
            let anchor = Anchor { phase: Phase::Partition, task, last: true, ..Anchor::default() };
            let position = trace.resolve(&anchor);
            assert_eq!(trace.steps.position(StepKind::Sort, mapper.0, 0), Some(position));
            assert_eq!(trace.anchor(position), anchor);

            let followed = trace.follow(Subject::Sent(trace.nth_sent(mapper, 0).id));
            assert_eq!(followed.step_from(&trace, position), Some(position));

            for reducer in trace.reducers() {
                let keys: Vec<_> = trace.sorted_run(mapper, reducer).map(|pair| pair.key).collect();
                assert!(keys.is_sorted());
                assert_eq!(keys.len() as u64, trace.traffic(mapper, reducer));
            }
        }
    }
}
