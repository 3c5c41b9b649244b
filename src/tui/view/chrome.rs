//! What surrounds the panes: the title, the phases, the sentence and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};

use super::spans::{Spans, fit, plain, span_width, styled, wrap};
use super::{Scene, Sentence, length, modes, screens};
use crate::explain;
use crate::text::{clip, thousands, width};
use crate::trace::Phase;
use crate::tui::explorer::{Explorer, StepRef};
use crate::tui::keys::{self, Action, EditorAction, ExplorerAction};
use crate::tui::modes::Mode;
use crate::tui::notice::{Answer, Notice};
use crate::tui::screen::Screen;
use crate::tui::state::State;
use crate::tui::theme;

pub struct Frame {
    title: Rect,
    phases: Rect,
    pub body: Rect,
    sentences: Rect,
    footer: Rect,
    /// The sentences, wrapped to one line each.
    lines: Vec<Sentence>,
}

impl Frame {
    pub fn new(state: &State, area: Rect) -> Self {
        let explorer = state.explorer.as_ref();
        let warning = explorer.and_then(|explorer| explorer.warning.clone());
        let warning = warning.map(|text| Sentence { text, style: theme::ERROR });
        let mut lines = Vec::new();
        for Sentence { text, style } in warning.into_iter().chain(sentences(state, area)) {
            let columns = usize::from(area.width).saturating_sub(2);
            let wrapped = text.lines().flat_map(|line| wrap(line, columns));
            lines.extend(wrapped.map(|text| Sentence { text, style }));
        }
        // An answer or a diagnosis may stand above a caption, and must not push its end away.
        let is_in_lesson = explorer.is_some_and(Explorer::is_in_lesson);
        let has_more_to_say = is_in_lesson || matches!(state.notice, Some(Notice::Answer(_)));
        let share_of_height = if has_more_to_say { 3 } else { 5 };
        lines.truncate((usize::from(area.height) / share_of_height).max(2));
        let is_text = explorer.is_some_and(|explorer| explorer.screen == Screen::Text);
        let has_caption =
            is_in_lesson && !is_text && !matches!(state.modes.last(), Some(Mode::Quiz(_)));
        let least_lines = if has_caption { 3 } else { 2 };
        let heights = [
            length(1),
            length(explorer.is_some().into()),
            Constraint::Fill(1),
            length(lines.len().max(least_lines)),
            length(1),
        ];
        let [title, phases, body, sentences, footer] = Layout::vertical(heights).areas(area);
        Self { title, phases, body, sentences, footer, lines }
    }

    pub fn draw(&self, state: &State, buffer: &mut Buffer) {
        if let Some(explorer) = &state.explorer {
            self.draw_top(state, explorer, buffer);
        } else {
            let title = vec![program_name(), plain("Step through a MapReduce job")];
            draw_line(buffer, self.title, title, Vec::new());
        }
        for (row, line) in self.sentences.rows().zip(&self.lines) {
            draw_line(buffer, row, vec![styled(&line.text, line.style)], Vec::new());
        }
        let columns = usize::from(self.footer.width).saturating_sub(1);
        draw_line(buffer, self.footer, footer(state, columns), Vec::new());
    }

    fn draw_top(&self, state: &State, explorer: &Explorer, buffer: &mut Buffer) {
        let StepRef { round, step } = match state.full_screen_mode() {
            Some(Mode::Quiz(quiz)) => quiz.hidden_step,
            _ => StepRef { round: explorer.round, step: explorer.step },
        };
        let trace = explorer.traces.get(round);
        let mut count = trace.map_or(String::new(), |trace| {
            format!("  step {} of {}", thousands(step + 1), thousands(trace.steps.last() + 1))
        });
        let is_asking = matches!(state.full_screen_mode(), Some(Mode::Quiz(_)));
        let mut phases = phases(trace.map(|trace| trace.steps.get(step).kind.phase()));
        if explorer.screen == Screen::Timeline
            && let Some(simulation) = explorer.simulation()
        {
            let events = thousands(simulation.last_event() + 1);
            count = format!("  event {} of {events}", thousands(explorer.event() + 1));
            phases = screens::timeline::clock(explorer, !is_asking);
        }
        let rounds = explorer.traces.len();
        if rounds > 1 {
            count = format!("  round {}/{rounds}{count}", round + 1);
        }
        let room = usize::from(self.title.width).saturating_sub(10 + count.len());
        let title = vec![program_name(), plain(title(explorer, room))];
        draw_line(buffer, self.title, title, vec![plain(count)]);

        let room = usize::from(self.phases.width).saturating_sub(span_width(&phases) + 3);
        draw_line(buffer, self.phases, phases, vec![styled(status(explorer, room), theme::STRONG)]);
    }
}

