//! A message that stands in place of the step's sentence until the next key.

pub enum Notice {
    Info(String),
    Good(String),
    Problem(String),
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
