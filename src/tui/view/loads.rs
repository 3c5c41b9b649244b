//! The table of each reducer's load. Where room is short it drops a column, and never cuts a number.

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{Spans, bar, plain, styled, widest};
use crate::engine::ReducerId;
use crate::explain::{self, LoadColumn};
use crate::text::{pad, width};
use crate::trace::{Balance, Subject, Trace};
use crate::tui::theme;

const LEAST_BAR: usize = 6;
const MOST_BAR: usize = 24;
const GAP: usize = 2;
/// The columns are as wide as this many reducers around the picked one need.
const MEASURED_REDUCERS: usize = 48;

#[derive(Clone, Copy)]
struct Column {
    kind: LoadColumn,
    width: usize,
}

/// `picked` is the boundary that is being moved, if one is.
pub fn pane<'a>(
    trace: &'a Trace,
    balance: &'a Balance,
    picked: Option<usize>,
    title: String,
    area: Rect,
) -> Pane<'a> {
    let reducers = balance.loads.len();
    let anchor = picked.unwrap_or(balance.busiest().0);
    let name_width = format!("r{} ", reducers - 1).len();
    let room = Pane::inner_width(area).saturating_sub(name_width + LEAST_BAR);
    let columns = columns_that_fit(trace, balance, anchor, room);
    let used: usize = columns.iter().map(|column| column.width + GAP).sum();
    let bar_width = (LEAST_BAR + room - used).min(MOST_BAR);

    let headings = cells(&columns, |kind| kind.heading().into());
    let head = vec![styled(pad("", name_width) + &pad("", bar_width) + &headings, theme::STRONG)];
    let most = balance.load(balance.busiest()).work.total() as u64;
    let row = move |number: usize, _| {
        let reducer = ReducerId(number);
        let work = balance.load(reducer).work.total() as u64;
        let start = pad(&format!("r{reducer}"), name_width) + &bar(work, most, bar_width);
        let figures = cells(&columns, |kind| explain::load_cell(trace, balance, reducer, kind));
        let line: Spans = vec![styled(start, theme::reducer(number)), plain(figures)];
        Row::new(line).active(picked.is_some_and(|n| n == number || n + 1 == number))
    };
    Pane::list(area, title, reducers, row)
        .head(vec![head])
        .around(anchor)
        .note(explain::verdict(trace, balance))
        .subjects(move |n| Some(Subject::Key(trace.heaviest_key(&balance.loads[n])?.into())))
}

fn columns_that_fit(trace: &Trace, balance: &Balance, anchor: usize, room: usize) -> Vec<Column> {
    let reducers = balance.loads.len();
    let first = anchor.saturating_sub(MEASURED_REDUCERS / 2);
    let measured = (first..reducers).take(MEASURED_REDUCERS).chain([balance.busiest().0]);
    let mut columns = Vec::new();
    let mut left = room;
    for kinds in LoadColumn::by_importance(&balance.partitioner) {
        let measure = |&kind: &LoadColumn| {
            let cells =
                measured.clone().map(|n| explain::load_cell(trace, balance, ReducerId(n), kind));
            Column { kind, width: widest(cells, width(kind.heading()), usize::MAX) }
        };
        let wanted: Vec<Column> = kinds.iter().map(measure).collect();
        let needed: usize = wanted.iter().map(|column| column.width + GAP).sum();
        if needed <= left {
            left -= needed;
            columns.extend(wanted);
        }
    }
    columns.sort_by_key(|column| column.kind);
    columns
}

fn cells(columns: &[Column], text: impl Fn(LoadColumn) -> String) -> String {
    let cell = |column: &Column| {
        let text = text(column.kind);
        let filler = " ".repeat(column.width.saturating_sub(width(&text)));
        let gap = " ".repeat(GAP);
        if column.kind.is_figure() { gap + &filler + &text } else { gap + &text + &filler }
    };
    columns.iter().map(cell).collect()
}
