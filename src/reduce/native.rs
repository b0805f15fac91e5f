//! Runs a program before and after the pass: compiled by `lli`, and in our interpreter, which sees poison and UB.

use std::io::{self, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use refines_interpret::{Limits, Stop, Streams, run_program};
use refines_ir::Module;
use serde::Serialize;

use crate::diagnostic::error::{Context, Result};
use crate::llvm::tool::{Input, Tool};
use crate::system::files;

const TIME_LIMIT: Duration = Duration::from_secs(10);
const LIMITS: Limits = Limits { steps: 10_000_000, depth: 1000, memory: 16 << 20 };

/// How much of a program's output is kept.
const LONGEST_OUTPUT: u64 = 4096;

/// `lli` must not optimise, and its default JIT refuses a data layout that is written in another way than the host's.
pub(super) const LLI_FLAGS: [&str; 2] = ["-O0", "-jit-kind=mcjit"];

/// The strongest thing that runs of the program have shown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Evidence {
    /// Compiled code does one thing before the pass and another after it.
    Native,
    /// Only the interpreter tells the two apart.
    Interpreter,
    /// There is no program, or no run of it shows the fault.
    None,
}

/// What a run printed, and how it ended.
#[derive(PartialEq)]
pub(super) struct Output {
    pub text: String,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ending {
    Normal,
    Signal(i32),
    TimeLimit,
    Undefined(String),
    /// The program could not be run to its end, for a reason that says nothing of it.
    Refused,
}

impl Output {
    /// Whether this run went well, and `after` went another way.
    pub fn is_contradicted_by(&self, after: &Self) -> bool {
        self.ending == Ending::Normal && after.ending != Ending::Refused && self != after
    }
}

/// Whether code for this module can run here, and would run nothing but IR.
pub(super) fn is_for_host(module: &Module) -> bool {
    let layout = module.layout();
    let is_assembly = |it: &&refines_ir::Operand| matches!(it, refines_ir::Operand::InlineAsm(_));
    let mut instructions = module.functions().flat_map(|it| &it.body).flat_map(|body| body.instructions());
    layout.is_big_endian() == cfg!(target_endian = "big")
        && layout.pointer_bits(0) == usize::BITS
        && module.triple().is_none_or(|triple| triple.starts_with(std::env::consts::ARCH))
        && !instructions.any(|it| it.operands().iter().any(is_assembly))
        && !module.text().contains("\nmodule asm")
}

pub(super) fn compiled(lli: &Tool, text: &str, entry: &str, scratch: &Path) -> Result<Output> {
    let mut output = tempfile::tempfile().cannot("create", "a temporary file")?;
    let mut command = lli.command(LLI_FLAGS);
    command
        .arg(format!("-entry-function={entry}"))
        .current_dir(scratch)
        .env("LLVM_DISABLE_SYMBOLIZATION", "1");
    command.stdin(Input::holding(text.as_bytes())?.stdio()?).stderr(Stdio::null());
    command.stdout(output.try_clone().cannot("share", "a temporary file")?);
    let (mut child, start) = (command.spawn().cannot("run", &lli.name)?, Instant::now());
    let ending = loop {
        let is_flooding = output.metadata().is_ok_and(|it| it.len() > LONGEST_OUTPUT << 8);
        match child.try_wait().cannot("run", &lli.name)? {
            Some(status) if status.success() => break Ending::Normal,
            // LLVM aborts on what it cannot compile.
            Some(status) => {
                break status
                    .signal()
                    .filter(|&it| it != libc::SIGABRT)
                    .map_or(Ending::Refused, Ending::Signal);
            }
            None if start.elapsed() > TIME_LIMIT || is_flooding => {
                child.kill().and_then(|()| child.wait()).cannot("stop", &lli.name)?;
                break Ending::TimeLimit;
            }
            None => thread::sleep(Duration::from_millis(10)),
        }
    };
    let mut bytes = Vec::new();
    let read = output.rewind().and_then(|()| output.take(LONGEST_OUTPUT).read_to_end(&mut bytes));
    read.cannot("read", "the program's output")?;
    Ok(Output { text: files::decode(&bytes), ending })
}

pub(super) fn interpreted(text: &str, entry: &str) -> Output {
    let module = refines_ir::parse(text.to_owned()).ok();
    let Some((module, function)) = module.as_ref().and_then(|it| Some((it, it.find_function(entry)?))) else {
        return Output { text: String::new(), ending: Ending::Refused };
    };
    let (program, mut bytes) = (refines_interpret::Program::new(module, 1), Vec::new());
    let run =
        run_program(&program, function, &[], LIMITS, Streams { output: &mut bytes, error: &mut io::sink() });
    bytes.truncate(LONGEST_OUTPUT as usize);
    let ending = match run.stop {
        Stop::Returned(_) | Stop::Exited(_) => Ending::Normal,
        Stop::Undefined(undefined) => Ending::Undefined(undefined.why),
        _ => Ending::Refused,
    };
    Output { text: files::decode(&bytes), ending }
}
