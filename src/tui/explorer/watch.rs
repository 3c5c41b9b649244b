//! Noticing that another editor has saved one of the files that a job needs.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::jobs::LocalFile;
use crate::scenario::Scenario;

/// The drawing thread looks at each several times a second.
const MOST_FILES: usize = 1000;

/// The files as they were when the run began. The worker renews them, and shares them at once,
/// since a run that is cancelled hands nothing back.
#[derive(Clone, Default)]
pub struct Watched(Arc<Mutex<Vec<(LocalFile, Stamp)>>>);

#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: SystemTime,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let about = path.metadata().ok()?;
        Some(Self { size: about.len(), modified: about.modified().ok()? })
    }
}

impl Watched {
    pub fn renew(&self, scenario: &Scenario) {
        let files =
            scenario.local_files().into_iter().flat_map(|file| file.files_within(MOST_FILES));
        let stamped = files
            .take(MOST_FILES)
            .filter_map(|file| Stamp::of(&file.path).map(|stamp| (file, stamp)));
        let stamped = stamped.collect();
        *self.files() = stamped;
    }

    pub fn is_empty(&self) -> bool {
        self.files().is_empty()
    }

    /// The name of a file that has changed. One that is missing has not: an editor may be replacing it.
    pub fn changed_file(&self) -> Option<String> {
        let files = self.files();
        let changed = files
            .iter()
            .find(|(file, earlier)| Stamp::of(&file.path).is_some_and(|now| now != *earlier));
        changed.map(|(file, _)| file.name.clone())
    }

    fn files(&self) -> MutexGuard<'_, Vec<(LocalFile, Stamp)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
