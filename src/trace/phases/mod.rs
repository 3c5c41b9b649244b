//! What each phase did, and how far it has got at a step.

mod input;
mod lines;
mod map;
mod output;
mod partition;
mod reduce;
mod shuffle;
mod sort;

pub(super) use input::RecordIndex;
pub use map::MapProgress;
pub use output::OutputRow;
pub(super) use output::part_count;
pub use partition::PartitionProgress;
pub(super) use reduce::largest_group;
pub use shuffle::{Contribution, Sender};
