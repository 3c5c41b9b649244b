//! The tasks of a Python job.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::json;

use super::runner::Interpreter;
use super::wire::{self, Reply};
use crate::engine::{
    Capabilities, Combiner, Emitter, Fault, Function, GroupIter, Hooks, Job, JobInfo, Key, KeyKind,
    MapTask, Narrator, Pair, PartitionStrategy, ReduceOutput, ReduceUnit, Source, Task, TaskFile,
    TaskLog, Value,
};
use crate::input::File;
use crate::jobs::child::{SideFile, TaskFolders};
use crate::jobs::{PartitionerName, Script, Setup};
use crate::text::{clip, lossy, preview, quoted};

/// One record's pairs count against the memory limit while they are held, if they are more than this.
const MOST_FREE_PAIRS: usize = 10_000;

const OPENINGS: [(Function, &str); 6] = [
    (Function::Map, "def mapper("),
    (Function::MapCleanup, "def mapper_final("),
    (Function::Combine, "def combiner("),
    (Function::Partition, "def partitioner("),
    (Function::Reduce, "def reducer("),
    (Function::ReduceCleanup, "def reducer_final("),
];

struct Python {
    info: JobInfo,
    script: Script,
    folders: Arc<TaskFolders>,
    /// What the job can import, besides the neighbours of its file.
    modules: Arc<TaskFolders>,
    program: Option<String>,
}

pub fn build(script: &Script, setup: &Setup) -> Result<Arc<dyn Job>> {
    // The workers of `multiprocessing` import the job by this name.
    let mut modules =
        vec![SideFile::Text { name: "mrlens_job.py".into(), text: script.code.clone() }];
    // A job that is no file of the user's imports nothing that it did not bring along.
    if script.path.is_none() {
        modules.extend_from_slice(setup.side_files);
    }
    let mut job = Python {
        info: JobInfo::default(),
        script: script.clone(),
        folders: TaskFolders::new(setup.side_files, setup.with_launch_folder)?,
        modules: TaskFolders::new(&modules, false)?,
        program: setup.python.map(String::from),
    };
    let mut defined = String::new();
    let mut rule = String::new();
    let note = |reply: &Reply| {
        match reply.kind {
            wire::SHAPE => (defined, rule) = (lossy(&reply.fields[0]), lossy(&reply.fields[1])),
            wire::ERROR => bail!(job.fault(reply, None)),
            _ => {}
        }
        Ok(())
    };
    job.in_folders(&mut Vec::new(), |folders| {
        let request = job.request("describe", folders, None, None);
        job.interpreter(0, 0).run(&request, || setup.run_handle.check(), |_| Ok(()), note)
    })?;
    let has = |name: &str| defined.split(' ').any(|function| function == name);
    if !has("mapper") {
        bail!(Fault::new(format!(
            "{} has no mapper. Start with: def mapper(offset, line):",
            script.name
        )));
    }
    // A job without a reducer is map-only, so a misnamed one would quietly give raw pairs.
    let is_meant = |line: &&str| {
        ["def reduce(", "def reducer(", "def reducer_final("]
            .iter()
            .any(|start| line.trim_start().to_lowercase().starts_with(start))
    };
    if let Some((number, line)) =
        (1..).zip(script.code.lines()).find(|(_, line)| !has("reducer") && is_meant(line))
    {
        bail!(Fault::new(format!(
            "{}:{number}: {} would never run. It needs a line at the left margin: def reducer(key, values):",
            script.name,
            quoted(line)
        )));
    }
    let partitioner = match rule.as_str() {
        "" if has("partitioner") => PartitionStrategy::Own,
        "" => PartitionStrategy::Hash,
        name if let Some(named) = PartitionerName::parse(name) => named.strategy(),
        _ => bail!(
            "{}: partitioner must be a function, or \"hash\", \"range\" or \"sample\"",
            script.name
        ),
    };
    let hooks = Hooks {
        map_cleanup: has("mapper_final").then_some("mapper_final"),
        reduce_cleanup: has("reducer_final").then_some("reducer_final"),
    };
    job.info = JobInfo {
        name: script.name.clone(),
        keys: KeyKind::Any,
        partitioner,
        combiner: (has("combiner") && has("reducer")).then_some(Combiner::Task),
        notices: job.folders.notice().into_iter().collect(),
        map_only: !has("reducer"),
        has_grouping_comparator: has("group"),
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            hooks,
            ..Capabilities::default()
        },
        source: Some(Source { text: script.code.clone(), openings: OPENINGS.into() }),
        ..JobInfo::default()
    };
    Ok(Arc::new(job))
}

/// What the engine holds as a pair's value: the key as yielded unless it is text, what `group`
/// gave, and the value.
struct StoredValue<'a> {
    key: &'a [u8],
    group: &'a [u8],
    value: &'a [u8],
}

impl<'a> StoredValue<'a> {
    fn open(bytes: &'a [u8]) -> Self {
        let (key, rest) = wire::split_sized(bytes).unwrap_or_default();
        let (group, value) = wire::split_sized(rest).unwrap_or_default();
        Self { key, group, value }
    }
}

