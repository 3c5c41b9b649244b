//! Popups, and the screens of the modes that ask something.

use std::time::Duration;

use ratatui::layout::{Constraint, Layout, Rect};

use super::pane::{Pane, Row};
use super::spans::{Spans, bar, padded, plain, span_width, styled, widest};
use super::{length, top};
use crate::text::{clip, pad, width};
use crate::tui::explorer::Explorer;
use crate::tui::modes::{Columns, Confirm, Findings, Help, Mode, Prompt, Quiz};
use crate::tui::{App, keys, theme};

pub fn popup(app: &App, screen: Rect) -> Option<Pane<'_>> {
    let has_picture = app.explorer.as_ref().is_some_and(|explorer| explorer.trace().is_some());
    if let Some(busy) = app
        .busy
        .as_ref()
        .filter(|busy| !has_picture || busy.since.elapsed() > Duration::from_millis(150))
    {
        let (stage, share) = busy.run_handle.progress();
        let area = centred(screen, 50, 3);
        let line = vec![
            styled(
                bar((share * 1000.0) as u64, 1000, Pane::inner_width(area).saturating_sub(5)),
                theme::ACCENT,
            ),
            plain(format!(" {:>3.0}%", share * 100.0)),
        ];
        return Some(
            Pane::lines(area, if stage.is_empty() { "Working" } else { stage }, vec![line])
                .note("Esc cancels"),
        );
    }
    match app.modes.last()? {
        Mode::Help(help) => Some(help_page(help, screen)),
        Mode::Prompt(prompt) => Some(prompt_box(prompt, screen)),
        Mode::Confirm(confirm) => Some(confirm_box(confirm, screen)),
        _ => None,
    }
}

/// A box in the middle, clear of the footer.
fn centred(screen: Rect, columns: usize, rows: usize) -> Rect {
    Rect { height: screen.height.saturating_sub(1), ..screen }
        .centered(length(columns), length(rows))
}

/// Two keys to a line where they fit.
fn help_page(help: &Help, screen: Rect) -> Pane<'_> {
    let half = usize::from(screen.width).min(104).saturating_sub(4) / 2;
    let entry = |row: &keys::Row| {
        let keys = row.keys().join(if row.keys().iter().any(|keys| keys.contains(' ')) {
            ", "
        } else {
            " "
        });
        vec![styled(pad(&keys, width(&keys).max(11) + 1), theme::ACCENT), plain(row.help)]
    };
    let (short, long): (Vec<Spans>, Vec<Spans>) =
        keys::rows(help.about).map(entry).partition(|entry| span_width(entry) < half);
    let (lefts, rights) = short.split_at(short.len().div_ceil(2));
    let pairs = lefts.iter().enumerate().map(|(n, left)| {
        [padded(left.clone(), half), rights.get(n).cloned().unwrap_or_default()].concat()
    });
    let lines: Vec<Spans> = long.into_iter().chain(pairs).collect();
    Pane::lines(centred(screen, 2 * half + 4, lines.len() + 2), "Keys", lines)
        .scrolled(help.scroll)
        .note("▶ this step  + new  • followed")
}

fn prompt_box(prompt: &Prompt, screen: Rect) -> Pane<'_> {
    let area = centred(screen, 72, 1000);
    let (typed, cursor): (Vec<char>, usize) =
        (prompt.text.lines().concat().chars().collect(), prompt.text.cursor().1);
    let mut start = cursor.saturating_sub(Pane::inner_width(area));
    while start < cursor
        && width(&String::from_iter(&typed[start..cursor])) + 5 > Pane::inner_width(area)
    {
        start += 1;
    }
    let style =
        if prompt.text.selection_range().is_some() { theme::FOLLOWED } else { theme::STRONG };
    let (at, after) = typed[cursor..].split_first().unwrap_or((&' ', &[]));
    let line = vec![
        plain("> "),
        styled(String::from_iter(&typed[start..cursor]), style),
        styled(*at, theme::SELECTED),
        styled(String::from_iter(after), style),
    ];
    let lines: Vec<Spans> = Pane::wrapped(area, &prompt.label).into_iter().chain([line]).collect();
    Pane::lines(centred(screen, 72, lines.len() + 2), "Type", lines)
}

