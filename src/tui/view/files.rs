//! The files that a task left in its working folder, under its last step.

use ratatui::layout::Rect;

use super::pane::{Pane, Row};
use super::spans::{plain, styled, widest};
use super::{Scene, bottom};
use crate::text::{pad, preview, size};
use crate::tui::theme;

/// The pane, if the task left any files, and the area above it.
pub fn below(scene: Scene, area: Rect) -> (Rect, Option<Pane>) {
    let files = scene.trace.task_files(scene.step);
    if files.is_empty() {
        return (area, None);
    }
    let [rest, area] = bottom(area, files.len().min(usize::from(area.height) / 6) + 2);
    let name_width =
        widest(files.iter().take(100).map(|file| file.name.to_string_lossy()), 0, 30) + 2;
    let row = move |n: usize, _| {
        let file = &files[n];
        let lines: Vec<String> =
            preview(&file.start).lines().map(|line| line.replace('\t', " ")).collect();
        Row::new(vec![
            styled(pad(&file.name.to_string_lossy(), name_width), theme::STRONG),
            plain(format!("{:>9}  {}", size(file.bytes), lines.join(" ⏎ "))),
        ])
    };
    let pane = Pane::list(area, "Files that this task made or changed", files.len(), row);
    (rest, Some(pane.without_gutter()))
}
