//! Searches for changes to a pair: stronger flags, needless premises, repairs and preconditions.
//!
//! A change is made to the text, which is then read and checked as any other pair. So what is shown is what was
//! proved. Nothing here can change a verdict.

mod change;
mod examples;
mod formula;
mod hints;
mod learn;
mod precondition;
mod repair;
mod search;
mod strengthen;

use std::time::Duration;

use refines_check::Settings;
use refines_solve::meter::clock;

pub(crate) use self::hints::hints;
pub(crate) use self::precondition::for_rule;
use self::search::Search;
use crate::input::pair::Pair;
use crate::report::record::Record;
use crate::report::suggestion::Suggestions;
use crate::verdict::Verdict;

/// What can be suggested for a pair with that record, within one more budget.
pub(crate) fn for_pair(pair: &Pair, record: &Record, settings: &Settings) -> Suggestions {
    let (answer, usual) = (&record.answer, Duration::from_secs_f64(record.seconds));
    let mut search = Search::until([&pair.source, &pair.target], settings, clock::now() + settings.timeout);
    let found = match answer.verdict {
        // Any flag would do for a vacuous pair.
        Verdict::Proved if !answer.vacuous => {
            search.assume_only(&answer.assumptions);
            let flags = search.cumulatively(0.8, usual, strengthen::strongest_flags);
            [flags, search.cumulatively(1.0, usual, strengthen::needless_premises)].concat()
        }
        // With the source's flags the two sides may be alike enough for a proof.
        Verdict::Bounded | Verdict::Unknown if !answer.vacuous => {
            search.assume_only(&answer.assumptions);
            search.cumulatively(1.0, Duration::ZERO, strengthen::strongest_flags)
        }
        Verdict::Incorrect => {
            // Half of the budget is kept for a precondition.
            search.deadline -= settings.timeout / 2;
            let mut found = search.in_passes(repair::repairs);
            search.deadline += settings.timeout / 2;
            found.extend(precondition::for_pair(pair, &mut search));
            found
        }
        _ => Vec::new(),
    };
    Suggestions { suggestions: found, is_incomplete: search.is_incomplete() }
}
