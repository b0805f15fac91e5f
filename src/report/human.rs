//! Records and errors as text for a person.

use std::env;
use std::io::IsTerminal;

use console::Style;

use super::snippet;
use super::suggestion::Suggestions;
use crate::diagnostic::error::Error;
use crate::report::record::{Example, Record};
use crate::verdict::Verdict;

/// Writes text, in colour or not.
#[derive(Clone, Copy)]
pub(crate) struct Painter {
    colour: bool,
}

impl Painter {
    pub const PLAIN: Self = Self { colour: false };

    pub fn for_stream(stream: &impl IsTerminal) -> Self {
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        Self { colour: !refused && stream.is_terminal() }
    }

    /// A line with the verdict, then whatever else there is to say.
    pub fn record(self, record: &Record, verbose: bool) -> String {
        let answer = &record.answer;
        let style = match answer.verdict {
            Verdict::Proved => Style::new().green(),
            Verdict::Bounded => Style::new().cyan(),
            Verdict::Incorrect => Style::new().red(),
            Verdict::Unknown | Verdict::Unsupported => Style::new().yellow(),
        };
        let mut text = self.paint(style.bold(), &format!("{:<12}", answer.verdict.name())) + &subject(record);
        text.extend(answer.widths.as_deref().map(|widths| match widths {
            "all" => ", at all widths".to_owned(),
            _ => format!(", at widths {widths}"),
        }));
        if verbose {
            text += &self.paint(Style::new().dim(), &format!(" [{}]", duration(record.seconds)));
        }
        if answer.counterexample.is_none() && !answer.reason.is_empty() {
            text += &format!(": {}", plain(&answer.reason));
        }
        text.push('\n');
        if let Some(example) = &answer.counterexample {
            text += &self.counterexample(record, example);
        }
        let mut details = vec![("assuming", &answer.assumptions[..]), ("warning", &answer.warnings[..])];
        details.push(("partly", &record.partly));
        details.extend(verbose.then_some(("invariant", &answer.invariants[..])));
        details
            .extend([("expected", record.mismatch.as_slice()), ("check again", record.reproduce.as_slice())]);
        for (heading, lines) in details {
            text.extend(lines.iter().map(|line| self.detail(heading, line)));
        }
        text.extend(record.stats.iter().map(|effort| self.detail("settled by", &effort.settled_by)));
        text.extend(record.suggested.iter().map(|found| self.suggestions(found, answer.verdict)));
        text.extend(answer.counterexample.iter().map(|_| "\n"));
        text
    }

    fn suggestions(self, found: &Suggestions, verdict: Verdict) -> String {
        let mut text = String::new();
        for suggestion in &found.suggestions {
            text += &self.detail("suggest", &suggestion.summary);
            for side in [&suggestion.source, &suggestion.target].into_iter().flatten() {
                for (sign, style, lines) in
                    [('-', Style::new().red(), &side.removed), ('+', Style::new().green(), &side.added)]
                {
                    let painted = |line| self.paint(style.clone(), &format!("{sign} {}", plain(line)));
                    text.extend(lines.iter().map(|line| format!("    {}\n", painted(line))));
                }
            }
        }
        let remark = match (found.is_incomplete, found.suggestions.is_empty()) {
            (true, _) => "the search ran out of time, so a larger --timeout may find more",
            (false, true) if matches!(verdict, Verdict::Proved | Verdict::Incorrect) => "nothing was found",
            _ => return text,
        };
        text + &self.detail("suggest", remark)
    }

    /// The headline, the lines at fault and the inputs.
    pub fn counterexample(self, record: &Record, example: &Example) -> String {
        let mut text =
            format!("  {} {}\n", self.paint(Style::new().red(), "×"), plain(&record.answer.reason));
        text.extend(example.excerpts.iter().chain(&record.origin).map(|it| snippet::render(it, self.colour)));
        let inputs: Vec<String> = example.inputs.iter().map(ToString::to_string).collect();
        if !inputs.is_empty() {
            text += &self.detail("input", &inputs.join(", "));
        }
        text.extend(example.notes.iter().map(|note| self.detail(&note.name, &note.value)));
        text.extend(example.hints.iter().map(|hint| self.detail("help", hint)));
        text
    }

    pub fn error(self, error: &Error) -> String {
        let heading = self.paint(Style::new().red().bold(), "error:");
        let lines = error.excerpt.as_ref().filter(|excerpt| !excerpt.lines.is_empty());
        let snippet = lines.map(|excerpt| snippet::render(excerpt, self.colour)).unwrap_or_default();
        format!("{heading} {}\n{snippet}", plain(&error.to_string()))
    }

    pub fn warning(self, message: &str) -> String {
        format!("{} {}\n", self.paint(Style::new().yellow().bold(), "warning:"), plain(message))
    }

    fn detail(self, heading: &str, line: &str) -> String {
        format!("  {} {}\n", self.paint(Style::new().cyan(), &format!("{}:", plain(heading))), plain(line))
    }

    fn paint(self, style: Style, text: &str) -> String {
        style.force_styling(self.colour).apply_to(text).to_string()
    }
}

/// Names the pair: its function, and its pass and file where a run has several.
pub(crate) fn subject(record: &Record) -> String {
    let mut subject = record.title();
    subject.extend(record.pass.iter().map(|pass| format!(" after {pass}")));
    if record.run.is_some() || record.expected.is_some() || record.is_miscompilation() {
        subject += &format!(" in {}", record.file);
        subject.extend(record.line.map(|line| format!(":{line}")));
    }
    subject.extend(record.run.iter().map(|run| format!(" (opt {run})")));
    subject.extend(record.known.then_some(", as in the baseline"));
    plain(&subject)
}

/// One line of users' text that cannot steer a terminal: control characters are spelled as LLVM spells them.
pub(crate) fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            line += &format!("\\{:02X}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.1} s") }
}
