//! Key groups and pairs as rows. Long groups are summed up, and a join never loses a whole side.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::Scene;
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, span_width, styled, widest};
use crate::engine::{Pair, PairId};
use crate::text::{clip, pad, thousands, width};
use crate::trace::{GroupView, Subject};
use crate::tui::theme;

/// Up to this many equal values are written out, so that a class sees `1 1 1`.
const SPELLED_OUT: usize = 8;

impl<'a> Scene<'a> {
    pub(super) fn value(&self, value: &[u8]) -> Span<'static> {
        styled(self.trace.show_value(value), theme::side(self.trace.side(value)))
    }

    /// A width for the keys of a shelf that stays the same from step to step.
    pub(super) fn key_width(&self, shelf: GroupView, columns: usize) -> usize {
        let groups = (0..shelf.groups.len()).step_by(shelf.groups.len() / 60 + 1);
        let longest_value = widest(
            groups.clone().map(|n| self.trace.show_value(shelf.get(n).pair(0).value)),
            8,
            columns,
        );
        let most = (columns * 2 / 5).max(columns.saturating_sub(longest_value + 4));
        let keys = widest(
            groups.map(|n| self.trace.show_key(shelf.get(n).key())),
            if shelf.groups.len() > 60 { 8 } else { 1 },
            most,
        );
        keys + 2
    }

    pub(super) fn key_cell(&self, key: &[u8], columns: usize) -> Span<'static> {
        plain(pad(&self.trace.show_key(key), columns.saturating_sub(2)) + "  ")
    }

    /// Some of one group's values, in at most `lines` lines.
    pub(super) fn values(
        &self,
        shelf: GroupView,
        pairs: Range<usize>,
        columns: usize,
        lines: usize,
    ) -> Vec<Spans> {
        let chips = shelf.runs(pairs.clone()).flat_map(|(place, times)| {
            let value = self.value(shelf.store.value(place));
            if times > SPELLED_OUT {
                vec![(
                    styled(format!("{} ×{}", value.content, thousands(times)), value.style),
                    times,
                )]
            } else {
                vec![(value, 1); times]
            }
        });
        let (flowed, is_whole) = flow(chips, pairs.len(), columns, lines);
        if is_whole || self.trace.info().join.is_none() {
            return flowed;
        }
        // Only a mapper's groups are ever shown in part, and those are in the order emitted.
        let group = shelf.get(shelf.groups.holding(pairs.start));
        let last = shelf.groups.ids()[pairs.end - 1];
        let (left, right) = group.sides();
        let so_far = |places: &[PairId]| {
            if pairs.len() == group.len() {
                places.len()
            } else {
                places.partition_point(|&place| place <= last)
            }
        };
        let side = |places: &[PairId], columns, lines| {
            flow(
                places[..so_far(places)]
                    .iter()
                    .map(|&place| (self.value(shelf.store.value(place)), 1)),
                so_far(places),
                columns,
                lines,
            )
            .0
        };
        match lines {
            _ if so_far(left.ids()) == 0 || so_far(right.ids()) == 0 => flowed,
            2.. => [side(left.ids(), columns, lines / 2), side(right.ids(), columns, lines / 2)]
                .concat(),
            _ => {
                let start = side(left.ids(), columns / 2, 1).concat();
                let end =
                    side(right.ids(), columns.saturating_sub(span_width(&start) + 1), 1).concat();
                vec![[start, vec![plain(" ")], end].concat()]
            }
        }
    }

    /// A key with the first `count` of its values, behind `lead`.
    pub(super) fn group_row(
        &self,
        shelf: GroupView,
        group: usize,
        count: usize,
        (lead, columns, lines): (Spans, usize, usize),
    ) -> Row {
        let key = shelf.get(group).key();
        let start = shelf.groups.range(group).start;
        let indent = span_width(&lead);
        let key_width = self.key_width(shelf, columns.saturating_sub(indent));
        let values = self.values(
            shelf,
            start..start + count,
            columns.saturating_sub(indent + key_width),
            lines,
        );
        Row::tall(hanging([lead, vec![self.key_cell(key, key_width)]].concat(), values))
            .followed(self.follows(key))
    }

    pub(super) fn pair_row(&self, pair: Pair, lead: Spans, key_width: usize) -> Row {
        let followed =
            self.focus.is_some_and(|focus| focus.marks_pair(self.trace, pair.key, pair.id));
        Row::new([lead, vec![self.key_cell(pair.key, key_width), self.value(pair.value)]].concat())
            .followed(followed)
    }

    /// The first `len` groups of a shelf in key order or, with `v`, their pairs.
    pub(super) fn shelf_pane(
        self,
        area: Rect,
        title: String,
        shelf: GroupView<'a>,
        len: usize,
        current: Option<usize>,
        subject: fn(PairId) -> Subject,
    ) -> Pane<'a> {
        if !self.explorer.pairs {
            let row = move |n, columns| {
                self.group_row(
                    shelf,
                    n,
                    shelf.get(n).len(),
                    (Vec::new(), columns, if current == Some(n) { 4 } else { 1 }),
                )
            };
            return Pane::list(area, title, len, row)
                .current(current)
                .subjects(move |n| Some(Subject::Key(shelf.get(n).key().into())));
        }
        let places = shelf.groups.ids();
        let active = current.map_or(0..0, |group| shelf.groups.range(group));
        let pairs = len.checked_sub(1).map_or(0, |last| shelf.groups.range(last).end);
        let first = active.start;
        let key_width = self.key_width(shelf, Pane::inner_width(area));
        let row = move |n: usize, _| {
            self.pair_row(shelf.store.pair(places[n]), Vec::new(), key_width)
                .active(active.contains(&n))
        };
        Pane::list(area, title, pairs, row)
            .around(first)
            .subjects(move |n| Some(subject(places[n])))
    }
}

/// Puts `start` before the first line, and indents the others to match.
pub fn hanging(start: Spans, lines: Vec<Spans>) -> Vec<Spans> {
    let indent = span_width(&start);
    let starts = [start].into_iter().chain(std::iter::repeat(padded(Vec::new(), indent)));
    starts.zip(lines).map(|(start, line)| [start, line].concat()).collect()
}

/// Lays out chips that stand for `total` values, and counts those left over. Also returns whether
/// all were shown.
pub fn flow(
    chips: impl Iterator<Item = (Span<'static>, usize)>,
    total: usize,
    columns: usize,
    most_lines: usize,
) -> (Vec<Spans>, bool) {
    let more =
        |left: usize| if left == 0 { String::new() } else { format!(" +{}", thousands(left)) };
    let mut lines = vec![Vec::new()];
    let mut used = 0;
    let mut left = total;
    for (chip, stands_for) in chips {
        let gap = if width(&chip.content) > 2 { "  " } else { " " };
        let room = |lines: &Vec<Spans>| {
            columns.saturating_sub(if lines.len() >= most_lines {
                more(left - stands_for).len()
            } else {
                0
            })
        };
        if used > 0 && used + gap.len() + width(&chip.content) > room(&lines) {
            if lines.len() >= most_lines {
                break;
            }
            lines.push(Vec::new());
            used = 0;
        }
        let text = if used == 0 {
            clip(&chip.content, room(&lines))
        } else {
            format!("{gap}{}", chip.content)
        };
        used += width(&text);
        left -= stands_for;
        lines.last_mut().into_iter().for_each(|line| line.push(styled(&text, chip.style)));
    }
    lines.last_mut().into_iter().for_each(|line| line.push(plain(more(left))));
    (lines, left == 0)
}
