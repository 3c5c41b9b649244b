//! Hadoop's record counters, and the job's own.

use std::collections::BTreeMap;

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
    pub(super) fn add(&mut self, log: &TaskLog) {
        self.map_input += log.records;
        self.skipped += log.skipped;
        super::task::add_counts(&mut self.own, log.counters.clone());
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
