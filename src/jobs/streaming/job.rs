//! The tasks of a Streaming job.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Flags;
use super::fields::KeyFields;
use super::line_by_line::{Origin, Transcript};
use super::line_format::{KeyAndValue, LineFormat};
use super::process::{Process, Role};
use super::program::Program;
use super::scripts;
use super::task_input::TaskInput;
use crate::engine::{
    Capabilities, Combiner, Emitter, Fault, Function, Granularity, GroupIter, HadoopApi, Job,
    JobInfo, Key, KeyKind, LineLog, MapTask, Narrator, Pair, PartitionStrategy, ReduceOutput,
    ReduceUnit, Task, TaskLog, WrittenRow, partition_of,
};
use crate::jobs::Setup;
use crate::jobs::child::{SideFile, TaskFolders, offset_key};
use crate::text::{preview, quoted};

pub struct Streaming {
    pub info: JobInfo,
    pub flags: Flags,
    pub needs_sources: bool,
    pub folders: Arc<TaskFolders>,
    /// Where the shipped Python scripts came from.
    pub script_folders: Vec<PathBuf>,
    mapper: Option<Program>,
    combiner: Option<Program>,
    reducer: Option<Program>,
    map_output: LineFormat,
    reduce_output: LineFormat,
    partitioner: Option<KeyFields>,
    partitioner_program: Option<Program>,
}

pub fn build(flags: Flags, setup: &Setup) -> Result<Arc<dyn Job>> {
    let side_files = side_files(&flags, setup)?;
    let folders = TaskFolders::new(&side_files, setup.with_launch_folder)?;
    let script_folders =
        if setup.with_launch_folder { script_folders(&side_files) } else { Vec::new() };
    let partitioner = KeyFields::of_partitioner(&flags)?;
    let keys = match KeyFields::of_comparator(&flags)? {
        Some(fields) => KeyKind::Collated(Arc::new(move |key| fields.collate(key))),
        None => KeyKind::Text,
    };
    let map_only = flags.reducers == Some(0);
    let mut notices = Vec::new();
    notices.extend(folders.notice());
    notices.extend(flags.missing_partitioner());
    notices.extend(flags.missing_comparator());
    notices.extend(flags.misspellings());
    let mut source = scripts::empty_source();
    let mut program = |command: &Option<String>, functions: &[Function]| -> Result<_> {
        let Some(command) = command else { return Ok(None) };
        let mut program = Program::new(command)?;
        folders.run_in(&mut Vec::new(), |folder| {
            scripts::add(&mut source, &mut program, functions, folder);
            Ok(())
        })?;
        Ok(Some(program))
    };
    let mapper = program(&flags.mapper, &scripts::MAP)?;
    let combiner = program(&flags.combiner, &[Function::Combine])?;
    let partitioner_program = program(&flags.partitioner, &[Function::Partition])?;
    let reducer = program(&flags.reducer, &scripts::REDUCE)?;
    let info = JobInfo {
        name: super::NAME.into(),
        keys,
        partitioner: if partitioner.is_some() || partitioner_program.is_some() {
            PartitionStrategy::Own
        } else {
            PartitionStrategy::Hash
        },
        combiner: (flags.combiner.is_some() && !map_only).then_some(Combiner::Sorted),
        map_only,
        partitions_by_key_fields: KeyFields::of_partitioner(&flags)?.is_some(),
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            lineage: Granularity::Task,
            api: HadoopApi::Old,
            ..Capabilities::default()
        },
        notices,
        source: if source.files.is_empty() { None } else { Some(source) },
        side_files: side_files.iter().map(SideFile::preview).collect(),
        ..JobInfo::default()
    };
    let map_output = LineFormat::new(&flags, "map")?;
    let reduce_output = LineFormat::new(&flags, "reduce")?;
    Ok(Arc::new(Streaming {
        info,
        flags,
        needs_sources: setup.needs_sources,
        folders,
        script_folders,
        mapper,
        combiner,
        reducer,
        map_output,
        reduce_output,
        partitioner,
        partitioner_program,
    }))
}

/// The side files, and those of `-files`. A side file of the same name is its saved copy, and wins.
fn side_files(flags: &Flags, setup: &Setup) -> Result<Vec<SideFile>> {
    let mut all = setup.side_files.to_vec();
    for given in &flags.files {
        let (_, name) = SideFile::path_and_name(given);
        if setup.side_files.iter().all(|file| file.name() != name) {
            all.push(SideFile::parse(given)?);
        }
    }
    Ok(all)
}

