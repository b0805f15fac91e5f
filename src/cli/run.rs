//! `refines run`: executes a program or a function in the interpreter.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use refines_check::STACK_BYTES;
use refines_interpret::{
    Argument, Lane, Limit, Limits, Run, Scalar, Stop, Streams, from_f64, mask, run_program,
};
use refines_ir::{Function, Type};

use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::explain::execution::{value_text, widen};
use crate::input::document::Document;
use crate::report::Status;
use crate::report::human::{Painter, plain};

/// Nested calls, and bytes of the program's memory.
const DEPTH: usize = 50_000;
const MEMORY: u64 = 256 << 20;

/// How many of the running functions are listed.
const CALLERS: usize = 12;

#[derive(Args)]
pub(super) struct Program {
    /// The module: .ll, .bc, or - for standard input
    file: PathBuf,

    /// The arguments of the program, or those of the function that --func names
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    args: Vec<String>,

    /// Stop after this many instructions
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    max_steps: u64,
}

pub(super) fn run(names: &[String], flags: &CheckFlags, program: &Program) -> Result<ExitCode> {
    let document = Document::read(&program.file)?;
    if let Some((_, fault)) = document.faults().next() {
        return Err(fault);
    }
    let name = match names {
        [] => "main",
        [name] => name,
        _ => return Err(Error::new("run takes one --func")),
    };
    let function = document.definition(name).ok_or_else(|| {
        Error::new(format!("{} does not define @{name}; name a function with --func", document.name))
    })?;
    let limits = Limits {
        steps: program.max_steps,
        depth: DEPTH,
        memory: flags.max_memory.map_or(MEMORY, |bytes| bytes / 8),
    };
    let work = || catch_panic(|| execute(&document, function, program, limits))?;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .cannot("start", "a thread")?;
        thread.join().expect("panics are caught").map(Status::into)
    })
}

fn execute(document: &Document, function: &Function, given: &Program, limits: Limits) -> Result<Status> {
    let vscale = function.attributes.vscale_range().map_or(1, |(least, _)| least.max(1));
    let program = refines_interpret::Program::alone(&document.module, vscale);
    let arguments = arguments(&program, function, document, &given.args)?;
    let mut output = BufWriter::new(io::stdout().lock());
    let run = run_program(
        &program,
        function,
        &arguments,
        limits,
        Streams { output: &mut output, error: &mut io::stderr() },
    );
    output.flush().cannot("write", "the program's output")?;
    let scalars = program.scalars(&function.ty.result).unwrap_or_default();
    let (status, report) = report(document, function, &scalars, &run, limits);
    io::stderr().write_all(report.as_bytes()).ok();
    Ok(status)
}

fn arguments(
    program: &refines_interpret::Program<'_>,
    function: &Function,
    document: &Document,
    words: &[String],
) -> Result<Vec<Argument>> {
    let (name, types) = (&function.name, &function.ty.params);
    if name == "main"
        && matches!(&types[..], [] | [_, _] | [_, _, _])
        && types.iter().skip(1).all(Type::is_pointer)
    {
        let texts: Vec<_> =
            [&document.name].into_iter().chain(words).map(|word| word.clone().into_bytes()).collect();
        let count = Argument::Lanes([Lane::new(texts.len() as u128)].into());
        return Ok(vec![count, Argument::Texts(texts), Argument::Texts(Vec::new())]);
    }
    if words.len() != types.len() {
        return Err(Error::new(format!(
            "@{name} has the type {}, and is given {} arguments",
            function.ty,
            words.len()
        )));
    }
    let read = |(word, ty): (&String, &Type)| {
        if ty.is_pointer() && !matches!(&**word, "null" | "poison") {
            return Ok(Argument::Text(word.clone().into_bytes()));
        }
        // A type that is not covered is reported when the function is called.
        let Some(scalars) = program.scalars(ty) else { return Ok(Argument::Lanes(Default::default())) };
        let parts: Vec<&str> = word.split(',').map(str::trim).collect();
        let lanes = scalars
            .iter()
            .zip(parts.iter().cycle())
            .map(|(&scalar, part)| lane(part, scalar))
            .collect::<Option<_>>();
        let lanes = lanes.filter(|_| parts.len() == 1 || parts.len() == scalars.len());
        lanes.map(Argument::Lanes).ok_or_else(|| Error::new(format!("`{word}` is no value of the type {ty}")))
    };
    words.iter().zip(types).map(read).collect()
}

