//! The list of keys.

use ratatui::layout::Rect;

use super::centred;
use crate::text::{pad, width};
use crate::tui::modes::Help;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, padded, plain, span_width, styled};
use crate::tui::{keys, theme};

/// Two keys to a line where they fit.
pub fn pane(help: &Help, window: Rect) -> Pane<'_> {
    let half = usize::from(window.width).min(104).saturating_sub(4) / 2;
    let entry = |binding: &keys::Binding| {
        let keys = binding.keys();
        let has_alternatives = keys.iter().any(|keys| keys.contains(' '));
        let keys = keys.join(if has_alternatives { ", " } else { " " });
        vec![styled(pad(&keys, width(&keys).max(11) + 1), theme::ACCENT), plain(binding.help)]
    };
    let (short, long): (Vec<Spans>, Vec<Spans>) =
        keys::bindings(help.about).map(entry).partition(|entry| span_width(entry) < half);
    let (lefts, rights) = short.split_at(short.len().div_ceil(2));
    let pairs = lefts.iter().enumerate().map(|(n, left)| {
        [padded(left.clone(), half), rights.get(n).cloned().unwrap_or_default()].concat()
    });
    let lines: Vec<Spans> = long.into_iter().chain(pairs).collect();
    Pane::lines(centred(window, 2 * half + 4, lines.len() + 2), "Keys", lines)
        .scrolled(help.scroll)
        .note("▶ this step  + new  • followed")
}
