//! An open job: its run, and the user's position in it.
//!
//! [`Explorer::update`] applies an action to this state. It draws nothing, opens no dialog and
//! does no slow work: it returns an [`Effect`] for those.

mod chain_path;
mod edits;
mod effect;
mod lesson;
mod rerun;
mod rounds;
mod search;
mod selection;
mod settings;
mod simulation;
mod stepping;
mod task;
mod timeline;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use chain_path::{ChainPath, PathList, RowOfRound};
pub use edits::{ChangedJob, ChangedText, Edit, EditTarget, JobToEdit, ScriptId};
pub use effect::{Effect, InputCursor};
pub use lesson::OpenLesson;
pub use rerun::{AfterRun, RunKind};
pub use selection::{PaneMetrics, PaneRows};
pub use simulation::{Moment, Simulation};
pub use stepping::StepRef;
pub use task::TaskResult;

use super::keys::{Context, ExplorerAction};
use super::opening::{Opened, Position};
use super::screen::Screen;
use crate::explain;
use crate::input::Input;
use crate::scenario::{Options, Scenario};
use crate::text::list;
use crate::trace::{Anchor, Focus, Match, Trace};

/// The milliseconds between steps while playing, at each speed.
const PAUSES: [u64; 7] = [3000, 2000, 1200, 700, 350, 150, 40];
/// How often a job's files are looked at, to reload them when another editor saves one.
const WATCH_INTERVAL: Duration = Duration::from_millis(300);

pub struct Explorer {
    pub scenario: Scenario,
    /// One for each round. None while there is no run to show.
    pub traces: Vec<Arc<Trace>>,
    /// Why there is no run.
    pub stopped: Option<String>,
    /// Said above every step's sentence, until Esc.
    pub warning: Option<String>,
    pub round: usize,
    /// The whole of a position: every screen is drawn from the run and this number.
    pub step: usize,
    pub screen: Screen,
    /// The pane that the arrows move in, and the row chosen there.
    pub pane: usize,
    pub selection: Option<usize>,
    pub focus: Option<Focus>,
    /// In a chain, what the path screen shows of the focus.
    pub chain_path: Option<ChainPath>,
    /// Whether groups are shown as single pairs.
    pub pairs: bool,
    /// Whether the lab says which kind of skew it sees.
    pub shows_diagnosis: bool,
    pub playing: bool,
    pub predicting: bool,
    pub score: Score,
    pub lesson: Option<OpenLesson>,
    cluster: timeline::TimelineState,
    /// An index into `PAUSES`.
    speed: usize,
    query: Option<String>,
    last_match: Option<Match>,
    /// The options that `0` goes back to.
    first_options: Options,
    /// Boundaries that the user set, which stay among the partitioners to cycle through.
    kept_boundaries: Vec<String>,
    /// The whole input, while a finding is shown on a few lines of it.
    stashed_input: Option<Input>,
    /// Other settings, while their run is under way.
    trial: Option<Scenario>,
    /// Whether `traces` are of an earlier scenario, since the run of this one is under way.
    awaits_run: bool,
    /// The job to name and to edit while there is no run.
    job_shown_last: usize,
    /// Where to be once there is a run again.
    position_after_run: Position,
    run_facts: settings::RunFacts,
    edits: edits::Edits,
}

/// How the user has done in predict mode.
#[derive(Default)]
pub struct Score {
    pub right: usize,
    pub answered: usize,
}

impl Explorer {
    /// An explorer without a run yet, and the effect that starts its first.
    pub fn open(opened: Opened) -> (Self, Option<Effect>) {
        let Opened { scenario, position, lesson, file, changed_files, .. } = opened;
        let mut explorer = Self::new(scenario.clone(), file);
        if !changed_files.is_empty() {
            let verb = if changed_files.len() == 1 { "has" } else { "have" };
            let files = list(changed_files);
            explorer.warning =
                Some(format!("{files} {verb} changed since this run was saved. Esc hides this."));
        }
        let effect = match lesson {
            Some(lesson) => explorer.start_lesson(lesson),
            None => Some(explorer.rerun_with(scenario, position, AfterRun::Nothing)),
        };
        (explorer, effect)
    }

