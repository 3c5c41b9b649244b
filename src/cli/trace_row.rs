//! `mrlens trace --row`: where the output rows with some text came from.

use anyhow::{Result, bail};

use super::console::{self, Console};
use crate::explain;
use crate::text::{clip, lossy, quoted};
use crate::trace::{LineageFinder, RowRef, Subject, Trace};

/// The nearest row is looked for among this many, by this many columns of each.
const MOST_ROWS_COMPARED: usize = 200_000;
const COLUMNS_COMPARED: usize = 120;

pub fn print_paths(traces: &[Trace], text: &str, console: &Console) -> Result<()> {
    let round = traces.len() - 1;
    let last = &traces[round];
    if let Some(failure) = last.failure() {
        bail!(failure.fault.clone());
    }
    let wanted = with_single_spaces(text);
    let mut finder = LineageFinder::new(traces.iter().collect(), usize::MAX, &console.run_handle);
    let mut is_found = false;
    for row in last.all_rows() {
        console.run_handle.check()?;
        if row_text(last, row) == wanted {
            let lineage = finder.follow(round, Subject::OutputRow(row))?;
            console::print(format!("{}\n", explain::lineage_json(traces, &lineage)).as_bytes())?;
            is_found = true;
        }
    }
    if is_found {
        return Ok(());
    }
    match nearest_row(last, &wanted) {
        Some(near) => {
            let near = shlex::try_quote(&near).map_or_else(|_| quoted(&near), String::from);
            bail!("the output has no row {}. The nearest is --row {near}", quoted(&wanted))
        }
        None => bail!("the output has no row {}: it is empty", quoted(&wanted)),
    }
}

fn row_text(trace: &Trace, row: RowRef) -> String {
    with_single_spaces(&lossy(&trace.row(row).bytes))
}

/// A terminal shows a tab as spaces, and that is how a row gets copied.
fn with_single_spaces(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// A row that holds the text comes before one that only looks like it.
fn nearest_row(trace: &Trace, wanted: &str) -> Option<String> {
    let start_of_wanted = clip(wanted, COLUMNS_COMPARED);
    let rows = trace.all_rows().take(MOST_ROWS_COMPARED).map(|row| row_text(trace, row));
    rows.min_by_key(|row| {
        let distance = strsim::levenshtein(&clip(row, COLUMNS_COMPARED), &start_of_wanted);
        (!row.contains(wanted), distance)
    })
}
