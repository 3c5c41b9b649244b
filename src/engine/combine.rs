//! The combiner: a reduce that runs early, on one mapper's own pairs, so that fewer have to travel.
//!
//! Hadoop sorts a mapper's pairs, and calls the combiner on the groups of each partition. What the
//! combiner writes takes their place, in the same partition. Hadoop may do this never, once or many
//! times, and on any part of a key's values. So a combiner is only safe for an operation that is
//! associative and commutative, such as a sum, and it must write the keys that it reads.

use std::collections::BTreeMap;

use anyhow::Result;

use super::map::MapOutputs;
use super::scheduler::{Attempt, run_tasks};
use super::store::{Buckets, Emitted, FoldTable};
use super::{
    Combiner, Counters, Emitter, Execution, Fault, Groups, MapperId, Partitioner, Store, Task,
    TaskId, merge,
};

/// The hash table in which a map task runs the first pass as it emits, if the job allows that.
pub(super) fn fold_table(execution: &Execution) -> Option<FoldTable> {
    match execution.job.info().combiner {
        Some(Combiner::Fold(add)) if execution.settings.combiner_passes > 0 => {
            Some(execution.fold_tables.take(add))
        }
        _ => None,
    }
}

/// Runs the passes of the combiner that the map tasks have not run themselves.
pub fn run(execution: &Execution, partitioner: &Partitioner, maps: &mut MapOutputs) -> Result<()> {
    let passes_done = match execution.job.info().combiner {
        None => return Ok(()),
        Some(Combiner::Fold(_)) => 1,
        Some(Combiner::Sorted) => 0,
    };
    let ids: Vec<TaskId> = (0..maps.reports.len()).map(MapperId).map(TaskId::combine).collect();
    for pass in passes_done..execution.settings.combiner_passes {
        let mut input = std::mem::take(&mut maps.pairs);
        execution.run_handle.begin("Combining", 2 * input.pair_count());
        let may_cut = merge::is_plain_sort(execution, pass);
        let buckets = Buckets::fill(&mut input, partitioner, may_cut, execution.run_handle)?;
        let finished = run_tasks(execution, &ids, |task, _| {
            let mut emitter = Emitter::new(task, None);
            let result = combine_one(execution, task, &input, &buckets, pass, &mut emitter);
            Attempt { output: emitter.finish(&execution.fold_tables), result }
        });
        for (mapper, emitted) in finished.output.into_iter().enumerate() {
            record_pass(maps, MapperId(mapper), &input, emitted);
        }
        if execution.provenance.is_on() {
            maps.before_combiner.get_or_insert(input);
        }
        finished.result?;
    }
    Ok(())
}

/// One pass over one mapper's pairs.
fn combine_one(
    execution: &Execution,
    task: Task,
    input: &Store,
    buckets: &Buckets,
    pass: usize,
    emitter: &mut Emitter,
) -> Result<()> {
    let mapper = MapperId(task.number);
    let mut numbering = GroupNumbering { mapper, input, all_groups: None };
    for partition in buckets.all().chunk_by(|a, b| a.reducer == b.reducer) {
        let mut groups = Groups::default();
        for bucket in partition {
            let mut entries = buckets.fetch_from(mapper, bucket, input);
            groups.append(merge::groups(execution, &mut entries, input, pass));
        }
        if groups.is_empty() {
            continue;
        }
        emitter.reducer = Some(partition[0].reducer.0 as u32);
        let earlier_prints = std::mem::take(&mut emitter.log.prints);

        let result = execution.job.combine(&task, groups.all(input), emitter);

        numbering.renumber_prints(&groups, &mut emitter.log.prints, earlier_prints);
        result.map_err(|error| numbering.renumber_fault(&groups, error))?;
        execution.run_handle.advance(groups.ids().len())?;
    }
    emitter.check()
}

fn record_pass(maps: &mut MapOutputs, mapper: MapperId, input: &Store, emitted: Emitted) {
    let report = &mut maps.reports[mapper.0];
    report.counters += &Counters {
        combine_input: input.pair_count_of(mapper) as u64,
        combine_output: emitted.count,
        ..Counters::of(&emitted.log)
    };
    report.combine_log.append(emitted.log);
    maps.pairs.push(emitted.pairs);
}

/// The combiner counts groups within a partition. Its prints and errors are filed under the
/// group's number among all of the mapper's groups.
struct GroupNumbering<'a> {
    mapper: MapperId,
    input: &'a Store,
    all_groups: Option<Groups>,
}

impl GroupNumbering<'_> {
    /// Files one partition's `prints` among the `earlier` ones.
    fn renumber_prints(
        &mut self,
        partition: &Groups,
        prints: &mut BTreeMap<usize, String>,
        earlier: BTreeMap<usize, String>,
    ) {
        let latest = std::mem::replace(prints, earlier);
        for (index, text) in latest {
            *prints.entry(self.of(partition, index)).or_default() += &text;
        }
    }

    fn renumber_fault(&mut self, partition: &Groups, mut error: anyhow::Error) -> anyhow::Error {
        if let Some(fault) = error.downcast_mut::<Fault>() {
            fault.index = self.of(partition, fault.index);
        }
        error
    }

    fn of(&mut self, partition: &Groups, index: usize) -> usize {
        let key = partition.get(self.input, index.min(partition.len() - 1)).key();
        let all_groups = self.all_groups.get_or_insert_with(|| self.input.sorted(self.mapper));
        all_groups.find(self.input, key).unwrap_or(0)
    }
}
