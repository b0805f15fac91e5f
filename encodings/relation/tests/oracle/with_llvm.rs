//! The comparisons, and the proof that they can fail.

use fastrand::Rng;

use crate::case::Case;
use crate::compare::{Effort, compare};

use crate::tally::Tally;
use crate::{programs, templates};

pub const BRIEF: Effort = Effort { defined: 24, poisoned: 4, folded: 16, constants_every: 4 };
const THOROUGH: Effort = Effort { defined: 480, poisoned: 16, folded: 112, constants_every: 12 };
const PROGRAMS: Effort = Effort { defined: 48, poisoned: 0, folded: 1, constants_every: 48 };

pub fn setting(name: &str) -> Option<String> {
    std::env::var(format!("REFINES_ORACLE_{name}")).ok()
}

pub fn number(name: &str) -> Option<usize> {
    setting(name).map(|value| value.parse().expect("a number"))
}

pub fn seeded() -> Rng {
    Rng::with_seed(number("SEED").unwrap_or(0) as u64)
}

/// Without a scale, each template is tried in one of its forms. With one, each form is tried so often.
#[test]
fn operations_agree() {
    let (mut random, mut tally) = (seeded(), Tally::default());
    let only = setting("ONLY").unwrap_or_default();
    let mut cases = Vec::new();
    for template in templates::all() {
        let mut forms = template.cases(&mut random, number("SCALE").unwrap_or(1));
        forms.retain(|case| only.split(',').any(|part| case.name.contains(part)));
        if number("SCALE").is_none() && !forms.is_empty() {
            forms = vec![forms.swap_remove(random.usize(..forms.len()))];
        }
        cases.extend(forms);
    }
    let effort = number("SCALE").map_or(BRIEF, |_| THOROUGH);
    for batch in cases.chunk_by(|a, b| a.layout == b.layout).flat_map(|alike| alike.chunks(16)) {
        compare(batch, effort, &mut random, &mut tally);
    }
    tally.conclude();
}

#[test]
fn programs_agree() {
    let (mut random, mut tally) = (seeded(), Tally::default());
    for _ in 0..number("SCALE").map_or(1, |scale| 8 * scale) {
        let cases: Vec<Case> = (0..5).map(|_| programs::generate(&mut random)).collect();
        compare(&cases, PROGRAMS, &mut random, &mut tally);
    }
    tally.conclude();
}

/// The tools that object when the encoder alone is shown `wrong` in the place of `right`.
pub fn objectors(mut cases: Vec<Case>, effort: Effort, right: &str, wrong: &str) -> Vec<&'static str> {
    for case in &mut cases {
        case.encoded = case.encoded.replace(right, wrong);
    }
    let mut tally = Tally::default();
    compare(&cases, effort, &mut Rng::with_seed(0), &mut tally);
    tally.objectors()
}

#[test]
fn planted_errors_are_caught() {
    let (mut random, templates) = (Rng::with_seed(0), templates::all());
    let cases: Vec<Case> = templates.iter().flat_map(|template| template.cases(&mut random, 2)).collect();
    for (name, right, wrong, expected) in [
        ("fshl", "fshl", "fshr", &["folder", "lli"][..]),
        ("roundeven", "roundeven", "round", &["folder", "lli"]),
        ("add nsw", "add nsw", "add", &["guard"]),
        ("add", "add", "add nuw", &["guard"]),
        ("fneg nnan", "nnan", "ninf", &["guard"]),
    ] {
        let chosen = cases.iter().filter(|case| case.name == name).cloned().collect();
        assert_eq!(objectors(chosen, THOROUGH, right, wrong), expected, "{wrong} for {right}");
    }
    let programs = (0..2).map(|_| programs::generate(&mut random)).collect();
    assert!(objectors(programs, PROGRAMS, "= sext", "= zext").contains(&"lli"));
}
