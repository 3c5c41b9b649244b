//! The user's cache folder. All that mrlens keeps there can be made again.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use etcetera::BaseStrategy;

/// `None` if there is no such folder, and none can be made.
pub fn folder() -> Option<PathBuf> {
    let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("mrlens");
    fs::create_dir_all(&folder).ok()?;
    Some(folder)
}

/// A file name that changes whenever `key` does.
pub fn name(prefix: &str, key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{prefix}-{:016x}", hasher.finish())
}
