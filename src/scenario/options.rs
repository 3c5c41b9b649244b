//! The options of every command that takes a job. Saved runs and lessons use the same names.

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::engine::{PartitionStrategy, ValueOrder};
use crate::input::{ReadOptions, SplitSize};
use crate::jobs::Columns;
use crate::limits;
use crate::text::thousands;

#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "How the job runs")]
#[serde(default)]
pub struct Options {
    /// How many reducers [default: 1 for run; elsewhere the sample's own setting, or 3]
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
    /// How keys are given to reducers [default: range for sort, hash or its own for other jobs]
    #[arg(long, value_name = "RULE", ignore_case = true, conflicts_with = "boundaries")]
    pub partitioner: Option<PartitionerName>,
    /// Partition at these keys. They set the number of reducers
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    pub boundaries: Vec<String>,
    /// The order of the values in a group. Hadoop promises none [default: input]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    pub value_order: Option<ValueOrder>,
    /// Run the job named last this many times, each on the output of the one before
    #[arg(long, value_name = "N")]
    pub rounds: Option<usize>,
    /// Run as another attempt on a cluster would: Python hashes its strings differently
    #[arg(long, value_name = "N")]
    pub attempt: Option<u32>,
    /// Give tasks only the files that -files or --file ships, as a cluster does
    #[arg(long)]
    pub shipped_only: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: Columns,
    #[command(flatten)]
    #[serde(flatten)]
    pub read: ReadOptions,
}

/// What belongs to this computer, and so is never saved.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "This computer")]
pub struct Machine {
    /// How many threads. No result depends on it [default: one per core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=limits::THREADS as i64))]
    pub threads: Option<u16>,
    /// The most memory for input and pairs, such as 500M or 8G [default: a quarter of the machine's]
    #[arg(long, value_name = "BYTES", value_parser = parse_size)]
    pub max_memory: Option<u64>,
    /// The Python that runs .py jobs [default: python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<String>,
    /// Set by `run`, which is soon done with its input.
    #[arg(skip)]
    pub maps_files: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartitionerName {
    Hash,
    Range,
    Sample,
}

fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.to_lowercase();
    let amount = lower.trim_end_matches(char::is_alphabetic);
    let unit = ["", "k", "m", "g", "t"]
        .iter()
        .position(|unit| *unit == lower[amount.len()..].trim_end_matches(['i', 'b']));
    match (amount.trim().parse::<f64>(), unit) {
        (Ok(amount), Some(unit)) if amount * 1024f64.powi(unit as i32) >= 1.0 => {
            Ok((amount * 1024f64.powi(unit as i32)) as u64)
        }
        _ => Err("give a size of at least one byte, such as 4096, 64K, 500M or 2G".into()),
    }
}

impl Options {
    pub fn check_limits(&self) -> Result<()> {
        let counts = [
            ("reducers", self.reducers, 1, limits::REDUCERS),
            ("boundaries", Some(self.boundaries.len()), 0, limits::REDUCERS - 1),
            ("mappers", self.mappers, 1, limits::MAPPERS),
            ("rounds", self.rounds, 1, limits::ROUNDS),
            ("combiner-passes", self.combiner_passes, 0, 10),
        ];
        for (name, count, least, most) in counts {
            if let Some(count) = count.filter(|count| !(least..=most).contains(count)) {
                bail!(
                    "--{name} {} is out of range: the least is {least}, and the limit is {}",
                    thousands(count),
                    thousands(most)
                );
            }
        }
        Ok(())
    }

    pub fn passes(&self) -> usize {
        self.combiner_passes.unwrap_or(self.combiner.into())
    }

    pub fn split(&self) -> Option<SplitSize> {
        let bytes = self
            .split_size
            .map(|bytes| SplitSize::Bytes(usize::try_from(bytes).unwrap_or(usize::MAX)));
        bytes.or(self.mappers.map(SplitSize::Mappers))
    }

    pub fn rule(&self) -> Option<PartitionStrategy> {
        let named = self.partitioner.map(|name| match name {
            PartitionerName::Hash => PartitionStrategy::Hash,
            PartitionerName::Range => PartitionStrategy::Range,
            PartitionerName::Sample => PartitionStrategy::Sample,
        });
        (!self.boundaries.is_empty())
            .then(|| PartitionStrategy::Given(self.boundaries.clone()))
            .or(named)
    }

    pub fn set_rule(&mut self, rule: PartitionStrategy) {
        (self.partitioner, self.boundaries) = match rule {
            PartitionStrategy::Hash => (Some(PartitionerName::Hash), Vec::new()),
            PartitionStrategy::Range => (Some(PartitionerName::Range), Vec::new()),
            PartitionStrategy::Sample => (Some(PartitionerName::Sample), Vec::new()),
            PartitionStrategy::Given(boundaries) => (None, boundaries),
            PartitionStrategy::Own => (None, Vec::new()),
        };
    }

    fn to_map(&self) -> Map<String, Value> {
        if let Ok(Value::Object(map)) = serde_json::to_value(self) { map } else { Map::new() }
    }

    /// The options that are set, by name.
    pub fn given(&self) -> Map<String, Value> {
        let unset = Self::default().to_map();
        self.to_map().into_iter().filter(|(name, value)| unset.get(name) != Some(value)).collect()
    }

    /// These options with some replaced. One also replaces its rival, as `mappers` does `split_size`.
    /// All options that come from a file pass through here, and so meet the limits.
    pub fn with(&self, changes: &Map<String, Value>) -> Result<Self> {
        let mut all = self.given();
        let known = self.to_map();
        let rivals = [
            ["mappers", "split_size"],
            ["partitioner", "boundaries"],
            ["combiner", "combiner_passes"],
            ["header", "no_header"],
        ];
        for name in changes.keys() {
            if !known.contains_key(name) {
                bail!("there is no option {name}");
            }
            rivals
                .iter()
                .filter(|pair| pair.contains(&name.as_str()))
                .flatten()
                .for_each(|rival| drop(all.shift_remove(*rival)));
        }
        all.extend(changes.clone());
        let options: Self = serde_json::from_value(all.into())?;
        options.check_limits()?;
        Ok(options)
    }

    /// The options as they would be typed.
    pub fn to_arguments(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        let typed = |(name, value): (String, Value)| {
            let flag = format!("--{}", name.replace('_', "-"));
            let value = match value {
                Value::Bool(_) => return vec![flag],
                Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
                other => text(&other),
            };
            if value.starts_with('-') { vec![format!("{flag}={value}")] } else { vec![flag, value] }
        };
        self.given().into_iter().flat_map(typed).collect()
    }
}
