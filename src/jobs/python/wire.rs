//! The messages between the engine and `assets/runner.py`. All numbers are little-endian.
//!
//! A request is a sized JSON object, then items: each is a number, then a sized record or group.
//! A reply is a kind, the current item, a line of code, a number, and three sized fields.
//! A key or value is a tag and its text; a tuple holds sized items; anything else is pickled.
//! A group is its sized key, then its values: each is how often it comes in a row, and the sized value.

use std::io::{self, BufRead, Write};

use anyhow::{Result, bail};

use crate::engine::{Key, Number};
use crate::limits;
use crate::text::{lossy, preview, size};

pub const PAIR: u8 = 0;
pub const ROW: u8 = 1;
pub const PRINT: u8 = 2;
pub const COUNTERS: u8 = 3;
pub const ERROR: u8 = 4;
pub const DONE: u8 = 5;
pub const EXIT: u8 = 6;
pub const SHAPE: u8 = 7;
pub const SKIP: u8 = 8;

#[derive(Default, Clone)]
pub struct Reply {
    pub kind: u8,
    pub index: u32,
    pub line: u32,
    pub number: u32,
    pub fields: [Vec<u8>; 3],
}

impl Reply {
    /// Reads the next reply over this one. False once the runner has gone.
    pub fn read(&mut self, from: &mut dyn BufRead) -> Result<bool> {
        let mut head = [0; 25];
        if from.read_exact(&mut head).is_err() {
            return Ok(false);
        }
        let word = |n: usize| u32::from_le_bytes(head[1..].as_chunks().0[n]);
        self.kind = head[0];
        self.index = word(0);
        self.line = word(1);
        self.number = word(2);
        for (n, field) in self.fields.iter_mut().enumerate() {
            if word(3 + n) as usize > limits::LINE_BYTES {
                bail!(
                    "the job yielded a key or value past the limit of {}",
                    size(limits::LINE_BYTES as u64)
                );
            }
            field.resize(word(3 + n) as usize, 0);
            if from.read_exact(field).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn push_sized(to: &mut Vec<u8>, bytes: &[u8]) {
    to.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    to.extend_from_slice(bytes);
}

pub fn push_values<'a>(to: &mut Vec<u8>, values: impl Iterator<Item = &'a [u8]>) {
    let mut values = values.peekable();
    while let Some(value) = values.next() {
        // Copies become one object in Python, so they must not be or hold anything that can change.
        let is_shared = !matches!(value, [b't' | b'p', ..]);
        let copies =
            std::iter::from_fn(|| values.next_if(|&next| is_shared && next == value)).count();
        to.extend_from_slice(&(1 + copies as u32).to_le_bytes());
        push_sized(to, value);
    }
}

pub fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}

fn items(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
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

/// Bit n is set if item n of the key is a float. Also returns how many items it has.
pub fn decimals(wire: &[u8]) -> (u64, u32) {
    match wire {
        [b't', tuple @ ..] => {
            items(tuple).map(decimals).fold((0, 0), |(all, seen), (bits, more)| {
                (all | bits.unbounded_shl(seen), seen + more)
            })
        }
        _ => (wire.starts_with(b"f").into(), 1),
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
