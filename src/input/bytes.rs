//! A file's bytes, wherever they are held.

use std::ops::{Deref, Range};

#[derive(Debug)]
pub enum Bytes {
    Read(Vec<u8>),
    Mapped(memmap2::Mmap),
}

impl Bytes {
    /// Takes mapped bytes that are done with out of this process's memory. They can still be read.
    #[cfg(unix)]
    pub fn release(&self, range: &Range<usize>) {
        if let Self::Mapped(map) = self {
            // SAFETY: the map is of a file and is never written, so the same bytes come back.
            unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, range.start, range.len()) }.ok();
        }
    }

    #[cfg(not(unix))]
    pub fn release(&self, _: &Range<usize>) {}
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Read(Vec::new())
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Mapped(bytes) => bytes,
        }
    }
}
