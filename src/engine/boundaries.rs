//! Ways to choose the R - 1 boundaries of a range partitioner.

use anyhow::{Context, Result, bail};

use super::{Key, KeyKind, Number};
use crate::text::quoted;

pub struct EqualRanges {
    pub boundaries: Vec<Vec<u8>>,
    pub width_formula: String,
}

/// The classic exercise's way: equal stretches of the number line, from zero to the largest key.
/// One outlier is enough to put nearly all keys in the first.
pub fn equal_ranges(
    keys: &KeyKind,
    smallest: &[u8],
    largest: &[u8],
    has_decimals: bool,
    reducers: usize,
) -> Result<EqualRanges> {
    let (Key::Number(smallest), Key::Number(largest)) =
        (keys.decode(smallest), keys.decode(largest))
    else {
        bail!(
            "the range partitioner needs numbers as keys. Use --partitioner sample, or --boundaries"
        );
    };
    let low: String;
    let width: String;
    let points: Vec<String>;
    if let (Some(smallest), Some(largest), false) =
        (smallest.whole(), largest.whole(), has_decimals)
    {
        let start = i128::from(smallest.min(0));
        let step = ((i128::from(largest) - start) / reducers as i128).max(1);
        points = (1..reducers).map(|i| (start + i as i128 * step).to_string()).collect();
        low = start.to_string();
        width = step.to_string();
    } else {
        let start = smallest.to_f64().min(0.0);
        let step = (largest.to_f64() - start) / reducers as f64;
        points = (1..reducers).map(|i| (start + i as f64 * step).to_string()).collect();
        low = start.to_string();
        width = step.to_string();
    }
    let span = match low.strip_prefix('-') {
        Some(below_zero) => format!("({largest} + {below_zero})"),
        None => largest.to_string(),
    };
    let numbers = points.iter().filter_map(|point| Number::parse(point));
    Ok(EqualRanges {
        boundaries: numbers.map(|number| keys.encode(&Key::Number(number))).collect(),
        width_formula: format!("width = {span} / {reducers} = {width}"),
    })
}

/// Hadoop's InputSampler: every (n / R)th key of a sorted sample, in its 32-bit arithmetic. Hadoop
/// fails when it picks one key twice; here the repeat is dropped.
pub fn quantiles(sample: &[Vec<u8>], reducers: usize) -> Vec<Vec<u8>> {
    let step = sample.len() as f32 / reducers as f32;
    let mut picked: Vec<usize> = Vec::new();
    for i in 1..reducers {
        let mut at = (step * i as f32).round() as usize;
        while picked.last().is_some_and(|&last| last >= at && sample.get(last) == sample.get(at)) {
            at += 1;
        }
        if at < sample.len() {
            picked.push(at);
        }
    }
    picked.sort_unstable();
    let mut boundaries: Vec<Vec<u8>> = picked.into_iter().map(|at| sample[at].clone()).collect();
    boundaries.dedup();
    boundaries
}

/// Cuts keys with these `counts` of pairs into ranges whose largest is as small as it can be. Returns
/// the rank of each range's first key, the first range aside.
///
/// Whether a limit can be kept is easy to tell, by filling one range after another up to it. So a
/// binary search finds the least limit. Of the many ways to keep that, each cut is then put as near
/// to an equal share of what is left as the limit allows.
pub fn best_cuts(counts: Vec<u32>, reducers: usize) -> Vec<usize> {
    let ranges = reducers.min(counts.len());
    let mut low = counts.iter().copied().max().unwrap_or(0);
    let sums = PrefixSums::new(counts);
    let keys = sums.keys();
    let mut limit = sums.before(keys);
    while low < limit {
        let middle = low.midpoint(limit);
        let keys_held = (0..ranges).fold(0, |start, _| sums.furthest_end(start, middle));
        if keys_held == keys { limit = middle } else { low = middle + 1 }
    }

    // For each number of ranges, the earliest key from which they can hold all the rest.
    let mut earliest_starts = vec![keys];
    for count in 1..ranges {
        earliest_starts.push(sums.earliest_start(earliest_starts[count - 1], limit));
    }
    // A key above the mean load fills a range by itself, and the other ranges share what is left.
    let mean = sums.before(keys) / ranges.max(1) as u32;
    let heavy: Vec<usize> = (0..keys).filter(|&rank| sums.pairs_of(rank) > mean).collect();
    let mut cuts = Vec::new();
    let mut start = 0;
    for later_ranges in (1..ranges).rev() {
        let earliest = earliest_starts[later_ranges].max(start + 1);
        let latest = sums.furthest_end(start, limit).min(keys - later_ranges);
        let heavy_ahead = &heavy[heavy.partition_point(|&rank| rank < start)..];
        let heavy_pairs: u32 = heavy_ahead.iter().map(|&rank| sums.pairs_of(rank)).sum();
        let other_pairs = sums.before(keys) - sums.before(start) - heavy_pairs;
        let other_ranges = (later_ranges + 1).saturating_sub(heavy_ahead.len()).max(1);
        let share = other_pairs.div_ceil(other_ranges as u32);
        start = sums.furthest_end(start, share).clamp(earliest, latest);
        cuts.push(start);
    }
    cuts
}

