//! The editor's text. It is drawn here, and not by the text area, for syntax colours and escapes.

use ratatui::layout::Rect;

use super::code::highlight;
use super::pane::{Pane, Row};
use super::spans::{Spans, plain, styled};
use crate::text::width;
use crate::tui::modes::Editor;
use crate::tui::theme;

pub fn pane(editor: &Editor, area: Rect) -> Pane<'_> {
    let buffer = &editor.buffers[editor.current];
    let lines = buffer.text.lines();
    let cursor = buffer.cursor();
    let selection = buffer.text.selection_range();
    let digits = lines.len().to_string().len();
    // The view slides sideways to keep the cursor in it.
    let before_cursor: Vec<usize> =
        lines[cursor.0].chars().take(cursor.1).map(|c| width(&glyph(c))).collect();
    let mut room = Pane::inner_width(area).saturating_sub(digits + 5);
    let fitting = before_cursor
        .iter()
        .rev()
        .take_while(|&&columns| room.checked_sub(columns).map(|left| room = left).is_some())
        .count();
    let hidden = cursor.1 - fitting;
    let row = move |n: usize, columns: usize| {
        let in_docstring =
            || lines[..n].iter().map(|line| line.matches("\"\"\"").count()).sum::<usize>() % 2 == 1;
        let spans = if editor.is_code() {
            highlight(&lines[n], in_docstring())
        } else {
            vec![plain(&lines[n])]
        };
        let characters = spans
            .iter()
            .flat_map(|span| span.content.chars().map(|c| (c, span.style)))
            .chain([(' ', theme::PLAIN)]);
        let mut line: Spans = vec![styled(
            format!("{:>digits$}  ", n + 1),
            if n == cursor.0 { theme::ACCENT } else { theme::PLAIN },
        )];
        for (at, (c, style)) in characters.enumerate().skip(hidden).take(columns) {
            let is_selected = (n, at) == cursor
                || selection.is_some_and(|(from, to)| (from..to).contains(&(n, at)));
            let style = if is_selected {
                theme::SELECTED
            } else if c == '\t' {
                theme::FAINT
            } else {
                style
            };
            match line.last_mut() {
                Some(last) if last.style == style => last.content.to_mut().push_str(&glyph(c)),
                _ => line.push(styled(glyph(c), style)),
            }
        }
        Row::new(line)
    };
    let changed = if buffer.is_changed() { " (changed)" } else { "" };
    let which = if editor.buffers.len() > 1 {
        format!(" · file {} of {}", editor.current + 1, editor.buffers.len())
    } else {
        String::new()
    };
    Pane::list(area, format!("Edit {}{changed}{which}", buffer.name), lines.len(), row)
        .around(cursor.0)
        .without_gutter()
}

fn glyph(c: char) -> String {
    if c == '\t' { " ⇥ ".into() } else { c.into() }
}

pub fn sentence(editor: &Editor) -> String {
    if editor.replaces_table_job {
        return "Ctrl-S runs this in place of the built-in. It reads only simple tables, as the samples are, and knows no options such as --on.".into();
    }
    let what = if editor.is_code() { "this code" } else { "this input" };
    format!("Ctrl-S reruns with {what} and keeps your place. It writes no file.")
}
