//! That the target's accesses in a segment do what the source's do.
//!
//! Each store of the target is one of the source, made under the same condition with a value that refines. One that
//! the target leaves out is overwritten. Wherever the two sides disagree on whether a store comes before another access,
//! the two do not overlap. Then each load finds what its twin does, and both sides leave the same memory.
//!
//! With [slices](super::slices), that must also hold between an access of one slice and an access of a later one. An
//! access that is made only once counts as made by each slice in turn, which leaves memory the same.

use std::collections::BTreeMap;

use refines_semantics::machine::Context;
use refines_semantics::model::{AliasId, Error, Result};
use refines_term::{Op, Substitution, Term};
use rustc_hash::FxHashSet;

use super::accesses::Access;
use super::machine::SegmentMachine;

/// Whether two accesses share a byte.
pub fn overlap(m: &SegmentMachine<'_, '_>, a: &Access<'_>, b: &Access<'_>) -> Term {
    let (low, high) = clashing_distances(a, b);
    lies_between(m, a, b, low, high)
}

/// The least and the greatest distance from the base of `b` to that of `a` at which the two overlap.
fn clashing_distances(a: &Access<'_>, b: &Access<'_>) -> (i128, i128) {
    (b.offset - a.offset - i128::from(a.len) + 1, b.offset - a.offset + i128::from(b.len) - 1)
}

/// Whether two accesses name one object, and the distance between their bases lies in that range.
fn lies_between(m: &SegmentMachine<'_, '_>, a: &Access<'_>, b: &Access<'_>, low: i128, high: i128) -> Term {
    let (t, width) = (m.terms(), m.objects().address_width);
    let same_object = t.eq(a.place.provenance.object, b.place.provenance.object);
    if same_object == Term::FALSE || a.space != b.space || (high - low) >> (width - 1).min(63) != 0 {
        return same_object;
    }
    let [from, to] = [b.base, a.base].map(|base| base.unwrap_or(t.zero(width)));
    let beyond_low = t.sub(t.sub(to, from), t.signed(width, low as i64));
    t.and(same_object, t.ule(beyond_low, t.int(width, (high - low) as u64)))
}

/// Requires all that of the accesses that both sides have made.
pub fn check(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    pair_stores(m)?;
    require_overwritten(m)?;
    require_independent(m)?;
    require_slices_independent(m)?;
    let (t, [ours, theirs]) = (m.terms(), m.segment.exposed.clone());
    for (guard, object) in ours {
        let is_kept = t.any(theirs.iter().map(|&(when, other)| t.and(when, t.eq(object, other))));
        m.require_never(t.and(guard, t.not(is_kept)), &[], "exposes what the source does")?;
    }
    Ok(())
}

fn pair_stores(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    let t = m.terms();
    for index in (0..m.segment.accesses[1].len()).rev() {
        let store = m.segment.accesses[1][index].clone();
        if !store.writes {
            continue;
        }
        let ours = &m.segment.accesses[0];
        let free: Vec<usize> =
            (0..ours.len()).filter(|&at| ours[at].twin.is_none() && ours[at].is_at(&store)).collect();
        let likeness = |&at: &usize| {
            let bits = [&m.segment.accesses[0][at], &store].map(|it| it.value.bits);
            let [a, b] = bits.map(|bits| m.plain(bits));
            (m.prover.may_equal(a, b), m.prover.may_equal(m.segment.accesses[0][at].guard, store.guard))
        };
        let twin = if let [only] = free[..] { Some(only) } else { free.into_iter().max_by_key(likeness) };
        let twin = twin.ok_or(Error::Declined("the target has a store that the source does not make"))?;
        (m.segment.accesses[0][twin].twin, m.segment.accesses[1][index].twin) = (Some(index), Some(twin));
        let Access { guard, value, pass, .. } = m.segment.accesses[0][twin];
        m.require_never(t.ne(guard, store.guard), &[pass], "stores just when the source does")?;
        m.require_never(
            t.and(guard, m.mismatch(value, store.value)),
            &[pass],
            "stores what the source does",
        )?;
    }
    Ok(())
}

fn require_overwritten(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    let (t, ours) = (m.terms(), &m.segment.accesses[0]);
    let lost = ours.iter().enumerate().filter(|(_, store)| store.writes && store.twin.is_none());
    let lasts = lost.map(|(index, store)| {
        let later = ours[index..].iter().filter(|other| other.twin.is_some() && other.is_at(store));
        t.and(store.guard, t.not(t.any(later.map(|other| other.guard))))
    });
    m.require_never(t.any(lasts), &[], "makes each store that lasts")
}

/// Whether the scopes of two accesses of the target separate them, which [`scopes`](super::scopes) checks for all passes.
fn are_scoped_apart(m: &SegmentMachine<'_, '_>, a: &Access<'_>, b: &Access<'_>) -> bool {
    m.world().aliasing.scopes_separate(a.place.aliasing, b.place.aliasing)
}

/// The pairs of accesses with the same two bases and objects that must not overlap.
struct Clashes {
    /// The first of them.
    pair: [usize; 2],
    low: i128,
    high: i128,
    guards: Vec<[Term; 2]>,
}

