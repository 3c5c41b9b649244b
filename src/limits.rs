//! The stated limits, and the memory budget that input and pairs draw on.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::text::size;

pub const LINE_BYTES: usize = 64 << 20;
pub const MAPPERS: usize = 100_000;
pub const REDUCERS: usize = 10_000;
pub const ROUNDS: usize = 1_000;
pub const THREADS: usize = 256;
/// The text area holds its cursor in 16 bits.
pub const EDITOR_LINES: usize = 20_000;
pub const EDITOR_LINE_BYTES: usize = 10_000;
pub const EDITOR_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error(
    "the input and its pairs need more than the memory limit of {}. Raise it with --max-memory, or use less input",
    size(*.0)
)]
pub struct OverBudget(u64);

#[derive(Debug)]
pub struct Budget {
    limit: u64,
    used: AtomicU64,
}

impl Budget {
    /// Without a limit, a quarter of what this process may use: buffers grow by doubling, and
    /// the explorer keeps indexes beside the pairs.
    pub fn new(limit: Option<u64>) -> Self {
        static MACHINE: LazyLock<u64> = LazyLock::new(machine_memory);
        Self { limit: limit.unwrap_or_else(|| *MACHINE / 4), used: AtomicU64::new(0) }
    }

    pub fn charge(&self, bytes: usize) -> Result<(), OverBudget> {
        let used = self.used.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        if used > self.limit { Err(OverBudget(self.limit)) } else { Ok(()) }
    }
}

fn machine_memory() -> u64 {
    let mut system = sysinfo::System::new().ok();
    system.iter_mut().for_each(sysinfo::System::refresh_memory);
    let container = system.as_ref().and_then(|system| system.cgroup_limits()).map(|limits| limits.total_memory);
    let known = [system.map(|system| system.total_memory()), container, address_space()];
    known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// Half of `ulimit -v`, since thread stacks and the allocator reserve addresses too.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current.map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
