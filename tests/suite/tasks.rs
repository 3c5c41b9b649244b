//! Tasks on their own, and tasks that fail.

use std::sync::{Arc, Barrier};

use anyhow::Result;
use mrlens::engine::map::MapOutputs;
use mrlens::engine::{
    Combiner, Emitter, Execution, Fault, GroupIter, Job, JobInfo, MapTask, MapperId, Narrator,
    PartWriter, PartitionStrategy, ReduceOutput, ReducerId, Settings, Task, ValueOrder, combine,
    map, partition, reduce, shuffle,
};
use mrlens::input::{Input, SplitSize};
use mrlens::limits::Budget;
use mrlens::run_handle::RunHandle;

/// Counts lines by their text. Its combiner appends a `+` to each value, so every pass shows.
struct Lines {
    info: JobInfo,
    /// If set, mapper 1 fails only once mapper 2 is about to.
    failing: Option<Barrier>,
}

impl Narrator for Lines {}

impl Job for Lines {
    fn info(&self) -> &JobInfo {
        &self.info
    }

    fn narrator(&self) -> &dyn Narrator {
        self
    }

    fn map(&self, map: &MapTask, out: &mut Emitter) -> Result<()> {
        if let Some(barrier) = &self.failing
            && map.task.number > 0
        {
            barrier.wait();
            if map.task.number == 1 {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            return Err(Fault::new(format!("mapper {} failed", map.task.number)).into());
        }
        map.records().for_each(|record| out.emit(record.text, &b"1"[..]));
        Ok(())
    }

    fn combine(&self, _: &Task, groups: GroupIter, out: &mut Emitter) -> Result<()> {
        for pair in groups.flat_map(|group| group.pairs()) {
            out.emit(pair.key, &[pair.value, b"+"].concat()[..]);
        }
        Ok(())
    }

    fn reduce(&self, _: &Task, mut groups: GroupIter, out: &mut ReduceOutput) -> Result<()> {
        groups.try_for_each(|it| {
            out.emit((it.key(), &it.each_value().collect::<Vec<_>>().concat()[..]))
        })
    }
}

fn with_execution(failing: Option<Barrier>, test: impl FnOnce(&Execution) + Send) {
    let info = JobInfo { combiner: Some(Combiner::Sorted), ..JobInfo::default() };
    let input = Input::from_texts([("0", "a\nb\n"), ("1", "b\nc\n"), ("2", "a\nd\n")]);
    let settings = Settings {
        reducers: 2,
        split_size: SplitSize::Default,
        combiner_passes: 2,
        partitioner: PartitionStrategy::Hash,
        value_order: ValueOrder::Input,
        skip_bad: false,
        attempt: 0,
        retry: false,
    };
    let run_handle = RunHandle::default();
    let budget = Budget::new(None);
    let job = Arc::new(Lines { info, failing });
    let execution = Execution::new(job, input, settings, &run_handle, &budget).unwrap();
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| test(&execution));
}

#[test]
fn tasks_that_run_alone_and_backwards_give_the_part_files_of_the_pipeline() {
    with_execution(None, |execution| {
        let mut whole = [String::new(), String::new()];
        let mut alone = whole.clone();
        let append = |parts: &mut [String; 2], part: usize, text: &[u8]| {
            parts[part] += str::from_utf8(text)?;
            Ok(())
        };
        execution.run_to(&mut |part, text| append(&mut whole, part, text)).unwrap();

        let backwards = [2, 1, 0].map(|mapper| map::run_task(execution, MapperId(mapper)).unwrap());
        let mut maps = MapOutputs::default();
        maps.extend(backwards.into_iter().rev());
        let partitioner = partition::choose(execution, &maps).unwrap();
        combine::run(execution, &partitioner, &mut maps).unwrap();
        let partitions = shuffle::run(execution, &partitioner, &mut maps.pairs).unwrap();
        for reducer in [ReducerId(1), ReducerId(0)] {
            let mut sink = |part, text: &[u8]| append(&mut alone, part, text);
            reduce::run_task(
                execution,
                &partitions,
                reducer,
                &PartWriter::new(execution, &mut sink),
            )
            .unwrap();
        }

        assert_eq!(whole, ["a\t1++1++\nc\t1++\n", "b\t1++1++\nd\t1++\n"]);
        assert_eq!(alone, whole);
    });
}

#[test]
fn the_lowest_numbered_failure_counts_whichever_comes_first() {
    with_execution(Some(Barrier::new(2)), |execution| {
        let error = execution.run_to(&mut |_, _| panic!("a failed job wrote rows")).unwrap_err();
        assert_eq!(error.to_string(), "mapper 1 failed");
    });
}
