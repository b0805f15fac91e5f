//! Adds up the references that each side holds to one object, and has put in the pool.

use std::ops::Range;

use refines_semantics::machine::Context;
use refines_semantics::model::{Error, Result};
use refines_semantics::value::Lane;
use refines_term::{Term, Terms};
use rustc_hash::FxHashMap;

use crate::machine::PairMachine;
use crate::objc::Change;
use crate::side::Side;
use crate::state::{Action, Reached, TraceEntry, Traces};

/// What a side has done to an object so far. The numbers are signed.
#[derive(Clone, Copy)]
pub struct Tally {
    /// Retains, less releases and autoreleases.
    pub held: Term,
    pub pooled: Term,
    /// How many references have ever gone to the pool.
    pub autoreleased: Term,
    /// Whether one of those in the pool may still be taken back.
    pub is_offered: Term,
    pub is_lent: Term,
}

/// One object through one trace.
pub struct History {
    /// For each entry, whether it is about the object.
    pub concerns: Vec<Term>,
    /// The tally before each entry, and then the last.
    pub tallies: Vec<Tally>,
}

/// One object through both traces.
pub struct Account {
    pub source: History,
    pub target: History,
}

/// The widths of counts. They leave room for every change in the traces, so nothing wraps.
#[derive(Clone, Copy)]
pub struct Widths {
    unknown: u32,
    pub count: u32,
}

/// What the earlier steps of a cut loop have done to a tally. It is the same on both sides.
#[derive(Clone, Copy)]
struct Drift {
    held: Term,
    pooled: Term,
    is_lent: Term,
}

impl Widths {
    pub fn of(traces: &Traces) -> Self {
        let bits = |test: fn(&Action) -> bool| {
            (traces.entries().filter(|entry| test(&entry.action)).count() + 1).ilog2()
        };
        let unknown = bits(|action| matches!(action, Action::Count(..))) + 2;
        Self { unknown, count: unknown + bits(|action| matches!(action, Action::LoopHead(_))) + 3 }
    }

    /// An unknown number that is not negative.
    pub fn natural(self, t: &Terms) -> Term {
        t.zext(t.var(self.unknown), self.count)
    }

    fn integer(self, t: &Terms) -> Term {
        t.sext(t.var(self.unknown), self.count)
    }
}

impl Tally {
    /// The references that the side holds or has in the pool.
    pub fn total(self, t: &Terms) -> Term {
        t.add(self.held, self.pooled)
    }

    fn after(mut self, t: &Terms, change: Change, when: Term) -> Self {
        let add = |count: Term, when: Term, amount: i64| {
            t.add(count, t.ite(when, t.signed(t.width(count), amount), t.zero(t.width(count))))
        };
        self.held = add(self.held, when, change.held());
        if change.is_autorelease() {
            (self.pooled, self.autoreleased) = (add(self.pooled, when, 1), add(self.autoreleased, when, 1));
        }
        if change == Change::Offer {
            self.is_offered = t.or(self.is_offered, when);
        } else if change == Change::Accept {
            self.pooled = add(self.pooled, t.and(when, self.is_offered), -1);
            self.is_offered = t.and(self.is_offered, t.not(when));
        }
        self
    }
}

impl History {
    pub fn last(&self) -> Tally {
        self.tallies[self.concerns.len()]
    }
}

impl Account {
    pub fn of(&self, side: Side) -> &History {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }
}

/// A step of a cut loop that can be followed by another.
pub struct LoopStep {
    /// The number of its event, if the loop has a partner.
    pub number: Option<usize>,
    /// The entries after its head, up to that of its end.
    pub body: Range<usize>,
}

/// The steps of the cut loops in a trace.
pub fn loop_steps(entries: &[TraceEntry]) -> impl Iterator<Item = LoopStep> {
    entries.iter().enumerate().filter_map(|(end, entry)| {
        let Action::LoopEnd(head, _) = entry.action else { return None };
        let Action::LoopHead(number) = entries[head].action else { return None };
        Some(LoopStep { number, body: head + 1..end })
    })
}

