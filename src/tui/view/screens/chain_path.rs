//! The way of what is followed through a chain: the rows of each round, and the user's own lines.

use ratatui::layout::Rect;

use super::path;
use crate::explain;
use crate::text::{clip, count, pad, thousands};
use crate::trace::{Path, Subject};
use crate::tui::explorer::{ChainPath, PathList, RowOfRound};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled, tabbed, widest};
use crate::tui::view::{Scene, Sentence, bottom, top};

/// The lines that the path within the subject's own round gets, where there are some to spare.
const FIGURE_LINES: usize = 10;
const BORDER_LINES: usize = 2;
const WIDEST_NAME: usize = 32;

pub fn panes<'a>(
    scene: Scene<'a>,
    chain: &'a ChainPath,
    in_round: &Path,
    area: Rect,
) -> Vec<Pane<'a>> {
    let height = usize::from(area.height);
    let source_lines = chain.lineage.sources.len().max(1) + BORDER_LINES;
    let row_lines = chain.rows.len().max(1) + chain.lineage.rounds.len() + BORDER_LINES;
    let spare_lines = height.saturating_sub(source_lines + row_lines);
    let has_figure = spare_lines >= FIGURE_LINES;
    let [figure_area, area] = top(area, if has_figure { spare_lines } else { 0 });

    let source_lines = source_lines.min(height.saturating_sub(row_lines).max(height / 3));
    let [mut sources_area, mut rows_area] = top(area, source_lines);
    if chain.is_backward {
        [rows_area, sources_area] = bottom(area, source_lines);
    }
    let mut title = explain::path_title(scene.trace, in_round);
    if has_figure {
        title = "Through the rounds".into();
    }
    let mut panes = vec![rows(scene, chain, title, rows_area), sources(scene, chain, sources_area)];
    if let Some(PathList::Sources) = chain.lists().first() {
        panes.reverse();
    }
    if has_figure {
        panes.push(path::pane(scene, in_round, figure_area));
    }
    panes
}

pub fn sentence(chain: &ChainPath) -> Sentence {
    let keys = "Enter goes to the step of the selected line. ↑↓ and Tab select another.";
    if !chain.lineage.is_cut_short {
        return Sentence::plain(keys);
    }
    Sentence::plain(format!(
        "This path is cut short: at most {} rows and lines of each round are listed. mrlens trace \
         --row lists all sources of a row. {keys}",
        thousands(ChainPath::MOST_IN_A_ROUND)
    ))
}

fn sources<'a>(scene: Scene<'a>, chain: &'a ChainPath, area: Rect) -> Pane<'a> {
    let sources = &chain.lineage.sources;
    if sources.is_empty() {
        return Pane::text(area, "Your input", "No line of your input went into this.");
    }
    let names = widest(sources.iter().take(200).map(|source| &source.location), 0, WIDEST_NAME);
    let row = move |n: usize, _| {
        let source = &sources[n];
        let record = scene.explorer.traces[source.round].input_record(source.record);
        let name = styled(format!("{}  ", pad(&source.location, names)), theme::STRONG);
        Row::new([vec![name], tabbed(record.text)].concat())
    };
    Pane::list(area, format!("Your input · {}", count(sources.len(), "line")), sources.len(), row)
        .around(chain.likeliest_source)
        .note(if chain.lineage.is_cut_short { "cut short" } else { "" })
        .wrapping()
        .subjects(move |n| Some(Subject::InputRecord(sources[n].record)))
}

fn rows<'a>(scene: Scene<'a>, chain: &'a ChainPath, title: String, area: Rect) -> Pane<'a> {
    if chain.rows.is_empty() {
        return Pane::text(area, title, "It went into no row of this round's output.");
    }
    let traces = &scene.explorer.traces;
    let name_of = move |&RowOfRound { round, row }: &RowOfRound| {
        explain::part_file_name(&traces[round], round, traces.len(), row.part)
    };
    let ends = [chain.rows[0], chain.rows[chain.rows.len() - 1]];
    let names = widest(ends.iter().map(name_of), 0, WIDEST_NAME);
    let row = move |n: usize, _| {
        let entry = chain.rows[n];
        let name = plain(format!("{}  ", pad(&name_of(&entry), names)));
        let text = plain(traces[entry.round].row_as_line(entry.row));
        let starts_round = n == 0 || chain.rows[n - 1].round != entry.round;
        let is_followed = entry.round == chain.lineage.round
            && chain.lineage.subject == Subject::OutputRow(entry.row);
        Row::new(vec![name, text])
            .under(starts_round.then(|| heading(scene, chain, entry.round)))
            .followed(is_followed)
    };
    let reached = chain.rows.iter().map(|entry| entry.round + 1).max().unwrap_or(0);
    let mut note = String::new();
    if reached < traces.len() && !chain.lineage.is_cut_short {
        note = format!("it goes into no row after round {reached}");
    }
    Pane::list(area, title, chain.rows.len(), row)
        .note(note)
        .subjects(move |n| Some(Subject::OutputRow(chain.rows[n].row)))
}

/// `Round 2 · count.py · 3 rows`.
fn heading(scene: Scene, chain: &ChainPath, round: usize) -> Spans {
    let traces = &scene.explorer.traces;
    let mut facts =
        vec![clip(&super::rounds::job_name(scene.explorer, &traces[round]), WIDEST_NAME)];
    if round + 1 == traces.len() && traces[round].failure().is_none() {
        facts.push("the final output".into());
    }
    if let Some(found) = chain.lineage.rounds.iter().find(|found| found.round == round) {
        if found.rows.len() > 1 {
            facts.push(count(found.rows.len(), "row"));
        }
        facts.extend(explain::lineage_caveat(found).map(String::from));
    }
    let facts = format!(" · {}", facts.join(" · "));
    vec![styled(format!("Round {}", round + 1), theme::ACCENT), styled(facts, theme::STRONG)]
}
