//! Within one round, from records on to every row that they may have gone into.

use std::ops::Range;

use super::Found;
use crate::engine::{MapperId, ReducerId};
use crate::trace::{GroupRef, RecordRef, RowRef, Subject, Trace};

pub(super) fn add_rows_after(trace: &Trace, subject: &Subject, found: &mut Found) {
    match *subject {
        Subject::InputRecord(record) => add_records(trace, &[record], found),
        Subject::OutputRow(row) => found.rows.extend([row]),
        Subject::Emitted(_) | Subject::Sent(_) | Subject::Key(_) => add_path(trace, subject, found),
    }
}

/// Adds the rows that the records that have been found go into.
pub(super) fn add_rows_after_records(trace: &Trace, found: &mut Found) {
    let records = Vec::from_iter(found.records.items.iter().copied());
    add_records(trace, &records, found);
}

fn add_records(trace: &Trace, records: &[RecordRef], found: &mut Found) {
    for of_mapper in records.chunk_by(|one, other| one.mapper == other.mapper) {
        let mapper = of_mapper[0].mapper;
        if trace.is_traced_by_task() {
            add_whole_mapper(trace, mapper, found);
            continue;
        }
        for &record in of_mapper {
            add_pairs(trace, mapper, trace.pairs_of_record(record), found);
        }
        // What a mapper emits at its end may come from any of its records.
        let at_end = trace.pairs_of_record(RecordRef { mapper, index: trace.record_count(mapper) });
        found.has_whole_task |= !at_end.is_empty();
        add_pairs(trace, mapper, at_end, found);
    }
}

fn add_pairs(trace: &Trace, mapper: MapperId, pairs: Range<usize>, found: &mut Found) {
    for n in pairs {
        if found.rows.is_cut_short {
            return;
        }
        add_path(trace, &Subject::Emitted(trace.nth_emitted(mapper, n).id), found);
    }
}

fn add_path(trace: &Trace, subject: &Subject, found: &mut Found) {
    for lineage in trace.path(subject).keys() {
        add_rows(lineage.part, lineage.rows.iter().copied(), found);
        found.rows.is_cut_short |= lineage.row_count > lineage.rows.len() as u64;
        if let Some(group) = lineage.group {
            add_rows_of_no_group(trace, group.reducer, found);
        }
    }
}

/// Any of a reducer's groups may have gone into these.
fn add_rows_of_no_group(trace: &Trace, reducer: ReducerId, found: &mut Found) {
    let part = reducer.0;
    let rows = if trace.is_traced_by_task() {
        0..trace.rows(part)
    } else {
        trace.rows_of_group(GroupRef { reducer, index: trace.received(reducer).len() })
    };
    if !rows.is_empty() && trace.group_of_row(RowRef { part, row: rows.start }).is_none() {
        found.has_whole_task = true;
        add_rows(part, rows, found);
    }
}

fn add_whole_mapper(trace: &Trace, mapper: MapperId, found: &mut Found) {
    found.has_whole_task = true;
    if trace.info().map_only {
        add_rows(mapper.0, 0..trace.rows(mapper.0), found);
    }
    for reducer in trace.reducers().filter(|&reducer| trace.traffic(mapper, reducer) > 0) {
        add_rows_of_no_group(trace, reducer, found);
    }
}

fn add_rows(part: usize, rows: impl Iterator<Item = u64>, found: &mut Found) {
    found.rows.extend(rows.map(|row| RowRef { part, row }));
}
