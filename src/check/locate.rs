//! The first step at which a run goes another way.

use std::collections::HashMap;

use super::Cause;
use super::compare::{Precision, unmatched};
use super::trial::has_scattered_key;
use crate::text::lossy;
use crate::trace::{Phase, RowRef, StepKind, Trace};

/// A finding that would not shrink is located only within this many records or rows.
const MOST: usize = 100_000;

/// A step of a chain of jobs.
pub struct Position {
    pub round: usize,
    pub step: usize,
}

/// The first rows of a run, the header aside.
pub struct Rows {
    pub texts: Vec<String>,
    /// Where each of the texts stands.
    pub refs: Vec<RowRef>,
}

impl Rows {
    pub fn of(trace: &Trace) -> Self {
        let refs: Vec<RowRef> = trace.all_rows().take(MOST).collect();
        Self { texts: refs.iter().map(|&row| lossy(&trace.row(row).bytes)).collect(), refs }
    }
}

/// Where `after` first differs from `before`. Each has a trace for each round.
pub fn first_difference(cause: Cause, before: &[Trace], after: &[Trace]) -> Position {
    for (round, (before, after)) in before.iter().zip(after).enumerate() {
        if let Some(step) = difference_in_round(cause, before, after) {
            return Position { round, step };
        }
    }
    let round = after.len() - 1;
    let steps = &after[round].steps;
    Position { round, step: steps.phase(Phase::Partition).start.min(steps.last()) }
}

/// Whether two runs end with other rows.
pub fn ends_differently(before: &[Trace], after: &[Trace]) -> bool {
    let Some((before, after)) = before.last().zip(after.last()) else { return false };
    after.failure().is_some() || differing_row(before, after).is_some()
}

fn difference_in_round(cause: Cause, before: &Trace, after: &Trace) -> Option<usize> {
    if after.failure().is_some() {
        return Some(after.steps.last());
    }
    match cause {
        Cause::Partitioner => key_on_two_reducers(after),
        Cause::Reducers if has_scattered_key(after) => key_on_two_reducers(after),
        Cause::Comparator => {
            let group = after.repeated_key()?;
            after.steps.position(StepKind::Shuffle, group.reducer.0, group.index)
        }
        Cause::Combiner => {
            let step = differing_row(before, after)?;
            combine_step_behind(after, step).or(Some(step))
        }
        // Random salts differ between any two runs, so only a record's number of pairs tells.
        Cause::Retry => {
            let step = differing_row(before, after)?;
            lost_or_repeated_record(before, after).or(Some(step))
        }
        _ => {
            let step = differing_row(before, after)?;
            differing_record(before, after).or(Some(step))
        }
    }
}

/// The step of the first record that makes other pairs than it did.
fn differing_record(before: &Trace, after: &Trace) -> Option<usize> {
    let pairs = |trace: &Trace, n: usize| -> Vec<String> {
        let record = trace.nth_record(n);
        let show = |pair| trace.show_pair(trace.nth_emitted(record.mapper, pair));
        trace.pairs_of_record(record).map(show).collect()
    };
    first_record_where(before, after, |n| pairs(before, n) != pairs(after, n))
}

/// The step of the first record of which more or fewer pairs reach the reducers.
fn lost_or_repeated_record(before: &Trace, after: &Trace) -> Option<usize> {
    let pairs = |trace: &Trace, n: usize| trace.pairs_of_record(trace.nth_record(n)).count();
    first_record_where(before, after, |n| pairs(before, n) != pairs(after, n))
}

fn first_record_where(
    before: &Trace,
    after: &Trace,
    differs: impl Fn(usize) -> bool,
) -> Option<usize> {
    let records = before.total_records().min(after.total_records()).min(MOST);
    let first = (0..records).find(|&n| differs(n))?;
    let record = after.nth_record(first);
    after.steps.position(StepKind::Record, record.mapper.0, record.index)
}

/// The step that wrote a row too many or, failing that, the one that should have written one more.
fn differing_row(before: &Trace, after: &Trace) -> Option<usize> {
    let old = Rows::of(before);
    let new = Rows::of(after);
    let [missing, extra] = unmatched(&old.texts, &new.texts, Precision::BetweenRuns)
        .map(|rows| rows.iter().position(|&is_unmatched| is_unmatched));
    if let Some(extra) = extra {
        return after.step_of_row(new.refs[extra]);
    }
    let old_step = before.step_of_row(old.refs[missing?])?;
    Some(after.resolve(&before.anchor(old_step)))
}

/// The first combine step that changed the values behind a reduce step.
fn combine_step_behind(trace: &Trace, position: usize) -> Option<usize> {
    let Some(group) = trace.group(trace.steps.get(position)) else {
        return trace.steps.position(StepKind::CombineTask, 0, 0);
    };
    let emitted = trace.mappers().filter_map(|mapper| {
        let groups = trace.emitted(mapper);
        Some(groups.get(groups.find(group.key())?))
    });
    // A combiner seldom changes a single value, so a group of several comes first.
    let combined = emitted.min_by_key(|group| group.len() == 1)?;
    trace.steps.position(StepKind::Combine, combined.ids[0].mapper().0, combined.index)
}

/// The step that first sends a key to a second reducer.
fn key_on_two_reducers(trace: &Trace) -> Option<usize> {
    trace.keys().key_on_two_reducers()?;
    let mut first_reducers = HashMap::new();
    for position in trace.steps.phase(Phase::Partition) {
        let Some(group) = trace.group(trace.steps.get(position)) else { continue };
        for pair in group.pairs() {
            let reducer = trace.reducer_of(pair.id);
            if *first_reducers.entry(pair.key).or_insert(reducer) != reducer {
                return Some(position);
            }
        }
    }
    None
}