fn program_name() -> ratatui::text::Span<'static> {
    styled("mrlens  ", theme::ACCENT)
}

/// Draws text at both ends of a line. `left` is cut to leave room for `right`.
fn draw_line(buffer: &mut Buffer, area: Rect, left: Spans, right: Spans) {
    let columns = usize::from(area.width).saturating_sub(2);
    let right_width = span_width(&right);
    if area.is_empty() || columns <= right_width {
        return;
    }
    buffer.set_line(area.x + 1, area.y, &fit(left, columns - right_width), area.width - 1);
    let right_start = area.right() - 1 - right_width as u16;
    buffer.set_line(right_start, area.y, &fit(right, right_width), right_width as u16);
}

fn footer(state: &State, columns: usize) -> Spans {
    let edits_one_file =
        matches!(state.modes.last(), Some(Mode::Editor(editor)) if editor.files.len() == 1);
    let has_one_round = state.explorer.as_ref().is_some_and(|explorer| explorer.traces.len() <= 1);
    let idle = if edits_one_file {
        Some(Action::Editor(EditorAction::NextFile))
    } else if has_one_round {
        Some(Action::Explorer(ExplorerAction::ToggleScreen(Screen::Rounds)))
    } else {
        None
    };
    let favourites = state.explorer.as_ref().map_or(&[][..], favourites);
    let mut spans = Vec::new();
    for hint in keys::footer(state.context(), favourites, idle, columns) {
        if !spans.is_empty() {
            spans.push(plain("  "));
        }
        spans.push(styled(hint.keys, theme::ACCENT));
        spans.push(plain(format!(" {}", hint.text)));
    }
    spans
}

/// The settings matter most, so the dataset's name is the first to give way.
fn title(explorer: &Explorer, room: usize) -> String {
    let job = clip(explorer.scenario.jobs[explorer.job()].name(), 22);
    let setup =
        explorer.trace().map(|trace| format!(" · {}", explain::setup(trace))).unwrap_or_default();
    let without_mappers =
        setup.split_once(" → ").map_or(setup.clone(), |(_, rest)| format!(" · {rest}"));
    let dataset = &explorer.scenario.dataset;
    match room.saturating_sub(width(&job) + width(&setup) + 3) {
        left @ 5.. => format!("{job} · {}{setup}", clip(dataset, left)),
        _ if width(&job) + width(&setup) <= room => job + &setup,
        _ if width(&job) + width(&without_mappers) <= room => job + &without_mappers,
        _ => {
            job + &setup
                .replace(" mappers", "m")
                .replace(" mapper", "m")
                .replace(" reducers", "r")
                .replace(" reducer", "r")
        }
    }
}

fn phases(current: Option<Phase>) -> Spans {
    let phase = |(number, phase): (usize, Phase)| {
        let name = if current == Some(phase) {
            styled(format!("[{number} {phase:?}]"), theme::ACCENT.reversed())
        } else {
            plain(format!("{number} {phase:?}"))
        };
        [styled(" ▸ ", theme::FAINT), name]
    };
    (1..).zip(Phase::ALL).flat_map(phase).skip(1).collect()
}

