//! Finding a program's files on disk.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use crate::jobs::Script;

// A job may lie in a home folder, which is far too large to search.
const MOST_DEPTH: usize = 16;
const MOST_ENTRIES: usize = 10_000;
const MOST_SOURCES: usize = 1_000;

/// Where a program's sources are.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceFolder {
    /// An absolute path. Sources are named by their paths from here.
    pub root: PathBuf,
    /// The folder of the file that the user named, unless they named `root` itself.
    pub of_named_file: Option<PathBuf>,
}

impl SourceFolder {
    /// The root is above those of the file's folders that spell its package.
    pub fn around(file: &Path, package: &str) -> Self {
        let folder = file.parent().unwrap_or(file);
        let mut root = folder.to_path_buf();
        for part in package.rsplit('.') {
            if root.file_name().is_none_or(|name| name != part) {
                break;
            }
            root.pop();
        }
        Self { root, of_named_file: Some(folder.into()) }
    }

    pub fn name_of(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.root).unwrap_or(path);
        relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// The sources that can be read, the nearest first.
    pub fn sources(&self) -> Vec<Script> {
        let read = |path: PathBuf| {
            Some(Script { name: self.name_of(&path), ..Script::read(path.clone()).ok()? })
        };
        self.source_paths().into_iter().filter_map(read).collect()
    }

    fn source_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut entries_left = MOST_ENTRIES;
        let first = self.of_named_file.as_ref().unwrap_or(&self.root);
        let mut waiting = VecDeque::from([(first.clone(), 0)]);
        if *first != self.root {
            waiting.push_back((self.root.clone(), 0));
        }
        while entries_left > 0
            && let Some((folder, depth)) = waiting.pop_front()
        {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut entries: Vec<_> = entries.take(MOST_ENTRIES).collect();
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            entries_left = entries_left.saturating_sub(entries.len() + 1);
            for entry in entries {
                let path = entry.path();
                if is_hidden(&path) || path == *first {
                    continue;
                }
                if entry.file_type().is_ok_and(|it| it.is_dir()) && depth < MOST_DEPTH {
                    waiting.push_back((path, depth + 1));
                } else if has_ending(&path, "java") && path.is_file() {
                    paths.push(path);
                }
            }
        }
        paths.truncate(MOST_SOURCES);
        paths
    }

    /// The jars in `lib`, which is beside `src` in most projects. Copies of Hadoop's own jars are
    /// left out, since two versions of Hadoop do not mix.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let mut jars = jars_in(&self.root.join("lib"));
        if jars.is_empty() && self.root.ends_with("src") {
            jars = jars_in(&self.root.with_file_name("lib"));
        }
        jars.retain(|jar| !is_part_of_hadoop(&file_name(jar)));
        jars
    }
}

fn is_part_of_hadoop(jar: &str) -> bool {
    let parts = ["annotations", "auth", "client", "common", "core", "hdfs", "mapreduce", "yarn"];
    parts.iter().any(|part| jar.starts_with(&format!("hadoop-{part}")))
}

pub fn jars_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_jar = |path: &PathBuf| has_ending(path, "jar") && !is_hidden(path) && path.is_file();
    let mut jars: Vec<PathBuf> = paths.filter(is_jar).collect();
    jars.sort();
    jars
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

fn is_hidden(path: &Path) -> bool {
    file_name(path).starts_with('.')
}
