//! A message that stands in place of the step's sentence until the next key.

pub enum Notice {
    Info(String),
    Good(String),
    Problem(String),
    /// Stands above the sentence or the caption, which explains it.
    Answer(Answer),
}

/// The choices that matter once a question is revealed, each with its letter.
pub struct Answer {
    pub right: String,
    /// `None` if it was revealed without a choice.
    pub chosen: Option<String>,
}

impl Notice {
    pub fn info(message: impl Into<String>) -> Self {
        Self::Info(message.into())
    }

    /// An error with its causes.
    pub fn problem(error: impl std::fmt::Display) -> Self {
        Self::Problem(format!("{error:#}"))
    }
}
