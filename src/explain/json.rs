//! A step as JSON, for scripts.

use std::ops::Range;

use serde_json::{Value, json};

use super::{partition_arithmetic, sentence};
use crate::engine::{Group, MapperId, Pair};
use crate::text::lossy;
use crate::trace::{RowRef, Step, StepKind, Trace};

/// Lists stop here; the count beside each is always whole.
const MOST_LISTED: usize = 1000;

pub fn step_json(trace: &Trace, position: usize) -> Value {
    let step = trace.steps.get(position);
    let mut json = json!({ "step": position + 1, "phase": step.kind.phase(), "kind": step.kind });
    json["data"] = step_data(trace, step);
    json["sentence"] = sentence(trace, position).into();
    if let Some(line) = code_line(trace, position) {
        json["code"] = line.into();
    }
    if let Some(prints) = trace.prints(step) {
        json["prints"] = prints.into();
    }
    for variable in trace.changed_variables(step) {
        json["variables"][&variable.name] = variable.value_after(trace.item(step)).into();
    }
    let files = trace.task_files(step);
    if !files.is_empty() {
        json["files"] = files
            .iter()
            .map(|file| json!({ "name": file.name.to_string_lossy(), "bytes": file.bytes }))
            .collect();
    }
    if let Some(fault) = trace.fault_at(position) {
        json["error"] = fault.to_string().into();
    }
    json
}

/// Such as `map.py:5`: the line of a Streaming program that wrote first in this step, or failed.
fn code_line(trace: &Trace, position: usize) -> Option<String> {
    if !trace.runs_programs() {
        return None;
    }
    let line = trace.info().source.as_ref()?.line(trace.code_at(position)?.marked?)?;
    Some(format!("{}:{}", line.file.name, line.number_in_file))
}

fn step_data(trace: &Trace, step: Step) -> Value {
    let mut data = task_data(trace, step);
    if let Some(group) = trace.group(step)
        && step.kind != StepKind::ReduceLine
    {
        add_group(trace, &mut data, step, &group);
    }
    match step.kind {
        StepKind::MapStart | StepKind::Record | StepKind::MapEnd | StepKind::MapTask => {
            add_pairs(trace, &mut data, step)
        }
        StepKind::ReduceStart | StepKind::Reduce | StepKind::ReduceLine | StepKind::ReduceEnd => {
            add_rows(trace, &mut data, step.task, trace.rows_of_step(step));
        }
        StepKind::ReduceTask | StepKind::Part => {
            add_rows(trace, &mut data, step.task, 0..trace.rows(step.task));
        }
        _ => {}
    }
    data
}