fn require_independent(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    let (t, [ours, theirs]) = (m.terms(), &m.segment.accesses);
    let mut groups = BTreeMap::new();
    for (position, access) in theirs.iter().enumerate() {
        m.check_time()?;
        let Some(twin) = access.twin else { continue };
        for (index, store) in ours.iter().enumerate().filter(|&(index, store)| store.writes && index != twin)
        {
            let is_before = store.twin.is_some_and(|at| at < position);
            // A store that is overwritten matters only to loads.
            if is_before == (index < twin) || access.writes && store.twin.is_none() {
                continue;
            }
            let is_excluded = access.licence != AliasId::NONE
                && m.world().aliasing.separates(access.licence, store.place.aliasing);
            let (low, high) = clashing_distances(access, store);
            if is_excluded
                || store.twin.is_some_and(|at| are_scoped_apart(m, access, &theirs[at]))
                || access.base == store.base && lies_between(m, access, store, low, high) == Term::FALSE
            {
                continue;
            }
            let key = [access, store].map(|it| (it.base, it.place.provenance.object, it.space));
            let clashes = groups.entry(key).or_insert(Clashes {
                pair: [position, index],
                low,
                high,
                guards: Vec::new(),
            });
            (clashes.low, clashes.high) = (clashes.low.min(low), clashes.high.max(high));
            clashes.guards.push([access.guard, store.guard]);
        }
    }
    for Clashes { pair, low, high, mut guards } in groups.into_values() {
        let (access, store) = (&m.segment.accesses[1][pair[0]], &m.segment.accesses[0][pair[1]]);
        let (is_near, passes) = (lies_between(m, access, store, low, high), [0, m.segment.passes - 1]);
        if is_near == Term::FALSE {
            continue;
        }
        guards.sort_unstable();
        guards.dedup();
        let are_made = t.any(guards.into_iter().map(|guards| t.all(guards)));
        m.require_never(t.and(are_made, is_near), &passes, "keeps each dependence")?;
    }
    Ok(())
}

fn require_slices_independent(m: &mut SegmentMachine<'_, '_>) -> Result<()> {
    let (t, [ours, theirs]) = (m.terms(), &m.segment.accesses);
    let Some(slices) = m.slices.filter(|_| ours.iter().chain(theirs).any(|it| it.is_of_slice)) else {
        return Ok(());
    };
    if ours.iter().any(|it| it.writes && it.twin.is_none()) {
        return Err(Error::Declined("the target leaves out a store of some slice"));
    }
    let paired: Vec<(&Access<'_>, u32)> =
        theirs.iter().filter_map(|it| Some((it, ours[it.twin?].turn))).collect();
    let mut swapped = Vec::new();
    for (&(a, a_turn), &(b, b_turn)) in paired.iter().flat_map(|a| paired.iter().map(move |b| (a, b))) {
        let is_licensed = a.licence != AliasId::NONE && m.world().aliasing.separates(a.licence, b.licence);
        if (a.writes || b.writes)
            && (a_turn <= b_turn) != (a.turn <= b.turn)
            && !is_licensed
            && !are_scoped_apart(m, a, b)
        {
            swapped.push([a.clone(), b.clone()]);
        }
    }
    let facts = m.facts_of(|_| true);
    let terms_of = |it: &Access<'_>| [it.guard, it.place.provenance.object, it.place.address];
    let roots =
        swapped.iter().flat_map(|[_, b]| terms_of(b)).chain(facts.iter().copied()).chain([slices.index]);
    let (uniform, mut later) = (uniform_variables(m), Substitution::anywhere());
    for term in t.cone(&roots.collect::<Vec<_>>()) {
        if t.op(term) == Op::Var && !uniform.contains(&term) {
            later.insert(term, t.var(t.width(term)));
        }
    }
    if uniform.contains(&slices.variable) {
        return Err(Error::Declined("a scalar depends on the slice"));
    }
    let is_later = t.ult(slices.index, later.apply(t, slices.index));
    let both = |later: &mut Substitution, facts: &[Term]| {
        let mut all: Vec<Term> = facts.iter().flat_map(|&fact| [fact, later.apply(t, fact)]).collect();
        all.dedup();
        all
    };
    let (few, all) = (both(&mut later, &m.segment.control_facts), both(&mut later, &facts));
    for [a, b] in swapped {
        let [guard, object, address] = terms_of(&b).map(|term| later.apply(t, term));
        let beyond_low = t.add(t.sub(a.place.address, address), m.amount(a.len - 1));
        let is_near = t.or(t.bool(a.space != b.space), t.ult(beyond_low, m.amount(a.len + b.len - 1)));
        let clash = t.all([is_later, a.guard, guard, t.eq(a.place.provenance.object, object), is_near]);
        if clash != Term::FALSE && !m.refutes(clash, few.clone()) && !m.refutes(clash, all.clone()) {
            m.leave_open(clash, all.clone(), "keeps each dependence")?;
        }
    }
    Ok(())
}

/// The variables of the segment that have one value for all slices: those of the scalars that it starts from.
fn uniform_variables(m: &SegmentMachine<'_, '_>) -> FxHashSet<Term> {
    let starts = m.codes.iter().zip(&m.segment.outer).flat_map(|(code, values)| {
        values.iter().filter(|&(&id, _)| !code.body.values[id].ty.is_scalable()).map(|(_, value)| value)
    });
    let lanes = starts.chain(&m.arguments).flatten().flat_map(|lane| lane.terms());
    let objects = m.objects().known().iter().flat_map(|object| [object.address, object.size]);
    let others = m.segment.counter.into_iter().chain(m.slices.map(|it| it.exponent));
    m.terms().cone(&lanes.chain(objects).chain(others).collect::<Vec<_>>()).into_iter().collect()
}
