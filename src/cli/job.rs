//! The arguments that every command with a JOB shares, and how they become a scenario.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::ArgMatches;

use super::console::{self, Console};
use crate::cluster;
use crate::engine::typed;
use crate::input::Input;
use crate::jobs::{FlaggedFiles, FlaggedJob, JobFlags, JobSpec, SideFile};
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Options, Recording, Scenario, samples};
use crate::text::count;
use crate::trace::Trace;

/// Wrong usage, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Usage(pub anyhow::Error);

#[derive(Debug, Clone, clap::Args)]
pub struct JobArgs {
    /// A bundled job (see `mrlens list`), a .py file, Java (a .java file, a folder of sources or a
    /// .jar), or `streaming` with Hadoop Streaming's flags
    pub job: String,
    /// Files, folders, or - for standard input [default: the job's sample]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The arguments of an mrjob class, or of a Java program's main, as after `hadoop jar` [default
    /// for Java: a folder of the INPUTs, and an output path]
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<String>,
    /// The Java class whose main is run, if there are several or the jar names none
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Use this one of the job's samples
    #[arg(long, value_name = "NAME", conflicts_with = "inputs")]
    sample: Option<String>,
    /// Use only these lines, counted through all inputs end to end
    #[arg(long, value_name = "1,4-9", value_delimiter = ',', value_parser = parse_lines)]
    pub lines: Vec<RangeInclusive<usize>>,
    /// A side file that your job opens by its name
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// Run this job next, on the output lines of the one before
    #[arg(long, value_name = "JOB")]
    then: Vec<String>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub machine: Machine,
    /// Print Hadoop's counters on stderr
    #[arg(long)]
    pub counters: bool,
    #[arg(skip)]
    job_flags: JobFlags,
    /// Whether `--` was typed. Alone, it gives main no arguments at all.
    #[arg(skip)]
    has_dashes: bool,
    /// How many `--then` come before each of `--rounds`, `--until` and `--feed` that was given.
    #[arg(skip)]
    loop_positions: Vec<usize>,
}

/// A scenario whose files are yet to be read.
pub struct Plan {
    pub scenario: Scenario,
    /// `None` when the scenario holds a sample.
    paths: Option<Vec<PathBuf>>,
    lines: Vec<RangeInclusive<usize>>,
    /// The output folder that the job's own flags name.
    pub output: Option<PathBuf>,
}

fn parse_lines(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if 1 <= first && first <= last => Ok(first..=last),
        _ => Err("give lines from 1, and the smaller end of a range first, such as 2-5".into()),
    }
}

/// A job, as it is named on the command line.
fn spec(name: &str) -> Result<JobSpec> {
    if let Some(job) = FlaggedJob::parse_quoted(name)? {
        return Ok(job);
    }
    if let Some(bundled) = samples::typed(name) {
        return Ok(bundled.spec());
    }
    if let Some(job) = JobSpec::read(Path::new(name))? {
        return Ok(job);
    }
    if name.to_lowercase().ends_with(".json") {
        bail!("a saved file opens with: mrlens explore {name}");
    }
    let working_jobs = samples::catalog().iter().filter(|job| !job.broken);
    let names: Vec<&str> = working_jobs.map(|job| job.name.as_str()).collect();
    bail!(
        "there is no job {name}. Name a .py, .java or .jar file, a folder of Java sources, streaming, or one of: {}",
        names.join(", ")
    )
}

/// A flag before each value.
fn repeat_flag(flag: &str, values: &[String]) -> Vec<String> {
    values.iter().flat_map(|value| [flag.into(), value.clone()]).collect()
}

/// One round of a chain.
pub struct ChosenRound {
    pub trace: Trace,
    /// Counted from 1.
    pub number: usize,
    pub of: usize,
    /// The cluster to simulate it on.
    pub cluster: cluster::Setup,
}

impl JobArgs {
    /// Adds what clap cannot parse.
    pub fn complete(&mut self, job_flags: JobFlags, has_dashes: bool, matches: &ArgMatches) {
        let thens: Vec<usize> = matches.indices_of("then").into_iter().flatten().collect();
        self.loop_positions = ["rounds", "until", "feed"]
            .iter()
            .filter_map(|option| matches.index_of(option))
            .map(|option| thens.partition_point(|&then| then < option))
            .collect();
        self.job_flags = job_flags;
        self.has_dashes = has_dashes;
        self.options.boundaries =
            self.options.boundaries.iter().flat_map(|list| typed::split_list(list)).collect();
    }

