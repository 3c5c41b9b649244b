//! The stable sort by key, which also finds where each key's group starts.

use super::groups::Head;
use super::{Entry, Groups, Place, Store};

/// Entries sort by their eight-byte prefix. Long keys that tie there are refined by their next
/// eight bytes that differ, and so on. Equal keys fall back on their place, which is input order.
pub fn sort(entries: &mut [Entry], store: &Store) -> Groups {
    entries.sort_unstable_by_key(Entry::order);
    let mut heads = Vec::with_capacity(entries.len());
    // Each tie that is being refined: where it ends, and how many bytes its prefixes reach.
    let (mut ties, mut start) = (Vec::new(), 0);
    let (mut limit, mut depth) = (entries.len(), 8);
    while start < entries.len() {
        while start == limit {
            (limit, depth) = ties.pop().unwrap_or((entries.len(), 8));
        }
        let first = entries[start];
        let ties_with_first =
            |entry: &&Entry| entry.prefix == first.prefix && entry.place.length() == first.place.length();
        let end = start + 1 + entries[start + 1..limit].iter().take_while(ties_with_first).count();
        let undecided = first.place.length() == Place::LONG && end - start > 1;
        match undecided.then(|| refine(&mut entries[start..end], depth, store)).flatten() {
            Some(deeper) => {
                ties.push((limit, depth));
                (limit, depth) = (end, deeper);
            }
            None => {
                heads.push(Head { prefix: first.prefix, start: start as u32 });
                start = end;
            }
        }
    }
    Groups::new(heads, entries.iter().map(|entry| entry.place).collect())
}

/// Sorts keys that agree on `depth` bytes by the eight bytes after their common start, and
/// returns how deep that reaches. `None` if the keys are all equal.
fn refine(tied: &mut [Entry], depth: usize, store: &Store) -> Option<usize> {
    let first = &store.key(tied[0].place)[depth..];
    let (mut common, mut all_equal) = (first.len(), true);
    for entry in &tied[1..] {
        let key = &store.key(entry.place)[depth..];
        all_equal = all_equal && key == first;
        if !all_equal && !key.starts_with(&first[..common]) {
            common = first.iter().zip(key).take_while(|(a, b)| a == b).count();
        }
    }
    if all_equal {
        return None;
    }
    for entry in tied.iter_mut() {
        *entry = Entry::new(&store.key(entry.place)[depth + common..], entry.place);
    }
    tied.sort_unstable_by_key(Entry::order);
    Some(depth + common + 8)
}
