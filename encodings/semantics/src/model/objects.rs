//! Objects: those that the functions name or allocate, and what is known of all the others.

use refines_ir::{Keyword, Span};
use refines_term::{Bits, Func, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::Frame;
use super::options::Definition;
use super::run::Extent;
use super::spaces::shared_width;
use super::state::State;
use super::world::World;
use crate::value::{Class, Location, OBJECT_BITS, ObjectId, PROBE, Provenance, Reach, SERIAL_BITS};

/// The width of the clock, which advances at each event that may free objects.
pub const CLOCK_BITS: u32 = 32;

/// An elided object takes up no more than this share of all addresses, as a power of 2.
const ELIDED_SHARE: u32 = 8;

/// What is known of an object that a function names or allocates.
#[derive(Clone, Debug)]
pub struct Object {
    /// With its sigil.
    pub name: String,
    pub kind: ObjectKind,
    /// What the provenance of a pointer to it holds.
    pub number: Term,
    pub address: Term,
    pub size: Term,
    pub align: u64,
    /// The number of the execution that met it first, and where its module defines it.
    pub execution: u32,
    pub span: Span,
    /// Whether another object may have its address.
    pub may_merge: bool,
}

/// The sorts of known object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Global,
    Constant,
    /// A function, or a block whose address is taken.
    Code,
    /// An `alloca`, or the copy that a `byval` argument points to.
    Stack,
    /// What an allocator, or a call with a `noalias` result, returned.
    Heap,
    /// The memory reached through a `noalias` argument. No other pointer may conflict with it, so
    /// it behaves as an object of its own, although its addresses may be another's too.
    Exclusive,
}

impl ObjectKind {
    /// Whether it has contents of its own in each [`State`].
    pub fn is_local(self) -> bool {
        matches!(self, Self::Stack | Self::Heap | Self::Exclusive)
    }
}

/// The objects of a world.
pub struct Objects {
    /// The width in which all addresses are compared.
    pub address_width: u32,
    /// Whether an object may lie at address 0 of the default space.
    pub null_is_valid: bool,
    known: Vec<Object>,
    /// The blocks whose addresses are taken, by a text that names each.
    pub blocks: FxHashMap<String, ObjectId>,
    /// Properties of an object that is not known, by its number.
    base: Func,
    size: Func,
    writable: Func,
    on_heap: Func,
    pub has_initializer: Func,
    /// The time at which it is freed by someone else.
    death: Func,
    /// The object that holds an address.
    owner: Func,
    /// Whether two objects are parts of one allocation, as those of `noalias` arguments may be.
    shares_storage: Func,
    /// The stack pointer, by the depth of calls and the number of `alloca`s so far.
    stack_pointer: Func,
    /// The objects that are larger than their size says, each under its condition.
    unbounded: Vec<(ObjectId, Term)>,
    described: FxHashSet<Term>,
    any_values: FxHashMap<u32, Term>,
    /// The object that holds `errno`.
    pub errno: Provenance,
    /// An arbitrary byte, which stands for all: its address, and its object if that is not local.
    pub probe: Location,
}