fn script_folders(side_files: &[SideFile]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for file in side_files {
        if let SideFile::Link { path, .. } = file
            && path.extension().is_some_and(|extension| extension == "py")
        {
            folders.extend(path.parent().map(PathBuf::from));
        }
    }
    // What is in the launch folder is copied to the task's folder anyway.
    folders.retain(|folder| std::env::current_dir().is_ok_and(|ours| *folder != ours));
    folders.dedup();
    folders
}

impl Streaming {
    fn emit(&self, KeyAndValue { key, value }: KeyAndValue, code_line: u32, out: &mut Emitter) {
        match self.info.keys {
            KeyKind::Text => out.emit_from(code_line, key, value),
            _ => {
                let encoded = self.info.keys.encode(&Key::Text(key.into()));
                out.emit_from(code_line, &encoded[..], value)
            }
        }
    }

    fn reducer_of(&self, key: &[u8], reducers: usize) -> Option<u32> {
        let hash = if key.is_empty() { 0 } else { self.partitioner.as_ref()?.hash(key) };
        Some(partition_of(hash, reducers) as u32)
    }

    /// Runs a mapper to its end before it passes on any line, with its origin and its reducer.
    fn map_then_take(
        &self,
        process: &Process,
        map: &MapTask,
        log: &mut TaskLog,
        mut take: impl FnMut(&[u8], Origin, Option<u32>) -> Result<()>,
    ) -> Result<()> {
        let task = &map.task;
        let transcript = self.transcribe(process, log, task.provenance.is_on());
        if let Some(lines) = &mut log.lines {
            lines.remembers = self.what_mapper_remembers(process, map, &transcript);
        }
        let Transcript { lines, origins, mut outcome } = transcript;
        if !task.provenance.is_on() {
            outcome = self.locate_failure(process, outcome);
        }
        let mut reducers = Vec::new();
        if let Some(program) = &self.partitioner_program
            && task.uses_own_partitioner()
        {
            reducers = vec![0; lines.len()];
            outcome = outcome.and_then(|()| {
                let answers = self.ask_partitioner(program, task, &lines);
                reducers = answers.map_err(|error| blame_partitioner(error, log))?;
                Ok(())
            });
        }
        for (n, line) in lines.iter().enumerate() {
            take(line, origins[n], reducers.get(n).copied())?;
        }
        if task.provenance.is_on() && log.lines.is_none() {
            log.stdout = lines;
        }
        outcome
    }

    /// Hadoop's IdentityReducer.
    fn pass_groups_through(&self, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let between = self.output_separator().as_bytes();
        let mut rows = Vec::new();
        for (index, group) in groups.enumerate() {
            for pair in group.pairs() {
                out.emit_from(0, &[self.info.keys.text(pair.key), pair.value].join(between)[..])?;
                if !out.only_writes() {
                    let after_line = rows.len();
                    let groups = index..index + 1;
                    rows.push(WrittenRow { after_line, groups, named_group: Some(index) });
                }
            }
        }
        if !rows.is_empty() {
            out.log.lines = Some(LineLog { rows, ..LineLog::default() });
        }
        Ok(())
    }

    /// What stands between key and value where a reducer reads them, or else in the part file.
    pub(super) fn pair_separator(&self) -> &str {
        if self.info.map_only {
            self.output_separator()
        } else {
            self.flags.separator("stream.reduce.input.field.separator")
        }
    }

    fn output_separator(&self) -> &str {
        self.flags.separator("mapreduce.output.textoutputformat.separator")
    }

    /// Hadoop cuts a reducer's line and joins it again, so one without a tab gains one.
    fn part_line(&self) -> impl Fn(&[u8]) -> Vec<u8> {
        let keeps_line = self
            .flags
            .text("stream.reduce.output")
            .is_some_and(|format| format.eq_ignore_ascii_case("keyonlytext"));
        let between = self.output_separator().as_bytes();
        move |line| {
            if keeps_line {
                return line.into();
            }
            let KeyAndValue { key, value } = self.reduce_output.split(line);
            [key, value].join(between)
        }
    }
}

/// The partitioner runs once the mapper has ended, so the job stops at the mapper's end.
fn blame_partitioner(mut error: anyhow::Error, log: &TaskLog) -> anyhow::Error {
    if let Some(fault) = error.downcast_mut::<Fault>() {
        fault.in_partitioner = true;
        fault.index = log.records as usize;
    }
    error
}

