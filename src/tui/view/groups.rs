//! Key groups and pairs as rows. Long groups are summed up, and a join never loses a whole side.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::Scene;
use super::pane::{Pane, Row};
use super::spans::{Spans, padded, plain, span_width, styled, widest, wrap_spans};
use crate::engine::{Pair, PairId};
use crate::text::{clip, pad, thousands, width};
use crate::trace::{GroupView, Repeat, Subject};
use crate::tui::theme;

/// Up to this many equal values are written out, so that a class sees `1 1 1`.
const SPELLED_OUT: usize = 8;

/// The room for a group's row.
pub struct Room {
    /// What stands before the key.
    pub lead: Spans,
    pub columns: usize,
    pub lines: usize,
}

impl Room {
    pub fn new(columns: usize, lines: usize) -> Self {
        Self { lead: Vec::new(), columns, lines }
    }
}

/// A value, a key or a row, or several equal ones, as [`flow`] takes them.
#[derive(Clone)]
pub struct Label {
    span: Span<'static>,
    stands_for: usize,
}

impl Label {
    pub fn one(span: Span<'static>) -> Self {
        Self { span, stands_for: 1 }
    }
}

pub struct Flowed {
    pub lines: Vec<Spans>,
    /// Whether every label had room.
    is_whole: bool,
}

impl<'a> Scene<'a> {
    pub(super) fn value(&self, value: &[u8]) -> Span<'static> {
        styled(self.trace.show_value(value), theme::side(self.trace.side(value)))
    }

    /// A width for a task's keys that stays the same from step to step.
    pub(super) fn key_width(&self, groups: GroupView, columns: usize) -> usize {
        let sample = (0..groups.len()).step_by(groups.len() / 60 + 1).map(|n| groups.get(n));
        let values = sample.clone().map(|group| self.trace.show_value(group.pair(0).value));
        let most = (columns * 2 / 5).max(columns.saturating_sub(widest(values, 3, columns) + 4));
        let least = if groups.len() > 60 { 8 } else { 1 };
        let keys = widest(sample.map(|group| self.trace.show_key(group.key())), least, most);
        keys + 2
    }

    pub(super) fn key_cell(&self, key: &[u8], columns: usize) -> Span<'static> {
        plain(pad(&self.trace.show_key(key), columns.saturating_sub(2)) + "  ")
    }

    /// Some of one group's values, in at most `lines` lines.
    pub(super) fn values(
        &self,
        groups: GroupView,
        pairs: Range<usize>,
        columns: usize,
        lines: usize,
    ) -> Vec<Spans> {
        let labels = groups.repeats(pairs.clone()).flat_map(|Repeat { first, times }| {
            let value = self.value(first.value);
            if times > SPELLED_OUT {
                let span = styled(format!("{} ×{}", value.content, thousands(times)), value.style);
                vec![Label { span, stands_for: times }]
            } else {
                vec![Label::one(value); times]
            }
        });
        let all = flow(labels, pairs.len(), columns, lines);
        if all.is_whole || self.trace.info().join.is_none() {
            return all.lines;
        }
        let [left, right] = groups.sides(pairs);
        if left.is_empty() || right.is_empty() {
            return all.lines;
        }
        let side = |ids: &[PairId], columns, lines| {
            let labels = ids.iter().map(|&id| Label::one(self.value(groups.value(id))));
            flow(labels, ids.len(), columns, lines).lines
        };
        if lines >= 2 {
            return [side(left, columns, lines / 2), side(right, columns, lines / 2)].concat();
        }
        let start = side(left, columns / 2, 1).concat();
        let end = side(right, columns.saturating_sub(span_width(&start) + 1), 1).concat();
        vec![[start, vec![plain(" ")], end].concat()]
    }

    /// A key with the first `count` of its values.
    pub(super) fn group_row(
        &self,
        groups: GroupView,
        group: usize,
        count: usize,
        room: Room,
    ) -> Row {
        let key = groups.get(group).key();
        let start = groups.pairs_of(group).start;
        let columns = room.columns.saturating_sub(span_width(&room.lead));
        let key_width = self.key_width(groups, columns);
        let values = self.values(
            groups,
            start..start + count,
            columns.saturating_sub(key_width),
            room.lines,
        );
        let lead = [room.lead, vec![self.key_cell(key, key_width)]].concat();
        Row::tall(hanging(lead, values)).followed(self.follows(key))
    }

    /// A reducer's group under the name of what groups it, with its values as reduce gets them.
    pub(super) fn received_row(&self, groups: GroupView, index: usize, room: Room) -> Row {
        let group = groups.get(index);
        if !self.trace.info().has_grouping_comparator {
            return self.group_row(groups, index, group.len(), room);
        }
        let name = clip(&self.trace.show_group(&group), room.columns / 2) + "  ";
        let columns = room.columns.saturating_sub(width(&name));
        let values = self.values(groups, groups.pairs_of(index), columns, room.lines);
        Row::tall(hanging(vec![plain(name)], values)).followed(self.follows(group.key()))
    }

    pub(super) fn pair_row(&self, pair: Pair, lead: Spans, key_width: usize) -> Row {
        let followed = self.focus.is_some_and(|focus| focus.marks_pair(self.trace, pair));
        Row::new([lead, vec![self.key_cell(pair.key, key_width), self.value(pair.value)]].concat())
            .followed(followed)
    }

    /// The first `len` groups of a task in key order or, with `v`, their pairs.
    pub(super) fn groups_or_pairs(
        self,
        area: Rect,
        title: String,
        groups: GroupView<'a>,
        len: usize,
        current: Option<usize>,
        subject: fn(PairId) -> Subject,
    ) -> Pane<'a> {
        if !self.explorer.pairs {
            let row = move |n, columns| {
                self.group_row(
                    groups,
                    n,
                    groups.get(n).len(),
                    Room::new(columns, if current == Some(n) { 4 } else { 1 }),
                )
            };
            return Pane::list(area, title, len, row)
                .current(current)
                .subjects(move |n| Some(Subject::Key(groups.get(n).key().into())));
        }
        let active = current.map_or(0..0, |group| groups.pairs_of(group));
        let pairs = len.checked_sub(1).map_or(0, |last| groups.pairs_of(last).end);
        let first = active.start;
        let key_width = self.key_width(groups, Pane::inner_width(area));
        let row = move |n: usize, _| {
            self.pair_row(groups.nth_pair(n), Vec::new(), key_width).active(active.contains(&n))
        };
        Pane::list(area, title, pairs, row)
            .around(first)
            .subjects(move |n| Some(subject(groups.nth_pair(n).id)))
    }
}

