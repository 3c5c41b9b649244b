//! One task's key groups, with long runs of one value folded up: `1 ×48,210`.

use std::ops::Range;

use super::Trace;
use crate::engine::{Group, Groups, PairId, Store};
use crate::text::thousands;

/// Where the long runs of equal values are, so that nobody has to walk them again.
pub(super) struct Repeats(Vec<Range<usize>>);

impl Repeats {
    pub fn of(groups: &Groups, store: &Store) -> Self {
        let mut runs = Vec::new();
        for group in groups.all(store).filter(|group| group.len() >= Groups::LARGE) {
            let mut start = groups.range(group.index).start;
            let mut values = group.each_id().map(|id| store.value(id)).peekable();
            while let Some(value) = values.next() {
                let length = 1 + std::iter::from_fn(|| values.next_if_eq(&value)).count();
                runs.extend((length >= Groups::LARGE).then_some(start..start + length));
                start += length;
            }
        }
        Self(runs)
    }
}

#[derive(Clone, Copy)]
pub struct GroupView<'a> {
    pub groups: &'a Groups,
    pub store: &'a Store,
    repeats: &'a Repeats,
}

impl Trace {
    /// A mapper's pairs as map emitted them.
    pub fn emitted(&self, mapper: usize) -> GroupView<'_> {
        GroupView {
            groups: &self.run.mappers[mapper].emitted.groups,
            store: self.run.emitted(),
            repeats: &self.emitted_repeats[mapper],
        }
    }

    /// A mapper's pairs as they leave it.
    pub fn sent(&self, mapper: usize) -> GroupView<'_> {
        let repeats = self.combined_repeats.get(mapper).unwrap_or(&self.emitted_repeats[mapper]);
        GroupView {
            groups: &self.run.mappers[mapper].sent().groups,
            store: &self.run.sent,
            repeats,
        }
    }

    pub fn received(&self, reducer: usize) -> GroupView<'_> {
        GroupView {
            groups: &self.run.reducers[reducer].groups,
            store: &self.run.sent,
            repeats: &self.received_repeats[reducer],
        }
    }

    /// The first values of a group, as one line of text.
    pub fn summary(&self, shelf: GroupView, group: usize) -> String {
        let range = shelf.groups.range(group);
        let mut shown = 0;
        let mut words = Vec::new();
        for (id, times) in shelf.runs(range.clone()).take(12) {
            let value = self.show_value(shelf.store.value(id));
            words.push(if times > 4 {
                format!("{value} ×{}", thousands(times))
            } else {
                vec![value; times].join(", ")
            });
            shown += times;
        }
        words.extend(
            (shown < range.len()).then(|| format!("+{} more", thousands(range.len() - shown))),
        );
        words.join(", ")
    }

    /// The mappers that a reducer's group comes from, each with where it holds its share.
    pub fn shares(&self, reducer: usize, group: &Group) -> Vec<(usize, Range<usize>)> {
        let mut mappers: Vec<usize> = match self.senders(reducer) {
            senders if senders.len() < group.len() => {
                senders.iter().map(|&(mapper, _)| mapper).collect()
            }
            _ => group.ids.iter().map(|id| id.task()).collect(),
        };
        mappers.sort_unstable();
        mappers.dedup();
        // A job's own grouping may have put several neighbouring keys in the group.
        let first = group.key();
        let last = group.pair(group.len() - 1).key;
        let share = |mapper: usize| {
            let shelf = self.sent(mapper);
            let past = shelf
                .find(last)
                .map_or_else(|| shelf.groups.rank(shelf.store, last), |found| found + 1);
            let from = shelf.groups.rank(shelf.store, first);
            let goes_here = from < past && self.run.reducer_of(shelf.get(from).ids[0]) == reducer;
            goes_here
                .then(|| (mapper, shelf.groups.range(from).start..shelf.groups.range(past - 1).end))
        };
        mappers.into_iter().filter_map(share).collect()
    }
}

impl<'a> GroupView<'a> {
    pub fn get(&self, group: usize) -> Group<'a> {
        self.groups.get(self.store, group)
    }

    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.groups.find(self.store, key)
    }

    /// Each run of equal values among some of the pairs: its first pair, and its length.
    pub fn runs(
        self,
        Range { mut start, end }: Range<usize>,
    ) -> impl Iterator<Item = (PairId, usize)> + 'a {
        let ids = self.groups.ids();
        let known = &self.repeats.0;
        std::iter::from_fn(move || {
            let first = *ids[..end].get(start)?;
            let length = match known.get(known.partition_point(|run| run.end <= start)) {
                Some(run) if run.start <= start => run.end.min(end) - start,
                _ => ids[start..end]
                    .iter()
                    .take(Groups::LARGE)
                    .take_while(|&&id| self.store.value(id) == self.store.value(first))
                    .count(),
            };
            start += length;
            Some((first, length))
        })
    }
}
