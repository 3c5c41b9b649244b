//! A job in a Python file. Python runs the job's functions; partitioning, sorting and grouping
//! stay in the engine.

mod info;
mod interpreter;
mod job;
mod marshal;
pub(super) mod process;
pub(super) mod reply;
mod stored;
pub(super) mod wire;

use std::sync::Arc;

use anyhow::Result;

use super::local_files::FileSearch;
use super::{JobKind, Script, Setup, builtin};
use crate::engine::Job;
use crate::input::Input;

impl JobKind for Script {
    fn name(&self) -> &str {
        &self.name
    }

    fn build(&self, _: &mut Input, setup: &Setup) -> Result<Arc<dyn Job>> {
        job::build(self, setup)
    }

    /// The Python version of a built-in has the built-in's inputs.
    fn input_names(&self) -> &'static [&'static str] {
        let original = builtin::find(self.name.trim_end_matches(".py"));
        original.map_or(&["input"], |definition| definition.inputs)
    }

    fn scripts(&self) -> &[Script] {
        std::slice::from_ref(self)
    }

    fn code_to_confirm(&self) -> Option<Script> {
        Some(self.clone())
    }

    fn find_local_files(&self, search: &mut FileSearch) {
        if let Some(folder) = self.path.as_ref().and_then(|path| path.parent()) {
            search.look_in(folder);
            search.look_in_launch_folder();
        }
        search.add_python_code(&self.code);
    }
}
