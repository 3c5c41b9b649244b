//! The tasks of a Streaming job.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Flags;
use super::fields::KeyFields;
use super::line_format::{KeyAndValue, LineFormat};
use super::process::{Process, Role};
use super::program::Program;
use crate::engine::{
    Capabilities, Combiner, Emitter, Granularity, GroupIter, HadoopApi, Job, JobInfo, Key, KeyKind,
    MapTask, Narrator, Pair, PartitionStrategy, ReduceOutput, ReduceUnit, Task, TaskLog,
    partition_of,
};
use crate::jobs::Setup;
use crate::jobs::child::{SideFile, TaskFolders, offset_key};
use crate::text::{preview, quoted};

pub struct Streaming {
    pub info: JobInfo,
    pub flags: Flags,
    pub folders: Arc<TaskFolders>,
    /// Where the shipped Python scripts came from.
    pub script_folders: Vec<PathBuf>,
    mapper: Option<Program>,
    combiner: Option<Program>,
    reducer: Option<Program>,
    map_output: LineFormat,
    reduce_output: LineFormat,
    partitioner: Option<KeyFields>,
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
    let info = JobInfo {
        name: super::NAME.into(),
        keys,
        partitioner: if partitioner.is_some() {
            PartitionStrategy::Own
        } else {
            PartitionStrategy::Hash
        },
        combiner: (flags.combiner.is_some() && !map_only).then_some(Combiner::Sorted),
        map_only,
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            lineage: Granularity::Task,
            api: HadoopApi::Old,
            ..Capabilities::default()
        },
        notices,
        side_files: side_files.iter().map(SideFile::preview).collect(),
        ..JobInfo::default()
    };
    let program = |command: &Option<String>| command.as_deref().map(Program::new).transpose();
    let mapper = program(&flags.mapper)?;
    let combiner = program(&flags.combiner)?;
    let reducer = program(&flags.reducer)?;
    let map_output = LineFormat::new(&flags, "map")?;
    let reduce_output = LineFormat::new(&flags, "reduce")?;
    Ok(Arc::new(Streaming {
        info,
        flags,
        folders,
        script_folders,
        mapper,
        combiner,
        reducer,
        map_output,
        reduce_output,
        partitioner,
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
    fn emit(&self, KeyAndValue { key, value }: KeyAndValue, out: &mut Emitter) {
        match self.info.keys {
            KeyKind::Text => out.emit_from(0, key, value),
            _ => out.emit_from(0, &self.info.keys.encode(&Key::Text(key.into()))[..], value),
        }
    }

    fn reducer_of(&self, key: &[u8], reducers: usize) -> Option<u32> {
        let hash = if key.is_empty() { 0 } else { self.partitioner.as_ref()?.hash(key) };
        Some(partition_of(hash, reducers) as u32)
    }

    fn feed_records(&self, map: &MapTask, to: &mut dyn Write) -> std::io::Result<()> {
        let with_offsets = self.flags.is_off("stream.map.input.ignoreKey");
        let between = self.flags.separator("stream.map.input.field.separator");
        for record in map.records() {
            map.task.run_handle.advance(record.text.len() + 1).map_err(std::io::Error::other)?;
            if with_offsets {
                write!(to, "{}{between}", offset_key(map.file, record.offset))?;
            }
            to.write_all(record.text)?;
            to.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Nothing marks where a group ends, and the separator is there even when the value is empty.
    fn feed_groups(&self, groups: GroupIter, to: &mut dyn Write) -> std::io::Result<()> {
        let between = self.pair_separator().as_bytes();
        for pair in groups.flat_map(|group| group.pairs()) {
            for part in [self.info.keys.text(pair.key), between, pair.value, b"\n"] {
                to.write_all(part)?;
            }
        }
        Ok(())
    }

    /// What stands between key and value where a reducer reads them, or else in the part file.
    fn pair_separator(&self) -> &str {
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
            for record in map.records() {
                let offset = offset_key(map.file, record.offset).to_string();
                self.emit(KeyAndValue { key: offset.as_bytes(), value: record.text }, out);
            }
            out.log = log;
            return Ok(());
        };
        let mut first_line = None;
        let mut wrote_separator = false;
        let take = |line: &[u8]| {
            first_line.get_or_insert_with(|| preview(line));
            wrote_separator = wrote_separator || self.map_output.has_separator(line);
            let pair = self.map_output.split(line);
            if task.uses_own_partitioner() {
                out.reducer = self.reducer_of(pair.key, task.settings.reducers);
            }
            self.emit(pair, out);
            out.check()
        };
        let process = Process { program, role: Role::Mapper(map), task };
        let outcome = self.run(process, &mut log, |to| self.feed_records(map, to), take);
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
        let outcome = self.run(
            Process { program, role: Role::Combiner, task },
            &mut log,
            |to| self.feed_groups(groups, to),
            |line| {
                self.emit(self.reduce_output.split(line), out);
                out.check()
            },
        );
        out.log = log;
        outcome
    }

    fn reduce(&self, task: &Task, groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        let Some(program) = &self.reducer else {
            let between = self.output_separator().as_bytes();
            let mut pairs = groups.flat_map(|group| group.pairs());
            return pairs.try_for_each(|pair| {
                out.emit_from(0, &[self.info.keys.text(pair.key), pair.value].join(between)[..])
            });
        };
        // Hadoop starts a reducer that has no input, but throws its output and counters away.
        let has_no_input = groups.len() == 0;
        let part_line = self.part_line();
        let mut log = TaskLog::default();
        let outcome = self.run(
            Process { program, role: Role::Reducer, task },
            &mut log,
            |to| self.feed_groups(groups, to),
            |line| {
                task.budget.charge(line.len() + 1)?;
                if has_no_input { Ok(()) } else { out.emit_from(0, &part_line(line)[..]) }
            },
        );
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
