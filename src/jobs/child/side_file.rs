//! Side files: what Hadoop ships to every task through its distributed cache.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::engine::SideFilePreview;

const SHOWN_BYTES: usize = 4 << 10;

/// A file that tasks can open by its name, which may be a relative path such as `lib/util.py`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SideFile {
    Text { name: String, text: String },
    Link { name: String, path: PathBuf },
}

impl SideFile {
    /// `PATH`, or `PATH#NAME` to give it another name. The file must exist.
    pub fn parse(given: &str) -> Result<Self> {
        let (path, name) = Self::path_and_name(given);
        fs::metadata(path)
            .with_context(|| format!("cannot find the side file {}", path.display()))?;
        Ok(Self::Link { name, path: std::path::absolute(path)? })
    }

    pub fn path_and_name(given: &str) -> (&Path, String) {
        match given.rsplit_once('#') {
            Some((path, name)) if !Path::new(given).exists() => (Path::new(path), name.into()),
            _ => {
                let whole = std::path::absolute(given).unwrap_or_default();
                (Path::new(given), whole.file_name().unwrap_or_default().to_string_lossy().into())
            }
        }
    }

    pub fn preview(&self) -> SideFilePreview {
        let mut preview =
            SideFilePreview { name: self.name().into(), bytes: None, start: Vec::new() };
        match self {
            Self::Text { text, .. } => {
                preview.bytes = Some(text.len() as u64);
                preview.start = text.bytes().take(SHOWN_BYTES).collect();
            }
            // Reading from a pipe would take its text away from the tasks.
            Self::Link { path, .. } if !path.is_file() => {}
            Self::Link { path, .. } => {
                preview.bytes = fs::metadata(path).ok().map(|metadata| metadata.len());
                // A file that cannot be read is for the task that opens it to report.
                if let Ok(file) = fs::File::open(path) {
                    file.take(SHOWN_BYTES as u64).read_to_end(&mut preview.start).ok();
                }
            }
        }
        preview
    }

    pub fn name(&self) -> &str {
        let (Self::Text { name, .. } | Self::Link { name, .. }) = self;
        name
    }
}
