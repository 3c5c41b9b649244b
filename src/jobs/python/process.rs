//! One task of a Python job as a process: its folders, its request, its prints and its errors.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::interpreter::Interpreter;
use super::reply::{Description, ErrorReply, Reply};
use super::wire;
use crate::engine::{Fault, TaskFile, TaskLog};
use crate::jobs::child::{SideFile, TaskFolders};
use crate::jobs::{Script, Setup};
use crate::run_handle::Cancelled;

const WATCHER: &str = include_str!("../../../assets/variables.py");

/// Starts the tasks of one job.
pub struct Launcher {
    script: Script,
    pub working_folders: Arc<TaskFolders>,
    /// What the job can import, besides the neighbours of its file.
    module_folders: Arc<TaskFolders>,
    python: Option<String>,
    /// Empty for a plain Python job. Otherwise the last of them runs the tasks.
    pub runner_modules: &'static [RunnerModule],
}

/// Code that the fork server loads once, after `assets/runner.py`.
#[derive(Serialize)]
pub struct RunnerModule {
    pub name: &'static str,
    pub code: &'static str,
}

/// What `assets/runner.py` is told about a task.
#[derive(Default, Serialize)]
pub struct TaskRequest<'a> {
    pub kind: TaskKind,
    pub number: usize,
    #[serde(skip)]
    pub attempt: u32,
    /// A mapper's file, and which of the job's inputs that belongs to.
    pub file: Option<&'a str>,
    pub input: Option<usize>,
    pub reducers: usize,
    pub pairs_before_partition: u64,
    pub input_lines: usize,
    pub uses_own_partitioner: bool,
    pub skip_bad: bool,
    /// Whether provenance is on, so that values are measured and variables watched.
    pub is_recorded: bool,
    /// Whether items come in blocks, and pairs or rows go back in batches.
    pub is_batched: bool,
    /// What only the launcher's `runner_modules` read.
    pub details: serde_json::Value,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    /// Loads the job, and only says what it defines.
    #[default]
    Describe,
    Map,
    Combine,
    Reduce,
}

struct Folders<'a> {
    working: &'a Path,
    modules: &'a Path,
}

impl Launcher {
    pub fn new(script: &Script, setup: &Setup) -> Result<Self> {
        // The workers of `multiprocessing` import the job by this name.
        let mut modules =
            vec![SideFile::Text { name: "mrlens_job.py".into(), text: script.code.clone() }];
        // A job from a saved file has no neighbours, so it imports from its side files.
        if script.path.is_none() {
            modules.extend_from_slice(setup.all_side_files);
        }
        Ok(Self {
            script: script.clone(),
            working_folders: TaskFolders::new(setup.side_files, setup.with_launch_folder)?,
            module_folders: TaskFolders::new(&modules, false)?,
            python: setup.python.map(String::from),
            runner_modules: &[],
        })
    }

    pub fn describe(
        &self,
        check: impl Fn() -> Result<(), Cancelled> + Sync,
    ) -> Result<Description> {
        let task = TaskRequest::default();
        let mut description = Description::default();
        let handle = |reply: Reply| {
            match reply {
                Reply::Description(given) => description = given,
                Reply::Error(error) => bail!(self.fault(error, None)),
                _ => {}
            }
            Ok(())
        };
        self.in_folders(&mut Vec::new(), |folders| {
            self.interpreter(&task).run(&self.request(&task, folders), check, |_| Ok(()), handle)
        })?;
        Ok(description)
    }

    /// Runs a task, and passes its pairs, rows and skips to `take`. `name_item` words a record or
    /// a group for an error message.
    pub fn run(
        &self,
        task: &TaskRequest,
        log: &mut TaskLog,
        check: impl Fn() -> Result<(), Cancelled> + Sync,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
        name_item: impl Fn(usize) -> Option<String>,
        mut take: impl FnMut(Reply) -> Result<()>,
    ) -> Result<()> {
        let handle = |reply: Reply| {
            match reply {
                Reply::Print { item, text } => *log.prints.entry(item).or_default() += &text,
                Reply::Variable { item, name, before, now } => {
                    log.variables.note_change(item, name, before, now)
                }
                Reply::Unwatched { item } => log.variables.unwatched_from = Some(item),
                Reply::Counters { json } => {
                    log.count(serde_json::from_slice::<BTreeMap<String, i64>>(json)?)
                }
                Reply::Error(error) => {
                    let item = name_item(error.item);
                    bail!(self.fault(error, item))
                }
                result => take(result)?,
            }
            Ok(())
        };
        let feed_to_end = |to: &mut dyn Write| {
            feed(to)?;
            wire::write_end(to)
        };
        let mut files = Vec::new();
        let outcome = self.in_folders(&mut files, |folders| {
            self.interpreter(task).run(&self.request(task, folders), check, feed_to_end, handle)
        });
        log.files.append(&mut files);
        let stderr = outcome?;
        if !stderr.is_empty() {
            *log.prints.entry(0).or_default() += &stderr;
        }
        Ok(())
    }

    /// Neighbouring tasks hash strings differently, as they would on a cluster, and yet a run
    /// can be repeated.
    fn interpreter(&self, task: &TaskRequest) -> Interpreter {
        let hash_seed = 1 + (task.attempt % 1000) * 2 + task.number as u32 % 2;
        let has_runner_modules = !self.runner_modules.is_empty();
        Interpreter { program: self.python.clone(), hash_seed, has_runner_modules }
    }

    /// Runs `task` in folders of its own, and adds the files that it made to `files`.
    fn in_folders<T>(
        &self,
        files: &mut Vec<TaskFile>,
        task: impl FnOnce(Folders) -> Result<T>,
    ) -> Result<T> {
        let mut beside_modules = Vec::new();
        let outcome = self.module_folders.run_in(&mut beside_modules, |modules| {
            self.working_folders.run_in(files, |working| task(Folders { working, modules }))
        });
        files.append(&mut beside_modules);
        outcome
    }

    fn request(&self, task: &TaskRequest, folders: Folders) -> serde_json::Value {
        let Script { name, code, path } = &self.script;
        let path = path.as_deref().and_then(|path| std::path::absolute(path).ok());
        let imports = match path.as_deref().and_then(Path::parent) {
            Some(own_folder) => vec![own_folder, folders.working, folders.modules],
            None => vec![folders.modules],
        };
        let is_watched = task.is_recorded && matches!(task.kind, TaskKind::Map | TaskKind::Reduce);
        serde_json::json!({
            "watcher": if is_watched { WATCHER } else { "" },
            "runner_modules": self.runner_modules,
            "task": task,
            "name": name,
            "code": code,
            "path": path.as_deref().map_or(name.into(), Path::to_string_lossy),
            "folder": folders.working.to_string_lossy(),
            "imports": imports.into_iter().map(Path::to_string_lossy).collect::<Vec<_>>(),
        })
    }

    fn fault(&self, error: ErrorReply, item: Option<String>) -> Fault {
        let name = &self.script.name;
        let mut message = match error.line {
            Some(line) => format!("{name}:{line}: {}", error.summary),
            None => format!("{name}: {}", error.summary),
        };
        if let Some(item) = item {
            message += &format!(", at {item}");
        }
        Fault {
            index: error.item,
            code_line: error.line,
            message,
            detail: error.traceback,
            in_partitioner: error.in_partitioner,
            ..Fault::default()
        }
    }
}
