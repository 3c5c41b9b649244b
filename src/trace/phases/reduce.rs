//! Reduce: each reducer's groups, and the rows that they made.

use std::cmp::Reverse;
use std::ops::Range;

use crate::engine::{Group, ReduceUnit, ReducerId, RowPattern};
use crate::trace::run::Run;
use crate::trace::{GroupRef, Step, Trace};

/// A faulty job may bring one key to a reducer in any number of groups. This many are listed.
const MOST_GROUPS: usize = 100;

/// The first of the groups with the most values.
pub(in crate::trace) fn largest_group(run: &Run) -> Option<GroupRef> {
    let groups = run.reducers.iter().enumerate().flat_map(|(number, reducer)| {
        (0..reducer.groups.len()).map(move |index| GroupRef { reducer: ReducerId(number), index })
    });
    groups.min_by_key(|at| Reverse(run.reducers[at.reducer.0].groups.range(at.index).len()))
}

impl Trace {
    pub fn group_at(&self, group: GroupRef) -> Group<'_> {
        self.run.group(group.reducer.0, group.index)
    }

    /// The groups that a key ends up in. In a sound job, that is one.
    pub fn groups_with(&self, key: &[u8]) -> Vec<GroupRef> {
        let on_reducer = |reducer: ReducerId| {
            let groups = self.run.reducers[reducer.0].groups_with(&self.run.sent, key);
            groups.into_iter().take(MOST_GROUPS).map(move |index| GroupRef { reducer, index })
        };
        if self.reducer_count() > 0 && self.info().capabilities.reduce == ReduceUnit::Group {
            on_reducer(self.partitioner().reducer_of(key)).collect()
        } else {
            self.reducers().flat_map(on_reducer).collect()
        }
    }

    /// The numbers of a group's rows in its part file. Not for a job that [`Self::runs_programs`].
    pub fn rows_of_group(&self, group: GroupRef) -> Range<u64> {
        self.run.reducers[group.reducer.0].rows_of(group.index)
    }

    pub fn row_count_of_group(&self, group: GroupRef) -> u64 {
        let rows = self.rows_of_group(group);
        rows.end - rows.start
    }

    /// The numbers of the rows that a reduce step wrote.
    pub fn rows_of_step(&self, step: Step) -> Range<u64> {
        if let Some(lines) = self.reducer_lines(step.reducer()) {
            return self.rows_after_line(lines, self.item(step));
        }
        self.rows_of_group(GroupRef { reducer: step.reducer(), index: self.item(step) })
    }

    /// The pairs of all earlier reducers.
    pub fn pairs_before_partition(&self, reducer: ReducerId) -> u64 {
        self.run.reducers[reducer.0].pairs_before_partition
    }

    /// Whether a group made a row for each left value with each right value, and at least one.
    pub fn is_cross_product(&self, group: GroupRef) -> bool {
        let spans = self.run.row_spans(group.reducer.0, group.index);
        spans.iter().any(|span| span.pattern == RowPattern::Cross && !span.rows.is_empty())
    }
}
