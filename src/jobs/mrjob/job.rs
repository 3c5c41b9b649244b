//! The map, combine and reduce tasks of one step.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;

use super::Class;
use super::description::{Code, Description};
use super::lines::{self, Lines};
use crate::engine::{
    Capabilities, Combiner, Emitter, Fault, GroupIter, HadoopApi, Job, JobInfo, MapTask, Narrator,
    Pair, PartitionStrategy, ReduceOutput, ReduceUnit, Task, TaskLog, partition_of,
};
use crate::jobs::child::name_record;
use crate::jobs::python::process::{Launcher, RunnerModule, TaskKind, TaskRequest};
use crate::jobs::python::reply::Reply;
use crate::jobs::streaming::Flags;
use crate::jobs::{Defaults, Setup, SideFile, Step};
use crate::text::{preview, preview_written};

const MODULES: [RunnerModule; 3] = [
    RunnerModule {
        name: "mrlens_mrjob_class",
        code: include_str!("../../../assets/mrjob_class.py"),
    },
    RunnerModule {
        name: "mrlens_mrjob_protocols",
        code: include_str!("../../../assets/mrjob_protocols.py"),
    },
    RunnerModule { name: "mrlens_mrjob_task", code: include_str!("../../../assets/mrjob_task.py") },
];

struct MrStep {
    info: JobInfo,
    launcher: Launcher,
    number: usize,
    description: Description,
    flags: Flags,
    lines: Lines,
    lines_before: BTreeMap<String, u32>,
}

fn launcher(class: &Class, setup: &Setup) -> Result<Launcher> {
    let mut launcher = Launcher::new(&class.script, setup)?;
    launcher.runner_modules = &MODULES;
    Ok(launcher)
}

fn describe(class: &Class, step: usize, setup: &Setup) -> Result<Description> {
    let details = json!({ "step": step, "arguments": class.arguments });
    let request = TaskRequest { details, ..TaskRequest::default() };
    let mut answer = Vec::new();
    let take = |reply: Reply| {
        if let Reply::Row { text, .. } = reply {
            answer = text.to_vec();
        }
        Ok(())
    };
    // mrjob reads the class in the folder where it is started, before it ships any file.
    let launcher = launcher(class, &Setup { with_launch_folder: true, ..*setup })?;
    let check = || setup.run_handle.check();
    launcher.run(&request, &mut TaskLog::default(), check, |_| Ok(()), |_| None, take)?;
    Ok(serde_json::from_slice(&answer)?)
}

pub fn build(class: &Class, number: usize, setup: &Setup) -> Result<Step> {
    let name = &class.script.name;
    let description = describe(class, number, setup)?;
    let flags = description.flags().with_context(|| format!("{name}, step {}", number + 1))?;
    let lines = Lines::new(&flags)?;
    let side_files = description.side_files(setup).with_context(|| name.clone())?;
    let launcher = launcher(class, &Setup { side_files: &side_files, ..*setup })?;
    let Code { source, lines_before } = description.code(&class.script, setup);
    let map_only = !description.has_reducer || flags.reducers == Some(0);

    let mut notices = flags.misspellings();
    notices.extend(flags.missing_partitioner());
    notices.extend(flags.missing_comparator());
    notices.extend(launcher.working_folders.notice());
    if map_only && description.has_combiner {
        notices.push(format!(
            "step {} has no reducer, so Hadoop never runs its combiner, though mrjob's own \
             runners do",
            number + 1
        ));
    }
    let has_wide_keys = flags.number("stream.num.map.output.key.fields")?.unwrap_or(1) > 1;
    let by_key_fields = lines.partitioner.is_some();
    let info = JobInfo {
        name: name.clone(),
        keys: lines.keys.clone(),
        partitioner: if by_key_fields { PartitionStrategy::Own } else { PartitionStrategy::Hash },
        combiner: (description.has_combiner && !map_only).then_some(Combiner::Sorted),
        partitions_by_key_fields: by_key_fields,
        map_only,
        has_grouping_comparator: !map_only && (has_wide_keys || !description.reads_keys),
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            hooks: description.hooks(),
            api: HadoopApi::Old,
            ..Capabilities::default()
        },
        notices,
        source: Some(source),
        side_files: side_files.iter().map(SideFile::preview).collect(),
        ..JobInfo::default()
    };
    let defaults =
        Defaults { reducers: flags.reducers, uses_combiner: true, ..Defaults::default() };
    let is_last = number + 1 == description.steps;
    let job = MrStep { info, launcher, number, description, flags, lines, lines_before };
    Ok(Step { job: Arc::new(job), defaults, is_last })
}

impl MrStep {
    /// What `jobconf_from_env` reads.
    fn environment(
        &self,
        kind: &TaskKind,
        task: &Task,
        map: Option<&MapTask>,
    ) -> BTreeMap<String, String> {
        let reducers = if self.info.map_only { 0 } else { task.settings.reducers };
        let is_map = !matches!(kind, TaskKind::Reduce);
        let mut environment = self.flags.task_variables(task, is_map, reducers, map);
        environment.extend(self.description.environment.clone());
        environment
    }

