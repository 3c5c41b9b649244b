//! Syntax colours.

use ratatui::style::Style;

use crate::tui::theme;
use crate::tui::view::spans::{Spans, styled};

const KEYWORDS: &str = "and as break class continue def elif else except finally for from global if import in is lambda match \
    not or pass raise return try while with yield None True False";

const PSEUDOCODE_KEYWORDS: [&str; 6] = ["for", "each", "in", "if", "else", "emit"];

/// Pseudocode is partly prose, so only the words that give a line its structure are coloured.
pub fn highlight_pseudocode(line: &str) -> Spans {
    let (code, comment) = line.split_at(line.find(" # ").unwrap_or(line.len()));
    let is_loop = code.trim_start().starts_with("for ");
    let mut spans = Vec::new();
    for token in code.split_inclusive([' ', '(', ':']) {
        let word = token.trim_end_matches([' ', '(', ':']);
        let is_keyword = PSEUDOCODE_KEYWORDS.contains(&word) && (is_loop || word != "in");
        spans.push(styled(word, if is_keyword { theme::KEYWORD } else { theme::PLAIN }));
        spans.push(styled(&token[word.len()..], theme::PLAIN));
    }
    spans.push(styled(comment, theme::COMMENT));
    spans
}

/// Syntax colours for one line of Python.
pub fn highlight(line: &str, in_docstring: bool) -> Spans {
    let mut spans = Vec::new();
    let mut rest = line;
    let mut push = |rest: &mut &str, length: usize, style: Style| {
        let (token, after) = rest.split_at(length);
        spans.push(styled(token, style));
        *rest = after;
    };
    let through = |rest: &str, from: usize, closer: &str| {
        rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len())
    };
    if in_docstring {
        let length = through(rest, 0, "\"\"\"");
        push(&mut rest, length, theme::LITERAL);
    }
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (length, style) = match first {
            '#' => (rest.len(), theme::COMMENT),
            '"' if rest.starts_with("\"\"\"") => (through(rest, 3, "\"\"\""), theme::LITERAL),
            '"' | '\'' => (through(rest, 1, &rest[..1]), theme::LITERAL),
            '0'..='9' => (word, theme::LITERAL),
            _ if KEYWORDS.split(' ').any(|keyword| keyword == &rest[..word]) && word > 0 => {
                (word, theme::KEYWORD)
            }
            _ => (word.max(first.len_utf8()), theme::PLAIN),
        };
        push(&mut rest, length, style);
    }
    spans
}
