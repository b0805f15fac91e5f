//! Splits what `-print-changed` writes to standard error into modules, one at a time.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus};

use super::plugin::Surroundings;
use super::process::{Ending, Process, fatal_signal};
use super::side_dumps::SideDumps;
use super::tool::{Stage, Tool};
use crate::diagnostic::error::Result;

/// Makes LLVM print the whole module after each pass that changes it.
const FLAGS: [&str; 2] = ["-print-changed", "-print-module-scope"];

/// Part of the name of each pass that analyses how the whole module uses its globals.
pub(super) const GLOBALS_ANALYSIS: &str = "GlobalsAA";

/// How each line of a module outside its function bodies can start.
const TOP_LEVEL: [&str; 13] = [
    ";",
    "@",
    "%",
    "!",
    "$",
    "^",
    "define ",
    "declare ",
    "attributes ",
    "target ",
    "source_filename",
    "module asm",
    "uselistorder",
];

/// The module before or after a pass, or as much of it as the pass's step needs.
#[derive(Default)]
pub(crate) struct Dump {
    /// `None` if this only shows what the next pass starts from.
    pub after: Option<PassRun>,
    /// Whether passes can by now draw on an analysis of how the whole module uses its globals.
    pub globals_analysed: bool,
    /// Grows each time that the pipeline starts to go over the functions again.
    pub round: usize,
    pub text: String,
    /// Where a counterexample must be found again, if the text leaves out what could rule it out.
    pub surroundings: Option<Surroundings>,
}

/// One run of a pass.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PassRun {
    /// The name of its class, such as `InstCombinePass`.
    pub name: String,
    pub unit: Unit,
}

/// What a pass ran on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Unit {
    /// The function with this name, or one of its loops.
    Function(String),
    /// The module, or a component of the call graph.
    Several,
}

impl Unit {
    /// Any number of functions, each on its own. No function has this name.
    pub(super) const EACH_FUNCTION: Self = Self::Function(String::new());
}

