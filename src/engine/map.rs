//! The map phase: one task for each split.

use anyhow::{Result, bail};

use super::emit::Output;
use super::fold::Fold;
use super::{Combiner, Counters, Emitter, Entry, Execution, Failure, Log, MapTask, Stage, Store, Tasks};
use crate::input::Split;

/// The pairs of all mappers, each mapper's in the order emitted.
#[derive(Default)]
pub(super) struct Pairs {
    pub store: Store,
    pub entries: Vec<Vec<Entry>>,
}

/// What the mappers leave behind.
#[derive(Default)]
pub(super) struct Mapped {
    pub splits: Vec<Split>,
    /// The pairs that go on to the reducers.
    pub pairs: Pairs,
    /// The pairs as they were before a combiner, when details are kept.
    pub uncombined: Option<Pairs>,
    pub logs: Vec<Log>,
    pub combine_logs: Vec<Log>,
    pub decimals: u64,
    pub counters: Counters,
    pub failure: Option<Failure>,
}

impl Pairs {
    pub fn push(&mut self, output: Output) {
        self.store.0.push(output.arena);
        self.entries.push(output.entries);
    }

    pub fn len(&self) -> usize {
        self.entries.iter().map(Vec::len).sum()
    }
}

impl Execution<'_> {
    pub(super) fn map(&self) -> Result<Mapped> {
        let shape = self.job.shape();
        let mut splits = self.input.splits(self.settings.split_size)?;
        if shape.tasks == Tasks::Streaming && shape.map_only {
            // Hadoop numbers its maps longest first, and here that names the part files.
            splits.sort_by_key(|split| std::cmp::Reverse(split.bytes.len()));
        }
        let fold = match shape.combiner {
            Some(Combiner::Fold(combine)) if self.settings.combiner_passes > 0 => Some(combine),
            _ => None,
        };
        self.control.begin("Mapping", self.input.bytes());
        let (outputs, failure) = self.run_tasks(Stage::Map, splits.len(), splits.iter().collect(), |task, split| {
            let mut out = Emitter::new(task, fold.map(Fold::new));
            let map_task = MapTask { task, file: &self.input.files[split.file], split };
            let outcome = self.job.map(&map_task, &mut out).and_then(|()| out.check());
            let folded = out.fold.map(|fold| fold.finish(task.number));
            ((out.output, folded, out.log, out.emitted, out.decimals), outcome)
        })?;

        let uncombined = (fold.is_some() && self.keep).then(Pairs::default);
        let mut mapped = Mapped { splits, uncombined, failure, ..Mapped::default() };
        for (output, folded, log, emitted, decimals) in outputs {
            let counters = &mut mapped.counters;
            counters.add(&log);
            counters.map_output += emitted;
            mapped.logs.push(log);
            mapped.decimals |= decimals;
            let Some(folded) = folded else {
                mapped.pairs.push(output);
                continue;
            };
            // A further pass finds one pair per key, and a fold of one count is that count.
            let (keys, passes) = (folded.entries.len() as u64, self.settings.combiner_passes as u64);
            counters.combine_input += emitted + keys * (passes - 1);
            counters.combine_output += keys * passes;
            mapped.pairs.push(folded);
            if let Some(uncombined) = &mut mapped.uncombined {
                uncombined.push(output);
            }
        }
        if mapped.failure.is_none() {
            self.check_some_rows_were_read(&mapped)?;
        }
        if u32::try_from(mapped.pairs.len()).is_err() {
            bail!("the mappers made more than the limit of 4 billion pairs. Use a combiner, or less input");
        }
        Ok(mapped)
    }

    /// When every row of an input is bad, it was read in the wrong way.
    fn check_some_rows_were_read(&self, mapped: &Mapped) -> Result<()> {
        let mut inputs = vec![(None, 0); self.input.operands];
        for (split, log) in mapped.splits.iter().zip(&mapped.logs) {
            let file = &self.input.files[split.file];
            let (bad, accepted) = &mut inputs[file.operand];
            *bad = bad.or((log.skipped > 0).then_some(file));
            *accepted += log.accepted;
        }
        match inputs.into_iter().find_map(|(bad, accepted)| bad.filter(|_| accepted == 0)) {
            Some(file) => {
                bail!("{}: every row is bad, so --skip-bad would leave nothing. Run without it to see why", file.name)
            }
            None => Ok(()),
        }
    }
}
