//! Runs Z3 where a crash, a hang or a blow-up costs only one query.
//!
//! Each thread has a server: a copy of this program, started on first need and replaced after any
//! failure. Scripts and their output cross a socket, each ended by a NUL. A program that embeds this
//! crate cannot be copied, so there the server is a thread, which is abandoned instead of killed.

use std::cell::RefCell;
use std::ffi::CString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::library::Library;
use crate::Stop;
use crate::meter::clock;

/// Set in a server's environment, to the bytes that it may use.
const SERVER_VARIABLE: &str = "REFINES_Z3_SERVER";
/// How often a thread that waits for Z3 looks whether its work was called off.
const TICK: Duration = Duration::from_millis(10);
const STACK_BYTES: usize = 256 << 20;
/// The status with which Z3 ends the process when it passes its memory limit.
const OUT_OF_MEMORY_STATUS: i32 = 101;

/// Whether this program calls [`serve_if_child`], so that a copy of it can be a server.
static CAN_SERVE: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    safe fn _exit(status: std::ffi::c_int) -> !;
}

thread_local! {
    static SERVER: RefCell<Option<Server>> = const { RefCell::new(None) };
}

/// Runs `script` and returns what it printed.
pub(super) fn run(script: &str, max_memory: u64, deadline: Instant) -> Result<String, Stop> {
    let failed = |error: io::Error| Stop::Failed(format!("cannot start Z3: {error}"));
    let mut server = match SERVER.take().filter(|server| server.max_memory == max_memory) {
        Some(server) => server,
        None => Server::start(max_memory).map_err(failed)?,
    };
    match server.exchange(script, deadline) {
        Ok(output)
            if ["out of memory", "memory exceeded", "memout"].iter().any(|sign| output.contains(sign)) =>
        {
            Err(Stop::Memory)
        }
        Ok(output) => {
            SERVER.set(Some(server));
            Ok(output)
        }
        Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::WouldBlock) => {
            Err(Stop::Timeout)
        }
        Err(_) => Err(server.cause_of_death()),
    }
}

/// If this process was started as a server, serves until its parent hangs up, and exits.
pub fn serve_if_child() {
    let Some(max_memory) = std::env::var(SERVER_VARIABLE).ok().and_then(|bytes| bytes.parse().ok()) else {
        CAN_SERVE.store(true, Ordering::Relaxed);
        return;
    };
    if let Ok(library) = Library::get() {
        library.limit_memory(max_memory);
    }
    let served = io::stdin().as_fd().try_clone_to_owned().and_then(|socket| serve(socket.into()));
    // Z3 may still be running, so its destructors must not.
    _exit(i32::from(served.is_err()));
}

/// Z3 gets a thread of its own, so that this one sees the other end close even in the middle of a query.
fn serve(socket: UnixStream) -> io::Result<()> {
    let (sender, scripts) = mpsc::channel::<CString>();
    let mut replies = socket.try_clone()?;
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut reply = |output: &[u8]| replies.write_all(&[output, b"\0"].concat());
        scripts.iter().try_for_each(|script| match Library::get() {
            Ok(library) => library.run(&script, &mut reply),
            Err(advice) => reply(advice.as_bytes()),
        })
    })?;
    for script in BufReader::new(socket).split(0) {
        sender.send(CString::new(script?)?).map_err(io::Error::other)?;
    }
    Ok(())
}

struct Server {
    socket: UnixStream,
    process: Option<Child>,
    max_memory: u64,
}

impl Server {
    fn start(max_memory: u64) -> io::Result<Server> {
        let (socket, far_end) = UnixStream::pair()?;
        if !CAN_SERVE.load(Ordering::Relaxed) {
            Library::get().iter().for_each(|library| library.delay_exit());
            thread::Builder::new().spawn(move || serve(far_end))?;
            return Ok(Server { socket, process: None, max_memory });
        }
        let process = Command::new(std::env::current_exe()?)
            .env(SERVER_VARIABLE, max_memory.to_string())
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Server { socket, process: Some(process), max_memory })
    }

    fn exchange(&mut self, script: &str, deadline: Instant) -> io::Result<String> {
        let remaining = || {
            let left = clock::left(deadline);
            if left.is_zero() { Err(ErrorKind::TimedOut) } else { Ok(Some(left)) }
        };
        for piece in script.as_bytes().chunks(1 << 16).chain([&[0][..]]) {
            self.socket.set_write_timeout(remaining()?)?;
            self.socket.write_all(piece)?;
        }
        let (mut output, mut buffer) = (Vec::new(), [0; 1 << 14]);
        while output.pop_if(|last| *last == 0).is_none() {
            self.socket.set_read_timeout(remaining()?.min(Some(TICK)))?;
            match self.socket.read(&mut buffer) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Ok(length) => output.extend(&buffer[..length]),
                Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn cause_of_death(&mut self) -> Stop {
        match self.stop() {
            Some(status) if status.code() == Some(OUT_OF_MEMORY_STATUS) => Stop::Memory,
            Some(status) => Stop::Failed(format!("Z3 crashed ({status})")),
            None => Stop::Failed("Z3 crashed".to_owned()),
        }
    }

    fn stop(&mut self) -> Option<std::process::ExitStatus> {
        let mut process = self.process.take()?;
        process.kill().and_then(|()| process.wait()).ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
