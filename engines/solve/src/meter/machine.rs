//! How much memory the machine, the container and `ulimit` leave to this process.

use std::fs;
use std::path::Path;

/// The bytes that all pairs may hold together. It leaves enough for a table to double.
pub(super) fn room() -> u64 {
    (memory() / 2).min(address_space() / 4)
}

/// The bytes that the machine and the container let us fill.
pub(super) fn memory() -> u64 {
    physical_memory().min(container_limit())
}

/// The bytes that the stacks of all workers may reserve together.
pub fn room_for_stacks() -> usize {
    usize::try_from(address_space() / 4).unwrap_or(usize::MAX)
}

fn address_space() -> u64 {
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the call writes only to `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur
    });
    limits[0].min(limits[1])
}

fn physical_memory() -> u64 {
    // SAFETY: the calls take no pointer.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    u64::try_from(pages.saturating_mul(size)).unwrap_or(u64::MAX)
}

/// The least limit of our control group and those above it.
fn container_limit() -> u64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let limit = |group: &Path| {
        fs::read_to_string(Path::new("/sys/fs/cgroup").join(group).join("memory.max"))
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    Path::new(group).ancestors().filter_map(limit).min().unwrap_or(u64::MAX)
}
