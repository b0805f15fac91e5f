//! `serve`: answers one request a line on the standard streams, so that a program pays for one process only.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use refines_ir::limits::TEXT_BYTES;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::args::{Flags, Role};
use crate::checker::options::CheckFlags;
use crate::checker::{Checker, Services};
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::input::document::Document;
use crate::input::pair::{Pairing, Selection};
use crate::report::record::Record;

/// The longest request: two modules, with room for escapes.
const MAX_LINE_BYTES: u64 = 3 * TEXT_BYTES as u64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    source: String,
    target: Option<String>,
    #[serde(default)]
    functions: Vec<String>,
    #[serde(default)]
    flags: Vec<String>,
}

#[derive(Default, Serialize)]
struct Response {
    id: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Record>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

pub(super) fn run(flags: &Flags) -> Result<ExitCode> {
    let (services, _) = flags.open(Role::Direct)?;
    let serve = || {
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).cannot("read", "a request")?
            > 0
        {
            if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n').cannot("read", "a request")?;
            }
            if !line.trim_ascii().is_empty() {
                let response = serde_json::to_string(&respond(&line, &flags.check, &services))
                    .expect("a response is plain data");
                io::stdout().write_all((response + "\n").as_bytes()).cannot("write", "a response")?;
            }
            line.clear();
        }
        Ok(ExitCode::SUCCESS)
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(refines_check::STACK_BYTES).spawn_scoped(scope, serve);
        thread
            .cannot("start", "the worker thread")?
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn respond(line: &[u8], flags: &CheckFlags, services: &Services) -> Response {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let mut object =
        serde_json::from_slice::<serde_json::Map<String, Value>>(line).cannot("read", "the request");
    let id = object.as_mut().ok().and_then(|object| object.remove("id")).unwrap_or_default();
    let request = object.and_then(|object| Request::deserialize(object).cannot("read", "the request"));
    let response = request.and_then(|request| catch_panic(|| answer(&request, flags, services))?);
    let refusal = |error: Error| Response { error: Some(error.to_string()), ..Response::default() };
    Response { id, ..response.unwrap_or_else(refusal) }
}

/// The records of a request, and what is wrong with its other functions.
fn answer(request: &Request, flags: &CheckFlags, services: &Services) -> Result<Response> {
    let flags = CheckFlags::from_words(&request.flags.join(" ")).map_err(Error::new)?.or(flags);
    let parse =
        |name: &str, text: &str| Document::parse(name.to_owned(), text.trim_start_matches('\u{feff}'));
    let selection = Selection { functions: request.functions.clone(), ..Selection::default() };
    let source = parse("source", &request.source)?;
    let mut found = match &request.target {
        Some(target) => Pairing::of_modules(&source, &parse("target", target)?, &selection),
        None => Pairing::within(&source, &selection),
    };
    let checker = Checker::new(&flags, None, services.clone());
    let errors: Vec<String> = found.errors.iter().map(Error::to_string).collect();
    let warnings = std::mem::take(&mut found.warnings);
    let findings: Vec<Record> = found.into_jobs().into_iter().map(|job| checker.finish(job)).collect();
    let error = (!errors.is_empty()).then(|| errors.join("\n"));
    let findings = (!findings.is_empty() || error.is_none()).then_some(findings);
    Ok(Response { id: Value::Null, findings, error, warnings })
}
