//! Rising keys that cut all keys into ranges. Range partitions and the shuffle's buckets use them.

use crate::bytes::PaddedSlice;

#[derive(Clone, Default)]
pub struct RangeSearch {
    keys: Vec<Vec<u8>>,
    first: Prefixes,
    /// The start that all boundaries share, and their eight bytes after it. Log lines and URLs
    /// agree on far more than a prefix.
    shared: Vec<u8>,
    after_shared: Prefixes,
}

/// Rising numbers, with a table that leaves a search only a few of them to look at.
#[derive(Clone, Default)]
struct Prefixes {
    numbers: Vec<u64>,
    shift: u32,
    /// For each equal stretch from the first number on, how many numbers lie before it.
    before: Vec<u16>,
}

impl RangeSearch {
    /// Its table counts in 16 bits.
    pub const MOST_KEYS: usize = u16::MAX as usize;

    pub fn new(mut keys: Vec<Vec<u8>>) -> Self {
        keys.dedup();
        let ends = keys.first().into_iter().flatten().zip(keys.last().into_iter().flatten());
        let shared: Vec<u8> = ends.take_while(|(a, b)| a == b).map(|(&byte, _)| byte).collect();
        let from = |start: usize| {
            Prefixes::new(
                keys.iter()
                    .map(|key| PaddedSlice::from(key.get(start..).unwrap_or_default()).prefix())
                    .collect(),
            )
        };
        Self { first: from(0), after_shared: from(shared.len()), shared, keys }
    }

    pub fn keys(&self) -> &[Vec<u8>] {
        &self.keys
    }

    pub fn ranges(&self) -> usize {
        self.keys.len() + 1
    }

    /// How many boundaries are at or below a key: a key equal to one goes to the higher range.
    #[inline(always)]
    pub fn range_of(&self, key: PaddedSlice) -> usize {
        match self.first.up_to(key.prefix()) {
            // A boundary that is all in its prefix, and no longer than the key, is not above it.
            (count, true) if self.keys[count - 1].len() > key.len().min(8) => {
                self.range_of_tie(key)
            }
            (count, _) => count,
        }
    }

    #[inline(never)]
    fn range_of_tie(&self, key: PaddedSlice) -> usize {
        if !self.shared.is_empty() && !key.starts_with(&self.shared) {
            return if *key < *self.shared { 0 } else { self.keys.len() };
        }
        let number = key.skip(self.shared.len()).prefix();
        let (count, ties) = self.after_shared.up_to(number);
        let from = if ties {
            self.after_shared.numbers[..count].partition_point(|&other| other < number)
        } else {
            count
        };
        from + self.keys[from..count].partition_point(|boundary| **boundary <= *key)
    }
}

impl Prefixes {
    fn new(mut numbers: Vec<u64>) -> Self {
        numbers.sort_unstable();
        let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else {
            return Self::default();
        };
        let shift =
            ((last - first).max(1).ilog2() + 1).saturating_sub((numbers.len().ilog2() + 5).min(15));
        let stretch = |number: u64| (number - first) >> shift;
        let before = (0..=stretch(last) + 1)
            .map(|n| numbers.partition_point(|&number| stretch(number) < n) as u16)
            .collect();
        Self { numbers, shift, before }
    }

    /// How many are at or below `number`, and whether the last of those equals it.
    #[inline(always)]
    fn up_to(&self, number: u64) -> (usize, bool) {
        let Some(distance) = self.numbers.first().and_then(|&first| number.checked_sub(first))
        else {
            return (0, false);
        };
        let stretch = (distance >> self.shift).min(self.before.len() as u64 - 2) as usize;
        let (from, to) = (usize::from(self.before[stretch]), usize::from(self.before[stretch + 1]));
        // Few stretches hold more than one, and a branch on that one would be mispredicted.
        let count = match to - from {
            ..=1 => from + usize::from(self.numbers[from] <= number),
            _ => from + self.numbers[from..to].partition_point(|&other| other <= number),
        };
        (count, self.numbers[count - 1] == number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_the_one_that_a_binary_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let mut key = || {
                let mut key = vec![b'a'; [0, 6, 20][random.usize(round % 3..3)]];
                key.extend(
                    (0..random.usize(..12)).map(|_| random.choice([0, 1, b'a', 255]).unwrap()),
                );
                key
            };
            let mut boundaries: Vec<Vec<u8>> = (0..round % 50).map(|_| key()).collect();
            boundaries.sort();
            let search = RangeSearch::new(boundaries);
            for key in (0..100).map(|_| key()).chain(search.keys().to_vec()) {
                let expected = search.keys().partition_point(|boundary| *boundary <= key);
                assert_eq!(search.range_of(key[..].into()), expected);
            }
        }
    }
}
