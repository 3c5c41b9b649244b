//! Python processes, kept from task to task and from run to run, since starting one is slow.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};

use super::wire::{self, Reply};
use crate::engine::Fault;
use crate::jobs::child::Child;
use crate::run_handle::Cancelled;
use crate::text::lossy;

const RUNNER: &str = include_str!("../../../assets/runner.py");
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Which Python, and its hash seed.
#[derive(Clone, PartialEq)]
pub struct Interpreter {
    pub program: Option<String>,
    pub seed: u32,
}

struct Pool {
    idle: Vec<(Interpreter, Child)>,
    /// The real program behind each name. A version manager's wrapper is slow to start.
    resolved: BTreeMap<String, String>,
}

fn pool() -> MutexGuard<'static, Pool> {
    static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), resolved: BTreeMap::new() });
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Interpreter {
    fn name(&self) -> &str {
        self.program.as_deref().unwrap_or(PYTHON)
    }

    fn take(&self) -> Result<Child> {
        let mut pool = pool();
        if let Some(at) = pool.idle.iter().position(|(kind, _)| kind == self) {
            return Ok(pool.idle.swap_remove(at).1);
        }
        let mut command =
            Command::new(pool.resolved.get(self.name()).map_or(self.name(), String::as_str));
        drop(pool);
        command.args(["-B", "-c", RUNNER]).env("PYTHONUTF8", "1");
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            command.env("PYTHONHASHSEED", self.seed.to_string());
        }
        Child::spawn(command, |_| false).map_err(|error| {
            anyhow!("Python jobs need Python 3, and {} did not start: {error}. Install it, or name it with --python. The built-in jobs work without it", self.name())
        })
    }

    /// Runs one task. `handle` sees every reply up to the task's end. Returns stray stderr.
    pub fn run(
        &self,
        request: &serde_json::Value,
        check: impl Fn() -> Result<(), Cancelled> + Sync,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
        mut handle: impl FnMut(&Reply) -> Result<()>,
    ) -> Result<String> {
        let mut child = self.take()?;
        let mut reply = Reply::default();
        let mut done = false;
        let feed = |to: &mut dyn Write| {
            let mut sized = Vec::new();
            wire::push_sized(&mut sized, request.to_string().as_bytes());
            to.write_all(&sized).and_then(|()| feed(to)).map(|()| true)
        };
        let outcome = child.exchange(&check, feed, |from| {
            while reply.read(from)? && reply.kind != wire::EXIT {
                done |= reply.kind == wire::DONE;
                handle(&reply)?;
            }
            if done { Ok(()) } else { Err(Died.into()) }
        });
        match outcome {
            Ok(()) => {
                let stderr = child.take_stderr();
                if reply.kind == wire::EXIT {
                    let mut pool = pool();
                    pool.resolved.extend(
                        Some((self.name().into(), lossy(&reply.fields[0])))
                            .filter(|(_, path)| !path.is_empty()),
                    );
                    pool.idle.push((self.clone(), child));
                }
                Ok(stderr)
            }
            Err(error) if error.is::<Died>() => {
                let how = match (reply.kind, reply.number & 0x7f) {
                    (wire::EXIT, 0) => format!("exited with status {} in the middle of a task", reply.number >> 8),
                    (wire::EXIT, signal) => format!("was ended by signal {signal}"),
                    _ => {
                        "stopped without an answer. Python jobs need Python 3.9 or later; name one with --python".into()
                    }
                };
                let detail = child.finish(check)?.1.trim_end().into();
                Err(Fault { message: format!("{} {how}", self.name()), detail, ..Fault::default() }
                    .into())
            }
            Err(error) => Err(error),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the task did not finish")]
struct Died;
