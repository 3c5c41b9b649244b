//! The screens of an open job. Each file here says all that its screen shows.

mod chain_path;
pub mod lab;
pub mod listing;
mod overview;
mod path;
mod rounds;
mod step;
mod text;
pub mod timeline;

use ratatui::layout::Rect;

use super::pane::Pane;
use super::{Scene, Sentence};
use crate::tui::keys::ExplorerAction;
use crate::tui::screen::Screen;

pub struct ScreenSpec {
    pub panes: for<'a> fn(Scene<'a>, Rect) -> Vec<Pane<'a>>,
    /// What is said under the panes.
    pub sentence: fn(Scene) -> Sentence,
    /// The keys that the screen is about, which the footer keeps when it is short of room.
    pub favourites: fn(Scene) -> &'static [ExplorerAction],
}

pub fn spec(screen: Screen) -> ScreenSpec {
    match screen {
        Screen::Step => step::SPEC,
        Screen::Path => path::SPEC,
        Screen::Overview => overview::SPEC,
        Screen::Lab => lab::SPEC,
        Screen::Rounds => rounds::SPEC,
        Screen::Timeline => timeline::SPEC,
        Screen::Text => text::SPEC,
        Screen::Listing => listing::SPEC,
    }
}
