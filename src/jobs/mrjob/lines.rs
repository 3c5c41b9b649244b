//! Between the lines that tasks exchange and the engine's pairs.
//!
//! A pair's value is stored with the separator before it, so that a line without one stays so.
//! Under `SORT_VALUES` the whole line is Hadoop's key. For the explorer, what the reducer will get as
//! the value is then stored too, after [`ONLY_SHOWN`].

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use crate::engine::{Emitter, GroupIter, Key, KeyKind, MapTask, Pair, partition_of};
use crate::jobs::python::wire;
use crate::jobs::streaming::Flags;
use crate::jobs::streaming::fields::KeyFields;
use crate::jobs::streaming::line_format::LineFormat;

/// Records and groups are sent in items of about this size.
const BATCH_BYTES: usize = 32 << 10;

/// No line holds this.
const ONLY_SHOWN: u8 = b'\n';

pub struct Lines {
    pub keys: KeyKind,
    pub partitioner: Option<KeyFields>,
    format: LineFormat,
    separator: Vec<u8>,
    /// What stands between key and value where a reducer reads them.
    reduce_separator: Vec<u8>,
}

impl Lines {
    pub fn new(flags: &Flags) -> Result<Self> {
        let keys = match KeyFields::of_comparator(flags)? {
            Some(fields) => KeyKind::Collated(Arc::new(move |key| fields.collate(key))),
            None => KeyKind::Text,
        };
        Ok(Self {
            keys,
            partitioner: KeyFields::of_partitioner(flags)?,
            format: LineFormat::new(flags, "map")?,
            separator: flags.separator("stream.map.output.field.separator").into(),
            reduce_separator: flags.separator("stream.reduce.input.field.separator").into(),
        })
    }

    /// With `reducers`, the job's key fields choose among that many.
    pub fn emit(&self, line: &[u8], code_line: u32, reducers: Option<usize>, out: &mut Emitter) {
        let (key, mut value) = line.split_at(self.format.split(line).key.len());
        let shown;
        if value.is_empty()
            && out.is_recorded()
            && let Some(tab) = memchr::memchr(b'\t', key)
        {
            shown = [&[ONLY_SHOWN], &key[tab + 1..]].concat();
            value = &shown;
        }
        if let Some(reducers) = reducers {
            out.reducer = self.hash(key).map(|hash| partition_of(hash, reducers) as u32);
        }
        match self.keys {
            KeyKind::Text => out.emit_from(code_line, key, value),
            _ => out.emit_from(code_line, &self.keys.encode(&Key::Text(key.into()))[..], value),
        }
    }

    pub fn hash(&self, key: &[u8]) -> Option<i32> {
        let fields = self.partitioner.as_ref()?;
        Some(if key.is_empty() { 0 } else { fields.hash(key) })
    }

    pub fn value<'a>(&self, stored: &'a [u8]) -> &'a [u8] {
        after_key(stored).get(self.separator.len()..).unwrap_or_default()
    }

    pub fn shown_value<'a>(&self, stored: &'a [u8]) -> &'a [u8] {
        stored.strip_prefix(&[ONLY_SHOWN]).unwrap_or(self.value(stored))
    }

    /// The part of a pair's key that mrjob reads as the key.
    pub fn first_field<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        let key = self.keys.text(pair.key);
        &key[..memchr::memchr(b'\t', key).unwrap_or(key.len())]
    }

    pub fn feed_groups(&self, groups: GroupIter, to: &mut dyn Write) -> io::Result<()> {
        let mut batch = Vec::new();
        for group in groups {
            for pair in group.pairs() {
                batch.extend_from_slice(self.keys.text(pair.key));
                if !after_key(pair.value).is_empty() {
                    batch.extend_from_slice(&self.reduce_separator);
                    batch.extend_from_slice(self.value(pair.value));
                }
                batch.push(b'\n');
            }
            batch.pop();
            batch.push(b'\r');
            if batch.len() >= BATCH_BYTES {
                send(&mut batch, to)?;
            }
        }
        send(&mut batch, to)
    }
}

/// What follows a pair's key in its line.
pub fn after_key(stored: &[u8]) -> &[u8] {
    if stored.first() == Some(&ONLY_SHOWN) { &[] } else { stored }
}

pub fn feed_records(map: &MapTask, to: &mut dyn Write) -> io::Result<()> {
    let mut batch = Vec::new();
    for record in map.records() {
        map.task.run_handle.advance(record.text.len() + 1).map_err(io::Error::other)?;
        batch.extend_from_slice(record.text);
        batch.push(b'\n');
        if batch.len() >= BATCH_BYTES {
            send(&mut batch, to)?;
        }
    }
    send(&mut batch, to)
}

/// Sends a batch without the line end after its last record or group, and empties it.
fn send(batch: &mut Vec<u8>, to: &mut dyn Write) -> io::Result<()> {
    if batch.pop().is_some() {
        wire::write_item(to, 0, batch)?;
    }
    batch.clear();
    Ok(())
}

/// Cuts what a task wrote where Hadoop would: at LF, CRLF or a lone CR.
pub fn written(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split(|&byte| byte == b'\n');
    lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}