    fn request(&self, kind: TaskKind, task: &Task, map: Option<&MapTask>) -> TaskRequest<'static> {
        let details = json!({
            "step": self.number,
            "arguments": self.description.arguments,
            "environment": self.environment(&kind, task, map),
            "lines_before": self.lines_before,
        });
        TaskRequest {
            kind,
            number: task.number,
            attempt: task.settings.attempt,
            skip_bad: task.settings.skip_bad && self.number == 0,
            is_recorded: task.provenance.is_on(),
            details,
            ..TaskRequest::default()
        }
    }

    fn run_on_groups(
        &self,
        kind: TaskKind,
        task: &Task,
        groups: GroupIter,
        log: &mut TaskLog,
        take: impl FnMut(Reply) -> Result<()>,
    ) -> Result<()> {
        let feed =
            |to: &mut dyn Write| -> io::Result<()> { self.lines.feed_groups(groups.clone(), to) };
        let name_group = |index| {
            let group = groups.clone().nth(index)?;
            Some(format!("the key {}", preview(self.lines.first_field(group.pair(0)))))
        };
        let request = self.request(kind, task, None);
        let outcome = self.launcher.run(&request, log, || task.check(), feed, name_group, take);
        outcome.map_err(|error| self.name_its_file(error))
    }

    /// The launcher takes every line for one of the job's own file, but it may be a base class's.
    fn name_its_file(&self, mut error: anyhow::Error) -> anyhow::Error {
        if let Some(fault) = error.downcast_mut::<Fault>()
            && let Some(number) = fault.code_line
            && let Some(line) = self.info.source.as_ref().and_then(|source| source.line(number))
            && let Some(rest) = fault.message.strip_prefix(&format!("{}:{number}", self.info.name))
        {
            fault.message = format!("{}:{}{rest}", line.file.name, line.number_in_file);
        }
        error
    }
}

impl Job for MrStep {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let task = &map.task;
        let reducers = task.uses_own_partitioner().then_some(task.settings.reducers);
        let mut log = TaskLog { records: map.records().count() as u64, ..TaskLog::default() };
        if !self.description.has_mapper {
            out.log = log;
            for (index, record) in map.records().enumerate() {
                task.run_handle.advance(record.text.len() + 1)?;
                out.record = index as u32;
                self.lines.emit(record.text, 0, reducers, out);
                out.check()?;
            }
            return Ok(());
        }
        let take = |reply: Reply| {
            match reply {
                Reply::Row { item, line: code_line, text } => {
                    out.record = item as u32;
                    for line in lines::written(text) {
                        self.lines.emit(line, code_line, reducers, out);
                    }
                }
                Reply::Skip { item, error } => out.skip(item, format!("raised {error}")),
                _ => {}
            }
            out.check()
        };
        let outcome = self.launcher.run(
            &self.request(TaskKind::Map, task, Some(map)),
            &mut log,
            || task.check(),
            |to| lines::feed_records(map, to),
            |index| name_record(map, index),
            take,
        );
        let TaskLog { skipped, reasons, .. } = std::mem::take(&mut out.log);
        out.log = TaskLog { skipped, reasons, accepted: log.records - skipped, ..log };
        outcome.map_err(|error| self.name_its_file(error))
    }

    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let mut log = std::mem::take(&mut out.log);
        let take = |reply: Reply| {
            let Reply::Row { item, line: code_line, text } = reply else { return Ok(()) };
            let group = groups.clone().nth(item);
            out.record = group.map_or(0, |group| group.pair(0).record as u32);
            for line in lines::written(text) {
                self.lines.emit(line, code_line, None, out);
            }
            out.check()
        };
        let outcome = self.run_on_groups(TaskKind::Combine, task, groups.clone(), &mut log, take);
        out.log = log;
        outcome
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        // Hadoop starts a reducer that has no input, but throws its output and counters away.
        let has_no_input = groups.len() == 0;
        let mut log = TaskLog::default();
        let take = |reply: Reply| {
            let Reply::Row { item, line: code_line, text } = reply else { return Ok(()) };
            task.budget.charge(text.len() + 1)?;
            if has_no_input {
                return Ok(());
            }
            out.group = item;
            lines::written(text).try_for_each(|line| out.emit_from(code_line, line))
        };
        let outcome = self.run_on_groups(TaskKind::Reduce, task, groups, &mut log, take);
        if has_no_input {
            log.counters.clear();
        }
        out.log = log;
        outcome
    }

    fn grouping_key<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        if self.description.reads_keys { self.lines.first_field(pair) } else { b"None" }
    }

    fn line(&self, pair: Pair) -> Vec<u8> {
        [self.info.keys.text(pair.key), lines::after_key(pair.value)].concat()
    }

    fn value_size(&self, value: &[u8]) -> usize {
        self.lines.value(value).len()
    }
}

impl Narrator for MrStep {
    fn show_value(&self, value: &[u8]) -> String {
        match self.lines.shown_value(value) {
            [] => "∅".into(),
            text if self.info.map_only => preview_written(text),
            text => preview(text),
        }
    }

    fn show_grouping_key(&self, pair: Pair) -> Option<String> {
        self.info.has_grouping_comparator.then(|| preview(self.grouping_key(pair)))
    }

    fn tell_partition(&self, key: &[u8], reducers: usize) -> Option<String> {
        let key = self.info.keys.text(key);
        let fields = self.lines.partitioner.as_ref()?.select(key).flatten();
        let selected: Vec<String> = fields.map(preview).collect();
        let hashed = if selected.is_empty() { preview(key) } else { selected.join(", ") };
        let hash = self.lines.hash(key)?;
        Some(format!(
            "key field hash({hashed}) = {}, mod {reducers} = {}",
            hash & i32::MAX,
            partition_of(hash, reducers)
        ))
    }
}
