//! From a `-mapper` or `-reducer` command to a process, as Hadoop starts one: with no shell.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, bail};

use crate::text::lossy;

pub struct Program {
    pub command: String,
    words: Vec<String>,
}

impl Program {
    pub fn new(command: &str, folder: &Path) -> Result<Self> {
        let mut words = split_words(command);
        let Some(name) = words.first().cloned() else { bail!("a Streaming command cannot be empty") };
        // The task's folder comes before PATH. It holds only links, so `..` has to start from ours.
        let found = [folder.join(&name), std::path::absolute(&name)?].into_iter().find(|path| path.is_file());
        if let Some(path) = found {
            words.splice(..1, launcher(&name, path)?);
        }
        Ok(Self { command: command.into(), words })
    }

    pub fn to_command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    pub fn explain(&self, error: io::Error) -> anyhow::Error {
        let (command, program) = (&self.command, &self.words[0]);
        match error.kind() {
            io::ErrorKind::NotFound if command.starts_with(program) => {
                anyhow!("cannot run {command}: there is no {program} in this folder, among the -files or on PATH")
            }
            io::ErrorKind::NotFound => anyhow!(
                "cannot run {command}: its #! line names the interpreter {program}, which is not installed. Try #!/usr/bin/env python3"
            ),
            _ => anyhow!("cannot run {command}: {error}"),
        }
    }
}

/// Hadoop would make the file executable. It is the user's, so its `#!` line is followed instead.
fn launcher(name: &str, path: PathBuf) -> Result<Vec<String>> {
    let mut start = Vec::new();
    fs::File::open(&path)?.take(512).read_to_end(&mut start)?;
    let first_line = lossy(start.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let mut words: Vec<String> = match first_line.strip_prefix("#!") {
        Some(line) if line.ends_with('\r') => {
            bail!(
                "{name} has CRLF (Windows) line ends, so its #! line names an interpreter that ends in a carriage return. Hadoop fails on this too. Save it with LF line ends"
            )
        }
        Some(line) => line.trim().splitn(2, [' ', '\t']).map(|word| word.trim().into()).collect(),
        None if first_line.starts_with("\u{feff}#!") => {
            bail!("{name} starts with a byte order mark, which hides its #! line. Save it as UTF-8 without one")
        }
        None if start.contains(&0) => Vec::new(),
        None => vec!["sh".into()],
    };
    words.push(path.to_string_lossy().into());
    Ok(words)
}

/// Quotes protect spaces, but every quote mark also ends a word, and empty words vanish.
fn split_words(command: &str) -> Vec<String> {
    let mut quote = None;
    let ends_word = |c: char| match (quote, c) {
        (None, '"' | '\'') => quote.replace(c).is_none(),
        (Some(open), _) if open == c => quote.take().is_some(),
        _ => quote.is_none() && c == ' ',
    };
    command.split(ends_word).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn commands_are_cut_as_hadoop_cuts_them() {
        assert_eq!(super::split_words(r#""c d"e '' x='y z' a|b"#), ["c d", "e", "x=", "y z", "a|b"]);
    }
}
