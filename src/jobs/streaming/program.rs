//! From a `-mapper` or `-reducer` command to a process, as Hadoop starts one: with no shell.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use super::scripts::ScriptPlace;
use crate::engine::Fault;
use crate::text::{clip, lossy};

pub struct Program {
    pub command: String,
    /// The Python file that it names, if any.
    pub script: Option<ScriptPlace>,
    name: String,
    arguments: Vec<String>,
}

impl Program {
    pub fn new(command: &str) -> Result<Self> {
        let mut words = split_words(command).into_iter();
        let Some(name) = words.next() else { bail!("a Streaming command cannot be empty") };
        Ok(Self { command: command.into(), script: None, name, arguments: words.collect() })
    }

    pub fn may_be_python(&self) -> bool {
        self.script.is_some() || self.command.contains("python")
    }

    pub fn short_name(&self) -> String {
        clip(self.script.as_ref().map_or(&self.name, |script| &script.file_name), 24)
    }

    /// Why no report came from it, as a clause.
    pub fn why_unwatched(&self) -> String {
        let name = self.short_name();
        let is_shell = ["sh", "bash"].contains(&self.name.rsplit('/').next().unwrap_or_default());
        if is_shell && self.command.contains('|') {
            "its command is a pipeline".into()
        } else if self.may_be_python() {
            format!("{name} did not start and exit as a plain Python 3 program")
        } else {
            format!("{name} is not a Python program")
        }
    }

    /// The command for a task that works in `folder`, which is searched before PATH.
    pub fn to_command(&self, folder: &Path) -> Result<Command> {
        // A task's folder is somewhere else, so `..` has to start from the launch folder.
        let is_outside = self.name.starts_with("..");
        let file =
            if is_outside { std::path::absolute(&self.name)? } else { folder.join(&self.name) };
        let mut words =
            if file.is_file() { launcher(&self.name, &file)? } else { vec![self.name.clone()] };
        words.extend(self.arguments.iter().cloned());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder);
        Ok(command)
    }

    /// Why `executable`, which is the program or its interpreter, did not start.
    pub fn explain_start(&self, executable: &str, error: io::Error) -> Fault {
        let problem = match error.kind() {
            io::ErrorKind::NotFound if executable == self.name => {
                format!(
                    "there is no {executable} in the task's folder, among the -files or on PATH"
                )
            }
            io::ErrorKind::NotFound => format!(
                "its #! line names the interpreter {executable}, which is not installed. Try \
                 #!/usr/bin/env python3"
            ),
            _ => error.to_string(),
        };
        Fault::new(format!("cannot run {}: {problem}", self.command))
    }

    /// The usual cause of an exit code, if there is one.
    pub fn explain_exit(&self, code: Option<i32>, stderr: &str) -> Option<String> {
        let is_for_shell = |word: &&String| {
            ["|", "||", "&&", ";", "<"].contains(&word.as_str()) || word.starts_with('>')
        };
        if let Some(word) = self.arguments.iter().find(is_for_shell) {
            return Some(format!(
                "There is no shell, so {word} was passed to {} as an argument. Use: sh -c \"{}\"",
                self.name, self.command
            ));
        }
        match code? {
            127 => Some("A command, or the interpreter on its #! line, is not installed".into()),
            1 if stderr.is_empty() => Some(
                "If that is no error, as when grep finds nothing, add -D \
                 stream.non.zero.exit.is.failure=false"
                    .into(),
            ),
            _ => None,
        }
    }
}

/// The words that start the file at `path`. Hadoop would make it executable. It may be the user's
/// own file, which must not change, so its `#!` line is followed instead.
fn launcher(name: &str, path: &Path) -> Result<Vec<String>> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(512).read_to_end(&mut start)?;
    let first_line = lossy(start.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let is_for_interpreter = [".py", ".pl", ".rb", ".js", ".r", ".php"]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end));
    let refuse = |problem: &str| Err(Fault::new(format!("{name} {problem}")).into());
    let mut words: Vec<String> = match first_line.strip_prefix("#!") {
        Some(line) if line.ends_with('\r') => {
            return refuse(
                "has CRLF (Windows) line ends, so its #! line names an interpreter that ends in a \
                 carriage return. Hadoop fails on this too. Save it with LF line ends",
            );
        }
        Some(line) => line.trim().splitn(2, [' ', '\t']).map(|word| word.trim().into()).collect(),
        None if first_line.starts_with("\u{feff}#!") => {
            return refuse(
                "starts with a byte order mark, which hides its #! line. Save it as UTF-8 without \
                 one",
            );
        }
        None if start.contains(&0) => Vec::new(),
        None if is_for_interpreter => {
            return refuse(
                "has no #! line at its very start, so Hadoop would run it as a shell script. \
                 Start it with one, such as #!/usr/bin/env python3, or put the interpreter in the \
                 command",
            );
        }
        None => vec!["sh".into()],
    };
    words.push(path.to_string_lossy().into());
    Ok(words)
}

/// Quotes protect spaces, but every quote mark also ends a word, and empty words vanish.
pub fn split_words(command: &str) -> Vec<String> {
    let mut quote = None;
    let ends_word = |c: char| {
        if quote == Some(c) {
            quote = None;
            true
        } else if quote.is_none() && (c == '"' || c == '\'') {
            quote = Some(c);
            true
        } else {
            quote.is_none() && c == ' '
        }
    };
    command.split(ends_word).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn commands_are_cut_as_hadoop_cuts_them() {
        assert_eq!(
            super::split_words(r#""c d"e '' x='y z' a|b"#),
            ["c d", "e", "x=", "y z", "a|b"]
        );
    }
}