impl Job for Streaming {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        let task = &map.task;
        let mut log = TaskLog { records: map.records().count() as u64, ..TaskLog::default() };
        let Some(program) = &self.mapper else {
            // Hadoop's IdentityMapper.
            for (index, record) in map.records().enumerate() {
                out.record = index as u32;
                let offset = offset_key(map.file, record.offset).to_string();
                self.emit(KeyAndValue { key: offset.as_bytes(), value: record.text }, 0, out);
            }
            log.lines = Some(LineLog::default());
            out.log = log;
            return Ok(());
        };
        let mut first_line = None;
        let mut wrote_separator = false;
        let mut take = |line: &[u8], origin: Origin, reducer: Option<u32>| {
            first_line.get_or_insert_with(|| preview(line));
            wrote_separator = wrote_separator || self.map_output.has_separator(line);
            let pair = self.map_output.split(line);
            if task.uses_own_partitioner() {
                out.reducer = reducer.or_else(|| self.reducer_of(pair.key, task.settings.reducers));
            }
            out.record = origin.after_line as u32;
            self.emit(pair, origin.code_line, out);
            out.check()
        };
        let process =
            Process { program, role: Role::Mapper(map), task, input: TaskInput::Split(map) };
        let asks_partitioner = self.partitioner_program.is_some() && task.uses_own_partitioner();
        let outcome = if task.provenance.is_on() || asks_partitioner {
            self.map_then_take(&process, map, &mut log, take)
        } else {
            self.run(&process, &mut log, |line| take(line, Origin::default(), None))
        };
        if let Some(line) = first_line
            && !wrote_separator
            && !self.info.map_only
        {
            log.hint = Some(format!(
                "{} wrote no {}, so each whole line, such as {}, is a key with an empty value",
                program.command,
                self.map_output.separator_name(),
                quoted(&line)
            ));
        }
        out.log = log;
        outcome
    }

    /// A combiner uses the reduce settings on both sides.
    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let Some(program) = &self.combiner else { return Ok(()) };
        let mut log = std::mem::take(&mut out.log);
        let process =
            Process { program, role: Role::Combiner, task, input: TaskInput::Groups(groups) };
        let mut stdout = std::mem::take(&mut log.stdout);
        let outcome = self.run(&process, &mut log, |line| {
            if task.provenance.is_on() {
                task.budget.charge(line.len() + size_of::<Vec<u8>>())?;
                stdout.push(line.into());
            }
            self.emit(self.reduce_output.split(line), 0, out);
            out.check()
        });
        log.stdout = stdout;
        out.log = log;
        outcome
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let Some(program) = &self.reducer else { return self.pass_groups_through(groups, out) };
        // Hadoop starts a reducer that has no input, but throws its output and counters away.
        let has_no_input = groups.len() == 0;
        let part_line = self.part_line();
        let mut log = TaskLog::default();
        let input = TaskInput::Groups(groups.clone());
        let process = Process { program, role: Role::Reducer, task, input };
        let mut take = |line: &[u8], code_line| {
            task.budget.charge(line.len() + 1)?;
            if has_no_input { Ok(()) } else { out.emit_from(code_line, &part_line(line)[..]) }
        };
        let outcome = if task.provenance.is_on() {
            let transcript = self.transcribe(&process, &mut log, !has_no_input);
            for (line, origin) in transcript.lines.iter().zip(&transcript.origins) {
                take(line, origin.code_line)?;
            }
            match &mut log.lines {
                Some(lines) => lines.rows = self.written_rows(&process, groups, &transcript),
                None => log.stdout = transcript.lines,
            }
            transcript.outcome
        } else {
            self.run(&process, &mut log, |line| take(line, 0))
        };
        if has_no_input {
            log.counters.clear();
        }
        out.log = log;
        outcome
    }

    fn line(&self, pair: Pair) -> Vec<u8> {
        [self.info.keys.text(pair.key), pair.value].join(self.pair_separator().as_bytes())
    }
}

impl Narrator for Streaming {
    fn tell_partition(&self, key: &[u8], reducers: usize) -> Option<String> {
        let fields = self.partitioner.as_ref()?;
        let key = self.info.keys.text(key);
        let selected: Vec<String> =
            fields.select(key).flatten().map(|field| quoted(&preview(field))).collect();
        let hashed = if selected.is_empty() { quoted(&preview(key)) } else { selected.join(", ") };
        Some(format!(
            "key field hash({hashed}) = {}, mod {reducers} = {}",
            fields.hash(key) & i32::MAX,
            self.reducer_of(key, reducers)?
        ))
    }
}
