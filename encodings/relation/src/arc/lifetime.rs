//! When objects die, and what the target may not do with a dead one.
//!
//! An object's count is what a side holds, what it has in the pool, and what all other code holds.
//! The last is unknown, the same on both sides, and chosen anew by each call that may release. An
//! object is dead while its count is not positive. Nothing needs to remember that it died, since the
//! choices include those in which it stays dead; so a cut loop is just one more such call.

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Run, Undefined};
use refines_term::{Term, Terms};
use rustc_hash::FxHashMap;

use super::family::Family;
use super::tally::{Account, Tally, Widths, loop_steps};
use super::trace::leaves;
use crate::machine::PairMachine;
use crate::objc::Change;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::{Action, CountAt, CountedObject, TraceEntry, Traces};

/// What other code does to one object. It is chosen along the source's trace.
struct Environment {
    at_entry: Term,
    /// How many of the source's references other code may take over, once it has the pointer.
    given_away: Term,
    /// By the number of an event: when it changes the references of others, and to what.
    changes: FxHashMap<usize, Vec<(Term, Term)>>,
    /// By another family: when its death takes all those references, and after which event.
    owners: FxHashMap<usize, Vec<(Term, Term)>>,
}

/// One object's count before each entry of a trace, and then the last.
type CountSeries = Vec<Term>;

/// One object on both sides.
struct Life<'a> {
    traces: &'a Traces,
    account: &'a Account,
    source: &'a CountSeries,
    target: &'a CountSeries,
}

/// Gives each side the UB of using a dead object, and requires the target to keep the source's lifetimes.
pub fn require_lifetimes<'m>(
    m: &mut PairMachine<'_, 'm>,
    traces: &Traces,
    families: &[Family],
    accounts: &[Account],
    target: &mut Run<'m>,
) -> Vec<CountedObject> {
    let t = m.terms();
    let mut environments: Vec<Environment> =
        accounts.iter().map(|account| environment_of(m, traces, account)).collect();
    let [ours, theirs] =
        [Side::Source, Side::Target].map(|side| counts_along(t, traces, side, accounts, &mut environments));
    let mut objects = Vec::new();
    for (index, account) in accounts.iter().enumerate() {
        let life = Life { traces, account, source: &ours[index], target: &theirs[index] };
        m.execution.run.undefined.extend(life.dead_uses(t, Side::Source));
        let (dead_uses, obligations) = (life.dead_uses(t, Side::Target), life.obligations(t));
        let faults = dead_uses.iter().map(|undefined| undefined.when);
        let is_at_fault = t.any(faults.chain(obligations.iter().map(|obligation| obligation.when)));
        target.undefined.extend(dead_uses);
        obligations.into_iter().for_each(|obligation| m.require(obligation));

        let stops_early = t.not(leaves(t, &traces.source, |entry| entry.active));
        m.execution.world.approximate(
            t.all([is_at_fault, stops_early, t.is_negative(account.source.last().held)]),
            Approximation::ArcLaterRelease,
        );
        objects.push(CountedObject {
            number: families[index].root,
            is_at_fault,
            source: life.lines(t, Side::Source),
            target: life.lines(t, Side::Target),
        });
    }
    objects
}

fn environment_of(m: &mut PairMachine<'_, '_>, traces: &Traces, account: &Account) -> Environment {
    let (t, widths) = (m.terms(), Widths::of(traces));
    let (zero, kept) = (t.zero(widths.count), account.source.last().held);
    let ends = leaves(t, &traces.source, |entry| entry.on_path);
    // A run through one step of a cut loop does not get to the end that it would have.
    let is_open = m.pair.cuts.any() && !m.is_impossible(t.and(ends, t.sgt(kept, zero)));
    Environment {
        at_entry: widths.natural(t),
        given_away: t.ite(ends, t.smax(kept, zero), if is_open { widths.natural(t) } else { zero }),
        changes: FxHashMap::default(),
        owners: FxHashMap::default(),
    }
}

