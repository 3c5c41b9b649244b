//! Forwarders for callers that have yet to move.

/// Use `JobSpec::editable_script` in place of a match on `JobSpec::Builtin`.
impl std::ops::Deref for super::builtin_kind::BuiltinName {
    type Target = str;

    fn deref(&self) -> &str {
        super::JobKind::name(self)
    }
}
