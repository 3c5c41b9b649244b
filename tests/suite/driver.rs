//! The explorer without a terminal: press keys, read the screen.

use std::path::Path;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use mrlens::scenario::{Machine, Saved, Scenario, samples};
use mrlens::tui::{App, Opened, Opener};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

pub struct Driver {
    pub app: App,
    size: (u16, u16),
}

/// A bundled job on a sample, as `job` or `job/sample`.
pub fn sample(name: &str) -> Scenario {
    let (job, dataset) =
        name.split_once('/').map_or((name, None), |(job, dataset)| (job, Some(dataset)));
    let job = samples::bundled(job).unwrap();
    job.scenario(job.dataset(dataset).unwrap())
}

pub fn opener(path: &Path) -> Opener {
    let path = path.to_path_buf();
    Box::new(move |run_handle| {
        Opened::saved(&Saved::read(&path)?, Some(path), &Machine::default(), run_handle)
    })
}

pub fn key(name: &str) -> Event {
    let code = match name.trim_start_matches("Ctrl-") {
        "Right" | "→" => KeyCode::Right,
        "Left" | "←" => KeyCode::Left,
        "Up" | "↑" => KeyCode::Up,
        "Down" | "↓" => KeyCode::Down,
        "Home" => KeyCode::Home,
        "End" => KeyCode::End,
        "PgUp" => KeyCode::PageUp,
        "PgDn" => KeyCode::PageDown,
        "Enter" => KeyCode::Enter,
        "Tab" => KeyCode::Tab,
        "Shift-Tab" => KeyCode::BackTab,
        "Space" => KeyCode::Char(' '),
        "F1" => KeyCode::F(1),
        "F6" => KeyCode::F(6),
        "Esc" => KeyCode::Esc,
        "Backspace" => KeyCode::Backspace,
        other => KeyCode::Char(other.parse().unwrap()),
    };
    Event::Key(KeyEvent::new(
        code,
        if name.starts_with("Ctrl-") { KeyModifiers::CONTROL } else { KeyModifiers::NONE },
    ))
}

impl Driver {
    pub fn start(opener: Option<Opener>) -> Self {
        let mut app = App::new(Machine::default(), opener, (80, 24));
        app.settle();
        Self { app, size: (80, 24) }
    }

    pub fn open(scenario: Scenario) -> Self {
        Self::start(Some(Box::new(|_| Ok(Opened::new(scenario)))))
    }

    /// Opens a saved run or a lesson.
    pub fn reopen(path: &Path) -> Self {
        Self::start(Some(opener(path)))
    }

    pub fn sample(name: &str) -> Self {
        Self::open(sample(name))
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.app.handle(event);
        self.app.settle();
        self
    }

    /// Key names with spaces between them. `Right*3` presses one three times.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for word in keys.split_whitespace() {
            let (name, times) = word
                .split_once('*')
                .map_or((word, 1), |(name, times)| (name, times.parse().unwrap()));
            for _ in 0..times {
                self.send(key(name));
            }
        }
        self
    }

    /// Moves down the picker's list to the row that starts with `name`, and chooses it.
    #[track_caller]
    pub fn choose(&mut self, name: &str) -> &mut Self {
        for _ in 0..100 {
            if self.selected_text().trim_start_matches(['▶', '›', ' ']).starts_with(name) {
                return self.press("Enter");
            }
            self.press("Down");
        }
        panic!("no row {name:?} in\n{}", self.screen());
    }

    pub fn selected_text(&self) -> String {
        let cells = self.buffer().content;
        let selected = cells.iter().filter(|cell| cell.modifier.contains(Modifier::REVERSED));
        selected.map(|cell| cell.symbol()).collect()
    }

    pub fn paste(&mut self, text: impl ToString) -> &mut Self {
        self.send(Event::Paste(text.to_string()))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.size = (columns, rows);
        self.send(Event::Resize(columns, rows))
    }

    pub fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.draw(&mut buffer);
        buffer
    }

    pub fn screen(&self) -> String {
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut text = String::new();
            let mut covered = 0;
            for cell in cells {
                if covered == 0 {
                    text += cell.symbol();
                    covered = cell.symbol().width().max(1);
                }
                covered -= 1;
            }
            text.trim_end().to_string() + "\n"
        };
        self.buffer().content.chunks(self.size.0.max(1).into()).map(line).collect()
    }

    /// Whether the screen has these words, even if a line breaks between them.
    pub fn has(&self, words: &str) -> bool {
        self.screen().split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        assert!(self.has(words), "no {words:?} in\n{}", self.screen());
        self
    }
}
