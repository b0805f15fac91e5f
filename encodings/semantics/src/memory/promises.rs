//! What a function's own attributes promise about the memory that it touches and frees.
//!
//! Breaking a promise is UB on the side that makes it.

use refines_ir::{
    AttributeKind, Attributes, CaptureComponents, Function, Keyword, Location as Part, MemoryEffects, ModRef,
    Span,
};
use refines_term::{Term, Terms};

use super::objects::CLOCK_BITS;
use super::{ObjectId, ObjectKind, Place, Provenance, Reach};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::control::Ghost;
use crate::encoder::Encoder;
use crate::obligation::{Mismatch, Obligation};
use crate::value::Lane;

/// The promises of one side's function, as they stand at the current instruction.
#[derive(Default)]
pub(crate) struct Promises {
    /// The positions of the arguments whose uses are followed.
    watched: Vec<usize>,
    /// The objects that may not be freed, each under its condition.
    protected: Vec<(Term, Provenance)>,
    /// The `noalias` objects that are not written through their argument, and so not at all.
    read_only: Vec<ObjectId>,
    /// The `noalias` objects that no caller reads after unwinding.
    dead_on_unwind: Vec<ObjectId>,
    /// The ranges that `llvm.invariant.start` has fixed, by the token that it gave.
    pub(super) invariant: Vec<super::intrinsics::Invariant>,
    /// The volatile and atomic loads so far: when each is made, where, and of how many bytes.
    pub(super) ordered_loads: Vec<(Term, super::Place, u64)>,
}

impl Promises {
    /// Follows the pointer arguments whose uses an attribute of either function restricts.
    pub fn new(source: &Function, target: &Function) -> Self {
        let restricts_memory = |function: &Function| {
            memory_of(function).at(Part::Argument) != memory_of(function).at(Part::Other)
        };
        let is_watched = |&position: &usize| {
            let [ours, theirs] = [source, target].map(|function| &function.params[position].attributes);
            let restricts = |attributes: &Attributes| {
                access_through(attributes) != ModRef::READ_WRITE || attributes.has(Keyword::NoFree)
            };
            let adds_noalias = theirs.has(Keyword::NoAlias) && !ours.has(Keyword::NoAlias);
            let captures_less = ours.captures() != theirs.captures();
            source.params[position].ty.scalar().is_pointer()
                && (restricts(ours)
                    || restricts(theirs)
                    || adds_noalias
                    || captures_less
                    || restricts_memory(source)
                    || restricts_memory(target))
        };
        Self { watched: (0..source.params.len()).filter(is_watched).collect(), ..Self::default() }
    }

    pub fn watched(&self) -> impl Iterator<Item = usize> {
        self.watched.iter().copied()
    }

    /// Notes what the source's attributes say of the object of a `noalias` argument.
    pub fn add_exclusive(&mut self, id: ObjectId, attributes: &Attributes) {
        if !access_through(attributes).contains(ModRef::WRITE) {
            self.read_only.push(id);
        }
        if attributes.kinds().any(|kind| {
            matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(None))
        }) {
            self.dead_on_unwind.push(id);
        }
    }

    pub fn is_dead_on_unwind(&self, id: ObjectId) -> bool {
        self.dead_on_unwind.contains(&id)
    }

    /// Whether an object has been promised never to be freed.
    pub fn protects(&self, t: &Terms, object: Provenance) -> Term {
        t.any(self.protected.iter().map(|&(when, of)| t.and(when, t.eq(of.object, object.object))))
    }

    pub(super) fn is_read_only(&self, id: ObjectId) -> bool {
        self.read_only.contains(&id)
    }
}

/// The `memory` attribute of a function.
pub(crate) fn memory_of(function: &Function) -> MemoryEffects {
    function.attributes.memory().unwrap_or(MemoryEffects::everywhere(ModRef::READ_WRITE))
}