/// The account of one object. `names` says when a pointer points to it.
pub fn account_of(
    m: &mut PairMachine<'_, '_>,
    traces: &Traces,
    names: impl Fn(Lane) -> Term,
) -> Result<Account> {
    let (t, widths) = (m.terms(), Widths::of(traces));
    let [ours, theirs] = [&traces.source, &traces.target].map(|entries| {
        let concerns = |entry: &TraceEntry| match entry.action {
            Action::Event(_, Reached::All) => Term::TRUE,
            _ => t.any(entry.action.pointers().iter().map(|&lane| names(lane))),
        };
        entries.iter().map(concerns).collect::<Vec<_>>()
    });
    for entries in [&traces.source, &traces.target] {
        let counts = |entry: &TraceEntry| matches!(entry.action, Action::Count(..));
        if loop_steps(entries).any(|step| step.number.is_none() && entries[step.body].iter().any(counts)) {
            return Err(Error::Declined("a loop that counts references has no partner"));
        }
    }
    let drifts = drifts_of(m, &traces.source, &ours, widths);
    Ok(Account {
        source: history(t, &traces.source, ours, &drifts, widths),
        target: history(t, &traces.target, theirs, &drifts, widths),
    })
}

/// For each cut loop by its number, unknown amounts for what a step of the source may change.
fn drifts_of(
    m: &mut PairMachine<'_, '_>,
    entries: &[TraceEntry],
    concerns: &[Term],
    widths: Widths,
) -> FxHashMap<usize, Drift> {
    let (t, zero) = (m.terms(), m.terms().zero(widths.count));
    let mut drifts: FxHashMap<usize, Drift> = FxHashMap::default();
    let mut unbalanced_ends = Vec::new();
    // An inner step ends before the one around it.
    for LoopStep { number, body } in loop_steps(entries) {
        let Some(number) = number else { continue };
        let when = |index: usize| t.and(entries[index].on_path, concerns[index]);
        let net = body.clone().fold(zero, |net, index| match entries[index].action {
            Action::Count(change, _) => {
                t.add(net, t.ite(when(index), t.signed(widths.count, change.held()), zero))
            }
            _ => net,
        });
        let has = |mut range: Range<usize>, test: fn(&Action) -> bool| {
            range.any(|index| test(&entries[index].action) && when(index) != Term::FALSE)
        };
        let autoreleases =
            |action: &Action| matches!(action, Action::Count(change, _) if change.is_autorelease());
        let pops = entries[body.clone()].iter().any(|entry| matches!(entry.action, Action::Pop(_)));

        let drift = drifts.entry(number).or_insert(Drift { held: zero, pooled: zero, is_lent: Term::FALSE });
        if unbalanced_ends.iter().any(|end| body.contains(end))
            || !m.is_impossible(t.and(entries[body.end].active, t.is_nonzero(net)))
        {
            unbalanced_ends.push(body.end);
            drift.held = widths.integer(t);
        }
        if pops && has(0..body.end, autoreleases) {
            drift.pooled = widths.integer(t);
        } else if drift.pooled == zero && has(body.clone(), autoreleases) {
            drift.pooled = widths.natural(t);
        }
        if has(body, |action| matches!(action, Action::Lend(_))) {
            drift.is_lent = t.var(1);
        }
    }
    drifts
}

fn history(
    t: &Terms,
    entries: &[TraceEntry],
    concerns: Vec<Term>,
    drifts: &FxHashMap<usize, Drift>,
    widths: Widths,
) -> History {
    let zero = t.zero(widths.count);
    let mut tally =
        Tally { held: zero, pooled: zero, autoreleased: zero, is_offered: Term::FALSE, is_lent: Term::FALSE };
    let (mut tallies, mut pools) = (vec![tally], Vec::new());
    for (&TraceEntry { ref action, on_path, .. }, &concerned) in entries.iter().zip(&concerns) {
        match *action {
            Action::Count(change, _) => tally = tally.after(t, change, t.and(on_path, concerned)),
            Action::Lend(_) => tally.is_lent = t.or(tally.is_lent, t.and(on_path, concerned)),
            Action::Push(token) => pools.push((token, on_path, tally.pooled)),
            Action::Pop(token) => {
                // A pool that the function did not push holds all that it has autoreleased.
                let older =
                    pools.iter().fold(
                        zero,
                        |rest, &(pushed, when, pooled)| {
                            if pushed == token { t.ite(when, pooled, rest) } else { rest }
                        },
                    );
                tally.pooled = t.ite(on_path, older, tally.pooled);
            }
            Action::LoopHead(Some(number)) if drifts.contains_key(&number) => {
                let drift = drifts[&number];
                tally.held = t.add(tally.held, t.ite(on_path, drift.held, zero));
                tally.pooled = t.add(tally.pooled, t.ite(on_path, drift.pooled, zero));
                tally.is_lent = t.or(tally.is_lent, t.and(on_path, drift.is_lent));
            }
            _ => {}
        }
        if matches!(action, Action::Event(_, Reached::All | Reached::Only(_)) | Action::LoopHead(Some(_))) {
            tally.is_offered = t.and(tally.is_offered, t.not(on_path));
        }
        tallies.push(tally);
    }
    History { concerns, tallies }
}
