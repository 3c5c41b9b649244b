//! One sentence for each step, made from what the run really did. Each phase has a file.

mod input;
pub mod map;
mod output;
pub mod partition;
pub mod program;
pub mod reduce;
mod shuffle;
mod sort;

use crate::trace::{StepKind, Trace};

/// Hadoop's name for the code at a task's end, for a job that has no name of its own for it.
const CLEANUP: &str = "cleanup";
/// The same for the code at its start.
const SETUP: &str = "setup";

pub fn sentence(trace: &Trace, position: usize) -> String {
    if let Some(fault) = trace.fault_at(position) {
        return format!("The job stops here. {}", fault.message);
    }
    let step = trace.steps.get(position);
    if let Some(sentence) = program::sentence(trace, step) {
        return sentence;
    }
    match step.kind {
        StepKind::Start => input::start(trace),
        StepKind::Split => input::split(trace, step.mapper()),
        StepKind::MapStart => map::setup(trace, step),
        StepKind::Record => map::record(trace, step.record()),
        StepKind::MapEnd => map::cleanup(trace, step),
        StepKind::MapTask => program::whole_mapper(trace, step),
        StepKind::Combine => map::combine(trace, step),
        StepKind::CombineTask => map::combine_task(trace, step.mapper()),
        StepKind::Partition => partition::group(trace, step),
        StepKind::Sort => sort::runs(trace, step.mapper()),
        StepKind::Shuffle => shuffle::group(trace, step.group()),
        StepKind::ReduceStart => reduce::setup(trace, step),
        StepKind::Reduce => reduce::group(trace, step.group()),
        StepKind::ReduceEnd => reduce::cleanup(trace, step),
        StepKind::ReduceTask => program::whole_reducer(trace, step),
        StepKind::ReduceLine => program::reducer_line(trace, step),
        StepKind::Part => output::part(trace, step.task),
        StepKind::Counters => output::counters(trace),
    }
}
