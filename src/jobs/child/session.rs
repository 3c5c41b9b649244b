//! A child process and all that it starts, so that they can be ended together.
//!
//! On Unix each child leads a session of its own. A process group would not do: `timeout` and
//! shells with job control leave it. One small shell watches over all sessions. However mrlens
//! ends, even by SIGKILL, the pipe to that shell closes, and it kills what is still running.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::pipe::Pipe;

pub struct Session {
    child: Mutex<Child>,
    ended: Arc<AtomicBool>,
}

pub struct Pipes {
    pub stdin: Pipe<ChildStdin>,
    pub stdout: Pipe<ChildStdout>,
    pub stderr: Pipe<ChildStderr>,
}

impl Session {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = system::spawn(command)?;
        let ends = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let session = Self { child: Mutex::new(child), ended: Arc::default() };
        let (Some(stdin), Some(stdout), Some(stderr)) = ends else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let pipes = Pipes {
            stdin: Pipe::new(stdin, &session.ended)?,
            stdout: Pipe::new(stdout, &session.ended)?,
            stderr: Pipe::new(stderr, &session.ended)?,
        };
        Ok((session, pipes))
    }

    fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn exit_status(&self) -> io::Result<Option<ExitStatus>> {
        self.child().try_wait()
    }

    /// Ends the child and all that it started. Any of them may have ended already.
    pub fn end(&self) {
        let mut child = self.child();
        if !self.ended.load(Relaxed) {
            system::kill_session(&child);
            child.kill().and_then(|()| child.wait()).ok();
            self.ended.store(true, Relaxed);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end();
    }
}

#[cfg(unix)]
mod system {
    use std::collections::BTreeSet;
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::{Mutex, PoisonError};

    use rustix::process::{Pid, Signal, kill_process, kill_process_group, setsid};

    /// Each line that it reads lists the sessions that are running. It acts on the last.
    const WATCHER: &str = "while read -r line; do sessions=$line; done
        for session in $sessions; do kill -s KILL -- -$session; pkill -KILL -s $session; done";

    struct Watcher {
        shell: Option<Child>,
        sessions: BTreeSet<u32>,
    }

    static WATCHING: Mutex<Watcher> =
        Mutex::new(Watcher { shell: None, sessions: BTreeSet::new() });

    impl Watcher {
        fn start(&mut self) -> io::Result<()> {
            if self.shell.is_none() {
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", WATCHER]).current_dir("/").process_group(0);
                self.shell = Some(
                    shell
                        .stdin(Stdio::piped())
                        .stdout(Stdio::null())
                        .stderr(Stdio::null())
                        .spawn()?,
                );
            }
            Ok(())
        }

        fn report(&mut self) {
            let line: String = self.sessions.iter().map(|session| format!("{session} ")).collect();
            if let Some(pipe) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
                pipe.write_all((line + "\n").as_bytes()).ok();
            }
        }
    }

    /// Children start one at a time, so that none inherits the pipes of another.
    pub fn spawn(mut command: Command) -> io::Result<Child> {
        let mut watcher = WATCHING.lock().unwrap_or_else(PoisonError::into_inner);
        watcher.start()?;
        // SAFETY: setsid is one system call, which is safe between fork and exec.
        unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
        let child = command.spawn()?;
        watcher.sessions.insert(child.id());
        watcher.report();
        Ok(child)
    }

    pub fn kill_session(leader: &Child) {
        let session = Pid::from_child(leader);
        kill_process_group(session, Signal::KILL).ok();
        // Linux lists its processes here. Elsewhere, the group is all that can be reached.
        let names = std::fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        for process in names.filter_map(|name| Pid::from_raw(name.to_str()?.parse().ok()?)) {
            // SAFETY: getsid only reads. (That of rustix cannot return 0, which kernel threads
            // have.)
            if unsafe { libc::getsid(process.as_raw_pid()) } == session.as_raw_pid() {
                kill_process(process, Signal::KILL).ok();
            }
        }
        let mut watcher = WATCHING.lock().unwrap_or_else(PoisonError::into_inner);
        watcher.sessions.remove(&leader.id());
        watcher.report();
    }
}

#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command};

    pub fn spawn(mut command: Command) -> std::io::Result<Child> {
        command.spawn()
    }

    pub fn kill_session(_: &Child) {}
}
