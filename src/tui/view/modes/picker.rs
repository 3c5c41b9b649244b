//! The picker: jobs and lessons, a job's datasets, and a preview.

use ratatui::layout::{Constraint, Layout, Rect};

use crate::scenario::samples::{self, Dataset};
use crate::text::{count, pad};
use crate::tui::modes::{DataChoice, Picker, PickerItem};
use crate::tui::theme;
use crate::tui::view::pane::{Pane, Row};
use crate::tui::view::spans::{plain, styled, tabbed};
use crate::tui::view::{left, top};

pub fn panes(picker: &Picker, area: Rect) -> Vec<Pane<'_>> {
    let [items, rest] = left(area, 24);
    let section = |item: &PickerItem| match item {
        PickerItem::Job(job) if job.is_classic() => "Classic jobs",
        PickerItem::Job(_) | PickerItem::File => "Jobs in Python",
        PickerItem::Lesson(_) => "Lessons",
    };
    let row = move |n: usize, _| {
        let name = match &picker.items[n] {
            PickerItem::Job(job) => &job.name,
            PickerItem::File => "Open a file…",
            PickerItem::Lesson(lesson) => &lesson.name,
        };
        let starts_section = n == 0 || section(&picker.items[n - 1]) != section(&picker.items[n]);
        Row::new(vec![plain(name)])
            .under(starts_section.then(|| vec![styled(section(&picker.items[n]), theme::ACCENT)]))
    };
    let items = Pane::list(items, "1 Job", picker.items.len(), row)
        .current(Some(picker.item))
        .chosen(picker.data_choice.is_none().then_some(picker.item));
    let details = match &picker.items[picker.item] {
        PickerItem::Job(_) => datasets(picker, rest),
        PickerItem::File => vec![Pane::text(
            rest,
            "Your own file",
            "Press Enter and type a path:\n\n  a .py file with mapper(offset, line) and reducer(key, values),\n  a .json file that s saved, or a lesson of your own.",
        )],
        PickerItem::Lesson(bundled) => {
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
    [items].into_iter().chain(details).collect()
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
    panes.push(Pane::list(list, "2 Dataset", len, row).chosen(picker.data_choice));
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
            "A guided tour of about five minutes. Press Enter to start it.".into()
        }
    }
}
