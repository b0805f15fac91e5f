//! Writes records as they arrive, and sums them up in a last line and an exit status.

pub(crate) mod human;
pub(crate) mod markdown;
pub(crate) mod progress;
pub(crate) mod record;
mod remainder;
mod snippet;
pub(crate) mod suggestion;
mod tally;

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};

use self::human::Painter;
use self::progress::Rounds;
use self::tally::Tally;
pub(crate) use self::tally::{Require, Status};
use crate::diagnostic::error::{Context, Error, Result};
use crate::report::record::Record;
use crate::system::interrupt::Interrupt;
use crate::system::schedule::{self, Event, Flow};

/// How long a run goes before it shows its progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
    Markdown,
}

/// Where a report goes.
#[derive(Clone, Copy)]
pub(crate) enum Destination<'p> {
    Stdout,
    Stderr,
    /// The end of a file that other processes may be appending to.
    Append(&'p Path),
    Replace(&'p Path),
}

/// What a report holds.
#[derive(Clone, Copy)]
pub(crate) struct Contents {
    pub format: Format,
    pub require: Require,
    /// Whether a person is shown every pair, rather than only those that fail the run.
    pub every_pair: bool,
    pub verbose: bool,
    pub stats: bool,
}

pub(crate) struct Report {
    pub contents: Contents,
    out: Box<dyn Write>,
    painter: Painter,
    tally: Tally,
    /// The first failure to write, after which there is no point in going on.
    failure: Option<io::Error>,
    stopped: bool,
    interrupt: Interrupt,
    start: Instant,
    progress: Option<ProgressBar>,
    rounds: Rounds,
}

impl Report {
    pub fn new(destination: Destination<'_>, contents: Contents, interrupt: Interrupt) -> Result<Self> {
        let (out, painter): (Box<dyn Write>, _) = match destination {
            Destination::Stdout => (Box::new(io::stdout()), Painter::for_stream(&io::stdout())),
            Destination::Stderr => (Box::new(io::stderr()), Painter::for_stream(&io::stderr())),
            Destination::Append(path) => {
                let file = OpenOptions::new().append(true).create(true).open(path);
                (Box::new(file.cannot("append to", path.display())?), Painter::PLAIN)
            }
            Destination::Replace(path) => {
                (Box::new(File::create(path).cannot("write", path.display())?), Painter::PLAIN)
            }
        };
        let (tally, start) = (Tally::default(), Instant::now());
        Ok(Self {
            contents,
            out,
            painter,
            tally,
            failure: None,
            stopped: false,
            interrupt,
            start,
            progress: None,
            rounds: Rounds::default(),
        })
    }

    /// Does `work` on each job in parallel, and calls `take` with each result in order.
    pub fn run<J: Send, T: Send + 'static>(
        &mut self,
        threads: usize,
        jobs: impl Iterator<Item = (usize, J)> + Send + 'static,
        work: impl Fn(J) -> T + Send + Sync + 'static,
        mut take: impl FnMut(&mut Self, T),
    ) {
        let (total, interrupt) = (jobs.size_hint().1, self.interrupt.clone());
        let listen = |event| {
            match event {
                Event::Result(result) => take(self, result),
                Event::Progress(done) => self.show_progress(done, total),
            }
            if self.stopped || self.failure.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
        };
        let ending = interrupt.watching(|| schedule::run(threads, &interrupt, jobs, work, listen));
        self.rounds = Rounds::default();
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
        if let Err(error) = ending {
            self.error(&error);
        }
    }

    /// Makes the next [`Self::run`] show its progress in a pipeline's functions.
    pub fn follow(&mut self, rounds: Rounds) {
        self.rounds = rounds;
    }

    /// Ends the current [`Self::run`] without waiting for its other results.
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    pub fn record(&mut self, record: &Record) {
        let (contents, status) = (self.contents, self.count(record));
        match contents.format {
            Format::Json => self.json(record),
            _ if !contents.every_pair && !contents.verbose && status == Status::Passed => {}
            Format::Human => self.write(&self.painter.record(record, contents.verbose)),
            Format::Markdown => self.write(&markdown::record(record)),
        }
    }

    /// Counts a record without writing it, and says how it bears on the run.
    pub fn count(&mut self, record: &Record) -> Status {
        let status = self.contents.require.judge(record);
        self.tally.add(record, status);
        status
    }

    pub fn json(&mut self, value: &impl serde::Serialize) {
        self.write(&(serde_json::to_string(value).expect("reports are plain data") + "\n"));
    }

    /// Writes whole lines that are meant for a person, where they cannot disturb JSON.
    pub fn prose(&mut self, text: &str) {
        match self.contents.format {
            Format::Human => self.write(text),
            Format::Markdown => self.write(&markdown::block("text", text)),
            Format::Json => above(self.progress.as_ref(), || to_stderr(text)),
        }
    }

    /// Writes in one piece, so that processes which share a file do not mix their records.
    pub fn write(&mut self, text: &str) {
        let write = || self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush());
        let written = above(self.progress.as_ref(), write);
        self.failure = self.failure.take().or(written.err());
    }

    /// Reports bad input. The run goes on, but cannot succeed.
    pub fn error(&mut self, error: &Error) {
        self.tally.status = Status::BadInput;
        above(self.progress.as_ref(), || print_error(error));
    }

    pub fn warn(&self, message: &str) {
        above(self.progress.as_ref(), || to_stderr(&Painter::for_stream(&io::stderr()).warning(message)));
    }

    pub fn is_empty(&self) -> bool {
        self.tally.total() == 0
    }

    /// Whether the run was neither interrupted nor cut off from its reader.
    pub fn is_complete(&self) -> bool {
        self.failure.is_none() && self.interrupt.signal().is_none()
    }

    pub fn status(&self) -> Status {
        self.tally.status
    }

    /// Writes the statistics and the summary.
    pub fn summarise(&mut self) {
        if self.contents.format == Format::Markdown {
            self.write(&markdown::command());
        }
        if self.contents.stats {
            self.prose(&self.tally.statistics());
        }
        let interrupted = self.interrupt.signal().is_some();
        if self.failure.is_none() && (!self.is_empty() || interrupted) {
            // A single pair that was just printed has said it all.
            if !self.contents.every_pair || self.tally.total() > 1 {
                self.prose(&self.tally.remainder.describe(self.contents.verbose));
            }
            self.prose(&self.tally.summary(self.start.elapsed(), interrupted));
        }
    }

    /// The exit status. A run that was cut short exits as if the signal had killed it.
    pub fn finish(self) -> ExitCode {
        match (self.failure, self.interrupt.signal()) {
            (Some(failure), _) if failure.kind() == io::ErrorKind::BrokenPipe => {
                killed_by(libc::SIGPIPE as u8)
            }
            (Some(failure), _) => print_error(&Error::new(format!("cannot write the report: {failure}"))),
            (None, Some(signal)) => killed_by(signal),
            (None, None) => self.tally.status.into(),
        }
    }

    fn show_progress(&mut self, done: usize, total: Option<usize>) {
        if self.progress.is_none() && self.start.elapsed() > PROGRESS_DELAY && io::stderr().is_terminal() {
            let template = match total {
                Some(_) => "{spinner} {bar:30} {pos}/{len} checked, {elapsed}",
                None => "{spinner} {pos} checked, {elapsed}",
            };
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            self.progress = Some(ProgressBar::new(total.unwrap_or(0) as u64).with_style(style));
        }
        if let Some(progress) = &self.progress
            && !self.rounds.show(progress, done)
        {
            progress.set_position(done as u64);
        }
    }
}

/// Shows an error on standard error, and returns the exit status for it.
pub(crate) fn print_error(error: &Error) -> ExitCode {
    to_stderr(&Painter::for_stream(&io::stderr()).error(error));
    Status::BadInput.into()
}

/// The status that a shell gives a process which this signal killed.
pub(crate) fn killed_by(signal: u8) -> ExitCode {
    ExitCode::from(128 + signal)
}

/// Prints above the progress bar, if there is one.
fn above<T>(progress: Option<&ProgressBar>, print: impl FnOnce() -> T) -> T {
    match progress {
        Some(progress) => progress.suspend(print),
        None => print(),
    }
}

/// If standard error is closed, there is nowhere left to say so.
fn to_stderr(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}
