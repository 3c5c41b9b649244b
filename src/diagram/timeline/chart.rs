//! What a chart of a timeline shows, whether it is drawn as SVG or as text.

use std::cmp::Reverse;

use crate::cluster::{Attempt, Outcome, Setup, TaskName, Time, Timeline};
use crate::text::{count, thousands};

/// Past this many workers, a chart counts the busy ones and has rows for only a few.
const MOST_ROWS: usize = 16;
const ROWS_OF_A_SUMMARY: usize = 8;

pub struct Chart<'a> {
    pub timeline: &'a Timeline,
    pub setup: &'a Setup,
    pub rows: Vec<WorkerRow<'a>>,
    /// The time at the right edge.
    pub span: Time,
}

pub struct WorkerRow<'a> {
    pub worker: usize,
    pub attempts: Vec<&'a Attempt>,
}

/// How many workers do what at one moment.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub mapping: usize,
    pub fetching: usize,
    pub reducing: usize,
    pub dead: usize,
}

impl<'a> Chart<'a> {
    pub fn new(timeline: &'a Timeline, setup: &'a Setup) -> Self {
        let empty_row = |worker| WorkerRow { worker, attempts: Vec::new() };
        let mut rows: Vec<WorkerRow> = (0..timeline.workers.len()).map(empty_row).collect();
        for attempt in &timeline.attempts {
            rows[attempt.worker.0].attempts.push(attempt);
        }
        let mut chart = Self { timeline, setup, rows, span: timeline.end.max(1) };
        if chart.rows.len() > MOST_ROWS {
            chart.keep_notable_rows();
        }
        chart
    }

    /// Keeps a few slow workers and a few dead ones, and fills up with those that work longest.
    fn keep_notable_rows(&mut self) {
        let slow = self.setup.slow.iter().map(|slow| slow.worker.0).take(ROWS_OF_A_SUMMARY / 3);
        let dead = (0..self.rows.len()).filter(|&worker| self.death(worker).is_some());
        let notable: Vec<usize> = slow.chain(dead.take(ROWS_OF_A_SUMMARY / 3)).collect();
        self.rows.sort_by_key(|row| {
            let last_end = row.attempts.last().map(|attempt| attempt.end);
            Reverse((notable.contains(&row.worker), last_end))
        });
        self.rows.truncate(ROWS_OF_A_SUMMARY);
        self.rows.sort_by_key(|row| row.worker);
    }

    pub fn is_summary(&self) -> bool {
        self.rows.len() < self.timeline.workers.len()
    }

    pub fn rows_heading(&self) -> String {
        format!(
            "{} of {}: some that are slow or dead, if any are, and those that finish last",
            self.rows.len(),
            count(self.timeline.workers.len(), "worker")
        )
    }

    pub fn death(&self, worker: usize) -> Option<Time> {
        self.timeline.workers[worker].died
    }

    /// `w1`, or `w1 3× slow` for one that takes three times as long.
    pub fn worker_name(&self, worker: usize) -> String {
        let slowdown = self.timeline.workers[worker].slowdown;
        if slowdown > 1.0 { format!("w{worker} {slowdown}× slow") } else { format!("w{worker}") }
    }

    /// The splits that a worker has replicas of: by name if they are few.
    pub fn holds(&self, worker: usize) -> String {
        let splits = &self.timeline.workers[worker].splits;
        if splits.is_empty() || splits.len() > 4 {
            return count(splits.len(), "split");
        }
        splits.iter().map(|split| format!("s{split}")).collect::<Vec<_>>().join(" ")
    }

    /// The workers, their faults and the backups, in one line.
    pub fn cluster(&self) -> String {
        let workers = self.timeline.workers.len();
        let mut facts = vec![count(workers, "worker")];
        let dead = (0..workers).filter(|&worker| self.death(worker).is_some()).count();
        if dead > 0 {
            facts.push(format!("{} killed", thousands(dead)));
        }
        let slow = self.timeline.workers.iter().filter(|worker| worker.slowdown > 1.0).count();
        if slow > 0 {
            facts.push(format!("{} slow", thousands(slow)));
        }
        facts.push(if self.setup.backups { "backups on" } else { "backups off" }.into());
        facts.join(" · ")
    }

    pub fn result(&self) -> String {
        let end = thousands(self.timeline.end);
        if self.timeline.has_failed {
            format!("The job fails at t={end}.")
        } else {
            format!("The job ends at t={end}.")
        }
    }

    /// Round times for an axis, at most `most` after 0.
    pub fn ticks(&self, most: u64) -> impl Iterator<Item = Time> + use<> {
        let least_step = self.span.div_ceil(most);
        let power = 10u64.pow(least_step.ilog10());
        let steps = [1, 2, 5].map(|factor| power.saturating_mul(factor));
        let step = steps.into_iter().find(|&step| step >= least_step);
        let step = step.unwrap_or(power.saturating_mul(10));
        (0..=self.span / step).map(move |n| n * step)
    }

    /// Which of `columns` equal parts of the chart begins nearest to `time`.
    pub fn column(&self, time: Time, columns: usize) -> usize {
        (time.min(self.span) as f64 / self.span as f64 * columns as f64).round() as usize
    }

    /// What the workers do in the middle of each of `columns` equal parts of the chart.
    pub fn activity(&self, columns: usize) -> Vec<Activity> {
        let mut all = vec![Activity::default(); columns];
        let between = |start, end| self.column(start, columns)..self.column(end, columns);
        for attempt in &self.timeline.attempts {
            let fetched = fetch_end(attempt);
            for column in between(attempt.start, fetched) {
                all[column].fetching += 1;
            }
            for column in between(fetched, attempt.end) {
                match attempt.task {
                    TaskName::Map(_) => all[column].mapping += 1,
                    TaskName::Reduce(_) => all[column].reducing += 1,
                }
            }
        }
        for died in self.timeline.workers.iter().filter_map(|worker| worker.died) {
            for column in between(died, self.span) {
                all[column].dead += 1;
            }
        }
        all
    }
}

/// When an attempt stops fetching. A map fetches nothing, and a reduce may never get further.
pub fn fetch_end(attempt: &Attempt) -> Time {
    match attempt.task {
        TaskName::Map(_) => attempt.start,
        TaskName::Reduce(_) => attempt.reducing_from.unwrap_or(attempt.end).min(attempt.end),
    }
}

/// What is unusual about an attempt, the most important first.
pub fn remarks(attempt: &Attempt) -> Vec<&'static str> {
    let mut remarks = Vec::new();
    if attempt.outcome != Outcome::Done {
        remarks.push(attempt.outcome.name());
    }
    if attempt.backup {
        remarks.push("backup");
    } else if attempt.is_rerun {
        remarks.push("again");
    }
    if attempt.task.is_map() && !attempt.local {
        remarks.push("remote");
    }
    remarks
}
