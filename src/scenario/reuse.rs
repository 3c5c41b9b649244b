//! Running one chain on one input in several ways, without repeating the rounds that stay the same.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;

use super::round::{FileSink, Round, RoundRunner, Summarizer};
use super::{Options, Scenario};
use crate::engine::{Counters, Settings, Summary, ValueOrder};
use crate::input::{Split, SplitSize};
use crate::run_handle::RunHandle;
use crate::trace::Trace;

/// Once this much output is kept, further rounds are only run.
const MOST_KEPT_BYTES: usize = 32 << 20;

/// The rounds that have run. They hold only for the jobs and the input that they ran with.
#[derive(Default)]
pub struct KnownRounds {
    rounds: Vec<KnownRound>,
    bytes: usize,
}

struct KnownRound {
    conditions: Conditions,
    parts: Vec<PartFile>,
    counters: Counters,
    busy_reducers: Option<usize>,
}

#[derive(Hash)]
struct PartFile {
    name: String,
    text: Vec<u8>,
}

/// All that a round's output may depend on. Settings and options are compared whole, so a new one
/// counts without being named here.
#[derive(PartialEq)]
struct Conditions {
    /// A hash of what every earlier round wrote and counted.
    history: u64,
    splits: Vec<Split>,
    settings: Settings,
    options: Options,
}

impl Conditions {
    fn of(round: &Round, options: &Options, history: u64) -> Result<Self> {
        let splits = round.input.splits(round.settings.split_size)?;
        // Two sizes may give the same splits.
        let mut settings = Settings { split_size: SplitSize::Default, ..round.settings.clone() };
        if round.job.info().map_only {
            settings.value_order = ValueOrder::Input;
        }
        // These reach a round only through its settings.
        let options = Options {
            reducers: None,
            mappers: None,
            split_size: None,
            combiner: false,
            combiner_passes: None,
            value_order: None,
            ..options.clone()
        };
        Ok(Self { history, splits, settings, options })
    }
}

/// A [`Summarizer`] that runs only the rounds that are not known. The others have no logs.
pub struct Reuser<'a> {
    pub summarizer: Summarizer<'a>,
    options: &'a Options,
    known: &'a mut KnownRounds,
    /// `None` after a round whose output was not kept.
    history: Option<DefaultHasher>,
}

impl<'a> Reuser<'a> {
    pub fn new(
        scenario: &'a Scenario,
        run_handle: &'a RunHandle,
        known: &'a mut KnownRounds,
    ) -> Self {
        Self {
            summarizer: Summarizer::new(scenario, run_handle),
            options: &scenario.options,
            known,
            history: Some(DefaultHasher::new()),
        }
    }

    fn run_and_keep(
        &mut self,
        round: Round,
        conditions: Conditions,
        sink: &mut FileSink,
    ) -> Result<Counters> {
        let mut parts: Vec<PartFile> = Vec::new();
        let mut bytes = self.known.bytes;
        let mut keep = |name: String, text: &[u8]| {
            bytes += text.len();
            if bytes <= MOST_KEPT_BYTES {
                match parts.last_mut() {
                    Some(last) if last.name == name => last.text.extend_from_slice(text),
                    _ => parts.push(PartFile { name: name.clone(), text: text.into() }),
                }
            }
            sink(name, text)
        };
        let counters = self.summarizer.run(round, Some(&mut keep))?;
        if bytes <= MOST_KEPT_BYTES {
            let summary = self.summarizer.summaries.last();
            let busy_reducers = summary.and_then(|summary| summary.busy_reducers);
            let counters = counters.clone();
            self.known.rounds.push(KnownRound { conditions, parts, counters, busy_reducers });
            self.known.bytes = bytes;
        }
        Ok(counters)
    }
}

impl RoundRunner for Reuser<'_> {
    fn run(&mut self, round: Round, sink: Option<&mut FileSink>) -> Result<Counters> {
        let history = self.history.take();
        // A driver's round has no sink: its tasks write the files themselves, so it must run.
        let Some(sink) = sink else { return self.summarizer.run(round, None) };
        let Some(mut history) = history else { return self.summarizer.run(round, Some(sink)) };

        let conditions = Conditions::of(&round, self.options, history.finish())?;
        let found = self.known.rounds.iter().position(|known| known.conditions == conditions);
        let position = found.unwrap_or(self.known.rounds.len());
        let counters = match self.known.rounds.get(position) {
            Some(known) => {
                for part in &known.parts {
                    sink(part.name.clone(), &part.text)?;
                }
                self.summarizer.summaries.push(Summary {
                    counters: known.counters.clone(),
                    busy_reducers: known.busy_reducers,
                    ..Summary::default()
                });
                known.counters.clone()
            }
            None => self.run_and_keep(round, conditions, sink)?,
        };
        if let Some(known) = self.known.rounds.get(position) {
            known.parts.hash(&mut history);
            known.counters.own.hash(&mut history);
            self.history = Some(history);
        }
        Ok(counters)
    }

    fn latest_trace(&mut self) -> Option<&mut Trace> {
        None
    }
}
