//! Keys whose order only the job's comparator knows.
//!
//! After the map phase the JVM sorts the different keys once. From then on a key is its rank and
//! its text, which the engine sorts like any other.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::conversation::{Connection, Then};
use super::wire::{Message, reply, request};
use crate::engine::KeyKind;
use crate::run_handle::RunHandle;

const BATCH_KEYS: usize = 8 << 10;

#[derive(Clone, Default)]
pub struct Ranks(Arc<OnceLock<Table>>);

#[derive(Default)]
struct Table {
    keys: Vec<RankedKey>,
    /// From a key's serialized bytes to its place in `keys`.
    places: HashMap<Box<[u8]>, usize, foldhash::fast::RandomState>,
}

struct RankedKey {
    text: Box<[u8]>,
    rank: u32,
    hash_code: i32,
}

/// A key as a mapper wrote it.
pub struct WrittenKey<'a> {
    pub text: &'a [u8],
    pub serialized: &'a [u8],
}

impl Ranks {
    pub fn learn<'a>(
        &self,
        written: impl Iterator<Item = WrittenKey<'a>>,
        jvm: &Arc<Connection>,
        run_handle: &RunHandle,
    ) -> Result<()> {
        let mut table = Table::default();
        let mut different = Vec::new();
        for key in written {
            if !table.places.contains_key(key.serialized) {
                table.places.insert(key.serialized.into(), table.keys.len());
                table.keys.push(RankedKey { text: key.text.into(), rank: 0, hash_code: 0 });
                different.push(key.serialized);
            }
        }
        let mut batches = different.chunks(BATCH_KEYS);
        let mut unranked = table.keys.iter_mut();
        let conversation = jvm.ask(&Message::new(request::RANKS));
        let take = |tag, fields: &mut super::wire::Fields| {
            if tag == reply::MORE {
                let mut batch = Message::default();
                for key in batches.next().unwrap_or_default() {
                    batch.bytes(key);
                }
                conversation.send(&batch);
            } else if tag == reply::RANK
                && let Some(key) = unranked.next()
            {
                key.rank = fields.number()? as u32;
                key.hash_code = fields.number()? as i32;
            }
            Ok(if tag == reply::DONE { Then::Return } else { Then::GoOn })
        };
        conversation.replies(|| run_handle.check(), take)?;
        self.0.set(table).ok();
        Ok(())
    }

    /// The collation of a key that a mapper wrote.
    pub fn of(&self, serialized: &[u8]) -> Option<[u8; 4]> {
        let table = self.0.get()?;
        Some(table.keys[*table.places.get(serialized)?].rank.to_be_bytes())
    }

    pub fn hash_code(&self, text: &[u8]) -> Option<i32> {
        Some(self.with_text(text)?.hash_code)
    }

    fn with_text(&self, text: &[u8]) -> Option<&RankedKey> {
        self.0.get()?.keys.iter().find(|key| *key.text == *text)
    }

    /// A key that a user types can only be placed if some mapper wrote it. Any other comes last.
    pub fn key_kind(&self) -> KeyKind {
        let ranks = self.clone();
        KeyKind::Collated(Arc::new(move |text| {
            ranks.with_text(text).map_or(u32::MAX, |key| key.rank).to_be_bytes().into()
        }))
    }
}