impl Value for StoredValue<'_> {
    fn write(&self, to: &mut Vec<u8>) {
        wire::push_sized(to, self.key);
        wire::push_sized(to, self.group);
        to.extend_from_slice(self.value);
    }
}

struct Folders<'a> {
    working: &'a Path,
    modules: &'a Path,
}

/// A task for the runner: `map`, `combine` or `reduce`.
struct Request<'a> {
    kind: &'a str,
    task: &'a Task<'a>,
    file: Option<&'a File>,
}

impl Python {
    /// Neighbouring tasks hash strings differently, as they would on a cluster, and yet a run
    /// can be repeated.
    fn interpreter(&self, task: usize, attempt: u32) -> Interpreter {
        Interpreter {
            program: self.program.clone(),
            seed: 1 + attempt % 1000 * 2 + task as u32 % 2,
        }
    }

    fn in_folders<T>(
        &self,
        files: &mut Vec<TaskFile>,
        task: impl FnOnce(Folders) -> Result<T>,
    ) -> Result<T> {
        let mut beside_modules = Vec::new();
        let outcome = self.modules.run_in(&mut beside_modules, |modules| {
            self.folders.run_in(files, |working| task(Folders { working, modules }))
        });
        files.append(&mut beside_modules);
        outcome
    }

    fn request(
        &self,
        kind: &str,
        folders: Folders,
        task: Option<&Task>,
        file: Option<&File>,
    ) -> serde_json::Value {
        let Script { name, code, path } = &self.script;
        let path = path.as_deref().and_then(|path| std::path::absolute(path).ok());
        let home = path.as_deref().and_then(Path::parent);
        let imports = [home, home.and(Some(folders.working)), Some(folders.modules)];
        json!({
            "task": kind, "name": name, "code": code,
            "file": file.map(File::short_name),
            "input": file.map(|file| file.input_index),
            "path": path.as_deref().map_or(name.into(), Path::to_string_lossy),
            "folder": folders.working.to_string_lossy(),
            "imports": imports.iter().flatten().map(|folder| folder.to_string_lossy()).collect::<Vec<_>>(),
            "number": task.map_or(0, |task| task.number),
            "reducers": task.filter(|_| !self.info.map_only).map_or(0, |task| task.settings.reducers),
            "before": task.map_or(0, |task| task.before),
            "places": task.is_some_and(Task::uses_own_partitioner),
            "skip_bad": task.is_some_and(|task| task.settings.skip_bad),
        })
    }

    fn fault(&self, reply: &Reply, working_on: Option<String>) -> Fault {
        let name = &self.script.name;
        let summary = lossy(&reply.fields[0]);
        let place = if reply.line > 0 { format!("{name}:{}", reply.line) } else { name.clone() };
        Fault {
            index: reply.index as usize,
            code_line: (reply.line > 0).then_some(reply.line),
            message: format!(
                "{place}: {summary}{}",
                working_on.map(|what| format!(", at {what}")).unwrap_or_default()
            ),
            detail: lossy(&reply.fields[1]),
            in_partitioner: reply.number == 1,
            ..Fault::default()
        }
    }

    /// Runs a task, and passes its pairs or rows to `result`.
    fn run(
        &self,
        Request { kind, task, file }: Request,
        log: &mut TaskLog,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
        name_item: impl Fn(usize) -> Option<String>,
        mut result: impl FnMut(&Reply) -> Result<()>,
    ) -> Result<()> {
        let handle = |reply: &Reply| {
            match reply.kind {
                wire::PAIR | wire::ROW | wire::SKIP => result(reply)?,
                wire::PRINT => {
                    *log.prints.entry(reply.index as usize).or_default() += &lossy(&reply.fields[0])
                }
                wire::COUNTERS => {
                    log.count(serde_json::from_slice::<BTreeMap<String, i64>>(&reply.fields[0])?)
                }
                wire::ERROR => bail!(self.fault(reply, name_item(reply.index as usize))),
                _ => {}
            }
            Ok(())
        };
        let feed = |to: &mut dyn Write| feed(to).and_then(|()| wire::write_end(to));
        let interpreter = self.interpreter(task.number, task.settings.attempt);
        let mut files = Vec::new();
        let outcome = self.in_folders(&mut files, |folders| {
            interpreter.run(
                &self.request(kind, folders, Some(task), file),
                || task.check(),
                feed,
                handle,
            )
        });
        log.files.append(&mut files);
        let stray = outcome?;
        if !stray.is_empty() {
            *log.prints.entry(0).or_default() += &stray;
        }
        Ok(())
    }

