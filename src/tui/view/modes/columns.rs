//! The lists that key columns are chosen from.

use ratatui::layout::{Constraint, Layout, Rect};

use crate::text::pad;
use crate::tui::modes::ColumnChooser;
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{plain, styled, widest};
use crate::tui::view::top;

pub const SENTENCE: &str = "Choose a column in each list with ↑↓, and press Enter.";

pub fn panes(chooser: &ColumnChooser, area: Rect) -> Vec<Pane<'_>> {
    let reason = Pane::wrapped(area, &chooser.reason);
    let [above, rest] = top(area, reason.len().min(4) + 2);
    let areas = Layout::horizontal(chooser.lists.iter().map(|_| Constraint::Fill(1))).split(rest);
    let lists = chooser.lists.iter().enumerate().map(|(n, list)| {
        let names = widest(list.rows[0].iter(), 0, 20);
        let row = move |column: usize, _| {
            let example = list.rows.get(1).map_or("", |row| &row[column]);
            Row::new(vec![
                plain(format!("{:>2}  ", column + 1)),
                styled(pad(&list.rows[0][column], names + 2), theme::STRONG),
                plain(example),
            ])
        };
        let pane = Pane::list(areas[n], &list.title, list.width(), row)
            .current(Some(list.chosen))
            .chosen((n == chooser.current).then_some(list.chosen));
        pane.note(if list.has_header {
            "the first row is a header"
        } else {
            "the first row is data"
        })
    });
    [Pane::lines(above, "Which columns?", reason)].into_iter().chain(lists).collect()
}
