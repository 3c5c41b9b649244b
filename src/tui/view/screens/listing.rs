//! The job's whole code.

use ratatui::layout::{Constraint, Layout, Rect};

use super::ScreenSpec;
use crate::engine::{Language, SourceFile};
use crate::tui::theme;
use crate::tui::view::code::Lexer;
use crate::tui::view::pane::Pane;
use crate::tui::view::spans::{Spans, span_width, styled};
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
    let mut lines = Vec::new();
    for file in &source.files {
        if source.files.len() > 1 {
            lines.push(vec![styled(format!("── {} ──", file.name), theme::STRONG)]);
        }
        let mut lexer = Lexer::new(source.language);
        let kept = lines_worth_their_room(file, height / source.files.len());
        lines.extend(kept.iter().map(|line| lexer.colour(&line.replace('\t', "    "))));
    }
    // Code that is too tall goes on in a second column, where there is room for one.
    let widest = lines.iter().map(|line: &Spans| span_width(line)).max().unwrap_or(0);
    let has_room_beside = 2 * (widest + 4) <= usize::from(area.width);
    if lines.len() > height && has_room_beside {
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
        let rest = lines.split_off(height);
        return vec![Pane::lines(left, title, lines), Pane::lines(right, "continued", rest)];
    }
    vec![Pane::lines(area, title, lines)]
}

/// A file's lines. Where it is taller than `height`, those that say least are left out.
fn lines_worth_their_room(file: &SourceFile, height: usize) -> Vec<&str> {
    let mut lines: Vec<&str> = file.text.trim_end().lines().collect();
    if lines.len() > height && Language::of_file(&file.name) == Language::Java {
        lines.retain(|line| !line.starts_with("import "));
    }
    lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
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
    lines
}
