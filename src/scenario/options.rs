//! The options of every command that takes a job. Saved runs and lessons use the same names.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::ClusterOptions;
use crate::cluster;
use crate::engine::{PartitionStrategy, ValueOrder, typed};
use crate::input::{ReadOptions, SplitSize};
use crate::jobs::{Columns, PartitionerName};
use crate::limits;
use crate::text::thousands;

const ROUNDS_UNDER_UNTIL: usize = 100;
const MOST_COMBINER_PASSES: usize = 10;

/// Options that set the same thing in two ways, so that setting one clears the other.
const ALTERNATIVES: [[&str; 2]; 5] = [
    ["mappers", "split_size"],
    ["partitioner", "boundaries"],
    ["combiner", "combiner_passes"],
    ["header", "no_header"],
    ["quotes", "no_quotes"],
];

#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "How the job runs")]
#[serde(default)]
pub struct Options {
    /// How many reducers [default: the job's own; else 1 for run, and elsewhere the sample's own
    /// setting, or 3]
    #[arg(short, long, value_name = "N")]
    pub reducers: Option<usize>,
    /// How many mappers, as nearly as the files allow
    #[arg(short, long, value_name = "N", conflicts_with = "split_size")]
    pub mappers: Option<usize>,
    /// The size of a split, such as 64 or 4M [default: an eighth of the input, from 1M to 32M]
    #[arg(long, value_name = "BYTES", value_parser = parse_size)]
    pub split_size: Option<u64>,
    /// Use the job's combiner
    #[arg(long)]
    pub combiner: bool,
    /// Run the combiner this many times, as Hadoop may
    #[arg(long, value_name = "N")]
    pub combiner_passes: Option<usize>,
    /// How keys are given to reducers [default: range for sort, sample for sort --text, hash or its
    /// own for other jobs]
    #[arg(long, value_name = "RULE", ignore_case = true, conflicts_with = "boundaries")]
    pub partitioner: Option<PartitionerName>,
    /// Partition at these keys, typed as `partitions` prints them. They set the number of reducers
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub boundaries: Vec<String>,
    /// The order of the values in a group. Hadoop promises none [default: input]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    pub value_order: Option<ValueOrder>,
    /// Run the job named last this many times, each on the output of the one before. With
    /// --until, this is the limit [default: 1, or 100 with --until]
    #[arg(long, value_name = "N")]
    pub rounds: Option<usize>,
    /// Repeat the job named last until this counter stays 0 or, with `unchanged`, until its
    /// output does not change
    #[arg(long, value_name = "COUNTER")]
    pub until: Option<String>,
    /// Give every round the same input, and the last round's output as this side file. The file
    /// itself is never written
    #[arg(long, value_name = "FILE")]
    pub feed: Option<String>,
    /// Run as another attempt on a cluster would: Python hashes its strings differently
    #[arg(long, value_name = "N")]
    pub attempt: Option<u32>,
    /// Run every mapper twice, as after a worker's death: even reducers read its first attempt,
    /// and odd ones its second
    #[arg(long)]
    pub retry: bool,
    /// Give tasks only the files that -files or --file ships, as a cluster does
    #[arg(long)]
    pub shipped_only: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: Columns,
    #[command(flatten)]
    #[serde(flatten)]
    pub read: ReadOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub cluster: ClusterOptions,
}

/// What belongs to this computer, and so is never saved.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "This computer")]
pub struct Machine {
    /// How many threads. No result depends on it [default: one per core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=limits::THREADS as i64))]
    pub threads: Option<u16>,
    /// The most memory for input and pairs, such as 500M or 8G [default: a quarter of the
    /// machine's]
    #[arg(long, value_name = "BYTES", value_parser = parse_size)]
    pub max_memory: Option<u64>,
    /// The Python that runs .py jobs [default: python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<String>,
    /// Set by `run`, which is soon done with its input.
    #[arg(skip)]
    pub maps_files: bool,
    /// Set by `check`, which follows no row to its sources.
    #[arg(skip)]
    pub skips_sources: bool,
}

/// A number of bytes, with or without a unit such as `K`, `MB` or `GiB`.
fn parse_size(text: &str) -> Result<u64, String> {
    const UNITS: [&str; 5] = ["", "k", "m", "g", "t"];
    let text = text.to_lowercase();
    let amount = text.trim_end_matches(char::is_alphabetic);
    let unit = text[amount.len()..].trim_end_matches(['i', 'b']);
    if let Ok(amount) = amount.trim().parse::<f64>()
        && let Some(power) = UNITS.iter().position(|known| *known == unit)
    {
        let bytes = amount * 1024f64.powi(power as i32);
        if bytes >= 1.0 {
            return Ok(bytes as u64);
        }
    }
    Err("give a size of at least one byte, such as 4096, 64K, 500M or 2G".into())
}

