//! The tasks of a Streaming job.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use memchr::memmem;

use super::Flags;
use super::fields::KeyFields;
use super::process::Process;
use super::program::Program;
use crate::engine::{
    Capabilities, Combiner, Emitter, Granularity, GroupIter, HadoopApi, Job, JobInfo, Key, KeyKind,
    MapTask, Narrator, Pair, PartitionStrategy, ReduceOutput, ReduceUnit, Task, TaskLog,
};
use crate::jobs::Setup;
use crate::jobs::child::{SideFile, TaskFolders};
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
    map_output: Cut,
    reduce_output: Cut,
    partitioner: Option<KeyFields>,
}

/// How a line of output becomes a key and a value.
struct Cut {
    separator: Vec<u8>,
    key_fields: usize,
}

impl Cut {
    fn new(flags: &Flags, side: &str) -> Result<Self> {
        let separator = separator(flags, &format!("stream.{side}.output.field.separator")).into();
        Ok(Self {
            separator,
            key_fields: flags
                .number(&format!("stream.num.{side}.output.key.fields"))?
                .unwrap_or(1)
                .max(1),
        })
    }

    /// With too few separators, the whole line is the key.
    fn apply<'a>(&self, line: &'a [u8]) -> (&'a [u8], &'a [u8]) {
        let at = match self.separator[..] {
            [byte] => memchr::memchr_iter(byte, line).nth(self.key_fields - 1),
            _ => memmem::find_iter(line, &self.separator).nth(self.key_fields - 1),
        };
        at.map_or((line, &[]), |at| (&line[..at], &line[at + self.separator.len()..]))
    }
}

fn separator<'a>(flags: &'a Flags, property: &str) -> &'a str {
    flags.text(property).unwrap_or("\t")
}

pub fn build(flags: Flags, setup: &Setup) -> Result<Arc<dyn Job>> {
    let side_files = side_files(&flags, setup)?;
    let folders = TaskFolders::new(&side_files, setup.with_launch_folder)?;
    let script_folders =
        if setup.with_launch_folder { script_folders(&side_files) } else { Vec::new() };
    let program = |command: &Option<String>| command.as_deref().map(Program::new).transpose();
    let key_fields = |options: &str| {
        KeyFields::parse(options, separator(&flags, "mapreduce.map.output.key.field.separator"))
    };

    let leading = flags
        .number("num.key.fields.for.partition")?
        .filter(|&n| n > 0)
        .map(|n| format!("-k1,{n}"));
    let options = leading.as_deref().or(flags.text("mapreduce.partition.keypartitioner.options"));
    let partitioner = flags.by_key_fields.then(|| key_fields(options.unwrap_or(""))).transpose()?;
    let comparator = flags
        .text("mapreduce.job.output.key.comparator.class")
        .and(flags.text("mapreduce.partition.keycomparator.options"));
    let keys = comparator.map(key_fields).transpose()?.map_or(KeyKind::Text, |fields| {
        KeyKind::Collated(Arc::new(move |key| fields.collate(key)))
    });
    let map_only = flags.reducers == Some(0);
    let notices =
        [folders.notice(), flags.missing_partitioner(), flags.missing_comparator()].into_iter();
    let info = JobInfo {
        name: super::NAME.into(),
        keys,
        partitioner: if partitioner.is_some() {
            PartitionStrategy::Own
        } else {
            PartitionStrategy::Hash
        },
        combiner: (flags.combiner.is_some() && !map_only).then_some(Combiner::Task),
        map_only,
        capabilities: Capabilities {
            reduce: ReduceUnit::Partition,
            lineage: Granularity::Task,
            api: HadoopApi::Old,
            ..Capabilities::default()
        },
        notices: notices.flatten().chain(flags.misspellings()).collect(),
        ..JobInfo::default()
    };
    let mapper = program(&flags.mapper)?;
    let combiner = program(&flags.combiner)?;
    let reducer = program(&flags.reducer)?;
    let map_output = Cut::new(&flags, "map")?;
    let reduce_output = Cut::new(&flags, "reduce")?;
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

/// The side files, and the `-files` whose names those leave free. A saved run brings them all along.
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
    // The task's folder has copies of what is in ours.
    folders.retain(|folder| std::env::current_dir().is_ok_and(|ours| *folder != ours));
    folders.dedup();
    folders
}

impl Streaming {
    fn emit(&self, (key, value): (&[u8], &[u8]), out: &mut Emitter) {
        match self.info.keys {
            KeyKind::Text => out.emit_from(0, key, value),
            _ => out.emit_from(0, &self.info.keys.encode(&Key::Text(key.into()))[..], value),
        }
    }

