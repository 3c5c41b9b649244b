//! The map, combine and reduce tasks of one submitted job: what each is told, and what it gives back.

use std::sync::{Arc, Weak};

use anyhow::{Context, Result};

use super::conversation::Connection;
use super::description::{KeyOrder, Keys};
use super::ranks::{Ranks, WrittenKey};
use super::task::{self, Event, Feed, TaskRequest};
use super::wire::Fields;
use crate::engine::{
    Emitter, Fault, GroupIter, Job, JobInfo, KeyKind, MapTask, Narrator, Number, Pair,
    ReduceOutput, Stage, Task, TaskLog, partition_of,
};
use crate::jobs::child::name_record;
use crate::run_handle::RunHandle;
use crate::text::{lossy, preview, quoted};

pub struct JavaJob {
    pub info: JobInfo,
    /// A trace keeps its job, and must not keep a JVM from ending.
    pub jvm: Weak<Connection>,
    pub keys: Keys,
    pub ranks: Ranks,
    /// The runner's number for each file of the input.
    pub sources: Vec<usize>,
}

/// What the engine holds as a pair's value. `MapOutput.java` makes it.
struct StoredValue<'a> {
    /// Empty unless the run is recorded.
    text: &'a [u8],
    /// The serialized key if keys are ranked, and the row if the job is map-only.
    extra: &'a [u8],
    serialized: &'a [u8],
}

impl JavaJob {
    fn jvm(&self) -> Result<Arc<Connection>> {
        self.jvm.upgrade().context("the job's JVM has ended")
    }

    fn open<'a>(&self, value: &'a [u8]) -> StoredValue<'a> {
        let mut fields = Fields(value);
        let text = fields.bytes().unwrap_or_default();
        let has_extra = self.info.ranks_keys || self.info.map_only;
        let extra = if has_extra { fields.bytes().unwrap_or_default() } else { &[] };
        StoredValue { text, extra, serialized: fields.0 }
    }

    /// `collation` is the rank of a ranked key, once that is known.
    #[inline]
    fn emit(&self, pair: &task::Pair, collation: &[u8], out: &mut Emitter) -> Result<()> {
        match self.keys.order {
            KeyOrder::Text => out.emit_from(pair.code_line, pair.key, pair.value),
            KeyOrder::WholeNumbers => {
                let number = Number::plain(pair.key);
                let number = number.or_else(|| Number::parse(&lossy(&pair.key)));
                out.emit_from(pair.code_line, number.context("a key is no number")?, pair.value);
            }
            KeyOrder::Ranked => {
                let key = KeyKind::collated(collation, &pair.key);
                out.emit_from(pair.code_line, &key[..], pair.value);
            }
        }
        Ok(())
    }

    fn run_on_groups(
        &self,
        stage: Stage,
        task: &Task,
        groups: &GroupIter,
        log: &mut TaskLog,
        take: impl FnMut(Event) -> Result<()>,
    ) -> Result<u64> {
        let feed = Feed::new(groups.clone(), self.keys.order);
        let request = TaskRequest::new(stage, task);
        Ok(task::run(&self.jvm()?, &request, Some(feed), log, take)?.written)
    }

    fn name_key(&self, key: Option<&[u8]>) -> Option<String> {
        Some(format!("the key {}", quoted(&self.info.keys.show(key?))))
    }
}

/// Adds to a fault's message which record or key the task was at.
fn at_item(mut error: anyhow::Error, name: impl Fn(usize) -> Option<String>) -> anyhow::Error {
    if let Some(fault) = error.downcast_mut::<Fault>()
        && let Some(item) = name(fault.index)
    {
        fault.message += &format!(", at {item}");
    }
    error
}

/// A job that cannot parse a file's first line has often met a header.
fn advise_on_header(mut error: anyhow::Error, map: &MapTask) -> anyhow::Error {
    let starts_file = map.split.bytes.start == 0 && !map.file.skips_first_line;
    if let Some(fault) = error.downcast_mut::<Fault>()
        && starts_file
        && fault.index == 0
        && fault.message.contains("NumberFormatException")
    {
        fault.detail += "\nIf the file's first line is a header, map has to skip it.";
    }
    error
}

