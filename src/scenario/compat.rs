//! Forwarders for callers that have yet to move.

use super::{Options, Scenario};
use crate::engine::PartitionStrategy;
use crate::jobs::JobSpec;
use crate::jobs::streaming::Flags;

/// Use `samples::BundledJob`.
pub type Bundled = super::samples::BundledJob;

impl Scenario {
    /// Use `scenario.jobs[index].advice()`, which has `on_reducers` and `on_key_order`.
    pub fn flags(&self, index: usize) -> Option<Flags> {
        let JobSpec::Streaming(command) = &self.jobs[index] else { return None };
        Flags::parse(command).ok()
    }

    /// Use `scenario.jobs[index].title()`.
    pub fn job_title(&self, index: usize) -> String {
        self.jobs[index].title()
    }
}

impl Options {
    /// Use `partition_strategy`.
    pub fn rule(&self) -> Option<PartitionStrategy> {
        self.partition_strategy()
    }

    /// Use `set_partition_strategy`.
    pub fn set_rule(&mut self, strategy: PartitionStrategy) {
        self.set_partition_strategy(strategy);
    }
}
