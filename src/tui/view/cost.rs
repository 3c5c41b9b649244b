//! What the job cost, in its last step. In a chain, the rounds so far are added up beside it.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::Scene;
use super::pane::Pane;
use super::spans::{plain, styled, widest};
use crate::explain::Cost;
use crate::text::{count, pad, thousands};
use crate::tui::theme;

const MEASURES: [&str; 4] =
    ["Pairs shuffled", "Bytes shuffled", "Replication rate", "Largest group"];

/// The measures and the border and, after the first round, a line of headings.
pub fn height(scene: Scene) -> usize {
    MEASURES.len() + 2 + usize::from(scene.explorer.round > 0)
}

pub fn pane(scene: Scene, area: Rect) -> Pane {
    let trace = scene.trace;
    let round = scene.explorer.round;
    let cost = Cost::of([trace]);
    let mut columns = vec![figures(if round > 0 { "this round" } else { "" }, &cost)];
    if round > 0 {
        let total = Cost::of(scene.explorer.traces[..=round].iter().map(Arc::as_ref));
        columns.push(figures(&format!("rounds 1-{}", round + 1), &total));
    }
    let largest = trace.largest_group.map(|at| trace.name_group(&trace.group_at(at)));
    let record = if cost.data_records == cost.records { "input record" } else { "data record" };
    let values = if cost.largest_group == 1 { "value" } else { "values" };
    let meanings = [
        "sent from mappers to reducers".into(),
        "in their keys and values".into(),
        format!("{} ÷ {}", count(cost.pairs_emitted, "pair"), count(cost.data_records, record)),
        largest.map_or(String::new(), |name| format!("{values} for {name}")),
    ];
    let mut lines = Vec::new();
    for line in usize::from(round == 0)..=MEASURES.len() {
        let measure = line.checked_sub(1);
        let mut spans = vec![plain(pad(measure.map_or("", |n| MEASURES[n]), 16))];
        for column in &columns {
            let digits = widest(column, 0, 30) + 2;
            spans.push(styled(format!("{:>digits$}", column[line]), theme::STRONG));
        }
        spans.extend(measure.map(|n| plain(format!("   {}", meanings[n]))));
        lines.push(spans);
    }
    Pane::lines(area, "What the job cost", lines).wrapping()
}

/// A heading, and then the figure for each of the measures.
fn figures(heading: &str, cost: &Cost) -> [String; 5] {
    [
        heading.into(),
        thousands(cost.pairs_shuffled),
        thousands(cost.bytes_shuffled),
        cost.replication_rate().map_or("none".into(), |rate| rate.to_string()),
        thousands(cost.largest_group),
    ]
}