/// The access that a parameter's attributes allow through it.
pub(crate) fn access_through(attributes: &Attributes) -> ModRef {
    let barred = [
        (Keyword::ReadNone, ModRef::READ_WRITE),
        (Keyword::ReadOnly, ModRef::WRITE),
        (Keyword::WriteOnly, ModRef::READ),
    ];
    barred
        .into_iter()
        .filter(|&(keyword, _)| attributes.has(keyword))
        .fold(ModRef::READ_WRITE, |left, (_, access)| left.without(access))
}

/// The parts of a pointer that a parameter's attributes let be captured: at all, and by the result.
fn capturable(attributes: &Attributes) -> (CaptureComponents, CaptureComponents) {
    let all = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    attributes.captures().map_or((all, all), |captures| (captures.other, captures.other | captures.ret))
}

impl Encoder<'_, '_> {
    /// What this side's function may do, given what each side's function allows. Reading where only
    /// writing is allowed gives poison and no UB, so it counts only where the target alone bars it.
    fn allowed(&self, of: impl Fn(&Function) -> ModRef) -> ModRef {
        let (own, in_source) =
            (of(self.world.definition(self.side).function), of(self.world.source.function));
        if own == ModRef::WRITE && in_source == own { ModRef::READ_WRITE } else { own }
    }

    /// The UB of an access that the function's attributes bar.
    pub(crate) fn check_promises(&mut self, place: Place, kind: ModRef) {
        let (t, of) = (self.t, place.provenance);
        for position in self.promises.watched.clone() {
            if !self.allowed(|function| access_through(&function.params[position].attributes)).contains(kind)
            {
                self.undefined_when(of.is_based_on(t, position), "the argument's attributes bar this access");
            }
        }
        let [by_argument, otherwise] = [Part::Argument, Part::Other]
            .map(|part| self.allowed(|function| memory_of(function).at(part)).contains(kind));
        if !(by_argument && otherwise) {
            let is_exempt = self.world.objects.is_kind(t, of, |kind| {
                matches!(kind, ObjectKind::Stack | ObjectKind::Heap | ObjectKind::Constant)
            });
            let is_based = t.is_nonzero(of.argument);
            // A captured argument may come back as a pointer that is not known to be based on it.
            let may_be_based =
                t.any(self.promises.watched().map(|position| self.state.ghost(Ghost::Captured(position))));
            let allowed = t.any([
                t.and(t.bool(by_argument), t.or(is_based, may_be_based)),
                t.and(t.bool(otherwise), t.not(is_based)),
                is_exempt,
            ]);
            self.undefined_when(t.not(allowed), "the function's memory attribute bars this access");
        }
    }

    /// The UB of a callee using a pointer in a way that only the target's attributes bar.
    pub(crate) fn check_added_promises(&mut self, place: Place, access: ModRef, frees: bool) {
        let (side, first) = (self.side, self.run.undefined.len());
        let check = |encoder: &mut Self, side| {
            encoder.side = side;
            access.iter().for_each(|kind| encoder.check_promises(place, kind));
            if frees {
                encoder.check_may_free(place.provenance);
            }
            encoder.run.undefined.split_off(first)
        };
        let in_source = self.t.any(check(self, Side::Source).iter().map(|undefined| undefined.when));
        for mut undefined in check(self, side) {
            undefined.when = self.t.and(undefined.when, self.t.not(in_source));
            self.run.undefined.push(undefined);
        }
    }

    /// The UB of freeing an object that `nofree` covers.
    pub(crate) fn check_may_free(&mut self, of: Provenance) {
        let (t, function) = (self.t, self.world.definition(self.side).function);
        if function.attributes.has(Keyword::NoFree) {
            let is_own = self.world.objects.is_kind(t, of, |kind| kind == ObjectKind::Heap);
            self.undefined_when(t.not(is_own), "the function is nofree");
        }
        for position in self.promises.watched.clone() {
            if function.params[position].attributes.has(Keyword::NoFree) {
                self.undefined_when(of.is_based_on(t, position), "the argument is nofree");
            }
        }
    }