    fn new(scenario: Scenario, file: Option<PathBuf>) -> Self {
        Self {
            traces: Vec::new(),
            stopped: None,
            warning: None,
            round: 0,
            step: 0,
            screen: Screen::Step,
            pane: 0,
            selection: None,
            focus: None,
            chain_path: None,
            pairs: false,
            shows_diagnosis: false,
            playing: false,
            predicting: false,
            score: Score::default(),
            lesson: None,
            cluster: timeline::TimelineState::default(),
            speed: 2,
            query: None,
            last_match: None,
            first_options: scenario.options.clone(),
            kept_boundaries: scenario.options.boundaries.clone(),
            stashed_input: None,
            trial: None,
            awaits_run: false,
            job_shown_last: 0,
            position_after_run: Position::Anchor(Anchor::default()),
            run_facts: settings::RunFacts::default(),
            edits: edits::Edits::new(&scenario, file),
            scenario,
        }
    }

    pub fn update(&mut self, action: ExplorerAction, panes: PaneMetrics) -> Option<Effect> {
        use ExplorerAction::*;
        let keeps_playing = match action {
            ToggleScreen(screen) => screen.survives_step(),
            other => matches!(other, TogglePlaying | Speed(_) | TogglePairs),
        };
        self.playing &= keeps_playing;
        match action {
            Forward if self.is_in_lesson() => self.next_stop(),
            Backward if self.is_in_lesson() => self.earlier_stop(),
            ToggleLesson => self.toggle_lesson(),
            Back => self.back(),
            Close => Some(Effect::Close),
            Change(setting) => Some(self.change(setting)),
            ChangeMappers(by) => Some(self.change_mappers(by)),
            ResetSettings => Some(self.reset_settings()),
            EditInput => Some(self.edit_input()),
            EditJob => Some(self.edit_job()),
            Save => Some(Effect::Save),
            Enter if self.traces.is_empty() => {
                Some(self.rerun_in_place(self.scenario.clone(), AfterRun::Nothing))
            }
            // The actions below need a run.
            _ if self.traces.is_empty() => None,
            _ if self.is_for_timeline(action) => self.update_timeline(action),
            ChangeCluster(_) => None,
            Forward => self.step_forward(),
            Backward => self.step_backward(),
            Jump(destination) => self.jump(destination),
            TogglePlaying => {
                self.playing = !self.playing;
                self.leave_lesson();
                None
            }
            Speed(by) => Some(self.change_speed(by)),
            Select(movement) => {
                self.select(movement, &panes);
                None
            }
            Enter if self.screen == Screen::Rounds => {
                self.open_selected_round();
                None
            }
            Enter if self.offers_to_skip() => Some(self.skip_bad_records()),
            Enter => self.follow_selection(panes),
            Find => Some(Effect::AskWhatToFind),
            FindNext => Some(self.find_next()),
            TogglePairs => {
                self.pairs = !self.pairs;
                self.selection = None;
                None
            }
            ToggleScreen(screen) if screen.shows_partitions() && !self.has_partitions() => {
                Some(Effect::inform(NO_PARTITIONS))
            }
            ToggleDiagnosis | MoveBoundaries if !self.has_partitions() => {
                Some(Effect::inform(NO_PARTITIONS))
            }
            ToggleScreen(Screen::Timeline) if self.screen != Screen::Timeline => {
                self.open_timeline()
            }
            ToggleScreen(screen) => {
                self.toggle_screen(screen);
                None
            }
            ToggleDiagnosis => {
                self.shows_diagnosis = !self.shows_diagnosis || self.screen != Screen::Lab;
                self.screen = Screen::Lab;
                None
            }
            MoveBoundaries => Some(Effect::MoveBoundaries),
            Check => Some(Effect::Check),
            TogglePredicting => Some(self.toggle_predicting()),
        }
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.traces.get(self.round).map(Arc::as_ref)
    }

    /// Which of the scenario's jobs is on the screen.
    pub fn job(&self) -> usize {
        let shown = self.trace().map_or(self.job_shown_last, |trace| trace.job);
        // The run may be of an earlier scenario, which had more jobs.
        shown.min(self.scenario.jobs.len() - 1)
    }

