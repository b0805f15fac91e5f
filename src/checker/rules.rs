//! Turns a rule into a record, which speaks of the rule's own lines.

use refines_check::Outcome;
use refines_check::rules::{self, RuleOutcome};
use refines_rule::{Instance, Rule};
use refines_solve::meter::clock;

use super::Checker;
use crate::diagnostic::error::{Error, Result, catch_panic};
use crate::input::document::Document;
use crate::input::pair::{Pair, Version};
use crate::input::rules::RuleFile;
use crate::report::record::{Answer, Named, Record};
use crate::verdict::Verdict;

/// What a rule rests on if its precondition asks about more than constants.
const ANALYSED_VALUES: &str = "a value that the precondition analyses is neither poison nor undef";

impl Checker {
    /// Checks one rule of a file, on a thread with [`refines_check::STACK_BYTES`] of stack.
    pub fn check_rule(&self, file: &RuleFile, rule: &Rule) -> Result<Record> {
        self.dumping(|| self.rule_record(file, rule))
    }

    fn rule_record(&self, file: &RuleFile, rule: &Rule) -> Result<Record> {
        let start = clock::now();
        let mut answer = catch_panic(|| self.answer_rule(file, rule))
            .map_err(|error| file.error_at(rule.span.clone(), error.to_string()))??;
        if rule.analyses_values && matches!(answer.verdict, Verdict::Proved | Verdict::Bounded) {
            answer.assumptions.push(ANALYSED_VALUES.to_owned());
        }
        let (line, seconds) = (Some(file.line_of(&rule.span)), clock::since(start).as_secs_f64());
        let code = self.services.keeps_code.then(|| file.text_of(rule).to_owned());
        Ok(Record { line, seconds, code, is_rule: true, ..Record::new(&rule.name, &file.name, answer) })
    }

    fn answer_rule(&self, file: &RuleFile, rule: &Rule) -> Result<Answer> {
        Ok(match rules::check(rule, &self.settings, clock::now() + self.settings.timeout) {
            RuleOutcome::AllWidths(proof) => Answer::from_outcome(&Outcome::Proved(proof)).at_widths("all"),
            RuleOutcome::UpTo(width, proof, None) => {
                Answer::from_outcome(&Outcome::Proved(proof)).at_widths(&format!("1-{width}"))
            }
            RuleOutcome::UpTo(width, proof, Some(reason)) => {
                let open = Answer::from_outcome(&Outcome::Unknown(reason));
                Answer::from_outcome(&Outcome::Proved(proof)).up_to_width(width, open)
            }
            RuleOutcome::Refuted(instance) => self.explain_instance(file, &instance)?,
            RuleOutcome::Unknown(reason) => Answer::from_outcome(&Outcome::Unknown(reason)),
            RuleOutcome::Unsupported(what, span) => {
                Answer::new(Verdict::Unsupported, format!("{what}, at line {}", file.line_of(&span)))
            }
            RuleOutcome::Invalid(message, span) => return Err(file.error_at(span, message)),
            RuleOutcome::Untypable => {
                let message = format!("no widths of up to {} bits fit the rule's types", rules::MAX_WIDTH);
                return Err(file.error_at(rule.span.clone(), message));
            }
        })
    }

    /// The counterexample of an instance that is known to have one.
    fn explain_instance(&self, file: &RuleFile, instance: &Instance) -> Result<Answer> {
        let document = Document::parse(file.name.clone(), &instance.text)?;
        let version = |name| document.definition(name).map(|function| Version::new(&document, function));
        let [Some(source), Some(target)] = Instance::FUNCTIONS.map(version) else {
            return Err(Error::new("internal error: an instance lacks a function"));
        };
        let checker = Self { equivalent: false, services: Default::default(), ..self.clone() };
        let mut answer = checker.check(&Pair { source, target, step: None, modules: None }).answer;
        if let Some(example) = &mut answer.counterexample {
            let labels = example.excerpts.iter().flat_map(|excerpt| &excerpt.labels);
            let excerpt =
                file.excerpt(labels.map(|label| (instance.origins[label.line - 1].clone(), &*label.message)));
            example.excerpts = vec![excerpt];
            example.notes.insert(0, Named { name: "types".to_owned(), value: instance.types.clone() });
        }
        Ok(answer)
    }
}

impl Answer {
    /// A proof, with the widths that it covers.
    pub(super) fn at_widths(self, widths: &str) -> Self {
        Self { widths: Some(widths.to_owned()), ..self }
    }

    /// A proof for the widths up to `width` only, beside the answer for the next.
    pub(super) fn up_to_width(self, width: u32, next: Self) -> Self {
        Self {
            verdict: Verdict::Bounded,
            reason: format!("checked at widths up to {width}; at the next: {}", next.reason),
            bound: Some(width),
            timed_out: next.timed_out,
            is_transient: next.is_transient,
            ..self
        }
    }
}
