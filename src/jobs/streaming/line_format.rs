//! How a line that a program writes becomes a key and a value.

use anyhow::Result;
use memchr::memmem;

use super::Flags;
use crate::text::{preview, quoted};

pub struct LineFormat {
    separator: Vec<u8>,
    key_fields: usize,
}

pub struct KeyAndValue<'a> {
    pub key: &'a [u8],
    pub value: &'a [u8],
}

impl LineFormat {
    /// `phase` is `map` or `reduce`, as in the names of Hadoop's properties.
    pub fn new(flags: &Flags, phase: &str) -> Result<Self> {
        let separator = flags.separator(&format!("stream.{phase}.output.field.separator"));
        let key_fields = flags.number(&format!("stream.num.{phase}.output.key.fields"))?;
        Ok(Self { separator: separator.into(), key_fields: key_fields.unwrap_or(1).max(1) })
    }

    /// With too few separators, the whole line is the key.
    pub fn split<'a>(&self, line: &'a [u8]) -> KeyAndValue<'a> {
        let key_end = match self.separator[..] {
            [byte] => memchr::memchr_iter(byte, line).nth(self.key_fields - 1),
            _ => memmem::find_iter(line, &self.separator).nth(self.key_fields - 1),
        };
        match key_end {
            Some(at) => KeyAndValue { key: &line[..at], value: &line[at + self.separator.len()..] },
            None => KeyAndValue { key: line, value: &[] },
        }
    }

    pub fn has_separator(&self, line: &[u8]) -> bool {
        memmem::find(line, &self.separator).is_some()
    }

    pub fn separator_name(&self) -> String {
        if self.separator == b"\t" { "tab".into() } else { quoted(&preview(&self.separator)) }
    }
}
