//! What to run: jobs, their input and their options. Every command and the explorer start here.

mod options;
pub mod samples;
mod saved;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

pub use options::{Machine, Options};
pub use saved::Saved;

use crate::engine::{Execution, Job, JobInfo, Settings, Summary};
use crate::input::{File, Input, Loader, ReadOptions, SplitSize, Written};
use crate::jobs::streaming::Flags;
use crate::jobs::{JobSpec, Setup, SideFile};
use crate::limits::Budget;
use crate::run_handle::RunHandle;
use crate::trace::Trace;

/// Hadoop's block size in local mode, which is as large as a Streaming split gets there.
const BLOCK_BYTES: usize = 32 << 20;

/// Cloning is cheap: the input's text is shared.
#[derive(Debug, Clone)]
pub struct Scenario {
    /// Each reads the output of the one before.
    pub jobs: Vec<JobSpec>,
    /// The job that `rounds` repeats.
    pub repeated: usize,
    /// The job that `partitioner` and `boundaries` are for. Other jobs may have other keys.
    pub partitioned: usize,
    pub input: Input,
    /// What the input is called on the screen.
    pub dataset: String,
    pub side_files: Vec<SideFile>,
    pub options: Options,
    pub machine: Machine,
}

/// What a whole chain of jobs reports besides its rows.
#[derive(Default)]
pub struct Report {
    /// Each round's counters and logs.
    pub rounds: Vec<Summary>,
    /// What was skipped, guessed or left unused.
    pub notices: Vec<String>,
}

impl Scenario {
    pub fn new(job: JobSpec, input: Input) -> Self {
        let (dataset, side_files, options, machine) = Default::default();
        let mut scenario = Self {
            jobs: vec![job],
            repeated: 0,
            partitioned: 0,
            input: Input::default(),
            dataset,
            side_files,
            options,
            machine,
        };
        scenario.set_input(input);
        scenario
    }

    pub fn set_input(&mut self, input: Input) {
        self.dataset = match &input.files[..] {
            files @ ([_] | [_, _]) => {
                files.iter().map(File::short_name).collect::<Vec<_>>().join(", ")
            }
            files => crate::text::count(files.len(), "file"),
        };
        self.input = input;
    }

    /// Reads files by this scenario's options.
    pub fn load(&self, paths: &[PathBuf], run_handle: &RunHandle) -> Result<Input> {
        let encoding = self.options.read.encoding.as_deref();
        let any_bytes = matches!(self.jobs[0], JobSpec::Streaming(_));
        Loader {
            encoding,
            any_bytes,
            may_map: self.machine.maps_files,
            budget: Budget::new(self.machine.max_memory),
            run_handle,
        }
        .load(paths)
    }

    /// One task of each kind shows little, so all commands but `run` start with three. A
    /// Streaming command keeps the reducers that it would get on a cluster.
    pub fn with_demo_defaults(mut self) -> Self {
        let flags = self.flags(0);
        if flags.is_none() {
            self.options.reducers.get_or_insert(3);
        }
        let cuts_itself = flags.is_some_and(|flags| {
            flags.reducers == Some(0) || flags.text("mapreduce.job.maps").is_some()
        });
        if self.options.split().is_none() && self.input.bytes() < 3 << 20 && !cuts_itself {
            self.options.mappers = Some(3);
        }
        self
    }

    /// The job of each round.
    pub fn rounds(&self) -> Vec<usize> {
        let times = |job| if job == self.repeated { self.options.rounds.unwrap_or(1) } else { 1 };
        (0..self.jobs.len()).flat_map(|job| std::iter::repeat_n(job, times(job))).collect()
    }

