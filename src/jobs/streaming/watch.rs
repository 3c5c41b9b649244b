//! Watching a Python program read and write, through the modules in `assets/watch/`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::jobs::child::TEMPORARY_PREFIX;

const MODULES: [(&str, &str); 2] = [
    ("sitecustomize.py", include_str!("../../../assets/watch/sitecustomize.py")),
    ("mrlens_watch.py", include_str!("../../../assets/watch/mrlens_watch.py")),
];
const REPORT: &str = "report";

/// The modules and the report of one process. They stay out of the task's own folder.
pub struct Watcher {
    folder: TempDir,
}

/// What the watcher saw. A moment is a number of reads, with the one that found the input's end.
#[derive(Default)]
pub struct Report {
    pub lines_read: usize,
    pub last_moment: usize,
    /// The name of the file that Python ran. Lines of code count within it, and 0 is none.
    pub script: String,
    pub reading_line: u32,
    pub failed_line: u32,
    /// Why the program's lines could not be followed, worded to follow "it".
    pub obstacle: Option<&'static str>,
    /// One for each line end that it wrote.
    pub writes: Vec<Write>,
    /// Its stderr, by moment.
    pub prints: BTreeMap<usize, String>,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub moment: usize,
    pub code_line: u32,
}

impl Watcher {
    pub fn attach(command: &mut Command) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir();
        let folder = folder.context("cannot make a folder for watching a task")?;
        for (name, code) in MODULES {
            fs::write(folder.path().join(name), code)?;
        }
        let mut python_path = OsString::from(folder.path());
        if let Some(others) = python_path_of(command) {
            python_path.push(if cfg!(windows) { ";" } else { ":" });
            python_path.push(others);
        }
        command.env("PYTHONPATH", python_path);
        command.env("MRLENS_WATCH_REPORT", folder.path().join(REPORT));
        command.env("MRLENS_WATCH_PARENT", std::process::id().to_string());
        Ok(Self { folder })
    }

    /// `None` if the watching never started, or the process ended without Python's usual exit.
    pub fn report(&self) -> Option<Report> {
        Report::parse(&fs::read_to_string(self.folder.path().join(REPORT)).ok()?)
    }
}

/// An empty variable is left out: after a separator it would name the working folder.
fn python_path_of(command: &Command) -> Option<OsString> {
    let path = match command.get_envs().find(|(name, _)| *name == "PYTHONPATH") {
        Some((_, value)) => value.map(OsString::from),
        None => std::env::var_os("PYTHONPATH"),
    };
    path.filter(|path| !path.is_empty())
}

impl Report {
    fn parse(text: &str) -> Option<Self> {
        let mut report = Self::default();
        for line in text.lines() {
            let (fact, rest) = line.split_once(' ')?;
            let mut numbers = rest.split(' ').map_while(|word| word.parse::<usize>().ok());
            match fact {
                "read" => {
                    report.lines_read = numbers.next()?;
                    report.last_moment = numbers.next()?;
                    report.reading_line = numbers.next()? as u32;
                }
                "script" => report.script = rest.into(),
                "failed" => report.failed_line = numbers.next()? as u32,
                "obstacle" => report.obstacle = Some(explain_obstacle(rest)),
                "write" => {
                    let moment = numbers.next()?;
                    let write = Write { moment, code_line: numbers.next()? as u32 };
                    report.writes.extend(std::iter::repeat_n(write, numbers.next()?));
                }
                "print" => {
                    let (_, printed) = rest.split_once(' ')?;
                    *report.prints.entry(numbers.next()?).or_default() += &format!("{printed}\n");
                }
                _ => return None,
            }
        }
        Some(report)
    }

    /// Why this report does not tell which of `lines` gave which of `line_ends`, if it does not.
    pub fn gap(&self, lines: usize, line_ends: usize, has_failed: bool) -> Option<&'static str> {
        if self.obstacle.is_some() {
            self.obstacle
        } else if self.lines_read == 0 && lines > 0 {
            Some("reads no line through sys.stdin")
        } else if self.lines_read > lines || (self.lines_read < lines && !has_failed) {
            Some("does not read just its own lines through sys.stdin")
        } else if self.writes.len() != line_ends {
            Some("does not write all its lines in one way through sys.stdout")
        } else {
            None
        }
    }
}

fn explain_obstacle(obstacle: &str) -> &'static str {
    match obstacle {
        "everything" => "reads all its input at once",
        "wrapped-stdout" => "wraps stdout anew, which holds lines back",
        "undecodable" => "cannot decode some of its input",
        _ => "reads in blocks, as a re-wrapped stdin does",
    }
}
