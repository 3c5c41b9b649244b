//! A join's key: the text of one column, or a tuple of several.

use std::borrow::Cow;
use std::cell::RefCell;

use crate::engine::{Emitter, Key, KeyKind, Value, push_field};
use crate::input::table::{Row, push_cell};
use crate::text::{preview, quoted};

#[derive(Clone, Copy)]
pub struct JoinKey {
    /// How many columns. They are a row's first cells.
    pub columns: usize,
}

thread_local! {
    /// Where a tuple is put together, so that no row allocates.
    static TUPLE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

impl JoinKey {
    #[inline(always)]
    pub fn is_tuple(self) -> bool {
        self.columns > 1
    }

    pub fn kind(self) -> KeyKind {
        if self.is_tuple() { KeyKind::Fields } else { KeyKind::Text }
    }

    /// Not inlined, so that the loop of a join on one column stays short.
    #[inline(never)]
    pub fn emit_tuple(self, code_line: u32, row: &Row, value: impl Value, out: &mut Emitter) {
        TUPLE.with_borrow_mut(|tuple| {
            tuple.clear();
            for column in 0..self.columns {
                push_field(tuple, row.cell(column));
            }
            out.emit_from(code_line, &tuple[..], value);
        });
    }

    /// Such a key matches nothing, as NULL does in SQL.
    #[inline(always)]
    pub fn has_empty_cell(self, key: &[u8]) -> bool {
        if self.is_tuple() {
            // Each field ends in a zero, and holds no other.
            key.split_inclusive(|&byte| byte == 0).any(|field| field.len() == 1)
        } else {
            key.is_empty()
        }
    }

    /// The key's cells as they are printed, with tabs between them.
    pub fn cells(self, key: &[u8]) -> Cow<'_, [u8]> {
        if !self.is_tuple() && memchr::memchr3(b'\t', b'\n', b'\r', key).is_none() {
            return Cow::Borrowed(key);
        }
        let fields = match self.kind().decode(key) {
            Key::Tuple(fields) => fields,
            only => vec![only],
        };
        let mut cells = Vec::with_capacity(key.len());
        for field in &fields {
            if let Key::Text(text) = field {
                push_cell(&mut cells, text[..].into());
                cells.push(b'\t');
            }
        }
        cells.pop();
        Cow::Owned(cells)
    }

    /// The key as it stands in a sentence: `"pen"`, or `(FR, pen)`.
    pub fn name(self, key: &[u8]) -> String {
        if self.is_tuple() { self.kind().show(key) } else { quoted(&preview(key)) }
    }
}
