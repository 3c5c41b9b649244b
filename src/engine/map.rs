//! The map phase: one task for each split.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};

use super::arena::Arena;
use super::fold::Fold;
use super::{
    Combiner, Counters, Emitter, Execution, Failure, HadoopApi, MapTask, Stage, Store, TaskLog,
};
use crate::input::{File, Split};

/// What the mappers leave behind.
#[derive(Default)]
pub(super) struct Mapped {
    pub splits: Vec<Split>,
    /// The pairs that go on to the reducers.
    pub pairs: Store,
    /// The pairs as they were before a combiner, when details are kept.
    pub uncombined: Option<Store>,
    pub logs: Vec<TaskLog>,
    pub combine_logs: Vec<TaskLog>,
    pub decimals: u64,
    pub counters: Counters,
    pub failure: Option<Failure>,
}

impl Execution<'_> {
    pub(super) fn map(&self) -> Result<Mapped> {
        let info = self.job.info();
        let mut splits = self.input.splits(self.settings.split_size)?;
        if info.capabilities.api == HadoopApi::Old && info.map_only {
            // Hadoop numbers its maps longest first, and here that names the part files.
            splits.sort_by_key(|split| std::cmp::Reverse(split.bytes.len()));
        }
        let fold = match info.combiner {
            Some(Combiner::Fold(combine)) if self.settings.combiner_passes > 0 => Some(combine),
            _ => None,
        };
        // Tasks hand their tables on, because fresh memory is slow to touch.
        let tables = Mutex::new(Vec::new());
        let spare = || tables.lock().unwrap_or_else(PoisonError::into_inner);
        self.run_handle.begin("Mapping", self.input.bytes());
        let finished =
            self.run_tasks(Stage::Map, splits.len(), splits.iter().collect(), |task, split| {
                let table = fold.map(|combine| spare().pop().unwrap_or_else(|| Fold::new(combine)));
                let mut out = Emitter::new(task, table);
                let map_task = MapTask { task, file: &self.input.files[split.file], split };
                let outcome = self.job.map(&map_task, &mut out).and_then(|()| out.check());
                map_task.file.text.release(&split.bytes);
                let folded =
                    out.fold.as_mut().map(|fold| fold.drain(Arena::new(task.number, task.keep)));
                spare().extend(out.fold);
                ((out.arena, folded, out.log, out.emitted, out.decimals), outcome)
            });
        // Input that changed explains any failure, and spoils any result.
        self.input.files.iter().try_for_each(File::check_unchanged)?;
        let (outputs, failure) = finished?;
        drop(tables);

        let uncombined = (fold.is_some() && self.keep).then(Store::default);
        let mut mapped = Mapped { splits, uncombined, failure, ..Mapped::default() };
        for (output, folded, log, emitted, decimals) in outputs {
            let counters = &mut mapped.counters;
            counters.add(&log);
            counters.map_output += emitted;
            mapped.logs.push(log);
            mapped.decimals |= decimals;
            let Some(folded) = folded else {
                mapped.pairs.0.push(output);
                continue;
            };
            // A further pass finds one pair per key, and a fold of one count is that count.
            let keys = folded.pairs as u64;
            let passes = self.settings.combiner_passes as u64;
            counters.combine_input += emitted + keys * (passes - 1);
            counters.combine_output += keys * passes;
            mapped.pairs.0.push(folded);
            if let Some(uncombined) = &mut mapped.uncombined {
                uncombined.0.push(output);
            }
        }
        if mapped.failure.is_none() {
            self.check_some_rows_were_read(&mapped)?;
        }
        if u32::try_from(mapped.pairs.len()).is_err() {
            bail!(
                "the mappers made more than the limit of 4 billion pairs. Use a combiner, or less input"
            );
        }
        Ok(mapped)
    }

    /// When every row of an input is bad, it was read in the wrong way.
    fn check_some_rows_were_read(&self, mapped: &Mapped) -> Result<()> {
        let mut inputs = vec![(None, 0); self.input.input_count];
        for (split, log) in mapped.splits.iter().zip(&mapped.logs) {
            let file = &self.input.files[split.file];
            let (bad, accepted) = &mut inputs[file.input_index];
            *bad = bad.or((log.skipped > 0).then_some(file));
            *accepted += log.accepted;
        }
        match inputs.into_iter().find_map(|(bad, accepted)| bad.filter(|_| accepted == 0)) {
            Some(file) => {
                bail!(
                    "{}: every row is bad, so --skip-bad would leave nothing. Run without it to see why",
                    file.name
                )
            }
            None => Ok(()),
        }
    }
}
