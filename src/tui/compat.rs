/// Use `keys::Binding`.
pub type Row = super::keys::Binding;

/// Use `keys::bindings`.
pub use super::keys::bindings as rows;
