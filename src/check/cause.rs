//! The ways in which a job that seems right can be wrong on a cluster.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Command,
    Fails,
    Rerun,
    Files,
    Comparator,
    Splits,
    Partitioner,
    Reducers,
    Combiner,
    ValueOrder,
    Retry,
    Sorted,
    Expect,
}

impl Cause {
    /// In the order that they are tried.
    pub const ALL: [Self; 13] = [
        Self::Command,
        Self::Fails,
        Self::Rerun,
        Self::Files,
        Self::Comparator,
        Self::Splits,
        Self::Partitioner,
        Self::Reducers,
        Self::Combiner,
        Self::ValueOrder,
        Self::Retry,
        Self::Sorted,
        Self::Expect,
    ];

    /// The causes that take runs of their own, once the command and the plainest run have passed.
    pub(super) fn tried_by_running() -> Vec<Self> {
        Self::ALL
            .into_iter()
            .filter(|cause| !matches!(cause, Self::Command | Self::Fails))
            .collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Fails => "fails",
            Self::Rerun => "rerun",
            Self::Files => "files",
            Self::Comparator => "comparator",
            Self::Splits => "splits",
            Self::Partitioner => "partitioner",
            Self::Reducers => "reducers",
            Self::Combiner => "combiner",
            Self::ValueOrder => "value-order",
            Self::Retry => "retry",
            Self::Sorted => "sorted",
            Self::Expect => "expect",
        }
    }

    pub(super) fn usual_reason(self) -> &'static str {
        match self {
            Self::Command => {
                "mrlens runs this command, but Hadoop would not run it as it is meant."
            }
            Self::Fails => {
                "The job fails even in the plainest run, which has one reducer and no combiner."
            }
            Self::Rerun => {
                "Usually the job uses random numbers, the time, or the order of a set; a cluster \
                 may run any task twice."
            }
            Self::Files => {
                "On a cluster, a task's folder holds only what -files names. Ship every script, \
                 module and data file that the job uses, and name each without its folder."
            }
            Self::Comparator => {
                "Different keys are equal under the comparator, and Hadoop leaves such keys \
                 mixed. Add a last -k that compares the whole key as text."
            }
            Self::Splits => {
                "Usually the mapper remembers earlier lines, or skips its first one; each split's \
                 mapper starts afresh."
            }
            Self::Partitioner => {
                "A partitioner must give 0 to reducers - 1, from the key alone; Python's hash() \
                 of a string differs in every process."
            }
            Self::Reducers => {
                "Usually the reducer keeps a count or a flag between keys, or never writes its \
                 last group; each reducer starts afresh, with only its own keys."
            }
            Self::Combiner => {
                "A combiner may run any number of times, on any part of a key's values: a mean of \
                 means is not the mean."
            }
            Self::ValueOrder => {
                "Usually the reducer relies on which value comes first; Hadoop promises no order, \
                 so tag or sort the values."
            }
            Self::Retry => {
                "A mapper ran twice, as it does when its worker dies, and gave other pairs the \
                 second time. Some reducers read its first attempt and the others its second, so \
                 records were lost or repeated. Usually a key has a random salt: salt by a hash \
                 of the record, such as its CRC-32, and not by a random number or Python's hash()."
            }
            Self::Sorted => {
                "Each part file is sorted, but they are in order only if the partitioner gives \
                 each reducer a higher range than the last."
            }
            Self::Expect => {
                "The output is not the expected answer, even with one mapper and one reducer. So \
                 look for a mistake in the job's code, or in the expected answer."
            }
        }
    }

    /// Whether this fault makes any two runs differ, so that no later cause can be told apart.
    pub(super) fn hides_others(self) -> bool {
        matches!(self, Self::Rerun | Self::Comparator)
    }

    /// Whether a finding of `earlier` leaves this cause untried. Rows that go wrong on several
    /// reducers anyway cannot show what a retry does to them.
    pub(super) fn is_hidden_by(self, earlier: Self) -> bool {
        self == Self::Retry && matches!(earlier, Self::Partitioner | Self::Reducers)
    }

    /// Whether the same trial may fail in one run and pass in the next.
    pub fn shows_by_chance(self) -> bool {
        self == Self::Retry
    }

    pub(super) fn depends_on_splits(self) -> bool {
        matches!(self, Self::Splits | Self::Combiner)
    }
}