/// The fields that come before a step's group, pairs or rows.
fn task_data(trace: &Trace, step: Step) -> Value {
    let mapper = step.mapper();
    let reducer = step.reducer();
    match step.kind {
        StepKind::Start => {
            let files = trace.input().files.iter().take(MOST_LISTED).map(|file| {
                json!({ "name": file.name, "bytes": file.text.len(), "read_as": file.how_read() })
            });
            let mut data = json!({ "files": files.collect::<Value>() });
            let side_files = &trace.info().side_files;
            if !side_files.is_empty() {
                let listed = side_files.iter().take(MOST_LISTED);
                data["side_files"] =
                    listed.map(|file| json!({ "name": file.name, "bytes": file.bytes })).collect();
            }
            data
        }
        StepKind::Split => json!({
            "mapper": mapper,
            "file": trace.file(mapper).name,
            "start": trace.split(mapper).bytes.start,
            "end": trace.split(mapper).bytes.end,
            "records": trace.record_count(mapper),
        }),
        StepKind::Record => json!({
            "mapper": mapper,
            "file": trace.file(mapper).name,
            "line": trace.line_of(step.record()),
            "record": lossy(trace.input_record(step.record()).text),
        }),
        StepKind::MapStart
        | StepKind::MapEnd
        | StepKind::MapTask
        | StepKind::Combine
        | StepKind::Partition => {
            json!({ "mapper": mapper })
        }
        StepKind::CombineTask => json!({
            "mapper": mapper,
            "pairs_in": trace.emitted(mapper).pair_count(),
            "pairs_out": trace.sent(mapper).pair_count(),
        }),
        StepKind::Sort => json!({ "mapper": mapper, "runs": runs(trace, mapper) }),
        StepKind::Shuffle | StepKind::ReduceStart | StepKind::Reduce | StepKind::ReduceEnd => {
            json!({ "reducer": reducer })
        }
        StepKind::ReduceLine => {
            let pair = trace.received(reducer).nth_pair(step.index);
            json!({
                "reducer": reducer,
                "line": step.index + 1,
                "key": trace.key_text(pair.key),
                "value": trace.show_value(pair.value),
            })
        }
        StepKind::ReduceTask => {
            let groups = trace.received(reducer).iter().take(MOST_LISTED);
            let keys: Value = groups.map(|group| trace.key_text(group.key())).collect();
            json!({ "reducer": reducer, "keys": keys })
        }
        StepKind::Part => json!({
            "part": trace.info().part_name(step.task),
            "header": trace.header(step.task).map(lossy),
        }),
        StepKind::Counters => {
            let named = trace.counters().named().into_iter();
            let counters: Value = named.map(|(name, count)| (name, json!(count))).collect();
            json!({ "counters": counters, "cost": super::Cost::of([trace]).to_json() })
        }
    }
}

/// A mapper's sorted runs, but for the empty ones.
fn runs(trace: &Trace, mapper: MapperId) -> Value {
    let run = |reducer| {
        let pairs = trace.sorted_run(mapper, reducer).take(MOST_LISTED);
        json!({
            "reducer": reducer,
            "pair_count": trace.traffic(mapper, reducer),
            "pairs": pairs.map(|pair| pair_json(trace, pair)).collect::<Value>(),
        })
    };
    let reducers = trace.reducers().filter(|&reducer| trace.traffic(mapper, reducer) > 0);
    reducers.take(MOST_LISTED).map(run).collect()
}

fn pair_json(trace: &Trace, pair: Pair) -> Value {
    json!({ "key": trace.key_text(pair.key), "value": trace.show_value(pair.value) })
}

fn add_pairs(trace: &Trace, data: &mut Value, step: Step) {
    let pairs = trace.pairs_of_step(step);
    let nth = |n: usize| pair_json(trace, trace.nth_emitted(step.mapper(), n));
    data["pair_count"] = pairs.len().into();
    data["pairs"] = pairs.take(MOST_LISTED).map(nth).collect();
}

fn add_rows(trace: &Trace, data: &mut Value, part: usize, rows: Range<u64>) {
    let text = |row| lossy(&trace.row(RowRef { part, row }).bytes);
    data["row_count"] = (rows.end - rows.start).into();
    data["rows"] = rows.take(MOST_LISTED).map(text).collect();
}

fn add_group(trace: &Trace, data: &mut Value, step: Step, group: &Group) {
    let values = |group: &Group| -> Value {
        group.pairs().take(MOST_LISTED).map(|pair| trace.show_value(pair.value)).collect()
    };
    data["key"] = trace.key_text(group.key()).into();
    data["value_count"] = group.len().into();
    data["values"] = values(group);
    match step.kind {
        StepKind::Combine => {
            let sent = trace.sent(step.mapper());
            data["result"] = sent.find(group.key()).map(|found| values(&sent.get(found))).into();
        }
        StepKind::Partition => {
            let reducer = trace.reducer_of(group.ids[0]);
            data["reducer"] = json!(reducer);
            data["arithmetic"] = partition_arithmetic(trace, group.key(), reducer).into();
        }
        StepKind::Shuffle => {
            let contributions = trace.contributions(step.group());
            data["mappers"] = contributions.iter().map(|it| json!(it.mapper)).collect();
        }
        _ => {}
    }
}
