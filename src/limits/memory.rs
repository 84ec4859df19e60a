//! How much memory the process holds, and how much it could get.

/// The resident size of the process in bytes, where the system tells.
pub fn resident_memory() -> Option<u64> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem as u64)
}

/// What the system allows, less a margin for the growth between two readings.
#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    pub resident: u64,
    pub address_space: u64,
}

impl Ceiling {
    #[cfg(target_os = "linux")]
    pub fn of_this_machine() -> Ceiling {
        use rustix::process::{Resource, getrlimit};
        let system = rustix::system::sysinfo();
        let installed = u64::from(system.mem_unit).saturating_mul(system.totalram as _);
        let physical = installed.min(control_group_limit().unwrap_or(u64::MAX));
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        let address_space = limits.into_iter().flatten().min().unwrap_or(u64::MAX);
        Ceiling { resident: physical / 10 * 7, address_space: address_space / 10 * 6 }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of_this_machine() -> Ceiling {
        Ceiling { resident: 6 << 30, address_space: u64::MAX }
    }

    /// The share of the ceiling in use, with `extra` more bytes and the user's own `limit`.
    pub fn share_used(self, limit: Option<u64>, extra: u64) -> f64 {
        let Some(stats) = memory_stats::memory_stats() else { return 0.0 };
        let share = |used: usize, allowed: u64| (used as u64).saturating_add(extra) as f64 / allowed as f64;
        let resident = share(stats.physical_mem, limit.unwrap_or(self.resident));
        resident.max(share(stats.virtual_mem, self.address_space))
    }
}

/// The limit that a container or a batch scheduler has set.
#[cfg(target_os = "linux")]
fn control_group_limit() -> Option<u64> {
    let read = |path: &std::path::Path| std::fs::read_to_string(path).ok()?.trim().parse::<u64>().ok();
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let root = std::path::Path::new("/sys/fs/cgroup");
    let files = std::path::Path::new(own).ancestors().map(|group| root.join(group).join("memory.max"));
    files.chain([root.join("memory/memory.limit_in_bytes")]).filter_map(|file| read(&file)).min()
}
