//! One task's conversation with the JVM. `Attempt.java` is the other side.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::conversation::{Connection, Then};
use super::description::KeyOrder;
use super::wire::{Fields, Message, reply, request};
use crate::bytes::PaddedSlice;
use crate::engine::{Group, GroupIter, MapTask, Number, Stage, Task, TaskLog};

const BATCH_BYTES: usize = 120 << 10;

pub struct TaskRequest<'a> {
    task: Task<'a>,
    message: Message,
}

/// What a task does, as it does it.
pub enum Event<'a> {
    Pair(Pair<'a>),
    Row {
        item: usize,
        code_line: u32,
        text: &'a [u8],
    },
    /// The number, within the partition, of a pair that starts a call of reduce.
    GroupStart(u32),
    /// A frame has ended, which is a good time to look at the memory budget.
    Pause,
}

pub struct Pair<'a> {
    /// The record or the group that made it.
    pub item: usize,
    pub code_line: u32,
    pub reducer: Option<u32>,
    pub key: PaddedSlice<'a>,
    pub value: PaddedSlice<'a>,
}

/// Hadoop's own counts for a task.
#[derive(Default)]
pub struct Counts {
    /// Records, or groups.
    pub read: u64,
    pub written: u64,
}

impl<'a> TaskRequest<'a> {
    pub fn new(stage: Stage, task: &Task<'a>) -> Self {
        let mut message = Message::new(request::TASK);
        message.0.push(match stage {
            Stage::Map => b'm',
            Stage::Combine => b'c',
            Stage::Reduce => b'r',
        });
        message.number(task.number).number(task.mappers).number(task.settings.reducers);
        message.number(task.settings.attempt as usize);
        message.flag(task.provenance.is_on()).flag(task.uses_own_partitioner());
        Self { task: *task, message }
    }

    /// `source` is the runner's number for the split's file.
    pub fn for_split(map: &MapTask<'a>, source: usize) -> Self {
        let mut request = Self::new(Stage::Map, &map.task);
        let bytes = &map.split.bytes;
        // A split that does not start at 0 leaves out its first line.
        let start = bytes.start.max(map.file.skips_first_line.into()).min(bytes.end);
        let records = if map.task.provenance.is_on() { map.records().count() } else { 0 };
        request.message.number(source).number(start).number(bytes.end).number(records);
        request
    }
}

/// The groups that a combiner or a reducer has yet to get. `ReduceInput.java` reads them.
pub struct Feed<'a> {
    groups: GroupIter<'a>,
    order: KeyOrder,
    /// The group that is being sent, and how many of its pairs have been.
    current: Option<Group<'a>>,
    sent: usize,
}

impl<'a> Feed<'a> {
    pub fn new(mut groups: GroupIter<'a>, order: KeyOrder) -> Self {
        Self { current: groups.next(), groups, order, sent: 0 }
    }

    fn next_batch(&mut self) -> Message {
        let mut batch = Message(Vec::with_capacity(2 * BATCH_BYTES));
        while let Some(group) = self.current
            && batch.0.len() < BATCH_BYTES
        {
            batch.flag(self.sent == 0);
            if self.sent == 0 {
                match self.order {
                    KeyOrder::Text => batch.bytes(group.key()),
                    KeyOrder::WholeNumbers => {
                        batch.bytes(Number::from_bytes(group.key()).to_string())
                    }
                    KeyOrder::Ranked => batch.bytes([]),
                };
            }
            batch.bytes(group.values().get(self.sent).value.bytes());
            self.sent += 1;
            if self.sent == group.len() {
                self.current = self.groups.next();
                self.sent = 0;
            }
        }
        batch
    }
}

pub fn run(
    jvm: &Arc<Connection>,
    request: &TaskRequest,
    mut feed: Option<Feed>,
    log: &mut TaskLog,
    mut take: impl FnMut(Event) -> Result<()>,
) -> Result<Counts> {
    let conversation = jvm.ask(&request.message);
    let mut counts = Counts::default();
    let mut item = 0;
    let mut code_line = 0;
    let mut reducer = None;
    let take_reply = |tag, fields: &mut Fields| {
        match tag {
            reply::PAIR => {
                let key = fields.padded_bytes()?;
                let value = fields.padded_bytes()?;
                take(Event::Pair(Pair { item, code_line, reducer, key, value }))?;
            }
            reply::PLACE => {
                item = fields.number()?;
                code_line = fields.number()? as u32;
            }
            reply::REDUCER => reducer = Some(fields.number()? as u32),
            reply::ROW => take(Event::Row { item, code_line, text: fields.bytes()? })?,
            reply::GROUP_START => take(Event::GroupStart(fields.number()? as u32))?,
            reply::PRINT => *log.prints.entry(item).or_default() += &fields.text()?,
            reply::MORE => {
                conversation.send(&feed.as_mut().map(Feed::next_batch).unwrap_or_default())
            }
            reply::DONE => {
                counts = Counts { read: fields.wide_number()?, written: fields.wide_number()? };
                log.count(fields.list(|own| Ok((own.text()?, own.wide_number()? as i64)))?);
                return Ok(Then::Return);
            }
            other => bail!("the JVM sent an unknown reply {other}"),
        }
        if fields.0.is_empty() {
            take(Event::Pause)?;
        }
        Ok(Then::GoOn)
    };
    conversation.replies(|| request.task.check(), take_reply)?;
    Ok(counts)
}