/// Facts about the explorer's state. The last are dropped when there is too little room.
fn status(explorer: &Explorer, room: usize) -> String {
    let mut facts: Vec<String> = Vec::new();
    if explorer.playing {
        facts.push("▶ playing".into());
    }
    if let Some(lesson) = &explorer.lesson {
        if lesson.is_leading {
            facts.push(format!("stop {}/{}", lesson.stop + 1, lesson.content.stops.len()));
        } else {
            facts.push("t: lesson".into());
        }
    }
    if let Some(focus) = &explorer.focus
        && let Some(trace) = explorer.trace()
    {
        facts.push(match focus.path.keys() {
            [lineage] => format!("• {}", trace.show_key(&lineage.key)),
            _ => "• following".into(),
        });
    }
    if explorer.predicting {
        facts.push(format!("predict {}/{}", explorer.score.right, explorer.score.answered));
    }
    if explorer.is_shrunk() {
        facts.push("a finding".into());
    }
    if explorer.has_unsaved_edits() {
        facts.push("unsaved".into());
    }
    while facts.len() > 1 && width(&facts.join(" · ")) > room {
        facts.pop();
    }
    clip(&facts.join(" · "), room)
}

/// What is said under the panes.
fn sentences(state: &State, window: Rect) -> Vec<Sentence> {
    match &state.notice {
        Some(Notice::Info(text)) => vec![Sentence { text: text.clone(), style: theme::STRONG }],
        Some(Notice::Good(text)) => vec![Sentence { text: text.clone(), style: theme::GOOD }],
        Some(Notice::Problem(text)) => vec![Sentence { text: text.clone(), style: theme::ERROR }],
        Some(Notice::Answer(answer)) => {
            let mut sentences = verdict(answer, usize::from(window.width).saturating_sub(2));
            sentences.extend(usual_sentences(state, window));
            sentences
        }
        None => usual_sentences(state, window),
    }
}

/// Which choice was right, and which was chosen.
fn verdict(Answer { right, chosen }: &Answer, columns: usize) -> Vec<Sentence> {
    let good = |text: String| Sentence { text, style: theme::GOOD };
    match chosen {
        None => vec![good(format!("✓ The answer is {right}"))],
        Some(chosen) if chosen == right => vec![good(format!("✓ Right. You chose {right}"))],
        Some(chosen) => vec![
            Sentence {
                text: clip(&format!("✗ You chose {chosen}"), columns), style: theme::ERROR
            },
            good(format!("✓ The answer is {right}")),
        ],
    }
}

fn usual_sentences(state: &State, window: Rect) -> Vec<Sentence> {
    let Some(explorer) = &state.explorer else {
        return vec![Sentence::plain(modes::picker::sentence(&state.picker))];
    };
    let scene = Scene::of(explorer);
    if let Some(text) = state.full_screen_mode().and_then(|mode| modes::sentence(mode, scene)) {
        return vec![Sentence::plain(text)];
    }
    if explorer.is_in_lesson() && explorer.screen != Screen::Text {
        let has_room = window.height >= 30 && state.modes.is_empty();
        let mut sentences = Vec::from_iter(scene.and_then(|scene| above_caption(scene, has_room)));
        sentences.push(Sentence { text: explorer.sentence(), style: theme::STRONG });
        return sentences;
    }
    Vec::from_iter(scene.map(screens::spec(explorer.screen).sentence))
}

/// What stands above a lesson's caption.
fn above_caption(Scene { explorer, trace, .. }: Scene, has_room: bool) -> Option<Sentence> {
    match explorer.screen {
        Screen::Step if has_room => Some(Sentence::plain(explain::sentence(trace, explorer.step))),
        Screen::Lab if explorer.shows_diagnosis => {
            Some(Sentence::plain(explain::diagnose(trace, &trace.balance).explanation))
        }
        _ => None,
    }
}

/// The keys that the footer keeps when it is short of room.
fn favourites(explorer: &Explorer) -> &'static [ExplorerAction] {
    use ExplorerAction::{Check, EditInput, EditJob, ToggleLesson};
    let is_sound = |scene: &Scene| scene.trace.fault_at(explorer.step).is_none();
    let Some(scene) = Scene::of(explorer).filter(is_sound) else { return &[EditInput, EditJob] };
    if !explorer.is_in_lesson() {
        (screens::spec(explorer.screen).favourites)(scene)
    } else if !explorer.scenario.jobs[0].scripts().is_empty() {
        &[ToggleLesson, EditJob, Check]
    } else {
        &[ToggleLesson]
    }
}
