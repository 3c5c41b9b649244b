//! What surrounds the panes: the title, the phases, the sentence and the footer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::length;
use super::spans::{Spans, fit, plain, span_width, styled, wrap};
use crate::text::{clip, thousands};
use crate::trace::Phase;
use crate::tui::app::Notice;
use crate::tui::explorer::{Explorer, Screen};
use crate::tui::keys::{self, Action, Setting};
use crate::tui::modes::Mode;
use crate::tui::{App, theme};

pub struct Frame {
    title: Rect,
    phases: Rect,
    pub body: Rect,
    words: Rect,
    footer: Rect,
    lines: Vec<(String, Style)>,
}

/// The topmost mode that takes the place of the panes, rather than lying over them.
pub fn full_screen_mode(app: &App) -> Option<&Mode> {
    app.modes
        .iter()
        .rev()
        .find(|mode| !matches!(mode, Mode::Help(_) | Mode::Prompt(_) | Mode::Confirm(_)))
}

impl Frame {
    pub fn new(app: &App, area: Rect) -> Self {
        let wrapped = |(text, style): (String, Style)| {
            wrap(&text, usize::from(area.width).saturating_sub(2))
                .into_iter()
                .map(move |line| (line, style))
        };
        let warning = app.explorer.as_ref().and_then(|explorer| explorer.warning.clone());
        let warning = warning.map(|text| (text, theme::ERROR));
        let mut lines: Vec<_> =
            warning.into_iter().chain(words(app, area)).flat_map(wrapped).collect();
        lines.truncate((usize::from(area.height) / 5).max(2));
        let least = if app.explorer.as_ref().is_some_and(Explorer::is_touring) { 3 } else { 2 };
        let heights = [
            length(1),
            length(app.explorer.is_some().into()),
            Constraint::Fill(1),
            length(lines.len().max(least)),
            length(1),
        ];
        let [title, phases, body, words, footer] = Layout::vertical(heights).areas(area);
        Self { title, phases, body, words, footer, lines }
    }

    pub fn draw(&self, app: &App, buffer: &mut Buffer) {
        let mut put = |area: Rect, start: Spans, end: Spans| {
            let columns = usize::from(area.width).saturating_sub(2);
            let tail = span_width(&end);
            if !area.is_empty() && columns > tail {
                buffer.set_line(area.x + 1, area.y, &fit(start, columns - tail), area.width - 1);
                buffer.set_line(
                    area.right() - 1 - tail as u16,
                    area.y,
                    &fit(end, tail),
                    tail as u16,
                );
            }
        };
        let name = styled("mrlens  ", theme::ACCENT);
        match &app.explorer {
            None => put(self.title, vec![name, plain("Step through a MapReduce job")], Vec::new()),
            Some(explorer) => {
                let quiz = if let Some(Mode::Quiz(quiz)) = full_screen_mode(app) {
                    Some((quiz.round, quiz.step))
                } else {
                    None
                };
                let (round, step) = quiz.unwrap_or((explorer.round, explorer.step));
                let trace = explorer.traces.get(round);
                let count = trace
                    .map(|trace| {
                        format!(
                            "  step {} of {}",
                            thousands(step + 1),
                            thousands(trace.steps.last() + 1)
                        )
                    })
                    .unwrap_or_default();
                let room = usize::from(self.title.width).saturating_sub(10 + count.len());
                put(self.title, vec![name, plain(title(explorer, room))], vec![plain(count)]);
                let phases = phases(trace.map(|trace| trace.steps.get(step).kind.phase()));
                let status = status(
                    explorer,
                    usize::from(self.phases.width).saturating_sub(span_width(&phases) + 3),
                );
                put(self.phases, phases, vec![styled(status, theme::STRONG)]);
            }
        }
        self.words
            .rows()
            .zip(&self.lines)
            .for_each(|(row, (line, style))| put(row, vec![styled(line, *style)], Vec::new()));
        let has_one_file =
            matches!(app.modes.last(), Some(Mode::Editor(editor)) if editor.buffers.len() == 1);
        let hints = keys::footer(
            app.context(),
            &favourites(app),
            has_one_file.then_some(Action::Switch(1)),
            usize::from(self.footer.width).saturating_sub(1),
        );
        let hints = hints.into_iter().flat_map(|(keys, text)| {
            [plain("  "), styled(keys, theme::ACCENT), plain(format!(" {text}"))]
        });
        put(self.footer, hints.skip(1).collect(), Vec::new());
    }
}

