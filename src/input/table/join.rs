//! The two tables of a join, and the doubts that only show when they stand side by side.

use anyhow::{Result, bail};

use super::header::same_name;
use super::{ChooseColumns, Column, Layout, Want, lay_out};
use crate::input::{Input, Numeral, ReadOptions};
use crate::text::quoted;

pub struct Table {
    pub name: String,
    pub width: usize,
    /// For messages: `column 2 of orders`.
    pub key_column: String,
    /// The column names, the key's first.
    pub names: Option<Vec<String>>,
}

/// Settles the layouts of the two inputs. `on` is `COL` or `LEFT=RIGHT`.
pub fn lay_out_join(input: &mut Input, on: Option<&str>, options: &ReadOptions) -> Result<[Table; 2]> {
    let on = on.map(|on| on.split_once('=').unwrap_or((on, on)));
    let lefts = input.files.partition_point(|file| file.operand == 0);
    let (left, right) = input.files.split_at_mut(lefts);
    // Unless told otherwise, the left's last column meets the right's first.
    for (files, column, usual_keys) in [(&mut *left, on.map(|on| on.0), &[1]), (&mut *right, on.map(|on| on.1), &[0])] {
        let asked = column.map(Column::parse).into_iter().collect::<Result<_>>()?;
        let want =
            Want { asked, option: "--on LEFT=RIGHT", usual_width: 2, usual_keys, others: true, ..Want::default() };
        lay_out(files, &want, options)?;
    }
    let [left, right] = [&*left, &*right].map(|files| {
        let layout = files.iter().filter_map(|file| file.layout.as_deref()).find(|layout| !layout.first_row.is_empty());
        let name = files.first().and_then(|file| file.short_name().split('.').next()).unwrap_or("");
        (name, layout)
    });
    if let (Some(left), Some(right), false) = (left.1, right.1, options.no_header) {
        check_first_rows(left, right, on.is_some(), options)?;
    }
    Ok([left, right].map(|(name, layout)| Table {
        name: name.into(),
        key_column: format!("column {} of {name}", layout.map_or(1, Layout::key_number)),
        width: layout.map_or(2, |layout| layout.order.len()),
        names: layout.and_then(Layout::names).map(|names| names.into_iter().map(String::from).collect()),
    }))
}

/// Two first rows that share a word are probably headers that share a column.
fn check_first_rows(left: &Layout, right: &Layout, chosen: bool, options: &ReadOptions) -> Result<()> {
    let (lefts, rights) = (left.first_row(), right.first_row());
    let shares = |a: &str, b: &str| !a.is_empty() && same_name(a, b) && Numeral::parse(a.as_bytes()).is_none();
    let keys_agree = shares(lefts[0], rights[0]);
    let shared = match chosen {
        false => lefts.iter().find(|a| rights.iter().any(|b| shares(a, b))).filter(|_| !(options.header && keys_agree)),
        true => {
            let could_be_header = |layout: &Layout| layout.header.is_none() && !layout.first_key_recurs;
            lefts.first().filter(|_| keys_agree && could_be_header(left) && could_be_header(right))
        }
    };
    if let Some(shared) = shared {
        let name = shlex::try_quote(shared).unwrap_or_default();
        bail!(ChooseColumns(format!(
            "both tables have {} in their first row. If that names the column to join on, pass --on {name}. If the rows are data, pass --no-header",
            quoted(shared)
        )));
    }
    Ok(())
}
