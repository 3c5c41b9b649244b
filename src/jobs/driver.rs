//! A program that submits jobs itself, as the `main` of a Hadoop program does.

use std::sync::Arc;

use anyhow::Result;

use super::Defaults;
use crate::engine::Job;
use crate::input::Input;
use crate::run_handle::RunHandle;

/// Each job that it submits is a round. Dropping it stops the program.
pub trait Driver {
    /// Lets the program run until it submits a job, or ends. The job before has succeeded.
    fn next_job(&mut self, run_handle: &RunHandle) -> Result<Option<SubmittedJob>>;

    /// What the program itself has printed since the last call.
    fn take_prints(&mut self) -> String;

    /// After the end: the files of the last job's output, each whole before the next, by names
    /// such as `passed/art-r-00000`. With `as_text`, a SequenceFile comes as lines.
    fn write_output(
        &mut self,
        run_handle: &RunHandle,
        as_text: bool,
        sink: &mut dyn FnMut(String, &[u8]) -> Result<()>,
    ) -> Result<()>;
}

/// It writes its own files, so its result comes from [`Driver::write_output`].
pub struct SubmittedJob {
    pub job: Arc<dyn Job>,
    pub input: Input,
    pub defaults: Defaults,
}
