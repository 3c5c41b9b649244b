//! Which earlier round wrote each file that a round reads.

use std::collections::HashMap;
use std::path::Path;

use crate::input::{File, Input};
use crate::trace::{PartOfRound, Trace};

/// One for each file of `input`. `earlier` are all the rounds before the one that reads it.
pub fn find(input: &Input, earlier: &[Trace], is_submitted: bool) -> Vec<Option<PartOfRound>> {
    let mut found = vec![None; input.files.len()];
    // A driver may give a job the output of any earlier one. All other jobs read the latest.
    let rounds_to_search = if is_submitted { earlier.len() } else { 1 };
    for (round, trace) in earlier.iter().enumerate().rev().take(rounds_to_search) {
        let parts: HashMap<String, usize> =
            (0..trace.parts()).map(|part| (trace.info().part_name(part), part)).collect();
        for (file, found) in input.files.iter().zip(&mut found) {
            let Some(&part) = parts.get(base_name(file)) else { continue };
            let is_that_part = if is_submitted {
                let header_lines = u64::from(trace.header(part).is_some());
                found.is_none() && file.line_count() as u64 == trace.rows(part) + header_lines
            } else {
                file.written.is_some()
            };
            if is_that_part {
                *found = Some(PartOfRound { round, part });
            }
        }
        if found.iter().all(Option::is_some) {
            break;
        }
    }
    found
}

fn base_name(file: &File) -> &str {
    Path::new(&file.name).file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
