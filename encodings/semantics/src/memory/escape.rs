//! Which locals and arguments the environment has learnt of.
//!
//! A pointer escapes when it is exposed, passed to a call that may capture it, or stored where the
//! environment can find it. Stored in a local, it is held there, and escapes when that local does.

use refines_term::Term;

use super::{ObjectId, Provenance, Reach};
use crate::control::Ghost;
use crate::encoder::Encoder;
use crate::value::Lane;

/// Something that can escape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Holder {
    Local(ObjectId),
    /// Whatever is based on the argument at that position.
    Argument(usize),
}

impl Encoder<'_, '_> {
    /// Lets the pointers among the lanes escape when `condition` holds.
    pub(crate) fn escape_lanes(&mut self, lanes: &[Lane], condition: Term) {
        for provenance in lanes.iter().filter_map(|lane| lane.provenance) {
            for (holder, is) in self.holders(provenance) {
                self.escape(holder, self.t.and(condition, is), &mut Vec::new());
            }
        }
    }

    /// Lets what an object holds escape, as when a callee may read it.
    pub(crate) fn escape_contents(&mut self, container: Provenance) {
        for (id, is) in self.local_candidates(container) {
            for (held, when) in self.held_in(id) {
                self.escape(held, self.t.and(is, when), &mut Vec::new());
            }
        }
    }

    /// Notes that a pointer is stored in `container`.
    pub(super) fn hold(&mut self, container: Provenance, pointer: Provenance) {
        for (holder, is) in self.holders(pointer) {
            self.put(container, holder, is);
        }
    }

    /// Notes that bytes are copied from one object to another.
    pub(super) fn pass_on_held(&mut self, from: Provenance, to: Provenance) {
        for (id, is) in self.local_candidates(from) {
            for (held, when) in self.held_in(id) {
                self.put(to, held, self.t.and(is, when));
            }
        }
    }

    /// The locals that a provenance may name, each with the condition under which it does.
    pub(crate) fn local_candidates(&self, provenance: Provenance) -> Vec<(ObjectId, Term)> {
        let mut candidates = self.world.objects.candidates(self.t, provenance);
        candidates.retain(|(id, _)| self.state.locals.contains_key(id));
        candidates
    }

    /// The locals that may have escaped: their numbers with the condition, and their reach.
    pub(crate) fn escaped_locals(&self) -> (Vec<(Term, Term)>, Reach) {
        let escaped = self.state.locals.iter().filter(|(_, local)| local.escaped != Term::FALSE);
        let numbers = escaped.clone().map(|(&id, local)| (self.world.objects.get(id).number, local.escaped));
        (numbers.collect(), escaped.fold(Reach::default(), |reach, (&id, _)| reach.with(Reach::of(id))))
    }

    /// What may escape with a pointer. A pointer that depends on undef may be any of them.
    fn holders(&mut self, provenance: Provenance) -> Vec<(Holder, Term)> {
        let t = self.t;
        let locals = self.local_candidates(provenance).into_iter().map(|(id, is)| (Holder::Local(id), is));
        let arguments =
            self.promises.watched().map(|at| (Holder::Argument(at), provenance.is_based_on(t, at)));
        let mut holders: Vec<(Holder, Term)> =
            locals.chain(arguments).filter(|&(_, is)| is != Term::FALSE).collect();
        for (_, is) in &mut holders {
            *is = t.or(self.world.undefs.plain(t, *is), self.world.undefs.may_vary(t, Lane::defined(*is)));
        }
        holders
    }

    fn held_in(&self, container: ObjectId) -> Vec<(Holder, Term)> {
        let first = Ghost::Holds(container, Holder::Local(ObjectId::FIRST));
        let ghosts = self.state.ghosts.range(first..=Ghost::Holds(container, Holder::Argument(usize::MAX)));
        let held = ghosts.filter_map(|(ghost, &when)| match ghost {
            Ghost::Holds(_, holder) => Some((*holder, when)),
            _ => None,
        });
        held.collect()
    }

    fn put(&mut self, container: Provenance, holder: Holder, when: Term) {
        let t = self.t;
        // Memory at the head of a loop does not remember which argument a pointer is based on.
        let is_forgotten = matches!(holder, Holder::Argument(_)) && self.config.loops.cuts_any();
        let mut is_public = t.or(t.bool(is_forgotten), t.not(container.is_local(t)));
        for (id, is) in self.local_candidates(container) {
            let escaped = self.state.locals[&id].escaped;
            is_public = t.or(is_public, t.and(is, escaped));
            self.state.raise(t, Ghost::Holds(id, holder), t.all([when, is, t.not(escaped)]));
        }
        self.escape(holder, t.and(when, is_public), &mut Vec::new());
    }

    /// `through` lists the locals by way of which this one escapes, to cut cycles short.
    fn escape(&mut self, holder: Holder, when: Term, through: &mut Vec<ObjectId>) {
        let t = self.t;
        match holder {
            _ if when == Term::FALSE => {}
            Holder::Argument(position) => self.state.raise(t, Ghost::Captured(position), when),
            Holder::Local(id) => {
                let Some(before) = self.state.locals.get(&id).map(|local| local.escaped) else { return };
                if before == Term::TRUE || through.contains(&id) {
                    return;
                }
                self.state.locals[&id].escaped = t.or(before, when);
                through.push(id);
                for (held, holds) in self.held_in(id) {
                    self.escape(held, t.and(when, holds), through);
                }
                through.pop();
            }
        }
    }
}
