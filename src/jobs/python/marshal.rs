//! The part of Python's `marshal` format that `assets/batches.py` uses. Python reads and writes it
//! in C, which is many times faster than a loop in Python over the encoding of `wire`.
//!
//! An object is a letter for its type, then its content. One whose letter has the high bit set is
//! numbered, and a later copy of it may be just that number.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::{Context, Result};

use super::stored::{self, StoredValue};
use super::wire;
use crate::bytes::digits;
use crate::engine::Group;

const IS_NUMBERED: u8 = 0x80;
/// The objects of a block this large stay in the processor's cache.
const BLOCK_BYTES: usize = 32 << 10;
/// A list's letter and its length.
const LIST_HEAD: usize = 5;

/// Turns the lists that Python sends into `wire`'s encoding. It keeps its buffers from list to list.
#[derive(Default)]
pub struct BatchReader {
    wire: Vec<u8>,
    /// Where each numbered object is in `wire`.
    numbered: Vec<Range<usize>>,
}

impl BatchReader {
    pub fn read(&mut self, batch: &[u8]) -> Result<impl Iterator<Item = &[u8]>> {
        self.wire.clear();
        self.numbered.clear();
        self.object(&mut &batch[..]).context("Python sent a batch that mrlens cannot read")?;
        Ok(wire::items(&self.wire[1..]))
    }

    fn object(&mut self, from: &mut &[u8]) -> Option<()> {
        let [letter] = take(from)?;
        let start = self.wire.len();
        let number = self.numbered.len();
        if letter & IS_NUMBERED != 0 {
            self.numbered.push(0..0);
        }
        match letter & !IS_NUMBERED {
            b'z' | b'Z' => self.text(take_short_size(from)?, from)?,
            b'a' | b'A' | b'u' | b't' => self.text(take_size(from)?, from)?,
            b')' => self.sequence(take_short_size(from)?, from)?,
            b'(' | b'[' => self.sequence(take_size(from)?, from)?,
            b'r' => self.wire.extend_from_within(self.numbered.get(take_size(from)?)?.clone()),
            b'i' => {
                let value = i32::from_le_bytes(take(from)?);
                self.start_int(value < 0);
                digits::push(&mut self.wire, value.unsigned_abs().into());
            }
            b'l' => self.long_int(from)?,
            b'g' => write!(self.wire, "f{:?}", f64::from_le_bytes(take(from)?)).ok()?,
            b'N' => self.wire.push(b'n'),
            b'F' => self.wire.extend_from_slice(b"b0"),
            b'T' => self.wire.extend_from_slice(b"b1"),
            // Bytes stand for an object that Python has encoded itself.
            b's' => {
                let size = take_size(from)?;
                self.wire.extend_from_slice(from.split_off(..size)?);
            }
            _ => return None,
        }
        if letter & IS_NUMBERED != 0 {
            self.numbered[number] = start..self.wire.len();
        }
        Some(())
    }

    fn text(&mut self, size: usize, from: &mut &[u8]) -> Option<()> {
        self.wire.push(b's');
        self.wire.extend_from_slice(from.split_off(..size)?);
        Some(())
    }

    fn sequence(&mut self, items: usize, from: &mut &[u8]) -> Option<()> {
        self.wire.push(b't');
        for _ in 0..items {
            let size_at = self.wire.len();
            self.wire.extend_from_slice(&[0; 4]);
            self.object(from)?;
            let size = self.wire.len() - size_at - 4;
            set_size(&mut self.wire, size_at, size);
        }
        Some(())
    }

    fn start_int(&mut self, is_negative: bool) {
        self.wire.push(b'i');
        if is_negative {
            self.wire.push(b'-');
        }
    }

    /// A signed count of digits, then the digits in base 2^15, the lowest first.
    fn long_int(&mut self, from: &mut &[u8]) -> Option<()> {
        let count = i32::from_le_bytes(take(from)?);
        let (digits, _) = from.split_off(..2 * count.unsigned_abs() as usize)?.as_chunks();
        self.start_int(count < 0);
        let start = self.wire.len();
        for &digit in digits.iter().rev() {
            let mut carry = u32::from(u16::from_le_bytes(digit));
            for decimal in &mut self.wire[start..] {
                carry += u32::from(*decimal - b'0') << 15;
                *decimal = b'0' + (carry % 10) as u8;
                carry /= 10;
            }
            while carry > 0 {
                self.wire.push(b'0' + (carry % 10) as u8);
                carry /= 10;
            }
        }
        self.wire[start..].reverse();
        Some(())
    }
}

