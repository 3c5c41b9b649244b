//! The map, combine and reduce tasks of a Python job: what each is fed, and what it gives back.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;

use super::marshal::{BatchReader, BlockWriter};
use super::process::{Launcher, TaskKind, TaskRequest};
use super::reply::{PairReply, Reply};
use super::stored::{self, StoredValue, YieldedPair};
use super::{info, wire};
use crate::engine::{
    Emitter, GroupIter, Job, JobInfo, Key, KeyKind, MapTask, Narrator, Pair, ReduceOutput, Task,
    TaskLog,
};
use crate::jobs::child::name_record;
use crate::jobs::child::{SideFile, offset_key};
use crate::jobs::{Script, Setup};
use crate::text::{preview_written, quoted};

/// Beyond this many, the pairs that are held for one record count against the memory limit.
const MOST_FREE_PAIRS: usize = 10_000;
const PROGRESS_STEP: usize = 4 << 10;

struct Python {
    info: JobInfo,
    launcher: Launcher,
}

pub fn build(script: &Script, setup: &Setup) -> Result<Arc<dyn Job>> {
    let launcher = Launcher::new(script, setup)?;
    let description = launcher.describe(|| setup.run_handle.check())?;
    let mut info = info::of(script, &description)?;
    info.notices.extend(launcher.working_folders.notice());
    info.side_files = setup.side_files.iter().map(SideFile::preview).collect();
    Ok(Arc::new(Python { info, launcher }))
}

impl Python {
    fn request(&self, kind: TaskKind, task: &Task) -> TaskRequest<'static> {
        TaskRequest {
            is_batched: self.is_batched(&kind, task),
            kind,
            number: task.number,
            attempt: task.settings.attempt,
            file: None,
            input: None,
            reducers: if self.info.map_only { 0 } else { task.settings.reducers },
            pairs_before_partition: task.pairs_before_partition,
            input_lines: task.input_lines,
            uses_own_partitioner: task.uses_own_partitioner(),
            skip_bad: task.settings.skip_bad,
            is_recorded: task.provenance.is_on(),
            details: serde_json::Value::Null,
        }
    }

    /// A batch has only keys and values: no pair's record, line of code, reducer or group.
    fn is_batched(&self, kind: &TaskKind, task: &Task) -> bool {
        if task.provenance.is_on() {
            return false;
        }
        let has_group = self.info.has_grouping_comparator;
        match kind {
            TaskKind::Map if self.info.map_only || task.settings.skip_bad => false,
            TaskKind::Map => !has_group && !task.uses_own_partitioner(),
            TaskKind::Combine => !has_group,
            _ => true,
        }
    }

    /// Runs a combine or a reduce task.
    fn run_on_groups(
        &self,
        kind: TaskKind,
        task: &Task,
        groups: GroupIter,
        log: &mut TaskLog,
        take: impl FnMut(Reply) -> Result<()>,
    ) -> Result<()> {
        let request = self.request(kind, task);
        let feed = |to: &mut dyn Write| feed_groups(groups.clone(), request.is_batched, to);
        let name_group = |index| {
            let group = groups.clone().nth(index)?;
            Some(format!("the key {}", quoted(&KeyKind::Any.show(group.key()))))
        };
        self.launcher.run(&request, log, || task.check(), feed, name_group, take)
    }
}

fn feed_records(map: &MapTask, is_batched: bool, to: &mut dyn Write) -> io::Result<()> {
    if !is_batched {
        return each_record(map, |offset, line| wire::write_item(to, offset as u64, line));
    }
    let mut blocks = BlockWriter::new(to);
    each_record(map, |offset, line| blocks.record(offset, line))?;
    blocks.flush()
}