/// For each rank, the pairs of all keys up to and including that one.
struct PrefixSums(Vec<u32>);

impl PrefixSums {
    fn new(mut counts: Vec<u32>) -> Self {
        for rank in 1..counts.len() {
            counts[rank] += counts[rank - 1];
        }
        Self(counts)
    }

    fn keys(&self) -> usize {
        self.0.len()
    }

    fn before(&self, rank: usize) -> u32 {
        rank.checked_sub(1).map_or(0, |earlier| self.0[earlier])
    }

    fn pairs_of(&self, rank: usize) -> u32 {
        self.0[rank] - self.before(rank)
    }

    /// Where the longest range from `start` with at most `pairs` pairs ends.
    fn furthest_end(&self, start: usize, pairs: u32) -> usize {
        let most = self.before(start).saturating_add(pairs);
        self.0.partition_point(|&sum| sum <= most)
    }

    /// Where the longest range up to `end` with at most `pairs` pairs starts.
    fn earliest_start(&self, end: usize, pairs: u32) -> usize {
        match self.before(end).saturating_sub(pairs) {
            0 => 0,
            least => self.0.partition_point(|&sum| sum < least) + 1,
        }
    }
}

/// Boundaries as the user typed them. `example` is any key of the job, if it has one.
pub fn parse(keys: &KeyKind, texts: &[String], example: Option<&[u8]>) -> Result<Vec<Vec<u8>>> {
    let mut boundaries: Vec<Vec<u8>> = Vec::new();
    let such_as = match example.map(|key| keys.decode(key)) {
        Some(tuple @ Key::Tuple(_)) => format!(", such as {tuple}"),
        _ => ": it is not a number".into(),
    };
    for (index, text) in texts.iter().enumerate() {
        let boundary = keys.parse(text, example).with_context(|| {
            format!("the boundary {} is not like this job's keys{such_as}", quoted(text))
        })?;
        if example.is_some() && boundaries.last().is_some_and(|earlier| *earlier >= boundary) {
            bail!(
                "boundaries must rise, but {} follows {}. Change one of the two",
                quoted(text),
                quoted(&texts[index - 1])
            );
        }
        boundaries.push(boundary);
    }
    Ok(boundaries)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least largest load, by trying every way to cut.
    fn by_brute_force(counts: &[u32], ranges: usize) -> u32 {
        let all: u32 = counts.iter().sum();
        let with_first = |keys: usize| {
            let first: u32 = counts[..keys].iter().sum();
            first.max(by_brute_force(&counts[keys..], ranges - 1))
        };
        if ranges == 1 { all } else { (1..counts.len()).map(with_first).fold(all, u32::min) }
    }

    #[test]
    fn no_boundaries_are_better_than_the_best() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let most = random.choice([1, 4, 100]).unwrap();
            let counts: Vec<u32> = (0..random.usize(..10)).map(|_| random.u32(1..=most)).collect();
            let reducers = random.usize(1..7);
            let cuts = best_cuts(counts.clone(), reducers);
            let edges = [&[0], &cuts[..], &[counts.len()]].concat();
            let loads: Vec<u32> =
                edges.windows(2).map(|it| counts[it[0]..it[1]].iter().sum()).collect();
            assert_eq!(loads.iter().max(), Some(&by_brute_force(&counts, reducers)), "{counts:?}");
            let busy = loads.iter().filter(|&&load| load > 0).count();
            assert_eq!(busy, reducers.min(counts.len()), "{counts:?}");
        }
    }

    #[test]
    fn the_keys_beside_a_hot_one_are_shared_evenly() {
        assert_eq!(best_cuts(vec![1, 1, 1, 1, 1, 1, 20], 4), [2, 4, 6]);
    }

    #[test]
    fn quantiles_are_the_input_samplers() {
        let picked = |letters: &str, reducers| {
            let sample: Vec<Vec<u8>> = letters.bytes().map(|letter| vec![letter]).collect();
            String::from_utf8(quantiles(&sample, reducers).concat()).unwrap()
        };
        assert_eq!(picked("abcdefghij", 4), "dfi");
        assert_eq!(picked("abcdefghij", 3), "dh");
        assert_eq!(picked("aaaaaaabcd", 4), "ac");
        assert_eq!(picked("ab", 4), "b");
        assert_eq!(picked("", 3), "");
    }
}
