//! `run` and the explorer give the same part files and counters, for every kind of job.

use std::collections::BTreeMap;

use mrlens::engine::{Counters, ValueOrder};
use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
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

/// `run` sends pairs in batches, and the explorer one by one.
const AWKWARD_TYPES: &str = r#"
import collections, enum
Point = collections.namedtuple("Point", "x y")
class Text(str): pass
class Level(enum.IntEnum): HIGH = 7
SIMPLE = [None, True, False, 0, -1, 2**31, -2**31, 2**63, -10**30, 0.1, -0.0, 1e22, float("inf"),
          "", "a\0b", "é😀", "x" * 300, (), ("a", 2), ("a", (1.5, None)), Point(1, 2), Text("t"), Level.HIGH]

def mapper(offset, line):
    reused = []
    for key in SIMPLE:
        for value in SIMPLE + [float("nan"), "\ud800"]:
            yield key, value
    for value in [b"bytes", bytearray(b"b"), {"a": 1}, reused, ("in", reused), reused]:
        yield [line, value]
        reused.append(offset)
    for number, value in enumerate(SIMPLE):
        yield f"alone {number}", value
    yield "large", "y" * 1_100_000

def combiner(key, values):
    return [(key, value) for value in values]

def reducer(key, values):
    for value in values:
        yield repr(key), ascii(value)[:400]
"#;

fn python_scenario(code: &str, lines: &str) -> Scenario {
    let job = JobSpec::Python(Script::new("job.py", code));
    Scenario::new(job, Input::from_texts([("in.txt", lines)]))
}

#[test]
fn python_keys_and_values_of_every_type() {
    assert_same_in_several_ways(python_scenario(AWKWARD_TYPES, "a\né\nc\n"));
}

#[test]
fn a_python_fault_names_its_record_and_line_after_many_batches() {
    let lines = "fine\n".repeat(9000) + "bad\n";
    let faults = [
        ("yield 1 / 0, 1", "job.py:4: ZeroDivisionError"),
        ("yield 'ab'", "job.py:4: mapper yielded 'ab'"),
        ("yield [line], 1", "job.py:4: a key must be"),
        ("yield float('nan'), 1", "job.py:4: a key cannot be nan"),
        ("return line or None", "job.py:1: mapper returned 'bad'"),
    ];
    for (statement, start) in faults {
        let code = format!(
            "def mapper(offset, line):\n  yield line, 1\n  if line == 'bad':\n    {statement}\n\
             def reducer(key, values):\n  yield key, 1\n"
        );
        let outcome =
            python_scenario(&code, &lines).run_to(&RunHandle::default(), &mut |_, _| Ok(()));
        let message = format!("{:#}", outcome.err().unwrap());
        assert!(message.contains(start) && message.contains("in.txt:9001"), "{message}");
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
