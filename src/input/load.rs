//! Paths to files in memory.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use flate2::bufread::MultiGzDecoder;
use memchr::{memchr2, memrchr2};
use rayon::prelude::*;

use super::split::line_ends;
use super::{Bytes, File, Input, decode::decode};
use crate::control::Control;
use crate::limits::{self, Budget};
use crate::text::{size, thousands};

const CHUNK: usize = 4 << 20;

pub struct Loader<'a> {
    pub encoding: Option<&'a str>,
    /// Whether the job takes bytes that are not UTF-8.
    pub any_bytes: bool,
    /// Whether large files may be mapped. A mapped file that shrinks kills the process, so the
    /// explorer, beside which users edit their files, reads them instead.
    pub may_map: bool,
    pub budget: Budget,
    pub control: &'a Control,
}

/// Hadoop skips these in a folder, which is why one job's output folder can feed the next.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['_', '.']))
}

impl Loader<'_> {
    /// Reads files, folders and `-` for standard input.
    pub fn load(&self, operands: &[PathBuf]) -> Result<Input> {
        if operands.iter().filter(|path| *path == Path::new("-")).count() > 1 {
            bail!("standard input can be read only once. Save it to a file, and name that twice");
        }
        let mut paths = Vec::new();
        for (operand, path) in operands.iter().enumerate() {
            paths.extend(files_at(path)?.into_iter().map(|path| (operand, path)));
        }
        if paths.len() > limits::MAPPERS {
            bail!(
                "each of these {} files needs a mapper, and the limit is {} mappers. Put them together in fewer files",
                thousands(paths.len()),
                thousands(limits::MAPPERS)
            );
        }
        self.control.begin("Reading", paths.len());
        let files: Vec<Result<File>> = paths.par_iter().map(|(operand, path)| self.file(*operand, path)).collect();
        Ok(Input { files: files.into_iter().collect::<Result<_>>()?, operands: operands.len() })
    }

    fn file(&self, operand: usize, path: &Path) -> Result<File> {
        let stdin = path == Path::new("-");
        let name = if stdin { "stdin".into() } else { path.display().to_string() };
        let (bytes, gzip) = self.bytes(path, stdin).with_context(|| format!("cannot read {name}"))?;
        let (text, encoding) = decode(&name, bytes, self.encoding, self.any_bytes)?;
        self.control.advance(1)?;
        let path = (!stdin && path.is_file()).then(|| path.to_path_buf());
        Ok(File { name, path, operand, text: Arc::new(text), gzip, encoding, ..File::default() })
    }

    fn bytes(&self, path: &Path, stdin: bool) -> Result<(Bytes, bool)> {
        let (source, length): (Box<dyn Read>, usize) = if stdin {
            (Box::new(io::stdin()), 0)
        } else {
            let file = fs::File::open(path)?;
            let length = file.metadata()?.len();
            (Box::new(file), usize::try_from(length)?)
        };
        let mut source = BufReader::new(source);
        if source.fill_buf()?.starts_with(b"\x1f\x8b") {
            let unpacked = self.stream(MultiGzDecoder::new(source), 0).map_err(|error| {
                if error.is::<io::Error>() { error.context("the gzip data is damaged or cut short") } else { error }
            });
            Ok((Bytes::Read(unpacked?), true))
        } else if length > CHUNK {
            Ok((self.large(path, length)?, false))
        } else {
            Ok((Bytes::Read(self.stream(source, length)?), false))
        }
    }

    /// Checks the limits as it goes, since a pipe or a gzip file may never end.
    fn stream(&self, mut source: impl Read, expected: usize) -> Result<Vec<u8>> {
        let (mut bytes, mut line_start) = (Vec::with_capacity(expected), 0);
        loop {
            let from = bytes.len();
            let read = source.by_ref().take(CHUNK as u64).read_to_end(&mut bytes)?;
            self.budget.charge(read)?;
            self.control.check()?;
            line_start = check_line_length(&bytes, from, line_start)?;
            if read < CHUNK {
                return Ok(bytes);
            }
        }
    }

    fn large(&self, path: &Path, length: usize) -> Result<Bytes> {
        self.budget.charge(length)?;
        let bytes = match self.may_map {
            // SAFETY: the map is only read, and is for commands that end before anyone edits their input.
            true => Bytes::Mapped(unsafe { memmap2::MmapOptions::new().len(length).map(&fs::File::open(path)?)? }),
            false => Bytes::Read(self.in_parallel(path, length)?),
        };
        let check = |line_start, from: usize| check_line_length(&bytes[..length.min(from + CHUNK)], from, line_start);
        (0..length).step_by(CHUNK).try_fold(0, check)?;
        Ok(bytes)
    }

    fn in_parallel(&self, path: &Path, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        bytes.par_chunks_mut(CHUNK).enumerate().try_for_each(|(n, chunk)| -> Result<()> {
            let mut file = fs::File::open(path)?;
            file.seek(SeekFrom::Start((n * CHUNK) as u64))?;
            file.read_exact(chunk)?;
            Ok(self.control.check()?)
        })?;
        Ok(bytes)
    }
}

/// Checks the line that runs into the chunk at `from`, and returns where the last line starts.
fn check_line_length(bytes: &[u8], from: usize, line_start: usize) -> Result<usize> {
    let chunk = &bytes[from..];
    let line_end = from + memchr2(b'\n', b'\r', chunk).unwrap_or(chunk.len());
    if line_end - line_start > limits::LINE_BYTES {
        let line = 1 + line_ends(&bytes[..line_start]);
        bail!(
            "line {line} is past the line length limit of {}. Break it into lines, or check that this is a text file",
            size(limits::LINE_BYTES as u64)
        );
    }
    Ok(memrchr2(b'\n', b'\r', chunk).map_or(line_start, |at| from + at + 1))
}

/// The file itself, or a folder's visible files in name order.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.to_path_buf()]);
    }
    let listed = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.with_context(|| format!("cannot list {}", path.display()))?;
    files.retain(|file| !is_hidden(file));
    files.sort();
    if let Some(folder) = files.iter().find(|file| file.is_dir()) {
        bail!(
            "{} is a folder inside an input folder, which Hadoop refuses too. Name the files or folders to read, as in {}",
            folder.display(),
            path.join("*").display()
        );
    }
    Ok(files)
}
