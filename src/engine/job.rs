//! What the engine asks of a job.

use anyhow::{Result, bail};

use super::{Batch, Counters, Emitter, Group, KeyKind, MapTask, Pair, Rows, Rule, Task};
use crate::input::{RowFormat, Written};
use crate::text::glimpse;

/// The engine hands a job whole tasks, so a job may run each one in a child process.
pub trait Job: Send + Sync {
    fn shape(&self) -> &Shape;

    fn map(&self, task: &MapTask, out: &mut Emitter) -> Result<()>;

    /// For [`Combiner::Task`]: the groups that one mapper holds for one reducer.
    fn combine(&self, _task: &Task, _groups: Batch, _out: &mut Emitter) -> Result<()> {
        bail!("{} has no combiner", self.shape().name)
    }

    fn reduce(&self, task: &Task, groups: Batch, out: &mut Rows) -> Result<()>;

    /// Where [`Shape::regroups`], neighbouring keys that agree on this share one reduce call.
    fn group_of<'a>(&self, pair: Pair<'a>) -> &'a [u8] {
        pair.key
    }

    /// A pair as a line of text, without its line end. A map-only job's output is made of these.
    fn line(&self, pair: Pair) -> Vec<u8> {
        [pair.key, pair.value].join(&b'\t')
    }

    /// Bytes that sort as the value does, for [`super::ValueOrder::Sorted`].
    fn value_rank(&self, value: &[u8]) -> Vec<u8> {
        value.to_vec()
    }

    /// The size of a value as the job emitted it.
    fn value_size(&self, value: &[u8]) -> usize {
        value.len()
    }

    fn story(&self) -> &dyn Story;
}

/// How a job speaks of its own data. Whatever it leaves out is told in general terms.
pub trait Story {
    fn show_value(&self, value: &[u8]) -> String {
        if value.is_empty() { "∅".into() } else { glimpse(value) }
    }

    /// The arithmetic by which the job's own partitioner places `key`.
    fn tell_partition(&self, _key: &[u8], _reducers: usize) -> Option<String> {
        None
    }

    /// A sentence in the job's own terms about a record that gave `pairs` pairs, `first` first.
    fn tell_map(&self, _record: &str, _first: Pair, _pairs: usize) -> Option<String> {
        None
    }

    /// A sentence about a group that gave `rows` rows, after `before` pairs in earlier partitions.
    fn tell_reduce(&self, _group: &Group, _rows: u64, _first_row: &str, _before: u64) -> Option<String> {
        None
    }
}

/// The facts about a job that do not need it to run.
#[derive(Clone, Default)]
pub struct Shape {
    pub name: String,
    /// What sets this run of the job apart from the usual, such as `left join`.
    pub variant: Option<String>,
    pub keys: KeyKind,
    /// The partitioner that is used unless the user picks another.
    pub partitioner: Rule,
    pub combiner: Option<Combiner>,
    pub map_only: bool,
    pub regroups: bool,
    pub tasks: Tasks,
    pub format: RowFormat,
    /// The first line of part 0.
    pub header: Option<Vec<u8>>,
    /// What to tell a user whose input gave no rows.
    pub when_empty: Option<String>,
    /// What users should know before they trust a run, such as a property that does nothing.
    pub notices: Vec<String>,
    pub source: Option<Source>,
    pub nouns: Nouns,
}

#[derive(Clone, Copy)]
pub enum Combiner {
    /// Folds two counts into one, as pairs are emitted.
    Fold(fn(u64, u64) -> u64),
    /// [`Job::combine`] runs on each mapper's sorted output.
    Task,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tasks {
    /// No state is kept between groups, so any group can be reduced alone, at any time.
    #[default]
    Native,
    /// A child process that says which record or group made each result, and may have code that
    /// runs at a task's end.
    Traced { map_final: bool, reduce_final: bool },
    /// A Hadoop Streaming program. Only a whole task's input and output can be seen.
    Streaming,
}

/// A job's code, for the code pane.
#[derive(Debug, Clone)]
pub struct Source {
    pub text: String,
    /// What opens the definition of its map, combine and reduce.
    pub functions: [&'static str; 3],
}

impl Source {
    /// The numbered lines of the function that `opening` starts, as far as they are indented.
    pub fn function(&self, opening: &str) -> Vec<(u32, &str)> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let mut lines = (1..).zip(self.text.lines()).skip_while(|(_, line)| !line.trim_start().starts_with(opening));
        let Some(first) = lines.next() else { return Vec::new() };
        let body =
            lines.filter(|(_, line)| !line.trim().is_empty()).take_while(|(_, line)| indent(line) > indent(first.1));
        [first].into_iter().chain(body).collect()
    }
}

/// The job's own words, as [`crate::text::count`] takes them.
#[derive(Debug, Clone)]
pub struct Nouns {
    pub key: &'static str,
    pub value: &'static str,
    /// For a join, what a value on each side is.
    pub sides: Option<[String; 2]>,
}

impl Default for Nouns {
    fn default() -> Self {
        Self { key: "key", value: "value", sides: None }
    }
}

impl Shape {
    /// What the next round needs to know to read this job's output.
    pub fn written(&self) -> Written {
        Written { format: self.format, header: self.header.is_some() }
    }

    pub fn empty_notice(&self, counters: &Counters) -> Option<&str> {
        self.when_empty.as_deref().filter(|_| counters.reduce_input > 0 && counters.reduce_output == 0)
    }

    /// Streaming uses Hadoop's old API, which names its files differently.
    pub fn part_name(&self, part: usize) -> String {
        match (self.tasks, self.map_only) {
            (Tasks::Streaming, _) => format!("part-{part:05}"),
            (_, true) => format!("part-m-{part:05}"),
            (_, false) => format!("part-r-{part:05}"),
        }
    }
}
