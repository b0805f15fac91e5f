//! The checks that take in two whole modules.

use refines_check::modules::{Finding, has_lost_recursion};
use refines_check::{Outcome, Settings};
use refines_solve::meter::{clock, setbacks};

use super::{Checker, add_effort, both_ways, example, reproducer, warn_on_error};
use crate::diagnostic::error::{Error, catch_panic};
use crate::explain;
use crate::input::modules::Modules;
use crate::input::pair::Pair;
use crate::report::record::{Answer, Effort, Record, WHOLE_MODULE};
use crate::verdict::{Side, Verdict};

/// The heading of the note that lists the calls of an outside program.
const CALLS: &str = "calls from outside";

/// Whether the verdict on a pair may rest on more than the function and what it names.
pub(super) fn needs_modules(pair: &Pair, reversed: bool) -> bool {
    let function = if reversed { &pair.target } else { &pair.source }.function();
    pair.modules
        .as_ref()
        .is_some_and(|it| it.are_compared_whole() && !it.comparison(reversed).is_self_contained(function.id))
}

/// Whether a pass that ran on one function may have known more than the check of the pair, which gave `answer`.
pub(super) fn may_have_known_more(pair: &Pair, answer: &Answer) -> bool {
    let Some(step) = pair.step.as_ref().filter(|step| !step.is_interprocedural() && pair.modules.is_some())
    else {
        return false;
    };
    answer.verdict != Verdict::Proved
        && (has_lost_recursion(pair.source.function(), pair.target.function())
            || step.globals_analysed
                && !answer.timed_out
                && pair.source.internal_variables().next().is_some()
            || answer.verdict == Verdict::Incorrect && redeclares_callee(pair))
}

/// Whether the target refers to a function that is declared differently on the two sides.
fn redeclares_callee(pair: &Pair) -> bool {
    let (before, after) = (&pair.source.document.module, &pair.target.document.module);
    after.references(pair.target.function().id).into_iter().any(|id| {
        let callee = after.global(id).as_function().filter(|callee| callee.body.is_none());
        callee
            .and_then(|it| before.find_global(&it.name))
            .is_some_and(|old| before.fingerprint(old) != after.fingerprint(id))
    })
}

/// Whether a counterexample takes the calls of an outside program.
pub(super) fn has_calls(answer: &Answer) -> bool {
    answer.counterexample.iter().flat_map(|it| &it.notes).any(|note| note.name == CALLS)
}

/// The answer on a step that fails in a part of a module, where the whole cannot be read.
pub(super) fn unreadable(error: &Error) -> Answer {
    Answer::new(Verdict::Unknown, format!("the module cannot be read: {error}"))
}

/// Checks a pair as a part of its modules.
pub(super) fn check(pair: &Pair, reversed: bool, settings: &Settings, effort: &mut Effort) -> Answer {
    let modules = pair.modules.as_ref().expect("the pair has modules");
    let function = if reversed { &pair.target } else { &pair.source }.function();
    let report = |finding: Finding<'_>| describe(modules, reversed, finding, effort);
    let (answer, setbacks) =
        setbacks::during(|| modules.comparison(reversed).check(function.id, settings, report));
    answer.despite(&setbacks)
}

fn describe(modules: &Modules, reversed: bool, finding: Finding<'_>, effort: &mut Effort) -> Answer {
    add_effort(effort, &finding.checked.stats);
    let answer = Answer { reversed, ..Answer::from_outcome(&finding.checked.outcome) };
    if let Some(difference) = &finding.difference {
        return Answer { reason: explain::reason::difference(difference), ..answer };
    }
    let Outcome::Incorrect(Some(counterexample)) = finding.checked.outcome else { return answer };
    let (reason, mut explanation) = explain::describe(&counterexample);
    if !finding.calls.is_empty() {
        explanation.notes.insert(0, (CALLS, finding.calls.join(", then ")));
    }
    let sides = if reversed { [Side::Target, Side::Source] } else { [Side::Source, Side::Target] };
    let example = example([&modules.before, &modules.after], modules.step.as_deref(), sides, explanation);
    Answer { reason, counterexample: Some(example), ..answer }
}

impl Checker {
    /// The record about no single function.
    pub(super) fn check_rest(&self, modules: &Modules) -> Record {
        let (start, mut effort) = (clock::now(), Effort::default());
        let mut one_way = |reversed| {
            let report = |finding: Finding<'_>| describe(modules, reversed, finding, &mut effort);
            let (answer, setbacks) =
                setbacks::during(|| modules.comparison(reversed).check_rest(&self.settings, report));
            answer.despite(&setbacks)
        };
        let mut answer = catch_panic(|| {
            if self.equivalent { both_ways(one_way(false), one_way(true)) } else { one_way(false) }
        })
        .unwrap_or_else(|error| Answer {
            internal_error: true,
            ..Answer::new(Verdict::Unknown, error.message)
        });
        let step = modules.step.as_ref().filter(|_| answer.verdict == Verdict::Incorrect);
        match step.and_then(|step| step.in_whole_module()) {
            Some(Ok(whole)) => return self.check_rest(&whole),
            Some(Err(error)) => answer = unreadable(&error),
            None => {}
        }
        let mut record = match &modules.step {
            Some(step) => step.record(WHOLE_MODULE, answer),
            None => Record::new(WHOLE_MODULE, &modules.before.name, answer),
        };
        if let Some(folder) =
            self.services.save_failures.as_ref().filter(|_| record.answer.verdict == Verdict::Incorrect)
        {
            let saved = reproducer::save_modules(folder, modules, "module", self);
            record.reproduce = warn_on_error(&mut record.answer, saved);
        }
        Record {
            seconds: clock::since(start).as_secs_f64(),
            stats: self.services.stats.then_some(effort),
            ..record
        }
    }
}
