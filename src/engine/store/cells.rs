//! The things that a built-in's row can be made of.

use crate::bytes::{PaddedSlice, digits};
use crate::input::table::push_cell;

/// Part of a row. It writes each of its cells with a tab after it.
pub trait Cells {
    fn write(&self, to: &mut Vec<u8>);
}

/// Text that is written as it is.
impl Cells for &[u8] {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        PaddedSlice::from(*self).write(to);
    }
}

impl Cells for PaddedSlice<'_> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.push_to(to);
        to.push(b'\t');
    }
}

/// One cell of a table, which is quoted if it has to be.
pub struct Cell<'a>(pub &'a [u8]);

impl Cells for Cell<'_> {
    fn write(&self, to: &mut Vec<u8>) {
        push_cell(to, self.0.into());
        to.push(b'\t');
    }
}

impl Cells for String {
    fn write(&self, to: &mut Vec<u8>) {
        self.as_bytes().write(to);
    }
}

impl Cells for u64 {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        digits::push(to, *self);
        to.push(b'\t');
    }
}

impl<T: Cells> Cells for Option<T> {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        if let Some(cells) = self {
            cells.write(to);
        }
    }
}

impl<A: Cells, B: Cells> Cells for (A, B) {
    #[inline(always)]
    fn write(&self, to: &mut Vec<u8>) {
        self.0.write(to);
        self.1.write(to);
    }
}
