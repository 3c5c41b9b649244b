//! Where a map or combine task puts its pairs: Hadoop's `context.write`.

use std::panic::Location;

use anyhow::Result;

use super::arena::Arena;
use super::fold::Fold;
use super::sort::Entry;
use super::{Number, Task, TaskLog};
use crate::bytes::{PaddedSlice, digits};

/// All threads share the budget, so it is charged in steps.
const BUDGET_STEP: usize = 4 << 10;
/// The explorer gives the reason for this many skipped records in each task.
const MOST_REASONS: u64 = 10_000;

pub trait Value {
    fn write(&self, to: &mut Vec<u8>);

    /// What a [`super::Combiner::Fold`] folds.
    fn count(&self) -> u64 {
        0
    }
}

/// A key, in a form whose bytes sort in the right order.
pub trait MapKey: Value {
    fn as_slice(&self) -> PaddedSlice<'_>;
}

impl Value for PaddedSlice<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.push_to(to);
    }
}

impl MapKey for PaddedSlice<'_> {
    #[inline(always)]
    fn as_slice(&self) -> PaddedSlice<'_> {
        *self
    }
}

impl Value for &[u8] {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        if !self.is_empty() {
            to.extend_from_slice(self);
        }
    }
}

impl MapKey for &[u8] {
    fn as_slice(&self) -> PaddedSlice<'_> {
        PaddedSlice::from(*self)
    }
}

impl Value for Number {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        match self {
            Self::Short(bytes) => to.extend_from_slice(bytes),
            Self::Long(bytes) => to.extend_from_slice(bytes),
        }
    }
}

impl MapKey for Number {
    #[inline(always)]
    fn as_slice(&self) -> PaddedSlice<'_> {
        self.as_ref().into()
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

pub struct Emitter<'a> {
    task: Task<'a>,
    /// The record that the next pairs come from.
    pub record: u32,
    /// The reducer for the next pairs, if the job chooses it.
    pub reducer: Option<u32>,
    /// Bit n is set once item n of any key is a decimal.
    pub decimals: u64,
    pub log: TaskLog,
    pub(super) emitted: u64,
    pub(super) arena: Arena,
    pub(super) fold: Option<Fold>,
    charged: usize,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(task: Task<'a>, fold: Option<Fold>) -> Self {
        let log = TaskLog::default();
        let arena = Arena::new(task.number, task.keep);
        Self {
            task,
            record: 0,
            reducer: None,
            decimals: 0,
            log,
            emitted: 0,
            arena,
            fold,
            charged: 0,
        }
    }

    /// Notes the caller's line, which the code pane marks.
    #[inline(always)]
    #[track_caller]
    pub fn emit(&mut self, key: impl MapKey, value: impl Value) {
        self.emit_from(Location::caller().line(), key, value);
    }

    #[inline(always)]
    pub fn emit_from(&mut self, code_line: u32, key: impl MapKey, value: impl Value) {
        self.emitted += 1;
        if let Some(fold) = &mut self.fold {
            fold.add(key.as_slice(), value.count(), self.record);
            if !self.task.keep {
                return;
            }
        }
        if let Some(reducer) = self.reducer {
            self.arena.reducers.push((self.arena.bytes.len(), reducer));
        }
        self.arena.push(&key, &value, self.record, code_line);
    }

    /// Counts a bad record that `--skip-bad` leaves out. `problem` is worded to follow "it".
    pub fn skip(&mut self, record: usize, problem: String) {
        self.log.skipped += 1;
        if self.task.keep && self.log.skipped <= MOST_REASONS {
            self.log.reasons.insert(record, problem);
        }
    }

    /// Makes room for the rest of a task that is `done` of the way through, at the rate so far.
    /// That is only a guess, so it may fail; growing by doubling would copy everything.
    pub fn expect_more(&mut self, done: f64) {
        let bytes = &mut self.arena.bytes;
        bytes.try_reserve_exact((bytes.len() as f64 * (1.05 / done).min(1e4)) as usize).ok();
    }

    /// Fails once the task should stop, or its pairs are past the budget. A job calls this often.
    #[cold]
    pub fn check(&mut self) -> Result<()> {
        let pairs = self.arena.bytes.len() + self.arena.pairs * size_of::<Entry>();
        let used = pairs + self.fold.as_ref().map_or(0, Fold::bytes);
        if used > self.charged + BUDGET_STEP || self.charged == 0 {
            self.task.budget.charge(used - std::mem::replace(&mut self.charged, used))?;
        }
        Ok(self.task.check()?)
    }
}
