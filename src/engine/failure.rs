//! How a job fails by its own fault, as against being cancelled or running out of memory.

use super::Stage;

/// A job's own error, with what the explorer needs to show where it happened.
#[derive(Debug, Clone, Default, thiserror::Error)]
#[error("{message}{}{detail}", if detail.is_empty() { "" } else { "\n" })]
pub struct Fault {
    /// The record or group that was being worked on.
    pub index: usize,
    pub code_line: Option<u32>,
    pub message: String,
    /// A traceback, or the end of the program's stderr.
    pub detail: String,
    pub in_partitioner: bool,
    /// Whether this is a bad record among good ones, which `--skip-bad` would leave out.
    pub can_be_skipped: bool,
}

impl Fault {
    pub fn new(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

/// The fault that ended a job, and the task that met it.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{fault}")]
pub struct Failure {
    pub stage: Stage,
    pub task: usize,
    pub fault: Fault,
}
