//! No child process outlives mrlens.
//!
//! On Unix, a child joins the process group of a tiny shell that waits on a pipe from us. However
//! mrlens ends, even by SIGKILL, the pipe closes and the shell kills the whole group.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Pipes = (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>);

pub struct Leash(Mutex<Processes>);

struct Processes {
    child: Child,
    guard: Option<Child>,
}

impl Leash {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        let mut guard = guard(&mut command)?;
        let mut child = command.spawn().inspect_err(|_| release(&mut guard))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok((Self(Mutex::new(Processes { child, guard })), pipes))
    }

    fn processes(&self) -> MutexGuard<'_, Processes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn exit_status(&self) -> io::Result<Option<ExitStatus>> {
        self.processes().child.try_wait()
    }

    /// Ends the child and all that it started. Any of them may have ended already.
    pub fn end(&self) {
        let Processes { child, guard } = &mut *self.processes();
        release(guard);
        child.kill().and_then(|()| child.wait()).ok();
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        self.end();
    }
}

/// Waiting closes the guard's pipe first, which sets it off.
fn release(guard: &mut Option<Child>) {
    if let Some(mut guard) = guard.take() {
        guard.wait().ok();
    }
}

#[cfg(unix)]
fn guard(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
    let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