/// How a tool failed.
pub(crate) enum Failure {
    /// No pass is to blame.
    Other(FailureKind, String),
    /// It crashed while this pass ran.
    Crashed { during: PassRun, message: String },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FailureKind {
    /// It refused its flags or its input.
    Refused,
    /// It was killed, ran out of disk or memory, or kept its dumps from us.
    Broke,
    /// It hung, and we stopped it.
    Stalled,
}

/// A line that starts with `*** IR`.
#[derive(Debug, PartialEq)]
pub(super) enum Header {
    Start,
    Changed(PassRun),
    /// The pass changed nothing, or is filtered out.
    Omitted(PassRun),
    /// The pass destroyed its unit, so whatever it did is not printed.
    Invalidated(String),
    /// A pass manager or an adaptor, which changes nothing itself.
    Ignored(String),
}

/// Reads dumps from a stream of text.
struct Splitter<R> {
    stream: R,
    /// A line that has been read and not yet used.
    held: Option<String>,
    side: Option<SideDumps>,
    /// Passes that may have changed the module since the last dump.
    unseen: Vec<String>,
    globals_analysed: bool,
    round: usize,
    running: Option<PassRun>,
    /// The first error that the tool printed, or else the last line that was no part of a dump.
    complaint: String,
}

/// The modules of one run, from the start on. The last item is the tool's failure, if it fails.
pub(crate) type Stream = Box<dyn Iterator<Item = std::result::Result<Dump, Failure>> + Send>;

/// The dumps of a running tool, which waits whenever we are not ready for the next.
struct Dumps {
    splitter: Splitter<BufReader<Process>>,
    /// What is left to give once the tool has ended.
    last: Option<std::vec::IntoIter<std::result::Result<Dump, Failure>>>,
}

/// Starts the command that `with_flags` makes from the flags that LLVM needs, with files under `scratch`.
/// The command must write its last module to standard output.
pub(super) fn spawn(
    tool: &Tool,
    first: Stage,
    scratch: &Path,
    with_flags: impl FnOnce(&[String]) -> Result<Command>,
) -> Result<Stream> {
    let side = SideDumps::new(scratch)?;
    let command = with_flags(&[FLAGS.map(String::from).to_vec(), side.flags(tool.release)].concat())?;
    let log = BufReader::with_capacity(1 << 16, Process::start(tool, first, command)?);
    Ok(Box::new(Dumps { splitter: Splitter { side: Some(side), ..Splitter::new(log) }, last: None }))
}

impl Dumps {
    /// The module after the passes that ran last and left no dump, if there are any.
    fn after_unseen(&mut self) -> Option<std::result::Result<Dump, Failure>> {
        let Splitter { stream, unseen, .. } = &mut self.splitter;
        let pass = PassRun { name: unseen.last()?.clone(), unit: Unit::EACH_FUNCTION };
        let pass = pass.preceded_by(std::mem::take(unseen));
        Some(match stream.get_mut().module() {
            Some(text) => Ok(self.splitter.dump(Some(pass), text)),
            None => {
                Err(Failure::Other(FailureKind::Broke, format!("it printed no module after {}", pass.name)))
            }
        })
    }
}

impl Iterator for Dumps {
    type Item = std::result::Result<Dump, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.last.is_none() {
            let dump = self.splitter.next_dump();
            let process = self.splitter.stream.get_mut();
            process.stage = Stage::Optimiser;
            // A dump that runs to the end of the stream is complete only if the tool did not fail.
            if self.splitter.held.is_some() {
                return dump.map(Ok);
            }
            let last: Vec<_> = match process.finish() {
                Ok(()) => dump.map(Ok).into_iter().chain(self.after_unseen()).collect(),
                Err(ending) => {
                    vec![Err(Failure::new(ending, &self.splitter.complaint, self.splitter.running.take()))]
                }
            };
            self.last = Some(last.into_iter());
        }
        self.last.as_mut()?.next()
    }
}

impl Failure {
    /// `complaint` is the line of the tool's log that best says what went wrong.
    pub(super) fn new(ending: Ending, complaint: &str, running: Option<PassRun>) -> Self {
        let status = match ending {
            Ending::Failed(status) => status,
            Ending::Lost(message) => return Self::Other(FailureKind::Broke, message),
            Ending::Stalled(message) => {
                let place = running.map(|pass| format!(" in {}", pass.name)).unwrap_or_default();
                return Self::Other(FailureKind::Stalled, message + &place);
            }
        };
        let is_killed = fatal_signal(status).is_some();
        let is_telling = is_error(complaint) || !is_killed && !complaint.is_empty();
        let message = if is_telling { complaint.to_owned() } else { status.to_string() };
        match running {
            _ if lacks_resources(&message) => Self::Other(FailureKind::Broke, message),
            Some(during) if is_crash(status) => Self::Crashed { during, message },
            _ if is_killed || is_crash(status) || !is_telling => Self::Other(FailureKind::Broke, message),
            _ => Self::Other(FailureKind::Refused, message),
        }
    }
}

/// Whether the tool died of its own fault, rather than being stopped or reporting an error.
fn is_crash(status: ExitStatus) -> bool {
    /// The status with which clang leaves after a fatal error inside LLVM.
    const INTERNAL_ERROR: i32 = 70;
    let faults = [libc::SIGSEGV, libc::SIGABRT, libc::SIGILL, libc::SIGBUS, libc::SIGFPE, libc::SIGTRAP];
    fatal_signal(status).is_some_and(|signal| faults.contains(&signal))
        || status.code() == Some(INTERNAL_ERROR)
}

/// Whether a tool's message says that it ran out of disk or memory, which is no fault of a pass or a test.
fn lacks_resources(message: &str) -> bool {
    ["IO failure on output stream", "No space left on device", "Disk quota exceeded", "out of memory"]
        .iter()
        .any(|mark| message.contains(mark))
}

