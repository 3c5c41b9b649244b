//! What a task printed, the variables that it changed, and the files that it left behind.

use super::{Step, StepKind, Trace};
use crate::engine::{TaskFile, TaskLog, Variable, Variables};

impl Trace {
    /// The log of the task that a step belongs to, if the job's code runs in that step.
    pub fn task_log(&self, step: Step) -> Option<&TaskLog> {
        match step.kind {
            StepKind::MapStart | StepKind::Record | StepKind::MapEnd | StepKind::MapTask => {
                Some(&self.run.mappers[step.task].log)
            }
            StepKind::Combine | StepKind::CombineTask => {
                Some(&self.run.mappers[step.task].combine_log)
            }
            StepKind::ReduceStart
            | StepKind::Reduce
            | StepKind::ReduceLine
            | StepKind::ReduceEnd
            | StepKind::ReduceTask => Some(self.run.reducers[step.task].log()),
            _ => None,
        }
    }

    /// The input records that hold data. A built-in job tells titles, headers and blank lines apart.
    pub fn data_records(&self) -> u64 {
        let rows = self.run.mappers.iter().map(|mapper| mapper.log.accepted).sum();
        if rows > 0 { rows } else { self.counters().map_input }
    }

    /// What the job printed during a step.
    pub fn prints(&self, step: Step) -> Option<&str> {
        self.task_log(step)?.prints.get(&self.item(step)).map(String::as_str)
    }

    /// The variables of a step's task, if it changes any.
    pub fn variables(&self, step: Step) -> Option<&Variables> {
        let variables = &self.task_log(step)?.variables;
        if variables.changed.is_empty() { None } else { Some(variables) }
    }

    /// The variables that a step was seen to change.
    pub fn changed_variables(&self, step: Step) -> Vec<&Variable> {
        let Some(variables) = self.variables(step) else { return Vec::new() };
        variables.changed.iter().filter(|variable| variable.changes_at(self.item(step))).collect()
    }

    /// The files that a task left in its working folder, if this is its last step.
    pub fn task_files(&self, step: Step) -> &[TaskFile] {
        match self.task_log(step) {
            Some(log) if self.is_last_of_task(step) => &log.files,
            _ => &[],
        }
    }

    fn is_last_of_task(&self, step: Step) -> bool {
        let has_step = |kind, index| self.steps.position(kind, step.task, index).is_some();
        let has_later_kind = match step.kind {
            StepKind::MapStart => has_step(StepKind::Record, 0) || has_step(StepKind::MapEnd, 0),
            StepKind::ReduceStart => {
                has_step(StepKind::Reduce, 0) || has_step(StepKind::ReduceEnd, 0)
            }
            StepKind::Record => has_step(StepKind::MapEnd, 0),
            StepKind::Combine => has_step(StepKind::CombineTask, 0),
            StepKind::Reduce | StepKind::ReduceLine => has_step(StepKind::ReduceEnd, 0),
            _ => false,
        };
        !has_later_kind && !has_step(step.kind, step.index + 1)
    }
}
