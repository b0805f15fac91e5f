//! What can still be proved of a pair that times out.

use refines_check::{Outcome, Settings, functions};
use refines_solve::meter::clock;

use super::Checker;
use crate::input::pair::Pair;
use crate::input::widths::{main_width, resized};
use crate::report::record::Record;
use crate::verdict::Verdict;

/// Each of the two questions gets one part in so many of the budget, on top of it.
const PARTS: u32 = 10;

impl Checker {
    /// Checks a pair. If that times out, the record says up to which width it holds, and whether it does without undef.
    pub fn check_as_far_as_possible(&self, pair: &Pair) -> Record {
        let mut record = self.check(pair);
        let is_stopped = record.answer.verdict == Verdict::Unknown && record.answer.timed_out;
        if is_stopped && pair.modules.is_none() && !self.equivalent && !record.cached {
            let settings = Settings { timeout: self.settings.timeout / PARTS, ..self.settings.clone() };
            record.partly =
                at_narrow_widths(pair, &settings).into_iter().chain(without_undef(pair, &settings)).collect();
        }
        record
    }
}

fn at_narrow_widths(pair: &Pair, settings: &Settings) -> Option<String> {
    let (own, deadline, mut covered) = (main_width(pair)?, clock::now() + settings.timeout, Vec::new());
    let widths = (2..own).take_while(|_| clock::now() < deadline);
    for (width, Pair { source, target, .. }) in
        widths.filter_map(|width| Some((width, resized(pair, own, width)?)))
    {
        match functions::decide(source.definition(), target.definition(), settings, deadline) {
            Outcome::Proved(_) => covered.push(width),
            Outcome::Incorrect(_) => {
                return Some(format!(
                    "with i{width} in place of i{own} it is incorrect; see --widths={width}"
                ));
            }
            _ => break,
        }
    }
    Some(format!(
        "in place of i{own}, it is proved at each valid width from i{} to i{}",
        covered.first()?,
        covered.last()?
    ))
}

fn without_undef(pair: &Pair, settings: &Settings) -> Option<String> {
    let plain = settings.undef_inputs.then(|| Settings { undef_inputs: false, ..settings.clone() })?;
    let outcome = functions::decide(
        pair.source.definition(),
        pair.target.definition(),
        &plain,
        clock::now() + plain.timeout,
    );
    matches!(outcome, Outcome::Proved(_)).then(|| "it is proved if no input is undef".to_owned())
}