/// The settings matter most, so the dataset's name is the first to give way.
fn title(explorer: &Explorer, room: usize) -> String {
    let job = clip(explorer.scenario.jobs[explorer.job()].name(), 22);
    let setup = explorer.trace().map(|trace| format!(" · {}", trace.setup())).unwrap_or_default();
    let dataset = &explorer.scenario.dataset;
    match room.saturating_sub(crate::text::width(&job) + crate::text::width(&setup) + 3) {
        left @ 5.. => format!("{job} · {}{setup}", clip(dataset, left)),
        _ if crate::text::width(&job) + crate::text::width(&setup) <= room => job + &setup,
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

fn status(explorer: &Explorer, room: usize) -> String {
    let followed = explorer.focus.as_ref().zip(explorer.trace()).map(|(focus, trace)| match &focus
        .path
        .strands[..]
    {
        [strand] => format!("• {}", trace.show_key(&strand.key)),
        _ => "• following".into(),
    });
    let tour = explorer.tour.as_ref().map(|tour| {
        if tour.leading {
            format!("stop {}/{}", tour.stop + 1, tour.lesson.stops.len())
        } else {
            "t: lesson".into()
        }
    });
    let rounds = explorer.scenario.rounds().len();
    let facts = [
        explorer.playing.then(|| "▶ playing".into()),
        tour,
        followed,
        (rounds > 1).then(|| format!("round {}/{rounds}", explorer.round + 1)),
        explorer.predicting.then(|| format!("predict {}/{}", explorer.score.0, explorer.score.1)),
        explorer.is_shrunk().then(|| "a finding".into()),
        explorer.has_unsaved_edits().then(|| "unsaved".into()),
    ];
    let mut facts: Vec<String> = facts.into_iter().flatten().collect();
    while facts.len() > 1 && crate::text::width(&facts.join(" · ")) > room {
        facts.pop();
    }
    clip(&facts.join(" · "), room)
}

/// What is said under the panes.
fn words(app: &App, area: Rect) -> Vec<(String, Style)> {
    let say = |text: String| vec![(text, theme::PLAIN)];
    let explorer = match (&app.notice, &app.explorer) {
        (Some(Notice::Info(text)), _) => return vec![(text.clone(), theme::STRONG)],
        (Some(Notice::Good(text)), _) => return vec![(text.clone(), theme::GOOD)],
        (Some(Notice::Problem(text)), _) => return vec![(text.clone(), theme::ERROR)],
        (None, None) => return say(super::picker::sentence(&app.picker)),
        (None, Some(explorer)) => explorer,
    };
    let lab = |balance| {
        explorer
            .trace()
            .map(|trace| super::lab::sentence(trace, balance, explorer.why, !app.modes.is_empty()))
            .unwrap_or_default()
    };
    match (full_screen_mode(app), explorer.trace()) {
        (Some(Mode::Editor(editor)), _) => say(super::editor::sentence(editor)),
        (Some(Mode::Columns(_)), _) => {
            say("Choose a column in each list with ↑↓, and press Enter.".into())
        }
        (Some(Mode::Quiz(_)), _) => {
            say("Predict it: press the letter of your answer, or → to reveal the step.".into())
        }
        (Some(Mode::Boundaries(mode)), _) => say(lab(&mode.balance)),
        (_, trace) if explorer.is_touring() => {
            let has_room =
                area.height >= 30 && explorer.screen == Screen::Step && app.modes.is_empty();
            let sentence = trace
                .filter(|_| has_room)
                .map(|trace| (trace.sentence(explorer.step), theme::PLAIN));
            let diagnosis = trace
                .filter(|_| explorer.screen == Screen::Lab && explorer.why)
                .map(|trace| (trace.diagnose(&trace.balance).1, theme::PLAIN));
            sentence
                .or(diagnosis)
                .into_iter()
                .chain([(explorer.sentence(), theme::STRONG)])
                .collect()
        }
        (Some(Mode::Findings(findings)), _) => say(findings.verdict.summary()),
        (_, None) => Vec::new(),
        (_, Some(trace)) => match explorer.screen {
            Screen::Lab => say(lab(&trace.balance)),
            Screen::Path => {
                say("It stays marked with •, and → ← visit only its steps, until Esc lets it go."
                    .into())
            }
            _ => vec![(
                explorer.sentence(),
                if trace.fault_at(explorer.step).is_some() { theme::ERROR } else { theme::PLAIN },
            )],
        },
    }
}

/// The keys that this screen is about, which the footer keeps when it is short of room.
fn favourites(app: &App) -> Vec<Action> {
    let Some(explorer) = &app.explorer else { return Vec::new() };
    let Some(trace) = explorer.trace().filter(|trace| trace.fault_at(explorer.step).is_none())
    else {
        return vec![Action::EditInput, Action::EditJob];
    };
    match trace.steps.get(explorer.step).kind.phase() {
        _ if explorer.is_touring()
            && matches!(explorer.scenario.jobs[0], crate::jobs::JobSpec::Python(_)) =>
        {
            vec![Action::Tour, Action::EditJob, Action::Check]
        }
        _ if explorer.is_touring() => vec![Action::Tour],
        _ if explorer.screen == Screen::Lab => {
            vec![Action::Boundaries, Action::Why, Action::Change(Setting::Partitioner)]
        }
        Phase::Partition => {
            vec![Action::Boundaries, Action::Lab, Action::Change(Setting::Partitioner)]
        }
        _ => Vec::new(),
    }
}
