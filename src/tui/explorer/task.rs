//! The explorer's slow work. A task holds all that it needs, so it can run on another thread.

use super::chain_path::{ChainPath, FollowThroughRounds};
use super::rerun::{FinishedRun, Rerun, RunKind};
use super::search::{Search, SearchResult};
use super::settings::{MapperChange, MapperResult};
use super::simulation::{Simulate, Simulated};
use super::{Effect, Explorer};
use crate::run_handle::RunHandle;

pub enum Task {
    Rerun(Rerun),
    Search(Search),
    Follow(FollowThroughRounds),
    ChangeMappers(MapperChange),
    Simulate(Simulate),
}

pub enum TaskResult {
    Rerun(FinishedRun),
    Search(SearchResult),
    Follow(Option<ChainPath>),
    ChangeMappers(MapperResult),
    Simulate(Simulated),
}

impl Task {
    pub fn run(self, run_handle: &RunHandle) -> TaskResult {
        match self {
            Self::Rerun(rerun) => TaskResult::Rerun(rerun.run(run_handle)),
            Self::Search(search) => TaskResult::Search(search.run(run_handle)),
            Self::Follow(follow) => TaskResult::Follow(follow.run(run_handle)),
            Self::ChangeMappers(change) => TaskResult::ChangeMappers(change.run()),
            Self::Simulate(simulate) => TaskResult::Simulate(simulate.run()),
        }
    }

    /// The run that has to be given up if this task is cancelled.
    pub fn run_kind(&self) -> Option<RunKind> {
        match self {
            Self::Rerun(rerun) => Some(rerun.kind),
            Self::ChangeMappers(change) if change.replaces_trial => Some(RunKind::Trial),
            Self::ChangeMappers(_) | Self::Search(_) | Self::Follow(_) | Self::Simulate(_) => None,
        }
    }
}

impl Explorer {
    pub fn finish(&mut self, result: TaskResult) -> Vec<Effect> {
        match result {
            TaskResult::Rerun(finished) => self.finish_run(finished),
            TaskResult::Search(result) => Vec::from_iter(self.show_match(result)),
            TaskResult::Follow(path) => {
                if let Some(path) = path {
                    self.show_chain_path(path);
                }
                Vec::new()
            }
            TaskResult::ChangeMappers(result) => self.finish_mapper_change(result),
            TaskResult::Simulate(simulated) => Vec::from_iter(self.finish_simulation(simulated)),
        }
    }
}
