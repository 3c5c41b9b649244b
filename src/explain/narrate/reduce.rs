//! Groups becoming rows.

use crate::explain::near_miss::near_miss;
use crate::text::count;
use crate::trace::{GroupRef, RowRef, Step, Trace};

pub fn group(trace: &Trace, at: GroupRef) -> String {
    let group = trace.group_at(at);
    let rows = trace.row_count_of_group(at);
    let first_row = match trace.rows_of_group(at).next() {
        Some(row) => trace.show_row(RowRef { part: at.reducer.0, row }),
        None => String::new(),
    };
    let before = trace.pairs_before_partition(at.reducer);
    let own_words = trace.narrator().tell_reduce(&group, rows, &first_row, before);
    let sentence = own_words.unwrap_or_else(|| {
        let name = trace.name_group(&group);
        let values = count(group.len(), "value");
        let again = GroupRef { index: at.index + 1, ..at };
        let called = if trace.continues_a_key(at) {
            "called again"
        } else if trace.continues_a_key(again) {
            "called"
        } else {
            "called once"
        };
        format!("Reduce is {called} for {name}, with {values}. It writes {}.", count(rows, "row"))
    });
    match near_miss(trace, &group) {
        // Two lines have room for the near miss only after the first sentence.
        Some(near_miss) => {
            let first = sentence.split_inclusive(". ").next().unwrap_or_default();
            format!("{} {near_miss}", first.trim_end())
        }
        None => sentence,
    }
}

/// The job's name for the code that runs before a reducer's first group.
pub fn setup_name(trace: &Trace) -> &'static str {
    trace.info().capabilities.hooks.reduce_setup.unwrap_or(super::SETUP)
}

pub fn setup(trace: &Trace, step: Step) -> String {
    let name = setup_name(trace);
    let start = format!("Before reducer {} takes any group, {name} runs once", step.reducer());
    match trace.rows_of_step(step).end {
        0 => format!("{start}."),
        rows => format!("{start}, and writes {}.", count(rows, "row")),
    }
}

/// The job's name for the code that runs after a reducer's last group.
pub fn cleanup_name(trace: &Trace) -> &'static str {
    trace.info().capabilities.hooks.reduce_cleanup.unwrap_or(super::CLEANUP)
}

pub fn cleanup(trace: &Trace, step: Step) -> String {
    let name = cleanup_name(trace);
    let rows = trace.rows_of_step(step);
    let rows = count(rows.end - rows.start, "row");
    format!(
        "Reducer {} has no groups left. Now {name} runs once, and writes {rows}.",
        step.reducer()
    )
}
