//! The check's findings, and the evidence for the selected one.

use ratatui::layout::Rect;

use crate::text::clip;
use crate::tui::modes::Findings;
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, span_width, styled, wrap_spans};
use crate::tui::view::top;

pub fn panes(mode: &Findings, area: Rect) -> Vec<Pane<'_>> {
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
    let title = move |n: usize, columns| {
        let spans = [
            styled(format!("✗ {}: ", findings[n].cause.name()), theme::ERROR),
            plain(clip(&findings[n].summary, 2 * columns)),
        ];
        wrap_spans(&spans, columns, 2)
    };
    let height: usize = (0..findings.len()).map(|n| title(n, Pane::inner_width(area)).len()).sum();
    let [list, rest] = top(area, (height + 2).min(usize::from(area.height) / 2));
    let row = move |n: usize, columns| Row::tall(title(n, columns));
    let under_reason = |evidence: Vec<String>| {
        let mut lines: Vec<Spans> = Pane::wrapped(rest, &finding.reason);
        lines.push(Vec::new());
        lines.extend(evidence.into_iter().map(|line| vec![plain(line)]));
        if lines.len() > Pane::inner_height(rest) {
            lines.retain(|line| span_width(line) > 0);
        }
        lines
    };
    let mut lines = under_reason(finding.evidence(Pane::inner_width(rest)));
    if lines.len() > Pane::inner_height(rest) {
        lines = under_reason(finding.evidence_with_outputs_first(Pane::inner_width(rest)));
    }
    vec![
        Pane::list(list, "Findings", findings.len(), row).chosen(Some(mode.selected)),
        Pane::lines(rest, "Evidence", lines),
    ]
}
