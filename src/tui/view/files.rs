//! Files besides the input and the output: those that tasks are given, and those that they leave.

use ratatui::layout::Rect;

use super::groups::hanging;
use super::pane::{Pane, Row};
use super::spans::{Spans, plain, span_width, styled, widest};
use super::wrapping::wrap_spans;
use super::{Scene, bottom};
use crate::text::{pad, preview, size};
use crate::tui::theme;

struct ListedFile<'a> {
    name: String,
    /// `None` for a folder or a pipe.
    bytes: Option<u64>,
    start: &'a [u8],
}

/// The files that a task left in its working folder, if this is its last step, and the area above.
pub fn left_by_task(scene: Scene, area: Rect) -> (Rect, Option<Pane>) {
    let files = scene.trace.task_files(scene.step).iter().map(|file| ListedFile {
        name: file.name.to_string_lossy().into(),
        bytes: Some(file.bytes),
        start: &file.start,
    });
    below(area, "Files that this task made or changed", files.collect())
}

/// The job's side files, if it has any, and the area above.
pub fn side_files(scene: Scene, area: Rect) -> (Rect, Option<Pane>) {
    let files = scene.trace.info().side_files.iter().map(|file| ListedFile {
        name: file.name.clone(),
        bytes: file.bytes,
        start: &file.start,
    });
    below(area, "Side files: every task gets a whole copy", files.collect())
}

fn below<'a>(area: Rect, title: &str, files: Vec<ListedFile<'a>>) -> (Rect, Option<Pane<'a>>) {
    if files.is_empty() {
        return (area, None);
    }
    let most_rows = (usize::from(area.height) / 5).max(1);
    let lines_each = (most_rows / files.len()).max(1);
    let name_width = widest(files.iter().take(100).map(|file| &file.name), 0, 30) + 2;
    let lines_of =
        move |file: &ListedFile| file.lines(name_width, Pane::inner_width(area), lines_each);
    let rows: usize = files.iter().take(most_rows).map(|file| lines_of(file).len()).sum();
    let [rest, area] = bottom(area, rows.min(most_rows) + 2);
    let pane = Pane::list(area, title, files.len(), move |n, _| Row::tall(lines_of(&files[n])));
    (rest, Some(pane.without_gutter()))
}

impl ListedFile<'_> {
    fn lines(&self, name_width: usize, columns: usize, most_lines: usize) -> Vec<Spans> {
        let lead = vec![
            styled(pad(&self.name, name_width), theme::STRONG),
            plain(format!("{:>9}  ", self.bytes.map(size).unwrap_or_default())),
        ];
        let mut text = Vec::new();
        for line in preview(self.start).lines() {
            if !text.is_empty() {
                text.push(styled(" ⏎ ", theme::FAINT));
            }
            text.push(plain(line.replace('\t', " ")));
        }
        let room = columns.saturating_sub(span_width(&lead));
        hanging(lead, wrap_spans(text, room, most_lines))
    }
}
