//! A JVM and its scratch folder. Starting one takes a second, so it is kept for the next run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::confine;
use super::conversation::{Connection, Then};
use super::wire::{Message, request};
use crate::jobs::child::{Child, TEMPORARY_PREFIX, TaskFolders};
use crate::jobs::java::toolchain::Toolchain;
use crate::run_handle::Cancelled;

/// Below this much input, start-up matters more than the speed of compiled code.
const SMALL_INPUT_BYTES: usize = 4 << 20;
/// These keep the optimising compiler for the tasks' loops and off javac, and make the locks in
/// Hadoop's streams cheap where Java still can. Together they save about a seventh.
const LARGE_INPUT_FLAGS: [&str; 5] = [
    "-XX:Tier4InvocationThreshold=60000",
    "-XX:Tier4MinInvocationThreshold=10000",
    "-XX:Tier4CompileThreshold=200000",
    "-XX:Tier4BackEdgeThreshold=200000",
    "-XX:+UseBiasedLocking",
];
/// Hadoop's caches hold on to the classes of every task, so a JVM slowly fills up.
const MOST_PROGRAMS: usize = 200;
const STOP_TIME: Duration = Duration::from_secs(1);

/// The JVMs that wait for the next run of one program, or of an edit of it.
#[derive(Clone, Default)]
pub struct IdleJvms(Arc<Mutex<Vec<Jvm>>>);

pub struct Jvm {
    pub connection: Arc<Connection>,
    /// It is dropped after the JVM has ended.
    scratch: TempDir,
    /// What the working folder was filled with.
    filled_with: Option<Arc<TaskFolders>>,
    is_for_small_input: bool,
    programs: usize,
}

impl IdleJvms {
    /// A JVM whose working folder holds what a task's would, and nothing from an earlier run.
    pub fn take(&self, tools: &Toolchain, folders: Arc<TaskFolders>, bytes: usize) -> Result<Jvm> {
        let is_for_small_input = bytes < SMALL_INPUT_BYTES;
        let idle = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut jvm = match idle {
            Some(jvm) if jvm.is_for_small_input == is_for_small_input => jvm,
            _ => Jvm::start(tools, is_for_small_input).context("cannot start Java")?,
        };
        jvm.clean(folders).context("cannot make a working folder for Java")?;
        jvm.programs += 1;
        Ok(jvm)
    }

    /// Stops the JVM's program, and keeps the JVM if nothing goes on running in it.
    pub fn give_back(&self, jvm: Jvm) {
        let deadline = Instant::now() + STOP_TIME;
        let in_time = || if Instant::now() < deadline { Ok(()) } else { Err(Cancelled) };
        let mut has_stopped = false;
        let stop = jvm.connection.ask(&Message::new(request::STOP));
        let outcome = stop.replies(in_time, |_, fields| {
            has_stopped = fields.flag()?;
            Ok(Then::Return)
        });
        drop(stop);
        if outcome.is_ok() && has_stopped && jvm.programs < MOST_PROGRAMS {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(jvm);
        }
    }
}

/// Which JVMs are waiting is no part of what a program is.
impl PartialEq for IdleJvms {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for IdleJvms {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("IdleJvms")
    }
}

impl Jvm {
    fn start(tools: &Toolchain, is_for_small_input: bool) -> Result<Self> {
        let temporary = dunce::canonicalize(std::env::temp_dir())?;
        let scratch = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(temporary)?;
        let root = scratch.path();
        for folder in ["work", "run", "jars"] {
            fs::create_dir(root.join(folder))?;
        }
        // Hadoop looks up this computer's name, which must not reach a name server.
        let host = sysinfo::System::host_name().unwrap_or_default();
        fs::write(root.join("hosts"), format!("127.0.0.1 localhost {host}\n"))?;

        let mut java = Command::new(&tools.java);
        java.current_dir(root.join("work"));
        java.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+DisplayVMOutputToStderr"]);
        java.args(["-Xlog:disable", "-XX:+UseSerialGC", "-Xms48m", "-Xmn32m", "-XX:-UsePerfData"]);
        java.args(["-XX:MetaspaceSize=128m", "-XX:-PrintWarnings"]);
        if is_for_small_input {
            java.arg("-XX:TieredStopAtLevel=1");
        } else {
            java.args(LARGE_INPUT_FLAGS);
        }
        // Java 18 asks for leave to use a security manager, and Java 24 has none.
        if (18..24).contains(&tools.version) {
            java.arg("-Djava.security.manager=allow");
        }
        java.arg(format!("-Dmrlens.guard={}", tools.version < 24));
        java.arg(format!("-Dmrlens.scratch={}", root.display()));
        java.arg(format!("-Djava.io.tmpdir={}", root.join("run").display()));
        java.arg(format!("-Djdk.net.hosts.file={}", root.join("hosts").display()));
        java.args(["-Dfile.encoding=UTF-8", "-Dsun.io.useCanonCaches=false"]);
        java.arg("-Djava.awt.headless=true");
        java.env("CLASSPATH", std::env::join_paths(&tools.class_path)?).arg("mrlens.Runner");
        confine::to_folder(&mut java, root)?;
        let child = Child::spawn(java, |line| line.starts_with(b"WARNING:"))?;
        let connection = Connection::new(child)?;
        Ok(Self { connection, scratch, filled_with: None, is_for_small_input, programs: 0 })
    }

    fn clean(&mut self, folders: Arc<TaskFolders>) -> Result<()> {
        let work = self.scratch.path().join("work");
        empty(&self.run_folder())?;
        if self.filled_with.as_ref().is_some_and(|filled| Arc::ptr_eq(filled, &folders)) {
            return folders.restore(&work, &mut Vec::new());
        }
        empty(&work)?;
        folders.fill(&work)?;
        self.filled_with = Some(folders);
        Ok(())
    }

    /// For what lasts as long as one run.
    pub fn run_folder(&self) -> PathBuf {
        self.scratch.path().join("run")
    }

    pub fn jar_folder(&self) -> PathBuf {
        self.scratch.path().join("jars")
    }
}

/// The folder itself stays, since the JVM may be in it.
fn empty(folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
