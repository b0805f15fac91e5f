//! The worker program: it answers queries on the socket that is its standard input, until that closes.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::{env, panic, thread};

use z3::ast::BV;
use z3::{Config, SatResult, Solver};
use z3_sys::ErrorCode;

use crate::library;
use crate::protocol::{Answer, Error, Greeting, Query, WORKER_VARIABLE, line};

const STACK_BYTES: usize = 256 << 20;

/// The C library calls this before `main`, and by its priority before the executable's other constructors.
#[used]
#[unsafe(link_section = ".init_array.00101")]
pub(crate) static ENTRY: extern "C" fn() = serve_if_worker;

extern "C" fn serve_if_worker() {
    let Some(max_memory) = env::var(WORKER_VARIABLE).ok().and_then(|bytes| bytes.parse().ok()) else {
        return;
    };
    // SAFETY: the calls take no pointer.
    unsafe {
        // A set-user-ID program must not load a library that its caller names.
        let served = libc::getauxval(libc::AT_SECURE) == 0 && serve(max_memory).is_ok();
        // Z3 may still be running, so its destructors must not.
        libc::_exit(i32::from(!served));
    }
}

/// Z3 gets a thread of its own, so that this one sees the socket close even in the middle of a query.
fn serve(max_memory: u64) -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut replies = socket.try_clone()?;
    let greeting: Greeting =
        library::load().map(|()| z3::full_version().trim_start_matches("Z3 ").to_owned());
    replies.write_all(&line(&greeting))?;
    greeting.map_err(io::Error::other)?;

    let (sender, queries) = mpsc::channel::<Query>();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        z3::set_global_param("memory_max_size", &(max_memory >> 20).clamp(1, u32::MAX.into()).to_string());
        queries.iter().try_for_each(|query| {
            // The `z3` crate panics when Z3 cannot allocate an object.
            let answer = panic::catch_unwind(|| z3::with_z3_config(&Config::new(), || solve(&query)));
            replies.write_all(&line(&answer.unwrap_or(Err(Error::Memory))))
        })
    })?;
    for query in BufReader::new(socket).lines() {
        sender.send(serde_json::from_str(&query?)?).map_err(io::Error::other)?;
    }
    Ok(())
}

fn solve(query: &Query) -> Result<Answer, Error> {
    let solver = Solver::new_for_logic(query.logic.as_str()).ok_or(Error::Rejected)?;
    solver.from_string(query.script.as_str());
    last_error(&solver)?;
    let result = solver.check();
    last_error(&solver)?;
    match result {
        SatResult::Unsat => Ok(Answer::Unsat),
        SatResult::Sat => values(&solver, &query.constants).map(Answer::Sat).ok_or(Error::UnreadableModel),
        SatResult::Unknown => {
            let reason = solver.get_reason_unknown().unwrap_or_default();
            Err(if reason.contains("memory") || reason.contains("memout") {
                Error::Memory
            } else {
                Error::GaveUp
            })
        }
    }
}

/// Whether the last call failed, which the `z3` crate does not tell.
fn last_error(solver: &Solver) -> Result<(), Error> {
    // SAFETY: the solver keeps its context alive.
    match unsafe { z3_sys::Z3_get_error_code(solver.get_context().get_z3_context()) } {
        ErrorCode::Ok => Ok(()),
        ErrorCode::MemoutFail => Err(Error::Memory),
        _ => Err(Error::Rejected),
    }
}

fn values(solver: &Solver, constants: &[(String, u32)]) -> Option<Vec<String>> {
    let model = solver.get_model()?;
    let value = |(name, width): &(String, u32)| model.eval(&BV::new_const(name.as_str(), *width), true);
    constants.iter().map(|constant| Some(value(constant)?.to_string())).collect()
}
