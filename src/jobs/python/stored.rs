//! A Python job's pairs as the engine holds them.

use anyhow::Result;

use super::wire;
use crate::engine::{Emitter, FloatFields, Group, Key, KeyKind, Value, tagged};

/// Starts a stored value that has a key or a group. No type has this letter.
const HAS_KEY: u8 = 0;

/// What the engine holds as a pair's value.
pub struct StoredValue<'a> {
    /// The key as it was yielded, since sorting loses its Python type. Empty for a text key.
    key: &'a [u8],
    /// What the job's `group` function gave for the key.
    pub group: &'a [u8],
    pub value: &'a [u8],
}

impl<'a> StoredValue<'a> {
    #[inline]
    pub fn open(bytes: &'a [u8]) -> Self {
        let [HAS_KEY, rest @ ..] = bytes else {
            return Self { key: &[], group: &[], value: bytes };
        };
        let (key, rest) = wire::split_sized(rest).unwrap_or_default();
        let (group, value) = wire::split_sized(rest).unwrap_or_default();
        Self { key, group, value }
    }
}

impl Value for StoredValue<'_> {
    #[inline]
    fn write(&self, to: &mut Vec<u8>) {
        if !self.key.is_empty() || !self.group.is_empty() {
            to.push(HAS_KEY);
            wire::push_sized(to, self.key);
            wire::push_sized(to, self.group);
        }
        to.extend_from_slice(self.value);
    }
}

/// A pair in the encoding of `wire`.
pub struct YieldedPair<'a> {
    pub line: u32,
    pub key: &'a [u8],
    /// Already as bytes that sort.
    pub group: &'a [u8],
    pub value: &'a [u8],
}

impl YieldedPair<'_> {
    /// `sort_key` is a buffer to work in.
    #[inline]
    pub fn emit(&self, sort_key: &mut Vec<u8>, out: &mut Emitter) {
        let mut stored = StoredValue { key: &[], group: self.group, value: self.value };
        sort_key.clear();
        if let [b's', text @ ..] = self.key {
            tagged::write_text(text, sort_key);
        } else {
            tagged::write(&wire::key(self.key), sort_key);
            out.float_fields |= FloatFields(wire::float_fields(self.key).bits);
            stored.key = self.key;
        }
        out.emit_from(self.line, &sort_key[..], stored);
    }
}

/// Emits keys and values that come in turn.
pub fn emit_batch<'a>(mut items: impl Iterator<Item = &'a [u8]>, out: &mut Emitter) -> Result<()> {
    let mut sort_key = Vec::new();
    while let Some(key) = items.next()
        && let Some(value) = items.next()
    {
        YieldedPair { line: 0, key, group: &[], value }.emit(&mut sort_key, out);
    }
    out.check()
}

/// Puts a group's key, as it was yielded, in place of what `to` holds.
pub fn read_key(group: Group, to: &mut Vec<u8>) {
    to.clear();
    to.extend_from_slice(StoredValue::open(group.pair(0).value).key);
    if !to.is_empty() {
        return;
    }
    to.push(b's');
    if let Some(text) = tagged::plain_text(group.key()) {
        to.extend_from_slice(text);
    } else if let Key::Text(text) = KeyKind::Any.decode(group.key()) {
        to.extend_from_slice(&text);
    }
}

/// A group in the encoding of `wire`.
pub fn encode_group(key: &[u8], group: Group) -> Vec<u8> {
    let mut encoded = Vec::new();
    wire::push_sized(&mut encoded, key);
    wire::push_values(&mut encoded, group.each_value().map(|value| StoredValue::open(value).value));
    encoded
}