fn take<const N: usize>(from: &mut &[u8]) -> Option<[u8; N]> {
    from.split_off(..N)?.try_into().ok()
}

fn take_size(from: &mut &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(take(from)?) as usize)
}

fn take_short_size(from: &mut &[u8]) -> Option<usize> {
    from.split_off_first().map(|&size| size.into())
}

fn set_size(bytes: &mut [u8], at: usize, size: usize) {
    bytes[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
}

/// Sends the arguments of a function's calls in blocks. A block is a list, with two objects for
/// each call. As an item, its number says how many of its groups are left in `wire`'s encoding.
pub struct BlockWriter<'a> {
    to: &'a mut dyn Write,
    block: Vec<u8>,
    calls: usize,
    encoded_groups: u64,
}

impl<'a> BlockWriter<'a> {
    pub fn new(to: &'a mut dyn Write) -> Self {
        let mut block = Vec::new();
        push_head(&mut block, b'[', 0);
        Self { to, block, calls: 0, encoded_groups: 0 }
    }

    pub fn record(&mut self, offset: usize, line: &[u8]) -> io::Result<()> {
        push_int(&mut self.block, offset as i64);
        if line.is_ascii() {
            push_text(&mut self.block, line);
        } else {
            push_text(&mut self.block, String::from_utf8_lossy(line).as_bytes());
        }
        self.end_call()
    }

    pub fn group(&mut self, key: &[u8], group: Group) -> io::Result<()> {
        let start = self.block.len();
        if push_group(&mut self.block, key, group).is_none() {
            let encoded = stored::encode_group(key, group);
            self.block.truncate(start);
            push_head(&mut self.block, b's', encoded.len());
            self.block.extend_from_slice(&encoded);
            self.block.push(b'N');
            self.encoded_groups += 1;
        }
        self.end_call()
    }

    fn end_call(&mut self) -> io::Result<()> {
        self.calls += 1;
        if self.block.len() >= BLOCK_BYTES { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        set_size(&mut self.block, 1, 2 * self.calls);
        wire::write_item(self.to, self.encoded_groups, &self.block)?;
        self.block.truncate(LIST_HEAD);
        self.calls = 0;
        self.encoded_groups = 0;
        Ok(())
    }
}

/// `None` if any of it is beyond [`push_object`].
fn push_group(to: &mut Vec<u8>, key: &[u8], group: Group) -> Option<()> {
    push_object(to, key)?;
    push_head(to, b'[', group.len());
    for value in group.each_value() {
        push_object(to, StoredValue::open(value).value)?;
    }
    Some(())
}

/// `None` for a pickle, or an int of more than 64 bits.
fn push_object(to: &mut Vec<u8>, object: &[u8]) -> Option<()> {
    match object {
        [b's', text @ ..] => push_text(to, text),
        [b'i', digit] => push_int(to, (digit - b'0').into()),
        [b'i', digits @ ..] => push_int(to, str::from_utf8(digits).ok()?.parse().ok()?),
        [b'f', digits @ ..] => {
            let value: f64 = str::from_utf8(digits).ok()?.parse().ok()?;
            to.push(b'g');
            to.extend_from_slice(&value.to_le_bytes());
        }
        [b't', tuple @ ..] => {
            push_head(to, b'(', wire::items(tuple).count());
            for item in wire::items(tuple) {
                push_object(to, item)?;
            }
        }
        b"b0" => to.push(b'F'),
        b"b1" => to.push(b'T'),
        b"n" => to.push(b'N'),
        _ => return None,
    }
    Some(())
}

fn push_head(to: &mut Vec<u8>, letter: u8, size: usize) {
    to.push(letter);
    to.extend_from_slice(&(size as u32).to_le_bytes());
}

fn push_text(to: &mut Vec<u8>, text: &[u8]) {
    push_head(to, b'u', text.len());
    to.extend_from_slice(text);
}

fn push_int(to: &mut Vec<u8>, value: i64) {
    if let Ok(short) = i32::try_from(value) {
        to.push(b'i');
        to.extend_from_slice(&short.to_le_bytes());
    } else {
        to.push(b'I');
        to.extend_from_slice(&value.to_le_bytes());
    }
}
