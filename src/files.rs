//! Writing for users. A file or folder appears whole or not at all, and replaces nothing unasked.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::{Builder, TempDir};

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Work in progress has a hidden name, which Hadoop and mrlens both skip as input.
fn unfinished() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".mrlens-unfinished-");
    builder
}

/// Writes a file atomically. An existing one is replaced only if `replace`, and keeps its mode.
pub fn save(path: &Path, bytes: &[u8], replace: bool) -> Result<()> {
    let write = || -> io::Result<()> {
        let target =
            if replace { fs::canonicalize(path).unwrap_or(path.into()) } else { path.into() };
        let mut file = unfinished().make_in(parent(&target), |path| fs::File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        if replace {
            file.persist(target)?
        } else {
            file.persist_noclobber(target)?
        };
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A job's output folder. It is filled under another name, and removed unless it is finished.
pub struct OutputFolder {
    target: PathBuf,
    staging: TempDir,
    open: Option<(String, fs::File)>,
}

impl OutputFolder {
    pub fn refuse_existing(target: &Path) -> Result<()> {
        if exists(target) {
            bail!(
                "the output folder {} already exists. Name a new one, or remove it first",
                target.display()
            );
        }
        Ok(())
    }

    pub fn new(target: &Path) -> Result<Self> {
        let staging = fs::create_dir_all(parent(target))
            .and_then(|()| unfinished().tempdir_in(parent(target)));
        Ok(Self {
            target: target.into(),
            staging: staging.with_context(|| format!("cannot make {}", target.display()))?,
            open: None,
        })
    }

    /// Where the folder is until it is finished.
    pub fn unfinished_path(&self) -> &Path {
        self.staging.path()
    }

    /// Appends to a file, which may be in a subfolder. Files are written one after another.
    pub fn append(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
            bail!("the job's file {name} would not be inside {}", self.target.display());
        }
        let shown = self.target.join(&name);
        let path = self.staging.path().join(&name);
        let write = || -> io::Result<()> {
            let mut file = match self.open.take() {
                Some((open, file)) if open == name => file,
                _ => {
                    fs::create_dir_all(parent(&path))?;
                    fs::File::create(&path)?
                }
            };
            file.write_all(bytes)?;
            self.open = Some((name, file));
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", shown.display()))
    }

    pub fn finish(mut self) -> Result<()> {
        self.append("_SUCCESS".into(), b"")?;
        self.open = None;
        Self::refuse_existing(&self.target)?;
        fs::rename(self.staging.path(), &self.target)
            .with_context(|| format!("cannot make {}", self.target.display()))?;
        self.staging.disable_cleanup(true);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_folder_takes_subfolders_and_nothing_outside_it() {
        let home = tempfile::tempdir().unwrap();
        let target = home.path().join("out");
        let mut folder = OutputFolder::new(&target).unwrap();
        folder.append("passed/art-r-00000".into(), b"60\n").unwrap();
        assert!(folder.append("../beside".into(), b"").is_err());
        folder.finish().unwrap();
        assert_eq!(fs::read(target.join("passed/art-r-00000")).unwrap(), b"60\n");
        assert!(!exists(&home.path().join("beside")));
    }
}