fn each_record(
    map: &MapTask,
    mut send: impl FnMut(usize, &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    // All threads share the count of progress, so it goes up in steps.
    let mut uncounted_bytes = 0;
    for record in map.records() {
        send(offset_key(map.file, record.offset), record.text)?;
        uncounted_bytes += record.text.len() + 1;
        if uncounted_bytes > PROGRESS_STEP {
            map.task.run_handle.advance(uncounted_bytes).map_err(io::Error::other)?;
            uncounted_bytes = 0;
        }
    }
    map.task.run_handle.advance(uncounted_bytes).map_err(io::Error::other)
}

fn feed_groups(groups: GroupIter, is_batched: bool, to: &mut dyn Write) -> io::Result<()> {
    let mut key = Vec::new();
    if !is_batched {
        for group in groups {
            stored::read_key(group, &mut key);
            wire::write_item(to, 0, &stored::encode_group(&key, group))?;
        }
        return Ok(());
    }
    let mut blocks = BlockWriter::new(to);
    for group in groups {
        stored::read_key(group, &mut key);
        blocks.group(&key, group)?;
    }
    blocks.flush()
}

fn name_record_or_header(map: &MapTask, index: usize) -> Option<String> {
    let mut name = name_record(map, index)?;
    if map.records().nth(index)?.offset == map.file.start() {
        name += ". If that line is a header, pass --header";
    }
    Some(name)
}

fn emit(pair: &PairReply, out: &mut Emitter) -> Result<()> {
    let group = if pair.group.is_empty() { Vec::new() } else { wire::sort_key(&pair.group) };
    let yielded =
        YieldedPair { line: pair.line, key: &pair.key, group: &group, value: &pair.value };
    yielded.emit(&mut Vec::new(), out);
    out.check()
}

fn emit_mapped(pair: &PairReply, map: &MapTask, out: &mut Emitter) -> Result<()> {
    out.record = pair.item as u32;
    out.reducer = map.task.uses_own_partitioner().then_some(pair.reducer);
    emit(pair, out)
}

/// Under `--skip-bad`, a record that fails emits nothing. So a record's pairs are held until the
/// mapper has gone on to a later one.
#[derive(Default)]
struct HeldPairs(Vec<PairReply<'static>>);

impl HeldPairs {
    fn hold(&mut self, pair: PairReply, map: &MapTask) -> Result<()> {
        if self.0.len() > MOST_FREE_PAIRS {
            map.task.budget.charge(size_of::<PairReply>())?;
        }
        self.0.push(pair.into_owned());
        Ok(())
    }

    /// Emits the pairs, unless they are those of the record `current`.
    fn emit_before(&mut self, current: usize, map: &MapTask, out: &mut Emitter) -> Result<()> {
        if self.0.first().is_some_and(|first| first.item != current) {
            self.emit(map, out)?;
        }
        Ok(())
    }

    fn emit(&mut self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        self.0.drain(..).try_for_each(|pair| emit_mapped(&pair, map, out))
    }
}

impl Job for Python {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let request = TaskRequest {
            file: Some(map.file.short_name()),
            input: Some(map.file.input_index),
            ..self.request(TaskKind::Map, &map.task)
        };
        let mut held = HeldPairs::default();
        let mut batches = BatchReader::default();
        let take = |reply: Reply| match reply {
            Reply::Batch(batch) => stored::emit_batch(batches.read(batch)?, out),
            Reply::Pair(pair) if !request.skip_bad => emit_mapped(&pair, map, out),
            Reply::Pair(pair) => {
                held.emit_before(pair.item, map, out)?;
                held.hold(pair, map)
            }
            Reply::Skip { item, error } => {
                held.emit_before(item, map, out)?;
                held.0.clear();
                out.skip(item, format!("raised {error}"));
                Ok(())
            }
            _ => Ok(()),
        };
        let mut log = TaskLog { records: map.records().count() as u64, ..TaskLog::default() };
        let outcome = self.launcher.run(
            &request,
            &mut log,
            || map.task.check(),
            |to| feed_records(map, request.is_batched, to),
            |index| name_record_or_header(map, index),
            take,
        );
        let TaskLog { skipped, reasons, .. } = std::mem::take(&mut out.log);
        out.log = TaskLog { skipped, reasons, accepted: log.records - skipped, ..log };
        outcome?;
        held.emit(map, out)
    }

    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let mut log = std::mem::take(&mut out.log);
        let mut batches = BatchReader::default();
        let take = |reply: Reply| match reply {
            Reply::Batch(batch) => stored::emit_batch(batches.read(batch)?, out),
            Reply::Pair(pair) => {
                let group = groups.clone().nth(pair.item);
                out.record = group.map_or(0, |group| group.pair(0).record as u32);
                emit(&pair, out)
            }
            _ => Ok(()),
        };
        let outcome = self.run_on_groups(TaskKind::Combine, task, groups.clone(), &mut log, take);
        out.log = log;
        outcome
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let mut log = TaskLog::default();
        let mut batches = BatchReader::default();
        let take = |reply: Reply| match reply {
            Reply::Batch(batch) => {
                let mut bytes = 0;
                for row in batches.read(batch)? {
                    // The letter of its type is as long as its line end.
                    bytes += row.len();
                    out.emit(&row[1..])?;
                }
                Ok(task.budget.charge(bytes)?)
            }
            Reply::Row { item, line, text } => {
                task.budget.charge(text.len() + 1)?;
                out.group = item;
                out.emit_from(line, text)
            }
            _ => Ok(()),
        };
        let outcome = self.run_on_groups(TaskKind::Reduce, task, groups, &mut log, take);
        out.log = log;
        outcome
    }

    fn grouping_key<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        StoredValue::open(pair.value).group
    }

    /// In a map-only job, the runner has already turned the key and the value into text.
    fn line(&self, pair: Pair) -> Vec<u8> {
        let key = KeyKind::Any.decode(pair.key);
        let value = wire::key(StoredValue::open(pair.value).value);
        let mut cells = Vec::new();
        for part in [key, value] {
            if let Key::Text(text) = part {
                cells.push(text);
            }
        }
        cells.join(&b'\t')
    }

    fn value_sort_key(&self, value: &[u8]) -> Vec<u8> {
        wire::sort_key(StoredValue::open(value).value)
    }

    fn needs_line_count(&self) -> bool {
        true
    }

    fn value_size(&self, value: &[u8]) -> usize {
        wire::text_size(StoredValue::open(value).value)
    }
}

impl Narrator for Python {
    fn show_grouping_key(&self, pair: Pair) -> Option<String> {
        let group = self.grouping_key(pair);
        if group.is_empty() { None } else { Some(KeyKind::Any.show(group)) }
    }

    fn show_value(&self, value: &[u8]) -> String {
        match StoredValue::open(value).value {
            [b's', text @ ..] if self.info.map_only && !text.is_empty() => preview_written(text),
            value => wire::show(value),
        }
    }
}
