//! What mrlens and the runner in `assets/java` say to each other.
//!
//! A message is a tag and its fields. A number takes seven bits a byte, and bytes follow their length.

use anyhow::{Context, Result};

use crate::bytes::PaddedSlice;
use crate::engine::Fault;
use crate::text::lossy;

/// The tags of the requests, each of which starts a conversation.
pub mod request {
    pub const MAIN: u8 = b'M';
    /// The records of a split that is not plain lines.
    pub const RECORDS: u8 = b'L';
    pub const TASK: u8 = b'T';
    pub const RANKS: u8 = b'K';
    pub const OUTPUT: u8 = b'O';
    /// End what is left of the program.
    pub const STOP: u8 = b'S';
}

/// The tags of the runner's replies.
pub mod reply {
    /// The last reply of a conversation that went well.
    pub const DONE: u8 = b'd';
    pub const FAULT: u8 = b'!';
    /// Send the next batch of input, or an empty one at its end.
    pub const MORE: u8 = b'm';
    pub const PRINT: u8 = b'P';
    pub const JOB: u8 = b'j';
    /// The record or group, and the line of code, of what follows.
    pub const PLACE: u8 = b'@';
    /// The reducer of the next pair.
    pub const REDUCER: u8 = b'r';
    pub const PAIR: u8 = b'p';
    pub const ROW: u8 = b'w';
    /// The number of a pair that starts a call of reduce.
    pub const GROUP_START: u8 = b'g';
    pub const RANK: u8 = b'k';
    /// The name of the file that the next bytes belong to.
    pub const FILE: u8 = b'f';
    pub const BYTES: u8 = b'b';
}

#[derive(Default)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn new(tag: u8) -> Self {
        Self(vec![tag])
    }

    pub fn number(&mut self, mut number: usize) -> &mut Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.number(flag.into())
    }

    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len());
        self.0.extend_from_slice(bytes.as_ref());
        self
    }

    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.number(texts.len());
        for text in texts {
            self.bytes(text);
        }
        self
    }
}

/// What is left to read of a frame.
pub struct Fields<'a>(pub &'a [u8]);

const CUT_SHORT: &str = "the JVM sent a message that is cut short";

impl<'a> Fields<'a> {
    pub fn tag(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn wide_number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.tag().context(CUT_SHORT)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Ok(number)
    }

    #[inline]
    pub fn number(&mut self) -> Result<usize> {
        Ok(self.wide_number()? as usize)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.number()? != 0)
    }

    #[inline]
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length).context(CUT_SHORT)
    }

    /// The same, in a form that is faster to copy.
    #[inline]
    pub fn padded_bytes(&mut self) -> Result<PaddedSlice<'a>> {
        let length = self.number()?;
        let ahead = self.0;
        self.0.split_off(..length).context(CUT_SHORT)?;
        Ok(PaddedSlice::new(ahead, 0..length))
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(lossy(self.bytes()?))
    }

    /// A count, and so many items.
    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    pub fn fault(&mut self) -> Result<Fault> {
        Ok(Fault {
            index: self.number()?,
            code_line: Some(self.number()? as u32).filter(|&line| line > 0),
            message: self.text()?,
            detail: self.text()?,
            in_partitioner: self.flag()?,
            ..Fault::default()
        })
    }
}