    /// From here on, it is UB for the object to be freed when `condition` holds.
    ///
    /// An environment that frees it only after the run has ended acts like one that never does, so
    /// the source may take it as never freed.
    pub(crate) fn protect(&mut self, of: Provenance, condition: Term) {
        let t = self.t;
        self.promises.protected.push((t.and(self.active(), condition), of));
        if of.reach.has(Reach::EXTERNAL) {
            let death = self.world.objects.death(t, of);
            let mut dies =
                t.all([condition, t.ult(self.state.clock, death), t.ne(death, t.ones(CLOCK_BITS))]);
            if self.side == Side::Target {
                dies = t.and(dies, t.ule(death, self.world.events.final_clock));
            }
            self.undefined_when(dies, "a call frees the object");
        }
    }

    /// The UB of freeing a protected object when `condition` holds.
    pub(super) fn check_protections(&mut self, object: Provenance, condition: Term) {
        let t = self.t;
        self.undefined_when(
            t.and(condition, self.promises.protects(t, object)),
            "the object may not be freed",
        );
    }

    /// Notes that the target looks at an address, which `captures` that only it has may bar.
    pub(super) fn note_observed_argument(&mut self, of: Provenance) {
        for (position, (other, _), _) in self.narrowed_captures() {
            if !other.intersects(CaptureComponents::ADDRESS) {
                self.doubt_capture(of.is_based_on(self.t, position));
            }
        }
    }

    /// The UB of the target capturing an argument, which only it says that it does not.
    pub(crate) fn check_captures(&mut self, result: &[Lane]) {
        let t = self.t;
        for (position, (other, ret), span) in self.narrowed_captures() {
            let (before_other, before_ret) =
                capturable(&self.world.source.function.params[position].attributes);
            let returned =
                t.any(result.iter().filter_map(|lane| lane.provenance).map(|of| of.is_based_on(t, position)));
            let captured = self.state.ghost(Ghost::Captured(position));
            for (when, allowed, before) in [(captured, other, before_other), (returned, ret, before_ret)] {
                if allowed.is_empty() && !before.is_empty() {
                    self.at(span, |encoder| encoder.undefined_when(when, "the argument is captured"));
                } else if !allowed.contains(before) {
                    self.doubt_capture(when);
                }
            }
        }
        // What the environment does through a captured pointer is not followed.
        for position in if self.side == Side::Target { self.promises.watched.clone() } else { Vec::new() } {
            let [before, after] =
                [self.world.source, self.world.target].map(|side| &side.function.params[position].attributes);
            let adds = |keyword| after.has(keyword) && !before.has(keyword);
            if !access_through(after).contains(access_through(before))
                || adds(Keyword::NoFree)
                || adds(Keyword::NoAlias)
            {
                self.doubt_capture(self.state.ghost(Ghost::Captured(position)));
            }
        }
    }

    /// The arguments of which the target, if this is it, lets less be captured than the source.
    fn narrowed_captures(&self) -> Vec<(usize, (CaptureComponents, CaptureComponents), Span)> {
        let narrowed = |position: usize| {
            let [before, after] =
                [self.world.source, self.world.target].map(|side| &side.function.params[position]);
            let (was, is) = (capturable(&before.attributes), capturable(&after.attributes));
            (!is.0.contains(was.0) || !is.1.contains(was.1)).then_some((position, is, after.span))
        };
        self.promises.watched().filter(|_| self.side == Side::Target).filter_map(narrowed).collect()
    }

    fn doubt_capture(&mut self, when: Term) {
        let obligation =
            self.obligation(Mismatch::Claim("restricts an argument that it may capture".to_owned()), when);
        let doubt = Some(Approximation::CopiesOfRestrictedArgument);
        self.world.require(Obligation { doubt, ..obligation });
    }
}

/// A time at which nothing has been freed.
pub(crate) fn clock(t: &Terms, time: u64) -> Term {
    t.int(CLOCK_BITS, time)
}
