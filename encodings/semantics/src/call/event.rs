//! Events: the points at which the environment looks at a run and answers.
//!
//! The target's events get unknown answers. An event of the source must match one of them, with
//! operands and visible memory that the target's refine, and then has the very same answer.

use std::rc::Rc;

use refines_ir::{AttributeKind, BlockId, Location, ModRef, Ordering, Type};
use refines_term::{Term, Terms};
use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::exhaustive;
use crate::approximation::Approximation;
use crate::config::{Config, Definition, Side};
use crate::control::Position;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Havoc, ObjectId, ObjectKind, Provenance, View, clock};
use crate::obligation::{Mismatch, Obligation};
use crate::value::{Lane, Value};

/// An event that is about to happen.
#[derive(Clone)]
pub(crate) struct Event {
    /// What happens. Only events that agree in this, and in their types, can match.
    pub kind: String,
    /// The callee's name and address. An indirect call may match a direct one.
    pub name: Option<String>,
    pub callee: Option<Lane>,
    pub operands: Vec<(Type, Value)>,
    pub result: Type,
    /// What this side's attributes allow.
    pub stated: Effects,
    /// What the call site's own attributes allow, for a call.
    pub at_site: Option<Effects>,
    /// What the callee is taken to do. It is no more than the source's attributes allow.
    pub effects: Effects,
    /// The size of the object that its fresh result points to, if that is known.
    pub fresh_size: Option<Term>,
    /// What must be the same on both sides without being an operand, such as a pad's clauses.
    pub details: Vec<(&'static str, String)>,
    pub ordering: Ordering,
    /// Why a difference between the two sides' events may be none, if there is a reason.
    pub doubt: Option<Approximation>,
}

/// What the environment does at an event.
#[derive(Clone)]
pub(super) struct Response {
    pub result: Value,
    pub exception: Value,
    pub halts: Term,
    pub unwinds: Term,
    /// The operand that it returns.
    pub returned: Option<usize>,
    /// The pointers that it keeps.
    pub captured: Vec<Lane>,
    /// The objects in which it may find pointers to keep.
    pub searched: Vec<Provenance>,
    pub havoc: Option<Havoc>,
    /// The object that its result points to.
    pub fresh: Option<(ObjectId, crate::memory::MemoryId)>,
}

/// An event of the target.
pub(super) struct Happened {
    pub event: Event,
    active: Term,
    previous: Position,
    number: usize,
    view: View,
    response: Response,
    pub step: Option<usize>,
}

/// The target's events.
pub(crate) struct Events {
    /// By the number of each event that may come just before.
    following: FxHashMap<usize, Vec<Rc<Happened>>>,
    all: Vec<Rc<Happened>>,
    taken: rustc_hash::FxHashSet<usize>,
    count: usize,
    /// For each callee, what the least restricted of the source's calls may do.
    pub(super) in_source: FxHashMap<String, Effects>,
    /// The type of what is thrown, if either function catches or throws anything.
    pub exception_type: Option<Type>,
    pub(super) failures: FxHashMap<ObjectId, Value>,
    /// The clock when the target's run ends, and its definition so far.
    pub final_clock: Term,
    pub latest_clock: Term,
}

impl Events {
    pub fn new(t: &Terms, source: Definition<'_>, target: Definition<'_>, config: &Config) -> Self {
        let sides = [source, target];
        let of_callees =
            || sides.iter().filter(|_| config.use_bodies).find_map(|side| side.module.exception_type());
        let exception_type = sides.iter().find_map(|side| side.function.exception_type()).or_else(of_callees);
        Self {
            following: FxHashMap::default(),
            all: Vec::new(),
            taken: rustc_hash::FxHashSet::default(),
            count: 0,
            in_source: super::unknown::effects_by_callee(source, config),
            exception_type,
            failures: FxHashMap::default(),
            final_clock: t.var(t.width(clock(t, 0))),
            latest_clock: clock(t, 0),
        }
    }

    /// A number that is larger than that of every event so far.
    pub fn next_number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    /// Whether any event may write the program's memory.
    pub fn any_writes(&self) -> bool {
        let writes = |effects: &Effects| {
            (effects.elsewhere() | effects.memory.at(Location::Argument)).contains(ModRef::WRITE)
        };
        self.all.iter().any(|happened| writes(&happened.event.effects))
    }

    /// Whether an event happens that may write any object, or, if `or_read`, read one.
    pub fn any_reaches_memory(&self, t: &Terms, or_read: bool) -> Term {
        let access = if or_read { ModRef::READ_WRITE } else { ModRef::WRITE };
        t.any(
            self.all
                .iter()
                .filter(|happened| happened.event.effects.elsewhere().intersects(access))
                .map(|happened| happened.active),
        )
    }
}

impl Event {
    /// An event that is no call, with those effects.
    pub fn new(kind: String, operands: Vec<(Type, Value)>, result: Type, effects: Effects) -> Self {
        Self {
            kind,
            name: None,
            callee: None,
            operands,
            result,
            stated: effects.clone(),
            at_site: None,
            effects,
            fresh_size: None,
            details: Vec::new(),
            ordering: Ordering::Unordered,
            doubt: None,
        }
    }

