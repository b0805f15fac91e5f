//! Starts a worker, talks to it, and kills it.

use std::ffi::c_void;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::protocol::{Answer, Error, Greeting, OUT_OF_MEMORY_STATUS, Query, WORKER_VARIABLE, line};

/// How often a thread that waits for a worker asks whether to go on.
const TICK: Duration = Duration::from_millis(10);

/// After this many ticks in which a worker has used no CPU time it is taken to hang, and waiting counts as its time.
const IDLE_TICKS: u32 = 50;

/// Is told the time that a worker has spent since the last call, and says whether to give up on it.
pub type IsLate<'a> = &'a dyn Fn(Duration) -> bool;

/// A worker's CPU clock.
struct Usage {
    clock: libc::clockid_t,
    reported: Duration,
    idle_ticks: u32,
}

/// A process that runs Z3. It is killed when this is dropped, and ends when its parent does.
pub struct Worker {
    socket: UnixStream,
    process: Child,
    usage: Usage,
    version: String,
}

impl Worker {
    /// Starts a worker that may use `max_memory` bytes, and waits for it to load Z3 until `is_late` says so.
    pub fn start(max_memory: u64, is_late: IsLate<'_>) -> Result<Worker, Error> {
        let mut worker = Worker::spawn(max_memory).map_err(|error| Error::CannotStart(error.to_string()))?;
        let greeting: io::Result<Greeting> = worker.receive(is_late);
        worker.version = greeting.map_err(|error| worker.diagnose(&error))??;
        Ok(worker)
    }

    /// The version of the Z3 that the worker has loaded.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Waits for the answer to `query` until `is_late` says so. After an error the worker is fit only to be dropped.
    pub fn solve(&mut self, query: &Query, is_late: IsLate<'_>) -> Result<Answer, Error> {
        let reply = self.send(&line(query), is_late).and_then(|()| self.receive(is_late));
        reply.map_err(|error| self.diagnose(&error))?
    }

    fn spawn(max_memory: u64) -> io::Result<Worker> {
        let (socket, far_end) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TICK))?;
        socket.set_write_timeout(Some(TICK))?;
        let process = Command::new(program()?)
            .env(WORKER_VARIABLE, max_memory.to_string())
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Worker { socket, usage: Usage::of(&process), process, version: String::new() })
    }

    fn send(&mut self, mut bytes: &[u8], is_late: IsLate<'_>) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[transfer(&mut self.usage, || self.socket.write(bytes), is_late)?..];
        }
        Ok(())
    }

    fn receive<T: DeserializeOwned>(&mut self, is_late: IsLate<'_>) -> io::Result<T> {
        let (mut line, mut buffer) = (Vec::new(), [0; 1 << 14]);
        while line.last() != Some(&b'\n') {
            let length = transfer(&mut self.usage, || self.socket.read(&mut buffer), is_late)?;
            line.extend(&buffer[..length]);
        }
        Ok(serde_json::from_slice(&line)?)
    }

    /// Stops a worker that did not answer, and tells why it did not.
    fn diagnose(&mut self, error: &io::Error) -> Error {
        match self.stop() {
            _ if error.kind() == ErrorKind::TimedOut => Error::Timeout,
            Ok(status) if status.code() == Some(OUT_OF_MEMORY_STATUS) => Error::Memory,
            Ok(status) => Error::Crashed(status.to_string()),
            Err(error) => Error::Crashed(error.to_string()),
        }
    }

    fn stop(&mut self) -> io::Result<ExitStatus> {
        self.process.kill().and_then(|()| self.process.wait())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

impl Usage {
    fn of(process: &Child) -> Self {
        let mut clock = libc::CLOCK_MONOTONIC;
        // SAFETY: the call writes only to `clock`.
        unsafe { libc::clock_getcpuclockid(process.id() as libc::pid_t, &mut clock) };
        let mut usage = Usage { clock, reported: Duration::ZERO, idle_ticks: 0 };
        usage.take(false);
        usage
    }

    /// The time that the worker has spent since the last call, which was a tick ago if `has_waited`.
    fn take(&mut self, has_waited: bool) -> Duration {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call writes only to `time`.
        unsafe { libc::clock_gettime(self.clock, &mut time) };
        let spent = Duration::new(time.tv_sec as u64, time.tv_nsec as u32).saturating_sub(self.reported);
        self.reported += spent;
        self.idle_ticks = if has_waited && spent.is_zero() { self.idle_ticks + 1 } else { 0 };
        if self.idle_ticks > IDLE_TICKS { TICK } else { spent }
    }
}

/// Repeats a read or a write until it moves some bytes.
fn transfer(
    usage: &mut Usage,
    mut attempt: impl FnMut() -> io::Result<usize>,
    is_late: IsLate<'_>,
) -> io::Result<usize> {
    let mut has_waited = false;
    while !is_late(usage.take(has_waited)) {
        match attempt() {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {
                has_waited = true;
            }
            result => {
                // What has arrived is kept, however late.
                is_late(usage.take(false));
                return result;
            }
        }
    }
    Err(ErrorKind::TimedOut.into())
}

/// An executable that holds the worker: this one, or `refines` if this code is in a shared library.
fn program() -> io::Result<PathBuf> {
    let object_at = |address: *const c_void| {
        // SAFETY: zeros are a valid `Dl_info`, and the call writes only to it.
        unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &mut info);
            info.dli_fbase
        }
    };
    // SAFETY: the call takes no pointer.
    let start = unsafe { libc::getauxval(libc::AT_ENTRY) } as *const c_void;
    let is_in_executable = object_at(start) == object_at((&raw const crate::worker::ENTRY).cast());
    if is_in_executable { std::env::current_exe() } else { Ok("refines".into()) }
}
