//! A simulated cluster: the tasks of a real run, scheduled on workers that may be slow or die.
//!
//! Half of the MapReduce paper (Dean and Ghemawat, 2004) is about machines. One *master* hands
//! tasks to many *workers*, and one run of a task on a worker is an *attempt*. Four ideas decide
//! when the job ends, and the numbers are the paper's sections.
//!
//! **Locality (3.4).** The input is already on the workers' disks, as a few *replicas* of each
//! split. The network is slower than a disk, so the master sends the task to the data. Only a
//! worker with no waiting split of its own reads another's. See `replicas.rs`.
//!
//! **Reducers wait for every map (3.1).** Any mapper may have a value for any key, so no key is
//! complete until the last map has ended. One late map holds up every reducer.
//!
//! **A failure is repaired by running tasks again (3.3).** A dead worker says nothing, so the
//! master notices only after some silence. What must then run again depends on where its output
//! was. A map writes to its worker's own disk, so even a *finished* map dies with the worker. A
//! reduce writes to the shared file system, so a finished reduce is safe. See `master/failure.rs`.
//!
//! **Backup tasks (3.6).** A phase ends with its last task, so one *straggler* delays the whole
//! job. When no task waits, an idle worker starts a second attempt of one that lags. The first to
//! end is *committed*: only its output counts. That cures a slow worker. It cannot cure a hot key,
//! since the second attempt has just as much to do. See `master/backup.rs`.
//!
//! Both cures rest on one promise by the job: a task that runs twice gives the same output twice.
//!
//! # How it works
//!
//! [`simulate`] is a pure function from a [`Workload`] and a [`Setup`] to a [`Timeline`]. No task
//! really runs, and nothing reads a clock or draws a random number. Sizes are real, and `cost.rs`
//! turns them into simulated time. The state machine in `master/` moves only when it is stepped,
//! and each step jumps to the next instant at which something is due. Start reading at
//! `Master::step`.

mod cost;
mod master;
mod replicas;
mod setup;
mod timeline;

use anyhow::Result;

pub use cost::{MapSize, NOTICE_DELAY, ReduceSize, Workload};
pub use setup::{Kill, Setup, Slow};
pub use timeline::{
    Attempt, Event, EventKind, Outcome, TaskName, Time, Timeline, Worker, WorkerId,
};

/// Schedules the tasks until the job ends or every worker is dead. Only a bad setup is an error.
pub fn simulate(workload: &Workload, setup: &Setup) -> Result<Timeline> {
    setup.check()?;
    let mut master = master::Master::new(workload, setup);
    while !master.is_over() {
        master.step();
    }
    Ok(master.into_timeline())
}
