//! The variables at a cut, and how the source's are related to the target's.
//!
//! Where a target variable refines a source variable, the source simply takes the target's value:
//! that leaves it fewer behaviours, and lets the code that follows give equal terms.

use refines_ir::Type;
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::value::{Lane, Reach};
use refines_term::{Term, Terms};

use crate::machine::PairMachine;
use crate::plan::{Relation, Shape, Variable};
use crate::side::Side;
use crate::state::{Binding, Meaning, Unknown};

/// What speaks for relating two variables. A like name, or like values at the entry, count for less.
const SAME_NAME: u32 = 6;

const SAME_ENTRY: u32 = 4;

/// Gives a variable its value at the head. `theirs` are the target's, if the loop has a partner.
pub fn bind(
    m: &mut PairMachine<'_, '_>,
    shape: &Shape,
    (variable, name, ty): (Variable, String, Type),
    entry: Lane,
    theirs: &[Binding],
    taken: &[Binding],
) -> Binding {
    let t = m.terms();
    // A wrong guess takes long to refute in a large function, and what no pass changes needs none.
    let may_be_fixed = !shape.rejected.contains(&(variable, Relation::Fixed));
    let least = match (m.execution.frame.flow.is_large, may_be_fixed) {
        (true, true) => SAME_ENTRY,
        (true, false) => 1,
        (false, _) => 0,
    };
    let mut best: Option<(Option<_>, Relation, usize)> = None;
    for (index, other) in theirs.iter().enumerate() {
        let relation = match (ty.int_width(), other.ty.int_width()) {
            _ if other.ty == ty => Relation::Same(other.variable),
            (Some(ours), Some(wider)) if ours < wider => Relation::Narrowed(other.variable),
            _ => continue,
        };
        let offered = relation.apply(t, other.entry, t.width(entry.bits));
        let is_free = !taken
            .iter()
            .any(|binding| matches!(binding.meaning, Meaning::Related(_, Some(used)) if used == index));
        let score = likeness_of(m, &name, entry, other, offered).filter(|&score| score >= least);
        let is_spoken_for = other.name != name && has_namesake(m, &other.name);
        let score = score.map(|score| (!is_spoken_for, score, is_free, other.ty == ty));
        if score.is_some()
            && !shape.rejected.contains(&(variable, relation))
            && best.is_none_or(|(best, ..)| score > best)
        {
            best = Some((score, relation, index));
        }
    }
    let (head, meaning) = match best {
        Some((_, relation, index)) => (
            relation.apply(t, theirs[index].head, t.width(entry.bits)),
            Meaning::Related(relation, Some(index)),
        ),
        None if may_be_fixed => (entry, Meaning::Related(Relation::Fixed, None)),
        None => unknown_like(m, entry, shape.wandering.get(&variable).copied()),
    };
    Binding { variable, name, ty, entry, head, next: None, meaning, home: None }
}

/// Whether the current function has a value with the name of a target variable.
fn has_namesake(m: &PairMachine<'_, '_>, name: &str) -> bool {
    let name = name.strip_prefix('%').filter(|it| it.parse::<u64>().is_err());
    name.is_some_and(|name| m.execution.frame.body.values.values().any(|it| it.name == name))
}

/// How likely a target variable is to stand for a source variable; nothing if it cannot.
fn likeness_of(
    m: &mut PairMachine<'_, '_>,
    name: &str,
    entry: Lane,
    other: &Binding,
    offered: Lane,
) -> Option<u32> {
    let t = m.terms();
    let (ours, theirs) = (m.plain(entry.bits), m.plain(offered.bits));
    let is_open = entry.poison == Term::TRUE || m.may_vary(entry) == Term::TRUE;
    if t.eq(ours, theirs) == Term::FALSE && !is_open {
        return None;
    }
    let stem = |name: &str| {
        name.trim_start_matches(['%', '*'])
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
            .to_owned()
    };
    let (our_stem, their_stem) = (stem(name), stem(&other.name));
    let by_name = match () {
        () if our_stem.is_empty() => 0,
        () if name == other.name => SAME_NAME,
        () => u32::from(their_stem.starts_with(&our_stem)) + u32::from(their_stem == our_stem),
    };
    let by_value = match () {
        () if ours == theirs => SAME_ENTRY,
        () => u32::from(is_open || m.prover.may_equal(ours, theirs)),
    };
    Some(by_name + by_value)
}

