//! What a simulation leaves behind: every attempt, and every event in order.

use std::fmt;

/// Simulated time, in whole units from the start of the job.
pub type Time = u64;

/// Shown as `w0`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WorkerId(pub usize);

/// Shown as `m0` or `r1`. Map N reads split N.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TaskName {
    Map(usize),
    Reduce(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// When the last task was committed, or the last worker died.
    pub end: Time,
    /// Whether every worker died before the job was done.
    pub has_failed: bool,
    /// False for a map-only job.
    pub has_reducers: bool,
    /// In the order in which they started.
    pub attempts: Vec<Attempt>,
    /// In order. The first is the job's start, and the last is its end or failure.
    pub events: Vec<Event>,
    pub workers: Vec<Worker>,
    /// The records, pairs and rows that a worker handles in one unit of time.
    pub items_per_unit: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Worker {
    /// The splits of which it holds a replica, in order.
    pub splits: Vec<usize>,
    /// `None` also if it was to be killed once the job had ended.
    pub died: Option<Time>,
    /// When the master noticed its death, if the job lasted that long.
    pub noticed: Option<Time>,
    /// How many times as long it takes over a task: 1 for a healthy worker.
    pub slowdown: f64,
}

/// One run of a task on one worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attempt {
    pub task: TaskName,
    pub worker: WorkerId,
    pub start: Time,
    /// When it finished or was stopped.
    pub end: Time,
    /// Whether it started beside an attempt that lagged.
    pub backup: bool,
    /// Whether it is a map whose worker holds its split. A reduce is never local.
    pub local: bool,
    /// Whether it replaces an attempt that was killed or lost.
    pub is_rerun: bool,
    /// When a reduce had fetched its pairs. `None` for a map.
    pub reducing_from: Option<Time>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It was committed. Unless the job fails, each task has exactly one such attempt.
    Done,
    /// Its worker died under it.
    Killed,
    /// It finished, but its output died with the worker while a reducer still needed it.
    Lost,
    /// Another attempt of its task finished first, so it was stopped.
    Outrun,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Event {
    pub time: Time,
    pub worker: Option<WorkerId>,
    /// An index into [`Timeline::attempts`].
    pub attempt: Option<usize>,
    pub kind: EventKind,
}

/// The fields are indexes into [`Timeline::attempts`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    JobStarted,
    /// A task that waited gets a worker, for the first time or again.
    Started,
    BackupStarted {
        original: usize,
    },
    /// A reduce has its own copy of its pairs.
    Fetched,
    Finished,
    Outrun {
        winner: usize,
    },
    /// Every map's output is ready for the reducers that wait.
    MapsEnded,
    /// The event's attempt is the one that the worker was running, if any.
    Died,
    /// The master notices a death. The events up to `OutputSafe` are what it concludes.
    Noticed,
    /// A killed attempt's task waits for a worker again.
    Requeued,
    /// A killed attempt's task need not start again, as it has a second attempt.
    Covered {
        by: usize,
    },
    /// A finished map waits for a worker again.
    OutputLost,
    /// A finished map's output is gone, but every reducer has fetched it.
    OutputNotNeeded,
    /// A finished task's output is in the shared file system.
    OutputSafe,
    JobEnded,
    JobFailed,
}

impl TaskName {
    pub fn is_map(self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub fn number(self) -> usize {
        match self {
            Self::Map(number) | Self::Reduce(number) => number,
        }
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Killed => "killed",
            Self::Lost => "lost",
            Self::Outrun => "outrun",
        }
    }
}

impl fmt::Display for WorkerId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("w{}", self.0))
    }
}

impl fmt::Display for TaskName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Map(number) => f.pad(&format!("m{number}")),
            Self::Reduce(number) => f.pad(&format!("r{number}")),
        }
    }
}
