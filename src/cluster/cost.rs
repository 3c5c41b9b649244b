//! The whole cost model: how the real sizes of tasks become simulated time.
//!
//! A task handles *items*: the records, pairs and rows that it reads and writes. All cost the same.

use super::{TaskName, Time};

/// How long a worker is silent before the master takes it for dead.
pub const NOTICE_DELAY: Time = 3;

/// Every attempt takes this long to start, and a reduce fetches its pairs meanwhile. Workers die
/// only at whole times, so a fetch of one unit is never cut short: a reducer has all of its pairs
/// or has not started. No reducer ever holds a worker while it waits for a map that needs one.
pub const START_UP: Time = 1;

/// Reading a split over the network makes a map's work take this many times as long.
const REMOTE_FACTOR: f64 = 1.5;

/// The rate for small input, at which a map of two short lines takes about six units.
const FEWEST_ITEMS_PER_UNIT: u64 = 2;

/// The rate grows tenfold until the work of the mean map takes no longer than this.
const LONGEST_MEAN_MAP: Time = 50;

/// The sizes of a real run's tasks. A map-only job has no reduces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Workload {
    pub maps: Vec<MapSize>,
    pub reduces: Vec<ReduceSize>,
}

/// The records that a mapper read, and the pairs that it emitted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MapSize {
    pub records: u64,
    pub pairs: u64,
}

/// The pairs that a reducer received, and the rows that it wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReduceSize {
    pub pairs: u64,
    pub rows: u64,
}

impl Workload {
    pub fn items(&self, task: TaskName) -> u64 {
        match task {
            TaskName::Map(map) => self.maps[map].records + self.maps[map].pairs,
            TaskName::Reduce(reduce) => self.reduces[reduce].pairs + self.reduces[reduce].rows,
        }
    }

    /// How many items a worker handles in one unit of time. It follows from the maps alone, so
    /// times can be compared across partitioners, numbers of reducers and clusters.
    pub fn items_per_unit(&self) -> u64 {
        let items: u64 = (0..self.maps.len()).map(|map| self.items(TaskName::Map(map))).sum();
        let mean = items / self.maps.len().max(1) as u64;
        let mut rate = FEWEST_ITEMS_PER_UNIT;
        while mean / rate > LONGEST_MEAN_MAP {
            rate *= 10;
        }
        rate
    }
}

/// How long an attempt takes, if nothing stops it.
pub fn duration(items: u64, items_per_unit: u64, is_remote: bool, slowdown: f64) -> Time {
    let mut work = items.div_ceil(items_per_unit) as f64;
    if is_remote {
        work *= REMOTE_FACTOR;
    }
    ((START_UP as f64 + work) * slowdown).ceil() as Time
}
