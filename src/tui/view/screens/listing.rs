//! The job's whole code.

use ratatui::layout::{Constraint, Layout, Rect};

use super::ScreenSpec;
use crate::engine::Language;
use crate::text::width;
use crate::tui::view::code::{highlight, highlight_pseudocode};
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::Spans;
use crate::tui::view::{Scene, Sentence};

pub const SPEC: ScreenSpec = ScreenSpec {
    panes,
    sentence: |_| Sentence::plain("This is the whole job. Press → to go on with its steps."),
    favourites: |_| &[],
};

fn panes(scene: Scene, area: Rect) -> Vec<Pane> {
    let job = &scene.explorer.scenario.jobs[scene.explorer.job()];
    let Some(source) = &scene.trace.info().source else {
        return vec![Pane::text(area, job.name(), "This job has no code to show.")];
    };
    let title = match source.language {
        Language::Pseudocode => format!("{}, in pseudocode", job.name()),
        Language::Python | Language::Java => job.name().into(),
    };
    let height = Pane::inner_height(area);
    let mut lines: Vec<&str> =
        source.files[0].text.trim_end().lines().skip_while(|line| line.is_empty()).collect();
    if lines.len() > height {
        lines.dedup_by(|one, other| one.is_empty() && other.is_empty());
    }
    if lines.len() > height {
        lines.retain(|line| !line.trim().is_empty());
    }
    let is_docstring = |line: &&str| line.starts_with("\"\"\"") && line[3..].ends_with("\"\"\"");
    if lines.len() == height + 1 && lines.first().is_some_and(is_docstring) {
        lines.remove(0);
    }
    // Code that is too tall goes on in a second column, where there is room for one.
    let widest = lines.iter().map(|line| width(line)).max().unwrap_or(0);
    let has_room_beside = 2 * (widest + 4) <= usize::from(area.width);
    let mut lines = coloured(&lines, source.language);
    if lines.len() > height && has_room_beside {
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let rest = lines.split_off(height);
        return vec![Pane::lines(left, title, lines), Pane::lines(right, "continued", rest)];
    }
    vec![Pane::lines(area, title, lines)]
}

pub fn coloured(lines: &[&str], language: Language) -> Vec<Spans> {
    let mut in_docstring = false;
    let mut coloured = Vec::new();
    for line in lines {
        let line = line.replace('\t', "    ");
        coloured.push(match language {
            Language::Pseudocode => highlight_pseudocode(&line),
            Language::Python | Language::Java => highlight(&line, in_docstring),
        });
        in_docstring ^= line.matches("\"\"\"").count() % 2 == 1;
    }
    coloured
}