/// Puts `start` before the first line, and indents the others to match.
pub fn hanging(start: Spans, lines: Vec<Spans>) -> Vec<Spans> {
    let indent = span_width(&start);
    let starts = [start].into_iter().chain(std::iter::repeat(padded(Vec::new(), indent)));
    starts.zip(lines).map(|(start, line)| [start, line].concat()).collect()
}

/// Lays out labels that stand for `total` things in all, and counts those that do not fit.
pub fn flow(
    labels: impl Iterator<Item = Label>,
    total: usize,
    columns: usize,
    most_lines: usize,
) -> Flowed {
    let more = |unshown: usize| {
        if unshown == 0 { String::new() } else { format!(" +{}", thousands(unshown)) }
    };
    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut used = 0;
    let mut unshown = total;
    let mut follows_long = false;
    for Label { span, stands_for } in labels {
        let gap = if width(&span.content) > 2 || follows_long { "  " } else { " " };
        follows_long = width(&span.content) > 2;
        // The last line keeps room for the count.
        let room_on = |line_number: usize| {
            if line_number < most_lines {
                columns
            } else {
                columns.saturating_sub(more(unshown - stands_for).len())
            }
        };
        if used > 0 && used + gap.len() + width(&span.content) > room_on(lines.len() + 1) {
            if lines.len() + 1 >= most_lines {
                break;
            }
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        // A label that is wider than a line goes on below, if all the others still get a line.
        if used == 0 && width(&span.content) > columns {
            let mut pieces = wrap_spans(std::slice::from_ref(&span), columns, 1);
            if lines.len() + pieces.len() + (unshown - stands_for) <= most_lines {
                line = pieces.pop().unwrap_or_default();
                lines.extend(pieces);
                used = columns;
                unshown -= stands_for;
                continue;
            }
        }
        let text = if used == 0 {
            clip(&span.content, room_on(lines.len() + 1))
        } else {
            format!("{gap}{}", span.content)
        };
        used += width(&text);
        unshown -= stands_for;
        line.push(styled(text, span.style));
    }
    line.push(plain(more(unshown)));
    lines.push(line);
    Flowed { lines, is_whole: unshown == 0 }
}
