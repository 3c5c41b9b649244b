//! The words around a followed path: its title, and why it ends where it does.

use super::narrate;
use crate::engine::Pair;
use crate::text::{clip, preview, quoted};
use crate::trace::{Path, Subject, Trace};

/// A path with more keys than this does not tell what reduce did with each.
const MOST_KEYS_TOLD: usize = 3;

pub fn path_title(trace: &Trace, path: &Path) -> String {
    let of_pair = |pair: Pair| format!("The path of {}", clip(&trace.show_pair(pair), 50));
    match path.subject {
        Subject::InputRecord(record) => {
            let text = quoted(&preview(trace.input_record(record).text));
            format!("Where {} {text} goes", trace.location(record))
        }
        Subject::Emitted(id) => of_pair(trace.emitted_pair(id)),
        Subject::Sent(id) => of_pair(trace.sent_pair(id)),
        Subject::Key(ref key) => format!("The path of {}", trace.name_key(key)),
        Subject::OutputRow(row) => {
            format!("Where {} came from", quoted(&trace.row_as_line(row)))
        }
    }
}

pub fn path_notes(trace: &Trace, path: &Path) -> Vec<String> {
    let mut notes = Vec::from_iter(note_on_subject(trace, path));
    if trace.runs_programs() {
        notes.extend(narrate::program::path_notes(trace, path));
    } else if let Some(failure) = trace.failure() {
        notes.push(format!("The job did not finish: {}", failure.fault.message));
    } else if path.keys().len() <= MOST_KEYS_TOLD {
        let mut groups: Vec<_> = path.groups().collect();
        groups.dedup();
        notes.extend(groups.into_iter().map(|group| narrate::reduce::group(trace, group)));
    }
    notes
}

/// Why a record's or a row's path is empty or cut short, if it is.
fn note_on_subject(trace: &Trace, path: &Path) -> Option<String> {
    match path.subject {
        Subject::InputRecord(record) => {
            let pairs = trace.pairs_reached_by(record).take(Path::MOST_LISTED + 1).count();
            if pairs == 0 {
                Some(narrate::map::why_no_pairs(trace, record))
            } else if pairs > Path::MOST_LISTED {
                Some(format!("These are the first {} of its pairs.", Path::MOST_LISTED))
            } else {
                None
            }
        }
        Subject::OutputRow(row) if path.keys().is_empty() && !trace.runs_programs() => {
            let reducer = row.part;
            if trace.is_row_from_setup(row) {
                let setup = narrate::reduce::setup_name(trace);
                return Some(format!(
                    "{setup} wrote this row before the first group on reducer {reducer}, so no \
                     pair has gone into it."
                ));
            }
            let cleanup = narrate::reduce::cleanup_name(trace);
            Some(format!(
                "{cleanup} wrote this row after the last group, so any group on reducer {reducer} \
                 may have gone into it."
            ))
        }
        _ => None,
    }
}
