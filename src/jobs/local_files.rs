//! The files on this computer that a job is made of. They are found by reading, and nothing runs.

mod imports;

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::{JobSpec, SideFile};
use crate::limits;

/// Scripts that are often given to their interpreter, and so need no `#!` line.
const SCRIPT_ENDINGS: [&str; 9] = ["py", "sh", "bash", "awk", "sed", "pl", "rb", "js", "r"];

/// A file or a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct LocalFile {
    /// The relative path by which a task would find it as a side file.
    pub name: String,
    pub path: PathBuf,
    /// How a Streaming command names it, if that is a path outside the task's folder.
    pub typed_as: Option<String>,
    /// Whether a task also finds it under `--shipped-only`.
    pub is_shipped: bool,
}

impl JobSpec {
    /// The side files that are on disk, a Streaming job's programs and shipped files, all that
    /// Python code among these imports, and the small files of the launch folder that any of this
    /// code names in a string. A Python job's own file is not one of them.
    pub fn local_files(&self, side_files: &[SideFile]) -> Vec<LocalFile> {
        let mut search = FileSearch { side_files: side_files.to_vec(), ..FileSearch::default() };
        self.find_local_files(&mut search);
        for file in search.side_files.clone() {
            search.add_script(Path::new(file.name()), None);
        }
        // These come last, so that a module of the same name wins.
        while let Some(name) = search.named_in_strings.pop() {
            let is_side_file = search.side_files.iter().any(|file| name.starts_with(file.name()));
            if !is_side_file {
                search.add_script(&name, Some(name.clone()));
            }
        }
        search.found
    }
}

/// Collects the files that a job names, and the files that those import.
#[derive(Default)]
pub struct FileSearch {
    side_files: Vec<SideFile>,
    /// The folders in which a name is looked for, when no side file has it.
    folders: Vec<PathBuf>,
    /// Files of the launch folder that the code may open, and that are yet to be added.
    named_in_strings: Vec<PathBuf>,
    seen: BTreeSet<PathBuf>,
    found: Vec<LocalFile>,
}

impl FileSearch {
    pub fn look_in(&mut self, folder: &Path) {
        self.folders.push(folder.into());
    }

    pub fn look_in_launch_folder(&mut self) {
        self.look_in(Path::new(""));
    }

    /// Adds a file that the job itself ships, unless the side files have it already.
    pub fn add_side_file(&mut self, file: SideFile) {
        let is_part_of_it = |known: &SideFile| Path::new(known.name()).starts_with(file.name());
        if !self.side_files.iter().any(is_part_of_it) {
            self.side_files.push(file);
        }
    }

    /// Adds what this code imports or names, when it runs in the task's folder.
    pub fn add_python_code(&mut self, code: &str) {
        self.add_imports(code, Path::new(""), Path::new(""), None);
        self.note_strings(code);
    }

    fn note_strings(&mut self, code: &str) {
        let between_quotes = code.split(['"', '\'']).skip(1);
        self.named_in_strings.extend(between_quotes.filter_map(small_launch_file));
    }

    /// Adds the file that a word of a command names, if it names one.
    pub fn add_word(&mut self, word: &str) {
        let path = Path::new(word);
        let name: PathBuf =
            path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        let is_outside =
            path.has_root() || path.components().any(|part| part == Component::ParentDir);
        if !is_outside {
            self.add_script(&name, None);
        } else if is_own_script(path) && !self.seen.contains(&name) {
            let first = self.found.len();
            self.add_script(&name, Some(path.into()));
            if let Some(file) = self.found.get_mut(first) {
                file.typed_as = Some(word.into());
            }
            // A task reaches these by their path, whatever its own folder holds.
            for file in &mut self.found[first..] {
                file.is_shipped = true;
            }
        }
    }

    /// Adds a file whose imports start from its own folder, as a program's do.
    fn add_script(&mut self, name: &Path, known_path: Option<PathBuf>) {
        let path = known_path.or_else(|| self.locate(name, None));
        let folder = path.as_deref().map(folder_of);
        self.add(name, path, name.parent().unwrap_or(name), folder.as_deref());
    }

