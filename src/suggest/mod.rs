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

use refines_check::Settings;

pub(crate) use self::hints::hints;
pub(crate) use self::precondition::for_rule;
use self::search::Search;
use crate::input::pair::Pair;
use crate::report::record::Answer;
use crate::report::suggestion::Suggestions;
use crate::verdict::Verdict;

/// What can be suggested for a pair with that answer, within one more budget.
pub(crate) fn for_pair(pair: &Pair, answer: &Answer, settings: &Settings) -> Suggestions {
    let mut search = Search::within_budget([&pair.source, &pair.target], settings);
    let found = match answer.verdict {
        // Any flag would do for a vacuous pair.
        Verdict::Proved if !answer.vacuous => {
            search.assume_only(&answer.assumptions);
            [strengthen::strongest_flags(&mut search), strengthen::needless_premises(&mut search)].concat()
        }
        Verdict::Incorrect => {
            let mut found = repair::repairs(&mut search);
            found.extend(precondition::for_pair(pair, &mut search));
            found
        }
        _ => Vec::new(),
    };
    Suggestions { suggestions: found, is_incomplete: search.is_incomplete }
}
