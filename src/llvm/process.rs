//! One run of a tool whose log we read, and which is stopped if it hangs.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, thread};

use super::tool::{Stage, Tool};
use crate::diagnostic::error::{Context, Result};
use crate::system::files;

/// The variable that says for how many seconds a tool may be silent.
const STALL_LIMIT: &str = "REFINES_STALL_SECONDS";

/// A running tool. Reading from it gives its standard error, which ends early if the tool hangs.
pub(super) struct Process {
    child: Child,
    log: ChildStderr,
    output: File,
    /// The seconds of silence that count as a hang.
    limit: u64,
    pub stage: Stage,
    stalled: bool,
}

/// How a run ended, if not with success.
pub(super) enum Ending {
    Failed(ExitStatus),
    /// The tool was killed or hung, or we lost track of it.
    Lost(String),
    Stalled(String),
}

impl Process {
    pub fn start(tool: &Tool, stage: Stage, mut command: Command) -> Result<Self> {
        let limit = env::var(STALL_LIMIT)
            .map_or(Ok(tool.stall_seconds), |text| text.parse())
            .cannot("read", STALL_LIMIT)?;
        let output = tempfile::tempfile().cannot("create", "a temporary file")?;
        command.stdout(output.try_clone().cannot("share", "a temporary file")?).stderr(Stdio::piped());
        let mut child = command.spawn().cannot("run", &tool.name)?;
        let log = child.stderr.take().expect("standard error is piped");
        Ok(Self { child, log, output, limit, stage, stalled: false })
    }

    /// Waits for the tool, whose log has been read to its end.
    pub fn finish(&mut self) -> std::result::Result<(), Ending> {
        let (mut pause, mut waited) = (Duration::from_micros(100), Duration::ZERO);
        while !self.stalled {
            match self.child.try_wait().map_err(|cause| Ending::Lost(cause.to_string()))? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => return Err(Ending::Failed(status)),
                None => thread::sleep(pause),
            }
            waited += pause;
            pause = Duration::from_millis(50).min(2 * pause);
            self.stalled = self.limit > 0 && waited.as_secs() >= self.limit;
        }
        self.kill();
        Err(Ending::Stalled(format!("it made no progress for {} s, and was stopped", self.limit)))
    }

    /// The module that the tool has written to its standard output, if it has.
    pub fn module(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        self.output.rewind().and_then(|()| self.output.read_to_end(&mut bytes)).ok()?;
        let mut text = files::decode(&bytes);
        Some(text.split_off(text.find("; ModuleID")?))
    }

    /// Whether the log has something to read within a second.
    fn speaks(&self) -> bool {
        let mut log = libc::pollfd { fd: self.log.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one valid entry.
        unsafe { libc::poll(&raw mut log, 1, 1000) > 0 }
    }

    fn kill(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            kill_with_descendants(self.child.id() as libc::pid_t);
            self.child.wait().ok();
        }
    }
}

impl Read for Process {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Seconds are counted one by one, so that the time for which we are suspended counts as one.
        let mut silence = 0;
        while !self.stalled && !self.speaks() {
            silence += u64::from(self.stage == Stage::Optimiser);
            self.stalled = self.limit > 0 && silence >= self.limit;
        }
        if self.stalled { Ok(0) } else { self.log.read(buffer) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The signal that killed a tool, or the program that the tool, being a shell script, ran.
pub(super) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status
        .signal()
        .or_else(|| status.code().map(|code| code - 128).filter(|signal| (1..=64).contains(signal)))
}

/// A tool may be a script, and the program that hangs its child.
fn kill_with_descendants(id: libc::pid_t) {
    let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(id, libc::SIGKILL) };
    children.split_whitespace().filter_map(|child| child.parse().ok()).for_each(kill_with_descendants);
}
