//! `run` and the explorer give the same part files and counters, for every kind of job.

use std::collections::BTreeMap;

use mrlens::engine::{Counters, ValueOrder};
use mrlens::input::Input;
use mrlens::jobs::JobSpec;
use mrlens::run_handle::RunHandle;
use mrlens::scenario::{Scenario, samples};

#[derive(Debug, PartialEq)]
struct Outcome {
    parts: BTreeMap<String, String>,
    counters: Vec<Counters>,
}

fn as_run(scenario: &Scenario) -> Outcome {
    let mut parts: BTreeMap<String, String> = BTreeMap::new();
    let mut collect = |name, text: &[u8]| {
        parts.entry(name).or_default().push_str(str::from_utf8(text)?);
        Ok(())
    };
    let report = scenario.run_to(&RunHandle::default(), &mut collect).unwrap();
    Outcome { parts, counters: report.rounds.into_iter().map(|round| round.counters).collect() }
}

fn as_explored(scenario: &Scenario) -> Outcome {
    let traces = scenario.run_recorded(&RunHandle::default()).unwrap();
    let last = traces.last().unwrap();
    let mut parts = BTreeMap::new();
    for part in 0..last.parts() {
        let header = last.header(part).map(|header| String::from_utf8(header.into()).unwrap());
        let rows =
            (0..last.rows(part)).map(|row| last.show_row(mrlens::trace::RowRef { part, row }));
        let text = header.into_iter().chain(rows).map(|line| line + "\n").collect();
        parts.insert(last.info().part_name(part), text);
    }
    Outcome { parts, counters: traces.iter().map(|trace| trace.counters().clone()).collect() }
}

fn assert_same_in_several_ways(mut scenario: Scenario) {
    let ways =
        [(1, 0, ValueOrder::Input), (3, 1, ValueOrder::Reversed), (4, 2, ValueOrder::Shuffled)];
    for (tasks, passes, order) in ways {
        scenario.options.mappers = Some(tasks);
        scenario.options.reducers = Some(tasks);
        scenario.options.combiner_passes = Some(passes);
        scenario.options.value_order = Some(order);
        let job = scenario.jobs[0].name();
        assert_eq!(as_run(&scenario), as_explored(&scenario), "{job} with {tasks} tasks");
    }
}

#[test]
fn built_in_and_python_jobs() {
    for job in samples::catalog().iter().filter(|job| !job.broken && !job.is_java()) {
        assert_same_in_several_ways(job.scenario(&job.datasets[0]));
    }
}

#[cfg(unix)]
#[test]
fn streaming_jobs() {
    let commands = [
        "-mapper cat -reducer 'uniq -c'",
        "-mapper cat -combiner 'sort -r' -reducer uniq",
        "-mapper cat",
        "-mapper 'sh -c \"cat; echo reporter:counter:a,b,1 >&2\"' -reducer NONE",
    ];
    for command in commands {
        let job = JobSpec::Streaming(shlex::split(command).unwrap());
        let input = Input::from_texts([("a", "b\t1\na\t2\nc\t3\nb\t4\n"), ("b", "a\t5\nd\t6\n")]);
        assert_same_in_several_ways(Scenario::new(job, input));
    }
}

#[test]
fn a_chain() {
    let job = samples::bundled("wordcount").unwrap();
    let mut scenario = job.scenario(&job.datasets[0]);
    scenario.jobs.push(JobSpec::builtin("sort").unwrap());
    scenario.options.columns.column = Some("2".into());
    assert_same_in_several_ways(scenario);
}
