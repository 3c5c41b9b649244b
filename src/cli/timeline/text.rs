//! The timeline as a chart of text, and its events as a list.

use crate::cluster::{Attempt, Timeline};
use crate::diagram::timeline::chart::{self, Activity, Chart, WorkerRow};
use crate::explain;
use crate::text::{count, pad, printable, thousands, width};

const LINE_COLUMNS: usize = 100;
/// Of more events than this, only the first and the last are listed.
const MOST_EVENTS: usize = 200;
const EVENTS_AT_EACH_END: usize = 10;
const LEGEND: &str = "m map   r reduce   s split   = works   . fetches   ✗ dead";

pub fn report(chart: &Chart, title: &str) -> String {
    let mut lines = vec![
        format!("{title} · {}", chart.cluster()),
        format!("{} Task sizes are real; time is simulated.", chart.result()),
        String::new(),
    ];
    lines.extend(chart_lines(chart));
    lines.extend([String::new(), LEGEND.into(), String::new()]);
    lines.extend(event_lines(chart.timeline));
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}

fn chart_lines(chart: &Chart) -> Vec<String> {
    let names = chart.rows.iter().map(|row| width(&chart.worker_name(row.worker)));
    let name_width = names.max().unwrap_or(0) + 2;
    let holds = chart.rows.iter().map(|row| width(&chart.holds(row.worker)));
    let margin = name_width + holds.max().unwrap_or(0).max("holds".len()) + 2;
    let columns = LINE_COLUMNS.saturating_sub(margin + "✗ died".len()).max(20);

    let mut lines = Vec::new();
    if chart.is_summary() {
        lines.push(pad("busy workers", margin) + &axis(chart, columns));
        lines.extend(activity_lines(chart, margin, columns));
        lines.extend([String::new(), chart.rows_heading()]);
    }
    lines.push(pad(&(pad("", name_width) + "holds"), margin) + &axis(chart, columns));
    for row in &chart.rows {
        let start = pad(&chart.worker_name(row.worker), name_width) + &chart.holds(row.worker);
        lines.push(pad(&start, margin) + &bars(chart, row, columns));
    }
    lines
}

fn axis(chart: &Chart, columns: usize) -> String {
    let label_width = thousands(chart.span).len() + 4;
    let mut line = String::new();
    for time in chart.ticks((columns / label_width).max(1) as u64) {
        line = pad(&line, chart.column(time, columns)) + &thousands(time);
    }
    line
}

/// A line for each activity, where a full block stands for all of the workers.
fn activity_lines(chart: &Chart, margin: usize, columns: usize) -> Vec<String> {
    const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let workers = chart.timeline.workers.len();
    let activity = chart.activity(columns);
    let line = |name: &str, count: fn(&Activity) -> usize| {
        let blocks = activity.iter().map(|now| BLOCKS[(count(now) * 8).div_ceil(workers).min(8)]);
        pad(name, margin) + &blocks.collect::<String>()
    };
    vec![
        line("mapping", |now| now.mapping),
        line("fetching", |now| now.fetching),
        line("reducing", |now| now.reducing),
        line("dead", |now| now.dead),
    ]
}

fn bars(chart: &Chart, row: &WorkerRow, columns: usize) -> String {
    let mut line = String::new();
    for attempt in &row.attempts {
        line = pad(&line, chart.column(attempt.start, columns)) + &bar(chart, attempt, columns);
    }
    if let Some(died) = chart.death(row.worker) {
        line = pad(&line, chart.column(died, columns)) + "✗ died";
    }
    line
}

/// `[m1 again====]` or `[..r0====]`, or with no room for a name, only the letter of its kind.
fn bar(chart: &Chart, attempt: &Attempt, columns: usize) -> String {
    let start = chart.column(attempt.start, columns);
    let length = chart.column(attempt.end, columns) - start;
    let mut label = attempt.task.to_string();
    let room = length.saturating_sub("[]".len());
    if label.len() > room {
        return if attempt.task.is_map() { "m" } else { "r" }.repeat(length);
    }
    // The name stands after the fetch, so that it does not cover it.
    let fetch = chart.column(chart::fetch_end(attempt), columns) - start;
    let dots = if attempt.task.is_map() { 0 } else { fetch.saturating_sub("[".len()).max(1) };
    label.insert_str(0, &".".repeat(dots.min(room - label.len())));
    for remark in chart::remarks(attempt) {
        if label.len() + 1 + remark.len() > room {
            break;
        }
        label += &format!(" {remark}");
    }
    format!("[{label:=<room$}]")
}

fn event_lines(timeline: &Timeline) -> Vec<String> {
    let time_width = thousands(timeline.end).len().max("time".len());
    let line = |event: usize| {
        let time = thousands(timeline.events[event].time);
        format!("{time:>time_width$}  {}", explain::timeline::sentence(timeline, event))
    };
    let events = timeline.events.len();
    let mut lines = vec![format!("{:>time_width$}  event", "time")];
    if events <= MOST_EVENTS {
        lines.extend((0..events).map(line));
        return lines;
    }
    let left_out = count(events - 2 * EVENTS_AT_EACH_END, "more event");
    lines.extend((0..EVENTS_AT_EACH_END).map(line));
    lines.push(format!("{:>time_width$}  {left_out}, which --json lists", "…"));
    lines.extend((events - EVENTS_AT_EACH_END..events).map(line));
    lines
}
