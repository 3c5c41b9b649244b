//! The map phase.
//!
//! Hadoop starts one map task for each split. A task reads its split record by record, calls the
//! job's `map` on each, and collects the pairs that it emits. Tasks share nothing, so they can run
//! in any order, on any machine, or twice.

use anyhow::{Result, bail};

use super::scheduler::{Attempt, run_tasks};
use super::store::Arena;
use super::{
    Counters, Emitter, Execution, FloatFields, MapTask, MapperId, Store, Task, TaskId, TaskLog,
    combine,
};
use crate::input::File;

/// What one map task leaves behind.
pub struct MapOutput {
    pairs: Arena,
    /// The pairs as map emitted them, if they have been combined and provenance is on.
    before_combiner: Option<Arena>,
    report: MapReport,
}

/// What one map task tells besides its pairs.
#[derive(Default)]
pub struct MapReport {
    pub counters: Counters,
    pub log: TaskLog,
    pub combine_log: TaskLog,
    float_fields: FloatFields,
}

/// The outputs of all map tasks, in order.
#[derive(Default)]
pub struct MapOutputs {
    /// The pairs that go on to the reducers.
    pub pairs: Store,
    pub before_combiner: Option<Store>,
    pub reports: Vec<MapReport>,
}

/// Runs every map task. If one fails, `outputs` ends with what that one had done.
pub(super) fn run(execution: &Execution, outputs: &mut MapOutputs) -> Result<()> {
    execution.run_handle.begin("Mapping", execution.input.bytes());
    let ids: Vec<TaskId> = (0..execution.splits.len()).map(MapperId).map(TaskId::map).collect();
    let finished = run_tasks(execution, &ids, |task, _| attempt(execution, task));
    execution.fold_tables.free();
    outputs.extend(finished.output);
    // Input that changed explains any failure, and spoils any result.
    execution.input.files.iter().try_for_each(File::check_unchanged)?;
    finished.result?;
    check_some_rows_were_read(execution, outputs)?;
    if u32::try_from(outputs.pairs.pair_count()).is_err() {
        bail!(
            "the mappers made more than the limit of 4 billion pairs. Use a combiner, or less input"
        );
    }
    if execution.job.info().ranks_keys {
        rank_keys(execution, &mut outputs.pairs)?;
    }
    Ok(())
}

/// Hadoop calls a job's comparator all through its sort and merge. Here the job ranks its keys once.
fn rank_keys(execution: &Execution, pairs: &mut Store) -> Result<()> {
    let all = (0..pairs.mappers()).flat_map(|mapper| pairs.pairs_of(MapperId(mapper)));
    execution.job.learn_key_order(&mut all.map(|raw| pairs.pair(raw.id)), execution.run_handle)?;
    pairs.replace_keys(|pair| execution.job.ranked_key(pair));
    Ok(())
}

/// Runs one map task alone.
pub fn run_task(execution: &Execution, mapper: MapperId) -> Result<MapOutput> {
    let finished = attempt(execution, execution.task(TaskId::map(mapper)));
    finished.result.map(|()| finished.output)
}

fn attempt(execution: &Execution, task: Task) -> Attempt<MapOutput> {
    let split = &execution.splits[task.number];
    let file = &execution.input.files[split.file];
    let mut emitter = Emitter::new(task, combine::fold_table(execution));

    let result = execution.job.map(&MapTask { task, file, split }, &mut emitter);

    let result = result.and_then(|()| emitter.check());
    file.text.release(&split.bytes);
    let emitted = emitter.finish(&execution.fold_tables);
    let mut counters = Counters { map_output: emitted.count, ..Counters::of(&emitted.log) };
    if emitted.is_folded {
        counters.combine_input = emitted.count;
        counters.combine_output = emitted.pairs.len() as u64;
    }
    let report = MapReport {
        counters,
        log: emitted.log,
        combine_log: TaskLog::default(),
        float_fields: emitted.float_fields,
    };
    let output = MapOutput { pairs: emitted.pairs, before_combiner: emitted.before_fold, report };
    Attempt { output, result }
}

impl Extend<MapOutput> for MapOutputs {
    fn extend<I: IntoIterator<Item = MapOutput>>(&mut self, outputs: I) {
        for output in outputs {
            self.pairs.push(output.pairs);
            self.reports.push(output.report);
            if let Some(pairs) = output.before_combiner {
                self.before_combiner.get_or_insert_default().push(pairs);
            }
        }
    }
}

impl MapOutputs {
    /// Which fields of the keys hold a decimal in any mapper's output.
    pub(super) fn float_fields(&self) -> FloatFields {
        let mut all = FloatFields::NONE;
        for report in &self.reports {
            all |= report.float_fields;
        }
        all
    }
}

/// When every row of an input is bad, it was read in the wrong way.
fn check_some_rows_were_read(execution: &Execution, outputs: &MapOutputs) -> Result<()> {
    let file_of = |mapper: usize| &execution.input.files[execution.splits[mapper].file];
    let mut good_rows = vec![0; execution.input.input_count];
    for (mapper, report) in outputs.reports.iter().enumerate() {
        good_rows[file_of(mapper).input_index] += report.log.accepted;
    }
    for (mapper, report) in outputs.reports.iter().enumerate() {
        let file = file_of(mapper);
        if report.log.skipped > 0 && good_rows[file.input_index] == 0 {
            bail!(
                "{}: every row is bad, so --skip-bad would leave nothing. Run without it to see why",
                file.name
            );
        }
    }
    Ok(())
}