    fn reducer_of(&self, key: &[u8], reducers: usize) -> Option<u32> {
        let hash = if key.is_empty() { 0 } else { self.partitioner.as_ref()?.hash(key) };
        Some((hash & i32::MAX) as u32 % reducers as u32)
    }

    /// Nothing marks where a group ends, and the separator is there even when the value is empty.
    fn feed_groups(&self, groups: GroupIter, to: &mut dyn Write) -> std::io::Result<()> {
        let between = self.pair_separator().as_bytes();
        for pair in groups.flat_map(|group| group.pairs()) {
            [self.info.keys.text(pair.key), between, pair.value, b"\n"]
                .iter()
                .try_for_each(|part| to.write_all(part))?;
        }
        Ok(())
    }

    /// What stands between key and value where a reducer reads them, or else in the part file.
    fn pair_separator(&self) -> &str {
        if self.info.map_only {
            self.output_separator()
        } else {
            separator(&self.flags, "stream.reduce.input.field.separator")
        }
    }

    fn output_separator(&self) -> &str {
        separator(&self.flags, "mapreduce.output.textoutputformat.separator")
    }

    /// Hadoop cuts a reducer's line and joins it again, so one without a tab gains one.
    fn part_line(&self) -> impl Fn(&[u8]) -> Vec<u8> {
        let whole = self
            .flags
            .text("stream.reduce.output")
            .is_some_and(|format| format.eq_ignore_ascii_case("keyonlytext"));
        let between = self.output_separator().as_bytes();
        move |line| {
            if whole {
                line.into()
            } else {
                <[_; 2]>::from(self.reduce_output.apply(line)).join(between)
            }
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
        let offset =
            |offset: usize| if offset == map.file.start() { 0 } else { offset }.to_string();
        let Some(program) = &self.mapper else {
            map.records()
                .for_each(|record| self.emit((offset(record.offset).as_bytes(), record.text), out));
            out.log = log;
            return Ok(());
        };
        let keyed = self
            .flags
            .is_off("stream.map.input.ignoreKey")
            .then(|| separator(&self.flags, "stream.map.input.field.separator"));
        let feed = |to: &mut dyn Write| {
            map.records().try_for_each(|record| {
                task.run_handle.advance(record.text.len() + 1).map_err(std::io::Error::other)?;
                keyed
                    .iter()
                    .try_for_each(|between| write!(to, "{}{between}", offset(record.offset)))?;
                to.write_all(record.text).and_then(|()| to.write_all(b"\n"))
            })
        };
        let mut first = None;
        let mut any_separator = false;
        let outcome = self.run(
            Process { program, role: "mapper", task, map: Some(map) },
            &mut log,
            feed,
            |line| {
                let (key, value) = self.map_output.apply(line);
                first.get_or_insert_with(|| preview(line));
                any_separator =
                    any_separator || memmem::find(line, &self.map_output.separator).is_some();
                out.reducer = task
                    .uses_own_partitioner()
                    .then(|| self.reducer_of(key, task.settings.reducers))
                    .flatten();
                self.emit((key, value), out);
                out.check()
            },
        );
        log.hint = first.filter(|_| !any_separator && !self.info.map_only).map(|line| {
            let separator = if self.map_output.separator == b"\t" {
                "tab".into()
            } else {
                quoted(&preview(&self.map_output.separator))
            };
            format!(
                "{} wrote no {separator}, so each whole line, such as {}, is a key with an empty value",
                program.command,
                quoted(&line)
            )
        });
        out.log = log;
        outcome
    }

    /// A combiner uses the reduce settings on both sides.
    fn combine(&self, task: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        let Some(program) = &self.combiner else { return Ok(()) };
        let mut log = std::mem::take(&mut out.log);
        let outcome = self.run(
            Process { program, role: "combiner", task, map: None },
            &mut log,
            |to| self.feed_groups(groups, to),
            |line| {
                self.emit(self.reduce_output.apply(line), out);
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
        let idle = groups.len() == 0;
        let part_line = self.part_line();
        let mut log = TaskLog::default();
        let outcome = self.run(
            Process { program, role: "reducer", task, map: None },
            &mut log,
            |to| self.feed_groups(groups, to),
            |line| {
                task.budget.charge(line.len() + 1)?;
                if idle { Ok(()) } else { out.emit_from(0, &part_line(line)[..]) }
            },
        );
        out.log = TaskLog { counters: if idle { Default::default() } else { log.counters }, ..log };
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
