//! Forwarders for callers that have yet to move.

/// Use `BundledLesson`.
pub type Bundled = super::BundledLesson;