    /// Runs every round, and passes on the last one's text with the name of its part file.
    pub fn run_to(
        &self,
        run_handle: &RunHandle,
        sink: &mut (dyn FnMut(String, &[u8]) -> Result<()> + Send),
    ) -> Result<Report> {
        self.options.check_limits()?;
        let rounds = self.rounds();
        let mut report = Report::default();
        let mut input = self.input.clone();
        // While a job lives, the next one can use its tasks' working folders.
        let mut _earlier_job = None;
        for (round, &index) in rounds.iter().enumerate() {
            let job = self.build(round, index, &mut input, run_handle)?;
            report.notices.extend(notices(&input));
            for notice in &job.info().notices {
                if !report.notices.contains(notice) {
                    report.notices.push(notice.clone());
                }
            }
            if self.options.combiner && job.info().combiner.is_none() && rounds.len() == 1 {
                report.notices.push(format!(
                    "{} has no combiner, so --combiner does nothing",
                    job.info().name
                ));
            }
            if self.options.read.skip_bad && round == 0 && self.flags(index).is_some() {
                report.notices.push(
                    "a Streaming program fails as a whole, so --skip-bad does nothing".into(),
                );
            }
            let info = job.info().clone();
            let mut parts = self.parts(round);
            let settings = self.settings(index, &info, &input)?;
            let mut write = |part, text: &[u8]| {
                if round + 1 == rounds.len() {
                    sink(info.part_name(part), text)
                } else {
                    parts.append(info.part_name(part), text)
                }
            };
            let budget = Budget::new(self.machine.max_memory);
            let summary = Execution::new(Arc::clone(&job), input, settings, run_handle, &budget)?
                .run_to(&mut write)?;
            _earlier_job = Some(job);
            report.notices.extend(info.empty_notice(&summary.counters).map(String::from));
            report.rounds.push(summary);
            input = parts.into_input(info.written());
        }
        Ok(report)
    }

    /// Runs every round and keeps it. A round that fails is the last.
    pub fn run_recorded(&self, run_handle: &RunHandle) -> Result<Vec<Trace>> {
        self.options.check_limits()?;
        let mut traces: Vec<Trace> = Vec::new();
        // Every round stays in memory, so all draw on one budget.
        let budget = Budget::new(self.machine.max_memory);
        for (round, index) in self.rounds().into_iter().enumerate() {
            let mut input = match traces.last() {
                Some(earlier) if earlier.failure().is_some() => break,
                Some(earlier) => {
                    budget.charge(earlier.index_bytes())?;
                    self.output_of(round - 1, earlier)?
                }
                None => self.input.clone(),
            };
            let job = self.build(round, index, &mut input, run_handle)?;
            let settings = self.settings(index, job.info(), &input)?;
            let execution = Execution::new(job, input, settings, run_handle, &budget)?;
            traces.push(Trace::record(execution, run_handle)?);
        }
        Ok(traces)
    }

    /// Each job, ready to run. Later jobs have no input yet, and are built for an empty one.
    pub fn built_jobs(&self, run_handle: &RunHandle) -> Result<Vec<Arc<dyn Job>>> {
        let input = |index| {
            if index == 0 {
                self.input.clone()
            } else {
                self.parts(0).into_input(Written::default())
            }
        };
        (0..self.jobs.len())
            .map(|index| self.build(index, index, &mut input(index), run_handle))
            .collect()
    }

    /// The reducers of one of the jobs, unless boundaries say otherwise.
    pub fn reducers(&self, index: usize) -> usize {
        self.options
            .reducers
            .or(self.flags(index).and_then(|flags| flags.reducers))
            .unwrap_or(1)
            .max(1)
    }

    /// A job's name. That of a Streaming job has its programs, so that those of a chain differ.
    pub fn job_title(&self, index: usize) -> String {
        match self.flags(index) {
            Some(flags) => format!(
                "streaming {}",
                crate::text::list(flags.mapper.iter().chain(&flags.reducer))
            ),
            None => self.jobs[index].name().into(),
        }
    }

    pub fn is_streaming(&self) -> bool {
        self.jobs.iter().any(|job| matches!(job, JobSpec::Streaming(_)))
    }

    fn build(
        &self,
        round: usize,
        index: usize,
        input: &mut Input,
        run_handle: &RunHandle,
    ) -> Result<Arc<dyn Job>> {
        let read = &self.read_options(round);
        if read.header && !self.jobs[index].takes("--separator") {
            input.skip_first_lines();
        }
        let columns = &self.options.columns;
        let side_files = &self.side_files;
        let python = self.machine.python.as_deref();
        // Most bundled jobs open no file, and need no copies.
        let opens_nothing = |bundled: &samples::Bundled| {
            bundled.spec() == self.jobs[index]
                && bundled.datasets.iter().all(|sample| sample.side_files.is_empty())
        };
        let with_launch_folder =
            !self.options.shipped_only && !samples::catalog().iter().any(opens_nothing);
        self.jobs[index].build(
            input,
            &Setup { columns, read, side_files, with_launch_folder, python, run_handle },
        )
    }

    /// A header belongs to the user's files. A separator is for the first job that reads tables,
    /// and numbers keep their decimal mark from round to round.
    fn read_options(&self, round: usize) -> ReadOptions {
        let given = self.options.read.clone();
        if round == 0 {
            given
        } else if self.jobs[0].takes("--separator") {
            ReadOptions { decimal: given.decimal, ..ReadOptions::default() }
        } else {
            ReadOptions { header: false, no_header: false, ..given }
        }
    }

