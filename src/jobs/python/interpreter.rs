//! Python processes, kept from task to task and from run to run, since starting one is slow.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};

use super::reply::{ExitReply, Reply, ReplyReader};
use super::wire;
use crate::engine::Fault;
use crate::jobs::child::{Child, Stdin};
use crate::run_handle::Cancelled;

const FORK_SERVER: &str = include_str!("../../../assets/fork_server.py");
const RUNNER: &str = include_str!("../../../assets/runner.py");
const BATCHES: &str = include_str!("../../../assets/batches.py");
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Which Python, and its hash seed.
#[derive(Clone, PartialEq)]
pub struct Interpreter {
    pub program: Option<String>,
    pub hash_seed: u32,
    /// A server keeps what those modules import, which a plain Python job must not find loaded.
    pub has_runner_modules: bool,
}

struct IdleServer {
    interpreter: Interpreter,
    child: Child,
}

struct Pool {
    idle: Vec<IdleServer>,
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

    /// An idle fork server, or else a new one.
    fn take(&self) -> Result<Child> {
        let mut pool = pool();
        if let Some(at) = pool.idle.iter().position(|idle| idle.interpreter == *self) {
            return Ok(pool.idle.swap_remove(at).child);
        }
        let mut command =
            Command::new(pool.resolved.get(self.name()).map_or(self.name(), String::as_str));
        drop(pool);
        command.args(["-B", "-c", FORK_SERVER, RUNNER, BATCHES]).env("PYTHONUTF8", "1");
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            command.env("PYTHONHASHSEED", self.hash_seed.to_string());
        }
        Child::spawn(command, |_| false).map_err(|error| {
            anyhow!(
                "Python jobs need Python 3, and {} did not start: {error}. Install it, or name it \
                 with --python. The built-in jobs work without it",
                self.name()
            )
        })
    }

    /// Runs one task. `handle` sees every reply up to the task's end. Returns what reached stderr
    /// without passing through `sys.stderr`.
    pub fn run(
        &self,
        request: &serde_json::Value,
        check: impl Fn() -> Result<(), Cancelled> + Sync,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
        mut handle: impl FnMut(Reply) -> Result<()>,
    ) -> Result<String> {
        let mut child = self.take()?;
        let feed = |to: &mut dyn Write| {
            let mut sized = Vec::new();
            wire::push_sized(&mut sized, request.to_string().as_bytes());
            to.write_all(&sized)?;
            feed(to)?;
            Ok(Stdin::KeepOpen)
        };
        let mut exit = None;
        let outcome = child.exchange(&check, feed, |from| {
            let mut reader = ReplyReader::default();
            let mut is_done = false;
            while let Some(reply) = reader.read(from)? {
                match reply {
                    Reply::Done => is_done = true,
                    Reply::Exit(reply) => {
                        exit = Some(reply);
                        break;
                    }
                    other => handle(other)?,
                }
            }
            if is_done { Ok(()) } else { Err(Unfinished.into()) }
        });
        match outcome {
            Ok(()) => {
                let stderr = child.take_stderr();
                if let Some(exit) = exit {
                    self.keep(child, exit.executable);
                }
                Ok(stderr)
            }
            Err(error) if error.is::<Unfinished>() => {
                let message = format!("{} {}", self.name(), how_it_ended(exit));
                let detail = child.finish(check)?.stderr.trim_end().into();
                Err(Fault { message, detail, ..Fault::default() }.into())
            }
            Err(error) => Err(error),
        }
    }

    /// Keeps a fork server for a later task.
    fn keep(&self, child: Child, executable: String) {
        let mut pool = pool();
        if !executable.is_empty() {
            pool.resolved.insert(self.name().into(), executable);
        }
        pool.idle.push(IdleServer { interpreter: self.clone(), child });
    }
}

fn how_it_ended(exit: Option<ExitReply>) -> String {
    let Some(ExitReply { status, .. }) = exit else {
        return "stopped without an answer. Python jobs need Python 3.9 or later; name one with \
                --python"
            .into();
    };
    // A wait status has the signal in its low bits, and the exit code above them.
    match status & 0x7f {
        0 => format!("exited with status {} in the middle of a task", status >> 8),
        signal => format!("was ended by signal {signal}"),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the task did not finish")]
struct Unfinished;
