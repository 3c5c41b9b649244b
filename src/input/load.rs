//! Paths to files in memory.

use std::fs;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use memchr::{memchr2, memrchr2};
use rayon::prelude::*;

use super::packing::{HEAD_BYTES, Packing};
use super::records::line_ends;
use super::{Bytes, CHANGED, File, Input, decode::decode};
use crate::limits::{self, Budget};
use crate::run_handle::RunHandle;
use crate::text::{size, thousands};

const CHUNK: usize = 4 << 20;

pub struct Loader<'a> {
    pub encoding: Option<&'a str>,
    /// Whether the job takes bytes that are not UTF-8.
    pub any_bytes: bool,
    /// Whether large files may be mapped. A mapped file that changes ends the job, so the
    /// explorer, beside which users edit their files, reads them instead.
    pub may_map: bool,
    pub budget: Budget,
    pub run_handle: &'a RunHandle,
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
        for (input_index, path) in operands.iter().enumerate() {
            paths.extend(files_at(path)?.into_iter().map(|path| (input_index, path)));
        }
        if paths.len() > limits::MAPPERS {
            bail!(
                "each of these {} files needs a mapper, and the limit is {} mappers. Put them together in fewer files",
                thousands(paths.len()),
                thousands(limits::MAPPERS)
            );
        }
        self.run_handle.begin("Reading", paths.len());
        let files: Vec<Result<File>> =
            paths.par_iter().map(|(input_index, path)| self.file(*input_index, path)).collect();
        Ok(Input { files: files.into_iter().collect::<Result<_>>()?, input_count: operands.len() })
    }

    fn file(&self, input_index: usize, path: &Path) -> Result<File> {
        let stdin = path == Path::new("-");
        let name = if stdin { "stdin".into() } else { path.display().to_string() };
        let (bytes, packing) =
            self.bytes(path, stdin).with_context(|| format!("cannot read {name}"))?;
        let mut file = File {
            name,
            path: (!stdin && path.is_file()).then(|| path.to_path_buf()),
            input_index,
            text: Arc::new(bytes),
            gzip: packing == Packing::Gzip,
            bzip2: packing == Packing::Bzip2,
            ..File::default()
        };
        let converted = decode(&file.name, &file.text, self.encoding, self.any_bytes);
        file.check_unchanged()?;
        if let Some(converted) = converted? {
            file.text = Arc::new(Bytes::Read(converted.text));
            file.encoding = Some(converted.from);
        }
        self.run_handle.advance(1)?;
        Ok(file)
    }

    fn bytes(&self, path: &Path, stdin: bool) -> Result<(Bytes, Packing)> {
        let (source, length): (Box<dyn Read>, usize) = if stdin {
            (Box::new(io::stdin()), 0)
        } else {
            let file = fs::File::open(path)?;
            let length = file.metadata()?.len();
            (Box::new(file), usize::try_from(length)?)
        };
        let (packing, source) = peek(source)?;
        let bytes = match packing {
            Packing::Gzip => self.unpack(MultiGzDecoder::new(BufReader::new(source)), "gzip")?,
            Packing::Bzip2 => self.unpack(MultiBzDecoder::new(BufReader::new(source)), "bzip2")?,
            Packing::None if length > CHUNK => self.large(path, length)?,
            Packing::None => {
                let bytes = self.stream(source, length)?;
                // Files under /sys claim a length that they do not have, and go on claiming it.
                if bytes.len() < length && fs::metadata(path)?.len() != length as u64 {
                    bail!(CHANGED);
                }
                Bytes::Read(bytes)
            }
        };
        Ok((bytes, packing))
    }

    fn unpack(&self, decoder: impl Read, format: &str) -> Result<Bytes> {
        let unpacked = peek(decoder).and_then(|(inner, text)| match inner {
            Packing::None => self.stream(text, 0),
            Packing::Gzip | Packing::Bzip2 => bail!("it is packed twice. Unpack it once"),
        });
        match unpacked {
            Err(error) if error.is::<io::Error>() => {
                Err(error.context(format!("the {format} data is damaged or cut short")))
            }
            unpacked => Ok(Bytes::Read(unpacked?)),
        }
    }

    /// Checks the limits as it goes, since a pipe or a gzip file may never end.
    fn stream(&self, mut source: impl Read, expected: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(expected);
        let mut line_start = 0;
        loop {
            let from = bytes.len();
            let read = source.by_ref().take(CHUNK as u64).read_to_end(&mut bytes)?;
            self.budget.charge(read)?;
            self.run_handle.check()?;
            line_start = check_line_length(&bytes, from, line_start)?;
            if read < CHUNK {
                return Ok(bytes);
            }
        }
    }

    fn large(&self, path: &Path, length: usize) -> Result<Bytes> {
        self.budget.charge(length)?;
        let bytes = self.map_or_read(path, length)?;
        let check = |line_start, from: usize| {
            check_line_length(&bytes[..length.min(from + CHUNK)], from, line_start)
        };
        let checked = (0..length).step_by(CHUNK).try_fold(0, check);
        if bytes.has_changed() {
            bail!(CHANGED);
        }
        checked?;
        Ok(bytes)
    }

    fn map_or_read(&self, path: &Path, length: usize) -> Result<Bytes> {
        #[cfg(unix)]
        if self.may_map
            && let Some(mapped) = super::mapped::Mapped::new(fs::File::open(path)?, length)?
        {
            return Ok(Bytes::Mapped(mapped));
        }
        Ok(Bytes::Read(self.in_parallel(path, length)?))
    }

    fn in_parallel(&self, path: &Path, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        bytes.par_chunks_mut(CHUNK).enumerate().try_for_each(|(n, chunk)| -> Result<()> {
            let mut file = fs::File::open(path)?;
            file.seek(SeekFrom::Start((n * CHUNK) as u64))?;
            if let Err(error) = file.read_exact(chunk) {
                return Err(if error.kind() == io::ErrorKind::UnexpectedEof {
                    anyhow!(CHANGED)
                } else {
                    error.into()
                });
            }
            Ok(self.run_handle.check()?)
        })?;
        Ok(bytes)
    }
}

/// How a source is packed, and the source from its start again.
fn peek(mut source: impl Read) -> Result<(Packing, impl Read)> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    // A terminal would wait for its end to be typed a second time.
    let rest = if head.len() < HEAD_BYTES { 0 } else { u64::MAX };
    Ok((Packing::of(&head)?, io::Cursor::new(head).chain(source.take(rest))))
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
    let listed =
        fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        listed.with_context(|| format!("cannot list {}", path.display()))?;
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
