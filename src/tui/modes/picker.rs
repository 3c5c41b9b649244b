//! The first screen: a job and then a dataset, or a lesson.

use std::path::PathBuf;

use super::{Prompt, moved, typed_path};
use crate::input::Input;
use crate::jobs::{JobSpec, Script};
use crate::lesson;
use crate::scenario::samples::{self, Bundled, Dataset};
use crate::scenario::{Saved, Scenario};
use crate::tui::keys::Action;
use crate::tui::{App, Opened, Opener};

pub struct Picker {
    pub entries: Vec<Entry>,
    pub entry: usize,
    /// The chosen dataset, once the arrows have moved on to those.
    pub source: Option<usize>,
}

pub enum Entry {
    Job(&'static Bundled),
    /// A Python job, a saved run or a lesson, by its path.
    File,
    Lesson(Box<lesson::Bundled>),
}

#[derive(Clone, Copy)]
pub enum Source {
    Sample(&'static Dataset),
    Path,
    Empty,
}

impl Picker {
    pub fn new() -> Self {
        let jobs = samples::catalog().iter().filter(|job| !job.broken).map(Entry::Job);
        let lessons =
            lesson::bundled().into_iter().flatten().map(|lesson| Entry::Lesson(Box::new(lesson)));
        Self { entries: jobs.chain([Entry::File]).chain(lessons).collect(), entry: 0, source: None }
    }

    pub fn sources(&self) -> Vec<Source> {
        let Entry::Job(job) = self.entries[self.entry] else { return Vec::new() };
        job.datasets.iter().map(Source::Sample).chain([Source::Path, Source::Empty]).collect()
    }
}

/// What each of a job's inputs is called.
fn inputs_of(job: &JobSpec) -> &'static [&'static str] {
    if job.name().trim_end_matches(".py") == "join" { &["left", "right"] } else { &["input"] }
}

impl App {
    pub(in crate::tui) fn pick(&mut self, action: Action) {
        let sources = self.picker.sources();
        let picker = &mut self.picker;
        let machine = self.machine.clone();
        match (action, &picker.entries[picker.entry], picker.source) {
            (Action::Enter | Action::Switch(1), Entry::Job(_), None) => picker.source = Some(0),
            (Action::Back | Action::Switch(-1), ..) => picker.source = None,
            (Action::Enter, &Entry::Job(job), Some(source)) => match sources[source] {
                Source::Sample(dataset) => self.open_picked(Box::new(move |_| {
                    Ok(Opened::new(Scenario { machine, ..job.scenario(dataset) }))
                })),
                Source::Path => self.ask_for_paths(job.spec(), Vec::new()),
                Source::Empty => {
                    let input = Input::from_texts(
                        inputs_of(&job.spec()).iter().map(|name| (format!("{name}.txt"), "")),
                    );
                    let side_files = job.scenario(&job.datasets[0]).side_files;
                    self.begin(Opened::new(Scenario {
                        machine,
                        side_files,
                        ..Scenario::new(job.spec(), input).with_demo_defaults()
                    }));
                    self.edit_input();
                }
            },
            (Action::Enter, Entry::File, _) => self.prompt(Prompt::new(
                "Path of a .py job, or of a saved .json run or lesson",
                "",
                Self::open_file,
            )),
            (Action::Enter, Entry::Lesson(lesson), _) => {
                let saved = lesson.saved.clone();
                self.open_picked(Box::new(move |run_handle| {
                    Opened::bundled(&saved, &machine, run_handle)
                }));
            }
            (_, _, Some(source)) => {
                picker.source = Some(moved(source, sources.len(), Some(action)))
            }
            (_, _, None) => picker.entry = moved(picker.entry, picker.entries.len(), Some(action)),
        }
    }

    fn open_picked(&mut self, opener: Opener) {
        self.open(opener, |app, error| app.problem(error));
    }

    fn open_file(&mut self, text: String) {
        let path = typed_path(&text);
        let machine = self.machine.clone();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            return self.open_picked(Box::new(move |run_handle| {
                Opened::saved(&Saved::read(&path)?, Some(path), &machine, run_handle)
            }));
        }
        match Script::read(path) {
            Ok(script) => self.ask_for_paths(JobSpec::Python(script), Vec::new()),
            Err(error) => self.problem(error),
        }
    }

    /// Asks for each input that `paths` still lacks.
    fn ask_for_paths(&mut self, job: JobSpec, mut paths: Vec<PathBuf>) {
        let Some(role) = inputs_of(&job).get(paths.len()) else {
            let mut scenario =
                Scenario { machine: self.machine.clone(), ..Scenario::new(job, Input::default()) };
            return self.open_picked(Box::new(move |run_handle| {
                let input = scenario.load(&paths, run_handle)?;
                scenario.set_input(input);
                Ok(Opened::new(scenario.with_demo_defaults()))
            }));
        };
        let accept = move |app: &mut Self, text: String| match typed_path(&text) {
            path if path.exists() => {
                paths.push(path);
                app.ask_for_paths(job, paths);
            }
            path => {
                app.ask_for_paths(job, paths);
                if let Some(super::Mode::Prompt(prompt)) = app.modes.last_mut() {
                    prompt.label = format!("There is no {}. {}", path.display(), prompt.label);
                    prompt.text.insert_str(text);
                }
            }
        };
        self.prompt(Prompt::new(format!("Path of the {role} file or folder"), "", accept));
    }
}