    pub fn plan(&self) -> Result<Plan> {
        console::start_threads(&self.machine)?;
        let FlaggedJob { job, files } = self.first_job().map_err(Usage)?;
        let mut paths = files.input_paths()?;
        paths.extend_from_slice(&self.inputs);
        let mut jobs = vec![job];
        for name in &self.then {
            jobs.push(spec(name).map_err(Usage)?);
        }
        let driver = jobs.iter().position(|job| job.defaults().submits_jobs);
        if !jobs.iter().any(|job| job.takes_arguments()) {
            // No job has arguments of its own, so `--` only ends the options.
            paths.extend(self.arguments.iter().map(PathBuf::from));
        }
        // A main of the user's own may have its paths written into it.
        let has_sample = samples::catalog().iter().any(|bundled| bundled.spec() == jobs[0]);
        let main_names_input =
            driver == Some(0) && (self.has_dashes || !has_sample) && self.sample.is_none();
        let uses_sample = paths.is_empty() && !files.has_input() && !main_names_input;
        let scenario = self.scenario(jobs, uses_sample).map_err(Usage)?;
        if paths.is_empty() && main_names_input {
            paths = scenario.jobs[0].inputs_in_arguments();
        }
        Ok(Plan {
            scenario,
            paths: if uses_sample { None } else { Some(paths) },
            lines: self.lines.clone(),
            output: files.output,
        })
    }

    fn first_job(&self) -> Result<FlaggedJob> {
        let Some(flagged) = self.job_flags.parse(&self.job)? else {
            return Ok(FlaggedJob { job: spec(&self.job)?, files: FlaggedFiles::default() });
        };
        flagged.files.refuse_other_input(&self.inputs)?;
        Ok(flagged)
    }

    fn scenario(&self, jobs: Vec<JobSpec>, uses_sample: bool) -> Result<Scenario> {
        let mut scenario = if uses_sample {
            self.sample_of(&jobs[0])?
        } else {
            Scenario::new(jobs[0].clone(), Input::default())
        };
        scenario.jobs.extend(jobs.into_iter().skip(1));
        self.pass_arguments_to_main(&mut scenario)?;
        for file in &self.files {
            scenario.side_files.push(SideFile::parse(file)?);
        }
        self.set_up_loop(&mut scenario)?;
        scenario.options = scenario.options.with(&self.options.given())?;
        scenario.partitioned = self.then.len();
        scenario.machine = self.machine.clone();
        scenario.check_options_apply()?;
        self.check_boundaries_fit_reducers()?;
        Ok(scenario)
    }

    /// The job that a loop is for.
    fn repeated(&self) -> usize {
        self.loop_positions.first().copied().unwrap_or(0)
    }

    fn set_up_loop(&self, scenario: &mut Scenario) -> Result<()> {
        scenario.repeated = self.repeated();
        if self.loop_positions.iter().any(|&job| job != scenario.repeated) {
            bail!(
                "--rounds, --until and --feed are for one job. Put them together, after its name"
            );
        }
        // The user's way to end the loop replaces the whole of a sample's.
        if self.options.rounds.is_some() || self.options.until.is_some() {
            scenario.options.rounds = None;
            scenario.options.until = None;
        }
        match &self.options.feed {
            Some(typed) => scenario.add_fed_file(typed),
            None => Ok(()),
        }
    }

    /// `--main` and what follows `--` are for the first job of a chain that takes arguments.
    fn pass_arguments_to_main(&self, scenario: &mut Scenario) -> Result<()> {
        let taker = scenario.jobs.iter().position(|job| job.takes_arguments());
        let arguments = (self.has_dashes && taker.is_some()).then_some(&self.arguments[..]);
        if self.main.is_some() || arguments.is_some() {
            let job = &mut scenario.jobs[taker.unwrap_or(0)];
            *job = job.with_arguments(self.main.as_deref(), arguments)?;
        }
        Ok(())
    }

