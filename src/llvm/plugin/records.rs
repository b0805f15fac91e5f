//! Reads what the plugin writes to standard error, and makes two dumps of each step: before and after.
//!
//! A record is a line `*** refines KIND LENGTH...`, and then a field of each length.
//!
//! | Kind | Fields | Meaning |
//! |---|---|---|
//! | `running` | pass, function | A pass starts. Without a function, it runs on several |
//! | `module` | pass, text | The whole module after a module pass, or without a pass, before one |
//! | `preamble` | text | The target and the named metadata |
//! | `global` | name, text, declaration, address space | A new version of a global. Only a local one has the last field |
//! | `deleted` | name | A global is gone |
//! | `step` | pass, function | The pass made the changes since the last step. Without a pass, a `module` has shown them |
//! | `stray` | | Some pass made these changes outside the unit that it ran on |

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use super::image::{Global, Image, Surroundings};
use super::piece::{Name, Piece};
use crate::llvm::dumps::{self, Dump, Failure, FailureKind, PassRun, Unit};
use crate::llvm::process::Process;
use crate::llvm::tool::Stage;

const HEADER: &str = "*** refines ";

/// The name that reports give to the pass behind a `stray` record.
const UNKNOWN_PASS: &str = "an earlier pass";

/// A kind, and its fields.
type Record = (String, Vec<Vec<u8>>);

pub(super) struct Records {
    log: BufReader<Process>,
    image: Image,
    ready: VecDeque<Dump>,
    running: Option<PassRun>,
    globals_analysed: bool,
    round: usize,
    complaint: String,
    has_ended: bool,
}

impl Iterator for Records {
    type Item = Result<Dump, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            let is_whole = match self.read_record() {
                Some(Some((kind, fields))) if self.apply(&kind, &fields).is_some() => continue,
                Some(None) => true,
                _ => false,
            };
            self.has_ended = true;
            // A tool that dies cuts its last record short, and its death is the better explanation.
            let is_over = self.log.fill_buf().is_ok_and(<[u8]>::is_empty);
            if let Some(Err(ending)) = is_over.then(|| self.log.get_mut().finish()) {
                return Some(Err(Failure::new(ending, &self.complaint, self.running.take())));
            }
            if !is_whole {
                let message = "what the pass plugin sent cannot be read".to_owned();
                return Some(Err(Failure::Other(FailureKind::Broke, message)));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Records {
    pub fn new(process: Process) -> Self {
        Self {
            log: BufReader::with_capacity(1 << 16, process),
            image: Image::default(),
            ready: VecDeque::new(),
            running: None,
            globals_analysed: false,
            round: 0,
            complaint: String::new(),
            has_ended: false,
        }
    }

    /// The next record. The inner `None` is the end of the log, and the outer a fault.
    fn read_record(&mut self) -> Option<Option<Record>> {
        loop {
            let mut line = Vec::new();
            if self.log.read_until(b'\n', &mut line).ok()? == 0 {
                return Some(None);
            }
            let line = String::from_utf8_lossy(&line);
            let Some(header) = line.strip_prefix(HEADER) else {
                dumps::note_complaint(&mut self.complaint, &line);
                continue;
            };
            self.log.get_mut().stage = Stage::Optimiser;
            let mut words = header.split_whitespace();
            let kind = words.next()?.to_owned();
            let field = |length: &str| {
                let (length, mut field) = (length.parse::<usize>().ok()?, Vec::new());
                (self.log.by_ref().take(length as u64).read_to_end(&mut field).ok()? == length)
                    .then_some(field)
            };
            return Some(Some((kind, words.map(field).collect::<Option<_>>()?)));
        }
    }

    /// Returns `None` for a record that the plugin never sends.
    fn apply(&mut self, kind: &str, fields: &[Vec<u8>]) -> Option<()> {
        let text = |field: &[u8]| String::from_utf8_lossy(field).into_owned();
        let piece = |field: &[u8]| Piece::new(&String::from_utf8_lossy(field));
        let run = |pass: &[u8], function: &[u8]| PassRun {
            name: text(pass),
            unit: if function.is_empty() { Unit::Several } else { Unit::Function(text(function)) },
        };
        match (kind, fields) {
            ("running", [pass, function]) => {
                let pass = run(pass, function);
                self.globals_analysed |= pass.name.contains(dumps::GLOBALS_ANALYSIS);
                self.round += usize::from(dumps::is_round(&pass.name));
                self.running = Some(pass);
            }
            ("module", [pass, module]) => {
                self.give((!pass.is_empty()).then(|| run(pass, b"")), text(module), None)
            }
            ("preamble", [module]) => self.image.set_preamble(piece(module)),
            ("global", [name, module, declaration, space]) => {
                let global = Global {
                    piece: piece(module),
                    declaration: (!declaration.is_empty()).then(|| piece(declaration)),
                    local_space: text(space).parse().ok(),
                };
                self.image.set(name[..].into(), global);
            }
            ("deleted", [name]) => self.image.delete(name[..].into()),
            ("step", [pass, function]) if !pass.is_empty() => {
                self.step(run(pass, function), (!function.is_empty()).then(|| function[..].into()));
            }
            ("stray", []) if self.image.has_changed_body() => {
                self.step(run(UNKNOWN_PASS.as_bytes(), b""), None)
            }
            ("step" | "stray", _) => self.image.end_step(),
            _ => return None,
        }
        Some(())
    }

    fn step(&mut self, pass: PassRun, function: Option<Name>) {
        let ([before, after], surroundings) = self.image.step(function);
        self.image.end_step();
        self.give(None, before, None);
        self.give(Some(pass), after, surroundings);
    }

    fn give(&mut self, after: Option<PassRun>, text: String, surroundings: Option<Surroundings>) {
        let Self { globals_analysed, round, .. } = *self;
        self.ready.push_back(Dump { after, globals_analysed, round, text, surroundings });
    }
}
