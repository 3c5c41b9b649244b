//! mrlens shows a MapReduce job happening, with Hadoop's own partitioning and key order.
//!
//! Imports run one way, down this list. `docs/architecture.md` tells what each part is for.

pub mod cli;

pub mod tui;

mod diagram;
pub mod lesson;

pub mod check;

pub mod scenario;

pub mod explain;

pub mod jobs;
pub mod trace;

pub mod engine;

pub mod input;

pub mod cluster;

mod bytes;
mod files;
pub mod limits;
pub mod run_handle;
mod text;
