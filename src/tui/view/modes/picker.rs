//! The picker: lessons and jobs, a job's datasets, and a preview.

use std::ops::Range;

use ratatui::layout::{Constraint, Layout, Rect};

use crate::lesson::{BundledLesson, figures};
use crate::scenario::samples::{self, Dataset};
use crate::text::{count, pad};
use crate::tui::modes::{DataChoice, Picker, PickerItem};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{Spans, plain, styled, tabbed, wrap};
use crate::tui::view::{left, top};

/// The rows that the list without the selection keeps, with its border.
const LEAST_ROWS: usize = 5;

pub fn panes(picker: &Picker, area: Rect) -> Vec<Pane<'_>> {
    let [lists, rest] = left(area, 26);
    let lessons = 0..picker.lesson_count();
    let jobs = lessons.end..picker.items.len();
    let height = usize::from(area.height);
    let room_for_lessons = if lessons.contains(&picker.item) {
        height.saturating_sub(LEAST_ROWS)
    } else {
        height.saturating_sub(jobs.len() + 2).max(LEAST_ROWS)
    };
    let [above, below] = top(lists, room_for_lessons.min(lessons.len() + 2));
    let mut panes =
        vec![list(picker, above, "Lessons", lessons), list(picker, below, "Jobs to explore", jobs)];
    match picker.selected() {
        PickerItem::Lesson(bundled) => panes.push(about_lesson(bundled, rest)),
        PickerItem::Job(_) => panes.extend(datasets(picker, rest)),
        PickerItem::File => panes.push(Pane::text(
            rest,
            "Your own file",
            "Press Enter, and type the path of one of these:\n\n\
             • a job in Python (.py)\n\
             • a job in Java (.java, .jar or a folder)\n\
             • a run that you saved with s (.json)\n\
             • a lesson of your own (.json)",
        )),
    }
    panes
}

fn list<'a>(picker: &'a Picker, area: Rect, title: &str, items: Range<usize>) -> Pane<'a> {
    let first = items.start;
    let row = move |n: usize, _| {
        let name = match &picker.items[first + n] {
            PickerItem::Lesson(lesson) => format!("{:>2} {}", n + 1, lesson.name),
            PickerItem::Job(job) => job.name.clone(),
            PickerItem::File => "Open a file…".into(),
        };
        Row::new(vec![plain(name)])
    };
    let current = if items.contains(&picker.item) { Some(picker.item - first) } else { None };
    let chosen = if picker.data_choice.is_none() { current } else { None };
    Pane::list(area, title, items.len(), row).current(current).chosen(chosen).tinted(theme::ACCENT)
}

fn about_lesson<'a>(bundled: &BundledLesson, area: Rect) -> Pane<'a> {
    let lesson = &bundled.lesson;
    let title = wrap(&lesson.title, Pane::inner_width(area));
    let mut lines: Vec<Spans> =
        title.into_iter().map(|line| vec![styled(line, theme::STRONG)]).collect();
    let questions = lesson.stops.iter().filter(|stop| stop.asks()).count();
    let mut text = format!(
        "\n{}, with {}.\n\n",
        count(lesson.stops.len(), "stop"),
        count(questions, "question")
    );
    // Nothing has run yet, so a caption with figures cannot be shown.
    let opening = &lesson.stops[0].caption;
    if figures::names_in(opening).is_empty() {
        text += opening;
    }
    lines.extend(Pane::wrapped(area, &text));
    Pane::lines(area, "Lesson", lines)
}

fn datasets(picker: &Picker, area: Rect) -> Vec<Pane<'_>> {
    let data_choices = picker.data_choices();
    let [list, preview] = top(area, 8);
    let mut panes = match data_choices[picker.data_choice.unwrap_or(0)] {
        DataChoice::Sample(dataset) => files(dataset, preview),
        DataChoice::Path => vec![Pane::text(
            preview,
            "Preview",
            "Press Enter and type the path of a file or folder. It is only read, never changed.",
        )],
        DataChoice::Empty => {
            vec![Pane::text(preview, "Preview", "Press Enter to type or paste your own input.")]
        }
    };
    let len = data_choices.len();
    let row = move |n: usize, _| match data_choices[n] {
        DataChoice::Sample(dataset) => {
            Row::new(vec![styled(pad(&dataset.name, 13), theme::STRONG), plain(&dataset.about)])
        }
        DataChoice::Path => Row::new(vec![plain("Type a path…")]),
        DataChoice::Empty => Row::new(vec![plain("Start from an empty input")]),
    };
    panes.push(Pane::list(list, "Its input", len, row).chosen(picker.data_choice));
    panes
}

fn files<'a>(dataset: &Dataset, area: Rect) -> Vec<Pane<'a>> {
    let names: Vec<&String> = dataset.files.iter().chain(&dataset.side_files).collect();
    let width = |name: &&String| {
        Constraint::Fill(
            samples::data(name).lines().map(crate::text::width).max().unwrap_or(0).max(name.len())
                as u16
                + 4,
        )
    };
    let areas = Layout::horizontal(names.iter().map(width)).split(area);
    let file = |(name, &area): (&&String, &Rect)| {
        Pane::lines(
            area,
            *name,
            samples::data(name).lines().map(|line| tabbed(line.as_bytes())).collect(),
        )
    };
    names.iter().zip(areas.iter()).map(file).collect()
}

pub fn sentence(picker: &Picker) -> String {
    match (
        &picker.items[picker.item],
        picker.data_choice.and_then(|data_choice| picker.data_choices().get(data_choice).copied()),
    ) {
        (PickerItem::Job(job), Some(DataChoice::Sample(dataset))) => {
            format!("{} {}", job.teaches, dataset.about)
        }
        (PickerItem::Job(job), _) => job.teaches.clone(),
        (PickerItem::File, _) => "Step through a job of your own, or reopen what you saved.".into(),
        (PickerItem::Lesson(_), _) => {
            "A lesson leads you through a job, and asks questions on the way. Press Enter to start it, or Tab to explore a job on your own.".into()
        }
    }
}
