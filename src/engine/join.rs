//! What a reduce-side join adds to a job.
//!
//! Map gives rows that belong together the same key, and tags each value with the table that it
//! came from. Reduce parts a group's values by their tags, and pairs each left one with each right.

/// The table that a value of a join comes from. It is the value's first byte.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn of(value: &[u8]) -> Self {
        if value.first() == Some(&(Self::Left as u8)) { Self::Left } else { Self::Right }
    }
}

/// A job that has this tags every value with its [`Side`], and may call [`super::Group::sides`].
#[derive(Debug, Clone)]
pub struct JoinInfo {
    /// What a value of the left side and of the right side is called.
    pub nouns: [String; 2],
    /// Whether one table plays both sides.
    pub is_self_join: bool,
}
