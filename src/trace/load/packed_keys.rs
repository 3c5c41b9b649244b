//! The work for each key in half the memory of a [`KeyWork`], since a sort has a key for each record.

use super::{KeyWork, Work};
use crate::engine::PairId;

#[derive(Default)]
pub struct PackedKeys {
    pub keys: Vec<PackedKey>,
    /// The work of the keys whose figures are too large to pack.
    large: Vec<Work>,
}

/// With no pairs, which no key has, `bytes` is an index into [`PackedKeys::large`].
#[derive(Clone, Copy)]
pub struct PackedKey {
    pub id: PairId,
    pairs: u16,
    rows: u16,
    bytes: u32,
}

impl PackedKeys {
    pub fn push(&mut self, KeyWork { id, work }: KeyWork) {
        if let Ok(pairs) = work.pairs.try_into()
            && let Ok(rows) = work.rows.try_into()
            && let Ok(bytes) = work.bytes.try_into()
        {
            self.keys.push(PackedKey { id, pairs, rows, bytes });
        } else {
            self.keys.push(PackedKey { id, pairs: 0, rows: 0, bytes: self.large.len() as u32 });
            self.large.push(work);
        }
    }

    pub fn unpack(&self, key: &PackedKey) -> KeyWork {
        let work = match key.pairs {
            0 => self.large[key.bytes as usize],
            pairs => Work { pairs: pairs.into(), rows: key.rows.into(), bytes: key.bytes.into() },
        };
        KeyWork { id: key.id, work }
    }

    pub fn unpack_all(&self, keys: &[PackedKey]) -> impl Iterator<Item = KeyWork> {
        keys.iter().map(|key| self.unpack(key))
    }
}