    /// Whether the two can be the same event.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let types = |event: &Self| event.operands.iter().map(|(ty, _)| ty.clone()).collect::<Vec<_>>();
        let same_callee = self.name.as_ref().zip(other.name.as_ref()).is_none_or(|(a, b)| a == b);
        self.kind == other.kind && same_callee && self.result == other.result && types(self) == types(other)
    }

    /// The objects that it reaches through its operands with any of that access.
    pub(crate) fn pointers(&self, access: ModRef) -> impl Iterator<Item = (usize, Lane)> {
        let used = self
            .operands
            .iter()
            .zip(&self.effects.uses)
            .enumerate()
            .filter(move |(_, (_, usage))| usage.access.intersects(access));
        used.flat_map(|(position, ((_, value), _))| {
            value.iter().filter(|lane| lane.provenance.is_some()).map(move |&lane| (position, lane))
        })
    }
}

impl Encoder<'_, '_> {
    /// Lets an event happen, and gives its result. It unwinds to `handler`.
    pub(crate) fn event(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value> {
        self.check_own_promises(&event);
        self.begin_initializing(&event);
        if self.side == Side::Source {
            return self.match_event(&event, handler);
        }
        let (active, previous, number) =
            (self.active(), self.state.last_event.clone(), self.world.events.next_number());
        let view = self.view_of(&event);
        self.note_event(number, &event);
        let response = self.respond(&event, number)?;
        self.state.last_event = Position::after(self.t, number);
        let result = self.apply_response(&event, &response, handler)?;
        let happened = Rc::new(Happened { event, active, previous, number, view, response, step: self.step });
        for &before in happened.previous.possible() {
            self.world.events.following.entry(before).or_default().push(happened.clone());
        }
        self.world.events.all.push(happened);
        Ok(result)
    }

    fn match_event(&mut self, event: &Event, handler: Option<BlockId>) -> Result<Value> {
        let (t, events) = (self.t, &self.world.events);
        let following = self
            .state
            .last_event
            .possible()
            .iter()
            .filter_map(|before| events.following.get(before))
            .flatten();
        let mut candidates: Vec<Rc<Happened>> =
            following.filter(|theirs| event.is_like(&theirs.event)).cloned().collect();
        candidates.sort_by_key(|theirs| theirs.number);
        candidates.dedup_by_key(|theirs| theirs.number);
        let likeness = |theirs: &Rc<Happened>| {
            u32::from(theirs.event.operands == event.operands)
                + u32::from(!events.taken.contains(&theirs.number))
        };
        let likenesses: Vec<u32> = candidates.iter().map(likeness).collect();
        let arrivals: Vec<_> = candidates.iter().map(|theirs| (theirs.active, &theirs.previous)).collect();
        let mut matches = self.narrow_matches(&arrivals, |index| likenesses[index]);

        let mut conditions = exhaustive(t, &matches);
        if event.effects.is_removable() {
            // It is the target's event only if it has the same operands. Otherwise it is left out.
            for (index, is) in &mut matches {
                *is = t.and(*is, self.has_same_operands(event, &candidates[*index].event));
            }
            let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
            if !matches.is_empty() {
                self.approximate_when(missed, Approximation::WriteThroughOtherPointer);
            }
            conditions = match self.is_impossible(t.and(self.active(), missed)) && !matches.is_empty() {
                true => exhaustive(t, &matches),
                false => matches.iter().map(|&(_, is)| is).chain([missed]).collect(),
            };
        } else {
            let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
            self.world.require(Obligation {
                doubt: event.doubt.clone(),
                ..self.obligation(Mismatch::MissingEvent, missed)
            });
            conditions.resize(conditions.len().max(1), Term::TRUE);
        }
        self.choose(&conditions, |encoder, arm| {
            let Some(&(index, is)) = matches.get(arm) else {
                let number = encoder.world.events.next_number();
                let response = encoder.respond(event, number)?;
                return encoder.apply_response(event, &response, handler);
            };
            let theirs = &candidates[index];
            encoder.world.events.taken.insert(theirs.number);
            encoder.compare_events(event, &theirs.event, &theirs.view, is, theirs.step);
            encoder.note_event(theirs.number, event);
            encoder.state.last_event = Position::after(t, theirs.number);
            encoder.apply_response(event, &theirs.response, handler)
        })
    }

    /// Whether each operand is poison or undef in the source, or else has the target's plain bits.
    pub(super) fn has_same_operands(&mut self, ours: &Event, theirs: &Event) -> Term {
        let t = self.t;
        let lanes = |event: &Event| {
            event
                .operands
                .iter()
                .flat_map(|(_, value)| value.clone())
                .chain(event.callee.filter(|_| ours.name.is_none() || theirs.name.is_none()))
                .collect::<Vec<_>>()
        };
        t.all(lanes(ours).into_iter().zip(lanes(theirs)).filter(|(a, b)| a != b).map(|(a, b)| {
            let is_open = self.world.undefs.may_vary(t, a);
            let (a, b) = (self.world.undefs.plain_lane(t, a), self.world.undefs.plain_lane(t, b));
            t.any([is_open, a.poison, t.eq(a.bits, b.bits)])
        }))
    }

    /// Requires the target's event, with what it can see, to refine the source's when `is` holds.
    pub(super) fn compare_events(
        &mut self,
        ours: &Event,
        theirs: &Event,
        view: &View,
        is: Term,
        target_step: Option<usize>,
    ) {
        let t = self.t;
        let first = self.world.obligations.len();
        if let (Some(a), Some(b)) = (ours.callee, theirs.callee)
            && (ours.name.is_none() || theirs.name.is_none())
        {
            self.world.require(self.obligation(Mismatch::MissingEvent, t.and(is, t.ne(a.bits, b.bits))));
        }
        for (position, ((ty, a), (_, b))) in ours.operands.iter().zip(&theirs.operands).enumerate() {
            self.require_refined(Mismatch::Argument(position, ty.clone()), is, a, b, target_step);
        }
        self.check_claims(ours, theirs, is);
        for obligation in self.compare_views(view, is) {
            self.world.require(obligation);
        }
        for obligation in &mut self.world.obligations[first..] {
            obligation.target_step = target_step;
        }
        self.doubt_replaced_locals(ours, first);
    }

    /// The objects that an event reaches through its operands with any of that access.
    pub(super) fn objects_of(&mut self, event: &Event, access: ModRef) -> Vec<(usize, Provenance)> {
        let plain = |(position, lane): (usize, Lane)| {
            let (space, lane) = (
                event.operands[position].0.scalar().address_space().unwrap_or(0),
                self.world.undefs.plain_lane(self.t, lane),
            );
            (position, self.place(space, lane).provenance)
        };
        event.pointers(access).map(plain).collect()
    }

    /// Whether a callee can find a local without being given it.
    pub(super) fn finds(&self, effects: &Effects, id: ObjectId) -> Term {
        let is_barred = !effects.may_use_stack && self.world.objects.get(id).kind == ObjectKind::Stack;
        if is_barred || effects.elsewhere().is_empty() { Term::FALSE } else { self.state.locals[&id].escaped }
    }

    /// The memory that an event may read or leave unchanged, or that a caller sees if it unwinds.
    pub(super) fn view_of(&mut self, event: &Event) -> View {
        let effects = &event.effects;
        for (_, container) in
            self.objects_of(event, ModRef::READ).into_iter().filter(|_| !effects.elsewhere().is_empty())
        {
            self.escape_contents(container);
        }
        let pointers: Vec<Provenance> =
            self.objects_of(event, ModRef::READ).into_iter().map(|(_, of)| of).collect();
        let reads_elsewhere = effects.elsewhere().contains(ModRef::READ);
        let unwinds_unseen =
            effects.may_unwind && effects.writes() && self.world.events.exception_type.is_none();
        let survives_unwinding = |encoder: &Self, id: ObjectId| match encoder.world.objects.get(id).kind {
            ObjectKind::Exclusive => encoder.t.bool(!encoder.promises.is_dead_on_unwind(id)),
            ObjectKind::Heap => encoder.state.locals[&id].escaped,
            _ => Term::FALSE,
        };
        let shared = unwinds_unseen
            || reads_elsewhere
            || !effects.memory.at(Location::Errno).is_empty() && effects.elsewhere().is_empty();
        self.view(shared, &pointers, |encoder, id| {
            encoder.t.or(
                if reads_elsewhere { encoder.finds(effects, id) } else { Term::FALSE },
                if unwinds_unseen { survives_unwinding(encoder, id) } else { Term::FALSE },
            )
        })
    }

    /// Bytes that a callee initialises are undef if it does not write them, and cannot be read first.
    fn begin_initializing(&mut self, event: &Event) {
        let t = self.t;
        for (position, kind) in &event.effects.promises {
            let (Some(position), AttributeKind::Initializes(ranges)) = (*position, kind) else { continue };
            let (ty, value) = &event.operands[position];
            let pointer = self.world.undefs.plain_lane(t, value[0]);
            let start = self.place(ty.address_space().unwrap_or(0), pointer);
            // Through another pointer, the callee may still read what was there.
            let is_private = |&(id, is): &(ObjectId, Term)| {
                is == Term::TRUE && self.finds(&event.effects, id) == Term::FALSE
            };
            let is_only_way = event.effects.elsewhere().is_empty()
                || self.local_candidates(start.provenance).iter().any(is_private);
            let mut others =
                self.objects_of(event, ModRef::READ).into_iter().filter(|&(other, _)| other != position);
            if is_only_way && others.all(|(_, of)| t.eq(of.object, start.provenance.object) == Term::FALSE) {
                for &(from, to) in ranges {
                    let place = crate::memory::Place {
                        address: t.add(start.address, t.signed(t.width(start.address), from)),
                        ..start
                    };
                    let byte = Lane::defined(self.world.undefs.literal(t, 8));
                    self.fill(place, self.amount(to.abs_diff(from)), byte);
                }
            }
        }
    }
}
