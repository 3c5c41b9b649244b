//! The simulated cluster's view of a run, and the sentence for each event of a timeline.

use crate::cluster::{
    Attempt, EventKind, MapSize, NOTICE_DELAY, ReduceSize, TaskName, Time, Timeline, WorkerId,
    Workload,
};
use crate::text::{count, thousands};
use crate::trace::{Balance, Trace};

/// The sizes of the run's tasks.
pub fn workload(trace: &Trace) -> Workload {
    workload_with(trace, &trace.balance)
}

/// The sizes that the tasks would have under another partitioner.
pub fn workload_with(trace: &Trace, balance: &Balance) -> Workload {
    let maps = trace.mappers().map(|mapper| MapSize {
        records: trace.record_count(mapper) as u64,
        pairs: trace.emitted(mapper).pair_count() as u64,
    });
    let reduces = balance
        .loads
        .iter()
        .map(|load| ReduceSize { pairs: load.work.pairs, rows: load.work.rows });
    Workload { maps: maps.collect(), reduces: reduces.collect() }
}

/// What happens in an event, and why. It never tells what is yet to happen.
pub fn sentence(timeline: &Timeline, event: usize) -> String {
    let event = &timeline.events[event];
    let attempt = event.attempt.map(|attempt| &timeline.attempts[attempt]);
    let worker = event.worker.unwrap_or_default();
    match (event.kind, attempt) {
        (EventKind::JobStarted, _) => job_started(timeline),
        (EventKind::JobEnded, _) => job_ended(timeline),
        (EventKind::JobFailed, _) => {
            "The job fails: every worker is dead, so none is left to run the remaining tasks.".into()
        }
        (EventKind::MapsEnded, _) if has_reducer_started(timeline, event.time) => {
            "The lost maps have run again, so the reducers that still need their output can start.".into()
        }
        (EventKind::MapsEnded, _) => {
            "Every map has ended, so reducers can start: until now, one more value could have come for any key.".into()
        }
        (EventKind::Noticed, _) => format!(
            "The master has heard nothing from {worker} for {}, so it takes {worker} for dead.",
            count(NOTICE_DELAY, "unit")
        ),
        (_, None) => format!(
            "{worker} dies while idle, and its disk goes with it. The master does not know yet, as a dead worker says nothing."
        ),
        (kind, Some(attempt)) => about_attempt(timeline, kind, attempt),
    }
}

fn has_reducer_started(timeline: &Timeline, before: Time) -> bool {
    timeline.attempts.iter().any(|attempt| !attempt.task.is_map() && attempt.start < before)
}

fn about_attempt(timeline: &Timeline, kind: EventKind, attempt: &Attempt) -> String {
    let Attempt { task, worker, .. } = *attempt;
    match kind {
        EventKind::BackupStarted { original } => format!(
            "{task} lags on {}: it has had the usual time and is far from done. No task waits, so idle {worker} starts a backup of it.",
            timeline.attempts[original].worker
        ),
        EventKind::Fetched => format!(
            "{task} has fetched its pairs from every mapper to {worker}, so it can reduce them whatever happens to the other workers."
        ),
        EventKind::Finished => finished(timeline, attempt),
        EventKind::Outrun { winner } => outrun(timeline, attempt, &timeline.attempts[winner]),
        EventKind::Died => format!(
            "{worker} dies while it runs {task}, and its disk goes with it. The master does not know yet, as a dead worker says nothing."
        ),
        EventKind::Requeued => format!(
            "{task} had not finished when {worker} died, and half a task's output never counts. It must start again from the beginning."
        ),
        EventKind::Covered { by } => format!(
            "{task} died with {worker}, but the master does not start it again: it has another attempt, on {}.",
            timeline.attempts[by].worker
        ),
        EventKind::OutputLost => format!(
            "{task} had finished, but its output was on {worker}'s own disk, and a reducer still has to fetch it. It must run again."
        ),
        EventKind::OutputNotNeeded => format!(
            "{task}'s output died with {worker}, but every reducer has already fetched its share, so it need not run again."
        ),
        EventKind::OutputSafe => format!(
            "{task} had finished on {worker}, and its output is in the shared file system, so it need not run again."
        ),
        _ => started(attempt),
    }
}

fn job_started(timeline: &Timeline) -> String {
    let holders = timeline.workers.iter().filter(|worker| worker.splits.first() == Some(&0));
    format!(
        "The job starts on {}. Each split is already stored on {}, so the master can send a map to its data.",
        count(timeline.workers.len(), "worker"),
        count(holders.count(), "worker")
    )
}

fn job_ended(timeline: &Timeline) -> String {
    let last = timeline.events.iter().rfind(|event| event.kind == EventKind::Finished);
    let Some(last) = last.and_then(|event| event.attempt) else {
        return "The job ends at once, as it has no tasks.".into();
    };
    let Attempt { task, worker, .. } = timeline.attempts[last];
    format!(
        "The job ends at {}, since it is only as quick as its last task: {task} on {worker}.",
        thousands(timeline.end)
    )
}

fn started(attempt: &Attempt) -> String {
    let Attempt { task, worker, .. } = *attempt;
    let again = if attempt.is_rerun { " again" } else { "" };
    match task {
        TaskName::Map(split) if attempt.local => format!(
            "{task} starts{again} on {worker}, which is free and holds split {split}, so no input crosses the network."
        ),
        TaskName::Map(split) => format!(
            "{task} starts{again} on {worker}, as no free worker holds split {split}. It reads the split over the network, which takes longer."
        ),
        TaskName::Reduce(_) => format!(
            "{task} starts{again} on {worker}, which is free. Its pairs are on the mappers' disks, so it first fetches them."
        ),
    }
}

fn finished(timeline: &Timeline, attempt: &Attempt) -> String {
    let Attempt { task, worker, .. } = *attempt;
    let subject = if attempt.backup { format!("The backup of {task}") } else { task.to_string() };
    let took = count(attempt.end - attempt.start, "unit");
    let factor = slowdown(timeline, worker);
    let why = if factor > 1.0 {
        format!(", as {worker} is {factor} times as slow")
    } else {
        String::new()
    };
    let place = if task.is_map() && timeline.has_reducers {
        format!("Its output stays on {worker}'s own disk, for the reducers to fetch.")
    } else {
        "Its output is committed to the shared file system, where it is safe.".into()
    };
    format!("{subject} ends on {worker} after {took}{why}. {place}")
}

fn outrun(timeline: &Timeline, loser: &Attempt, winner: &Attempt) -> String {
    let Attempt { task, worker, .. } = *loser;
    let is_slower = slowdown(timeline, worker) > slowdown(timeline, winner.worker);
    if winner.backup {
        let cause = if is_slower { "the slow worker" } else { "reading over the network" };
        return format!(
            "{task} is stopped on {worker}, as its backup on {} ended first. The delay came from {cause}, and a backup cures that.",
            winner.worker
        );
    }
    let reason = if is_slower {
        format!("{worker} is slower than {}", winner.worker)
    } else if slowdown(timeline, winner.worker) > slowdown(timeline, worker) {
        format!("{} is slow, but had too long a lead", winner.worker)
    } else if slowdown(timeline, worker) > 1.0 {
        format!("{worker} is just as slow as {}", winner.worker)
    } else if task.is_map() {
        "the split itself is slow to map, on any worker".into()
    } else {
        "the partition itself is large, as with a hot key, and takes as long on any worker".into()
    };
    format!("The backup of {task} on {worker} is stopped, and did not help: {reason}.")
}

fn slowdown(timeline: &Timeline, worker: WorkerId) -> f64 {
    timeline.workers[worker.0].slowdown
}
