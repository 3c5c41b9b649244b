//! Where the input is stored before the job starts.

use super::WorkerId;

/// As in the Google File System and in HDFS.
const REPLICAS: usize = 3;

/// The workers that have a replica of a split: the one with its number, and the next ones.
///
/// Of several workers, at least one has none. Otherwise every read in a small cluster would be
/// local, and there would be no locality to see.
pub fn holders(split: usize, workers: usize) -> impl Iterator<Item = WorkerId> {
    let replicas = (workers - 1).clamp(1, REPLICAS);
    (split..split + replicas).map(move |number| WorkerId(number % workers))
}
