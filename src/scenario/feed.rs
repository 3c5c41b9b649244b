//! `--feed`: a side file that holds the output of the round before. It lives in memory, and each
//! task gets a copy, so the user's own file is only read.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};

use super::Scenario;
use crate::input::Input;
use crate::jobs::SideFile;

pub struct Feed {
    /// Its name as a side file and, if it lies in a folder below the launch folder, that path.
    names: Vec<String>,
    pub text: String,
    /// The round, from 0, that wrote `text`. `None` while it is the user's.
    pub round: Option<usize>,
}

impl Scenario {
    /// Makes the file that was typed after `--feed` a side file, in place of any of that name.
    pub fn add_fed_file(&mut self, typed: &str) -> Result<()> {
        let (path, name) = SideFile::path_and_name(typed);
        if !path.exists() && self.side_files.iter().any(|file| file.name() == name) {
            return Ok(());
        }
        if !path.is_file() {
            bail!("there is no file {}. --feed needs one, for the first round", path.display());
        }
        self.side_files.retain(|file| file.name() != name);
        self.side_files.push(SideFile::parse(typed)?);
        Ok(())
    }
}

impl Feed {
    /// `None` without `--feed`.
    pub fn of(scenario: &Scenario) -> Result<Option<Self>> {
        let Some(typed) = &scenario.options.feed else { return Ok(None) };
        let (path, name) = SideFile::path_and_name(typed);
        let text = match scenario.side_files.iter().find(|file| file.name() == name) {
            Some(SideFile::Text { text, .. }) => text.clone(),
            Some(SideFile::Link { path, .. }) if path.is_file() => fs::read_to_string(path)
                .with_context(|| format!("cannot read {name}, which --feed names"))?,
            _ => bail!("--feed names {name}, and the job has no such side file"),
        };
        let mut names = vec![name];
        let path = path.strip_prefix(".").unwrap_or(path);
        let is_below = path.components().all(|part| matches!(part, Component::Normal(_)));
        if is_below && path != Path::new(&names[0]) {
            names.push(path.to_string_lossy().into());
        }
        Ok(Some(Self { names, text, round: None }))
    }

    pub fn name(&self) -> &str {
        &self.names[0]
    }

    /// Takes a round's part files end to end, as `hadoop fs -getmerge` does.
    pub fn replace(&mut self, output: &Input, round: usize) -> Result<()> {
        let parts: Vec<&[u8]> = output.files.iter().map(|file| &file.text[..]).collect();
        self.text = String::from_utf8(parts.concat()).with_context(|| {
            format!("--feed needs text, and the output of round {} is not UTF-8", round + 1)
        })?;
        self.round = Some(round);
        Ok(())
    }

    /// The scenario as the next round sees it.
    pub fn apply(&self, scenario: &Scenario) -> Scenario {
        let mut fed = scenario.clone();
        fed.side_files.retain(|file| !self.names.iter().any(|name| name == file.name()));
        for name in &self.names {
            fed.side_files.push(SideFile::Text { name: name.clone(), text: self.text.clone() });
        }
        // A cluster knows a shipped file by its name alone.
        fed.unshipped.extend(self.names[1..].iter().cloned());
        fed
    }
}
