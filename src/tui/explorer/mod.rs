//! An open job: its run, and the user's place in it.

mod edits;
mod rerun;
mod saving;
mod settings;
mod stepping;
mod tour;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use tour::Tour;

use super::keys::{Action, Context};
use super::modes::Prompt;
use super::{App, Position};
use crate::input::Input;
use crate::scenario::{Options, Scenario};
use crate::trace::{Anchor, Focus, Trace};

/// The pause between steps while playing, at each speed.
const PAUSES: [u64; 7] = [3000, 2000, 1200, 700, 350, 150, 40];
/// How often a job's files are looked at, to reload them when another editor saves one.
const WATCH: Duration = Duration::from_millis(300);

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
    /// Whether groups are shown as single pairs.
    pub pairs: bool,
    /// Whether the lab says which kind of skew it sees.
    pub why: bool,
    pub playing: bool,
    pub predicting: bool,
    /// Right answers, and questions answered.
    pub score: (usize, usize),
    pub tour: Option<Tour>,
    speed: usize,
    query: Option<String>,
    /// The options that `0` goes back to.
    first_options: Options,
    /// Boundaries that the user set, which stay among the partitioners to cycle through.
    kept_boundaries: Vec<String>,
    /// The whole input, while a finding is shown on a few lines of it.
    whole_input: Option<Input>,
    /// Other settings, while their run is under way.
    wanted: Option<Scenario>,
    /// Where to be once there is a run again.
    place: Position,
    choices: settings::Choices,
    edits: edits::Edits,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Screen {
    /// The view of the current step's phase.
    Step,
    /// The whole path of what is followed.
    Path,
    Overview,
    Lab,
}

impl Explorer {
    pub fn new(scenario: Scenario, tour: Option<Tour>, file: Option<PathBuf>) -> Self {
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
            pairs: false,
            why: false,
            playing: false,
            predicting: false,
            score: (0, 0),
            tour,
            speed: 2,
            query: None,
            first_options: scenario.options.clone(),
            kept_boundaries: scenario.options.boundaries.clone(),
            whole_input: None,
            wanted: None,
            place: Position::Anchor(Anchor::default()),
            choices: settings::Choices::default(),
            edits: edits::Edits::new(&scenario, file),
            scenario,
        }
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.traces.get(self.round).map(Arc::as_ref)
    }

    /// Which of the scenario's jobs is on the screen.
    pub fn job(&self) -> usize {
        self.scenario.rounds().get(self.round).copied().unwrap_or(0)
    }

    pub fn anchor(&self) -> Option<Anchor> {
        Some(Anchor {
            round: (self.round > 0).then_some(self.round + 1),
            ..self.trace()?.anchor(self.step)
        })
    }

    pub fn context(&self) -> Context {
        match self.screen {
            _ if self.is_touring() => Context::Tour,
            Screen::Lab => Context::Lab,
            _ => Context::Steps,
        }
    }

    pub fn is_touring(&self) -> bool {
        self.tour.as_ref().is_some_and(|tour| tour.leading)
    }

    /// Keeps the input at hand, if only `bytes` of it are about to be shown.
    pub fn set_aside_for(&mut self, bytes: usize) {
        if bytes != self.scenario.input.bytes() {
            self.whole_input.get_or_insert(self.scenario.input.clone());
        }
    }

    pub fn is_shrunk(&self) -> bool {
        self.whole_input.is_some()
    }

    /// The scenario on the user's whole input.
    pub fn whole(&self) -> Scenario {
        Scenario {
            input: self.whole_input.as_ref().unwrap_or(&self.scenario.input).clone(),
            ..self.scenario.clone()
        }
    }

    /// What is said under the panes: the lesson's caption, or else the step's own sentence.
    pub fn sentence(&self) -> String {
        if self.offers_to_skip() && !self.is_touring() {
            let fault = self.trace().map(|trace| trace.sentence(self.step)).unwrap_or_default();
            return format!(
                "{}. Here, i edits it and Enter skips them.",
                fault.trim_end_matches('.')
            );
        }
        let caption = self
            .tour
            .as_ref()
            .filter(|tour| tour.leading)
            .map(|tour| tour.current().caption.clone());
        caption.or(self.trace().map(|trace| trace.sentence(self.step))).unwrap_or_default()
    }

    pub fn is_changing(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn tick_interval(&self) -> Option<Duration> {
        if self.playing {
            Some(Duration::from_millis(PAUSES[self.speed]))
        } else {
            self.edits.is_watching().then_some(WATCH)
        }
    }

    fn toggle(&mut self, screen: Screen) {
        self.screen = if self.screen == screen { Screen::Step } else { screen };
        self.pane = 0;
        self.selection = None;
    }
}

