//! Styled text, measured in columns. Everything on the screen passes through [`fit`].

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_truncate::UnicodeTruncateStr;

use crate::text::{clip, preview, printable, start_that_fits, width};
use crate::tui::theme;

pub type Spans = Vec<Span<'static>>;

pub fn plain(text: impl Into<String>) -> Span<'static> {
    Span::raw(text.into())
}

pub fn styled(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

pub fn span_width(spans: &[Span]) -> usize {
    spans.iter().map(|span| width(&span.content)).sum()
}

/// The width without any spaces at the end.
pub fn visible_width(spans: &[Span]) -> usize {
    match spans.iter().rposition(|span| !span.content.trim_end_matches(' ').is_empty()) {
        Some(last) => span_width(&spans[..last]) + width(spans[last].content.trim_end_matches(' ')),
        None => 0,
    }
}

/// Breaks a line between words, and indents the later lines. A word that is longer than a line is
/// broken too, but not inside a number.
pub fn wrap_spans(spans: &[Span<'static>], columns: usize, indent: usize) -> Vec<Spans> {
    if visible_width(spans) <= columns || columns <= indent + 2 {
        return vec![spans.to_vec()];
    }
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut used = 0;
    for span in spans {
        for mut word in printable(&span.content).split_inclusive(' ') {
            while !word.trim_end().is_empty() && used + width(word.trim_end()) > columns {
                if used <= indent {
                    let start = start_that_fits(word, columns - used);
                    if start.is_empty() {
                        break;
                    }
                    line.push(styled(start, span.style));
                    word = &word[start.len()..];
                }
                lines.push(std::mem::replace(&mut line, vec![plain(" ".repeat(indent))]));
                used = indent;
            }
            used += width(word);
            line.push(styled(word, span.style));
        }
    }
    lines.push(line);
    lines
}

/// Makes spans printable, and cuts them at `columns`, though never inside a number.
pub fn fit(spans: Spans, columns: usize) -> Line<'static> {
    let mut left = columns;
    let mut overflows = visible_width(&spans) > columns;
    let mut fitted = Vec::new();
    for span in spans {
        // The span that reaches the edge ends in the mark of the cut.
        let is_last = overflows && width(&span.content) >= left;
        let text = if is_last {
            clip(&format!("{} ", span.content), left)
        } else {
            let text = printable(&span.content);
            // Only spaces at the end of the line can be past the edge.
            text.unicode_truncate(left).0.to_string()
        };
        left = left.saturating_sub(width(&text));
        fitted.push(Span::styled(text, span.style));
        overflows &= !is_last;
        if is_last {
            break;
        }
    }
    Line::from(fitted)
}

/// Spans cut or filled to exactly `columns`.
pub fn padded(spans: Spans, columns: usize) -> Spans {
    let mut spans = fit(spans, columns).spans;
    spans.push(plain(" ".repeat(columns.saturating_sub(span_width(&spans)))));
    spans
}

/// A record or a row, with a mark where each tab is.
pub fn tabbed(bytes: &[u8]) -> Spans {
    let text = preview(bytes);
    text.split('\t').flat_map(|cell| [styled(" ⇥ ", theme::FAINT), plain(cell)]).skip(1).collect()
}

/// Breaks text into lines between words. A word that is longer than a line is broken anywhere.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let options =
        textwrap::Options::new(columns).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

/// A bar of `value` against `most`. Any load at all shows.
pub fn bar(value: u64, most: u64, columns: usize) -> String {
    let filled = (value * columns as u64).div_ceil(most.max(1)) as usize;
    "█".repeat(filled) + &" ".repeat(columns.saturating_sub(filled))
}

/// One line, counted from the bottom, of an upright bar that may be `height` lines tall.
pub fn column_block(value: u64, most: u64, level: usize, height: usize) -> &'static str {
    let eighths = (value * 8 * height as u64).div_ceil(most.max(1)) as usize;
    [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][eighths.saturating_sub(8 * level).min(8)]
}

/// The widest of some texts, within limits.
pub fn widest(
    texts: impl IntoIterator<Item = impl AsRef<str>>,
    least: usize,
    most: usize,
) -> usize {
    texts.into_iter().map(|text| width(text.as_ref())).max().unwrap_or(0).max(least).min(most)
}

/// Narrows the widest columns until all fit in `total`.
pub fn squeeze(widths: &mut [usize], total: usize) {
    for _ in total..widths.iter().sum() {
        if let Some(widest) = widths.iter_mut().max() {
            *widest = widest.saturating_sub(1);
        }
    }
}
