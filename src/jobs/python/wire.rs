//! What the engine sends to `assets/runner.py`, and how both write keys and values. `reply` has
//! what comes back.
//!
//! - Numbers are little-endian. *Sized* bytes follow their length, which takes four bytes.
//! - A request is a sized JSON object, then items. An item is a number and a sized record or group.
//! - A key or a value is a letter for its type, then its text: `s`tr, `i`nt, `f`loat, `b`ool or
//!   `n`one. A `t`uple holds sized items. Anything else is `p`ickled, as three sized items: how it
//!   is shown, the pickle, and in a recorded run the size of its text.
//! - A group is its sized key, then its values. Each is a count of copies, and the sized value.
//! - In a batched task an item is a block of many records or groups, as `marshal` describes.

use std::io::{self, Write};

use crate::engine::{Key, KeyKind, Number};
use crate::text::{lossy, preview};

pub fn push_sized(to: &mut Vec<u8>, bytes: &[u8]) {
    to.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    to.extend_from_slice(bytes);
}

pub fn push_values<'a>(to: &mut Vec<u8>, values: impl Iterator<Item = &'a [u8]>) {
    let mut values = values.peekable();
    while let Some(value) = values.next() {
        // Copies become one object in Python, so they must not be or hold anything that can change.
        let is_shared = !matches!(value, [b't' | b'p', ..]);
        let mut copies = 1_u32;
        while is_shared && values.next_if_eq(&value).is_some() {
            copies += 1;
        }
        to.extend_from_slice(&copies.to_le_bytes());
        push_sized(to, value);
    }
}

/// The sized bytes at the start, and the rest.
pub fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

pub fn items(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (item, rest) = split_sized(bytes)?;
        bytes = rest;
        Some(item)
    })
}

pub fn write_item(to: &mut dyn Write, number: u64, item: &[u8]) -> io::Result<()> {
    to.write_all(&number.to_le_bytes())?;
    to.write_all(&u32::try_from(item.len()).map_err(io::Error::other)?.to_le_bytes())?;
    to.write_all(item)
}

/// An item of an impossible size ends the input.
pub fn write_end(to: &mut dyn Write) -> io::Result<()> {
    to.write_all(&[0xff; 12])
}

/// A key or value as something that sorts. A pickled value sorts by how it is shown.
pub fn key(wire: &[u8]) -> Key {
    match wire {
        [b's', text @ ..] => Key::Text(text.into()),
        [b'i' | b'f' | b'b', digits @ ..] => {
            Number::parse(&lossy(digits)).map_or(Key::Null, Key::Number)
        }
        [b't', tuple @ ..] => Key::Tuple(items(tuple).map(key).collect()),
        [b'p', ..] => Key::Text(show(wire).into()),
        _ => Key::Null,
    }
}

/// The bytes by which the engine sorts a key or value.
pub fn sort_key(wire: &[u8]) -> Vec<u8> {
    KeyKind::Any.encode(&key(wire))
}

/// Which fields of a key are floats, counted through nested tuples.
pub struct FloatFields {
    /// Bit n is set if field n is a float.
    pub bits: u64,
    fields: u32,
}

pub fn float_fields(wire: &[u8]) -> FloatFields {
    let [b't', tuple @ ..] = wire else {
        return FloatFields { bits: wire.starts_with(b"f").into(), fields: 1 };
    };
    let mut all = FloatFields { bits: 0, fields: 0 };
    for item in items(tuple).map(float_fields) {
        all.bits |= item.bits.unbounded_shl(all.fields);
        all.fields += item.fields;
    }
    all
}

/// The bytes of a value's text, as it would be written in the output.
pub fn text_size(wire: &[u8]) -> usize {
    match wire {
        [b'b', ..] => show(wire).len(),
        [b's' | b'i' | b'f', text @ ..] => text.len(),
        [b't', tuple @ ..] => {
            // A tab stands between the items, and `None` is left out.
            let written = items(tuple).filter(|item| *item != b"n");
            written.map(|item| text_size(item) + 1).sum::<usize>().saturating_sub(1)
        }
        [b'p', parts @ ..] => {
            items(parts).nth(2).and_then(|digits| lossy(digits).parse().ok()).unwrap_or(0)
        }
        _ => 0,
    }
}

pub fn show(wire: &[u8]) -> String {
    match wire {
        b"s" => "\"\"".into(),
        b"b0" => "False".into(),
        b"b1" => "True".into(),
        [b's' | b'i' | b'f', text @ ..] => preview(text),
        [b't', tuple @ ..] => {
            format!("({})", items(tuple).take(100).map(show).collect::<Vec<_>>().join(", "))
        }
        [b'p', parts @ ..] => items(parts).next().map(lossy).unwrap_or_default(),
        _ => "None".into(),
    }
}