    fn run_groups(
        &self,
        kind: &str,
        task: &Task,
        groups: GroupIter,
        log: &mut TaskLog,
        result: impl FnMut(&Reply) -> Result<()>,
    ) -> Result<()> {
        let feed = |to: &mut dyn Write| {
            let mut item = Vec::new();
            groups.clone().try_for_each(|group| {
                item.clear();
                match (StoredValue::open(group.pair(0).value).key, KeyKind::Any.decode(group.key()))
                {
                    ([], Key::Text(text)) => {
                        wire::push_sized(&mut item, &[b"s", &text[..]].concat())
                    }
                    (as_yielded, _) => wire::push_sized(&mut item, as_yielded),
                }
                wire::push_values(
                    &mut item,
                    group.pairs().map(|pair| StoredValue::open(pair.value).value),
                );
                wire::write_item(to, 0, &item)
            })
        };
        let name_group = |index| {
            Some(format!(
                "the key {}",
                quoted(&KeyKind::Any.show(groups.clone().nth(index)?.key()))
            ))
        };
        self.run(Request { kind, task, file: None }, log, feed, name_group, result)
    }
}

fn emit(reply: &Reply, out: &mut Emitter) -> Result<()> {
    let [key, group, value] = &reply.fields;
    let group = if group.is_empty() { Vec::new() } else { KeyKind::Any.encode(&wire::key(group)) };
    let envelope =
        StoredValue { key: if key.starts_with(b"s") { &[] } else { key }, group: &group, value };
    out.decimals |= wire::decimals(key).0;
    out.emit_from(reply.line, &KeyKind::Any.encode(&wire::key(key))[..], envelope);
    out.check()
}

impl Job for Python {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let feed = |to: &mut dyn Write| {
            map.records().try_for_each(|record| {
                map.task.run_handle.advance(record.text.len() + 1).map_err(io::Error::other)?;
                // Hadoop gives the first record offset 0, even behind a byte order mark.
                let offset = if record.offset == map.file.start() { 0 } else { record.offset };
                wire::write_item(to, offset as u64, record.text)
            })
        };
        let name_record = |index| {
            let record = map.records().nth(index)?;
            let may_be_header = record.offset == map.file.start();
            let advice =
                if may_be_header { ". If that line is a header, pass --header" } else { "" };
            Some(format!(
                "{} \"{}\"{advice}",
                map.file.location(record.offset),
                clip(&preview(record.text), 60)
            ))
        };
        let emit_pair = |reply: &Reply, out: &mut Emitter| {
            out.record = reply.index;
            out.reducer = map.task.uses_own_partitioner().then_some(reply.number);
            emit(reply, out)
        };
        // A record that is skipped emits nothing, so its pairs wait until the next record's come.
        let mut held: Vec<Reply> = Vec::new();
        let mut log = TaskLog { records: map.records().count() as u64, ..TaskLog::default() };
        let request = Request { kind: "map", task: &map.task, file: Some(map.file) };
        let outcome = self.run(request, &mut log, feed, name_record, |reply| {
            if !map.task.settings.skip_bad {
                return emit_pair(reply, out);
            }
            if held.first().is_some_and(|first| first.index != reply.index) {
                held.drain(..).try_for_each(|pair| emit_pair(&pair, out))?;
            }
            if reply.kind == wire::SKIP {
                held.clear();
                out.skip(reply.index as usize, format!("raised {}", lossy(&reply.fields[0])));
            } else {
                map.task.budget.charge(if held.len() > MOST_FREE_PAIRS {
                    size_of::<Reply>()
                } else {
                    0
                })?;
                held.push(reply.clone());
            }
            Ok(())
        });
        let TaskLog { skipped, reasons, .. } = std::mem::take(&mut out.log);
        out.log = TaskLog { skipped, reasons, accepted: log.records - skipped, ..log };
        outcome?;
        held.iter().try_for_each(|pair| emit_pair(pair, out))
    }

    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let mut log = std::mem::take(&mut out.log);
        let outcome = self.run_groups("combine", task, groups.clone(), &mut log, |reply| {
            out.record = groups
                .clone()
                .nth(reply.index as usize)
                .map_or(0, |group| group.pair(0).record as u32);
            emit(reply, out)
        });
        out.log = log;
        outcome
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let mut log = TaskLog::default();
        let outcome = self.run_groups("reduce", task, groups, &mut log, |reply| {
            task.budget.charge(reply.fields[0].len() + 1)?;
            out.group = reply.index as usize;
            out.emit_from(reply.line, &reply.fields[0][..])
        });
        out.log = log;
        outcome
    }

    fn grouping_key<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        StoredValue::open(pair.value).group
    }

    /// In a map-only job, the runner has already turned the key and the value into text.
    fn line(&self, pair: Pair) -> Vec<u8> {
        let sides = [KeyKind::Any.decode(pair.key), wire::key(StoredValue::open(pair.value).value)];
        let texts = sides
            .into_iter()
            .filter_map(|side| if let Key::Text(text) = side { Some(text) } else { None });
        texts.collect::<Vec<_>>().join(&b'\t')
    }

    fn value_sort_key(&self, value: &[u8]) -> Vec<u8> {
        KeyKind::Any.encode(&wire::key(StoredValue::open(value).value))
    }

    fn value_size(&self, value: &[u8]) -> usize {
        StoredValue::open(value).value.len() - 1
    }
}

impl Narrator for Python {
    fn show_value(&self, value: &[u8]) -> String {
        wire::show(StoredValue::open(value).value)
    }
}