fn confirm_box(confirm: &Confirm, screen: Rect) -> Pane<'_> {
    let mut head = Pane::wrapped(centred(screen, 76, 1000), &confirm.question);
    head.iter_mut().flatten().for_each(|span| span.style = theme::STRONG);
    head.extend((!confirm.body.is_empty()).then(Vec::new));
    let area = centred(screen, 76, head.len() + confirm.body.len() + 2);
    let row = move |n: usize, _| Row::new(vec![plain(&confirm.body[n])]);
    Pane::list(area, "Confirm", confirm.body.len(), row)
        .head(head)
        .without_gutter()
        .scrolled(confirm.scroll)
        .note("y yes  n no  Esc cancel")
}

/// In place of a run that could not be had.
pub fn stopped(explorer: &Explorer, area: Rect) -> Vec<Pane<'_>> {
    let text = |reason| {
        format!(
            "{reason}\n\nPress i to edit the input, e to edit the job, Enter to run again, or Esc to go back."
        )
    };
    explorer
        .stopped
        .iter()
        .map(|reason| {
            Pane::text(area, "There is no run to show", &text(reason)).tinted(theme::ERROR)
        })
        .collect()
}

pub fn columns(mode: &Columns, area: Rect) -> Vec<Pane<'_>> {
    let reason = Pane::wrapped(area, &mode.reason);
    let [above, rest] = top(area, reason.len().min(4) + 2);
    let areas = Layout::horizontal(mode.lists.iter().map(|_| Constraint::Fill(1))).split(rest);
    let lists = mode.lists.iter().enumerate().map(|(n, list)| {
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
            .chosen((n == mode.current).then_some(list.chosen));
        pane.note(if list.has_header {
            "the first row is a header"
        } else {
            "the first row is data"
        })
    });
    [Pane::lines(above, "Which columns?", reason)].into_iter().chain(lists).collect()
}

pub fn quiz(quiz: &Quiz, area: Rect) -> Vec<Pane<'_>> {
    let question = &quiz.question;
    let given = Pane::wrapped(area, &question.given.join("\n"));
    let [above, rest] = top(
        area,
        (given.len() + 2).min(usize::from(area.height).saturating_sub(question.choices.len() + 2)),
    );
    let row = move |n: usize, _| {
        Row::new(vec![
            styled(format!("{}  ", char::from(b'a' + n as u8)), theme::ACCENT),
            plain(&question.choices[n]),
        ])
    };
    vec![
        Pane::lines(above, "What you know", given),
        Pane::list(rest, &question.ask, question.choices.len(), row)
            .chosen(quiz.selected)
            .tinted(theme::ACCENT),
    ]
}

pub fn findings(mode: &Findings, area: Rect) -> Vec<Pane<'_>> {
    let findings = &mode.verdict.findings;
    let Some(finding) = findings.get(mode.selected) else {
        let lines =
            mode.verdict.passed().map(|cause| vec![styled("✓ ", theme::GOOD), plain(cause.name())]);
        return vec![
            Pane::lines(
                area,
                "No findings: the rows are the same however the job is run",
                lines.collect(),
            )
            .tinted(theme::GOOD),
        ];
    };
    let [list, rest] = top(area, findings.len() + 2);
    let row = move |n: usize, columns| {
        Row::new(vec![
            styled(format!("✗ {}: ", findings[n].cause.name()), theme::ERROR),
            plain(clip(&findings[n].summary, columns)),
        ])
    };
    let evidence =
        finding.evidence(Pane::inner_width(rest)).into_iter().map(|line| vec![plain(line)]);
    let lines = Pane::wrapped(rest, &finding.reason)
        .into_iter()
        .chain([Vec::new()])
        .chain(evidence)
        .collect();
    vec![
        Pane::list(list, "Findings", findings.len(), row).chosen(Some(mode.selected)),
        Pane::lines(rest, "Evidence", lines),
    ]
}
