//! A lineage through rounds, in words and as JSON.

use serde_json::{Value, json};

use crate::text::lossy;
use crate::trace::{Lineage, RecordRef, RoundLineage, RowRef, Subject, Trace};

/// `part-00000` for the last round. An earlier round's is `round-2/part-00000`, since that file is
/// not in the user's output folder.
pub fn part_file_name(trace: &Trace, round: usize, round_count: usize, part: usize) -> String {
    let name = trace.info().part_name(part);
    if round + 1 == round_count { name } else { format!("round-{}/{name}", round + 1) }
}

/// Why a round's share of a lineage may hold more than it should.
pub fn lineage_caveat(lineage: &RoundLineage) -> Option<&'static str> {
    if lineage.is_through_side_file {
        Some("reads the round before as a side file")
    } else if lineage.has_whole_task {
        Some("known only task by task")
    } else if lineage.is_through_variables {
        Some("remembers earlier input")
    } else {
        None
    }
}

/// The row that was followed, its sources, and each round from the last to the first.
pub fn lineage_json(traces: &[Trace], lineage: &Lineage) -> Value {
    let round_json = |found: &RoundLineage| {
        let trace = &traces[found.round];
        let row_json = |&row: &RowRef| {
            json!({
                "file": part_file_name(trace, found.round, traces.len(), row.part),
                "row": row.row + 1,
                "text": lossy(&trace.row(row).bytes),
                "step": trace.step_of_row(row),
            })
        };
        let record_json = |&record: &RecordRef| {
            let file = match trace.origin_of(record.mapper) {
                Some(from) => {
                    part_file_name(&traces[from.round], from.round, traces.len(), from.part)
                }
                None => trace.file(record.mapper).name.clone(),
            };
            json!({
                "file": file,
                "line": trace.line_of(record),
                "text": lossy(trace.input_record(record).text),
                "step": trace.step_of_record(record),
            })
        };
        json!({
            "round": found.round + 1,
            "job": trace.info().name,
            "rows": Vec::from_iter(found.rows.iter().map(row_json)),
            "records": Vec::from_iter(found.records.iter().map(record_json)),
            "whole_task": found.has_whole_task,
            "variables": found.is_through_variables,
            "side_file": found.is_through_side_file,
        })
    };
    let mut json = json!({});
    if let Subject::OutputRow(row) = lineage.subject {
        json["row"] = lossy(&traces[lineage.round].row(row).bytes).into();
    }
    json["sources"] = lineage.sources.iter().map(|source| &source.location[..]).collect();
    json["path"] = lineage.rounds.iter().rev().map(round_json).collect();
    json
}
