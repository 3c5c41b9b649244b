//! A run that is kept, so that any moment of it can be looked at afterwards. It never changes.

pub use crate::engine::{ReduceTaskRecord, Run};

pub fn record(execution: crate::engine::Execution) -> anyhow::Result<Run> {
    execution.run_recorded()
}
