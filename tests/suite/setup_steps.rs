//! The step in which a task sets itself up, before its first record or group.

use mrlens::explain::{path_notes, step_json};
use mrlens::input::Input;
use mrlens::jobs::{JobSpec, Script};
use mrlens::run_handle::RunHandle;
use mrlens::scenario::Scenario;
use mrlens::trace::{RowRef, StepKind, Subject, Trace};
use serde_json::{Value, json};

use crate::driver::Driver;

const JOB: &str = "\
def mapper_init():
    global seen
    seen = 0
    print('starting')
    yield 'tasks', 1

def mapper(offset, line):
    global seen
    seen += 1
    yield line, 1

def reducer_init():
    yield 'word', 'count'

def reducer(word, counts):
    yield word, sum(counts)

def reducer_final():
    yield 'the', 'end'
";

fn scenario(code: &str) -> Scenario {
    let job = JobSpec::Python(Script::new("job.py", code));
    Scenario::new(job, Input::from_texts([("birds.txt", "owl\nhen\nowl\n")]))
}

fn record(code: &str) -> Trace {
    scenario(code).run_recorded(&RunHandle::default()).unwrap().remove(0)
}

fn step(trace: &Trace, kind: StepKind, index: usize) -> Value {
    step_json(trace, trace.steps.position(kind, 0, index).unwrap())
}

#[test]
fn what_setup_does_belongs_to_its_own_step() {
    let trace = record(JOB);
    let setup = step(&trace, StepKind::MapStart, 0);
    assert_eq!(setup["data"]["pairs"], json!([{ "key": "tasks", "value": "1" }]));
    assert_eq!(setup["prints"], "starting\n");
    assert_eq!(setup["variables"]["seen"], "0");
    let first = step(&trace, StepKind::Record, 0);
    assert_eq!(first["data"]["pairs"], json!([{ "key": "owl", "value": "1" }]));
    assert_eq!(first["variables"]["seen"], "1");

    let rows = |kind, index| step(&trace, kind, index)["data"]["rows"].clone();
    assert_eq!(rows(StepKind::ReduceStart, 0), json!(["word\tcount"]));
    assert_eq!(rows(StepKind::Reduce, 0), json!(["hen\t1"]));
    assert_eq!(rows(StepKind::Reduce, 2), json!(["tasks\t1"]));
    assert_eq!(rows(StepKind::ReduceEnd, 0), json!(["the\tend"]));
}

#[test]
fn pairs_and_rows_are_followed_back_to_setup() {
    let trace = record(JOB);
    let header = RowRef { part: 0, row: 0 };
    assert_eq!(trace.step_of_row(header), trace.steps.position(StepKind::ReduceStart, 0, 0));
    let notes = path_notes(&trace, &trace.path(&Subject::OutputRow(header)));
    assert!(notes[0].starts_with("reducer_init wrote this row before"), "{notes:?}");
    let focus = trace.follow(Subject::Key(trace.find_key("tasks").unwrap()));
    assert_eq!(focus.step_from(&trace, 0), trace.steps.position(StepKind::MapStart, 0, 0));
}

#[test]
fn a_failure_in_setup_ends_the_steps_there() {
    for (line, kind) in
        [("'tasks', 1", StepKind::MapStart), ("'word', 'count'", StepKind::ReduceStart)]
    {
        let trace = record(&JOB.replace(line, "1 / 0"));
        assert_eq!(trace.steps.get(trace.steps.last()).kind, kind);
        assert!(trace.failure().unwrap().fault.message.contains("ZeroDivisionError"));
    }
}

#[test]
fn the_editor_opens_at_the_line_that_the_code_pane_marks() {
    let mut driver = Driver::open(scenario(JOB));
    let screen = driver.press("5").screen();
    assert!(screen.contains("def reducer_init():"), "{screen}");
    let screen = driver.press("e").paste("# here\n").screen();
    assert!(screen.contains("13  # here"), "{screen}");
}
