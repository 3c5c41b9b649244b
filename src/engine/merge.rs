//! The order in which a reducer, or a combiner, gets its pairs.
//!
//! Hadoop sorts each mapper's output once, and from then on only merges. That is the same as
//! sorting everything by key, except in two cases that give wrong answers on a cluster:
//!
//! - A combiner's output is trusted to be in order. If it is not, the merge passes the disorder on.
//! - Different keys that tie under the job's comparator stay mixed, since nothing parts them.
//!
//! Either way, one key may then reach the reducer as several groups.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::store::{SortEntry, sort};
use super::{Execution, Group, Groups, KeyKind, PairId, ReduceUnit, Store, ValueOrder};

/// Whether neither of the two cases can arise, after so many passes of the combiner.
pub(super) fn is_plain_sort(execution: &Execution, passes: usize) -> bool {
    let may_tie = matches!(execution.job.info().keys, KeyKind::Collated(_));
    passes == 0 && !may_tie
}

/// `entries` come mapper after mapper, each in the order written, after so many combiner passes.
pub(super) fn groups(
    execution: &Execution,
    entries: &mut [SortEntry],
    store: &Store,
    passes: usize,
) -> Groups {
    let info = execution.job.info();
    let order = execution.settings.value_order;
    let compared = |entry: &SortEntry| info.keys.compared(store.key(entry.id()));
    let runs = || entries.chunk_by(|a, b| a.id().mapper() == b.id().mapper());
    // Only a program that gets a whole partition can write its groups in another order.
    let may_be_disordered = passes > 0 && info.capabilities.reduce == ReduceUnit::Partition;
    let is_disordered = may_be_disordered && !runs().all(|run| run.is_sorted_by_key(compared));
    let mut groups = if is_disordered {
        Groups::of_neighbours(merge_runs(runs().collect(), compared), store)
    } else {
        sort(entries, store)
    };
    order.apply(&mut groups, store, &*execution.job);
    // Sorting whole lines, as madoop does, brings equal keys together.
    if matches!(info.keys, KeyKind::Collated(_)) && !is_disordered && order != ValueOrder::Sorted {
        groups = mix_ties(&groups, store, &info.keys, order);
    }
    groups
}

/// Hadoop's merge: take the smallest first key among the runs, and on a tie stay with the same run.
fn merge_runs<'a>(
    mut runs: Vec<&[SortEntry]>,
    key: impl Fn(&SortEntry) -> &'a [u8],
) -> Vec<PairId> {
    let first_keys = runs.iter().enumerate().map(|(number, run)| Reverse((key(&run[0]), number)));
    let mut waiting: BinaryHeap<_> = first_keys.collect();
    let mut merged = Vec::new();
    while let Some(Reverse((_, number))) = waiting.pop() {
        while let Some((first, rest)) = runs[number].split_first() {
            if waiting.peek().is_some_and(|Reverse((smallest, _))| *smallest < key(first)) {
                waiting.push(Reverse((key(first), number)));
                break;
            }
            merged.push(first.id());
            runs[number] = rest;
        }
    }
    merged
}

/// Hadoop promises no order among keys that tie, just as among values, so `order` applies to them too.
fn mix_ties(sorted: &Groups, store: &Store, keys: &KeyKind, order: ValueOrder) -> Groups {
    let groups: Vec<Group> = sorted.all(store).collect();
    let mut mixed = Vec::with_capacity(sorted.ids().len());
    for tie in groups.chunk_by(|a, b| keys.compared(a.key()) == keys.compared(b.key())) {
        let start = mixed.len();
        if order == ValueOrder::Shuffled {
            mixed.extend(in_turns(tie));
            continue;
        }
        mixed.extend(tie.iter().flat_map(|group| group.ids));
        mixed[start..].sort_unstable();
        if order == ValueOrder::Reversed {
            mixed[start..].reverse();
        }
    }
    Groups::of_neighbours(mixed, store)
}

/// One pair of each key in turn, the commonest key first. That parts a key if any order can.
fn in_turns(tie: &[Group]) -> impl Iterator<Item = PairId> {
    let mut turns = Vec::new();
    for group in tie {
        turns.extend(
            group
                .ids
                .iter()
                .enumerate()
                .map(|(turn, &id)| (turn, Reverse(group.len()), group.index, id)),
        );
    }
    turns.sort_unstable();
    turns.into_iter().map(|(.., id)| id)
}
