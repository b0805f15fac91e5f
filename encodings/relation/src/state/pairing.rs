//! Pairs the source's locals with the target's.
//!
//! Which of the source's objects stands for which of the target's is the source's choice, so any
//! one-to-one pairing may be used in a proof. A good one is found from names and uses.

use std::cmp::Reverse;

use refines_ir::{Instruction, Op, Operand, Span};
use refines_semantics::model::Definition;
use refines_semantics::value::ObjectId;
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::coloring::shared_slots;

/// The locals of the target, and which of them the source has taken.
pub struct Pairing {
    /// For an allocating instruction of the source, the one of the target that is most like it.
    partners: FxHashMap<Span, Span>,
    /// The target's objects that are still free, with the instruction that made each.
    free: Vec<(Span, ObjectId)>,
    all: Vec<(Span, ObjectId)>,
    /// For an `alloca` of the source, the target's whose slot it shares with that one's partner.
    shared_slots: FxHashMap<Span, Span>,
    /// The instructions of the target that have a partner.
    promised: FxHashSet<Span>,
    /// Whether some locals have come or gone, and one of the target is equally like several of the source.
    pub is_guess: bool,
    /// When the target chooses that each of its allocations fails.
    pub failures: FxHashMap<ObjectId, Term>,
    /// The source's locals that have no partner, whose addresses are the source's to choose.
    pub unpaired: FxHashSet<ObjectId>,
}

/// What an allocating instruction looks like from outside.
struct Look<'m> {
    instruction: &'m Instruction,
    /// Its name, unless that is a number.
    name: Option<&'m str>,
    /// The calls that take it, as the callee's name and the position.
    calls: Vec<(&'m str, usize)>,
}

impl Pairing {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        let (ours, theirs) = (looks(source), looks(target));
        let mut by_name = FxHashMap::default();
        by_name.extend(theirs.iter().filter_map(|look| Some((look.name?, look))));
        let mut partners = FxHashMap::default();
        let mut promised = FxHashSet::default();
        let mut pair = |a: &Look<'_>, b: &Look<'_>| {
            if !partners.contains_key(&a.instruction.span) && promised.insert(b.instruction.span) {
                partners.insert(a.instruction.span, b.instruction.span);
            }
        };
        let mut unnamed = Vec::new();
        for look in &ours {
            match look.name.and_then(|name| by_name.remove(name)) {
                Some(namesake) => pair(look, namesake),
                None => unnamed.push(look),
            }
        }
        let left = theirs.iter().filter(|look| look.name.is_none_or(|name| by_name.contains_key(name)));
        let mut options: Vec<_> =
            left.flat_map(|b| unnamed.iter().map(move |&a| (likeness(a, b), a, b))).collect();
        let is_guess = ours.len() != theirs.len()
            && options.chunk_by(|a, b| std::ptr::eq(a.2, b.2)).any(|rivals| {
                let best = rivals.iter().map(|&(likeness, ..)| likeness).max();
                rivals.iter().filter(|&&(likeness, ..)| likeness > 0 && Some(likeness) == best).count() > 1
            });
        options.sort_by_key(|&(likeness, ..)| Reverse(likeness));
        options.into_iter().filter(|&(likeness, ..)| likeness > 0).for_each(|(_, a, b)| pair(a, b));
        Self {
            shared_slots: shared_slots(source, target, &partners),
            partners,
            free: Vec::new(),
            all: Vec::new(),
            promised,
            is_guess,
            failures: FxHashMap::default(),
            unpaired: FxHashSet::default(),
        }
    }

    /// Offers an object that the target made at `span`.
    pub fn offer(&mut self, span: Span, object: ObjectId) {
        self.free.push((span, object));
        self.all.push((span, object));
    }

    /// The free objects that the source's instruction at `span` may take, the best first.
    pub fn options(&self, span: Span) -> Vec<ObjectId> {
        let partner = self.partners.get(&span);
        let of_partner = self.free.iter().filter(|(made_at, _)| Some(made_at) == partner);
        let unpromised = self.free.iter().filter(|(made_at, _)| !self.promised.contains(made_at));
        of_partner.chain(unpromised).map(|&(_, object)| object).collect()
    }

    /// Every object of the target.
    pub fn offered(&self) -> impl Iterator<Item = ObjectId> {
        self.all.iter().map(|&(_, object)| object)
    }

    /// The objects of the target that the source has not taken.
    pub fn untaken(&self) -> impl Iterator<Item = ObjectId> {
        self.free.iter().map(|&(_, object)| object)
    }

    /// The free object of the instruction that is most like the source's at `span`.
    pub fn likeliest(&self, span: Span) -> Option<ObjectId> {
        let partner = self.partners.get(&span)?;
        self.free.iter().find(|(made_at, _)| made_at == partner).map(|&(_, object)| object)
    }

    /// The object that the source's `alloca` at `span` shares with others, which are never alive when it is.
    pub fn shared_slot(&self, span: Span) -> Option<ObjectId> {
        let is_shared = |partner: &&Span| self.shared_slots.values().any(|slot| slot == *partner);
        let slot = self.shared_slots.get(&span).or(self.partners.get(&span).filter(is_shared))?;
        self.all.iter().find(|(made_at, _)| made_at == slot).map(|&(_, object)| object)
    }

    pub fn take(&mut self, object: ObjectId) {
        self.free.retain(|&(_, free)| free != object);
    }
}

/// The allocas of a function, and its calls that return a pointer without taking one.
fn looks(definition: Definition<'_>) -> Vec<Look<'_>> {
    let Some(body) = &definition.function.body else { return Vec::new() };
    let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for call in body.instructions().filter_map(|instruction| instruction.op.as_call()) {
        let callee = call.direct_callee().map_or("", |id| definition.module.global(id).name.as_str());
        for (position, argument) in call.args.iter().enumerate().filter(|_| !callee.starts_with("llvm.")) {
            calls.entry(argument.value.as_local()).or_default().push((callee, position));
        }
    }
    let allocates = |instruction: &&Instruction| match instruction.op.as_call() {
        Some(call) => {
            instruction.ty.is_pointer() && call.args.iter().all(|argument| is_integer(body, &argument.value))
        }
        None => matches!(instruction.op, Op::Alloca { .. }),
    };
    let look = |instruction: &'_ Instruction| {
        let name = instruction.result.map(|value| body.values[value].name.as_str());
        (
            name.filter(|name| name.parse::<u64>().is_err()),
            calls.get(&instruction.result).cloned().unwrap_or_default(),
        )
    };
    let described = body.instructions().filter(allocates).map(|instruction| (instruction, look(instruction)));
    described.map(|(instruction, (name, calls))| Look { instruction, name, calls }).collect()
}

fn is_integer(body: &refines_ir::Body, operand: &Operand) -> bool {
    body.type_of(operand).is_int()
}

fn likeness(a: &Look<'_>, b: &Look<'_>) -> u32 {
    let same_type = match (&a.instruction.op, &b.instruction.op) {
        (Op::Alloca { allocated: a, .. }, Op::Alloca { allocated: b, .. }) => a == b,
        (Op::Alloca { .. }, _) | (_, Op::Alloca { .. }) => return 0,
        _ => true,
    };
    u32::from(same_type) + if a.calls == b.calls { 1 + u32::from(!a.calls.is_empty()) } else { 0 } * 2
}
