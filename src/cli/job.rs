//! The arguments that every command with a JOB shares, and how they become a scenario.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ArgMatches;

use super::console::{self, Console};
use crate::input::Input;
use crate::jobs::streaming::{self, Flags};
use crate::jobs::{JobSpec, Script, SideFile};
use crate::run_handle::RunHandle;
use crate::scenario::{Machine, Options, Scenario, notices, samples};
use crate::trace::Trace;

/// Wrong usage, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Usage(pub anyhow::Error);

#[derive(Debug, Clone, clap::Args)]
pub struct JobArgs {
    /// A bundled job (see `mrlens list`), a .py file, or `streaming` with Hadoop Streaming's flags
    pub job: String,
    /// Files, folders, or - for standard input [default: the job's sample]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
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
    /// Hadoop Streaming's own flags.
    #[arg(skip)]
    hadoop: Vec<String>,
    /// How many `--then` come before `--rounds`.
    #[arg(skip)]
    repeated: usize,
}

/// A scenario whose files are yet to be read.
pub struct Plan {
    pub scenario: Scenario,
    /// `None` when the scenario holds a sample.
    paths: Option<Vec<PathBuf>>,
    lines: Vec<RangeInclusive<usize>>,
    /// Streaming's `-output`.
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
    if let Some(flags) = name.strip_prefix("streaming ") {
        let flags = Flags::parse(
            &shlex::split(flags).with_context(|| format!("a quote is not closed in: {name}"))?,
        )?;
        if !flags.inputs.is_empty() || flags.output.is_some() {
            bail!("a job after --then reads the one before it, so it takes no -input or -output");
        }
        return Ok(JobSpec::Streaming(flags.rest));
    }
    let plain = name.to_lowercase().replace(['-', '_'], "");
    match samples::catalog().iter().find(|job| job.name.replace('-', "") == plain) {
        Some(bundled) => Ok(bundled.spec()),
        None if plain.ends_with(".py") => Ok(JobSpec::Python(Script::read(name.into())?)),
        None if plain.ends_with(".json") => bail!("a saved file opens with: mrlens explore {name}"),
        None => {
            let names: Vec<&str> = samples::catalog()
                .iter()
                .filter(|job| !job.broken)
                .map(|job| job.name.as_str())
                .collect();
            bail!(
                "there is no job {name}. Name a .py file, streaming, or one of: {}",
                names.join(", ")
            )
        }
    }
}

impl JobArgs {
    /// Adds what clap cannot parse.
    pub fn complete(&mut self, hadoop: Vec<String>, matches: &ArgMatches) {
        let rounds = matches.index_of("rounds").unwrap_or(0);
        self.repeated =
            matches.indices_of("then").into_iter().flatten().filter(|&then| then < rounds).count();
        self.hadoop = hadoop;
    }

    pub fn plan(&self) -> Result<Plan> {
        console::start_threads(&self.machine)?;
        let (scenario, flags) = self.validate().map_err(Usage)?;
        let mut paths = streaming::expand(&flags.inputs)?;
        paths.extend(self.inputs.iter().cloned());
        let paths = scenario.input.files.is_empty().then_some(paths);
        Ok(Plan {
            scenario,
            paths,
            lines: self.lines.clone(),
            output: flags.output.map(PathBuf::from),
        })
    }

    fn validate(&self) -> Result<(Scenario, Flags)> {
        let flags = match (self.job.as_str(), self.hadoop.first()) {
            ("streaming", _) => Flags::parse(&self.hadoop)?,
            (_, Some(flag)) => {
                bail!(
                    "{flag} is a flag of the job `streaming`. After --then, put that job and its flags in quotes"
                )
            }
            _ => Flags::default(),
        };
        if let (Some(stray), false) = (self.inputs.first(), flags.inputs.is_empty()) {
            bail!(
                "{} belongs to no flag. Separate -files with commas and no spaces, and put a command with arguments in quotes",
                stray.display()
            );
        }
        let job = if self.job == "streaming" {
            JobSpec::Streaming(flags.rest.clone())
        } else {
            spec(&self.job)?
        };
        let bundled = samples::catalog().iter().find(|bundled| bundled.spec() == job);
        let mut scenario = match (bundled, self.inputs.is_empty() && flags.inputs.is_empty()) {
            (Some(bundled), true) => bundled.scenario(bundled.dataset(self.sample.as_deref())?),
            (None, true) => {
                bail!("{} needs input: name files, a folder, or - for standard input", self.job)
            }
            (_, false) => Scenario::new(job, Input::default()),
        };
        scenario.jobs.extend(self.then.iter().map(|name| spec(name)).collect::<Result<Vec<_>>>()?);
        scenario.side_files.extend(
            self.files.iter().map(|file| SideFile::parse(file)).collect::<Result<Vec<_>>>()?,
        );
        scenario.options = scenario.options.with(&self.options.given())?;
        scenario.repeated = self.repeated;
        scenario.partitioned = self.then.len();
        scenario.machine = self.machine.clone();
        scenario.check_options_apply()?;
        let made = self.options.boundaries.len() + 1;
        if let Some(reducers) = self
            .options
            .reducers
            .filter(|&reducers| made > 1 && reducers != made && self.then.is_empty())
        {
            bail!("these --boundaries make {made} reducers, not {reducers}. Leave out --reducers");
        }
        Ok((scenario, flags))
    }

    /// Reads the input and runs every round, for the commands that report on a finished run.
    pub fn record(&self, console: &Console) -> Result<Vec<Trace>> {
        let scenario = self.plan()?.load(&console.run_handle)?.with_demo_defaults();
        console.catch_signals()?;
        let traces = scenario.run_recorded(&console.run_handle)?;
        console.hide_progress();
        for (round, trace) in traces.iter().enumerate() {
            notices(trace.input()).for_each(|notice| console::note(&notice));
            if traces[..round].iter().all(|earlier| earlier.info().notices != trace.info().notices)
            {
                trace.info().notices.iter().for_each(|notice| console::note(notice));
            }
            if self.counters {
                console::counters(trace.counters(), (traces.len() > 1).then_some(round));
            }
        }
        Ok(traces)
    }

    /// The last round, or the error that stopped the job.
    pub fn record_last(&self, console: &Console) -> Result<Trace> {
        let trace = self.record(console)?.pop().context("there is no round to show")?;
        match trace.failure() {
            Some(failure) => bail!(failure.fault.clone()),
            None => Ok(trace),
        }
    }

    /// The same job and input, as they would be typed with other options.
    pub fn to_arguments(&self, options: &Options) -> Vec<String> {
        let mut words = vec![self.job.clone()];
        words.extend(self.inputs.iter().map(|path| path.display().to_string()));
        let output =
            self.hadoop.iter().position(|flag| flag == "-output").map_or(0..0, |at| at..at + 2);
        words.extend(
            self.hadoop
                .iter()
                .enumerate()
                .filter(|(at, _)| !output.contains(at))
                .map(|(_, word)| word.clone()),
        );
        let each = |flag: &str, values: &[String]| {
            values.iter().flat_map(|value| [flag.into(), value.clone()]).collect::<Vec<String>>()
        };
        words.extend(each("--sample", self.sample.as_slice()));
        words.extend(each("--file", &self.files));
        words.extend(each("--python", self.machine.python.as_slice()));
        let (before_rounds, after_rounds) = self.then.split_at(self.repeated);
        [words, each("--then", before_rounds), options.to_arguments(), each("--then", after_rounds)]
            .concat()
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
