//! The library's interface: text in, verdicts out.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::checker::options::CheckFlags;
use crate::checker::{Checker, Services};
use crate::diagnostic::error::Error;
use crate::input::document::Document;
use crate::input::pair::{Pairing, Selection};
use crate::report::human::Painter;
use crate::report::record::Record;
use crate::system::interrupt::Interrupt;
use crate::system::schedule::{self, Event, Flow};
use crate::verdict::Verdict;

/// How to check. The default is that of the command line.
#[derive(Clone, Debug, Default)]
pub struct Options(CheckFlags);

/// The answer for one pair of functions. It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Finding(Record);

/// Checks each `@src` function of a module against the `@tgt` function that has the same suffix.
///
/// # Errors
///
/// The text is not valid IR, it holds no pair, or an `@src` has no `@tgt`.
pub fn check(text: &str, options: &Options) -> Result<Vec<Finding>, Error> {
    findings(Pairing::within(&Document::parse("input".to_owned(), text)?, &Selection::default()), options)
}

/// Checks that no outside program can tell `after` from `before`. There is a finding for each function that both
/// define, and one for `[module]` if anything else needs a check.
///
/// # Errors
///
/// Either text is not valid IR, or no function is defined in both.
pub fn check_modules(before: &str, after: &str, options: &Options) -> Result<Vec<Finding>, Error> {
    let (before, after) =
        (Document::parse("before".to_owned(), before)?, Document::parse("after".to_owned(), after)?);
    findings(Pairing::of_modules(&before, &after, &Selection::default()), options)
}

fn findings(found: Pairing, options: &Options) -> Result<Vec<Finding>, Error> {
    if let Some(error) = found.errors.first().cloned() {
        return Err(error);
    }
    let checker = Checker::new(&options.0, None, Services::default());
    let mut findings = Vec::new();
    // The checker needs a larger stack than the caller's thread has.
    schedule::run(
        1,
        &Interrupt::default(),
        found.into_jobs().into_iter().enumerate(),
        move |job| checker.finish(job),
        |event| {
            if let Event::Result(record) = event {
                findings.push(Finding(record));
            }
            Flow::Continue(())
        },
    )?;
    Ok(findings)
}

impl Options {
    /// Sets the budget for one pair, all stages together. The default is 10 seconds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(CheckFlags { timeout: Some(timeout), ..self.0 })
    }

    /// Looks at least this many iterations deep before settling for [`Verdict::Bounded`].
    #[must_use]
    pub fn unroll(self, iterations: u32) -> Self {
        Self(CheckFlags { unroll: Some(iterations), ..self.0 })
    }

    /// Refutes the rewrites that LLVM makes although LangRef forbids them.
    #[must_use]
    pub fn strict(self) -> Self {
        Self(CheckFlags { strict: true, ..self.0 })
    }

    /// Applies the semantics of this LLVM release where releases differ, and grants its liberties. The default is
    /// the newest, without them.
    #[must_use]
    pub fn llvm_version(self, release: u32) -> Self {
        Self(CheckFlags { llvm_version: Some(release), ..self.0 })
    }
}

impl Finding {
    /// The name of the source function, without its `@`.
    pub fn function(&self) -> &str {
        &self.0.function
    }

    /// Whether the target refines the source.
    pub fn verdict(&self) -> Verdict {
        self.0.answer.verdict
    }

    /// One line for a person, which is empty for a proof. Its wording may change.
    pub fn reason(&self) -> &str {
        &self.0.answer.reason
    }

    /// How many iterations, or which `vscale`, a [`Verdict::Bounded`] covers.
    pub fn bound(&self) -> Option<u32> {
        self.0.answer.bound
    }

    /// What the verdict rests on beyond LangRef's exact rules.
    pub fn assumptions(&self) -> &[String] {
        &self.0.answer.assumptions
    }

    /// The name and value of each argument in the counterexample, such as `("%x", "-1")`.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, &str)> {
        let inputs = self.0.answer.counterexample.iter().flat_map(|example| &example.inputs);
        inputs.map(|input| (&*input.name, &*input.value))
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Painter::PLAIN.record(&self.0, false).trim_end())
    }
}
