//! Searching, copying and converting short text many bytes at a time. It knows nothing of MapReduce.
//!
//! `docs/performance.md` gives what each of these gains over the standard library.

pub mod digits;
mod padded_slice;
mod words;

pub use padded_slice::{BLOCK, PaddedSlice};
pub use words::Words;
