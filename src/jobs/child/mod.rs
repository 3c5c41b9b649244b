//! Child processes, for every kind of job that is not built in.

mod contents;
mod folder;
mod pipe;
mod session;
mod side_file;

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

pub use contents::TEMPORARY_PREFIX;
pub use folder::{TaskFolders, link};
use pipe::Pipe;
use session::{Pipes, Session};
pub use side_file::SideFile;

use crate::engine::MapTask;
use crate::input::File;
use crate::limits;
use crate::run_handle::Cancelled;
use crate::text::{clip, lossy, preview, size};

/// How much of a task's stderr is kept.
const LOG_BYTES: usize = 16 << 10;
const PIPE_BYTES: usize = 128 << 10;
/// How often a waiting task looks whether it has been cancelled.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(15);

/// A running program. It ends, with all that it started, when this is dropped.
pub struct Child {
    session: Session,
    stdin: Option<BufWriter<Pipe<ChildStdin>>>,
    stdout: BufReader<Pipe<ChildStdout>>,
    stderr: Arc<Mutex<Tail>>,
    listener: JoinHandle<()>,
}

/// What becomes of a child's input once it has been fed.
#[derive(PartialEq)]
pub enum Stdin {
    KeepOpen,
    Close,
}

pub struct Exit {
    pub status: ExitStatus,
    /// What was kept of it.
    pub stderr: String,
}

/// A child that its owner talks to from several threads.
pub struct Streams {
    pub stdin: Box<dyn Write + Send>,
    pub stdout: Box<dyn Read + Send>,
    pub process: Process,
}

/// It ends, with all that it started, when this is dropped.
pub struct Process {
    _session: Session,
    stderr: Arc<Mutex<Tail>>,
}

impl Process {
    pub fn take_stderr(&self) -> String {
        self.stderr.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Child {
    /// Starts `command`. Lines of its stderr are kept, unless `intercept` takes them.
    pub fn spawn(
        command: Command,
        mut intercept: impl FnMut(&[u8]) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let (session, Pipes { stdin, stdout, stderr: errors }) = Session::spawn(command)?;
        let stderr = Arc::new(Mutex::new(Tail::default()));
        let tail = Arc::clone(&stderr);
        let listener = thread::Builder::new().spawn(move || {
            let mut errors = BufReader::new(errors);
            let mut line = Vec::new();
            while errors
                .by_ref()
                .take(LOG_BYTES as u64)
                .read_until(b'\n', &mut line)
                .is_ok_and(|read| read > 0)
            {
                if !intercept(&line) {
                    tail.lock().unwrap_or_else(PoisonError::into_inner).push(&line);
                }
                line.clear();
            }
        })?;
        let stdin = BufWriter::with_capacity(PIPE_BYTES, stdin);
        let stdout = BufReader::with_capacity(PIPE_BYTES, stdout);
        Ok(Self { session, stdin: Some(stdin), stdout, stderr, listener })
    }

    /// Feeds the child and reads from it at the same time, so that neither pipe blocks the other.
    /// The child is ended as soon as `check` or `read` fails.
    pub fn exchange<T>(
        &mut self,
        check: impl Fn() -> Result<(), Cancelled> + Sync,
        feed: impl FnOnce(&mut dyn Write) -> io::Result<Stdin> + Send,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T>,
    ) -> Result<T> {
        let Self { session, stdin, stdout, .. } = self;
        let session = &*session;
        let check = &check;
        let outcome = thread::scope(|scope| {
            // Nothing is sent. The channel closes when both the feeding and the reading are done.
            let (done, watch) = mpsc::channel::<()>();
            scope.spawn(move || {
                while watch.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if check().is_err() {
                        session.end();
                    }
                }
            });
            let fed = done.clone();
            scope.spawn(move || {
                // A child may stop reading early. Its exit status says whether that was a failure.
                let stays_open = stdin.as_mut().is_some_and(|pipe| {
                    let wish = feed(pipe);
                    wish.is_ok_and(|wish| pipe.flush().is_ok() && wish == Stdin::KeepOpen)
                });
                if !stays_open {
                    *stdin = None;
                }
                drop(fed);
            });
            read(stdout).inspect_err(|_| session.end())
        });
        check()?;
        outcome
    }

    pub fn into_streams(self) -> io::Result<Streams> {
        Ok(Streams {
            stdin: Box::new(self.stdin.ok_or(io::ErrorKind::BrokenPipe)?),
            stdout: Box::new(self.stdout),
            process: Process { _session: self.session, stderr: self.stderr },
        })
    }

    /// Waits for the child to exit.
    pub fn finish(self, check: impl Fn() -> Result<(), Cancelled>) -> Result<Exit> {
        drop(self.stdin);
        let mut pause = Duration::from_micros(50);
        let status = loop {
            if let Some(status) = self.session.exit_status()? {
                break status;
            }
            check()?;
            thread::sleep(pause);
            pause = (pause * 2).min(CHECK_INTERVAL);
        };
        // Whatever it left running would hold stderr open.
        drop(self.session);
        self.listener.join().ok();
        let stderr = self.stderr.lock().unwrap_or_else(PoisonError::into_inner).take();
        Ok(Exit { status, stderr })
    }

    /// The stderr so far, of a child that goes on running.
    pub fn take_stderr(&self) -> String {
        self.stderr.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// The key that Hadoop gives the record at `offset`. The first is 0, even behind a byte order mark.
pub fn offset_key(file: &File, offset: usize) -> usize {
    if offset == file.start() { 0 } else { offset }
}

/// One of a map task's records, for a message: `a.txt:2 "owl hen"`. `None` past the last.
pub fn name_record(map: &MapTask, index: usize) -> Option<String> {
    let record = map.records().nth(index)?;
    let location = map.file.location(record.offset);
    Some(format!("{location} \"{}\"", clip(&preview(record.text), 60)))
}

/// Reads one line of a child's output, with its line end. False at the end of the output.
pub fn read_line(output: &mut dyn BufRead, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    output.take(limits::LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.len() > limits::LINE_BYTES {
        anyhow::bail!(
            "the program wrote a line past the line length limit of {}",
            size(limits::LINE_BYTES as u64)
        );
    }
    Ok(!line.is_empty())
}

/// The end of a long log, which is where the error is.
#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    dropped: usize,
}

impl Tail {
    fn push(&mut self, line: &[u8]) {
        self.bytes.extend_from_slice(line);
        if self.bytes.len() > 2 * LOG_BYTES {
            let excess = self.bytes.len() - LOG_BYTES;
            let cut = excess + memchr::memchr(b'\n', &self.bytes[excess..]).map_or(0, |at| at + 1);
            self.dropped += self.bytes.drain(..cut).len();
        }
    }

    fn take(&mut self) -> String {
        match std::mem::take(self) {
            Self { bytes, dropped: 0 } => lossy(&bytes),
            Self { bytes, dropped } => {
                format!("[the first {} are left out]\n{}", size(dropped as u64), lossy(&bytes))
            }
        }
    }
}