impl Objects {
    pub fn new(t: &Terms, functions: &[Definition<'_>]) -> Self {
        let address_width = shared_width(functions);
        let probe = |width| t.marked_var(width, PROBE);
        let object = t.concat_all(&[probe(SERIAL_BITS), Term::FALSE, probe(1)]);
        Self {
            address_width,
            null_is_valid: functions.iter().any(|it| it.function.attributes.has(Keyword::NullPointerIsValid)),
            known: Vec::new(),
            blocks: FxHashMap::default(),
            has_initializer: t.func(1),

            base: t.func(address_width),
            size: t.func(address_width - 1),
            writable: t.func(1),
            on_heap: t.func(1),
            death: t.func(CLOCK_BITS),
            owner: t.func(SERIAL_BITS),
            shares_storage: t.func(1),
            stack_pointer: t.func(address_width),
            unbounded: Vec::new(),
            described: FxHashSet::default(),
            any_values: FxHashMap::default(),
            errno: Provenance::unknown(t, t.var(SERIAL_BITS), Reach::default()),
            probe: Location { object, address: probe(address_width) },
        }
    }

    /// Number 0 is empty and lies at address 0.
    pub fn initial_facts(&self, t: &Terms) -> Vec<Term> {
        [self.base, self.size].map(|property| t.is_zero(t.apply(property, &[t.zero(OBJECT_BITS)]))).to_vec()
    }

    /// Contents of that width which, like the probe, stand for all.
    pub fn any_value(&mut self, t: &Terms, width: u32) -> Term {
        *self.any_values.entry(width).or_insert_with(|| t.marked_var(width, PROBE))
    }

    pub fn known(&self) -> &[Object] {
        &self.known
    }

    pub fn get(&self, id: ObjectId) -> &Object {
        &self.known[id.index()]
    }

    /// Adds the object that `describe` gives for its number.
    pub fn add(&mut self, t: &Terms, class: Class, describe: impl FnOnce(Term) -> Object) -> ObjectId {
        let id = ObjectId(self.known.len() as u32);
        self.known.push(describe(class.number(t, id.0 + 1)));
        id
    }

    pub fn move_to(&mut self, id: ObjectId, address: Term) {
        self.known[id.index()].address = address;
    }

    /// Gives an object another size for the executions that follow.
    pub fn resize(&mut self, id: ObjectId, size: Term) {
        self.known[id.index()].size = size;
    }

    /// Lets every offset lie in an object if `condition` holds: it is too large to exist, and is elided.
    pub fn lift_bounds(&mut self, id: ObjectId, condition: Term) {
        self.unbounded.extend((condition != Term::FALSE).then_some((id, condition)));
    }

    pub fn is_unbounded(&self, t: &Terms, of: Provenance) -> Term {
        t.any(self.unbounded.iter().map(|&(id, when)| t.and(when, t.eq(of.object, self.get(id).number))))
    }

    /// Whether two provenances lead into one allocation.
    pub fn share_storage(&self, t: &Terms, a: Provenance, b: Provenance) -> Term {
        let either = |test: fn(ObjectKind) -> bool| t.any([a, b].map(|of| self.is_kind(t, of, test)));
        let may = t.and(
            either(|kind| kind == ObjectKind::Exclusive),
            t.not(either(|kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap))),
        );
        let do_so = t.apply(self.shares_storage, &[t.umin(a.object, b.object), t.umax(a.object, b.object)]);
        t.all([
            t.is_nonzero(a.object),
            t.is_nonzero(b.object),
            t.or(t.eq(a.object, b.object), t.and(may, do_so)),
        ])
    }

    /// What `llvm.stacksave` gives in a frame, after so many `alloca`s.
    pub fn stack_pointer(&self, t: &Terms, frame: &Frame<'_>, allocas: usize, width: u32) -> Term {
        t.resize(
            t.apply(self.stack_pointer, &[frame.callers.len(), allocas].map(|it| t.int(32, it as u64))),
            width,
        )
    }

    /// Lets another object have the same address.
    pub fn allow_merging(&mut self, id: ObjectId) {
        self.known[id.index()].may_merge = true;
    }

    /// The provenance of a pointer to a known object.
    pub fn provenance(&self, t: &Terms, id: ObjectId) -> Provenance {
        Provenance::new(t, self.get(id).number, Reach::of(id))
    }

    /// The known objects that a provenance may name, each with the condition under which it does.
    pub fn candidates(&self, t: &Terms, provenance: Provenance) -> Vec<(ObjectId, Term)> {
        if !provenance.reach.has_known() {
            return Vec::new();
        }
        if let Some(number) = t.as_u64(provenance.object) {
            let serial = (number & ((1 << SERIAL_BITS) - 1)) as u32;
            return serial.checked_sub(1).map(|index| (ObjectId(index), Term::TRUE)).into_iter().collect();
        }
        let reached =
            (0..self.known.len() as u32).map(ObjectId).filter(|&id| provenance.reach.has(Reach::of(id)));
        reached
            .map(|id| (id, t.eq(provenance.object, self.get(id).number)))
            .filter(|&(_, is)| is != Term::FALSE)
            .collect()
    }

    /// A property of the object that a provenance names.
    fn property(
        &self,
        t: &Terms,
        of: Provenance,
        if_unknown: Term,
        if_known: impl Fn(ObjectId, &Object) -> Term,
    ) -> Term {
        self.candidates(t, of)
            .into_iter()
            .fold(if_unknown, |rest, (id, is)| t.ite(is, if_known(id, self.get(id)), rest))
    }

    /// `property` of an object that may be external, or else zero.
    fn external(&self, t: &Terms, of: Provenance, property: Func) -> Term {
        if of.reach.has(Reach::EXTERNAL) { t.apply(property, &[of.object]) } else { t.zero(property.width()) }
    }

    pub fn is_writable(&self, t: &Terms, of: Provenance) -> Term {
        self.property(t, of, self.external(t, of, self.writable), |_, object| match object.kind {
            ObjectKind::Constant | ObjectKind::Code => Term::FALSE,
            ObjectKind::Exclusive => t.apply(self.writable, &[object.number]),
            _ => Term::TRUE,
        })
    }

