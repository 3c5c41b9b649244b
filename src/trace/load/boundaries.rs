//! Moving the boundaries between partitions, to see the loads without running the job again.
//!
//! Boundary N lies between reducers N and N + 1.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Balance;
use crate::engine::{PartitionStrategy, ReducerId};
use crate::trace::Trace;

impl Trace {
    /// The loads under boundaries that can be moved: this run's, or else the best ones.
    pub fn movable(&self) -> Option<Balance> {
        let candidates = [Some(&self.balance), self.alternatives.last()];
        let start = candidates
            .into_iter()
            .flatten()
            .find(|balance| !balance.partitioner.boundaries().is_empty())?;
        let mut boundaries: BTreeSet<&[u8]> =
            start.partitioner.boundaries().iter().map(Vec::as_slice).collect();
        // Sampling drops repeated boundaries. The largest keys stand in, so no reducer vanishes.
        for rank in (1..self.keys().len()).rev() {
            if boundaries.len() + 1 >= start.loads.len() {
                break;
            }
            boundaries.insert(self.keys().key(rank));
        }
        let texts: Vec<String> = boundaries.iter().map(|key| self.key_text(key)).collect();
        let reducers = texts.len() + 1;
        Balance::under(PartitionStrategy::Given(texts), reducers, &self.run, self.keys()).ok()
    }

    /// Puts one boundary at a key, as it is typed. Only the two loads beside it are weighed again.
    pub fn set_boundary(&self, balance: &mut Balance, boundary: usize, text: String) -> Result<()> {
        let PartitionStrategy::Given(mut texts) = balance.partitioner.strategy.clone() else {
            return Ok(());
        };
        texts[boundary] = text;
        let strategy = PartitionStrategy::Given(texts);
        let reducers = balance.loads.len();
        balance.partitioner =
            balance.partitioner.with_strategy(strategy, reducers, &self.keys())?;
        for reducer in [boundary, boundary + 1] {
            let ranks = self.keys().ranks_of(&balance.partitioner, ReducerId(reducer));
            balance.loads[reducer] = self.keys().weigh(ranks);
        }
        Ok(())
    }

    /// Moves a boundary `by` so many keys, but not onto its neighbour. Returns whether it moved.
    pub fn move_boundary(&self, balance: &mut Balance, boundary: usize, by: isize) -> bool {
        let keys = self.keys();
        let boundaries = balance.partitioner.boundaries();
        let lowest = if boundary == 0 { 0 } else { self.rank_above(&boundaries[boundary - 1]) };
        let past = boundaries.get(boundary + 1).map_or(keys.len(), |next| keys.rank(next));
        if lowest >= past {
            return false;
        }
        let old_key = &boundaries[boundary][..];
        let new_key =
            keys.key(keys.rank(old_key).saturating_add_signed(by).clamp(lowest, past - 1));
        let goes_the_right_way = new_key.cmp(old_key) == by.cmp(&0);
        goes_the_right_way && self.set_boundary(balance, boundary, self.key_text(new_key)).is_ok()
    }

    /// The rank of the first key above `key`.
    fn rank_above(&self, key: &[u8]) -> usize {
        let keys = self.keys();
        let rank = keys.rank(key);
        if rank < keys.len() && keys.key(rank) == key { rank + 1 } else { rank }
    }
}