    fn sample_of(&self, job: &JobSpec) -> Result<Scenario> {
        let Some(bundled) = samples::catalog().iter().find(|bundled| bundled.spec() == *job) else {
            bail!("{} needs input: name files, a folder, or - for standard input", self.job)
        };
        Ok(bundled.scenario(bundled.dataset(self.sample.as_deref())?))
    }

    /// In a chain they may differ, since `--reducers` is for the earlier jobs too.
    fn check_boundaries_fit_reducers(&self) -> Result<()> {
        let made = self.options.boundaries.len() + 1;
        if let Some(reducers) = self.options.reducers
            && made > 1
            && reducers != made
            && self.then.is_empty()
        {
            bail!("these --boundaries make {made} reducers, not {reducers}. Leave out --reducers");
        }
        Ok(())
    }

    /// Reads the input and runs every round, for the commands that report on a finished run.
    pub fn record(&self, console: &Console) -> Result<Vec<Trace>> {
        self.record_plan(self.plan()?, console)
    }

    fn record_plan(&self, plan: Plan, console: &Console) -> Result<Vec<Trace>> {
        let scenario = plan.load(&console.run_handle)?.with_demo_defaults();
        console.catch_signals()?;
        let Recording { traces, notices } = scenario.record(&console.run_handle)?;
        console.finish();
        for notice in &notices {
            console::note(notice);
        }
        if self.counters {
            for (round, trace) in traces.iter().enumerate() {
                console::counters(trace.counters(), (traces.len() > 1).then_some(round));
            }
        }
        if let Some(message) = traces.last().and_then(Trace::loop_failure) {
            bail!("{message}");
        }
        Ok(traces)
    }

    /// One round, by default the last, or the error that stopped the job.
    pub fn record_round(&self, round: Option<usize>, console: &Console) -> Result<ChosenRound> {
        let plan = self.plan()?;
        let cluster = plan.scenario.options.cluster_setup();
        let mut traces = self.record_plan(plan, console)?;
        let of = traces.len();
        let number = round.unwrap_or(of);
        if let Some(failure) = traces.last().and_then(Trace::failure) {
            bail!(failure.fault.clone());
        }
        if !(1..=of).contains(&number) {
            bail!(
                "there is no round {number}: this job has {}, counted from 1",
                count(of, "round")
            );
        }
        Ok(ChosenRound { trace: traces.swap_remove(number - 1), number, of, cluster })
    }

    /// The same job and input, as they would be typed with other options and `more_flags`.
    pub fn to_arguments(&self, options: &Options, more_flags: Vec<String>) -> Vec<String> {
        let mut words = vec![self.job.clone()];
        words.extend(self.inputs.iter().map(|path| path.display().to_string()));
        words.extend(self.job_flags.without_output());
        words.extend(repeat_flag("--main", self.main.as_slice()));
        words.extend(repeat_flag("--sample", self.sample.as_slice()));
        words.extend(repeat_flag("--file", &self.files));
        words.extend(repeat_flag("--python", self.machine.python.as_slice()));
        // `--rounds` is for the job that is named just before it.
        let (before_rounds, after_rounds) = self.then.split_at(self.repeated());
        words.extend(repeat_flag("--then", before_rounds));
        // A sample's fed file comes with the sample, and is not on disk.
        let options = Options { feed: self.options.feed.clone(), ..options.clone() };
        words.extend(options.to_arguments());
        words.extend(repeat_flag("--then", after_rounds));
        words.extend(more_flags);
        if self.has_dashes {
            words.push("--".into());
            words.extend_from_slice(&self.arguments);
        }
        words
    }
}

impl Plan {
    pub fn reads_stdin(&self) -> bool {
        self.paths.iter().flatten().any(|path| path == Path::new("-"))
    }

    pub fn load(mut self, run_handle: &RunHandle) -> Result<Scenario> {
        if let Some(paths) = &self.paths {
            let input = self.scenario.load(paths, run_handle)?;
            self.scenario.set_input(input);
        }
        if !self.lines.is_empty() {
            self.scenario.input = self
                .scenario
                .input
                .only_lines(|line| self.lines.iter().any(|lines| lines.contains(&line)));
        }
        Ok(self.scenario)
    }
}
