//! What stands in place of a run that could not be had.

use ratatui::layout::Rect;

use super::pane::Pane;
use crate::tui::explorer::Explorer;
use crate::tui::theme;

pub fn panes(explorer: &Explorer, area: Rect) -> Vec<Pane<'_>> {
    let Some(reason) = &explorer.stopped else { return Vec::new() };
    let reason = with_carets_in_place(reason, Pane::inner_width(area));
    let text = format!(
        "{reason}\n\nPress i to edit the input, e to edit the job, Enter to run again, or g to choose another job."
    );
    vec![Pane::text(area, "There is no run to show", &text).tinted(theme::ERROR)]
}

/// A compiler puts a caret under a line of code. If the line wrapped, it would point at other text,
/// so only the part around the caret is kept.
fn with_carets_in_place(error: &str, columns: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in error.lines() {
        if line.trim() != "^" {
            lines.push(line.into());
            continue;
        }
        let code = lines.pop().unwrap_or_default();
        let caret = line.chars().take_while(|&c| c != '^').count();
        let characters: Vec<char> = code.replace('\t', " ").chars().collect();
        let first = characters.len().saturating_sub(columns).min(caret.saturating_sub(columns / 2));
        lines.push(characters.iter().skip(first).take(columns).collect());
        lines.push(format!("{}^", " ".repeat(caret - first)));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_caret_stays_under_its_place_in_a_wide_line() {
        let error = "A.java:3: ';' expected\n\tint first = 1, second = 2 third = 3;\n\t                         ^";
        let shown = super::with_carets_in_place(error, 12);
        assert_eq!(shown, "A.java:3: ';' expected\nnd = 2 third\n      ^");
    }
}
