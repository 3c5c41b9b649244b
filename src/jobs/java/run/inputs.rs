//! The INPUT files on their way to a program, and a submitted job's files on their way back.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::description::InputSource;
use crate::input::{File, Input};
use crate::jobs::child::link;

/// Where the INPUT files are on disk.
pub struct PlacedInput {
    input: Input,
    /// It holds every one of them, under its short name.
    pub folder: PathBuf,
    /// The names of those that differ from any real file, and a copy of each.
    pub edited_names: Vec<String>,
    pub edited_copies: Vec<String>,
    /// By its canonical path, each file's index in `input`.
    indexes: HashMap<PathBuf, usize>,
}

/// One file of a job's input, and the runner's number for it.
pub struct JobFile {
    pub file: File,
    pub source: usize,
    /// Which INPUT file it is, if any.
    pub input_index: Option<usize>,
}

impl PlacedInput {
    pub fn new(input: &Input, run_folder: &Path) -> Result<Self> {
        let mut placed = Self {
            input: input.clone(),
            folder: run_folder.join("input"),
            edited_names: Vec::new(),
            edited_copies: Vec::new(),
            indexes: HashMap::new(),
        };
        for (index, file) in input.files.iter().enumerate() {
            fs::create_dir_all(&placed.folder)?;
            let path =
                placed.add(file).with_context(|| format!("cannot give Java {}", file.name))?;
            placed.indexes.entry(dunce::canonicalize(path)?).or_insert(index);
        }
        Ok(placed)
    }

    fn add(&mut self, file: &File) -> Result<PathBuf> {
        if let Some(real) = &file.path
            && file.encoding.is_none()
        {
            let path = self.free_path(file.short_name());
            link(&std::path::absolute(real)?, &path)?;
            return Ok(path);
        }
        // The text is unpacked, and Hadoop goes by the ending.
        let path =
            self.free_path(file.short_name().trim_end_matches(".gz").trim_end_matches(".bz2"));
        fs::write(&path, &file.text[..])?;
        self.edited_names.push(file.name.clone());
        self.edited_copies.push(path.display().to_string());
        Ok(path)
    }

    /// Files from two folders may have one name.
    fn free_path(&self, name: &str) -> PathBuf {
        let mut path = self.folder.join(name);
        for copy in 2.. {
            if !crate::files::exists(&path) {
                break;
            }
            path = self.folder.join(format!("{copy}-{name}"));
        }
        path
    }

    /// The file of lines that a job reads at `path`. It is read only if it is no INPUT file.
    pub fn lines(&self, source: &InputSource, number: usize, path: &Path) -> Result<JobFile> {
        let known = |index: usize| JobFile {
            file: self.input.files[index].clone(),
            source: number,
            input_index: Some(index),
        };
        if let Some(&index) = self.indexes.get(path) {
            return Ok(known(index));
        }
        let text = fs::read(path).with_context(|| format!("cannot read {}", source.name))?;
        let file = File::new(self.shown_name(&source.name), 0, text);
        let is_copy = |given: &File| {
            given.short_name() == file.short_name() && given.text[..] == file.text[..]
        };
        Ok(match self.input.files.iter().position(is_copy) {
            Some(index) => known(index),
            None => JobFile { file, source: number, input_index: None },
        })
    }

    /// A split of any other kind, with one line for each of its records.
    pub fn records(&self, source: &InputSource, number: usize, text: Vec<u8>) -> JobFile {
        let file = File { is_one_split: true, ..File::new(self.shown_name(&source.name), 0, text) };
        JobFile { file, source: number, input_index: None }
    }

    /// A path without the folders that the user never named.
    fn shown_name(&self, path: &str) -> String {
        let run_folder = self.folder.parent().unwrap_or(&self.folder);
        let launch_folder = std::env::current_dir().unwrap_or_default();
        let unnamed = [&self.folder, run_folder, &launch_folder];
        let within = unnamed.iter().find_map(|folder| Path::new(path).strip_prefix(folder).ok());
        within.map_or(path.into(), |name| name.display().to_string())
    }
}
