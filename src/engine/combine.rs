//! A child process's combiner: it runs on each mapper's sorted output, one partition at a time.

use std::collections::BTreeMap;

use anyhow::Result;

use super::arena::Arena;
use super::map::Mapped;
use super::sort::{Entry, sort};
use super::{Combiner, Emitter, Execution, Partitioner, Stage, Store, Task};

impl Execution<'_> {
    pub(super) fn combine(&self, mapped: &mut Mapped, partitioner: &Partitioner) -> Result<()> {
        let is_task = matches!(self.job.info().combiner, Some(Combiner::Task));
        for pass in 0..self.settings.combiner_passes {
            if !is_task || mapped.failure.is_some() {
                break;
            }
            let before = std::mem::take(&mut mapped.pairs);
            self.run_handle.begin("Combining", before.len());
            let (outputs, failure) = self.run_tasks(
                Stage::Combine,
                mapped.splits.len(),
                before.0.iter().collect(),
                |task, arena| {
                    let mut out = Emitter::new(task, None);
                    let outcome =
                        self.combine_one(&task, pass, arena, &before, partitioner, &mut out);
                    ((out.arena, out.log, out.decimals), outcome)
                },
            )?;
            mapped.failure = failure;
            mapped.counters.combine_input += before.len() as u64;
            mapped.combine_logs.resize(outputs.len(), Default::default());
            for ((output, log, decimals), all) in outputs.into_iter().zip(&mut mapped.combine_logs)
            {
                mapped.counters.add(&log);
                mapped.counters.combine_output += output.pairs as u64;
                mapped.decimals |= decimals;
                mapped.pairs.0.push(output);
                log.prints
                    .into_iter()
                    .for_each(|(at, text)| *all.prints.entry(at).or_default() += &text);
                all.stdout = log.stdout;
                all.files.extend(log.files);
            }
            if self.keep {
                mapped.uncombined.get_or_insert(before);
            }
        }
        Ok(())
    }

    fn combine_one(
        &self,
        task: &Task,
        pass: usize,
        arena: &Arena,
        store: &Store,
        partitioner: &Partitioner,
        out: &mut Emitter,
    ) -> Result<()> {
        let mut partitions: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
        for pair in arena.all() {
            partitions.entry(partitioner.of_pair(pair, arena)).or_default().push(pair.into());
        }
        // The explorer numbers a mapper's folds in key order, across partitions.
        let all = sort(&mut Entry::all(arena), store);
        for (reducer, mut entries) in partitions {
            let groups = self.merge(&mut entries, store, pass > 0);
            let fold_of = |index: usize| {
                all.find(store, groups.get(store, index.min(groups.len() - 1)).key()).unwrap_or(0)
            };
            // Hadoop does not partition a combiner's output again.
            out.reducer = Some(reducer as u32);
            let mut earlier = std::mem::take(&mut out.log.prints);
            let outcome = self.job.combine(task, groups.all(store), out);
            for (index, text) in std::mem::take(&mut out.log.prints) {
                *earlier.entry(fold_of(index)).or_default() += &text;
            }
            out.log.prints = earlier;
            outcome.map_err(|mut error| {
                if let Some(fault) = error.downcast_mut::<super::Fault>() {
                    fault.index = fold_of(fault.index);
                }
                error
            })?;
            self.run_handle.advance(entries.len())?;
        }
        out.check()
    }
}
