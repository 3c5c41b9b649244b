//! Join keys that differ only in letter case, spaces or leading zeros, and so do not match.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::run::Run;
use super::{KeyHistogram, Trace};
use crate::engine::{Group, Number};
use crate::text::preview;

/// The hash of each key's loose form with its rank in the census, in order.
pub(super) struct Index(Vec<(u32, u32)>);

fn loose(key: &[u8]) -> String {
    let mut text = preview(key).to_lowercase();
    text.retain(|c| !c.is_whitespace());
    Number::parse(&text).map_or(text, |number| number.to_string())
}

fn hash(key: &[u8]) -> u32 {
    FixedState::default().hash_one(loose(key)) as u32
}

impl Index {
    pub fn new(run: &Run, histogram: &KeyHistogram) -> Self {
        let keys = if run.job.info().join.is_some() { histogram.len() } else { 0 };
        let mut hashes: Vec<_> =
            (0..keys).into_par_iter().map(|n| (hash(histogram.get(run, n).0), n as u32)).collect();
        hashes.par_sort_unstable();
        Self(hashes)
    }
}

impl Trace {
    /// For a join's group with one side only, a sentence about a key that would have completed it.
    pub(super) fn near_miss(&self, group: &Group) -> Option<String> {
        let nouns = &self.info().join.as_ref()?.nouns;
        let counts = |group: &Group| <[_; 2]>::from(group.sides()).map(|side| side.len());
        let missing = counts(group).iter().position(|&values| values == 0)?;
        let key = group.key();
        let all = &self.lookalikes.0;
        let wanted = hash(key);
        let alike = all[all.partition_point(|&(other, _)| other < wanted)..]
            .iter()
            .take(50)
            .take_while(|&&(other, _)| other == wanted);
        let (other, values) =
            alike.map(|&(_, n)| self.histogram.get(&self.run, n as usize).0).find_map(|other| {
                let &(reducer, index) = self.groups_with(other).first()?;
                Some((other, counts(&self.run.group(reducer, index))[missing]))
                    .filter(|&(_, values)| values > 0 && loose(other) == loose(key))
            })?;
        let ours = preview(key);
        let theirs = preview(other);
        let difference = match () {
            () if ours.to_lowercase() == theirs.to_lowercase() => "letter case",
            () if Number::parse(&loose(key)).is_some() => "how the number is written",
            () => "spaces",
        };
        Some(format!(
            "Near miss: {} has {}, and differs only in {difference}.",
            self.name_key(other),
            crate::text::count(values, &nouns[missing])
        ))
    }
}
