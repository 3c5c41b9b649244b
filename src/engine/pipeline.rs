//! The one pipeline. `mrlens run` gives it an output that writes part files, and the explorer one
//! that keeps the groups to look at.

use anyhow::Result;

use super::map::MapOutputs;
use super::output::Sink;
use super::reduce::Reduced;
use super::{
    Counters, Execution, Failure, Output, PartWriter, Partitioner, TaskLog, combine, map,
    partition, reduce, shuffle,
};

fn run_phases<O: Output>(execution: &Execution, output: &O, done: &mut Outcome<O>) -> Result<()> {
    map::run(execution, &mut done.maps)?;
    if execution.job.info().map_only {
        return output.write_pairs(&done.maps.pairs);
    }
    done.partitioner = partition::choose(execution, &done.maps)?;
    if execution.settings.retry {
        map::mix_attempts(&done.partitioner, &mut done.maps);
    }
    combine::run(execution, &done.partitioner, &mut done.maps)?;
    let partitions = shuffle::run(execution, &done.partitioner, &mut done.maps.pairs)?;
    reduce::run(execution, &partitions, output, &mut done.reduces)
}

/// What the phases left behind. After a failure, that is everything up to it.
pub struct Outcome<O: Output> {
    pub maps: MapOutputs,
    pub partitioner: Partitioner,
    pub reduces: Vec<Reduced<O::Kept>>,
    pub failure: Option<Failure>,
}

/// Runs the job. If the job's own code fails, the outcome says so. `Err` is for anything else, such
/// as being cancelled.
pub fn execute<O: Output>(execution: &Execution, output: &O) -> Result<Outcome<O>> {
    let mut done = Outcome {
        maps: MapOutputs::default(),
        partitioner: Partitioner::default(),
        reduces: Vec::new(),
        failure: None,
    };
    if let Err(error) = run_phases(execution, output, &mut done) {
        let failure: Failure = error.downcast()?;
        done.failure = Some(failure);
    }
    Ok(done)
}

impl<O: Output> Outcome<O> {
    pub fn counters(&self) -> Counters {
        let of_maps = self.maps.reports.iter().map(|report| &report.counters);
        let of_reduces = self.reduces.iter().map(|reduced| &reduced.counters);
        of_maps.chain(of_reduces).sum()
    }
}

/// What is left of a job that was only run.
#[derive(Debug, Default)]
pub struct Summary {
    pub counters: Counters,
    /// Each task's name and log.
    pub logs: Vec<(String, TaskLog)>,
    /// How many reducers got any pairs. `None` for a map-only job.
    pub busy_reducers: Option<usize>,
}

impl Execution<'_> {
    /// Runs the job and keeps nothing. If the job itself fails, nothing has been written.
    pub fn run_to(&self, sink: Sink) -> Result<Summary> {
        let outcome = execute(self, &PartWriter::new(self, sink))?;
        if let Some(failure) = outcome.failure {
            return Err(failure.fault.into());
        }
        let counters = outcome.counters();
        let partitions = outcome.reduces.chunk_by(|a, b| a.reducer == b.reducer);
        let busy =
            partitions.filter(|buckets| buckets.iter().any(|it| it.counters.reduce_input > 0));
        let busy_reducers = (!self.job.info().map_only).then(|| busy.count());
        let mut logs = Vec::new();
        for (mapper, report) in outcome.maps.reports.into_iter().enumerate() {
            logs.push((format!("mapper {mapper}"), report.log));
            logs.push((format!("combiner {mapper}"), report.combine_log));
        }
        for reduced in outcome.reduces {
            logs.push((format!("reducer {}", reduced.reducer), reduced.log));
        }
        Ok(Summary { counters, logs, busy_reducers })
    }
}
