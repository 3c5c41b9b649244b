//! A lane for each worker, with a bar for each of its attempts, under one axis of time.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::strip::{Scale, Strip};
use crate::cluster::{Attempt, Outcome, TaskName, Time};
use crate::text::{count, pad, thousands, width};
use crate::tui::explorer::{Explorer, Simulation};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, column_block, plain, styled};

const LOCAL_MAP: char = '█';
const REMOTE_MAP: char = '▒';
const FETCH: char = '░';
const REDUCE: char = '▓';
const LOST: char = '╱';
const OUTRUN: char = '─';
const DEATH: char = '✗';
const UNNOTICED: char = '·';

/// The borders and the axis.
const FRAME_ROWS: usize = 3;
/// Labels, two lines of bars and an empty line.
const MOST_LANE_ROWS: usize = 4;
/// In a larger job, the splits beside a worker are counted rather than named.
const MOST_NAMED_SPLITS: usize = 8;

pub fn least_rows(workers: usize) -> usize {
    FRAME_ROWS + (2 * workers).min(8)
}

/// How many of `room` rows the pane can use.
pub fn rows(workers: usize, room: usize) -> usize {
    if workers + FRAME_ROWS > room { room } else { FRAME_ROWS + workers * lane_rows(workers, room) }
}

fn lane_rows(workers: usize, room: usize) -> usize {
    (room.saturating_sub(FRAME_ROWS) / workers).clamp(1, MOST_LANE_ROWS)
}

pub fn legend() -> Spans {
    let entries = [
        (LOCAL_MAP, theme::MAP_TASK, "map"),
        (REMOTE_MAP, theme::MAP_TASK, "remote"),
        (FETCH, theme::REDUCE_TASK, "fetch"),
        (REDUCE, theme::REDUCE_TASK, "reduce"),
        (LOST, theme::ERROR, "lost"),
        (OUTRUN, theme::PLAIN, "outrun"),
        ('\'', theme::STRONG, "again"),
        ('+', theme::STRONG, "backup"),
    ];
    let entry = |(mark, style, meaning): (char, Style, &str)| {
        [styled(mark, style), plain(format!(" {meaning}  "))]
    };
    entries.into_iter().flat_map(entry).collect()
}

struct Lanes<'a> {
    simulation: &'a Simulation,
    event: usize,
    now: Time,
    selected_worker: usize,
    selected_attempt: Option<usize>,
    scale: Scale,
    lane_rows: usize,
    name_width: usize,
    /// The width of the column that says which splits a worker holds.
    holds_width: usize,
}

pub fn pane<'a>(
    explorer: &Explorer,
    simulation: &'a Simulation,
    end: Time,
    area: Rect,
) -> Pane<'a> {
    let timeline = &simulation.timeline;
    let workers = timeline.workers.len();
    let height = usize::from(area.height);
    let name_width = (0..workers).map(|worker| width(&name(simulation, worker))).max().unwrap_or(0);
    let holds_width = (0..workers).map(|worker| holds(simulation, worker).len()).max().unwrap_or(0);
    let holds_width = holds_width.max("holds".len());
    let columns = Pane::inner_width(area).saturating_sub(name_width + holds_width + 4);
    let lanes = Lanes {
        simulation,
        event: explorer.event(),
        now: explorer.now(),
        selected_worker: explorer.selected_worker(),
        selected_attempt: explorer.selected_attempt(),
        scale: Scale { end, columns },
        lane_rows: lane_rows(workers, height),
        name_width,
        holds_width,
    };
    let mut head = Vec::new();
    if workers + FRAME_ROWS > height {
        head = lanes.busy_workers(height.saturating_sub(FRAME_ROWS) / 3);
    }
    head.push(lanes.axis());
    let title = title(simulation, lanes.event);
    let selected = lanes.selected_worker;
    Pane::list(area, title, workers, move |worker, _| lanes.lane(worker))
        .without_gutter()
        .head(head)
        .around(selected)
}

fn title(simulation: &Simulation, event: usize) -> String {
    let setup = &simulation.setup;
    let mut facts = vec![count(setup.workers, "worker")];
    let dead = (0..setup.workers).filter(|&worker| simulation.is_dead(worker, event)).count();
    if dead > 0 {
        facts.push(format!("{} dead", thousands(dead)));
    }
    if !setup.slow.is_empty() {
        facts.push(format!("{} slow", thousands(setup.slow.len())));
    }
    facts.push(if setup.backups { "backups on" } else { "backups off" }.into());
    facts.join(" · ")
}

