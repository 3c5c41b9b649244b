//! Telling that a file, saved by its path, has changed. It guards against accidents, not forgery.

use std::{fs, io};

use flate2::{Crc, CrcReader};
use serde::{Deserialize, Serialize};

use crate::jobs::SideFile;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    size: u64,
    crc32: u32,
}

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> Self {
        let mut crc = Crc::new();
        crc.update(bytes);
        Self { size: bytes.len() as u64, crc32: crc.sum() }
    }

    /// `None` unless it names a file that can be read.
    pub fn of_side_file(file: &SideFile) -> Option<Self> {
        let SideFile::Link { path, .. } = file else { return None };
        if !path.is_file() {
            return None;
        }
        let mut reader = CrcReader::new(fs::File::open(path).ok()?);
        let size = io::copy(&mut reader, &mut io::sink()).ok()?;
        Some(Self { size, crc32: reader.crc().sum() })
    }
}
