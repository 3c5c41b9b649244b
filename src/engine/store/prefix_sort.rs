//! The stable sort by key, which also finds where each key's group starts.

use super::arena::{Arena, RawPair};
use super::{Groups, PairId, Store};
use crate::bytes::PaddedSlice;

/// What is sorted of a pair.
#[derive(Debug, Clone, Copy)]
pub struct SortEntry {
    /// Eight bytes of the key.
    prefix: u64,
    /// The key's length up to [`LONG`], and below that the pair's id.
    rest: u64,
}

/// The length of every key that goes on past its prefix.
const LONG: usize = 9;
const MOST_DIGIT_BITS: u32 = 11;

impl SortEntry {
    #[inline(always)]
    fn new(key: PaddedSlice, id: PairId) -> Self {
        Self { prefix: key.prefix(), rest: (key.len().min(LONG) as u64) << PairId::BITS | id.0 }
    }

    pub fn all(arena: &Arena) -> Vec<Self> {
        let mut entries = Vec::with_capacity(arena.len());
        entries.extend(arena.all().map(Self::from));
        entries
    }

    #[inline(always)]
    fn length(&self) -> usize {
        (self.rest >> PairId::BITS) as usize
    }

    #[inline(always)]
    pub fn id(&self) -> PairId {
        PairId(self.rest & !(u64::MAX << PairId::BITS))
    }

    #[inline(always)]
    fn order(&self) -> u128 {
        u128::from(self.prefix) << 64 | u128::from(self.rest)
    }
}

impl From<RawPair<'_>> for SortEntry {
    #[inline(always)]
    fn from(pair: RawPair) -> Self {
        Self::new(pair.key, pair.id)
    }
}

/// Entries sort by their eight-byte prefix. Long keys that tie there are refined by their next
/// eight bytes that differ, and so on. Equal keys fall back on their id, which is input order.
pub fn sort(entries: &mut [SortEntry], store: &Store) -> Groups {
    sort_by_prefix(entries);
    let mut starts = Vec::with_capacity(entries.len() + 1);
    // Each tie that is being refined: where it ends, and how many bytes its prefixes reach.
    let mut ties = Vec::new();
    let mut start = 0;
    let mut limit = entries.len();
    let mut depth = 8;
    while start < entries.len() {
        while start == limit {
            (limit, depth) = ties.pop().unwrap_or((entries.len(), 8));
        }
        // Keys that differ from the next in their prefix need no closer look.
        let alone = entries[start..limit]
            .windows(2)
            .take_while(|two| two[0].prefix != two[1].prefix)
            .count();
        starts.extend(start as u32..(start + alone) as u32);
        start += alone;
        let first = entries[start];
        let ties_with_first =
            |entry: &&SortEntry| entry.prefix == first.prefix && entry.length() == first.length();
        let end = start + 1 + entries[start + 1..limit].iter().take_while(ties_with_first).count();
        let undecided = first.length() == LONG && end - start > 1;
        let refined = if undecided { refine(&mut entries[start..end], depth, store) } else { None };
        match refined {
            Some(deeper) => {
                ties.push((limit, depth));
                limit = end;
                depth = deeper;
            }
            None => {
                starts.push(start as u32);
                start = end;
            }
        }
    }
    Groups::new(starts, entries.iter().map(SortEntry::id).collect())
}

/// Sorts keys that agree on `depth` bytes by the eight bytes after their common start, and
/// returns how deep that reaches. `None` if the keys are all equal.
fn refine(tied: &mut [SortEntry], depth: usize, store: &Store) -> Option<usize> {
    let first = &store.key(tied[0].id())[depth..];
    let mut common = first.len();
    let mut all_equal = true;
    for entry in &tied[1..] {
        let key = &store.key(entry.id())[depth..];
        all_equal = all_equal && key == first;
        if !all_equal && !key.starts_with(&first[..common]) {
            common = first.iter().zip(key).take_while(|(a, b)| a == b).count();
        }
    }
    if all_equal {
        return None;
    }
    for entry in tied.iter_mut() {
        *entry = SortEntry::new(store.raw(entry.id()).key.skip(depth + common), entry.id());
    }
    sort_by_prefix(tied);
    Some(depth + common + 8)
}

/// A radix sort in two passes, by where each prefix lies between the least and the greatest. There
/// are far more places than entries, so few share one, and only those are compared.
fn sort_by_prefix(entries: &mut [SortEntry]) {
    let mut least = u64::MAX;
    let mut most = 0;
    for entry in entries.iter() {
        least = least.min(entry.prefix);
        most = most.max(entry.prefix);
    }
    if entries.len() <= 64 || least == most {
        return entries.sort_unstable_by_key(SortEntry::order);
    }
    let digit_bits = (entries.len().ilog2() / 2 + 4).min(MOST_DIGIT_BITS);
    let shift = ((most - least).ilog2() + 1).saturating_sub(2 * digit_bits);
    let place = |entry: &SortEntry| ((entry.prefix - least) >> shift) as usize;
    let low_digit = |entry: &SortEntry| place(entry) & ((1 << digit_bits) - 1);
    let high_digit = |entry: &SortEntry| place(entry) >> digit_bits;
    let mut low_counts = vec![0; 1 << digit_bits];
    let mut high_counts = vec![0; 1 << digit_bits];
    for entry in entries.iter() {
        low_counts[low_digit(entry)] += 1;
        high_counts[high_digit(entry)] += 1;
    }
    let mut by_low_digit = entries.to_vec();
    distribute(entries, &mut by_low_digit, low_counts, low_digit);
    distribute(&by_low_digit, entries, high_counts, high_digit);
    drop(by_low_digit);
    for same_place in entries.chunk_by_mut(|a, b| place(a) == place(b)) {
        if same_place.len() > 1 {
            sort_by_prefix(same_place);
        }
    }
}

/// One stable pass. `counts` has the number of entries with each digit.
fn distribute(
    from: &[SortEntry],
    to: &mut [SortEntry],
    counts: Vec<u32>,
    digit: impl Fn(&SortEntry) -> usize,
) {
    let mut next = counts;
    let mut start = 0;
    for count in &mut next {
        start += std::mem::replace(count, start);
    }
    for entry in from {
        let at = &mut next[digit(entry)];
        to[*at as usize] = *entry;
        *at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{MapperId, Provenance};

    #[test]
    fn the_groups_are_those_of_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 50, 5000] {
            let mut arena = Arena::new(MapperId(0), Provenance::Off);
            for _ in 0..count {
                let mut key = vec![b'a'; random.choice([0, 7, 8, 15, 300]).unwrap()];
                key.extend(
                    (0..random.usize(..4)).map(|_| random.choice([0, 1, b'a', 255]).unwrap()),
                );
                arena.push(&&key[..], &0, 0, 0);
            }
            let mut store = Store::default();
            store.push(arena);
            let mut ids: Vec<PairId> = store.pairs_of(MapperId(0)).map(|pair| pair.id).collect();
            ids.sort_by_key(|&id| store.key(id));
            let expected: Vec<&[PairId]> =
                ids.chunk_by(|&a, &b| store.key(a) == store.key(b)).collect();
            let groups = store.sorted(MapperId(0));
            assert_eq!(groups.all(&store).map(|group| group.ids).collect::<Vec<_>>(), expected);
        }
    }
}
