//! The order of the values in a group.
//!
//! Hadoop sorts by key alone, so a group's values come in no promised order, and often in another
//! one on the next run. mrlens can give several, to show a job that relies on one.

use serde::{Deserialize, Serialize};

use super::{Groups, Job, Store, text_hash};

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueOrder {
    #[default]
    Input,
    Sorted,
    Reversed,
    Shuffled,
}

impl ValueOrder {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Reorders values that are in input order.
    pub(super) fn apply(self, groups: &mut Groups, store: &Store, job: &dyn Job) {
        match self {
            Self::Input => {}
            Self::Reversed => groups.reorder_each(|ids| ids.reverse()),
            Self::Sorted => groups.reorder_each(|ids| {
                ids.sort_by_cached_key(|&id| job.value_sort_key(store.value(id)));
            }),
            Self::Shuffled => groups.reorder_each(|ids| {
                // The key is the seed, so that a run can be repeated.
                let seed = text_hash(store.key(ids[0]));
                fastrand::Rng::with_seed(seed as u64).shuffle(ids);
            }),
        }
    }
}
