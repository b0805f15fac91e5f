//! Checks a file of `@src` and `@tgt` pairs against its `; expect:`, `; witness:` and `; flags:` comments.

use std::collections::BTreeMap;

use super::{Gate, Skip, TestResult};
use crate::checker::Checker;
use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Error, Result};
use crate::input::document::Document;
use crate::input::pair::{Pairing, Selection};
use crate::report::record::{Record, VERDICTS};
use crate::system::schedule;

/// Stands for the verdict of a file that must be refused.
const INVALID: &str = "invalid";

/// What one `; expect:` comment says of the next function.
struct Expectation {
    line: usize,
    /// A verdict's name, or [`INVALID`].
    verdict: String,
    /// What the reason or the error must contain.
    words: String,
    /// Inputs that the counterexample must have, each as `%x = 1`.
    witnesses: Vec<String>,
}

/// The comments of one file.
struct Script {
    flags: CheckFlags,
    /// By the line of the `define` that follows each.
    expectations: BTreeMap<usize, Expectation>,
}

/// Whether `text` has an expectation. Beside RUN lines, `; Expect:` may also be prose or a prefix of FileCheck.
pub(super) fn are_in(text: &str) -> bool {
    let is_exact = |line: &str| line.trim_start().starts_with("; expect:");
    text.lines()
        .any(|line| expectation(line).is_some_and(|words| is_exact(line) || is_verdict(&split(words).0)))
}

pub(super) fn run(gate: &Gate, text: &str, result: &mut TestResult) -> Result<()> {
    let Script { flags, mut expectations } = Script::read(&result.file, text)?;
    let document = || Document::parse(result.file.clone(), text);
    let found = if !expectations.is_empty() {
        let unreadable = |error| Pairing { errors: vec![error], ..Pairing::default() };
        document().map_or_else(unreadable, |document| Pairing::within(&document, &Selection::default()))
    } else if super::definition_lines(text)
        .keys()
        .any(|name| name.starts_with("src") || name.starts_with("tgt"))
    {
        Pairing::within(&document()?, &Selection::default())
    } else {
        Pairing::default()
    };
    if found.pairs.is_empty() && found.errors.is_empty() {
        result.skipped.push(Skip::new(None, "the file has no RUN line and no pair", ""));
        return Ok(());
    }
    result.ran = true;

    let mut jobs = Vec::new();
    for pair in found.pairs {
        let expectation = expectations.remove(&pair.source.document.line_of(pair.source.function().span));
        jobs.extend(gate.selection.includes(&pair.source.function().name).then_some((pair, expectation)));
    }
    let checker = Checker::new(&flags.or(&gate.flags), None, gate.services.clone());
    result.records.extend(schedule::nested(jobs.into_iter(), |(pair, expectation)| {
        let record = checker.check(&pair);
        match expectation {
            Some(it) => Record { mismatch: it.mismatch(&record), expected: Some(it.verdict), ..record },
            None => record,
        }
    }));
    result.errors.extend(unexpected(&result.file, found.errors, expectations.into_values().collect()));
    Ok(())
}

/// The errors that no expectation excuses, or else an error for each expectation that met nothing.
fn unexpected(file: &str, errors: Vec<Error>, unmet: Vec<Expectation>) -> Vec<Error> {
    let excuses = |expectation: &Expectation, error: &Error| {
        expectation.verdict == INVALID && error.message.contains(&expectation.words)
    };
    let surplus: Vec<Error> =
        errors.iter().filter(|error| !unmet.iter().any(|it| excuses(it, error))).cloned().collect();
    if !surplus.is_empty() {
        return surplus;
    }
    let idle = unmet.iter().filter(|it| !errors.iter().any(|error| excuses(it, error)));
    idle.map(|it| error_on(file, it.line, "this expectation is above no pair that could be checked"))
        .collect()
}

