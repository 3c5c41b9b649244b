//! The editor's text. It is drawn here, and not by the text area, for syntax colours and escapes.

use ratatui::layout::Rect;

use crate::text::width;
use crate::tui::modes::Editor;
use crate::tui::theme;
use crate::tui::view::code::Lexer;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled};

pub fn pane(editor: &Editor, area: Rect) -> Pane<'_> {
    let file = &editor.files[editor.current];
    let lines = file.text.lines();
    let cursor = (file.text.cursor().0, file.text.cursor().1);
    let selection = file.text.selection_range();
    let digits = lines.len().to_string().len();
    let room = Pane::inner_width(area).saturating_sub(digits + 5);
    let hidden = hidden_characters(&lines[cursor.0], cursor.1, room);
    let lexers = editor.language().map(|language| lexer_at_each(lines, Lexer::new(language)));
    let row = move |n: usize, columns: usize| {
        let spans = match &lexers {
            Some(lexers) => {
                let mut lexer = lexers[n];
                lexer.colour(&lines[n])
            }
            None => vec![plain(&lines[n])],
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
    let changed = if file.is_changed() { " (changed)" } else { "" };
    let which = if editor.files.len() > 1 {
        format!(" · file {} of {}", editor.current + 1, editor.files.len())
    } else {
        String::new()
    };
    Pane::list(area, format!("Edit {}{changed}{which}", file.name), lines.len(), row)
        .around(cursor.0)
        .without_gutter()
}

/// The lexer as it is at the start of each line, which may be inside a comment or a string.
fn lexer_at_each(lines: &[String], mut lexer: Lexer) -> Vec<Lexer> {
    let mut lexers = Vec::new();
    for line in lines {
        lexers.push(lexer);
        lexer.skip(line);
    }
    lexers
}

/// The view slides sideways to keep the cursor in it. This many characters go off its left edge.
fn hidden_characters(line: &str, cursor: usize, room: usize) -> usize {
    let before_cursor: Vec<char> = line.chars().take(cursor).collect();
    let mut used = 0;
    for (index, &character) in before_cursor.iter().enumerate().rev() {
        used += width(&glyph(character));
        if used > room {
            return index + 1;
        }
    }
    0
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
