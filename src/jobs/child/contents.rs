//! What a task finds in its working folder: the side files, and the files of the launch folder.
//!
//! Files are copied, so that a task's writes never reach the real ones. Every thread needs a copy
//! of its own, and every copy is looked at after each task, so what is past the limits is linked.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::SideFile;
use crate::text::list;

const MOST_FILE_BYTES: u64 = 4 << 20;
const MOST_COPIED_BYTES: u64 = 32 << 20;
const MOST_COPIED_ENTRIES: usize = 1_000;

/// How the temporary files and folders of tasks are named.
pub const TEMPORARY_PREFIX: &str = "mrlens-task-";

#[derive(Debug, PartialEq)]
pub enum FolderEntry {
    Folder,
    Text(String),
    Copy { original: PathBuf, bytes: u64, modified: Option<SystemTime> },
    Link(PathBuf),
}

/// By path within the working folder. A folder sorts before what it holds.
#[derive(Debug, Default, PartialEq)]
pub struct Contents {
    pub entries: BTreeMap<PathBuf, FolderEntry>,
    copied_bytes: u64,
    copied_entries: usize,
}

/// A real file or folder, and the name that a task knows it by.
struct Original {
    name: PathBuf,
    path: PathBuf,
}

impl Contents {
    pub fn new(side_files: &[SideFile], with_launch_folder: bool) -> Result<Self> {
        let mut contents = Self::default();
        let mut shipped = Vec::new();
        for (index, file) in side_files.iter().enumerate() {
            let name = Path::new(file.name());
            if file.name().is_empty()
                || !name.components().all(|part| matches!(part, Component::Normal(_)))
            {
                bail!(
                    "a side file's name must stay inside the task's folder, and {} does not",
                    file.name()
                );
            }
            // Shipping one file twice is harmless.
            if side_files[..index]
                .iter()
                .any(|earlier| earlier.name() == file.name() && earlier != file)
            {
                bail!(
                    "two side files are named {}. Give one another name, as in PATH#NAME",
                    file.name()
                );
            }
            for folder in name.ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
                contents.entries.insert(folder.into(), FolderEntry::Folder);
            }
            match file {
                SideFile::Text { text, .. } => {
                    contents.entries.insert(name.into(), FolderEntry::Text(text.clone()));
                }
                SideFile::Link { path, .. } => {
                    shipped.push(Original { name: name.into(), path: path.clone() })
                }
            }
        }
        contents.add_trees(shipped);
        if with_launch_folder {
            let launch_folder = Original { name: PathBuf::new(), path: std::env::current_dir()? };
            contents.add_trees(launch_folder.children().collect());
        }
        Ok(contents)
    }

    /// Adds files before folders, and hidden folders such as .git last. A name that is taken stays
    /// as it is.
    fn add_trees(&mut self, mut originals: Vec<Original>) {
        originals.sort_by_cached_key(|original| {
            (original.path.is_dir(), original.is_hidden(), original.name.clone())
        });
        for original in originals {
            let Ok(metadata) = fs::metadata(&original.path) else { continue };
            let room = MOST_COPIED_ENTRIES.saturating_sub(self.copied_entries);
            let entry = match self.entries.get(&original.name) {
                Some(FolderEntry::Folder) if metadata.is_dir() => FolderEntry::Folder,
                Some(_) => continue,
                None if metadata.is_dir() && original.entries_up_to(room) < room => {
                    FolderEntry::Folder
                }
                None if metadata.is_file() && self.has_room_for(metadata.len()) => {
                    self.copied_bytes += metadata.len();
                    FolderEntry::Copy {
                        original: original.path.clone(),
                        bytes: metadata.len(),
                        modified: metadata.modified().ok(),
                    }
                }
                None => FolderEntry::Link(original.path.clone()),
            };
            if !matches!(entry, FolderEntry::Link(_)) {
                self.copied_entries += 1;
            }
            if entry == FolderEntry::Folder {
                self.add_trees(original.children().collect());
            }
            self.entries.insert(original.name, entry);
        }
    }

    fn has_room_for(&self, bytes: u64) -> bool {
        bytes <= MOST_FILE_BYTES
            && self.copied_bytes + bytes <= MOST_COPIED_BYTES
            && self.copied_entries < MOST_COPIED_ENTRIES
    }

    /// Tells the user which real files a task could still change.
    pub fn notice(&self) -> Option<String> {
        let links = self.entries.iter().filter(|(_, entry)| matches!(entry, FolderEntry::Link(_)));
        let mut names: Vec<String> = links.map(|(name, _)| name.display().to_string()).collect();
        if names.is_empty() {
            return None;
        }
        names.sort_by_key(|name| {
            (name.starts_with('.'), name.matches(std::path::MAIN_SEPARATOR).count())
        });
        Some(format!(
            "each task gets a copy of the folder that mrlens was started in. Too large to copy, \
             and so linked: {}. A task that writes there changes the real file",
            list(names)
        ))
    }
}

impl Original {
    /// A folder's entries. A file, or a folder that cannot be listed, has none.
    fn children(&self) -> impl Iterator<Item = Self> {
        let listed = fs::read_dir(&self.path).into_iter().flatten().flatten();
        listed
            .filter(|child| !child.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX))
            .map(|child| Self { name: self.name.join(child.file_name()), path: child.path() })
    }

    /// How many files and folders lie anywhere below this one. Counting stops at `most`.
    fn entries_up_to(&self, most: usize) -> usize {
        let mut found: Vec<Self> = self.children().take(most).collect();
        let mut searched = 0;
        while searched < found.len() && found.len() < most {
            let deeper: Vec<Self> = found[searched].children().take(most - found.len()).collect();
            found.extend(deeper);
            searched += 1;
        }
        found.len()
    }

    fn is_hidden(&self) -> bool {
        self.name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    }
}