impl Script {
    fn read(file: &str, text: &str) -> Result<Self> {
        let mut flags = CheckFlags::default();
        let mut expectations = BTreeMap::new();
        let mut pending: Option<Expectation> = None;
        for (line, number) in text.lines().zip(1..) {
            let error = |message: &str| error_on(file, number, message);
            if let Some(words) = comment(line, "flags") {
                flags = CheckFlags::from_words(words).map_err(|message| error(&message))?.or(&flags);
            } else if let Some(words) = expectation(line) {
                let (verdict, words) = split(words);
                if !is_verdict(&verdict) {
                    return Err(error(&format!("`{verdict}` is neither a verdict nor `{INVALID}`")));
                }
                if pending
                    .replace(Expectation { line: number, verdict, words, witnesses: Vec::new() })
                    .is_some()
                {
                    return Err(error("a function can have only one expectation"));
                }
            } else if let Some(input) = comment(line, "witness") {
                let expectation =
                    pending.as_mut().ok_or_else(|| error("a witness must follow an expectation"))?;
                expectation.witnesses.push(input.to_owned());
            }
            if line.trim_start().starts_with("define") {
                expectations.extend(pending.take().map(|expectation| (number, expectation)));
            }
        }
        expectations.extend(pending.map(|dangling| (dangling.line, dangling)));
        Ok(Self { flags, expectations })
    }
}

impl Expectation {
    /// What was expected of `record` and is not so.
    fn mismatch(&self, record: &Record) -> Option<String> {
        let answer = &record.answer;
        if answer.internal_error {
            return Some("no internal error".to_owned());
        }
        if answer.verdict.name() != self.verdict {
            return Some(self.verdict.clone());
        }
        let mut said = std::iter::once(&answer.reason)
            .chain(&answer.assumptions)
            .chain(&answer.warnings)
            .chain(&answer.invariants);
        if !said.any(|line| line.contains(&self.words)) {
            return Some(format!("a reason with the words \"{}\"", self.words));
        }
        let inputs = answer.counterexample.iter().flat_map(|example| &example.inputs);
        let inputs: Vec<String> = inputs.map(ToString::to_string).collect();
        self.witnesses
            .iter()
            .find(|witness| !inputs.contains(witness))
            .map(|witness| format!("the input {witness}"))
    }
}

/// The text of a line's comment, without its semicolons.
fn comment_text(line: &str) -> Option<&str> {
    Some(line.split_once(';')?.1.trim_start_matches(|it: char| it == ';' || it.is_whitespace()))
}

/// What follows `keyword:` in a comment that fills the line, in any case and with any spacing.
fn comment<'l>(line: &'l str, keyword: &str) -> Option<&'l str> {
    let (word, rest) = comment_text(line).filter(|_| line.trim_start().starts_with(';'))?.split_once(':')?;
    word.trim_end().eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

/// What an `expect:` comment says. Looser forms, such as `; Expected proved`, count if they name a verdict.
fn expectation(line: &str) -> Option<&str> {
    let loosely = || {
        let (word, rest) = comment_text(line)?.split_once([':', '=', ' ', '\t'])?;
        let rest = rest.trim_start_matches([':', '=', ' ', '\t']);
        let is_keyword =
            ["expect", "expects", "expected", "expectation"].iter().any(|it| word.eq_ignore_ascii_case(it));
        (is_keyword && is_verdict(&split(rest).0)).then_some(rest)
    };
    comment(line, "expect").or_else(loosely)
}

/// The verdict of an expectation, and the words after its comma.
fn split(expectation: &str) -> (String, String) {
    let (verdict, words) = expectation.split_once(',').unwrap_or((expectation, ""));
    (verdict.trim().to_ascii_lowercase(), words.trim().to_owned())
}

fn is_verdict(word: &str) -> bool {
    word == INVALID || VERDICTS.iter().any(|known| known.name() == word)
}

pub(super) fn error_on(file: &str, line: usize, message: &str) -> Error {
    Error::new(format!("{file}:{line}: {message}"))
}
