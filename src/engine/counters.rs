//! Hadoop's record counters, and the job's own.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use super::TaskLog;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Counters {
    pub map_input: u64,
    pub map_output: u64,
    pub combine_input: u64,
    pub combine_output: u64,
    pub reduce_groups: u64,
    pub reduce_input: u64,
    pub reduce_output: u64,
    pub skipped: u64,
    pub own: BTreeMap<String, i64>,
}

impl Counters {
    /// What a task's log has counted.
    pub(super) fn of(log: &TaskLog) -> Self {
        Self {
            map_input: log.records,
            skipped: log.skipped,
            own: log.counters.clone(),
            ..Self::default()
        }
    }

    /// Under the names that Hadoop prints.
    pub fn named(&self) -> Vec<(&str, i128)> {
        let framework = [
            ("Map input records", self.map_input),
            ("Map output records", self.map_output),
            ("Combine input records", self.combine_input),
            ("Combine output records", self.combine_output),
            ("Reduce input groups", self.reduce_groups),
            ("Reduce input records", self.reduce_input),
            ("Reduce output records", self.reduce_output),
        ];
        let skipped = (self.skipped > 0).then_some(("Map skipped records", self.skipped));
        let own = self.own.iter().map(|(name, &amount)| (name.as_str(), amount.into()));
        framework
            .into_iter()
            .chain(skipped)
            .map(|(name, count)| (name, count.into()))
            .chain(own)
            .collect()
    }
}

impl AddAssign<&Self> for Counters {
    fn add_assign(&mut self, other: &Self) {
        self.map_input += other.map_input;
        self.map_output += other.map_output;
        self.combine_input += other.combine_input;
        self.combine_output += other.combine_output;
        self.reduce_groups += other.reduce_groups;
        self.reduce_input += other.reduce_input;
        self.reduce_output += other.reduce_output;
        self.skipped += other.skipped;
        add_amounts(&mut self.own, other.own.clone());
    }
}

impl<'a> Sum<&'a Self> for Counters {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        for counters in all {
            total += counters;
        }
        total
    }
}

/// A job's own counters wrap around, as Java's do.
pub(super) fn add_amounts(
    totals: &mut BTreeMap<String, i64>,
    amounts: impl IntoIterator<Item = (String, i64)>,
) {
    for (name, amount) in amounts {
        let total = totals.entry(name).or_default();
        *total = total.wrapping_add(amount);
    }
}
