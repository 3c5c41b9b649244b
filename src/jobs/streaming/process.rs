//! One Streaming task as a process: its variables, its counters and its exit.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};

use super::job::Streaming;
use super::program::Program;
use super::task_input::TaskInput;
use super::watch::{Report, Watcher};
use crate::engine::{Fault, MapTask, Task, TaskLog};
use crate::jobs::child::{Child, Exit, Stdin, read_line};
use crate::text::lossy;

/// Hadoop's own limit.
const MOST_COUNTERS: usize = 120;

pub struct Process<'a> {
    pub program: &'a Program,
    pub role: Role<'a>,
    pub task: &'a Task<'a>,
    pub input: TaskInput<'a>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Mapper(&'a MapTask<'a>),
    Combiner,
    Partitioner,
    Reducer,
}

impl Process<'_> {
    /// Such as `mapper 0 (map.py, reading a.txt)`.
    fn name(&self) -> String {
        let number = self.task.number;
        let command = &self.program.command;
        match self.role {
            Role::Mapper(map) => format!("mapper {number} ({command}, reading {})", map.file.name),
            Role::Combiner => format!("combiner {number} ({command})"),
            Role::Partitioner => format!("the partitioner of mapper {number} ({command})"),
            Role::Reducer => format!("reducer {number} ({command})"),
        }
    }
}

impl Streaming {
    /// Runs a program to its end, and passes its output to `take`, up to each line feed. With
    /// a place for a `report`, the program is watched.
    pub(super) fn run_process(
        &self,
        process: &Process,
        log: &mut TaskLog,
        report: Option<&mut Option<Report>>,
        take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut files = Vec::new();
        let outcome = self.folders.run_in(&mut files, |folder| {
            let mut command = self.command(process, folder)?;
            let Some(report) = report else {
                return self.run_in(folder, command, process, log, take);
            };
            let watcher = Watcher::attach(&mut command)?;
            let outcome = self.run_in(folder, command, process, log, take);
            *report = watcher.report();
            outcome
        });
        log.files.append(&mut files);
        outcome
    }

    pub(super) fn reporter_prefix(&self) -> &str {
        self.flags.text("stream.stderr.reporter.prefix").unwrap_or("reporter:")
    }

    fn run_in(
        &self,
        folder: &Path,
        command: Command,
        process: &Process,
        log: &mut TaskLog,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let Process { program, task, .. } = process;
        let counters = Arc::new(Mutex::new(TaskLog::default()));
        let reported = Arc::clone(&counters);
        let prefix = self.reporter_prefix().to_string();
        let intercept = move |line: &[u8]| {
            line.strip_prefix(prefix.as_bytes())
                .is_some_and(|report| take_report(&lossy(report), &reported))
        };
        let executable = command.get_program().to_string_lossy().into_owned();
        let mut child = Child::spawn(command, intercept)
            .map_err(|error| program.explain_start(&executable, error))?;

        let mut left_input_unread = false;
        let feed = |to: &mut dyn Write| {
            let outcome = self.feed(&process.input, to);
            left_input_unread = outcome.is_err();
            outcome.map(|()| Stdin::Close)
        };
        child.exchange(
            || task.check(),
            feed,
            |output| {
                let mut line = Vec::new();
                while read_line(output, &mut line)? {
                    take(&line)?;
                }
                Ok(())
            },
        )?;
        let Exit { status, stderr } = child.finish(|| task.check())?;
        // Users know their files by their own names.
        let stderr = stderr.replace(&folder.join("").display().to_string(), "");
        log.count(std::mem::take(
            &mut counters.lock().unwrap_or_else(PoisonError::into_inner).counters,
        ));
        if !stderr.is_empty() {
            *log.prints.entry(0).or_default() += &stderr;
        }
        let problem = match status.code() {
            Some(0) if left_input_unread => {
                "exited before it had read its input, which fails the task on Hadoop too".into()
            }
            Some(0) => return Ok(()),
            _ if self.flags.is_off("stream.non.zero.exit.is.failure") => return Ok(()),
            code => match program.explain_exit(code, &stderr) {
                Some(cause) => format!("failed with {status}. {cause}"),
                None => format!("failed with {status}"),
            },
        };
        let message = format!("{} {problem}", process.name());
        bail!(Fault { message, detail: stderr.trim_end().into(), ..Fault::default() })
    }

    fn command(&self, process: &Process, folder: &Path) -> Result<Command> {
        let task = process.task;
        // A combiner runs within a map task.
        let is_map = !matches!(process.role, Role::Reducer);
        let reducers = if self.info.map_only { 0 } else { task.settings.reducers };
        let map = if let Role::Mapper(map) = process.role { Some(map) } else { None };
        let mut command = process.program.to_command(folder)?;
        if matches!(process.role, Role::Partitioner) {
            command.arg(reducers.to_string());
        }
        command.envs(self.flags.task_variables(task, is_map, reducers, map));
        // Python would otherwise leave a cache folder beside the user's files.
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("HADOOP_ROOT_LOGGER", "");
        // Container images set this. A cluster's task would not inherit it, and it makes each print
        // a system call.
        command.env_remove("PYTHONUNBUFFERED");
        // In Hadoop's local mode a shipped script is a link, and so can import what lies beside the
        // real one.
        if !self.script_folders.is_empty() {
            let inherited = std::env::var_os("PYTHONPATH");
            let mut folders: Vec<_> = inherited.iter().flat_map(std::env::split_paths).collect();
            folders.extend_from_slice(&self.script_folders);
            command.env("PYTHONPATH", std::env::join_paths(folders)?);
        }
        command.env("PWD", folder).envs(self.flags.variables.iter().cloned());
        Ok(command)
    }
}

/// Takes a `counter:GROUP,NAME,AMOUNT` or `status:` report. A malformed one stays in the log.
fn take_report(report: &str, log: &Mutex<TaskLog>) -> bool {
    let Some(counter) = report.strip_prefix("counter:") else {
        return report.starts_with("status:");
    };
    let fields: Vec<&str> = counter.trim().trim_end_matches(',').split(',').collect();
    let [group, name, amount] = fields[..] else { return false };
    let Ok(amount) = amount.parse() else { return false };
    let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
    let name = format!("{group}: {name}");
    let has_room = log.counters.len() < MOST_COUNTERS || log.counters.contains_key(&name);
    if has_room {
        log.count([(name, amount)]);
    }
    has_room
}
