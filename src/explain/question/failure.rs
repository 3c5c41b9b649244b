//! A worker dies. Which of its tasks run again, and where?

use std::collections::BTreeSet;

use super::Question;
use crate::cluster::{Event, EventKind, TaskName, Timeline, WorkerId};
use crate::text::{list, thousands};

const MOST_WORKERS_OFFERED: usize = 4;

/// What to predict before an event is shown: a death, or the first start that repairs one.
pub fn timeline_question(timeline: &Timeline, event: usize) -> Option<Question> {
    let question = match timeline.events.get(event)?.kind {
        EventKind::Died => which_run_again(timeline, event)?,
        EventKind::Started => where_it_runs_again(timeline, event)?,
        _ => return None,
    };
    if question.choices.len() > 1 { Some(question) } else { None }
}

fn task_of(timeline: &Timeline, event: &Event) -> Option<TaskName> {
    Some(timeline.attempts[event.attempt?].task)
}

/// `None` if the job is over before the master notices.
fn which_run_again(timeline: &Timeline, death: usize) -> Option<Question> {
    let event = &timeline.events[death];
    let worker = event.worker?;
    let noticed = timeline.workers[worker.0].noticed?;
    let tasks_with = |is_wanted: fn(EventKind) -> bool| -> Vec<TaskName> {
        let own = timeline.events.iter().filter(|it| it.worker == Some(worker));
        let wanted = own.filter(|it| it.time <= noticed && is_wanted(it.kind));
        wanted.filter_map(|it| task_of(timeline, it)).collect()
    };
    let running = Vec::from_iter(task_of(timeline, event));
    let finished = tasks_with(|kind| kind == EventKind::Finished);
    let again = tasks_with(|kind| matches!(kind, EventKind::Requeued | EventKind::OutputLost));
    let covered = tasks_with(|kind| matches!(kind, EventKind::Covered { .. }));
    let (maps, reduces): (Vec<_>, Vec<_>) = finished.iter().copied().partition(|it| it.is_map());

    let history = if finished.is_empty() { "nothing".into() } else { list(&finished) };
    let present = running.first().map_or("idle".into(), |task| format!("running {task}"));
    let mut given = vec![
        format!("{worker} has finished {history}, and is {present}."),
        format!("The master will notice at t={}.", thousands(noticed)),
    ];
    if !maps.is_empty() {
        let is_output_needed = again.iter().any(|task| maps.contains(task));
        given.push(state_of_reducers(timeline, worker, is_output_needed).into());
    }
    let is_later_notice = |it: &Event| it.kind == EventKind::Noticed && it.time > noticed;
    if timeline.events.iter().any(is_later_notice) {
        given.push("Count only what it decides then, before it notices another death.".into());
    }
    given.extend(covered.iter().map(|task| format!("By then {task} has an attempt elsewhere.")));

    let mistakes = [
        // What is finished is safe.
        running.clone(),
        // All that the worker did is gone, a finished reduce too.
        [&running[..], &finished].concat(),
        // A map's output is safe, and a reduce's is not.
        [&running[..], &reduces].concat(),
        // A map runs again even if no reducer needs it.
        [&running[..], &maps].concat(),
        // A running task carries on elsewhere from where it was.
        maps,
        Vec::new(),
    ];
    let question = Question {
        ask: format!(
            "{worker} dies at t={}. Which of its tasks will run again from their start?",
            thousands(event.time)
        ),
        given,
        ..Question::default()
    };
    Some(question.with_lists(as_choice(again), mistakes.map(as_choice), ""))
}

fn as_choice(mut tasks: Vec<TaskName>) -> Vec<String> {
    tasks.sort_unstable();
    vec![if tasks.is_empty() { "none".into() } else { list(tasks) }]
}

/// What decides whether this worker's finished maps run again, when the master notices its death.
fn state_of_reducers(
    timeline: &Timeline,
    worker: WorkerId,
    is_output_needed: bool,
) -> &'static str {
    let is_notice = |it: &Event| it.kind == EventKind::Noticed && it.worker == Some(worker);
    let starts_a_reduce = |it: &Event| {
        it.kind == EventKind::Started && task_of(timeline, it).is_some_and(|task| !task.is_map())
    };
    let mut earlier = timeline.events.iter().take_while(|it| !is_notice(it));
    if !timeline.has_reducers {
        "The job has no reducers."
    } else if !earlier.any(starts_a_reduce) {
        "No reducer has started by then."
    } else if is_output_needed {
        "A reducer must still start, or start again, and it fetches from every map."
    } else {
        "By then, it knows of no reducer that has yet to fetch."
    }
}

/// `None` unless this is the first task to start again since a death was noticed.
fn where_it_runs_again(timeline: &Timeline, start: usize) -> Option<Question> {
    let attempt = timeline.attempts[timeline.events[start].attempt?];
    if !attempt.is_rerun {
        return None;
    }
    let earlier = &timeline.events[..start];
    let notice = earlier.iter().rposition(|it| it.kind == EventKind::Noticed)?;
    let starts_again = |it: &Event| {
        it.kind == EventKind::Started && it.attempt.is_some_and(|it| timeline.attempts[it].is_rerun)
    };
    if earlier[notice..].iter().any(starts_again) {
        return None;
    }
    let task = attempt.task;
    let free = free_workers(timeline, earlier);
    let workers = (0..timeline.workers.len()).map(WorkerId);
    let holds_split = |worker: &WorkerId| {
        task.is_map() && timeline.workers[worker.0].splits.contains(&task.number())
    };
    let holders: Vec<WorkerId> = workers.filter(holds_split).collect();
    let input = if task.is_map() {
        format!("{task} reads split {}, which was stored on {}.", task.number(), list(&holders))
    } else {
        format!("{task} reads from every mapper.")
    };
    let given = vec![input, format!("Free now: {}. A tie goes to the lowest number.", list(&free))];

    // The mistakes: the dead worker comes back, any free one will do, or a task waits for its data.
    let mistakes = earlier[notice].worker.into_iter().chain(free.first().copied()).chain(holders);
    let mut offered = BTreeSet::from([attempt.worker]);
    for worker in mistakes.chain(free) {
        if offered.len() < MOST_WORKERS_OFFERED {
            offered.insert(worker);
        }
    }
    Some(Question {
        ask: format!("{task} must run again. Which worker gets it?"),
        given,
        choices: offered.iter().map(WorkerId::to_string).collect(),
        answer: offered.range(..attempt.worker).count(),
        code: None,
    })
}

/// The living workers that run nothing after these events.
fn free_workers(timeline: &Timeline, events: &[Event]) -> BTreeSet<WorkerId> {
    let mut free: BTreeSet<WorkerId> = (0..timeline.workers.len()).map(WorkerId).collect();
    for event in events {
        let Some(worker) = event.worker else { continue };
        match event.kind {
            EventKind::Started | EventKind::BackupStarted { .. } | EventKind::Died => {
                free.remove(&worker);
            }
            EventKind::Finished | EventKind::Outrun { .. } => {
                free.insert(worker);
            }
            _ => {}
        }
    }
    free
}
