//! The stated limits, and the memory budget that input and pairs draw on.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::text::size;

pub const LINE_BYTES: usize = 64 << 20;
/// Several times what a spreadsheet holds. Each cell of a row takes memory while the row is read.
pub const COLUMNS: usize = 100_000;
pub const MAPPERS: usize = 100_000;
pub const REDUCERS: usize = 10_000;
pub const ROUNDS: usize = 1_000;
/// Of a simulated cluster.
pub const WORKERS: usize = 10_000;
/// How many times as long a slow worker may take.
pub const SLOWDOWN: usize = 1_000;
pub const THREADS: usize = 256;
pub const JAR_BYTES: u64 = 512 << 20;
/// Of all of a job's jars together.
pub const SAVED_JAR_BYTES: u64 = 64 << 20;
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
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = cgroup_limit(&groups, Path::new("/sys/fs/cgroup"));
    let known = [system.map(|system| system.total_memory()), container, address_space()];
    known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
}

/// The least memory limit of this process's control groups and their ancestors. Each line of
/// `groups` is `id:controllers:path`, and version 2 names no controllers.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let file = match controllers {
            "" => "memory.max",
            _ if controllers.split(',').any(|name| name == "memory") => "memory.limit_in_bytes",
            _ => return None,
        };
        let read =
            |group: &Path| fs::read_to_string(mount.join(controllers).join(group).join(file)).ok();
        let limits = Path::new(path.trim_start_matches('/')).ancestors().filter_map(read);
        limits.filter_map(|text| text.trim().parse::<u64>().ok()).min()
    };
    groups.lines().filter_map(limit).min()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_from_the_own_cgroup_upwards_counts() {
        let mount = tempfile::tempdir().unwrap();
        let limits = [
            ("a/memory.max", "500\n"),
            ("a/b/memory.max", "max\n"),
            ("other/memory.max", "1\n"),
            ("memory/memory.limit_in_bytes", "9000\n"),
            ("memory/c/memory.limit_in_bytes", "700\n"),
        ];
        for (name, limit) in limits {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit("0::/a/b\n", mount.path()), Some(500));
        assert_eq!(cgroup_limit("5:cpu:/other\n4:memory:/c\n0::/\n", mount.path()), Some(700));
        assert_eq!(cgroup_limit("0::/\n", mount.path()), None);
    }
}