    /// The flags of a Streaming job.
    pub fn flags(&self, index: usize) -> Option<Flags> {
        if let JobSpec::Streaming(flags) = &self.jobs[index] {
            Flags::parse(flags).ok()
        } else {
            None
        }
    }

    fn settings(&self, index: usize, info: &JobInfo, input: &Input) -> Result<Settings> {
        let options = &self.options;
        let flags = self.flags(index);
        let partitioner = options
            .rule()
            .filter(|_| index == self.partitioned)
            .unwrap_or(info.partitioner.clone());
        let reducers = match &partitioner {
            crate::engine::PartitionStrategy::Given(boundaries) => boundaries.len() + 1,
            _ => self.reducers(index),
        };
        Options { reducers: Some(reducers), ..Options::default() }.check_limits()?;
        let hadoop_split = flags.as_ref().map(|flags| streaming_split(flags, input)).transpose()?;
        // Naming a Streaming combiner is what turns it on.
        let combines = options.combiner || flags.is_some();
        Ok(Settings {
            reducers,
            split_size: options.split().or(hadoop_split).unwrap_or(SplitSize::Default),
            combiner_passes: if info.combiner.is_some() {
                options.combiner_passes.unwrap_or(combines.into())
            } else {
                0
            },
            partitioner,
            value_order: options.value_order.unwrap_or_default(),
            skip_bad: options.read.skip_bad,
            attempt: options.attempt.unwrap_or(0),
        })
    }

    fn parts(&self, round: usize) -> Parts {
        Parts { round, files: Vec::new(), budget: Budget::new(self.machine.max_memory) }
    }

    fn output_of(&self, round: usize, trace: &Trace) -> Result<Input> {
        let mut parts = self.parts(round);
        for part in 0..trace.parts() {
            let name = trace.info().part_name(part);
            parts.append(name.clone(), b"")?;
            let rows = (0..trace.rows(part)).map(|row| trace.row_bytes(part, row));
            for mut line in trace.header(part).map(<[u8]>::to_vec).into_iter().chain(rows) {
                line.push(b'\n');
                parts.append(name.clone(), &line)?;
            }
        }
        Ok(parts.into_input(trace.info().written()))
    }

    /// Refuses an option about tables that none of the jobs would use.
    pub fn check_options_apply(&self) -> Result<()> {
        self.options.check_limits()?;
        for name in self.options.given().keys().map(|name| format!("--{}", name.replace('_', "-")))
        {
            let for_tables_only = JobSpec::is_table_option(&name) && name != "--header";
            if for_tables_only && !self.jobs.iter().any(|job| job.takes(&name)) {
                bail!("{name} would do nothing for {}. Leave it out", self.jobs[0].name());
            }
        }
        Ok(())
    }
}

/// The split size of Hadoop's local mode: a file is one split up to the block size, unless the
/// command asks for more maps.
fn streaming_split(flags: &Flags, input: &Input) -> Result<SplitSize> {
    let maps = flags.number("mapreduce.job.maps")?.unwrap_or(1).max(1);
    let least = flags.number("mapreduce.input.fileinputformat.split.minsize")?.unwrap_or(1);
    let block = flags.number("fs.local.block.size")?.unwrap_or(BLOCK_BYTES);
    Ok(SplitSize::Bytes((input.bytes() / maps).min(block).max(least)))
}

/// What was skipped or guessed in each file.
pub fn notices(input: &Input) -> impl Iterator<Item = String> {
    input
        .files
        .iter()
        .filter_map(|file| Some(format!("{}: {}", file.name, file.layout.as_ref()?.notice()?)))
}

/// One round's part files, on their way to the next round.
struct Parts {
    round: usize,
    files: Vec<(String, Vec<u8>)>,
    budget: Budget,
}

impl Parts {
    fn append(&mut self, name: String, text: &[u8]) -> Result<()> {
        self.budget.charge(text.len())?;
        match self.files.last_mut() {
            Some((last, all)) if *last == name => all.extend_from_slice(text),
            _ => self.files.push((name, text.into())),
        }
        Ok(())
    }

    fn into_input(self, written: Written) -> Input {
        let in_round = |(name, text)| (format!("round-{}/{name}", self.round + 1), text);
        Input::from_parts(self.files.into_iter().map(in_round).collect(), written)
    }
}