fn lane(word: &str, scalar: Scalar) -> Option<Lane> {
    match (word, scalar) {
        ("poison", _) => Some(Lane::poison(0)),
        ("undef", _) => Some(Lane::undef(scalar.width(), 0)),
        ("null", Scalar::Pointer(_)) | ("false", Scalar::Int(1)) => Some(Lane::ZERO),
        ("true", Scalar::Int(1)) => Some(Lane::new(1)),
        (_, Scalar::Pointer(_)) => None,
        (_, Scalar::Float(kind)) => Some(Lane::new(from_f64(kind, word.parse().ok()?))),
        (_, Scalar::Int(width)) => {
            let digits = word.strip_prefix('-').unwrap_or(word);
            let size = digits
                .strip_prefix("0x")
                .map_or_else(|| digits.parse(), |hex| u128::from_str_radix(hex, 16))
                .ok()?;
            let (bits, most) = if word.starts_with('-') {
                (size.wrapping_neg(), 1 << (width - 1))
            } else {
                (size, mask(width))
            };
            (size <= most).then(|| Lane::new(bits & mask(width)))
        }
    }
}

fn report(
    document: &Document,
    function: &Function,
    scalars: &[Scalar],
    run: &Run<'_>,
    limits: Limits,
) -> (Status, String) {
    let painter = Painter::for_stream(&io::stderr());
    let place = |span| format!("{}:{}", document.name, document.line_of(span));
    let choice = run
        .choice
        .iter()
        .map(|it| painter.warning(&format!("{}: {}, so other runs may differ", place(it.span), it.text)));
    let mut text: String = choice.collect();
    let mut labels = vec![(run.at, "here")];
    let (status, message) = match &run.stop {
        Stop::Undefined(undefined) => {
            labels = vec![(run.at, &undefined.why)];
            labels.extend(undefined.history.iter().map(|it| (widen(&document.module, it.span), it.text)));
            (Status::Failed, format!("undefined behaviour: {}", undefined.why))
        }
        Stop::Unsupported(what) => (Status::Undecided, format!("unsupported: {what}")),
        Stop::Doubt(what) => (Status::Undecided, format!("unsupported: {what}")),
        Stop::Limit(Limit::Steps) => (
            Status::Undecided,
            format!("the limit of {} instructions is reached; see --max-steps", limits.steps),
        ),
        Stop::Limit(Limit::Depth) => (Status::Undecided, "the limit on nested calls is reached".to_owned()),
        Stop::Limit(Limit::Memory) => {
            (Status::Undecided, "the limit on memory is reached; see --max-memory".to_owned())
        }
        ending => {
            let line = match ending {
                Stop::Returned(value) if value.is_empty() => format!("@{} returned", function.name),
                Stop::Returned(value) => {
                    format!("@{} returned {}", function.name, value_text(scalars, value))
                }
                Stop::Exited(status) => {
                    format!("the program exited with {}", value_text(&[Scalar::Int(32)], &[*status]))
                }
                Stop::Unwound => format!("an exception left @{}", function.name),
                _ => format!("the program aborted at {}", place(run.at)),
            };
            return (Status::Passed, text + &plain(&line) + "\n");
        }
    };
    text += &painter
        .error(&Error { message, excerpt: Some(document.excerpt(&document.name, labels.into_iter())) });
    let places = std::iter::once(run.at).chain(run.stack.iter().rev().map(|&(_, call)| call));
    for (&(function, _), span) in run.stack.iter().rev().zip(places).take(CALLERS) {
        let instruction =
            function.body.iter().flat_map(|body| body.instructions()).find(|it| it.span == span);
        let origin = instruction.and_then(|it| document.module.source_location(it)).filter(|it| it.line > 0);
        let origin = origin
            .map_or(String::new(), |it| format!(", compiled from {}:{}:{}", it.file, it.line, it.column));
        text += &format!("  {}\n", plain(&format!("in @{} at {}{origin}", function.name, place(span))));
    }
    if let more @ 1.. = run.stack.len().saturating_sub(CALLERS) {
        text += &format!("  and {more} more\n");
    }
    (status, text)
}
