//! How each job is set up: the user's options first, then the job's own defaults.

use anyhow::{Result, bail};

use super::{Options, RoundJob, Scenario, samples};
use crate::engine::{KeyKind, PartitionStrategy, Settings};
use crate::input::{Input, ReadOptions};
use crate::jobs::{Defaults, Driver, JobSpec, Setup, Step};
use crate::run_handle::RunHandle;

/// One task of each kind shows little, so all commands but `run` start with this many.
const DEMO_TASKS: usize = 3;
/// A larger input has that many splits anyway.
const DEMO_INPUT_BYTES: usize = DEMO_TASKS << 20;

impl Scenario {
    /// Sets several mappers and reducers, where neither the user nor the job has chosen.
    pub fn with_demo_defaults(mut self) -> Self {
        let defaults = self.jobs[0].defaults();
        if defaults.reducers.is_none() && self.first_driver().is_none() {
            self.options.reducers.get_or_insert(DEMO_TASKS);
        }
        let mappers_are_chosen = self.options.split().is_some() || defaults.fixes_mappers;
        if !mappers_are_chosen && self.input.bytes() < DEMO_INPUT_BYTES {
            self.options.mappers = Some(DEMO_TASKS);
        }
        self
    }

    /// The first of the jobs that submits jobs itself.
    pub fn first_driver(&self) -> Option<usize> {
        self.jobs.iter().position(|job| job.defaults().submits_jobs)
    }

    /// The reducers of a job that asks for `own` itself, unless boundaries say otherwise.
    pub fn reducers(&self, own: Option<usize>) -> usize {
        self.options.reducers.or(own).unwrap_or(1).max(1)
    }

    /// Whether the combiner of one of the jobs is on, if it has one.
    pub fn uses_combiner(&self, index: usize) -> bool {
        self.combiner_passes(&self.jobs[index].defaults()) > 0
    }

    pub fn set_combiner(&mut self, is_on: bool) {
        self.set_combiner_passes(usize::from(is_on));
    }

    /// Sets the fewest options that make every combiner run this many times.
    pub fn set_combiner_passes(&mut self, passes: usize) {
        self.options.combiner = passes == 1;
        self.options.combiner_passes = None;
        if self.jobs.iter().any(|job| self.combiner_passes(&job.defaults()) != passes) {
            self.options.combiner_passes = Some(passes);
        }
    }

    /// How many times a job's combiner runs, if it has one.
    fn combiner_passes(&self, defaults: &Defaults) -> usize {
        // A driver gives a job a combiner only in order to use it.
        let is_on = self.options.combiner || defaults.uses_combiner || defaults.submits_jobs;
        self.options.combiner_passes.unwrap_or(usize::from(is_on))
    }

    /// Refuses an option about tables that none of the jobs would use.
    pub fn check_options_apply(&self) -> Result<()> {
        self.options.check_limits()?;
        self.options.cluster_setup().check()?;
        let Options { feed, until, rounds, .. } = &self.options;
        if feed.is_some() && until.is_none() && rounds.is_none() {
            bail!("--feed is for a job that repeats. Add --until unchanged, or --rounds N");
        }
        for name in self.options.given().keys() {
            let flag = super::options::flag_of(name);
            let for_tables_only = JobSpec::is_table_option(&flag) && flag != "--header";
            if for_tables_only && !self.jobs.iter().any(|job| job.takes(&flag)) {
                bail!("{flag} would do nothing for {}. Leave it out", self.jobs[0].name());
            }
        }
        Ok(())
    }

    fn chosen_partitioner(&self, index: usize) -> Option<PartitionStrategy> {
        if index == self.partitioned { self.options.partition_strategy() } else { None }
    }

    /// Refuses a partitioner that none of the `rounds` of one driver could use.
    pub(super) fn check_partitioner_was_used(
        &self,
        index: usize,
        rounds: &[RoundJob],
    ) -> Result<()> {
        let Some(chosen) = self.chosen_partitioner(index) else { return Ok(()) };
        if rounds.iter().any(|round| suits(&chosen, &round.info.keys)) {
            return Ok(());
        }
        if chosen == PartitionStrategy::Range {
            bail!(
                "the range partitioner needs numbers as keys. Use --partitioner sample, or \
                 --boundaries"
            );
        }
        bail!("the boundaries must be keys of {}, in rising order", self.jobs[index].name())
    }

