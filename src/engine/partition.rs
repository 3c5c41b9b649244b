//! The partitioner: where a key meets its reducer.
//!
//! Hadoop asks the partitioner about every pair that map emits. The answer depends on the key
//! alone, so all pairs with one key reach one reducer, whichever mapper made them.
//!
//! The default is `hash(key) mod R`, which spreads the keys evenly but scatters their order. For
//! output that is sorted end to end, R - 1 rising boundaries cut the keys into ranges instead, as
//! in Hadoop's TotalOrderPartitioner. `boundaries.rs` has the ways to choose them.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::map::MapOutputs;
use super::store::{RangeSearch, RawPair};
use super::{Execution, FloatFields, KeyKind, PairId, ReducerId, Store, boundaries, partition_of};
use crate::bytes::PaddedSlice;

/// Up to this many keys, `sample` looks at them all.
const SAMPLE_KEYS: usize = 100_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub enum PartitionStrategy {
    #[default]
    Hash,
    /// Equal stretches of the number line.
    Range,
    /// Boundaries at quantiles of the keys.
    Sample,
    /// The boundaries whose busiest reducer gets the fewest pairs, from all of the keys.
    Best,
    /// Boundaries as the user typed them.
    Given(Vec<String>),
    /// The job's own partitioner.
    Own,
}

#[derive(Clone, Default)]
pub struct Partitioner {
    pub strategy: PartitionStrategy,
    pub reducers: usize,
    /// For `range`, how the width came about.
    pub width_formula: Option<String>,
    keys: KeyKind,
    float_fields: FloatFields,
    boundaries: RangeSearch,
    sample: Arc<[Vec<u8>]>,
}

impl Partitioner {
    /// The reducer that gets a key.
    pub fn reducer_of(&self, key: &[u8]) -> ReducerId {
        self.reducer_of_padded(key.into())
    }

    /// The same, for a key that can be read in whole blocks.
    pub(super) fn reducer_of_padded(&self, key: PaddedSlice) -> ReducerId {
        if self.strategy.has_boundaries() {
            // The number of boundaries at or below the key: one that equals a boundary goes right.
            ReducerId(self.boundaries.range_of(key))
        } else {
            ReducerId(partition_of(self.hash(&key), self.reducers))
        }
    }

    /// The reducer that gets a pair. That follows from its key, unless the job has a partitioner of its
    /// own, or a combiner wrote the pair: those stay in the partition that the combiner read.
    pub(super) fn reducer_of_pair(&self, pair: RawPair, store: &Store) -> ReducerId {
        store.arena(pair.id.mapper()).reducer_of(pair, self)
    }

    pub fn reducer_of_id(&self, id: PairId, store: &Store) -> ReducerId {
        self.reducer_of_pair(store.raw(id), store)
    }

    pub fn hash(&self, key: &[u8]) -> i32 {
        self.keys.hash(key, self.float_fields)
    }

    pub fn boundaries(&self) -> &[Vec<u8>] {
        self.boundaries.keys()
    }

    pub fn has_decimals(&self) -> bool {
        self.float_fields != FloatFields::NONE
    }

    /// Some of the keys, in order.
    pub fn sample(&self) -> &[Vec<u8>] {
        &self.sample
    }

    /// Another partitioner for the same keys.
    pub fn with_strategy(
        &self,
        strategy: PartitionStrategy,
        reducers: usize,
        all: &impl AllKeys,
    ) -> Result<Self> {
        let mut width_formula = None;
        let boundaries = match &strategy {
            PartitionStrategy::Range if let Some((smallest, largest)) = all.ends() => {
                let has_decimals = self.has_decimals();
                let ranges = boundaries::equal_ranges(
                    &self.keys,
                    smallest,
                    largest,
                    has_decimals,
                    reducers,
                )?;
                width_formula = Some(ranges.width_formula);
                ranges.boundaries
            }
            PartitionStrategy::Sample => boundaries::quantiles(&self.sample, reducers),
            PartitionStrategy::Best if reducers > 1 => all.best_boundaries(reducers),
            PartitionStrategy::Given(texts) => {
                boundaries::parse(&self.keys, texts, self.sample.first().map(Vec::as_slice))?
            }
            _ => Vec::new(),
        };
        let boundaries = RangeSearch::new(boundaries);
        Ok(Self { strategy, reducers, width_formula, boundaries, ..self.clone() })
    }
}

/// Makes the partitioner that the settings ask for. Boundaries depend on the keys, so this has to
/// wait for the mappers.
pub fn choose(execution: &Execution, maps: &MapOutputs) -> Result<Partitioner> {
    let strategy = execution.settings.partitioner.clone();
    let reducers = execution.settings.reducers;
    // The explorer compares the strategies. One key is enough to show of what type the keys are.
    let has_quantiles = strategy == PartitionStrategy::Sample && reducers > 1;
    let needs_sample = has_quantiles || execution.provenance.is_on();
    let sample = maps.pairs.sample(if needs_sample { SAMPLE_KEYS } else { 1 });
    let mut sample: Vec<Vec<u8>> = sample.iter().map(|pair| pair.key.to_vec()).collect();
    sample.par_sort_unstable();
    let for_these_keys = Partitioner {
        keys: execution.job.info().keys.clone(),
        float_fields: maps.float_fields(),
        sample: sample.into(),
        ..Partitioner::default()
    };
    for_these_keys.with_strategy(strategy, reducers, &MapperKeys { execution, pairs: &maps.pairs })
}

/// What can only be learnt by looking at every key.
pub trait AllKeys {
    /// The smallest key and the largest.
    fn ends(&self) -> Option<(&[u8], &[u8])>;

    /// The keys at [`boundaries::best_cuts`].
    fn best_boundaries(&self, reducers: usize) -> Vec<Vec<u8>>;
}

struct MapperKeys<'a> {
    execution: &'a Execution<'a>,
    pairs: &'a Store,
}

impl AllKeys for MapperKeys<'_> {
    fn ends(&self) -> Option<(&[u8], &[u8])> {
        // One reducer has no boundary, so there is no need to look.
        if self.execution.settings.reducers == 1 { None } else { self.pairs.key_range() }
    }

    fn best_boundaries(&self, reducers: usize) -> Vec<Vec<u8>> {
        let keys = self.pairs.key_counts(self.execution.settings.combiner_passes > 0);
        let cuts = boundaries::best_cuts(keys.counts, reducers);
        cuts.into_iter().map(|rank| self.pairs.key(keys.ids[rank]).to_vec()).collect()
    }
}

impl PartitionStrategy {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Hash => "hash",
            Self::Range => "range",
            Self::Sample => "sample",
            Self::Best => "best",
            Self::Given(_) => "given",
            Self::Own => "own",
        }
    }

    pub fn has_boundaries(&self) -> bool {
        !matches!(self, Self::Hash | Self::Own)
    }
}
