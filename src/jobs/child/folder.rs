//! The folder that a job's tasks run in. What they create there never lands among the user's files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// A file that tasks can open by its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SideFile {
    Text { name: String, text: String },
    Link { name: String, path: PathBuf },
}

impl SideFile {
    /// `PATH`, or `PATH#NAME` to give it another name.
    pub fn parse(given: &str) -> Result<Self> {
        let alias = given.rsplit_once('#').filter(|_| !Path::new(given).exists());
        let path = Path::new(alias.map_or(given, |(path, _)| path));
        fs::metadata(path).with_context(|| format!("cannot find the side file {}", path.display()))?;
        let path = std::path::absolute(path)?;
        let name =
            alias.map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy(), |(_, name)| name.into());
        Ok(Self::Link { name: name.into(), path })
    }

    pub fn name(&self) -> &str {
        let (Self::Text { name, .. } | Self::Link { name, .. }) = self;
        name
    }
}

/// Holds the side files, and links to everything else in the launch folder.
pub struct WorkFolder(TempDir);

impl WorkFolder {
    pub fn new<'a>(side_files: impl IntoIterator<Item = &'a SideFile>) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("mrlens-").tempdir().context("cannot make a temporary folder")?;
        for file in side_files {
            if Path::new(file.name()).file_name() != Some(file.name().as_ref()) {
                bail!("a side file needs a plain name, without folders, and {} is not one", file.name());
            }
            let to = folder.path().join(file.name());
            let made = match file {
                SideFile::Text { text, .. } => {
                    fs::File::create_new(&to).and_then(|mut new| io::Write::write_all(&mut new, text.as_bytes()))
                }
                SideFile::Link { path, .. } => link(path, &to),
            };
            match made {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && is_link_to(&to, file) => {}
                other => other.with_context(|| format!("cannot add the side file {}", file.name()))?,
            }
        }
        // A name that a side file has taken stays with it.
        for entry in std::env::current_dir().and_then(fs::read_dir).into_iter().flatten().flatten() {
            link(&entry.path(), &folder.path().join(entry.file_name())).ok();
        }
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Shipping one file twice is harmless; two files under one name are not.
fn is_link_to(link: &Path, file: &SideFile) -> bool {
    matches!(file, SideFile::Link { path, .. } if fs::read_link(link).is_ok_and(|target| target == *path))
}

#[cfg(unix)]
fn link(original: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, to)
}

/// Symbolic links need privileges on Windows.
#[cfg(not(unix))]
fn link(original: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(original, to).or_else(|error| if to.exists() { Err(error) } else { fs::copy(original, to).map(drop) })
}