/// Whether a pass goes over all the functions of the module with other passes.
pub(super) fn is_round(pass: &str) -> bool {
    pass.starts_with("ModuleTo")
}

/// Keeps the first error that a tool prints, or else its last line.
pub(super) fn note_complaint(complaint: &mut String, line: &str) {
    if !is_error(complaint) && !line.trim().is_empty() {
        line.trim().clone_into(complaint);
    }
}

fn is_error(line: &str) -> bool {
    ["error:", "ERROR:", "Assertion `", "UNREACHABLE", "Unknown command line"]
        .iter()
        .any(|mark| line.contains(mark))
}

impl<R: BufRead> Splitter<R> {
    fn new(stream: R) -> Self {
        let (held, side, unseen, running, complaint) = Default::default();
        Self { stream, held, side, unseen, globals_analysed: false, round: 0, running, complaint }
    }

    fn dump(&self, after: Option<PassRun>, text: String) -> Dump {
        Dump { after, globals_analysed: self.globals_analysed, round: self.round, text, surroundings: None }
    }

    fn next_dump(&mut self) -> Option<Dump> {
        loop {
            let line = self.next_line()?;
            self.globals_analysed |= line.contains(GLOBALS_ANALYSIS);
            let (after, text) = match Header::parse(&line) {
                Some(Header::Start) => (None, self.module()),
                Some(Header::Changed(pass)) => (Some(pass), self.module()),
                Some(Header::Invalidated(name)) => {
                    let Some(dump) = self.side.as_ref().and_then(|side| first_dump(&side.take(&name)?))
                    else {
                        self.unseen.push(name);
                        continue;
                    };
                    self.held = self.next_line();
                    (dump.after, dump.text)
                }
                Some(header) => {
                    self.round += usize::from(matches!(header, Header::Ignored(name) if is_round(&name)));
                    continue;
                }
                None => {
                    self.overhear(&line);
                    continue;
                }
            };
            self.side.iter().for_each(SideDumps::sweep);
            if !text.is_empty() {
                let unseen = std::mem::take(&mut self.unseen);
                let after = after.map(|pass| pass.preceded_by(unseen));
                return Some(self.dump(after, text));
            }
        }
    }

    /// Takes note of a line that belongs to no dump.
    fn overhear(&mut self, line: &str) {
        let line = line.trim();
        if let Some(run) = line.strip_prefix("Running pass: ") {
            // The line may end with a count, such as `(12 instructions)`.
            let counted = run.rsplit_once(" (").filter(|(_, count)| count.starts_with(char::is_numeric));
            self.running = Some(PassRun::parse(counted.map_or(run, |(run, _)| run)));
        } else {
            note_complaint(&mut self.complaint, line);
        }
    }

    /// Reads up to the first line that cannot be part of a module, such as a remark.
    fn module(&mut self) -> String {
        let mut text = String::new();
        let mut in_function = false;
        while let Some(line) = self.next_line() {
            // After release 22, the strings of `module asm` have indented lines of their own.
            let is_asm = line.starts_with(' ') && line.trim_start().starts_with('"');
            let fits = in_function
                || is_asm
                || line == "\n"
                || TOP_LEVEL.iter().any(|start| line.starts_with(start));
            if !fits || Header::parse(&line).is_some() {
                self.held = Some(line);
                break;
            }
            in_function = if in_function { !line.starts_with('}') } else { line.starts_with("define ") };
            if !text.is_empty() || line != "\n" {
                text.push_str(&line);
            }
        }
        text
    }

    fn next_line(&mut self) -> Option<String> {
        self.held.take().or_else(|| {
            let mut bytes = Vec::with_capacity(128);
            let count = self.stream.read_until(b'\n', &mut bytes);
            (count.ok()? > 0).then(|| String::from_utf8_lossy(&bytes).into_owned())
        })
    }
}

