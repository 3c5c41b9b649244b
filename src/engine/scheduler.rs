//! Runs the tasks of one phase on all cores. Threads take tasks in order, as Hadoop's slots do.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::task::EarlierTasks;
use super::{Execution, Failure, Fault, Task, TaskId};
use crate::run_handle::Cancelled;

/// Work that has ended. If it failed, `output` is what it had done so far, for the explorer to show.
pub(super) struct Attempt<T> {
    pub output: T,
    pub result: Result<()>,
}

/// Calls `work` with each task and its index in `ids`.
///
/// When tasks fail, the one that counts is the first in `ids`, whichever thread got there first,
/// and the output ends with that one's. A job's own error comes back as a [`Failure`].
pub(super) fn run_tasks<T: Send>(
    execution: &Execution,
    ids: &[TaskId],
    work: impl Fn(Task, usize) -> Attempt<T> + Sync,
) -> Attempt<Vec<T>> {
    let next = AtomicUsize::new(0);
    let first_failed = AtomicUsize::new(usize::MAX);
    let finished = Mutex::new(Vec::with_capacity(ids.len()));
    let take_tasks = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(&id) = ids.get(index) else { return };
            let earlier = Some(EarlierTasks { count: index, first_failed: &first_failed });
            let task = Task { earlier, ..execution.task(id) };
            let attempt = work(task, index);
            if attempt.result.is_err() {
                first_failed.fetch_min(index, Relaxed);
            }
            finished.lock().unwrap_or_else(PoisonError::into_inner).push((index, attempt));
            if first_failed.load(Relaxed) < usize::MAX || task.check().is_err() {
                return;
            }
        }
    };
    rayon::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(ids.len()) {
            scope.spawn(|_| take_tasks());
        }
    });
    let mut finished = finished.into_inner().unwrap_or_else(PoisonError::into_inner);
    finished.sort_by_key(|(index, _)| *index);

    let mut output = Vec::new();
    let mut result = Ok(());
    for (index, attempt) in finished {
        output.push(attempt.output);
        let Err(error) = attempt.result else { continue };
        // A task that was only told to stop does not know why. A later one may.
        let knows_why = !error.is::<Cancelled>();
        result = Err(as_failure(error, ids[index]));
        if knows_why {
            break;
        }
    }
    let not_cancelled = execution.run_handle.check().map_err(anyhow::Error::from);
    Attempt { output, result: not_cancelled.and(result) }
}

fn as_failure(error: anyhow::Error, id: TaskId) -> anyhow::Error {
    match error.downcast::<Fault>() {
        Ok(fault) => Failure { stage: id.stage, task: id.number, fault }.into(),
        Err(other) => other,
    }
}
