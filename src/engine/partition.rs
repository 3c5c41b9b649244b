//! The partitioner: which reducer gets a key.

use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;

use super::arena::{Arena, RawPair};
use super::boundaries::Boundaries;
use super::{Execution, Key, KeyKind, Number, Store};
use crate::bytes::PaddedSlice;
use crate::text::quoted;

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
    Given(Vec<String>),
    /// The job's own partitioner.
    Own,
}

impl PartitionStrategy {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Hash => "hash",
            Self::Range => "range",
            Self::Sample => "sample",
            Self::Given(_) => "given",
            Self::Own => "own",
        }
    }

    pub fn has_boundaries(&self) -> bool {
        !matches!(self, Self::Hash | Self::Own)
    }
}

#[derive(Clone, Default)]
pub struct Partitioner {
    pub strategy: PartitionStrategy,
    pub reducers: usize,
    /// For `range`, how the width came about.
    pub width_formula: Option<String>,
    keys: KeyKind,
    decimals: u64,
    boundaries: Boundaries,
}

impl Partitioner {
    /// The same keys under another rule. `sample` is in order, and `ends` are the smallest and
    /// largest key.
    pub fn with_strategy(
        &self,
        strategy: PartitionStrategy,
        reducers: usize,
        sample: &[Vec<u8>],
        ends: Option<(&[u8], &[u8])>,
    ) -> Result<Self> {
        let mut width_formula = None;
        let boundaries = match (&strategy, ends) {
            (PartitionStrategy::Range, Some((smallest, largest))) => {
                let (boundaries, how) = self.equal_ranges(smallest, largest, reducers)?;
                width_formula = Some(how);
                boundaries
            }
            (PartitionStrategy::Sample, _) => quantiles(sample, reducers),
            (PartitionStrategy::Given(texts), _) => {
                self.parse_boundaries(texts, sample.first().map(Vec::as_slice))?
            }
            _ => Vec::new(),
        };
        Ok(Self {
            strategy,
            reducers,
            width_formula,
            boundaries: Boundaries::new(boundaries),
            ..self.clone()
        })
    }

    fn equal_ranges(
        &self,
        smallest: &[u8],
        largest: &[u8],
        reducers: usize,
    ) -> Result<(Vec<Vec<u8>>, String)> {
        let (Key::Number(smallest), Key::Number(largest)) =
            (self.keys.decode(smallest), self.keys.decode(largest))
        else {
            bail!(
                "the range partitioner needs numbers as keys. Use --partitioner sample, or --boundaries"
            );
        };
        let (points, low, width): (Vec<String>, _, _) = match (smallest.whole(), largest.whole()) {
            (Some(smallest), Some(largest)) if self.decimals == 0 => {
                let low = i128::from(smallest.min(0));
                let width = ((i128::from(largest) - low) / reducers as i128).max(1);
                (
                    (1..reducers).map(|i| (low + i as i128 * width).to_string()).collect(),
                    low.to_string(),
                    width.to_string(),
                )
            }
            _ => {
                let low = smallest.to_f64().min(0.0);
                let width = (largest.to_f64() - low) / reducers as f64;
                (
                    (1..reducers).map(|i| (low + i as f64 * width).to_string()).collect(),
                    low.to_string(),
                    width.to_string(),
                )
            }
        };
        let span = low
            .strip_prefix('-')
            .map_or(largest.to_string(), |below| format!("({largest} + {below})"));
        let keys = points
            .iter()
            .filter_map(|point| Some(self.keys.encode(&Key::Number(Number::parse(point)?))));
        Ok((keys.collect(), format!("width = {span} / {reducers} = {width}")))
    }

    fn parse_boundaries(&self, texts: &[String], example: Option<&[u8]>) -> Result<Vec<Vec<u8>>> {
        let parse = |text: &String| {
            let key = self.keys.parse(text, example);
            key.ok_or_else(|| {
                anyhow!("the boundary {} is not a number, as this job's keys are", quoted(text))
            })
        };
        let keys: Vec<Vec<u8>> = texts.iter().map(parse).collect::<Result<_>>()?;
        match keys.windows(2).position(|two| two[0] >= two[1]) {
            Some(at) if example.is_some() => bail!(
                "boundaries must rise, but {} follows {}. Put them in order",
                quoted(&texts[at + 1]),
                quoted(&texts[at])
            ),
            _ => Ok(keys),
        }
    }

