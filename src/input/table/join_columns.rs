//! The key columns that a join's `--on` names.

use anyhow::{Result, bail};

use super::sample::Sampler;
use super::{Column, TableSpec, header, shape};
use crate::input::{File, ReadOptions};
use crate::text::{count, quoted};

/// What a join needs from one table. `usual_keys` hold unless columns are asked for.
pub fn spec(asked: Vec<Column>, usual_keys: &'static [usize]) -> TableSpec {
    TableSpec {
        asked,
        option: "--on LEFT=RIGHT",
        usual_width: 2,
        usual_keys,
        others: true,
        ..TableSpec::default()
    }
}

/// The left table's columns and the right's. `on` is `A,B`, or `A,B=C,D`.
pub fn parse(
    on: &str,
    left: &[File],
    right: &[File],
    options: &ReadOptions,
) -> Result<[Vec<Column>; 2]> {
    let (left_names, right_names) = on.split_once('=').unwrap_or((on, on));
    let left_is_one = is_one_column(left_names, left, options);
    let right_is_one = is_one_column(right_names, right, options);
    // A table without rows has no names to show it, so it follows the other.
    let follows_one = left_is_one.or(right_is_one).unwrap_or(false);
    let lefts = columns(left_names, left_is_one.unwrap_or(follows_one))?;
    let rights = columns(right_names, right_is_one.unwrap_or(follows_one))?;
    if lefts.len() != rights.len() {
        bail!(
            "--on names {} of the left table ({}), but {} of the right ({}). Name as many on each side, as in --on a,b=c,d",
            count(lefts.len(), "column"),
            quoted(left_names),
            rights.len(),
            quoted(right_names)
        );
    }
    Ok([lefts, rights])
}

fn columns(names: &str, is_one: bool) -> Result<Vec<Column>> {
    if is_one || !names.contains(',') {
        return Ok(vec![Column::parse(names)?]);
    }
    if names.split(',').any(|name| name.trim().is_empty()) {
        bail!("--on has a comma with no column beside it, in {}. Leave it out", quoted(names));
    }
    names.split(',').map(Column::parse).collect()
}

/// Whether `names` is one column, as `Name, first` may be. `None` for a table without rows.
fn is_one_column(names: &str, files: &[File], options: &ReadOptions) -> Option<bool> {
    if !names.contains(',') {
        return Some(true);
    }
    let spec = spec(vec![Column::Named(names.trim().into())], &[0]);
    for file in files {
        let key_columns = &spec.asked;
        let sampler = Sampler { file, spec: &spec, key_columns, options, tab_quotes: None };
        let Ok(sample) = shape::choose(&sampler, None) else { return Some(false) };
        if !sample.rows.is_empty() {
            let has_name = header::row_with_names(&sample, key_columns, &spec).is_some();
            return Some(has_name && !options.no_header);
        }
    }
    None
}
