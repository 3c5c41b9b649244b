//! Which of the job's code is at work in a step.

use std::ops::Range;

use super::{RowRef, Step, StepKind, Trace};
use crate::engine::Function;

/// How many of a task's pairs are looked at, to see which of several mappers it runs.
const MOST_PAIRS_CHECKED: usize = 100;

pub struct CodeAtWork {
    pub function: Function,
    /// The line that failed or, if none did, the one that emitted first.
    pub marked: Option<u32>,
    /// The function, or the code around a marked line that is outside it. `None` if not known.
    pub lines: Option<Range<u32>>,
}

impl Trace {
    /// `None` if the job has no source, or none of its code runs in this step.
    pub fn code_at(&self, position: usize) -> Option<CodeAtWork> {
        let source = self.info().source.as_ref()?;
        let step = self.steps.get(position);
        let function = function_of(step.kind)?;
        if self.runs_programs() && source.definitions(function).next().is_none() {
            return None;
        }
        let failed = self.fault_at(position).and_then(|fault| fault.code_line);
        let failed = failed.filter(|&line| source.line(line).is_some());
        let marked = failed.or_else(|| source.emitting_line(function, self.first_code_line(step)?));
        let around_marked = marked.and_then(|line| source.around(line));
        let lines = around_marked.or_else(|| self.lines_of_function(function, step));
        Some(CodeAtWork { function, marked, lines })
    }

    /// Of several definitions, the one nearest to where the step's mapper emitted its pairs.
    pub fn lines_of_function(&self, function: Function, step: Step) -> Option<Range<u32>> {
        let mut definitions: Vec<_> = self.info().source.as_ref()?.definitions(function).collect();
        let is_map_step =
            matches!(step.kind, StepKind::MapStart | StepKind::Record | StepKind::MapEnd);
        if definitions.len() < 2 || !is_map_step {
            return definitions.drain(..).next();
        }
        let pairs = (0..self.emitted(step.mapper()).pair_count()).take(MOST_PAIRS_CHECKED);
        let mut code_lines = pairs.map(|n| self.nth_emitted(step.mapper(), n).code_line);
        let line = code_lines.find(|&line| line > 0)?;
        let distance = |lines: &Range<u32>| {
            lines.start.saturating_sub(line) + (line + 1).saturating_sub(lines.end)
        };
        definitions.into_iter().min_by_key(distance)
    }

    /// The `code_line` of a step's first pair or row.
    fn first_code_line(&self, step: Step) -> Option<u32> {
        match step.kind {
            StepKind::MapStart | StepKind::Record | StepKind::MapEnd => {
                Some(self.nth_emitted(step.mapper(), self.pairs_of_step(step).next()?).code_line)
            }
            StepKind::Combine => {
                let sent = self.sent(step.mapper());
                Some(sent.get(sent.find(self.group(step)?.key())?).pair(0).code_line)
            }
            StepKind::ReduceStart
            | StepKind::Reduce
            | StepKind::ReduceLine
            | StepKind::ReduceEnd => {
                let row = self.rows_of_step(step).next()?;
                Some(self.row(RowRef { part: step.task, row }).code_line)
            }
            _ => None,
        }
    }
}

fn function_of(kind: StepKind) -> Option<Function> {
    Some(match kind {
        StepKind::MapStart => Function::MapSetup,
        StepKind::Record | StepKind::MapTask => Function::Map,
        StepKind::MapEnd => Function::MapCleanup,
        StepKind::Combine | StepKind::CombineTask => Function::Combine,
        StepKind::ReduceStart => Function::ReduceSetup,
        StepKind::Reduce | StepKind::ReduceLine | StepKind::ReduceTask => Function::Reduce,
        StepKind::ReduceEnd => Function::ReduceCleanup,
        _ => return None,
    })
}
