//! Which locals and arguments the environment has learnt of.
//!
//! A pointer escapes when it is exposed, passed to a call that may capture it, or stored where the
//! environment can find it. Stored in a local, it is held there, and escapes when that local does.

use std::collections::{BTreeMap, BTreeSet};

use refines_term::Term;

use crate::machine::{Machine, Observation};
use crate::model::{Ghost, Holder};
use crate::value::{Lane, ObjectId, Provenance, Reach};

/// Lets the pointers among the lanes escape when `condition` holds.
pub fn escape_lanes<'m>(m: &mut impl Machine<'m>, lanes: &[Lane], condition: Term) {
    for provenance in lanes.iter().filter_map(|lane| lane.provenance) {
        for (holder, is) in holders_of(m, provenance) {
            escape(m, holder, m.terms().and(condition, is));
        }
    }
}

/// Lets the pointers escape without the right to write through them.
pub fn show_lanes<'m>(m: &mut impl Machine<'m>, lanes: &[Lane]) {
    for lane in lanes {
        let mut closed = lane.provenance.map_or(Vec::new(), |of| local_candidates(m, of));
        // What it holds may lead back to it, with every right.
        closed.retain(|&(id, _)| {
            !m.execution().promises.open_to_writes.contains(&id) && held_in(m, id).is_empty()
        });
        escape_lanes(m, &[*lane], Term::TRUE);
        for (id, _) in closed {
            m.execution_mut().promises.open_to_writes.remove(&id);
        }
    }
}

/// Lets what an object holds escape, as when a callee may read it.
pub fn escape_contents<'m>(m: &mut impl Machine<'m>, container: Provenance) {
    for (id, is) in local_candidates(m, container) {
        for (held, when) in held_in(m, id) {
            escape(m, held, m.terms().and(is, when));
        }
    }
}

/// Notes that a pointer is stored in `container`.
pub fn hold<'m>(m: &mut impl Machine<'m>, container: Provenance, pointer: Provenance) {
    for (holder, is) in holders_of(m, pointer) {
        put(m, container, holder, is);
    }
}

/// Notes that bytes are copied from one object to another.
pub fn pass_on_held<'m>(m: &mut impl Machine<'m>, from: Provenance, to: Provenance) {
    for (id, is) in local_candidates(m, from) {
        for (held, when) in held_in(m, id) {
            put(m, to, held, m.terms().and(is, when));
        }
    }
}

/// Whether an object may hold a pointer to a local or an argument that has not surely escaped.
pub fn may_hold_unescaped<'m>(m: &impl Machine<'m>, container: Provenance) -> bool {
    let has_escaped = |holder| match holder {
        Holder::Local(id) => m.state().locals.get(&id).is_none_or(|local| {
            local.escaped == Term::TRUE && m.execution().promises.open_to_writes.contains(&id)
        }),
        Holder::Argument(position) => m.state().ghost(Ghost::Captured(position)) == Term::TRUE,
    };
    !m.state().ghosts.is_empty()
        && local_candidates(m, container)
            .into_iter()
            .any(|(id, _)| held_in(m, id).into_iter().any(|(holder, _)| !has_escaped(holder)))
}

/// The locals that a provenance may name, each with the condition under which it does.
pub fn local_candidates<'m>(m: &impl Machine<'m>, provenance: Provenance) -> Vec<(ObjectId, Term)> {
    let mut candidates = m.objects().candidates(m.terms(), provenance);
    candidates.retain(|(id, _)| m.state().locals.contains_key(id));
    candidates
}

/// The locals that may have escaped: their numbers with the condition, and their reach.
pub fn escaped_locals<'m>(m: &impl Machine<'m>) -> (Vec<(Term, Term)>, Reach) {
    let escaped = m.state().locals.iter().filter(|(_, local)| local.escaped != Term::FALSE);
    let numbers = escaped.clone().map(|(&id, local)| (m.objects().get(id).number, local.escaped));
    (numbers.collect(), escaped.fold(Reach::default(), |reach, (&id, _)| reach.with(Reach::of(id))))
}

/// What may escape with a pointer. A pointer that depends on undef may be any of them.
fn holders_of<'m>(m: &mut impl Machine<'m>, provenance: Provenance) -> Vec<(Holder, Term)> {
    let t = m.terms();
    let locals = local_candidates(m, provenance).into_iter().map(|(id, is)| (Holder::Local(id), is));
    let arguments =
        m.execution().promises.watched().map(|at| (Holder::Argument(at), provenance.is_based_on(t, at)));
    let mut holders: Vec<(Holder, Term)> =
        locals.chain(arguments).filter(|&(_, is)| is != Term::FALSE).collect();
    for (_, is) in &mut holders {
        *is = t.or(m.plain(*is), m.may_vary(Lane::defined(*is)));
    }
    holders
}

fn held_in<'m>(m: &impl Machine<'m>, container: ObjectId) -> Vec<(Holder, Term)> {
    let first = Ghost::Holds(container, Holder::Local(ObjectId::FIRST));
    let ghosts = m.state().ghosts.range(first..=Ghost::Holds(container, Holder::Argument(usize::MAX)));
    let held = ghosts.filter_map(|(ghost, &when)| match ghost {
        Ghost::Holds(_, holder) => Some((*holder, when)),
        _ => None,
    });
    held.collect()
}

fn put<'m>(m: &mut impl Machine<'m>, container: Provenance, holder: Holder, when: Term) {
    let t = m.terms();

    let is_forgotten = matches!(holder, Holder::Argument(_)) && m.options().stores_capture_arguments;
    let mut is_public = t.or(t.bool(is_forgotten), t.not(container.is_local(t)));
    for (id, is) in local_candidates(m, container) {
        let escaped = m.state().locals[&id].escaped;
        is_public = t.or(is_public, t.and(is, escaped));
        m.state_mut().raise(t, Ghost::Holds(id, holder), t.all([when, is, t.not(escaped)]));
    }
    escape(m, holder, t.and(when, is_public));
}

/// Lets `first` escape, then what it holds, and so on. Chains of the same length are followed together, since locals
/// that hold one another have too many to follow each.
fn escape<'m>(m: &mut impl Machine<'m>, first: Holder, when: Term) {
    let t = m.terms();
    let (mut ends, mut seen, mut links) = (BTreeMap::from([(first, when)]), BTreeSet::from([first]), 0);
    // A chain with as many links as there are holders has a cycle, and adds nothing.
    while !ends.is_empty() && links < seen.len() {
        for (holder, when) in std::mem::take(&mut ends) {
            for (held, holds) in mark_escaped(m, holder, when) {
                if held != holder && held != first {
                    seen.insert(held);
                    let end = ends.entry(held).or_insert(Term::FALSE);
                    *end = t.or(*end, t.and(when, holds));
                }
            }
        }
        links += 1;
    }
}

/// Gives what escapes next, each with the condition under which it is held.
fn mark_escaped<'m>(m: &mut impl Machine<'m>, holder: Holder, when: Term) -> Vec<(Holder, Term)> {
    let t = m.terms();
    match holder {
        _ if when == Term::FALSE => {}
        Holder::Argument(position) => m.state_mut().raise(t, Ghost::Captured(position), when),
        Holder::Local(id) => {
            let Some(before) = m.state().locals.get(&id).map(|local| local.escaped) else {
                return Vec::new();
            };
            m.execution_mut().promises.open_to_writes.insert(id);
            if before != Term::TRUE {
                m.state_mut().locals[&id].escaped = t.or(before, when);
                m.notice(Observation::Escaped(id, when));
                return held_in(m, id);
            }
        }
    }
    Vec::new()
}
