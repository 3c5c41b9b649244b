//! The first step at which a run goes another way.

use std::collections::HashMap;

use super::Cause;
use super::compare::{Precision, unmatched};
use crate::trace::{Phase, StepKind, Trace};

/// A finding that would not shrink is located only within this many records or rows.
const MOST: usize = 100_000;

/// Each row of a run with where it is, the header aside.
pub fn rows(trace: &Trace) -> (Vec<String>, Vec<(usize, u64)>) {
    let places =
        (0..trace.parts()).flat_map(|part| (0..trace.rows(part)).map(move |row| (part, row)));
    places
        .take(MOST)
        .map(|(part, row)| (crate::text::lossy(&trace.row_bytes(part, row)), (part, row)))
        .unzip()
}

/// The round and the step of `after` that first differ from `before`.
pub fn first_difference(cause: Cause, before: &[Trace], after: &[Trace]) -> (usize, usize) {
    let in_round = |(before, after): (&Trace, &Trace)| match cause {
        _ if after.failure().is_some() => Some(after.steps.last()),
        Cause::Partitioner => key_on_two_reducers(after),
        Cause::Comparator => {
            let (reducer, group) = after.repeated_key()?;
            after.steps.position(StepKind::Shuffle, reducer, group)
        }
        _ => {
            let row = differing_row(before, after)?;
            let earlier = if cause == Cause::Combiner {
                fold_behind(after, row)
            } else {
                differing_record(before, after)
            };
            earlier.or(Some(row))
        }
    };
    let found = before
        .iter()
        .zip(after)
        .enumerate()
        .find_map(|(round, traces)| Some((round, in_round(traces)?)));
    found.unwrap_or((
        after.len() - 1,
        after[after.len() - 1]
            .steps
            .phase(Phase::Partition)
            .start
            .min(after[after.len() - 1].steps.last()),
    ))
}

fn differing_record(before: &Trace, after: &Trace) -> Option<usize> {
    let pairs = |trace: &Trace, n: usize| {
        let (mapper, index) = trace.nth_record(n);
        trace
            .pairs_of_record(mapper, index)
            .map(|pair| trace.show_pair(trace.pair(mapper, pair)))
            .collect::<Vec<_>>()
    };
    let records = before.records_of(0..usize::MAX).end.min(after.records_of(0..usize::MAX).end);
    let (mapper, index) =
        after.nth_record((0..records.min(MOST)).find(|&n| pairs(before, n) != pairs(after, n))?);
    after.steps.position(StepKind::Record, mapper, index)
}

/// The step that wrote a row too many or, failing that, the one that should have written one more.
fn differing_row(before: &Trace, after: &Trace) -> Option<usize> {
    let (ours, our_places) = rows(before);
    let (theirs, their_places) = rows(after);
    let [missing, extra] = unmatched(&ours, &theirs, Precision::BetweenRuns)
        .map(|lacking| lacking.iter().position(|&lacks| lacks));
    if let Some((part, row)) = extra.map(|n| their_places[n]) {
        return after.step_of_row(part, row);
    }
    let (part, row) = our_places[missing?];
    Some(after.resolve(&before.anchor(before.step_of_row(part, row)?)))
}

/// The first fold that changed the values behind a reduce step.
fn fold_behind(trace: &Trace, position: usize) -> Option<usize> {
    let Some(group) = trace.group(trace.steps.get(position)) else {
        return trace.steps.position(StepKind::CombineTask, 0, 0);
    };
    let folds = (0..trace.run.mappers.len())
        .filter_map(|mapper| Some((mapper, trace.emitted(mapper).find(group.key())?)));
    let (mapper, index) =
        folds.min_by_key(|&(mapper, index)| trace.emitted(mapper).get(index).len() == 1)?;
    trace.steps.position(StepKind::Combine, mapper, index)
}

/// The step that first sends a key to a second reducer.
fn key_on_two_reducers(trace: &Trace) -> Option<usize> {
    trace.histogram.key_on_two_reducers(&trace.run)?;
    let mut reducers = HashMap::new();
    trace.steps.phase(Phase::Partition).find(|&position| {
        let pairs =
            trace.group(trace.steps.get(position)).into_iter().flat_map(|group| group.pairs());
        let mut sent = pairs.map(|pair| (pair.key, trace.run.reducer_of(pair.id)));
        sent.any(|(key, reducer)| *reducers.entry(key).or_insert(reducer) != reducer)
    })
}
