//! Checks a pair at other widths of its integer type.

use refines_check::rules::{MAX_WIDTH, holds_at_all_widths};
use refines_solve::meter::clock;

use super::{Checker, both_ways};
use crate::input::pair::Pair;
use crate::input::widths::{Widths, as_rule, main_width, resized};
use crate::report::record::{Answer, Named, Record};
use crate::verdict::Verdict;

/// How many widths are checked one by one before all are tried at once.
const FIRST_WIDTHS: usize = 4;

impl Checker {
    /// Checks one pair at each of the widths at which it is valid, from the smallest on, within one budget.
    pub fn check_at_widths(&self, pair: &Pair, widths: &Widths) -> Record {
        let Some(own) = main_width(pair) else { return self.check(pair) };
        let list = match widths {
            Widths::All => (1..=MAX_WIDTH).collect(),
            Widths::Listed(list) => list.clone(),
        };
        let (start, mut checker) = (clock::now(), self.clone());
        let (mut holds, mut covered, mut is_whole) = (None::<Record>, Vec::new(), false);
        let code = self.code_of(pair);
        let timed =
            |record| Record { seconds: clock::since(start).as_secs_f64(), code: code.clone(), ..record };
        for (width, instance) in list.iter().filter_map(|&width| Some((width, resized(pair, own, width)?))) {
            checker.settings.timeout = self.settings.timeout.saturating_sub(clock::since(start));
            let mut record = checker.check(&instance);
            if let Some(example) = &mut record.answer.counterexample {
                example.notes.insert(
                    0,
                    Named { name: "types".to_owned(), value: format!("i{width} in place of i{own}") },
                );
            }
            match (record.answer.verdict, holds.take()) {
                (Verdict::Proved | Verdict::Bounded, Some(earlier)) => {
                    record.answer = both_ways(earlier.answer, record.answer);
                }
                (Verdict::Proved | Verdict::Bounded, None) => {}
                (Verdict::Unknown, Some(earlier)) if earlier.answer.verdict == Verdict::Proved => {
                    let answer = earlier.answer.up_to_width(covered[covered.len() - 1], record.answer);
                    return timed(Record { answer, ..earlier });
                }
                _ => return timed(record),
            }
            covered.push(width);
            is_whole = matches!(widths, Widths::All)
                && covered.len() == FIRST_WIDTHS
                && !self.equivalent
                && as_rule(pair, own)
                    .is_some_and(|rule| holds_at_all_widths(&rule, self.settings.undef_inputs));
            holds = Some(record);
            if is_whole {
                break;
            }
        }
        let Some(record) = holds else {
            let reason =
                format!("its literals or its other types fit none of the widths, in place of i{own}");
            return timed(super::blank_record(pair, Answer::new(Verdict::Unsupported, reason)));
        };
        let text = match widths {
            Widths::All if is_whole => "all".to_owned(),
            Widths::All => format!("1-{MAX_WIDTH}"),
            Widths::Listed(_) => covered.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
        };
        timed(Record { answer: record.answer.at_widths(&text), ..record })
    }
}