/// The counts of each family along one trace. The source comes first, and makes the choices.
fn counts_along(
    t: &Terms,
    traces: &Traces,
    side: Side,
    accounts: &[Account],
    environments: &mut [Environment],
) -> Vec<CountSeries> {
    let (entries, widths) = (traces.of(side), Widths::of(traces));
    let mut others: Vec<Term> = environments.iter().map(|environment| environment.at_entry).collect();
    let mut counts: Vec<CountSeries> = others.iter().map(|&count| vec![count]).collect();
    for (index, entry) in entries.iter().enumerate() {
        let releases = matches!(entry.action, Action::Count(change, _) if change.is_release());
        let dying: Vec<(usize, Term)> = (0..accounts.len())
            .filter(|_| releases)
            .map(|family| {
                let is_last = t.eq(counts[family][index], t.int(widths.count, 1));
                (family, t.all([entry.on_path, accounts[family].of(side).concerns[index], is_last]))
            })
            .filter(|&(_, dies)| dies != Term::FALSE)
            .collect();
        let event = releasing_event(entries, index);
        for (family, environment) in environments.iter_mut().enumerate() {
            let history = accounts[family].of(side);
            let tally = history.tallies[index + 1];
            let least = t.ite(tally.is_lent, t.neg(environment.given_away), t.zero(widths.count));
            if let Some(number) = event {
                let changes = environment.changes.entry(number).or_default();
                if side == Side::Source {
                    let may_change = match entry.action {
                        Action::LoopHead(_) => Term::TRUE,
                        _ => t.and(history.concerns[index], is_positive(t, counts[family][index])),
                    };
                    changes.push((t.and(entry.on_path, may_change), t.add(least, widths.natural(t))));
                }
                others[family] = changes
                    .iter()
                    .fold(others[family], |rest, &(when, to)| t.ite(t.and(entry.on_path, when), to, rest));
            }
            for &(owner, dies) in dying.iter().filter(|&&(owner, _)| owner != family) {
                others[family] =
                    t.ite(environment.loses_owner(t, side, entry, tally, owner, dies), least, others[family]);
            }
            counts[family].push(t.add(others[family], tally.total(t)));
        }
    }
    counts
}

/// The number under which other code may change counts at an entry: a call, or a cut loop that may release.
fn releasing_event(entries: &[TraceEntry], index: usize) -> Option<usize> {
    let may_change = |entry: &TraceEntry| matches!(entry.action, Action::Event(..) | Action::Count(..));
    match entries[index].action {
        Action::Event(number, _) => Some(number),
        Action::LoopHead(number) => number.filter(|_| {
            loop_steps(entries).any(|step| step.number == number && entries[step.body].iter().any(may_change))
        }),
        _ => None,
    }
}

fn is_positive(t: &Terms, count: Term) -> Term {
    t.sgt(count, t.zero(t.width(count)))
}

impl Environment {
    /// Whether the release of `owner`, which kills it when `dies` holds, takes the references of others
    /// with it. That is so only for an object that the source guards against it, between the same events.
    fn loses_owner(
        &mut self,
        t: &Terms,
        side: Side,
        entry: &TraceEntry,
        tally: Tally,
        owner: usize,
        dies: Term,
    ) -> Term {
        let (deaths, last_event) = (self.owners.entry(owner).or_default(), entry.last_event.number);
        if side == Side::Target {
            return t
                .and(dies, t.any(deaths.iter().map(|&(when, after)| t.and(when, t.eq(after, last_event)))));
        }
        let when = t.all([dies, is_positive(t, tally.total(t)), t.var(1)]);
        deaths.push((when, last_event));
        when
    }
}