impl Job for JavaJob {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let request = TaskRequest::for_split(map, self.sources[map.split.file]);
        let mut log = TaskLog::default();
        let take = |event: Event| match event {
            Event::Pair(pair) => {
                out.record = pair.item as u32;
                out.reducer = pair.reducer;
                self.emit(&pair, &[], out)
            }
            Event::Pause => out.check(),
            Event::Row { .. } | Event::GroupStart(_) => Ok(()),
        };
        let outcome = task::run(&self.jvm()?, &request, None, &mut log, take);
        out.log = log;
        let counts = outcome.map_err(|error| {
            advise_on_header(at_item(error, |index| name_record(map, index)), map)
        })?;
        out.log.records = counts.read;
        out.log.accepted = counts.read;
        if self.info.map_only && !map.task.provenance.is_on() {
            out.count_written_by_job(counts.written);
        }
        Ok(map.task.run_handle.advance(map.split.bytes.len())?)
    }

    fn learn_key_order(
        &self,
        pairs: &mut dyn Iterator<Item = Pair>,
        run_handle: &RunHandle,
    ) -> Result<()> {
        let written = pairs.map(|pair| WrittenKey {
            text: self.info.keys.text(pair.key),
            serialized: self.open(pair.value).extra,
        });
        self.ranks.learn(written, &self.jvm()?, run_handle)
    }

    fn ranked_key(&self, pair: Pair) -> Vec<u8> {
        let rank = self.ranks.of(self.open(pair.value).extra).unwrap_or_default();
        KeyKind::collated(&rank, self.info.keys.text(pair.key))
    }

    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let mut log = std::mem::take(&mut out.log);
        let take = |event: Event| {
            let Event::Pair(pair) = event else { return out.check() };
            let group = groups.clone().nth(pair.item).context("the JVM named no group")?;
            out.record = group.pair(0).record as u32;
            if !self.info.ranks_keys {
                return self.emit(&pair, &[], out);
            }
            // Hadoop does not sort a combiner's output, so a new key stays where its group was.
            match self.ranks.of(self.open(&pair.value).extra) {
                Some(rank) => self.emit(&pair, &rank, out),
                None => self.emit(&pair, self.info.keys.compared(group.key()), out),
            }
        };
        let outcome = self.run_on_groups(Stage::Combine, task, &groups, &mut log, take);
        out.log = log;
        let name = |index| self.name_key(groups.clone().nth(index).map(|group| group.key()));
        outcome.map(drop).map_err(|error| at_item(error, name))
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let mut log = TaskLog::default();
        let mut starts = vec![0];
        let take = |event: Event| match event {
            Event::Row { item, code_line, text } => {
                task.budget.charge(text.len() + 1)?;
                out.group = item;
                out.emit_from(code_line, text)
            }
            Event::GroupStart(pair) => {
                starts.push(pair);
                Ok(())
            }
            Event::Pair(_) | Event::Pause => Ok(()),
        };
        let outcome = self.run_on_groups(Stage::Reduce, task, &groups, &mut log, take);
        out.log = log;
        let name = |index: usize| {
            if !self.info.ranks_keys {
                return self.name_key(Some(groups.clone().nth(index)?.key()));
            }
            let first_pair = *starts.get(index)? as usize;
            self.name_key(Some(groups.clone().joined()?.pair(first_pair).key))
        };
        let outcome = outcome.map_err(|error| at_item(error, name));
        if self.info.ranks_keys {
            out.group_starts = Some(starts);
        }
        let written = outcome?;
        if !task.provenance.is_on() {
            out.count_written_by_job(written);
        }
        Ok(())
    }

    fn line(&self, pair: Pair) -> Vec<u8> {
        self.open(pair.value).extra.into()
    }

    fn value_sort_key(&self, value: &[u8]) -> Vec<u8> {
        self.open(value).serialized.into()
    }

    fn value_size(&self, value: &[u8]) -> usize {
        self.open(value).text.len()
    }
}

impl Narrator for JavaJob {
    fn show_value(&self, value: &[u8]) -> String {
        match self.open(value).text {
            [] => "∅".into(),
            text => preview(text),
        }
    }

    fn name_partitioner(&self) -> &'static str {
        if self.keys.partitioner.is_some() { "own partitioner" } else { "by hashCode" }
    }

    fn tell_partition(&self, key: &[u8], reducers: usize) -> Option<String> {
        if self.keys.partitioner.is_some() {
            return None;
        }
        if self.keys.lacks_hash_code {
            return Some(format!("{} has no hashCode, so the hash is arbitrary", self.keys.class));
        }
        let hash = self.ranks.hash_code(self.info.keys.text(key))?;
        let positive = hash & i32::MAX;
        let reducer = partition_of(hash, reducers);
        Some(format!("hashCode() = {hash}, and {positive} mod {reducers} = {reducer}"))
    }
}