/// An unknown value of the same type. A pointer keeps its object unless it wanders.
fn unknown_like(m: &mut PairMachine<'_, '_>, entry: Lane, wanders: Option<Reach>) -> (Lane, Meaning) {
    let t = m.terms();
    let provenance = entry.provenance.map(|fixed| match wanders {
        None => fixed,
        Some(reach) => fixed.anywhere_in(
            t,
            reach,
            m.execution.promises.watched().next().is_some() || m.pair.groups.may_change,
        ),
    });
    let plain = Lane { bits: t.var(t.width(entry.bits)), poison: t.var(1), provenance };
    let varies = t.var(1);
    let head = match wanders {
        Some(_) => m.undefs().exactly_opaque(t, plain, varies),
        None => {
            Lane { provenance, ..m.undefs().exactly_opaque(t, Lane { provenance: None, ..plain }, varies) }
        }
    };
    (head, Meaning::Unknown(Unknown { plain, varies }))
}

/// That a pointer which keeps its object at the head also stays within it.
pub fn stays_in_object(m: &mut PairMachine<'_, '_>, binding: &Binding) -> Option<(Term, String)> {
    let (t, space) = (m.terms(), binding.ty.address_space()?);
    let Meaning::Unknown(Unknown { plain, .. }) = binding.meaning else { return None };
    if plain.provenance != binding.entry.provenance {
        return None;
    }
    let pointer = m.plain_lane(plain);
    let place = memory::locate(m, space, pointer);
    let (base, size) = memory::bounds_of(m, space, place.provenance);
    let side = if m.side == Side::Source { "source" } else { "target" };
    let text = format!("{side} {} stays in its object", binding.name);
    Some((t.or(plain.poison, t.ule(t.sub(place.address, base), size)), text))
}

/// Adds to the shape what the end of a step shows about a variable. Says whether that was new.
pub fn learn_variable(
    m: &mut PairMachine<'_, '_>,
    shape: &mut Shape,
    binding: &Binding,
    next: Lane,
    theirs: &[Binding],
) -> bool {
    let t = m.terms();
    match binding.meaning {
        Meaning::Unknown(_) => {
            let (Some(before), Some(after)) = (binding.head.provenance, next.provenance) else {
                return false;
            };
            let known = shape.wandering.get(&binding.variable).copied();
            let keeps = known.is_none() && (before.object, before.argument) == (after.object, after.argument)
                || next.poison == Term::TRUE;
            let reach = before.reach.with(after.reach);
            !keeps && shape.wandering.insert(binding.variable, reach) != Some(reach)
        }
        Meaning::Related(Relation::Stored, _) => {
            let held = binding.home.and_then(|place| memory::load(m, place, &binding.ty).ok());
            let [held, next] = [held.map_or(next, |value| value[0]), next].map(|lane| m.plain(lane.bits));
            !m.prover.may_equal(held, next) && shape.rejected.insert((binding.variable, Relation::Stored))
        }
        Meaning::Related(relation, index) => {
            let offered = index.map_or(Some(binding.head), |index| theirs[index].next);
            let Some(offered) = offered.map(|lane| relation.apply(t, lane, t.width(next.bits))) else {
                return false;
            };
            let (ours, wanted) = (m.plain(next.bits), m.plain(offered.bits));
            let is_open = next.poison == Term::TRUE || m.may_vary(next) == Term::TRUE;
            // Only the source has a use for a fixed value that a solver would have to confirm.
            let is_doubtful = relation == Relation::Fixed
                && next != binding.head
                && (m.side == Side::Target || !is_open && !is_phi_of(t, ours, wanted));
            let is_stranger = index.is_some_and(|index| {
                let is_namesake =
                    theirs[index].name == binding.name && binding.name[1..].parse::<u64>().is_err();
                m.execution.frame.flow.is_large && !is_namesake && !m.pair.cuts.is_stale && !is_open
            }) && !m.prover.may_equal(ours, wanted);
            let fails = is_doubtful || is_stranger || !is_open && t.eq(ours, wanted) == Term::FALSE;
            fails && shape.rejected.insert((binding.variable, relation))
        }
    }
}

/// Whether `term` is `value`, or a choice of which it is one arm.
fn is_phi_of(t: &Terms, term: Term, value: Term) -> bool {
    term == value || t.as_ite(term).is_some_and(|(_, a, b)| a == value || b == value)
}