impl Life<'_> {
    fn counts(&self, side: Side) -> &CountSeries {
        match side {
            Side::Source => self.source,
            Side::Target => self.target,
        }
    }

    /// The entries of a side that may be about the object, each with its index and the condition.
    fn entries(&self, t: &Terms, side: Side) -> impl Iterator<Item = (usize, &TraceEntry, Term)> {
        let entries = self.traces.of(side).iter().zip(&self.account.of(side).concerns).enumerate();
        entries
            .map(|(index, (entry, &concerned))| (index, entry, t.and(entry.active, concerned)))
            .filter(|&(_, _, when)| when != Term::FALSE)
    }

    fn dead_uses(&self, t: &Terms, side: Side) -> Vec<Undefined> {
        let is_covered = if side == Side::Target { self.traces.is_covered(t) } else { Term::TRUE };
        let uses = self.entries(t, side).filter(|(_, entry, _)| entry.action.used().is_some());
        uses.filter_map(|(index, entry, when)| {
            let why = match entry.action {
                // The address is as good as ever until an event can reuse it: see `must_survive`.
                Action::Compare(_) if side == Side::Target => return None,
                Action::Count(change, _) if change.held() < 0 => {
                    "it releases an object after its last release"
                }
                Action::Count(..) => "it retains an object after its last release",
                _ => "it uses an object after its last release",
            };
            let when = t.all([when, is_covered, t.not(is_positive(t, self.counts(side)[index]))]);
            (when != Term::FALSE).then_some(Undefined {
                when,
                why,
                span: entry.span,
                step: entry.step,
                access: None,
            })
        })
        .collect()
    }

    /// That the target's object dies neither too early nor too late.
    fn obligations(&self, t: &Terms) -> Vec<Obligation> {
        let mut events = FxHashMap::default();
        for (index, entry) in self.traces.target.iter().enumerate() {
            if let Action::Event(number, _) | Action::LoopHead(Some(number)) = entry.action {
                events.insert(number, index);
            }
        }
        let early = self.entries(t, Side::Source).filter_map(|(index, entry, when)| {
            let (clause, needed, doubt) = self.must_survive(t, index)?;
            let is_dead = t.any(entry.last_event.possible().iter().filter_map(|&number| {
                let &at = events.get(&number)?;
                let is_last =
                    t.eq(entry.last_event.number, t.int(t.width(entry.last_event.number), number as u64));
                Some(t.all([
                    is_last,
                    self.traces.target[at].active,
                    t.not(is_positive(t, self.target[at + 1])),
                ]))
            }));
            let when = t.all([when, needed, is_dead]);
            let obligation = |when| Obligation {
                source_step: entry.step,
                ..Obligation::never(Mismatch::Count(clause), when)
            };
            let nested = Approximation::ArcNestedRelease;
            Some([
                obligation(t.and(when, t.not(doubt))),
                Obligation { doubt: Some(nested), ..obligation(t.and(when, doubt)) },
            ])
        });
        let late = self.traces.source.iter().enumerate().filter_map(|(index, entry)| {
            let Action::Event(number, _) = entry.action else { return None };
            let &at = events.get(&number)?;
            let holds_more =
                t.sgt(self.account.target.tallies[at].held, self.account.source.tallies[index].held);
            let outlives = t.and(is_positive(t, self.target[at]), t.not(is_positive(t, self.source[index])));
            let when = t.all([entry.active, self.traces.target[at].active, holds_more, outlives]);
            let kind =
                Mismatch::Count("keeps an object alive past a call before which the source destroys it");
            Some(Obligation {
                source_step: entry.step,
                target_step: self.traces.target[at].step,
                ..Obligation::never(kind, when)
            })
        });
        let is_covered = self.traces.is_covered(t);
        early
            .flatten()
            .chain(late)
            .map(|obligation| Obligation { when: t.and(obligation.when, is_covered), ..obligation })
            .collect()
    }

    /// If an entry of the source needs the target's object to outlive the last event: what the target
    /// does otherwise, when it is needed, and when that is in doubt.
    fn must_survive(&self, t: &Terms, index: usize) -> Option<(&'static str, Term, Term)> {
        match self.traces.source[index].action {
            Action::Count(Change::Release, _) => {
                let is_nested = is_positive(t, self.account.source.tallies[index + 1].held);
                Some(("lets an object die before its precise release", Term::TRUE, is_nested))
            }
            Action::Keep(_) => {
                Some(("lets an object die before a clang.arc.use of it", Term::TRUE, Term::FALSE))
            }
            Action::Compare(_) => {
                let comparisons = self
                    .entries(t, Side::Target)
                    .filter(|(_, entry, _)| matches!(entry.action, Action::Compare(_)));
                let compares_dead =
                    comparisons.map(|(at, _, when)| t.and(when, t.not(is_positive(t, self.target[at]))));
                Some((
                    "compares the address of an object that it has let die",
                    t.any(compares_dead),
                    Term::FALSE,
                ))
            }
            _ => None,
        }
    }

    /// The count around each step that may name the object or change its count.
    fn lines(&self, t: &Terms, side: Side) -> Vec<CountAt> {
        let (counts, mut lines) = (self.counts(side), Vec::<CountAt>::new());
        for (index, entry) in self.traces.of(side).iter().enumerate() {
            let is_use = t.bool(entry.action.used().is_some());
            let mentions = t.all([entry.active, is_use, self.account.of(side).concerns[index]]);
            let (before, after) = (counts[index], counts[index + 1]);
            match (lines.last_mut(), entry.step) {
                (Some(line), Some(step)) if line.step == step => {
                    (line.mentions, line.after) = (t.or(line.mentions, mentions), after);
                }
                (_, Some(step)) if mentions != Term::FALSE || before != after => {
                    lines.push(CountAt { step, mentions, before, after });
                }
                _ => {}
            }
        }
        lines
    }
}
