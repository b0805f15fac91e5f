//! The scopes that the target adds behind its run-time checks. They hold for the whole call, so two accesses that they
//! separate must not overlap in any two segments, or in any two executions of one.

use std::collections::BTreeMap;
use std::rc::Rc;

use refines_semantics::machine::Context;
use refines_semantics::model::{AliasId, Result};
use refines_term::{Op, Substitution, Term};
use rustc_hash::FxHashSet;

use super::accesses::Access;
use super::machine::SegmentMachine;

/// The bytes that a segment accesses from one base, with the same rules.
pub struct Stretch {
    aliasing: AliasId,
    licence: AliasId,
    space: u32,
    writes: bool,
    /// The part of the span that its first access is in, if it is in one.
    part: Option<u32>,
    guard: Term,
    object: Term,
    start: Term,
    len: Term,
    facts: Rc<[Term]>,
}

/// Those of the target's accesses in the segment that have scopes.
pub fn stretches(m: &mut SegmentMachine<'_, '_>) -> Vec<Stretch> {
    let (t, width) = (m.terms(), m.objects().address_width);
    let mut groups = BTreeMap::<_, Vec<&Access<'_>>>::new();
    for access in &m.segment.accesses[1] {
        let Access { place, licence, space, base, .. } = *access;
        let info = m.world().aliasing.info(place.aliasing);
        if !info.scopes.is_empty() || !info.noalias.is_empty() {
            groups
                .entry((place.aliasing, licence, space, place.provenance.object, base))
                .or_default()
                .push(access);
        }
    }
    let is_telling = |pass| pass == 0 || pass + 1 == m.segment.passes || m.slices.is_some();
    let (facts, mut found) = (Rc::from(m.facts_of(is_telling)), Vec::new());
    for ((aliasing, licence, space, object, base), all) in groups {
        let low = all.iter().map(|it| it.offset).min().unwrap_or(0);
        let high = all.iter().map(|it| it.offset + i128::from(it.len)).max().unwrap_or(0);
        found.push(Stretch {
            aliasing,
            licence,
            space,
            writes: all.iter().any(|it| it.writes),
            part: all[0]
                .twin
                .map(|at| &m.segment.accesses[0][at])
                .filter(|it| it.is_of_slice)
                .map(|it| it.pass),
            guard: t.any(all.iter().map(|it| it.guard)),
            object,
            start: t.add(base.unwrap_or(t.zero(width)), t.signed(width, low as i64)),
            len: t.int(width, (high - low) as u64),
            facts: Rc::clone(&facts),
        });
    }
    for stretch in &mut found {
        (stretch.start, stretch.len) = whole_range(m, stretch).unwrap_or((stretch.start, stretch.len));
    }
    found
}

/// The bytes that the stretch goes through in all passes of the source's loop, which is what a run-time check looks at.
fn whole_range(m: &mut SegmentMachine<'_, '_>, stretch: &Stretch) -> Option<(Term, Term)> {
    let (t, counter) = (m.terms(), m.segment.counter?);
    let part = m.slices.zip(stretch.part);
    let (width, last) = (t.width(counter), m.segment.last_of_source?);
    let at = |value| {
        let mut instance = Substitution::anywhere();
        if let Some((slices, part)) = part {
            instance.insert(slices.variable, t.zero(t.width(slices.variable)));
            instance.insert(counter, t.sub(value, t.resize(slices.scaled(t, part * slices.per_unit), width)));
        } else {
            instance.insert(counter, value);
        }
        instance.apply(t, stretch.start)
    };
    let later_passes = if part.is_some() { 0 } else { m.segment.passes - 1 };
    let highest = t.sub(t.resize(last, width), t.int(width, later_passes.into()));
    let (mut low, mut high) = (at(t.zero(width)), at(highest));
    if t.as_const(t.sub(at(t.int(width, 1)), low))?.is_negative() {
        (low, high) = (high, low);
    }
    let (spread, len) = (t.sub(high, low), t.add(t.sub(high, low), stretch.len));
    let is_outside = t.or(t.ugt(t.sub(stretch.start, low), spread), t.ult(len, spread));
    let is_outside = t.and(is_outside, if part.is_some() { stretch.guard } else { Term::TRUE });
    (m.never_by_control(is_outside) || m.never(is_outside, &[])).then_some((low, len))
}

/// Requires those not to overlap that only the target's scopes separate.
pub fn check(m: &mut SegmentMachine<'_, '_>, all: &[Stretch]) -> Result<()> {
    let (t, lasting, mut apart) = (m.terms(), lasting_variables(m), FxHashSet::default());
    for (index, a) in all.iter().enumerate() {
        for b in &all[..=index] {
            let rules = &m.world().aliasing;
            if !(a.writes || b.writes)
                || !rules.scopes_separate(a.aliasing, b.aliasing)
                || rules.scopes_separate(a.licence, b.licence)
            {
                continue;
            }
            let mut later = Substitution::anywhere();
            for term in t.cone(&[&b.facts[..], &[b.guard, b.object, b.start, b.len]].concat()) {
                if t.op(term) == Op::Var && !lasting.contains(&term) {
                    later.insert(term, t.var(t.width(term)));
                }
            }
            let [guard, object, start, len] =
                [b.guard, b.object, b.start, b.len].map(|term| later.apply(t, term));
            let overlap = t.or(t.ult(t.sub(a.start, start), len), t.ult(t.sub(start, a.start), a.len));
            let clash =
                t.all([a.guard, guard, t.eq(a.object, object), t.or(t.bool(a.space != b.space), overlap)]);
            let key = (a.facts.as_ptr(), clash);
            if clash == Term::FALSE || apart.contains(&key) || m.refutes(clash, a.facts.to_vec()) {
                apart.insert(key);
                continue;
            }
            let mut facts = a.facts.to_vec();
            facts.extend(b.facts.iter().map(|&fact| later.apply(t, fact)));
            if !m.refutes(clash, facts.clone()) {
                m.leave_open(clash, facts, "keeps its scopes apart")?;
            }
        }
    }
    Ok(())
}

/// The variables that have one value all through the call.
fn lasting_variables(m: &mut SegmentMachine<'_, '_>) -> FxHashSet<Term> {
    let (t, code) = (m.terms(), &m.codes[1]);
    let is_sliced = |id| m.slices.is_some() && code.body.values[id].ty.is_scalable();
    let once =
        m.unknowns.iter().filter(|&(&id, _)| code.loop_around(code.block_of(id)).is_none() && !is_sliced(id));
    let lanes = once.map(|(_, value)| value).chain(&m.arguments).flatten();
    let objects = m.objects().known().iter().flat_map(|object| [object.address, object.size]);
    let objects = objects.chain(m.slices.map(|it| it.exponent));
    t.cone(&lanes.flat_map(|lane| lane.terms()).chain(objects).collect::<Vec<_>>()).into_iter().collect()
}
