//! The part files, and the run's totals.

use crate::engine::ReducerId;
use crate::text::count;
use crate::trace::Trace;

pub fn part(trace: &Trace, part: usize) -> String {
    let name = trace.info().part_name(part);
    let rows = count(trace.rows(part), "row");
    if trace.info().map_only {
        return format!(
            "This job has no reducer, so nothing is shuffled or sorted. Mapper {part} writes \
             {rows} straight to {name}."
        );
    }
    let note = if trace.received(ReducerId(part)).is_empty() {
        " It got no keys, but every reducer makes a file."
    } else if trace.parts() == 1 {
        ""
    } else if trace.is_output_sorted() {
        " Read one after another, the files are sorted by key."
    } else {
        " Each reducer sorts only its own keys, so the output as a whole is not sorted."
    };
    format!("Reducer {part} wrote {rows} to {name}.{note}")
}

pub fn counters(trace: &Trace) -> String {
    let counters = trace.counters();
    if let Some(why) = trace.info().empty_notice(counters) {
        return format!("No rows: {why}.");
    }
    let records = count(counters.map_input, "record");
    if trace.info().map_only {
        return format!("Done: {records} became {}.", count(counters.map_output, "row"));
    }
    let pairs = count(counters.map_output, "pair");
    let groups = count(counters.reduce_groups, "group");
    let rows = count(counters.reduce_output, "row");
    let done = format!("Done: {records} became {pairs}, then {groups}, then {rows}.");
    if trace.is_combined() { format!("{done} {}", super::map::total_saving(trace)) } else { done }
}
