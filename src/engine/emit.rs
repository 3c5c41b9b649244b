//! Where a map or combine task puts its pairs: Hadoop's `context.write`.

use std::panic::Location;

use anyhow::Result;

use super::fold::Fold;
use super::pairs::Arena;
use super::{Entry, Log, Place, Task, digits};

/// How much may be emitted between two looks at the memory budget.
const BUDGET_STEP: usize = 64 << 10;

pub trait Value {
    fn write(&self, to: &mut Vec<u8>);

    /// What a [`super::Combiner::Fold`] folds.
    fn count(&self) -> u64 {
        0
    }

    fn is_nothing(&self) -> bool {
        false
    }
}

impl Value for &[u8] {
    #[inline]
    fn write(&self, to: &mut Vec<u8>) {
        to.extend_from_slice(self);
    }

    #[inline]
    fn is_nothing(&self) -> bool {
        self.is_empty()
    }
}

/// A count is written as its digits, and a count of none as nothing.
impl Value for u64 {
    #[inline]
    fn write(&self, to: &mut Vec<u8>) {
        match *self {
            0 => {}
            digit @ ..10 => to.push(b'0' + digit as u8),
            count => digits::push(to, count),
        }
    }

    #[inline]
    fn count(&self) -> u64 {
        *self
    }
}

/// One task's pairs.
#[derive(Default)]
pub(super) struct Output {
    pub arena: Arena,
    pub entries: Vec<Entry>,
}

pub struct Emitter<'a> {
    task: Task<'a>,
    /// The record that the next pairs come from.
    pub record: u32,
    /// The reducer for the next pairs, if the job chooses it.
    pub reducer: Option<u32>,
    /// Bit n is set once item n of any key is a decimal.
    pub decimals: u64,
    pub log: Log,
    pub(super) emitted: u64,
    pub(super) output: Output,
    pub(super) fold: Option<Fold>,
    charged: usize,
    stopped: Option<anyhow::Error>,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(task: Task<'a>, fold: Option<Fold>) -> Self {
        let (log, output) = Default::default();
        Self { task, record: 0, reducer: None, decimals: 0, log, emitted: 0, output, fold, charged: 0, stopped: None }
    }

    /// Notes the caller's line, which the code pane marks.
    #[inline(always)]
    #[track_caller]
    pub fn emit(&mut self, key: impl AsRef<[u8]>, value: impl Value) {
        self.emit_from(Location::caller().line(), key.as_ref(), value);
    }

    #[inline(always)]
    pub fn emit_from(&mut self, code_line: u32, key: &[u8], value: impl Value) {
        if self.stopped.is_some() {
            return;
        }
        self.emitted += 1;
        if let Some(fold) = &mut self.fold {
            let has_grown = fold.add(key, value.count(), self.record);
            if !has_grown && !self.task.keep {
                return;
            }
        }
        if self.fold.is_none() || self.task.keep {
            let Output { arena, entries } = &mut self.output;
            // Pairs in entries sort before those in the arena, so none may follow the first there.
            let fits_in_entry = value.is_nothing() && key.len() < Place::LONG && arena.bytes.is_empty();
            let place = if fits_in_entry && !self.task.keep && self.reducer.is_none() {
                Place::in_entry(self.task.number, self.record)
            } else {
                let offset = arena.push(key, &value, self.record, code_line);
                arena.reducers.extend(self.reducer.map(|reducer| (offset, reducer)));
                Place::in_arena(self.task.number, offset)
            };
            entries.push(Entry::new(key, place));
        }
        if self.used() > self.charged + BUDGET_STEP {
            self.stopped = self.check().err();
        }
    }

    #[inline(always)]
    fn used(&self) -> usize {
        let Output { arena, entries } = &self.output;
        arena.bytes.len() + size_of_val(&entries[..]) + self.fold.as_ref().map_or(0, Fold::bytes)
    }

    /// Makes room for the rest of a task that is `done` of the way through, at the rate so far.
    /// That is only a guess, so it may fail; growing by doubling would copy everything.
    pub fn expect_more(&mut self, done: f64) {
        let (Output { arena, entries }, growth) = (&mut self.output, (1.05 / done).min(1e4));
        arena.bytes.try_reserve_exact((arena.bytes.len() as f64 * growth) as usize).ok();
        entries.try_reserve_exact((entries.len() as f64 * growth) as usize).ok();
    }

    /// Fails once the task should stop. A job calls this every so often.
    #[cold]
    pub fn check(&mut self) -> Result<()> {
        if let Some(error) = self.stopped.take() {
            return Err(error);
        }
        let used = self.used();
        self.task.budget.charge(used - std::mem::replace(&mut self.charged, used))?;
        Ok(self.task.check()?)
    }
}
