//! A pass plugin that sends only what each pass changed, where dumps print the whole module.
//!
//! LLVM has no stable ABI, so we carry the plugin's source and build it for the user's LLVM.

mod build;
mod image;
mod piece;
mod records;

use std::env;
use std::path::Path;
use std::process::Command;

use self::build::Plugin;
pub(crate) use self::image::Surroundings;
use self::records::Records;
use super::dumps::{self, Dump, Failure, FailureKind, Stream};
use super::process::Process;
use super::tool::{Stage, Tool};
use crate::diagnostic::error::{Error, Result};

/// The variable that turns the plugin `off`, or `on` at any price.
const CHOICE: &str = "REFINES_PLUGIN";

/// The product of a module's bytes and definitions at which dumps take about as long as building the plugin.
const WORTH_WAITING: usize = 2 << 20;

/// How a command is to report its passes.
#[derive(Clone, Copy)]
pub(super) enum Hook<'a> {
    /// By loading this plugin.
    Plugin(&'a Path),
    /// By printing dumps, for which LLVM needs these flags.
    Dumps(&'a [String]),
}

/// Starts the command that `hooked` makes, with the plugin if it is ready or worth waiting for.
pub(super) fn spawn(
    tool: &Tool,
    first: Stage,
    scratch: &Path,
    hooked: impl Fn(Hook<'_>) -> Result<Command>,
) -> Result<Stream> {
    let with_dumps = || dumps::spawn(tool, first, scratch, |flags| hooked(Hook::Dumps(flags)));
    let with_plugin = |path: &Path| -> Result<Stream> {
        Ok(Box::new(Records::new(Process::start(tool, first, hooked(Hook::Plugin(path))?)?)))
    };
    match &*env::var(CHOICE).unwrap_or_default() {
        "" => {}
        "off" => return with_dumps(),
        "on" => return with_plugin(Plugin::request(tool)?.wait()?),
        other => return Err(Error::new(format!("{CHOICE} must be on or off, not {other}"))),
    }
    let Ok(plugin) = Plugin::request(tool) else { return with_dumps() };
    if !plugin.is_ready() {
        let mut dumps = with_dumps()?.peekable();
        let is_large = matches!(dumps.peek(), Some(Ok(start)) if cost_of_dumps(start) >= WORTH_WAITING);
        if !is_large || plugin.wait().is_err() {
            return Ok(Box::new(dumps));
        }
    }
    let mut records = with_plugin(plugin.wait()?)?.peekable();
    match records.peek() {
        Some(Ok(_) | Err(Failure::Other(FailureKind::Stalled, _))) => Ok(Box::new(records)),
        // Some builds of LLVM load no plugin. If the fault is the input's, this run will find it again.
        _ => with_dumps(),
    }
}

fn cost_of_dumps(start: &Dump) -> usize {
    start.text.len().saturating_mul(start.text.matches("\ndefine ").count())
}
