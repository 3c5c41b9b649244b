//! Within one round, from records on to every row that they may have gone into.

use super::{Found, is_remembered};
use crate::engine::MapperId;
use crate::trace::{GroupRef, RecordRef, RowRef, Subject, Trace};

/// Past this many pairs of one mapper, all that the mapper leads to is taken.
const MOST_PAIRS_FOLLOWED: usize = 10_000;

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
    for of_mapper in records.chunk_by(|one, other| one.mapper == other.mapper) {
        add_records(trace, of_mapper, found);
    }
}

/// `records` are of one mapper, in order.
fn add_records(trace: &Trace, records: &[RecordRef], found: &mut Found) {
    let mapper = records[0].mapper;
    // What a mapper emits at its end may come from any of its records.
    let mut later = trace.pairs_of_record(RecordRef { mapper, index: trace.record_count(mapper) });
    found.has_whole_task |= trace.is_whole_mapper(mapper) || !later.is_empty();
    let variables = &trace.run.mappers[mapper.0].log.variables;
    if let Some(&first) = records.iter().find(|record| is_remembered(variables, record.index)) {
        found.is_through_variables = true;
        later = trace.pairs_of_record(first).end..trace.emitted(mapper).pair_count();
    }

    let reached = records.iter().flat_map(|&record| trace.pairs_reached_by(record));
    let mut pairs: Vec<usize> = reached.chain(later).take(MOST_PAIRS_FOLLOWED + 1).collect();
    if pairs.len() > MOST_PAIRS_FOLLOWED {
        return add_whole_mapper(trace, mapper, found);
    }
    pairs.sort_unstable();
    pairs.dedup();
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
        let Some(group) = lineage.group else { continue };
        if lineage.row_count > lineage.rows.len() as u64 {
            add_rows_of_group(trace, group, found);
        }
        if trace.runs_programs() {
            found.has_whole_task |= trace.is_whole_reducer(group.reducer);
        } else {
            add_rows_of_later_calls(trace, group, found);
        }
    }
}

fn add_rows_of_group(trace: &Trace, group: GroupRef, found: &mut Found) {
    let part = group.reducer.0;
    if !trace.runs_programs() {
        return add_rows(part, trace.rows_of_group(group), found);
    }
    let may_use_group = |&row: &u64| {
        let written = trace.written_row(RowRef { part, row });
        written.is_none_or(|written| written.groups.contains(&group.index))
    };
    add_rows(part, (0..trace.rows(part)).filter(may_use_group), found);
}

/// A group may go into what its reducer writes at its end and, if it is remembered, from then on.
fn add_rows_of_later_calls(trace: &Trace, group: GroupRef, found: &mut Found) {
    let reducer = group.reducer;
    let part = reducer.0;
    let at_end = trace.rows_of_group(GroupRef { reducer, index: trace.received(reducer).len() });
    found.has_whole_task |= !at_end.is_empty();
    add_rows(part, at_end, found);
    if is_remembered(&trace.run.reducers[part].log().variables, group.index) {
        found.is_through_variables = true;
        add_rows(part, trace.rows_of_group(group).end..trace.rows(part), found);
    }
}

fn add_whole_mapper(trace: &Trace, mapper: MapperId, found: &mut Found) {
    found.has_whole_task = true;
    if trace.info().map_only {
        add_rows(mapper.0, 0..trace.rows(mapper.0), found);
    }
    for reducer in trace.reducers().filter(|&reducer| trace.traffic(mapper, reducer) > 0) {
        add_rows(reducer.0, 0..trace.rows(reducer.0), found);
    }
}

fn add_rows(part: usize, rows: impl Iterator<Item = u64>, found: &mut Found) {
    found.rows.extend(rows.map(|row| RowRef { part, row }));
}
