//! What a job cost, in the measures that the textbooks use to compare two algorithms.

use serde_json::{Value, json};

use crate::trace::Trace;

#[derive(Default)]
pub struct Cost {
    pub records: u64,
    /// Without titles, headers and blank lines.
    pub data_records: u64,
    /// Before any combiner.
    pub pairs_emitted: u64,
    pub pairs_shuffled: u64,
    /// Of the keys and values alone.
    pub bytes_shuffled: u64,
    /// The most values that one reduce call got.
    pub largest_group: u64,
}

impl Cost {
    /// The cost of one round, or of several together.
    pub fn of<'a>(rounds: impl IntoIterator<Item = &'a Trace>) -> Self {
        let mut cost = Self::default();
        for trace in rounds {
            let counters = trace.counters();
            let largest = trace.largest_group.map_or(0, |at| trace.group_at(at).len() as u64);
            cost.records += counters.map_input;
            cost.data_records += trace.data_records();
            cost.pairs_emitted += counters.map_output;
            cost.pairs_shuffled += counters.reduce_input;
            cost.bytes_shuffled += trace.balance.work().bytes;
            cost.largest_group = cost.largest_group.max(largest);
        }
        cost
    }

    /// Pairs emitted for each record of data, to two decimals.
    pub fn replication_rate(&self) -> Option<f64> {
        if self.data_records == 0 {
            return None;
        }
        Some((100.0 * self.pairs_emitted as f64 / self.data_records as f64).round() / 100.0)
    }

    pub fn to_json(&self) -> Value {
        json!({
            "pairs_shuffled": self.pairs_shuffled,
            "bytes_shuffled": self.bytes_shuffled,
            "replication_rate": self.replication_rate(),
            "largest_group": self.largest_group,
        })
    }
}