    pub fn boundaries(&self) -> &[Vec<u8>] {
        &self.boundaries.keys
    }

    pub fn has_decimals(&self) -> bool {
        self.decimals != 0
    }

    pub fn hash(&self, key: &[u8]) -> i32 {
        self.keys.hash(key, self.decimals)
    }

    /// The reducer that the strategy gives a key.
    pub fn reducer_of(&self, key: &[u8]) -> super::ReducerId {
        super::ReducerId(self.of_key(key))
    }

    pub fn of_key(&self, key: &[u8]) -> usize {
        self.of_piece(key.into())
    }

    #[inline(always)]
    fn of_piece(&self, key: PaddedSlice) -> usize {
        if self.strategy.has_boundaries() {
            self.boundaries.range_of(key)
        } else {
            ((self.hash(&key) & i32::MAX) as u32 % self.reducers as u32) as usize
        }
    }

    #[inline(always)]
    pub(super) fn of_pair(&self, pair: RawPair, arena: &Arena) -> usize {
        if self.reducers == 1 {
            0
        } else {
            arena.reducer(pair.id).unwrap_or_else(|| self.of_piece(pair.key))
        }
    }
}

/// Hadoop's InputSampler, 32-bit arithmetic included. It fails on repeats; here they are dropped.
fn quantiles(sample: &[Vec<u8>], reducers: usize) -> Vec<Vec<u8>> {
    let step = sample.len() as f32 / reducers as f32;
    let mut picked: Vec<usize> = Vec::new();
    for i in 1..reducers {
        let mut at = (step * i as f32).round() as usize;
        while picked.last().is_some_and(|&last| last >= at && sample.get(last) == sample.get(at)) {
            at += 1;
        }
        picked.extend((at < sample.len()).then_some(at));
    }
    picked.sort_unstable();
    picked.into_iter().map(|at| sample[at].clone()).collect()
}

/// The smallest key and the largest.
fn ends(store: &Store) -> Option<(&[u8], &[u8])> {
    type Ends<'a> = [(u64, &'a [u8]); 2];
    fn widest<'a>([least, most]: Ends<'a>, [low, high]: Ends<'a>) -> Ends<'a> {
        [least.min(low), most.max(high)]
    }
    let of_task = |arena| {
        Arena::all(arena).map(|pair| [(pair.key.prefix(), pair.key.bytes()); 2]).reduce(widest)
    };
    store
        .0
        .par_iter()
        .filter_map(of_task)
        .reduce_with(widest)
        .map(|[least, most]| (least.1, most.1))
}

impl Execution<'_> {
    /// The partitioner for these pairs, and the sample of keys that it saw.
    pub(super) fn partitioner(
        &self,
        pairs: &Store,
        decimals: u64,
    ) -> Result<(Partitioner, Vec<Vec<u8>>)> {
        let strategy = self.settings.partitioner.clone();
        let reducers = self.settings.reducers;
        let wanted =
            if strategy == PartitionStrategy::Sample || self.keep { SAMPLE_KEYS } else { 1 };
        let mut sample: Vec<Vec<u8>> =
            pairs.sample(wanted).iter().map(|pair| pair.key.to_vec()).collect();
        sample.par_sort_unstable();
        let ends =
            (strategy == PartitionStrategy::Range && reducers > 1).then(|| ends(pairs)).flatten();
        let blank =
            Partitioner { keys: self.job.info().keys.clone(), decimals, ..Partitioner::default() };
        Ok((blank.with_strategy(strategy, reducers, &sample, ends)?, sample))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_the_input_samplers() {
        let picked = |letters: &str, reducers| {
            let sample: Vec<Vec<u8>> = letters.bytes().map(|letter| vec![letter]).collect();
            String::from_utf8(Boundaries::new(quantiles(&sample, reducers)).keys.concat()).unwrap()
        };
        assert_eq!(picked("abcdefghij", 4), "dfi");
        assert_eq!(picked("abcdefghij", 3), "dh");
        assert_eq!(picked("aaaaaaabcd", 4), "ac");
        assert_eq!(picked("ab", 4), "b");
        assert_eq!(picked("", 3), "");
    }
}