    pub(super) fn settings(&self, index: usize, step: &Step, input: &Input) -> Result<Settings> {
        let info = step.job.info();
        let defaults = &step.defaults;
        let options = &self.options;
        let job = &self.jobs[index];
        let partitioner = match self.chosen_partitioner(index) {
            // Earlier steps may have other keys.
            _ if !step.is_last => info.partitioner.clone(),
            // The jobs of one driver share the option, but not their type of key.
            Some(chosen) if !defaults.submits_jobs || suits(&chosen, &info.keys) => chosen,
            _ => info.partitioner.clone(),
        };
        let reducers = match &partitioner {
            PartitionStrategy::Given(boundaries) => boundaries.len() + 1,
            _ => self.reducers(defaults.reducers),
        };
        Options { reducers: Some(reducers), ..Options::default() }.check_limits()?;
        Ok(Settings {
            reducers,
            split_size: options.split().unwrap_or(job.split_size(input)?),
            combiner_passes: if info.combiner.is_some() {
                self.combiner_passes(defaults)
            } else {
                0
            },
            partitioner,
            value_order: options.value_order.unwrap_or_default(),
            skip_bad: options.read.skip_bad,
            attempt: options.attempt.unwrap_or(0),
            retry: options.retry && info.retry_may_matter(),
        })
    }

    pub(super) fn build_step(
        &self,
        turn: usize,
        index: usize,
        step: usize,
        input: &mut Input,
        run_handle: &RunHandle,
    ) -> Result<Step> {
        let job = &self.jobs[index];
        let build = |input: &mut Input, setup: &Setup| job.build_step(step, input, setup);
        self.with_setup(turn + step, job, input, run_handle, build)
    }

    /// Starts a job's own program, if it has one.
    pub(super) fn driver(
        &self,
        turn: usize,
        index: usize,
        input: &mut Input,
        run_handle: &RunHandle,
    ) -> Option<Result<Box<dyn Driver>>> {
        let job = &self.jobs[index];
        self.with_setup(turn, job, input, run_handle, |input, setup| job.driver(input, setup))
    }

    fn with_setup<T>(
        &self,
        turn: usize,
        job: &JobSpec,
        input: &mut Input,
        run_handle: &RunHandle,
        start: impl FnOnce(&mut Input, &Setup) -> T,
    ) -> T {
        let read = self.read_options(turn);
        if read.header && !reads_tables(job) {
            input.skip_first_lines();
        }
        let mut side_files = self.side_files.clone();
        if self.options.shipped_only {
            side_files.retain(|file| !self.unshipped.contains(file.name()));
        }
        let setup = Setup {
            needs_sources: !self.machine.skips_sources,
            columns: &self.options.columns,
            read: &read,
            side_files: &side_files,
            all_side_files: &self.side_files,
            with_launch_folder: !self.options.shipped_only && !samples::opens_no_file(job),
            python: self.machine.python.as_deref(),
            run_handle,
        };
        start(input, &setup)
    }

    /// A header belongs to the user's files. A separator is for the first job that reads tables,
    /// and numbers keep their decimal mark from round to round.
    fn read_options(&self, turn: usize) -> ReadOptions {
        let given = self.options.read.clone();
        if turn == 0 {
            given
        } else if reads_tables(&self.jobs[0]) {
            ReadOptions { decimal: given.decimal, ..ReadOptions::default() }
        } else {
            ReadOptions { header: false, no_header: false, ..given }
        }
    }
}

/// Whether a partitioner may work with such keys.
fn suits(partitioner: &PartitionStrategy, keys: &KeyKind) -> bool {
    match (partitioner, keys) {
        // Only the run shows what these are.
        (_, KeyKind::Any) => true,
        (PartitionStrategy::Range, _) => matches!(keys, KeyKind::Number),
        (PartitionStrategy::Given(texts), _) => {
            let parsed: Option<Vec<_>> = texts.iter().map(|text| keys.parse(text, None)).collect();
            parsed.is_some_and(|boundaries| boundaries.is_sorted_by(|low, high| low < high))
        }
        _ => true,
    }
}

fn reads_tables(job: &JobSpec) -> bool {
    job.takes("--separator")
}
