//! The partitioners that can be chosen by name: in an option, a saved file or a Python job.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::engine::PartitionStrategy;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartitionerName {
    Hash,
    Range,
    Sample,
    Best,
}

impl PartitionerName {
    pub fn parse(name: &str) -> Option<Self> {
        Self::from_str(name, false).ok()
    }

    /// `None` for given boundaries, and for a job's own partitioner.
    pub fn of(strategy: &PartitionStrategy) -> Option<Self> {
        Self::value_variants().iter().copied().find(|name| name.strategy() == *strategy)
    }

    pub fn strategy(self) -> PartitionStrategy {
        match self {
            Self::Hash => PartitionStrategy::Hash,
            Self::Range => PartitionStrategy::Range,
            Self::Sample => PartitionStrategy::Sample,
            Self::Best => PartitionStrategy::Best,
        }
    }
}
