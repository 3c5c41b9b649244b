//! What a task's process sends back.
//!
//! Every reply has the same frame: a kind, the current item, a line of code, a number, the sizes
//! of three fields, and those fields. `assets/runner.py` lists the kinds in the same order.

use std::borrow::Cow;
use std::io::BufRead;

use anyhow::{Result, bail};

use crate::limits;
use crate::text::{lossy, size};

/// `item` counts the records or the groups of a task, and `line` is a line of the job's code.
pub enum Reply<'a> {
    Pair(PairReply<'a>),
    Row {
        item: usize,
        line: u32,
        text: &'a [u8],
    },
    /// Many pairs or rows, as `marshal` describes.
    Batch(&'a [u8]),
    Print {
        item: usize,
        text: String,
    },
    Counters {
        json: &'a [u8],
    },
    Error(ErrorReply),
    /// The task is complete.
    Done,
    /// The task's process has ended, and the fork server is free again.
    Exit(ExitReply),
    Description(Description),
    /// The mapper raised an exception on a record, under `--skip-bad`.
    Skip {
        item: usize,
        error: String,
    },
    /// A module variable changed. Its text is empty where it does not exist.
    Variable {
        item: usize,
        name: String,
        before: String,
        now: String,
    },
    /// Variables are not watched from this item on.
    Unwatched {
        item: usize,
    },
}

/// Its three fields are encoded as `wire` describes.
pub struct PairReply<'a> {
    pub item: usize,
    pub line: u32,
    /// What the job's own partitioner chose, if it was asked.
    pub reducer: u32,
    pub key: Cow<'a, [u8]>,
    /// What the job's `group` function gave. Empty if there is none.
    pub group: Cow<'a, [u8]>,
    pub value: Cow<'a, [u8]>,
}

pub struct ErrorReply {
    pub item: usize,
    pub line: Option<u32>,
    pub in_partitioner: bool,
    pub summary: String,
    pub traceback: String,
}

pub struct ExitReply {
    /// As `waitpid` gives it.
    pub status: u32,
    /// The path of the Python that is running.
    pub executable: String,
}

/// What a job's file defines.
#[derive(Default)]
pub struct Description {
    pub functions: Vec<String>,
    /// Empty unless `partitioner` is a string.
    pub partitioner: String,
}

impl PairReply<'_> {
    pub fn into_owned(self) -> PairReply<'static> {
        PairReply {
            item: self.item,
            line: self.line,
            reducer: self.reducer,
            key: self.key.into_owned().into(),
            group: self.group.into_owned().into(),
            value: self.value.into_owned().into(),
        }
    }
}

impl Description {
    pub fn has(&self, function: &str) -> bool {
        self.functions.iter().any(|defined| defined == function)
    }
}

/// Keeps its buffers from reply to reply, so that a pair costs no allocation.
#[derive(Default)]
pub struct ReplyReader {
    fields: [Vec<u8>; 3],
}

impl ReplyReader {
    /// `None` once the process has gone.
    pub fn read(&mut self, from: &mut dyn BufRead) -> Result<Option<Reply<'_>>> {
        let mut head = [0; 25];
        if from.read_exact(&mut head).is_err() {
            return Ok(None);
        }
        let [kind, words @ ..] = head;
        let (words, _) = words.as_chunks::<4>();
        let [item, line, number, sizes @ ..]: [u32; 6] =
            std::array::from_fn(|n| u32::from_le_bytes(words[n]));
        for (field, bytes) in self.fields.iter_mut().zip(sizes) {
            if bytes as usize > limits::LINE_BYTES {
                let limit = size(limits::LINE_BYTES as u64);
                bail!("the job yielded a key or value past the limit of {limit}");
            }
            field.resize(bytes as usize, 0);
            if from.read_exact(field).is_err() {
                return Ok(None);
            }
        }

        let item = item as usize;
        let [first, second, third] = &self.fields;
        Ok(Some(match kind {
            0 => Reply::Pair(PairReply {
                item,
                line,
                reducer: number,
                key: first.into(),
                group: second.into(),
                value: third.into(),
            }),
            1 => Reply::Row { item, line, text: first },
            2 => Reply::Print { item, text: lossy(first) },
            3 => Reply::Counters { json: first },
            4 => Reply::Error(ErrorReply {
                item,
                line: (line > 0).then_some(line),
                in_partitioner: number == 1,
                summary: lossy(first),
                traceback: lossy(second),
            }),
            5 => Reply::Done,
            6 => Reply::Exit(ExitReply { status: number, executable: lossy(first) }),
            7 => Reply::Description(Description {
                functions: lossy(first).split(' ').map(String::from).collect(),
                partitioner: lossy(second),
            }),
            8 => Reply::Skip { item, error: lossy(first) },
            9 => Reply::Variable {
                item,
                name: lossy(first),
                before: lossy(second),
                now: lossy(third),
            },
            10 => Reply::Unwatched { item },
            11 => Reply::Batch(first),
            _ => bail!("Python sent a reply that mrlens cannot read"),
        }))
    }
}
