//! `refines suggest`: the plain check, and then a search for changes.

use std::path::Path;
use std::process::ExitCode;

use super::args::{Flags, Role};
use super::direct::read_both;
use crate::checker::Checker;
use crate::diagnostic::error::{Error, Result, catch_panic};
use crate::input::document::Document;
use crate::input::pair::{Pair, Pairing};
use crate::input::rules::RuleFile;
use crate::report::Report;
use crate::report::record::Record;
use crate::report::suggestion::Suggestions;
use crate::suggest;
use crate::verdict::Verdict;

pub(super) fn run(flags: &Flags, file: &Path, after: Option<&Path>) -> Result<ExitCode> {
    if flags.check.equivalent {
        return Err(Error::new("suggest takes no --equivalent"));
    }
    let selection = flags.selection();
    let found = match after {
        Some(_) if RuleFile::is_named(file) => {
            return Err(Error::new("a file of rules takes no second file"));
        }
        None if RuleFile::is_named(file) => return for_rules(flags, RuleFile::read(file)?),
        Some(after) => {
            read_both(file, after).map(|(before, after)| Pairing::between(&before, &after, &selection))?
        }
        None => Pairing::within(&Document::read(file)?, &selection),
    };
    let (services, mut report) = flags.open(Role::Direct)?;
    found.warnings.iter().for_each(|warning| report.warn(warning));
    found.errors.iter().for_each(|error| report.error(error));
    let checker = Checker::new(&flags.check, None, services);
    let check = move |pair: Pair| {
        with_suggestions(checker.check(&pair), |record| suggest::for_pair(&pair, record, &checker.settings))
    };
    let threads = flags.threads().min(found.pairs.len()).max(1);
    report.run(threads, found.pairs.into_iter().enumerate(), check, |report, record| report.record(&record));
    Ok(finish(report))
}

fn for_rules(flags: &Flags, file: RuleFile) -> Result<ExitCode> {
    let (rules, errors) = file.rules(&flags.selection());
    let (services, mut report) = flags.open(Role::Direct)?;
    errors.iter().for_each(|error| report.error(error));
    let checker = Checker::new(&flags.check, None, services);
    let check = move |rule| -> Result<Record> {
        let record = checker.check_rule(&file, &rule)?;
        Ok(match record.answer.verdict {
            Verdict::Incorrect => {
                with_suggestions(record, |_| suggest::for_rule(&file, &rule, &checker.settings))
            }
            _ => record,
        })
    };
    let threads = flags.threads().min(rules.len()).max(1);
    report.run(threads, rules.into_iter().enumerate(), check, |report, finding| match finding {
        Ok(record) => report.record(&record),
        Err(error) => report.error(&error),
    });
    Ok(finish(report))
}

/// A panic in the search costs only the suggestions.
fn with_suggestions(mut record: Record, search: impl FnOnce(&Record) -> Suggestions) -> Record {
    match catch_panic(|| search(&record)) {
        Ok(found) => record.suggested = Some(found),
        Err(error) => record.answer.warnings.push(error.to_string()),
    }
    record
}

fn finish(mut report: Report) -> ExitCode {
    report.summarise();
    report.finish()
}
