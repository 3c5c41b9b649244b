//! A file's bytes, wherever they are held.

use std::ops::{Deref, Range};

#[derive(Debug)]
pub enum Bytes {
    Read(Vec<u8>),
    #[cfg(unix)]
    Mapped(super::mapped::Mapped),
}

impl Bytes {
    /// Takes mapped bytes that are done with out of this process's memory. They can still be read.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn release(&self, range: &Range<usize>) {
        #[cfg(unix)]
        if let Self::Mapped(map) = self {
            map.release(range);
        }
    }

    /// Whether another program has cut or rewritten the file that these bytes are mapped from.
    pub fn has_changed(&self) -> bool {
        match self {
            Self::Read(_) => false,
            #[cfg(unix)]
            Self::Mapped(map) => map.has_changed(),
        }
    }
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
            #[cfg(unix)]
            Self::Mapped(bytes) => bytes,
        }
    }
}
