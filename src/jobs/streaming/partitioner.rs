//! madoop's partitioner: a program that gets the number of reducers as its argument, reads a
//! mapper's output, and prints a reducer for each line.

use anyhow::{Result, bail};

use super::job::Streaming;
use super::process::{Process, Role};
use super::program::Program;
use super::task_input::TaskInput;
use crate::engine::{Fault, Task, TaskLog};
use crate::text::{count, lossy, preview, quoted};

impl Streaming {
    pub(super) fn ask_partitioner(
        &self,
        program: &Program,
        task: &Task,
        lines: &[Vec<u8>],
    ) -> Result<Vec<u32>> {
        let name = &program.command;
        let reducers = task.settings.reducers;
        let mut answers = Vec::new();
        let input = TaskInput::Lines(lines);
        let process = Process { program, role: Role::Partitioner, task, input };
        self.run(&process, &mut TaskLog::default(), |answer| {
            task.budget.charge(answer.len() + size_of::<Vec<u8>>())?;
            answers.push(answer.to_vec());
            Ok(())
        })?;
        if answers.len() != lines.len() {
            bail!(Fault::new(format!(
                "the partitioner {name} read {} and printed {}. It must print one reducer for each",
                count(lines.len(), "line"),
                count(answers.len(), "line")
            )));
        }
        let read_answer =
            |(answer, line): (&Vec<u8>, &Vec<u8>)| match lossy(answer).trim().parse::<u32>() {
                Ok(reducer) if (reducer as usize) < reducers => Ok(reducer),
                _ => bail!(Fault::new(format!(
                    "the partitioner {name} printed {} for {}. It must print a number from 0 to {}",
                    quoted(&preview(answer)),
                    quoted(&preview(line)),
                    reducers - 1
                ))),
            };
        answers.iter().zip(lines).map(read_answer).collect()
    }
}
