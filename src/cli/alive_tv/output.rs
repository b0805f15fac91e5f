//! The lines, counts and exit status that scripts for Alive2 look for.

use std::process::ExitCode;
use std::sync::Arc;

use super::args::Args;
use crate::checker::Checker;
use crate::input::document::Document;
use crate::input::pair::{Pair, Selection, Version};
use crate::report::human::{Painter, plain};
use crate::report::record::{Answer, Record};
use crate::report::{Report, Status};
use crate::verdict::{Fault, Verdict};

/// What there is to print about one pair.
pub(super) struct Entry {
    pub record: Record,
    /// The text of the source and of the target.
    texts: [String; 2],
    /// Whether the two are written alike.
    identical: bool,
    same_signature: bool,
    /// The function's last and first version, if the other direction is to be checked.
    reversed: Option<Pair>,
    /// The record of the other direction.
    reverse: Option<Record>,
}

/// The columns of the summary.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Correct,
    Incorrect,
    Failed,
    Error,
}

pub(super) struct Output<'a> {
    args: &'a Args,
    counts: [usize; 4],
    stopped: bool,
}

impl Entry {
    pub fn of(checker: &Checker, pair: &Pair, always_verify: bool, both_ways: bool) -> Self {
        let record = checker.check(pair);
        let reversed =
            || Pair { source: pair.target.clone(), target: pair.source.clone(), step: None, modules: None };
        let holds = record.answer.verdict.gravity() <= Verdict::Bounded.gravity();
        let texts = [&pair.source, &pair.target].map(|version| version.text().to_owned());
        let from_parameters = |text: &str| text.split_once('(').map(|(_, rest)| rest.to_owned());
        Self {
            identical: holds && !always_verify && from_parameters(&texts[0]) == from_parameters(&texts[1]),
            same_signature: pair.source.function().ty == pair.target.function().ty,
            reversed: both_ways.then(reversed),
            reverse: None,
            texts,
            record,
        }
    }

    /// Checks the other direction, if that is wanted and this one holds.
    pub fn with_reverse(mut self, checker: &Checker) -> Self {
        let holds = self.record.answer.verdict.gravity() <= Verdict::Bounded.gravity();
        self.reverse = self.reversed.take().filter(|_| holds).map(|pair| checker.check(&pair));
        self
    }

    pub fn settled(record: Record) -> Self {
        let texts = Default::default();
        Self { record, texts, identical: false, same_signature: true, reversed: None, reverse: None }
    }

    /// The entry for each function of a module that no pass changes.
    pub fn unchanged(document: &Arc<Document>, selection: &Selection, both_ways: bool) -> Vec<Self> {
        let entry = |function: &refines_ir::Function| Self {
            texts: [(); 2].map(|()| document.module.slice(function.span).to_owned()),
            identical: true,
            reversed: both_ways.then(|| Version::new(document, function)).map(|version| Pair {
                source: version.clone(),
                target: version,
                step: None,
                modules: None,
            }),
            ..Self::settled(Record::new(&function.name, &document.name, Answer::new(Verdict::Proved, "")))
        };
        document.definitions().filter(|function| selection.includes(&function.name)).map(entry).collect()
    }

    /// Takes in the function's next step. The texts stay those of the first step at fault, if there is one.
    pub fn follow(&mut self, step: Self) {
        if self.record.answer.verdict == Verdict::Incorrect {
            return;
        }
        let [before, after] = step.texts;
        if step.record.answer.verdict == Verdict::Incorrect {
            self.texts[0] = before;
        }
        self.texts[1] = after;
        self.identical = false;
        if let Some((reversed, last)) = self.reversed.as_mut().zip(step.reversed) {
            reversed.source = last.source;
        }
        if step.record.answer.verdict.gravity() > self.record.answer.verdict.gravity() {
            (self.record, self.same_signature) = (step.record, step.same_signature);
        }
    }
}