    /// Adds a file and what it imports. The imports start from `root` in the task's folder,
    /// which is `root_on_disk` here.
    fn add(
        &mut self,
        name: &Path,
        path: Option<PathBuf>,
        root: &Path,
        root_on_disk: Option<&Path>,
    ) {
        let side_text = self.side_files.iter().find_map(|file| match file {
            SideFile::Text { text, .. } if name == Path::new(file.name()) => Some(text.clone()),
            _ => None,
        });
        if (side_text.is_none() && path.is_none()) || !self.seen.insert(name.into()) {
            return;
        }
        let mut code = side_text;
        if code.is_none()
            && let Some(path) = path
        {
            if is_script(name, &first_line(&path)) {
                code = fs::read(&path).ok().map(|bytes| crate::text::lossy(&bytes));
            }
            let parts: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
            let path = std::path::absolute(&path).unwrap_or(path);
            let is_shipped = self.side_files.iter().any(|file| name.starts_with(file.name()));
            self.found.push(LocalFile { name: parts.join("/"), path, typed_as: None, is_shipped });
        }
        let Some(code) = code else { return };
        let first_line = code.lines().next().unwrap_or("");
        if is_script(name, first_line) {
            self.note_strings(&code);
        }
        if is_python(name, first_line) {
            let package = name
                .parent()
                .and_then(|folder| folder.strip_prefix(root).ok())
                .unwrap_or(Path::new(""));
            self.add_imports(&code, package, root, root_on_disk);
        }
    }

    fn add_imports(
        &mut self,
        code: &str,
        package: &Path,
        root: &Path,
        root_on_disk: Option<&Path>,
    ) {
        for module in imports::possible_files(code, package) {
            let name = root.join(&module);
            let path = self.locate(&name, root_on_disk.map(|folder| folder.join(&module)));
            self.add(&name, path, root, root_on_disk);
        }
    }

    /// The file on disk that a task gets under this name.
    fn locate(&self, name: &Path, beside_importer: Option<PathBuf>) -> Option<PathBuf> {
        for file in &self.side_files {
            match (file, name.strip_prefix(file.name())) {
                (SideFile::Link { path, .. }, Ok(rest)) if rest.as_os_str().is_empty() => {
                    return Some(path.clone());
                }
                // The side file or folder already holds it.
                (_, Ok(_)) => return None,
                _ => {}
            }
        }
        let in_folders = self.folders.iter().map(|folder| folder.join(name));
        beside_importer.into_iter().chain(in_folders).find(|path| path.is_file())
    }
}

impl LocalFile {
    /// The file itself, or at most `limit` of the files anywhere in a folder.
    pub fn files_within(self, limit: usize) -> Vec<Self> {
        let mut files = Vec::new();
        let mut folders_seen = BTreeSet::new();
        let mut waiting = vec![self];
        while files.len() < limit
            && let Some(next) = waiting.pop()
        {
            if !next.path.is_dir() {
                files.push(next);
            } else if folders_seen.insert(next.path.canonicalize().ok()) {
                for entry in fs::read_dir(&next.path).into_iter().flatten().flatten() {
                    // Python writes this folder by itself, during a run.
                    if entry.file_name() != "__pycache__" {
                        let name = format!("{}/{}", next.name, entry.file_name().to_string_lossy());
                        waiting.push(Self { name, path: entry.path(), typed_as: None, ..next });
                    }
                }
            }
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(Path::new("")).into()
}

/// Empty unless `path` is an ordinary file.
fn first_line(path: &Path) -> String {
    let mut start = Vec::new();
    if path.is_file() {
        fs::File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).ok();
    }
    crate::text::lossy(&start).lines().next().unwrap_or("").into()
}

/// The file that `text` names, if it is small and lies within the launch folder. Hidden files such
/// as `.env` often hold secrets, and a saved file is made to be passed on.
fn small_launch_file(text: &str) -> Option<PathBuf> {
    let mut name = PathBuf::new();
    for part in Path::new(text).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(part) if !part.as_encoded_bytes().starts_with(b".") => {
                name.push(part)
            }
            _ => return None,
        }
    }
    let metadata = name.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= limits::EDITOR_BYTES as u64).then_some(name)
}

fn has_script_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    SCRIPT_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn is_script(name: &Path, first_line: &str) -> bool {
    has_script_ending(name) || first_line.starts_with("#!")
}

fn is_python(name: &Path, first_line: &str) -> bool {
    name.extension().is_some_and(|ending| ending == "py")
        || (first_line.starts_with("#!") && first_line.contains("python"))
}

/// Outside the launch folder, a command may also name installed programs, logs or private data,
/// and those are no part of the job.
fn is_own_script(path: &Path) -> bool {
    let has_ending = has_script_ending(path);
    let is_installed = path.is_absolute() && !has_ending && folder_of(path).ends_with("bin");
    path.is_file() && !is_installed && (has_ending || first_line(path).starts_with("#!"))
}
