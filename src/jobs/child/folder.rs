//! Each task's own working folder, and the files that the task leaves in it.
//!
//! Filling a folder takes longer than many tasks do. So after a task, what it made or changed is
//! moved out, and the folder serves the next task as if it were new.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::SideFile;
use super::contents::{Contents, FolderEntry, TEMPORARY_PREFIX};
use crate::engine::TaskFile;

/// The working folders for one job's tasks.
pub struct TaskFolders {
    contents: Contents,
    /// The paths that a task can change, which are all but the links.
    changeable: Vec<PathBuf>,
    idle: Mutex<Vec<TempDir>>,
}

impl TaskFolders {
    /// A job that is run again while nothing has changed gets the same folders again.
    pub fn new(side_files: &[SideFile], with_launch_folder: bool) -> Result<Arc<Self>> {
        static IN_USE: Mutex<Vec<Weak<TaskFolders>>> = Mutex::new(Vec::new());
        let contents = Contents::new(side_files, with_launch_folder)?;
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|folders| folders.strong_count() > 0);
        if let Some(same) =
            in_use.iter().filter_map(Weak::upgrade).find(|folders| folders.contents == contents)
        {
            return Ok(same);
        }
        let not_linked =
            contents.entries.iter().filter(|(_, entry)| !matches!(entry, FolderEntry::Link(_)));
        let changeable = not_linked.map(|(name, _)| name.clone()).chain([PathBuf::new()]).collect();
        let folders = Arc::new(Self { contents, changeable, idle: Mutex::default() });
        in_use.push(Arc::downgrade(&folders));
        Ok(folders)
    }

    pub fn notice(&self) -> Option<String> {
        self.contents.notice()
    }

    /// Runs `task` in a folder of its own, and adds the files that it made or changed to `files`.
    pub fn run_in<T>(
        &self,
        files: &mut Vec<TaskFile>,
        task: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<T> {
        let idle = self.idle().pop();
        let folder = match idle {
            Some(folder) => folder,
            None => self.new_folder().context("cannot make a working folder for a task")?,
        };
        let outcome = task(folder.path());
        self.restore(folder.path(), files)?;
        self.idle().push(folder);
        outcome
    }

    /// Makes a folder as it was when it was filled, and adds what had been made or changed to `files`.
    pub fn restore(&self, folder: &Path, files: &mut Vec<TaskFile>) -> Result<()> {
        if self.is_changed(folder) {
            self.move_changes_out(folder, Path::new(""), files)
                .context("cannot keep a task's files")?;
            self.fill(folder).context("cannot make a working folder for a task")?;
        }
        Ok(())
    }

    fn idle(&self) -> MutexGuard<'_, Vec<TempDir>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_folder(&self) -> io::Result<TempDir> {
        let folder = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir()?;
        self.fill(folder.path())?;
        Ok(folder)
    }

    /// Adds whatever is missing.
    pub fn fill(&self, folder: &Path) -> io::Result<()> {
        for (name, entry) in &self.contents.entries {
            let path = folder.join(name);
            // Below a side file's name, a path could lead through a link and out of the folder.
            let is_in_own_folder = name.ancestors().skip(1).all(|parent| self.is_folder(parent));
            if crate::files::exists(&path) || !is_in_own_folder {
                continue;
            }
            match entry {
                FolderEntry::Folder => fs::create_dir(&path)?,
                FolderEntry::Text(text) => write_program(&path, text)?,
                FolderEntry::Link(original) => link(original, &path)?,
                FolderEntry::Copy { original, .. } => match fs::copy(original, &path) {
                    // The task could not have read it either.
                    Err(_) if fs::File::open(original).is_err() => {}
                    copied => _ = copied?,
                },
            }
        }
        for name in &self.changeable {
            // Where a time cannot be set, a folder is searched after every task, which is only
            // slower.
            set_untouched(&folder.join(name)).ok();
        }
        Ok(())
    }

    fn is_folder(&self, name: &Path) -> bool {
        name == Path::new("") || self.contents.entries.get(name) == Some(&FolderEntry::Folder)
    }

    /// Writing to a file changes its time, and adding or removing one changes its folder's.
    fn is_changed(&self, folder: &Path) -> bool {
        self.changeable.iter().any(|name| !is_untouched(&folder.join(name)))
    }

    fn move_changes_out(
        &self,
        folder: &Path,
        within: &Path,
        files: &mut Vec<TaskFile>,
    ) -> io::Result<()> {
        let mut found = fs::read_dir(folder.join(within))?.collect::<io::Result<Vec<_>>>()?;
        found.sort_by_key(fs::DirEntry::file_name);
        for item in found {
            let name = within.join(item.file_name());
            let kind = item.file_type()?;
            let is_as_given = match self.contents.entries.get(&name) {
                Some(FolderEntry::Link(_)) => kind.is_symlink() || !cfg!(unix),
                Some(FolderEntry::Folder) => kind.is_dir(),
                Some(_) => kind.is_file() && is_untouched(&item.path()),
                None => false,
            };
            if kind.is_dir() {
                self.move_changes_out(folder, &name, files)?;
            }
            if is_as_given {
                continue;
            }
            if kind.is_dir() {
                fs::remove_dir(item.path())?;
            } else if kind.is_file() {
                let kept =
                    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile()?.into_temp_path();
                fs::rename(item.path(), &kept)?;
                files.push(TaskFile::new(name, kept)?);
            } else {
                fs::remove_file(item.path())?;
            }
        }
        Ok(())
    }
}

/// The time of change that everything is given, so that a task's own change stands out: the year
/// 2000.
fn untouched() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(946_684_800)
}

fn set_untouched(path: &Path) -> io::Result<()> {
    fs::OpenOptions::new().read(true).write(cfg!(windows)).open(path)?.set_modified(untouched())
}

fn is_untouched(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|time| time == untouched())
}

/// A side file that came as text may be a script that another one starts.
fn write_program(path: &Path, text: &str) -> io::Result<()> {
    fs::write(path, text)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

#[cfg(unix)]
pub fn link(original: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, to)
}

/// Symbolic links need privileges on Windows, and a folder cannot have a hard link.
#[cfg(not(unix))]
pub fn link(original: &Path, to: &Path) -> io::Result<()> {
    if original.is_dir() {
        return Ok(());
    }
    fs::hard_link(original, to).or_else(|_| fs::copy(original, to).map(drop))
}