/// The flag for an option's name in a saved file: `split_size` is `--split-size`.
pub(super) fn flag_of(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

fn check_range(name: &str, count: Option<usize>, range: RangeInclusive<usize>) -> Result<()> {
    if let Some(count) = count
        && !range.contains(&count)
    {
        bail!(
            "--{name} {} is out of range: the least is {}, and the limit is {}",
            thousands(count),
            range.start(),
            thousands(*range.end())
        );
    }
    Ok(())
}

impl Options {
    pub fn check_limits(&self) -> Result<()> {
        check_range("reducers", self.reducers, 1..=limits::REDUCERS)?;
        check_range("boundaries", Some(self.boundaries.len()), 0..=limits::REDUCERS - 1)?;
        check_range("mappers", self.mappers, 1..=limits::MAPPERS)?;
        check_range("workers", self.cluster.workers, 1..=limits::WORKERS)?;
        check_range("rounds", self.rounds, 1..=limits::ROUNDS)?;
        check_range("combiner-passes", self.combiner_passes, 0..=MOST_COMBINER_PASSES)
    }

    /// How many times the repeated job may run.
    pub fn most_turns(&self) -> usize {
        self.rounds.unwrap_or(if self.until.is_some() { ROUNDS_UNDER_UNTIL } else { 1 })
    }

    pub fn split(&self) -> Option<SplitSize> {
        match self.split_size {
            Some(bytes) => Some(SplitSize::Bytes(usize::try_from(bytes).unwrap_or(usize::MAX))),
            None => self.mappers.map(SplitSize::Mappers),
        }
    }

    pub fn set_split(&mut self, size: SplitSize) {
        self.mappers = None;
        self.split_size = None;
        match size {
            SplitSize::Mappers(mappers) => self.mappers = Some(mappers),
            SplitSize::Bytes(bytes) => self.split_size = Some(bytes as u64),
            SplitSize::Default => {}
        }
    }

    /// `None` leaves the choice to the job.
    pub fn partition_strategy(&self) -> Option<PartitionStrategy> {
        if self.boundaries.is_empty() {
            self.partitioner.map(PartitionerName::strategy)
        } else {
            Some(PartitionStrategy::Given(self.boundaries.clone()))
        }
    }

    pub fn set_partition_strategy(&mut self, strategy: PartitionStrategy) {
        self.partitioner = PartitionerName::of(&strategy);
        self.boundaries = match strategy {
            PartitionStrategy::Given(boundaries) => boundaries,
            _ => Vec::new(),
        };
    }

    pub fn cluster_setup(&self) -> cluster::Setup {
        self.cluster.setup()
    }

    pub fn set_cluster_setup(&mut self, setup: &cluster::Setup) {
        self.cluster = ClusterOptions::of(setup);
    }

    /// Whether a job runs the same under both. The simulated cluster does not change a run.
    pub fn runs_like(&self, other: &Self) -> bool {
        *self == Self { cluster: self.cluster.clone(), ..other.clone() }
    }

    fn to_map(&self) -> Map<String, Value> {
        if let Ok(Value::Object(map)) = serde_json::to_value(self) { map } else { Map::new() }
    }

    /// The options that are set, by name.
    pub fn given(&self) -> Map<String, Value> {
        let unset = Self::default().to_map();
        self.to_map().into_iter().filter(|(name, value)| unset.get(name) != Some(value)).collect()
    }

    /// These options with some replaced. All options that come from a file pass through here,
    /// and so meet the limits.
    pub fn with(&self, changes: &Map<String, Value>) -> Result<Self> {
        let mut all = self.given();
        let known = self.to_map();
        for name in changes.keys() {
            if !known.contains_key(name) {
                bail!("there is no option {name}");
            }
            if let Some([one, other]) = ALTERNATIVES.iter().find(|pair| pair.contains(&&name[..])) {
                all.shift_remove(*one);
                all.shift_remove(*other);
            }
        }
        all.extend(changes.clone());
        let options: Self = serde_json::from_value(all.into())?;
        options.check_limits()?;
        Ok(options)
    }

    /// The options as they would be typed.
    pub fn to_arguments(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        let mut arguments = Vec::new();
        for (name, value) in self.given() {
            let flag = flag_of(&name);
            let value = match value {
                Value::Bool(_) => {
                    arguments.push(flag);
                    continue;
                }
                Value::Array(items) => {
                    typed::join_list(&items.iter().map(text).collect::<Vec<_>>())
                }
                other => text(&other),
            };
            // On its own, a value that starts with a dash would be read as a flag.
            if value.starts_with('-') {
                arguments.push(format!("{flag}={value}"));
            } else {
                arguments.extend([flag, value]);
            }
        }
        arguments
    }
}