/// The first dump in `text`.
pub(super) fn first_dump(text: &str) -> Option<Dump> {
    Splitter::new(text.as_bytes()).next_dump()
}

impl Header {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let inner = line.strip_prefix("; ").unwrap_or(line).strip_prefix("*** IR ")?;
        let inner = inner.trim_end().trim_end_matches(" ***");
        if inner == "Dump At Start" {
            return Some(Self::Start);
        }
        if let Some(run) = inner.strip_prefix("Dump After ") {
            return Some(
                match [" omitted because no change", " filtered out"]
                    .iter()
                    .find_map(|it| run.strip_suffix(it))
                {
                    Some(run) => Self::Omitted(PassRun::parse(run)),
                    None => Self::Changed(PassRun::parse(run.trim_end_matches(" (invalidated)"))),
                },
            );
        }
        let run = inner.strip_prefix("Pass ").unwrap_or(inner);
        let is_wrapper =
            |name: &str| ["PassManager", "PassAdaptor", "Repeated"].iter().any(|part| name.contains(part));
        Some(match run.strip_suffix(" invalidated") {
            Some(name) if !is_wrapper(name) => Self::Invalidated(name.to_owned()),
            _ => Self::Ignored(PassRun::parse(run).name),
        })
    }
}

impl PassRun {
    /// Reads `NAME on UNIT`.
    fn parse(text: &str) -> Self {
        let (name, unit) = text.split_once(" on ").unwrap_or((text, "[module]"));
        let unit = if unit == "[module]" || unit.starts_with('(') && unit.ends_with(')') {
            Unit::Several
        } else {
            Unit::Function(unit.split_once(" in function ").map_or(unit, |(_, function)| function).to_owned())
        };
        Self { name: name.to_owned(), unit }
    }

    /// Shares the blame with the passes whose changes show for the first time in this one's dump.
    fn preceded_by(self, mut unseen: Vec<String>) -> Self {
        if unseen.is_empty() {
            return self;
        }
        let is_local = unseen.iter().all(|name| name.contains("Loop")) && self.unit != Unit::Several;
        unseen.retain(|name| *name != self.name);
        unseen.dedup();
        unseen.push(self.name);
        Self { name: unseen.join(" or "), unit: if is_local { Unit::EACH_FUNCTION } else { Unit::Several } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = "define void @f() {\nentry:\n  ret void\n}\n";

    fn split(text: &str) -> Vec<Dump> {
        let mut splitter = Splitter::new(text.as_bytes());
        std::iter::from_fn(|| splitter.next_dump()).collect()
    }

    fn passes(text: &str) -> Vec<PassRun> {
        split(text).into_iter().filter_map(|dump| dump.after).collect()
    }

    #[test]
    fn remarks_are_no_part_of_a_dump() {
        let dumps = split(&format!("*** IR Dump At Start ***\n{MODULE}remark: unrolled\n; more of it\n"));
        assert_eq!(dumps.iter().map(|dump| &dump.text).collect::<Vec<_>>(), [MODULE]);
    }

    #[test]
    fn a_step_shared_with_a_loop_pass_still_rests_on_one_function() {
        let text = format!(
            "*** IR Pass LoopDeletionPass invalidated ***\n\
             *** IR Pass PassManager<Loop> invalidated ***\n\
             *** IR Dump After GVNPass on f ***\n{MODULE}"
        );
        assert_eq!(
            passes(&text),
            [PassRun { name: "LoopDeletionPass or GVNPass".into(), unit: Unit::EACH_FUNCTION }]
        );
    }

    #[test]
    fn a_pass_that_left_no_dump_shares_the_next_step() {
        let text =
            format!("*** IR Pass InlinerPass invalidated ***\n*** IR Dump After GVNPass on f ***\n{MODULE}");
        assert_eq!(passes(&text), [PassRun { name: "InlinerPass or GVNPass".into(), unit: Unit::Several }]);
    }
}