impl App {
    pub(super) fn explore(&mut self, action: Action) {
        let Some(explorer) = &mut self.explorer else { return };
        if !matches!(
            action,
            Action::Play | Action::Speed(_) | Action::TogglePairs | Action::Overview
        ) {
            explorer.playing = false;
        }
        match action {
            Action::Forward | Action::Backward if explorer.is_touring() => {
                self.step_tour(action == Action::Forward)
            }
            Action::Tour => self.toggle_tour(),
            Action::Back => self.back(),
            Action::Change(setting) => self.change(setting),
            Action::EditInput => self.edit_input(),
            Action::EditJob => self.edit_job(),
            Action::Save => self.save(|_| {}),
            Action::Enter if explorer.traces.is_empty() => {
                let scenario = explorer.scenario.clone();
                self.adopt_in_place(scenario, |_| {});
            }
            _ if explorer.traces.is_empty() => {}
            Action::Forward => self.step_forward(),
            Action::Backward => explorer.step_backward(),
            Action::First | Action::Last | Action::Jump(_) | Action::Round(_) => self.jump(action),
            Action::Play => {
                explorer.playing = !explorer.playing;
                explorer.leave_tour();
            }
            Action::Speed(by) => {
                explorer.speed = explorer.speed.saturating_add_signed(by).min(PAUSES.len() - 1);
                let pause = PAUSES[explorer.speed] as f64 / 1000.0;
                self.inform(format!("Playing takes a step every {pause} seconds."));
            }
            Action::Switch(_) | Action::Up | Action::Down | Action::Leap(_) => self.select(action),
            Action::Enter if explorer.offers_to_skip() => self.skip_bad_records(),
            Action::Enter => self.follow_selection(),
            Action::Find => self
                .prompt(Prompt::new("Find a key or text", "", |app, query| app.find(Some(query)))),
            Action::FindNext => self.find(None),
            Action::TogglePairs => (explorer.pairs, explorer.selection) = (!explorer.pairs, None),
            Action::Overview => explorer.toggle(Screen::Overview),
            Action::Lab | Action::Why | Action::Boundaries
                if explorer.trace().is_some_and(|trace| trace.run.reducers.is_empty()) =>
            {
                self.inform("No pair has reached a reducer in this run, so there are no partitions to look at.");
            }
            Action::Lab => explorer.toggle(Screen::Lab),
            Action::Why => {
                (explorer.why, explorer.screen) =
                    (!explorer.why || explorer.screen != Screen::Lab, Screen::Lab)
            }
            Action::Boundaries => self.move_boundaries(),
            Action::Check => self.check(),
            Action::Predict => self.toggle_predicting(),
            _ => {}
        }
    }

    /// Esc undoes one thing at a time, and at last leads to the picker.
    fn back(&mut self) {
        let Some(explorer) = &mut self.explorer else { return };
        if explorer.warning.is_some() {
            explorer.warning = None;
        } else if explorer.screen != Screen::Step {
            explorer.toggle(Screen::Step);
        } else if explorer.focus.take().is_none() && explorer.selection.take().is_none() {
            self.leave(|app| {
                let closed = app.explorer.take();
                rerun::discard(closed);
            });
        }
    }
}