    pub fn anchor(&self) -> Option<Anchor> {
        let round = if self.round > 0 { Some(self.round + 1) } else { None };
        let mut anchor = Anchor { round, ..self.trace()?.anchor(self.step) };
        if self.screen == Screen::Timeline
            && let Moment::Time { time, event } = self.moment()
        {
            anchor.time = Some(time);
            anchor.event = event;
        }
        Some(anchor)
    }

    pub fn context(&self) -> Context {
        if self.screen == Screen::Timeline {
            if self.is_in_lesson() { Context::LessonTimeline } else { Context::Timeline }
        } else if self.is_in_lesson() {
            Context::Lesson
        } else if self.screen == Screen::Lab {
            Context::Lab
        } else if self.screen == Screen::Rounds {
            Context::Rounds
        } else {
            Context::Steps
        }
    }

    /// Keeps the input at hand, if only `bytes` of it are about to be shown.
    pub fn stash_input(&mut self, bytes: usize) {
        if bytes != self.scenario.input.bytes() && self.stashed_input.is_none() {
            self.stashed_input = Some(self.scenario.input.clone());
        }
    }

    /// Whether a finding is shown on a few lines of the input.
    pub fn is_shrunk(&self) -> bool {
        self.stashed_input.is_some()
    }

    pub fn scenario_on_whole_input(&self) -> Scenario {
        let input = self.stashed_input.as_ref().unwrap_or(&self.scenario.input);
        Scenario { input: input.clone(), ..self.scenario.clone() }
    }

    /// What is said under the panes: the lesson's caption, or else the step's own sentence.
    pub fn sentence(&self) -> String {
        if let Some(lesson) = self.leading_lesson() {
            if self.awaits_run {
                return "Running the job…".into();
            }
            return self.with_figures(&lesson.current_stop().caption);
        }
        let Some(trace) = self.trace() else { return String::new() };
        let sentence = explain::sentence(trace, self.step);
        if self.offers_to_skip() {
            format!("{}. Here, i edits it and Enter skips them.", sentence.trim_end_matches('.'))
        } else {
            sentence
        }
    }

    pub fn is_trying_settings(&self) -> bool {
        self.trial.is_some()
    }

    pub fn tick_interval(&self) -> Option<Duration> {
        if self.playing {
            Some(Duration::from_millis(PAUSES[self.speed]))
        } else if self.edits.is_watching() {
            Some(WATCH_INTERVAL)
        } else {
            None
        }
    }

    fn has_partitions(&self) -> bool {
        self.trace().is_some_and(|trace| trace.reducer_count() > 0)
    }

    fn toggle_screen(&mut self, screen: Screen) {
        self.show_screen(if self.screen == screen { Screen::Step } else { screen });
    }

    fn show_screen(&mut self, screen: Screen) {
        self.screen = screen;
        self.pane = 0;
        self.selection = None;
    }

    fn change_speed(&mut self, by: isize) -> Effect {
        self.speed = self.speed.saturating_add_signed(by).min(PAUSES.len() - 1);
        let seconds = PAUSES[self.speed] as f64 / 1000.0;
        Effect::inform(format!("Play now takes one step every {seconds} seconds."))
    }

    fn toggle_predicting(&mut self) -> Effect {
        self.predicting = !self.predicting;
        Effect::inform(if self.predicting {
            "Predict mode is on: you answer a question before you see each step."
        } else {
            "Predict mode is off."
        })
    }

    /// Esc undoes one thing at a time. A clicker sends it too, so it never closes the run, and in
    /// a lesson it goes no further back than the stop's own screen.
    fn back(&mut self) -> Option<Effect> {
        if self.warning.is_some() {
            self.warning = None;
        } else if self.is_in_lesson() {
            self.focus = None;
            self.show_screen(Screen::Step);
            return self.show_view_of_stop();
        } else if self.screen != Screen::Step {
            self.show_screen(Screen::Step);
        } else if self.focus.is_some() {
            self.focus = None;
        } else if self.cluster.has_opened_task && self.selection.is_none() {
            return self.open_timeline();
        } else {
            self.selection = None;
        }
        None
    }
}

const NO_PARTITIONS: &str = "There are no partitions to show, because no pair reached a reducer.";
