//! Styled text that goes on below, where it has no room beside.

use ratatui::layout::Rect;

use super::pane::Pane;
use super::spans::{Spans, plain, span_width, styled};
use crate::text::width;

/// A long record or pair goes on for this many lines, even in a pane that has to scroll.
pub const MOST_LINES: usize = 4;
/// Lines after the first start this far in.
const INDENT: &str = "  ";

/// The lines that each of a pane's rows may take.
pub fn lines_each(area: Rect, rows: usize) -> usize {
    (Pane::inner_height(area) / rows.max(1)).max(MOST_LINES)
}

/// Breaks a line between words, into at most `most_lines`. The last takes all that is left.
pub fn wrap_spans(spans: Spans, columns: usize, most_lines: usize) -> Vec<Spans> {
    if span_width(&spans) <= columns {
        return vec![spans];
    }
    let room = columns.saturating_sub(INDENT.len());
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut used = 0;
    for span in &spans {
        for piece in span.content.split_inclusive(' ').flat_map(|word| pieces(word, room)) {
            let overflows = used + width(piece.trim_end()) > columns;
            if overflows && used > INDENT.len() && lines.len() + 1 < most_lines {
                lines.push(without_last_space(std::mem::replace(&mut line, vec![plain(INDENT)])));
                used = INDENT.len();
            }
            used += width(piece);
            line.push(styled(piece, span.style));
        }
    }
    lines.push(line);
    lines
}

/// A word that is longer than a line may break after any comma, or else anywhere.
fn pieces(word: &str, columns: usize) -> Vec<&str> {
    if width(word.trim_end()) <= columns {
        return vec![word];
    }
    let mut pieces = Vec::new();
    for part in word.split_inclusive(',') {
        if width(part) <= columns {
            pieces.push(part);
        } else {
            pieces.extend(part.split_inclusive(|_| true));
        }
    }
    pieces
}

/// A space past the edge would be marked as a cut.
fn without_last_space(mut line: Spans) -> Spans {
    while let Some(last) = line.pop() {
        let text = last.content.trim_end();
        if !text.is_empty() {
            line.push(styled(text, last.style));
            break;
        }
    }
    line
}
