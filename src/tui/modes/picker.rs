//! The first screen: a lesson, or a job and then a dataset.

use std::path::PathBuf;

use super::prompt::{is_json, typed_path};
use super::{Prompt, Purpose, Request, moved};
use crate::input::Input;
use crate::jobs::{JobSpec, Script};
use crate::lesson;
use crate::scenario::samples::{self, BundledJob, Dataset};
use crate::scenario::{Machine, Saved, Scenario};
use crate::tui::keys::{DialogAction, Movement};
use crate::tui::opening::Opened;

pub struct Picker {
    /// The lessons, and then the jobs.
    pub items: Vec<PickerItem>,
    pub item: usize,
    /// The selected one of `data_choices`, once the arrows have moved on to those.
    pub data_choice: Option<usize>,
}

pub enum PickerItem {
    Job(&'static BundledJob),
    /// A user's own job, a saved run or a lesson, by its path.
    File,
    Lesson(Box<lesson::BundledLesson>),
}

/// Where a job's input comes from.
#[derive(Clone, Copy)]
pub enum DataChoice {
    Sample(&'static Dataset),
    Path,
    Empty,
}

impl Picker {
    pub fn new() -> Self {
        let mut items = Vec::new();
        for lesson in lesson::bundled().unwrap_or_default() {
            items.push(PickerItem::Lesson(Box::new(lesson)));
        }
        items.extend(samples::catalog().iter().filter(|job| !job.broken).map(PickerItem::Job));
        items.push(PickerItem::File);
        Self { items, item: 0, data_choice: None }
    }

    pub fn lesson_count(&self) -> usize {
        self.items.partition_point(|item| matches!(item, PickerItem::Lesson(_)))
    }

    pub fn selected(&self) -> &PickerItem {
        &self.items[self.item]
    }

    pub fn data_choices(&self) -> Vec<DataChoice> {
        let PickerItem::Job(job) = self.selected() else { return Vec::new() };
        let samples = job.datasets.iter().map(DataChoice::Sample);
        samples.chain([DataChoice::Path, DataChoice::Empty]).collect()
    }

    pub fn handle(&mut self, action: DialogAction, machine: &Machine) -> Option<Request> {
        let can_enter_datasets =
            matches!(self.selected(), PickerItem::Job(_)) && self.data_choice.is_none();
        match action {
            DialogAction::Enter | DialogAction::Move(Movement::Switch(1)) if can_enter_datasets => {
                self.data_choice = Some(0);
            }
            DialogAction::Move(Movement::Switch(1)) if self.item < self.lesson_count() => {
                self.item = self.lesson_count();
            }
            DialogAction::Move(Movement::Switch(-1)) if self.data_choice.is_none() => self.item = 0,
            DialogAction::Back | DialogAction::Move(Movement::Switch(-1)) => {
                self.data_choice = None
            }
            DialogAction::Enter => return Some(self.open_selected(machine.clone())),
            DialogAction::Move(movement) => match self.data_choice {
                Some(row) => {
                    self.data_choice = Some(moved(row, self.data_choices().len(), movement))
                }
                None => self.item = moved(self.item, self.items.len(), movement),
            },
            _ => {}
        }
        None
    }

    fn open_selected(&self, machine: Machine) -> Request {
        match self.selected() {
            PickerItem::Job(job) => {
                open_job(job, self.data_choices()[self.data_choice.unwrap_or(0)], machine)
            }
            PickerItem::File => {
                let label = "Path of a .py or .java job, or of a saved .json run or lesson";
                Request::prompt(Prompt::new(label, Purpose::FileToOpen))
            }
            PickerItem::Lesson(lesson) => {
                let saved = lesson.saved.clone();
                Request::Open(Box::new(move |run_handle| {
                    Opened::bundled(&saved, &machine, run_handle)
                }))
            }
        }
    }
}

fn open_job(job: &'static BundledJob, data: DataChoice, machine: Machine) -> Request {
    match data {
        DataChoice::Sample(dataset) => Request::Open(Box::new(move |_| {
            Ok(Opened::new(Scenario { machine, ..job.scenario(dataset) }))
        })),
        DataChoice::Path => InputPaths::new(job.spec()).ask_or_open(machine),
        DataChoice::Empty => {
            let spec = job.spec();
            let empty_files = spec.input_names().iter().map(|name| (format!("{name}.txt"), ""));
            let input = Input::from_texts(empty_files);
            let mut scenario = Scenario::new(spec, input).with_demo_defaults();
            scenario.machine = machine;
            scenario.side_files = job.scenario(&job.datasets[0]).side_files;
            Request::BeginInEditor(Box::new(Opened::new(scenario)))
        }
    }
}

pub fn open_typed_file(typed: &str, machine: Machine) -> Request {
    let path = typed_path(typed);
    if is_json(&path) {
        return Request::Open(Box::new(move |run_handle| {
            Opened::saved(&Saved::read(&path)?, Some(path), &machine, run_handle)
        }));
    }
    let job = JobSpec::read(&path).and_then(|job| match job {
        Some(job) => Ok(job),
        None => Script::read(path).map(JobSpec::of_script),
    });
    match job {
        Ok(job) => InputPaths::new(job).ask_or_open(machine),
        Err(error) => Request::problem(error),
    }
}

/// A job, and the paths of its inputs as far as they have been typed.
pub struct InputPaths {
    job: JobSpec,
    paths: Vec<PathBuf>,
}

impl InputPaths {
    fn new(job: JobSpec) -> Self {
        Self { job, paths: Vec::new() }
    }

    pub fn add(mut self, typed: &str, machine: Machine) -> Request {
        let path = typed_path(typed);
        if path.exists() {
            self.paths.push(path);
            return self.ask_or_open(machine);
        }
        let label = format!("There is no {}. {}", path.display(), self.label().unwrap_or_default());
        Request::prompt(Prompt::new(label, Purpose::InputPath(self)).starting_with(typed))
    }

    /// The prompt's label for the next input, if one is still lacking.
    fn label(&self) -> Option<String> {
        let name = self.job.input_names().get(self.paths.len())?;
        Some(format!("Path of the {name} file or folder"))
    }

    fn ask_or_open(self, machine: Machine) -> Request {
        if let Some(label) = self.label() {
            return Request::prompt(Prompt::new(label, Purpose::InputPath(self)));
        }
        let mut scenario = Scenario { machine, ..Scenario::new(self.job, Input::default()) };
        Request::Open(Box::new(move |run_handle| {
            let input = scenario.load(&self.paths, run_handle)?;
            scenario.set_input(input);
            Ok(Opened::new(scenario.with_demo_defaults()))
        }))
    }
}