    pub fn is_on_heap(&self, t: &Terms, of: Provenance) -> Term {
        self.property(t, of, self.external(t, of, self.on_heap), |_, object| match object.kind {
            ObjectKind::Exclusive => t.apply(self.on_heap, &[object.number]),
            kind => t.bool(kind == ObjectKind::Heap),
        })
    }

    /// Whether the object is of one of the kinds for which `test` holds.
    pub fn is_kind(&self, t: &Terms, of: Provenance, test: impl Fn(ObjectKind) -> bool) -> Term {
        self.property(t, of, Term::FALSE, |_, object| t.bool(test(object.kind)))
    }

    /// The time at which an external object is freed by someone else: all ones for never.
    pub fn death(&self, t: &Terms, of: Provenance) -> Term {
        self.property(t, of, self.external(t, of, self.death), |_, _| t.ones(CLOCK_BITS))
    }

    pub fn extent(&self, t: &Terms, number: Term) -> Extent {
        if let Some(&Object { address, size, .. }) = self.known.iter().find(|known| known.number == number) {
            return Extent { address, size, death: t.ones(CLOCK_BITS) };
        }
        let [address, size, death] = [self.base, self.size, self.death].map(|of| t.apply(of, &[number]));
        Extent { address, size: t.zext(size, self.address_width), death }
    }

    /// The external object that holds an address.
    pub fn owner(&self, t: &Terms, address: Term) -> Provenance {
        Provenance::unknown(t, t.apply(self.owner, &[address]), Reach::default())
    }

    /// What ties a global to the properties that an unknown pointer to it would find.
    pub fn global_facts(&self, t: &Terms, id: ObjectId) -> [Term; 5] {
        let object = self.get(id);
        let of = |property| t.apply(property, &[object.number]);
        [
            t.eq(of(self.base), object.address),
            t.eq(t.zext(of(self.size), self.address_width), object.size),
            t.eq(of(self.writable), t.bool(object.kind == ObjectKind::Global)),
            t.not(of(self.on_heap)),
            t.eq(of(self.death), t.ones(CLOCK_BITS)),
        ]
    }

    /// An unknown address with that alignment.
    pub fn aligned(&self, t: &Terms, align: u64, bits: impl FnOnce(u32) -> Term) -> Term {
        match align.trailing_zeros().min(self.address_width - 1) {
            0 => bits(self.address_width),
            zeros => t.concat(bits(self.address_width - zeros), t.zero(zeros)),
        }
    }

    /// The most addresses that an elided object keeps to itself. There is then room for it whatever its size.
    pub fn elided_size(&self, t: &Terms) -> Term {
        let width = self.address_width;
        t.lshr(t.ones(width), t.int(width, ELIDED_SHARE.min(width / 2).into()))
    }

    /// That `size` bytes at `address` fit: they do not wrap, nor fill half of all addresses.
    pub fn fits(&self, t: &Terms, address: Term, size: Term) -> Term {
        let largest = t.constant(Bits::signed_max(self.address_width));
        t.and(t.not(t.uadd_overflows(address, size)), t.ule(size, largest))
    }
}

impl World<'_> {
    /// The address and size of the object that a provenance names.
    pub fn bounds(&mut self, t: &Terms, of: Provenance, may_be_at_zero: bool) -> (Term, Term) {
        let objects = &mut self.objects;
        let base = objects.external(t, of, objects.base);
        let size = t.zext(objects.external(t, of, objects.size), objects.address_width);
        if of.reach.has(Reach::EXTERNAL) && objects.described.insert(of.object) {
            let placed = t.any([t.bool(may_be_at_zero), t.is_zero(of.object), t.is_nonzero(base)]);
            self.facts
                .extend([objects.fits(t, base, size), placed].into_iter().filter(|&fact| fact != Term::TRUE));
        }
        let objects = &self.objects;
        (
            objects.property(t, of, base, |_, object| object.address),
            objects.property(t, of, size, |_, object| object.size),
        )
    }

    /// Whether the object that a provenance names is alive.
    pub fn is_alive(&self, t: &Terms, state: &State, of: Provenance) -> Term {
        let mut external = Term::FALSE;
        if of.reach.has(Reach::EXTERNAL) {
            let is_due = t.ult(state.clock, t.apply(self.objects.death, &[of.object]));
            external = t.and(is_due, t.not(state.has_freed(t, of.object)));
        }
        self.objects.property(t, of, external, |id, object| match state.locals.get(&id) {
            Some(local) => local.alive,
            None => t.bool(!object.kind.is_local()),
        })
    }
}

/// A time at which nothing has been freed.
pub fn clock(t: &Terms, time: u64) -> Term {
    t.int(CLOCK_BITS, time)
}
