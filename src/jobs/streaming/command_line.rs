//! A Streaming job as it is typed among the other arguments of mrlens.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::flags::{self, Flags};
use super::{NAME, paths};
use crate::jobs::JobSpec;

/// The flags that belong to the job, and not to mrlens. Hadoop's have one dash and a whole word,
/// which clap would read as many short options.
#[derive(Debug, Clone, Default)]
pub struct JobFlags(Vec<String>);

/// A job that was given by its flags, with the input and the output that they name.
pub struct FlaggedJob {
    pub job: JobSpec,
    pub files: FlaggedFiles,
}

/// `-input` and `-output`.
#[derive(Default)]
pub struct FlaggedFiles {
    input_patterns: Vec<String>,
    pub output: Option<PathBuf>,
}

impl JobFlags {
    /// Removes the job's flags from `arguments`.
    pub fn take_from(arguments: &mut Vec<OsString>) -> Self {
        let Some(at) = arguments.iter().position(|argument| argument == NAME) else {
            return Self::default();
        };
        let words = arguments[at + 1..].iter().map(|word| word.to_str().map(String::from));
        let Some(words) = words.collect::<Option<Vec<String>>>() else { return Self::default() };
        let separated = flags::separate(words);
        arguments.splice(at + 1.., separated.others.into_iter().map(OsString::from));
        Self(separated.flags)
    }

    /// `None` if the job called `name` takes no flags of its own, and was given none.
    pub fn parse(&self, name: &str) -> Result<Option<FlaggedJob>> {
        if name == NAME {
            return FlaggedJob::parse(&self.0).map(Some);
        }
        if let Some(flag) = self.0.first() {
            bail!(
                "{flag} is a flag of the job `{NAME}`. After --then, put that job and its flags \
                 in quotes"
            );
        }
        Ok(None)
    }

    pub fn without_output(&self) -> Vec<String> {
        let mut words = self.0.clone();
        if let Some(at) = words.iter().position(|word| word == "-output") {
            words.drain(at..words.len().min(at + 2));
        }
        words
    }
}

impl FlaggedJob {
    fn parse(words: &[String]) -> Result<Self> {
        let flags = Flags::parse(words)?;
        let output = flags.output.map(PathBuf::from);
        let files = FlaggedFiles { input_patterns: flags.inputs, output };
        Ok(Self { job: JobSpec::Streaming(flags.command), files })
    }

    /// A job and its flags in one argument, as `--then` takes them. `None` if `text` is not that.
    pub fn parse_quoted(text: &str) -> Result<Option<JobSpec>> {
        let Some((NAME, flags)) = text.split_once(' ') else { return Ok(None) };
        let words =
            shlex::split(flags).with_context(|| format!("a quote is not closed in: {text}"))?;
        let Self { job, files } = Self::parse(&words)?;
        if files.has_input() || files.output.is_some() {
            bail!("a job after --then reads the one before it, so it takes no -input or -output");
        }
        Ok(Some(job))
    }
}

impl FlaggedFiles {
    pub fn has_input(&self) -> bool {
        !self.input_patterns.is_empty()
    }

    pub fn input_paths(&self) -> Result<Vec<PathBuf>> {
        paths::expand(&self.input_patterns)
    }

    /// Beside `-input`, an INPUT argument is most likely the rest of some flag's value.
    pub fn refuse_other_input(&self, others: &[PathBuf]) -> Result<()> {
        if let Some(stray) = others.first()
            && self.has_input()
        {
            bail!(
                "{} belongs to no flag. Separate -files with commas and no spaces, and put a \
                 command with arguments in quotes",
                stray.display()
            );
        }
        Ok(())
    }
}