fn name(simulation: &Simulation, worker: usize) -> String {
    let slowdown = simulation.timeline.workers[worker].slowdown;
    if slowdown == 1.0 { format!("w{worker}") } else { format!("w{worker} {slowdown}× slow") }
}

fn holds(simulation: &Simulation, worker: usize) -> String {
    let splits = &simulation.timeline.workers[worker].splits;
    if simulation.workload.maps.len() > MOST_NAMED_SPLITS {
        return count(splits.len(), "split");
    }
    splits.iter().map(|split| format!("s{split}")).collect::<Vec<_>>().join(" ")
}

pub fn task_style(task: TaskName) -> Style {
    match task {
        TaskName::Map(_) => theme::MAP_TASK,
        TaskName::Reduce(_) => theme::REDUCE_TASK,
    }
}

/// What an attempt is called, from the fullest name to the shortest.
pub fn labels(attempt: &Attempt, outcome: Option<Outcome>) -> Vec<String> {
    let task = attempt.task;
    let mut short = task.to_string();
    let mut words = Vec::new();
    if let Some(outcome) = outcome
        && outcome != Outcome::Done
    {
        words.push(outcome.name());
    }
    if attempt.backup {
        short.push('+');
        words.insert(0, "backup");
    } else if attempt.is_rerun {
        short.push('\'');
        words.insert(0, "again");
    }
    if task.is_map() && !attempt.local {
        words.push("remote");
    }
    let with_words = |n: usize| format!("{task} {}", words[..n].join(", "));
    (1..=words.len()).rev().map(with_words).chain([short]).collect()
}

