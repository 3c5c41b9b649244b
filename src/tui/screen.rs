//! The screens of an open job. `view/screens/` says what each one shows.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Screen {
    /// The view of the current step's phase.
    Step,
    /// The whole path of what is followed.
    Path,
    Overview,
    Lab,
    /// The table of all rounds.
    Rounds,
    /// The run's tasks on a simulated cluster.
    Timeline,
    /// A lesson's caption, alone.
    Text,
    /// The job's whole code.
    Listing,
}

impl Screen {
    /// Whether the screen stays when the user moves to another step.
    pub fn survives_step(self) -> bool {
        self == Self::Overview
    }

    /// Whether the screen is about partitions. It then needs reducers, and stays over a rerun.
    pub fn shows_partitions(self) -> bool {
        self == Self::Lab
    }
}
