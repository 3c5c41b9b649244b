//! The map phase.
//!
//! Hadoop starts one map task for each split. A task reads its split record by record, calls the
//! job's `map` on each, and collects the pairs that it emits. Tasks share nothing, so they can run
//! in any order, on any machine, or twice.
//!
//! A task runs twice when its worker dies with its output. Some reducers have fetched from the
//! first attempt by then, and the others fetch from the second. That is safe only if both attempts
//! give the same pairs. [`Settings::retry`] makes it happen to every mapper.

use anyhow::{Result, bail};

use super::scheduler::{Attempt, run_tasks};
use super::store::Arena;
use super::{
    Counters, Emitter, Execution, FloatFields, MapTask, MapperId, Partitioner, Settings, Store,
    Task, TaskId, TaskLog, combine, order_in_task,
};
use crate::input::File;

/// What one map task leaves behind.
pub struct MapOutput {
    pairs: Arena,
    /// The pairs as map emitted them, if they have been combined and provenance is on.
    before_combiner: Option<Arena>,
    second_attempt: Option<Arena>,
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
    /// Empty unless the mappers were retried.
    second_attempts: Store,
}

/// Runs every map task. If one fails, `outputs` ends with what that one had done.
pub(super) fn run(execution: &Execution, outputs: &mut MapOutputs) -> Result<()> {
    let attempts = if execution.settings.retry { 2 } else { 1 };
    execution.run_handle.begin("Mapping", attempts * execution.input.bytes());
    let ids: Vec<TaskId> = (0..execution.splits.len()).map(MapperId).map(TaskId::map).collect();
    let finished = run_tasks(execution, &ids, |task, _| attempt_and_retry(execution, task));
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
        rank_keys(execution, outputs)?;
    }
    Ok(())
}

/// Hadoop calls a job's comparator all through its sort and merge. Here the job ranks its keys once.
fn rank_keys(execution: &Execution, outputs: &mut MapOutputs) -> Result<()> {
    let mut all = outputs.pairs.all().chain(outputs.second_attempts.all());
    execution.job.learn_key_order(&mut all, execution.run_handle)?;
    drop(all);
    outputs.pairs.replace_keys(|pair| execution.job.ranked_key(pair));
    outputs.second_attempts.replace_keys(|pair| execution.job.ranked_key(pair));
    Ok(())
}

/// Runs one map task alone.
pub fn run_task(execution: &Execution, mapper: MapperId) -> Result<MapOutput> {
    let finished = attempt_and_retry(execution, execution.task(TaskId::map(mapper)));
    finished.result.map(|()| finished.output)
}

/// Of a second attempt only the pairs are kept, so counters and logs are those of one attempt.
fn attempt_and_retry(execution: &Execution, task: Task) -> Attempt<MapOutput> {
    let mut first = attempt(execution, task);
    if !task.settings.retry || first.result.is_err() {
        return first;
    }
    let settings =
        Settings { attempt: task.settings.attempt.wrapping_add(1), ..task.settings.clone() };
    let second = attempt(execution, Task { settings: &settings, ..task });
    if second.result.is_err() {
        return second;
    }
    first.output.report.float_fields |= second.output.report.float_fields;
    first.output.second_attempt = Some(second.output.pairs);
    first
}

/// Leaves of each retried mapper what the reducers fetch: the even ones from its first attempt,
/// and the odd ones from its second.
pub(super) fn mix_attempts(partitioner: &Partitioner, outputs: &mut MapOutputs) {
    let firsts = std::mem::take(&mut outputs.pairs);
    let seconds = std::mem::take(&mut outputs.second_attempts);
    for mapper in (0..firsts.mappers()).map(MapperId) {
        let mut fetched = Vec::new();
        for (parity, attempt) in [&firsts, &seconds].into_iter().enumerate() {
            let arena = attempt.arena(mapper);
            for pair in attempt.pairs_of(mapper) {
                if arena.reducer_of(pair, partitioner).0 % 2 == parity {
                    fetched.push((arena, pair));
                }
            }
        }
        // A recorded run finds a record's pairs by their place.
        fetched.sort_by_key(|&(arena, pair)| order_in_task(arena.pair(pair).record));
        let mut mixed = firsts.arena(mapper).empty_copy();
        for (arena, pair) in fetched {
            mixed.copy_pair(arena, pair, &pair.key);
        }
        outputs.pairs.push(mixed);
    }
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
    let output = MapOutput {
        pairs: emitted.pairs,
        before_combiner: emitted.before_fold,
        second_attempt: None,
        report,
    };
    Attempt { output, result }
}

impl Extend<MapOutput> for MapOutputs {
    fn extend<I: IntoIterator<Item = MapOutput>>(&mut self, outputs: I) {
        for output in outputs {
            self.pairs.push(output.pairs);
            self.reports.push(output.report);
            if let Some(pairs) = output.second_attempt {
                self.second_attempts.push(pairs);
            }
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