impl Lanes<'_> {
    fn margin(&self, text: &str) -> Spans {
        let columns = self.name_width + self.holds_width + 2;
        vec![plain(format!("{text:>columns$}  "))]
    }

    fn axis(&self) -> Spans {
        let mut strip = Strip::new(self.scale.columns);
        strip.write(self.scale.column(self.now), "▼", theme::ACCENT);
        for time in self.scale.ticks() {
            strip.write_if_free(self.scale.column(time), &thousands(time), theme::PLAIN);
        }
        [self.margin(&pad("holds", self.holds_width)), strip.spans()].concat()
    }

    fn lane(&self, worker: usize) -> Row {
        let mut bars = Strip::new(self.scale.columns);
        let mut names = Strip::new(self.scale.columns);
        let started = self.simulation.started_on(worker, self.event);
        for &attempt in started {
            self.draw_bar(&mut bars, attempt, self.columns_of(attempt));
        }
        let lower_bars = bars.clone();
        let mut next_start = self.scale.columns + 1;
        for &attempt in started.iter().rev() {
            let columns = self.columns_of(attempt);
            if self.lane_rows > 1 {
                self.draw_name(&mut names, attempt, columns.start..next_start.saturating_sub(1));
            } else {
                self.draw_name_in_lane(&mut bars, attempt, next_start);
            }
            next_start = columns.start;
        }
        self.draw_death(&mut bars, &mut names, worker);
        let bar_line = [self.heading(worker), bars.spans()].concat();
        if self.lane_rows == 1 {
            return Row::new(bar_line);
        }
        let mut lines = vec![[self.margin(""), names.spans()].concat(), bar_line];
        if self.lane_rows == MOST_LANE_ROWS {
            lines.push([self.margin(""), lower_bars.spans()].concat());
        }
        lines.resize(self.lane_rows, Vec::new());
        Row::tall(lines)
    }

    fn heading(&self, worker: usize) -> Spans {
        let is_selected = worker == self.selected_worker;
        let is_dead = self.simulation.is_dead(worker, self.event);
        let style = if is_dead { theme::ERROR } else { theme::STRONG };
        let name = name(self.simulation, worker);
        let filler = " ".repeat(self.name_width + 1 - width(&name));
        vec![
            styled(if is_selected { "›" } else { " " }, theme::STRONG),
            styled(name, if is_selected { style.reversed() } else { style }),
            plain(filler + &pad(&holds(self.simulation, worker), self.holds_width + 2)),
        ]
    }

    /// The columns of an attempt's bar so far. There is always one.
    fn columns_of(&self, index: usize) -> Range<usize> {
        let attempt = &self.simulation.timeline.attempts[index];
        let start = self.scale.column(attempt.start);
        let end = self.scale.column(attempt.end.min(self.now)).max(start + 1);
        let has_ended = self.simulation.outcome(index, self.event).is_some();
        // A gap parts it from the next attempt.
        if has_ended && end - start > 2 { start..end - 1 } else { start..end }
    }

    fn draw_bar(&self, bars: &mut Strip, index: usize, columns: Range<usize>) {
        let attempt = &self.simulation.timeline.attempts[index];
        let outcome = self.simulation.outcome(index, self.event);
        let Range { start, end } = columns;
        let style = task_style(attempt.task);
        match (outcome, attempt.task) {
            (Some(Outcome::Killed | Outcome::Lost), _) => bars.fill(start..end, LOST, theme::ERROR),
            (Some(Outcome::Outrun), _) => bars.fill(start..end, OUTRUN, theme::PLAIN),
            (_, TaskName::Map(_)) if attempt.local => bars.fill(start..end, LOCAL_MAP, style),
            (_, TaskName::Map(_)) => bars.fill(start..end, REMOTE_MAP, style),
            (_, TaskName::Reduce(_)) => {
                bars.fill(start..end, FETCH, style);
                if let Some(from) = self.simulation.reducing_from(index, self.event)
                    && from < attempt.end
                {
                    let fetched = self.scale.column(from).max(start + 1).min(end - 1);
                    bars.fill(fetched..end, REDUCE, style);
                }
            }
        }
    }

    /// With no row for names, a name takes the first columns of its bar, and the bar follows it.
    fn draw_name_in_lane(&self, bars: &mut Strip, index: usize, next_start: usize) {
        let Range { start, mut end } = self.columns_of(index);
        let attempt = &self.simulation.timeline.attempts[index];
        let outcome = self.simulation.outcome(index, self.event);
        // A lane may have thousands of attempts, nearly all too short for a name.
        if outcome.is_some() && end - start < "m0".len() {
            return;
        }
        let Some(name) = labels(attempt, outcome).pop() else { return };
        let name_end = start + name.len();
        // A bar that has just begun, or that its name would just cover, takes free columns after it.
        if outcome.is_none() || (name_end == end && end + 1 < next_start) {
            end = end.max(name_end + 1);
        }
        if name_end < end {
            self.draw_name(bars, index, start..name_end);
            self.draw_bar(bars, index, name_end..end);
        }
    }

    fn draw_name(&self, strip: &mut Strip, index: usize, room: Range<usize>) {
        // A lane may have thousands of attempts, nearly all too short for a name.
        if room.is_empty() {
            return;
        }
        let attempt = &self.simulation.timeline.attempts[index];
        let labels = labels(attempt, self.simulation.outcome(index, self.event));
        let Some(label) = labels.iter().find(|label| label.len() <= room.len()) else { return };
        let is_selected = self.selected_attempt == Some(index);
        strip.write(room.start, label, if is_selected { theme::SELECTED } else { theme::PLAIN });
    }

    fn draw_death(&self, bars: &mut Strip, names: &mut Strip, index: usize) {
        let worker = &self.simulation.timeline.workers[index];
        let Some(died) = worker.died else { return };
        if !self.simulation.is_dead(index, self.event) {
            return;
        }
        let start = self.scale.column(died);
        let silent_until = self.scale.column(worker.noticed.unwrap_or(self.now).min(self.now));
        bars.fill(start..silent_until, UNNOTICED, theme::ERROR);
        bars.fill(start..start + 1, DEATH, theme::ERROR);
        names.write_if_free(start, "died", theme::ERROR);
        if self.simulation.is_noticed(index, self.event) {
            bars.write(silent_until.max(start + 1), " noticed", theme::ERROR);
        }
    }

    /// A chart of how many workers are busy, for a cluster whose lanes do not all fit.
    fn busy_workers(&self, height: usize) -> Vec<Spans> {
        let workers = self.simulation.setup.workers as u64;
        let mut strips = vec![Strip::new(self.scale.columns); height];
        for column in 0..self.scale.columns.min(self.scale.column(self.now) + 1) {
            let busy = self.simulation.busy_at(self.scale.time(column).min(self.now), self.event);
            let is_mapping = busy.maps >= busy.reduces;
            let style = if is_mapping { theme::MAP_TASK } else { theme::REDUCE_TASK };
            for (level, strip) in strips.iter_mut().rev().enumerate() {
                let block = column_block(busy.maps + busy.reduces, workers, level, height);
                strip.write(column, block, style);
            }
        }
        let line = |(row, strip): (usize, &Strip)| {
            let label = if row == 0 {
                format!("{} busy", thousands(workers))
            } else if row + 1 == height {
                "0 busy".into()
            } else {
                String::new()
            };
            [self.margin(&label), strip.spans()].concat()
        };
        strips.iter().enumerate().map(line).collect()
    }
}
