//! How far the tasks have come, and what each one really handled.

use ratatui::layout::Rect;

use super::lanes::{labels, legend, task_style};
use crate::cluster::{Outcome, TaskName};
use crate::text::{count, pad, thousands};
use crate::tui::explorer::{Explorer, Simulation};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, span_width, styled};

/// The borders, the maps, the reduces, the selected attempt and the legend.
pub const PROGRESS_ROWS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// Its work died with a worker, and the master does not know yet.
    Lost,
    Running,
    Done,
}

pub fn progress<'a>(explorer: &Explorer, simulation: &Simulation, area: Rect) -> Pane<'a> {
    let columns = Pane::inner_width(area);
    let maps: Vec<TaskName> = (0..simulation.workload.maps.len()).map(TaskName::Map).collect();
    let reduces: Vec<TaskName> =
        (0..simulation.workload.reduces.len()).map(TaskName::Reduce).collect();
    let lines = vec![
        phase_line("maps", &maps, simulation, explorer.event(), columns),
        phase_line("reduces", &reduces, simulation, explorer.event(), columns),
        selection(explorer, simulation),
        legend(),
    ];
    Pane::lines(area, "Tasks: their sizes are real", lines)
}

fn progress_of(simulation: &Simulation, task: TaskName, event: usize) -> Progress {
    let mut progress = Progress::Waiting;
    for &attempt in simulation.started_for(task, event) {
        let worker = simulation.timeline.attempts[attempt].worker;
        let is_noticed = simulation.is_noticed(worker.0, event);
        match simulation.outcome(attempt, event) {
            Some(Outcome::Done) => return Progress::Done,
            None => progress = Progress::Running,
            Some(Outcome::Killed | Outcome::Lost)
                if !is_noticed && progress == Progress::Waiting =>
            {
                progress = Progress::Lost
            }
            Some(_) => {}
        }
    }
    progress
}

/// Names the tasks that are done, running, lost and waiting or, if those are too many, counts them.
fn phase_line(
    heading: &str,
    tasks: &[TaskName],
    simulation: &Simulation,
    event: usize,
    columns: usize,
) -> Spans {
    let mut named = vec![styled(pad(heading, 9), theme::STRONG)];
    let Some(&first) = tasks.first() else { return [named, vec![plain("none")]].concat() };
    let mut counted = named.clone();
    let style = task_style(first);
    let all: Vec<Progress> =
        tasks.iter().map(|&task| progress_of(simulation, task, event)).collect();
    for (progress, word) in [
        (Progress::Done, "done"),
        (Progress::Running, "running"),
        (Progress::Lost, "lost"),
        (Progress::Waiting, "waiting"),
    ] {
        let found: Vec<usize> = (0..all.len()).filter(|&n| all[n] == progress).collect();
        if found.is_empty() {
            continue;
        }
        let names: String = found.iter().take(columns).map(|&n| format!("{} ", tasks[n])).collect();
        named.extend([styled(names, style), plain(format!("{word}   "))]);
        counted.extend([styled(thousands(found.len()), style), plain(format!(" {word}   "))]);
    }
    if span_width(&named) <= columns { named } else { counted }
}

fn selection(explorer: &Explorer, simulation: &Simulation) -> Spans {
    let heading = styled(pad(&format!("on w{}", explorer.selected_worker()), 9), theme::STRONG);
    let Some(index) = explorer.selected_attempt() else {
        return vec![heading, plain("no task so far")];
    };
    let attempt = &simulation.timeline.attempts[index];
    let outcome = simulation.outcome(index, explorer.event());
    let start = thousands(attempt.start);
    let times = match outcome {
        Some(_) => format!("t={start} to {}", thousands(attempt.end)),
        None => format!("since t={start}"),
    };
    let name = &labels(attempt, outcome)[0];
    vec![heading, plain(format!("{name}: {}, {times}", size(simulation, attempt.task)))]
}

fn size(simulation: &Simulation, task: TaskName) -> String {
    match task {
        TaskName::Map(n) => {
            let size = &simulation.workload.maps[n];
            format!("{} → {}", count(size.records, "record"), count(size.pairs, "pair"))
        }
        TaskName::Reduce(n) => {
            let size = &simulation.workload.reduces[n];
            format!("{} → {}", count(size.pairs, "pair"), count(size.rows, "row"))
        }
    }
}

/// Every task, with its attempts so far.
pub fn list<'a>(explorer: &Explorer, simulation: &'a Simulation, area: Rect) -> Pane<'a> {
    let event = explorer.event();
    let maps = simulation.workload.maps.len();
    let tasks = maps + simulation.workload.reduces.len();
    let row = move |n: usize, _| {
        let task = if n < maps { TaskName::Map(n) } else { TaskName::Reduce(n - maps) };
        let started = simulation.started_for(task, event);
        let mut attempts: Vec<String> =
            started.iter().map(|&attempt| describe(simulation, attempt, event)).collect();
        if progress_of(simulation, task, event) == Progress::Waiting {
            attempts.push("waiting".into());
        }
        Row::new(vec![
            styled(format!("{:6} ", task.to_string()), task_style(task)),
            plain(format!("{:26}  ", size(simulation, task))),
            plain(attempts.join(", ")),
        ])
    };
    let selected = explorer.selected_attempt().map(|n| simulation.timeline.attempts[n].task);
    Pane::list(area, "Attempts of each task", tasks, row)
        .current(selected.map(|task| simulation.task_number(task)))
}

fn describe(simulation: &Simulation, index: usize, event: usize) -> String {
    let attempt = &simulation.timeline.attempts[index];
    let state = simulation.outcome(index, event).map_or("running", Outcome::name);
    let backup = if attempt.backup { "backup " } else { "" };
    format!("{backup}{state} on w{}", attempt.worker.0)
}