impl<'a> Output<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, counts: [0; 4], stopped: false }
    }

    pub fn add(&mut self, report: &mut Report, entry: &Entry) {
        if self.stopped {
            return;
        }
        let mut text = String::new();
        if !self.args.quiet {
            let [source, target] = entry.texts.each_ref().map(|text| printable(text));
            text = format!("\n{}\n{source}=>\n{target}", "-".repeat(40));
        }
        let (class, lines) = self.verdict(entry);
        text += &lines;
        let reverse = entry.reverse.as_ref().filter(|_| class == Class::Correct);
        text.extend(reverse.map(|reverse| self.reverse_verdict(reverse)));
        report.count(&entry.record);
        report.write(&text);
        self.counts[class as usize] += 1;
        let fails_in_reverse = reverse.is_some_and(|it| it.answer.verdict == Verdict::Incorrect);
        if (class == Class::Incorrect || fails_in_reverse) && self.args.exit_on_error {
            self.stopped = true;
            report.stop();
        }
    }

    pub fn finish(self, mut report: Report, wants_summary: bool) -> ExitCode {
        let [correct, incorrect, failed, errors] = self.counts;
        if wants_summary && !self.stopped {
            report.write(&format!(
                "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  \
                 {failed} failed-to-prove transformations\n  {errors} Alive2 errors\n"
            ));
        }
        if self.args.smt_stats {
            report.summarise();
        }
        if !report.is_complete() || report.status() == Status::BadInput {
            return report.finish();
        }
        ExitCode::from(if errors > 0 { super::FAILURE } else { 0 })
    }

    fn verdict(&self, entry: &Entry) -> (Class, String) {
        let answer = &entry.record.answer;
        let reason = plain(&answer.reason);
        let is_vacuous =
            answer.warnings.iter().any(|warning| warning.contains("UB") || warning.contains("undefined"));
        match answer.verdict {
            Verdict::Incorrect => (
                Class::Incorrect,
                format!("Transformation doesn't verify!\n\n{}", self.example(&entry.record)),
            ),
            _ if !entry.same_signature => {
                (Class::Failed, "ERROR: Signature mismatch between src and tgt\n\n".to_owned())
            }
            Verdict::Unsupported => {
                let function = plain(&entry.record.function);
                (
                    Class::Error,
                    format!(
                        "ERROR: Unsupported construct: {reason}\nERROR: Could not translate '{function}' to Alive IR\n\n"
                    ),
                )
            }
            Verdict::Unknown => (Class::Failed, undecided(answer)),
            _ if is_vacuous && self.args.fail_src_ub => {
                (Class::Failed, "ERROR: Source function is always UB\n\n".to_owned())
            }
            _ => {
                let remark = if entry.identical { " (syntactically equal)" } else { "" };
                let caveats = answer
                    .bound
                    .map(|_| &answer.reason)
                    .into_iter()
                    .chain(&answer.assumptions)
                    .chain(&answer.warnings);
                let caveats: String = caveats.map(|line| format!("NOTE: {}\n", plain(line))).collect();
                (Class::Correct, format!("Transformation seems to be correct!{remark}\n{caveats}\n"))
            }
        }
    }

    fn reverse_verdict(&self, record: &Record) -> String {
        match record.answer.verdict {
            Verdict::Incorrect => {
                format!("Reverse transformation doesn't verify!\n\n{}", self.example(record))
            }
            verdict if verdict.is_undecided() => {
                let reason = if self.args.quiet { String::new() } else { undecided(&record.answer) };
                format!("Failed to verify the reverse transformation\n\n{reason}")
            }
            _ => "These functions seem to be equivalent!\n\n".to_owned(),
        }
    }

    fn example(&self, record: &Record) -> String {
        let Some(example) = record.answer.counterexample.as_ref().filter(|_| !self.args.quiet) else {
            return if self.args.quiet {
                String::new()
            } else {
                format!("ERROR: {}\n\n", plain(&record.answer.reason))
            };
        };
        let heading = match example.fault {
            Fault::Undefined | Fault::Event => "Source is more defined than target",
            Fault::Poison => "Target is more poisonous than source",
            Fault::Undef => "Target's return value is more undefined",
            Fault::Value => "Value mismatch",
            Fault::Memory => "Mismatch in memory",
            Fault::Ending => "Source and target don't have the same return domain",
        };
        let inputs: String = example.inputs.iter().map(|it| plain(&it.to_string()) + "\n").collect();
        format!(
            "ERROR: {heading}\n\nExample:\n{inputs}\n{}\n",
            Painter::PLAIN.counterexample(record, example)
        )
    }
}

fn undecided(answer: &Answer) -> String {
    if answer.timed_out {
        return "ERROR: Timeout\n\n".to_owned();
    }
    format!(
        "ERROR: Couldn't prove the correctness of the transformation\nNOTE: {}\n\n",
        plain(&answer.reason)
    )
}

/// A function's lines, without the comment lines that a script might mistake for our own.
fn printable(text: &str) -> String {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(';'));
    code.map(|line| plain(&line.replace('\t', "  ")) + "\n").collect()
}
