//! The hints of an ordinary counterexample: the search for repairs, held to what the counterexample points at.

use std::time::Instant;

use refines_check::Settings;

use super::change::{Change, Sides, body, noundef};
use super::repair::{annotations, describe, drops};
use super::search::Search;
use crate::verdict::{Side, Suspect, Verdict};

/// The hints that checking again bears out.
pub(crate) fn hints(
    sides: Sides<'_>,
    suspects: &[Suspect],
    settings: &Settings,
    deadline: Instant,
) -> Vec<String> {
    let ([source, target], mut search) = (sides, Search::until(sides, settings, deadline));
    let (mut marked, mut arguments) = (Vec::new(), Vec::new());
    let has = |span, flag| body(target).instructions().any(|it| it.span == span && it.flags.contains(flag));
    let is_annotation = |span| annotations(target).any(|(_, found)| found == span);
    for &suspect in suspects {
        match suspect {
            Suspect::Flag(span, flag) if has(span, flag) => {
                marked.push(Change::Flag(Side::Target, span, flag))
            }
            Suspect::Annotation(span) if is_annotation(span) => marked.push(Change::Annotation(span)),
            Suspect::Argument(position) => arguments.push(position),
            Suspect::Flag(..) | Suspect::Annotation(_) => {}
        }
    }
    let mut hints = Vec::new();
    if let Some(first) = marked.first() {
        let name = match *first {
            Change::Flag(_, _, flag) => format!("without {flag}"),
            _ => describe(&search, &marked[..1]),
        };
        let verdict = search.verdict(&marked[..1]);
        if let Some(outcome) = success(verdict) {
            return vec![format!("{name} the pair {outcome}")];
        }
        if let Some(set) = search.smallest_sets(&drops(target)).first() {
            return vec![format!("{} the pair is proved", describe(&search, set))];
        }
        // That is the obvious fix, so its failure is news too.
        hints.extend((verdict == Verdict::Incorrect).then(|| format!("{name} the pair is still incorrect")));
    }
    arguments
        .retain(|&position| position < target.function().params.len() && noundef(source, position).is_none());
    let freezes: Vec<Change> =
        arguments.iter().map(|&position| Change::Freeze(body(target).argument(position))).collect();
    for pool in [freezes, arguments.into_iter().map(Change::NoUndef).collect()] {
        if let Some(outcome) = (!pool.is_empty()).then(|| success(search.verdict(&pool))).flatten() {
            let set = search.smallest_sets(&pool).into_iter().next().unwrap_or(pool);
            hints.push(format!("{} the pair {outcome}", describe(&search, &set)));
        }
    }
    hints
}

fn success(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Proved => Some("is proved"),
        Verdict::Bounded => Some("holds within the bound"),
        _ => None,
    }
}
