//! Packed and binary files, known by their first bytes whatever they are called.

use anyhow::{Result, bail};

/// How much of a file has to be seen. A tar archive's mark comes last.
pub const HEAD_BYTES: usize = 512;
const TAR_MARK_AT: usize = 257;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Packing {
    None,
    Gzip,
    Bzip2,
}

const UNPACK: &str = "Unpack it first";
const EXPORT: &str = "Export it as CSV or text";

/// The first bytes of files that are not read, what they are, and what to do about it.
const REFUSED: [(&[u8], &str, &str); 16] = [
    (b"\xfd7zXZ\0", "packed with xz", "Unpack it, or pipe it in with xz -dc"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd", "Unpack it, or pipe it in with zstd -dc"),
    (b"\x04\x22\x4d\x18", "packed with lz4", "Unpack it, or pipe it in with lz4 -dc"),
    (b"\x5d\0\0\x80\0", "packed with lzma", UNPACK),
    (b"\x89LZO\0", "packed with lzop", UNPACK),
    (b"\xff\x06\0\0sNaPpY", "packed with snappy", UNPACK),
    (b"\x1f\x9d", "packed with compress", UNPACK),
    (
        b"PK\x03\x04",
        "a zip archive, as a spreadsheet's own file is",
        "Unpack it, or save the sheet as CSV",
    ),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive", UNPACK),
    (b"Rar!\x1a\x07", "a rar archive", UNPACK),
    (b"PAR1\x15", "a Parquet file", EXPORT),
    (b"Obj\x01", "an Avro file", EXPORT),
    (b"ARROW1\0\0", "an Arrow file", EXPORT),
    (b"SEQ\x06", "a Hadoop SequenceFile", "Turn it into text with hadoop fs -text"),
    (b"SQLite format 3\0", "an SQLite database", EXPORT),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an Office file, such as xls", EXPORT),
];

impl Packing {
    /// Fails for the kinds of file that are neither text nor unpacked here.
    pub fn of(head: &[u8]) -> Result<Self> {
        if let Some((_, kind, advice)) = REFUSED.iter().find(|(mark, ..)| head.starts_with(mark)) {
            bail!("it is {kind}. {advice}");
        }
        let tar_mark = head.get(TAR_MARK_AT..).unwrap_or_default();
        if tar_mark.starts_with(b"ustar\0") || tar_mark.starts_with(b"ustar  \0") {
            bail!("it is a tar archive. {UNPACK}");
        }
        Ok(match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // Text may start with BZh too, so the mark of a block or of the end has to follow.
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P\x90") =>
            {
                Self::Bzip2
            }
            _ => Self::None,
        })
    }
}
