//! The picker: jobs and lessons, a job's datasets, and a preview.

use ratatui::layout::{Constraint, Layout, Rect};

use super::pane::{Pane, Row};
use super::spans::{plain, styled, tabbed};
use super::{left, top};
use crate::jobs::JobSpec;
use crate::scenario::samples::{self, Dataset};
use crate::text::{count, pad};
use crate::tui::modes::{Entry, Picker, Source};
use crate::tui::theme;

pub fn panes(picker: &Picker, area: Rect) -> Vec<Pane<'_>> {
    let [entries, rest] = left(area, 24);
    let section = |entry: &Entry| match entry {
        Entry::Job(job) if JobSpec::builtin(&job.name).is_some() => "Classic jobs",
        Entry::Job(_) | Entry::File => "Jobs in Python",
        Entry::Lesson(_) => "Lessons",
    };
    let row = move |n: usize, _| {
        let name = match &picker.entries[n] {
            Entry::Job(job) => &job.name,
            Entry::File => "Open a file…",
            Entry::Lesson(lesson) => &lesson.name,
        };
        let starts_section =
            n == 0 || section(&picker.entries[n - 1]) != section(&picker.entries[n]);
        Row::new(vec![plain(name)])
            .under(starts_section.then(|| vec![styled(section(&picker.entries[n]), theme::ACCENT)]))
    };
    let entries = Pane::list(entries, "1 Job", picker.entries.len(), row)
        .current(Some(picker.entry))
        .chosen(picker.source.is_none().then_some(picker.entry));
    let details = match &picker.entries[picker.entry] {
        Entry::Job(_) => datasets(picker, rest),
        Entry::File => vec![Pane::text(
            rest,
            "Your own file",
            "Press Enter and type a path:\n\n  a .py file with mapper(offset, line) and reducer(key, values),\n  a .json file that s saved, or a lesson of your own.",
        )],
        Entry::Lesson(bundled) => {
            let stops = &bundled.lesson.stops;
            vec![Pane::text(
                rest,
                &bundled.lesson.title,
                &format!(
                    "{}\n\n{}. Two keys present it: → and ←, or a clicker's.",
                    stops[0].caption,
                    count(stops.len(), "stop")
                ),
            )]
        }
    };
    [entries].into_iter().chain(details).collect()
}

fn datasets(picker: &Picker, area: Rect) -> Vec<Pane<'_>> {
    let sources = picker.sources();
    let [list, preview] = top(area, 8);
    let mut panes = match sources[picker.source.unwrap_or(0)] {
        Source::Sample(dataset) => files(dataset, preview),
        Source::Path => vec![Pane::text(
            preview,
            "Preview",
            "Press Enter and type the path of a file or folder. It is only read, never changed.",
        )],
        Source::Empty => {
            vec![Pane::text(preview, "Preview", "Press Enter to type or paste your own input.")]
        }
    };
    let len = sources.len();
    let row = move |n: usize, _| match sources[n] {
        Source::Sample(dataset) => {
            Row::new(vec![styled(pad(&dataset.name, 13), theme::STRONG), plain(&dataset.about)])
        }
        Source::Path => Row::new(vec![plain("Type a path…")]),
        Source::Empty => Row::new(vec![plain("Start from an empty input")]),
    };
    panes.push(Pane::list(list, "2 Dataset", len, row).chosen(picker.source));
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
        &picker.entries[picker.entry],
        picker.source.and_then(|source| picker.sources().get(source).copied()),
    ) {
        (Entry::Job(job), Some(Source::Sample(dataset))) => {
            format!("{} {}", job.teaches, dataset.about)
        }
        (Entry::Job(job), _) => job.teaches.clone(),
        (Entry::File, _) => "Step through a job of your own, or reopen what you saved.".into(),
        (Entry::Lesson(_), _) => {
            "A guided tour of about five minutes. Press Enter to start it.".into()
        }
    }
}
