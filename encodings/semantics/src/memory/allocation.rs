//! The birth and death of locals: `alloca`, lifetime markers and the heap.

use refines_ir::{AllocKind, BlockId, Instruction, Keyword, ModRef, Op};
use refines_term::Term;

use super::log::Data;
use super::provenance::Class;
use super::{AliasId, MemoryId, Object, ObjectId, ObjectKind, Place, Region};
use crate::approximation::Approximation;
use crate::call::CallSite;
use crate::config::Side;
use crate::control::Local;
use crate::encoder::Encoder;
use crate::encoding::{Error, Result};
use crate::trace::EffectKind;
use crate::value::{Lane, Value, scalar};

/// The most alignment that C may promise of any allocation.
const FUNDAMENTAL_ALIGN: u64 = 16;

/// What a function of the heap does, with the positions of its arguments.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allocator {
    /// The object that it frees, or moves.
    frees: Option<usize>,
    /// The factors of the size.
    size: Option<(usize, Option<usize>)>,
    align: Option<usize>,
    zeroes: bool,
    /// Whether it throws where others return null.
    throws: bool,
}

impl Allocator {
    /// The allocator that a call names, by `allockind` or as a function of the C or C++ library.
    pub fn of(site: &CallSite<'_>) -> Option<Self> {
        if site.has(Keyword::NoBuiltin) && !site.has(Keyword::Builtin) {
            return None;
        }
        let allocator = Self::declared(site)
            .or_else(|| Self::named(site.name()?.trim_start_matches('\u{1}'), site.args.len()))?;
        let parameter = |position: usize| site.call.ty.params.get(position);
        let sizes =
            allocator.size.into_iter().flat_map(|(size, count)| [Some(size), count]).chain([allocator.align]);
        let fits = sizes.flatten().all(|position| parameter(position).is_some_and(|ty| ty.is_int()))
            && allocator.frees.is_none_or(|position| parameter(position).is_some_and(|ty| ty.is_pointer()))
            && if allocator.size.is_some() {
                site.call.ty.result.is_pointer()
            } else {
                site.call.ty.result.is_void()
            };
        fits.then_some(allocator)
    }

    fn declared(site: &CallSite<'_>) -> Option<Self> {
        let kind = site.attributes().find_map(|attributes| attributes.alloc_kind())?;
        let marked = |keyword| (0..site.args.len()).find(|&position| site.argument_has(position, keyword));
        let mut allocator = Self {
            zeroes: kind.contains(AllocKind::ZEROED),
            align: marked(Keyword::AllocAlign),
            ..Self::default()
        };
        if kind.intersects(AllocKind::FREE | AllocKind::REALLOC) {
            allocator.frees = Some(marked(Keyword::AllocPtr)?);
        }
        if kind.intersects(AllocKind::ALLOC | AllocKind::REALLOC) {
            let (size, count) = site.attributes().find_map(|attributes| attributes.alloc_size())?;
            allocator.size = Some((size as usize, count.map(|count| count as usize)));
        }
        let contents_known =
            kind.intersects(AllocKind::ZEROED | AllocKind::UNINITIALIZED) || allocator.frees.is_some();
        contents_known.then_some(allocator)
    }

    /// One like `malloc`, whose size is the argument at that position.
    pub fn sized(position: usize) -> Self {
        Self { size: Some((position, None)), ..Self::default() }
    }

    fn named(name: &str, arguments: usize) -> Option<Self> {
        let sized = Self::sized;
        Some(match (name, arguments) {
            ("malloc", 1) => sized(0),
            ("calloc", 2) => Self { size: Some((0, Some(1))), zeroes: true, ..Self::default() },
            ("realloc", 2) => Self { frees: Some(0), ..sized(1) },
            ("aligned_alloc", 2) => Self { align: Some(0), ..sized(1) },
            ("_Znwm" | "_Znam" | "_Znwj" | "_Znaj" | "??2@YAPEAX_K@Z" | "??_U@YAPEAX_K@Z", 1) => {
                Self { throws: true, ..sized(0) }
            }
            ("_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t", 2) => sized(0),
            ("free" | "_ZdlPv" | "_ZdaPv" | "??3@YAXPEAX@Z" | "??_V@YAXPEAX@Z", 1)
            | ("_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj", 2) => {
                Self { frees: Some(0), ..Self::default() }
            }
            _ => return None,
        })
    }
}

impl<'m> Encoder<'_, 'm> {
    /// Adds an object at an address of the environment's choosing, which is valid if it `exists`.
    pub(crate) fn add_object(
        &mut self,
        class: Class,
        name: String,
        kind: ObjectKind,
        size: Term,
        align: u64,
        exists: Term,
    ) -> ObjectId {
        let (t, side, span) = (self.t, self.side, self.span);
        let objects = &mut self.world.objects;
        let address = objects.aligned(t, align, |width| t.var(width));
        // Even where null is valid, LLVM puts no global and no stack object there.
        let may_be_null = objects.null_is_valid && matches!(kind, ObjectKind::Heap | ObjectKind::Exclusive);
        let placed = t.or(t.is_nonzero(address), t.bool(may_be_null));
        let fact = t.implies(exists, t.and(placed, objects.fits(t, address, size)));
        let id = objects.add(t, class, |number| Object {
            name,
            kind,
            number,
            address,
            size,
            align,
            side,
            span,
            may_merge: false,
        });
        self.world.know(fact);
        id
    }

    /// Adds an object of the local class.
    pub(crate) fn add_local(
        &mut self,
        name: String,
        kind: ObjectKind,
        size: Term,
        align: u64,
        exists: Term,
    ) -> ObjectId {
        self.add_object(Class::Local, name, kind, size, align, exists)
    }

    /// Brings a local into the state, unknown to the environment.
    pub(crate) fn begin_local(&mut self, id: ObjectId, memory: MemoryId, alive: Term) {
        self.state.locals.insert(id, Local { memory, alive, escaped: Term::FALSE });
    }

    /// The name of an instruction's result, with its sigil.
    pub(crate) fn result_name(&self, instruction: &Instruction) -> String {
        format!("%{}", instruction.result.map_or("", |value| &self.frame.body.values[value].name))
    }

    /// The target's object that the source's instruction stands for, if one fits.
    fn partner(
        &mut self,
        instruction: &Instruction,
        kind: ObjectKind,
        size: Term,
        align: u64,
    ) -> Option<ObjectId> {
        let (t, active) = (self.t, self.active());
        let options = if self.side == Side::Source {
            self.world.objects.pairing.options(instruction.span)
        } else {
            Vec::new()
        };
        let partner = options.into_iter().find(|&id| {
            let theirs = self.world.objects.get(id);
            let differ = t.ne(theirs.size, size);
            theirs.kind == kind
                && instruction.ty.address_space() == Some(self.world.spaces.declared_in(id))
                && theirs.align >= align
                && differ != Term::TRUE
                && self.is_impossible(t.and(active, differ))
        })?;
        self.world.objects.pairing.take(partner);
        Some(partner)
    }

    /// Adds the object that an instruction allocates, where it has no partner.
    fn unpaired(
        &mut self,
        instruction: &Instruction,
        kind: ObjectKind,
        size: Term,
        align: u64,
        exists: Term,
    ) -> ObjectId {
        let id = self.add_local(
            self.result_name(instruction),
            kind,
            size,
            align,
            self.t.and(self.active(), exists),
        );
        match self.side {
            Side::Target => self.world.objects.pairing.offer(instruction.span, id),
            Side::Source => self.place_unpaired(id),
        }
        id
    }

    /// The address of a local that only the source has is the source's to choose. A proof holds for
    /// every legal one; where the program can tell them apart, a counterexample must too.
    fn place_unpaired(&mut self, id: ObjectId) {
        self.world.realism.note_unpaired(id);
        if self.frame.flow.reads_addresses {
            let (t, object) = (self.t, self.world.objects.get(id));
            let (address, zeros) =
                (object.address, object.align.trailing_zeros().min(t.width(object.address) - 1));
            let chosen = self.commit_source(t.extract(address, zeros, t.width(address) - zeros), false);
            let address = self.world.objects.aligned(t, 1 << zeros, |_| chosen);
            self.world.objects.move_to(id, address);
        }
    }

    /// `alloca`.
    pub(crate) fn alloca(&mut self, instruction: &'m Instruction, count: Lane) -> Result<Lane> {
        let Op::Alloca { allocated, align, inalloca, .. } = &instruction.op else {
            unreachable!("the instruction is an alloca")
        };
        if *inalloca {
            return self.unsupported("inalloca");
        }
        if self.is_in_cut_loop() {
            return Err(Error::Plan("the loop has an alloca"));
        }
        let t = self.t;
        let count = self.require_defined(count, "the count is poison", "the count is undef").bits;
        let each = self.scaled(allocated, self.layout().alloc_size(allocated));
        let size = self.product(count, self.amount(each));
        self.world.know(t.implies(self.active(), t.not(size.poison)));
        let partner = self.partner(instruction, ObjectKind::Stack, size.bits, *align);
        let id = partner
            .unwrap_or_else(|| self.unpaired(instruction, ObjectKind::Stack, size.bits, *align, Term::TRUE));
        let starts_later = instruction.result.is_some_and(|value| self.frame.flow.has_lifetime(value));
        let memory = self.world.log.uniform(if starts_later { self.dead_bytes() } else { Data::Undef });
        self.begin_local(id, memory, t.bool(!starts_later));
        self.frame.allocas.push(id);
        Ok(self.pointer_to(instruction.ty.address_space().unwrap_or(0), id))
    }

    /// A size from two unsigned factors, marked as poison where it does not fit.
    fn product(&self, a: Term, b: Term) -> Lane {
        let (t, width) = (self.t, self.world.objects.address_width);
        let [narrow_a, narrow_b] = [a, b].map(|factor| t.resize(factor, width));
        let cut = |wide: Term, narrow| t.ne(t.resize(narrow, t.width(wide)), wide);
        Lane::new(
            t.mul(narrow_a, narrow_b),
            t.any([cut(a, narrow_a), cut(b, narrow_b), t.umul_overflows(narrow_a, narrow_b)]),
        )
    }

    fn dead_bytes(&self) -> Data {
        Data::Fill(Lane::new(self.t.zero(8), Term::TRUE))
    }

    /// `llvm.lifetime.start` and `llvm.lifetime.end`, whose last argument is the object.
    pub(crate) fn lifetime_marker(&mut self, site: &CallSite<'m>) -> Result<()> {
        let starts = site.intrinsic() == Some("lifetime.start");
        let pointer = site.args.last().expect("the marker takes a pointer")[0];
        let provenance = pointer.provenance.expect("a pointer has a provenance");
        match self.local_candidates(provenance)[..] {
            [(id, Term::TRUE)] if self.world.objects.get(id).kind == ObjectKind::Stack => {
                self.set_lifetime(id, starts)
            }
            _ if provenance.reach == super::Reach::default() => {}
            _ => return self.unsupported("a lifetime marker on something other than an alloca"),
        }
        Ok(())
    }

    /// Starts or ends the lifetime of a stack object. It starts as undef, and reads as poison when dead.
    pub(crate) fn set_lifetime(&mut self, id: ObjectId, starts: bool) {
        let memory = self.world.log.uniform(if starts { Data::Undef } else { self.dead_bytes() });
        if let Some(local) = self.state.locals.get_mut(&id) {
            (local.memory, local.alive) = (memory, self.t.bool(starts));
        }
        self.note_havoc(Region::Local(id));
        *self.world.aliasing.lives.entry(id).or_default() += 1;
        self.trace(self.t.bool(!starts), EffectKind::Free(self.world.objects.get(id).number));
    }

    /// A call of an allocator. It is no event: an object that never escapes may vanish.
    pub(crate) fn heap_call(
        &mut self,
        site: &CallSite<'m>,
        allocator: Allocator,
        handler: Option<BlockId>,
    ) -> Result<Value> {
        let t = self.t;
        let [before, after] = [self.world.source, self.world.target]
            .map(|side| super::memory_of(side.function).at(refines_ir::Location::Inaccessible));
        self.undefined_when(
            t.bool(self.side == Side::Target && !after.contains(before)),
            "the function's memory attribute bars the allocator",
        );
        let old = allocator.frees.map(|position| self.check_freeable(site, position));
        let Some((size, count)) = allocator.size else {
            old.into_iter().for_each(|(place, is_object)| self.mark_freed(place.provenance, is_object));
            return Ok(Value::new());
        };
        let mut defined = |position: usize| {
            self.require_defined(site.args[position][0], "the size is poison", "the size is undef").bits
        };
        let (size, count) = (defined(size), count.map(&mut defined));
        let size = self.product(size, count.unwrap_or(self.amount(1)));
        let asked = allocator.align.and_then(|position| t.as_u64(site.args[position][0].bits));
        let promised = site.return_attributes().filter_map(|attributes| attributes.align());
        let align = promised.chain(asked).filter(|align| align.is_power_of_two()).max().unwrap_or(1);

        let partner = self.partner(site.instruction, ObjectKind::Heap, size.bits, align);
        let chosen = match (self.side, partner) {
            (Side::Target, _) => t.marked_var(1, crate::marks::TARGET_COMMITMENT),
            // Were the source free to fail, any use of an unchecked result would excuse everything.
            (Side::Source, Some(id)) => {
                t.and(self.world.realism.failure_of(id), self.commit_source(Term::TRUE, true))
            }
            (Side::Source, None) => Term::FALSE,
        };
        let fails = t.any([size.poison, t.bool(t.is_negative(size.bits) == Term::TRUE), chosen]);
        let id = partner.unwrap_or_else(|| {
            self.unpaired(site.instruction, ObjectKind::Heap, size.bits, align, t.not(fails))
        });
        if self.side == Side::Target {
            self.world.realism.note_failure(id, chosen);
        } else if !allocator.throws
            && site.return_attributes().any(|attributes| attributes.has(Keyword::NonNull))
        {
            self.approximate_when(fails, Approximation::NonNullAllocation);
        }
        if self.side == Side::Source && partner.is_none() {
            self.approximate_when(fails, Approximation::HugeAllocation);
            let kinds = self.world.objects.pairing.offered().map(|id| self.world.objects.get(id));
            let is_similar = kinds
                .into_iter()
                .any(|theirs| theirs.kind == ObjectKind::Heap && t.ne(theirs.size, size.bits) != Term::TRUE);
            self.approximate_when(t.bool(is_similar), Approximation::AllocationPairing);
        }
        if allocator.throws {
            let exception = self.allocation_failure(id)?;
            self.unwind_when(fails, exception, handler)?;
        }
        let memory = self.world.log.uniform(if allocator.zeroes {
            Data::Fill(Lane::defined(t.zero(8)))
        } else {
            Data::Undef
        });
        self.begin_local(id, memory, t.not(fails));
        let space = site.instruction.ty.address_space().unwrap_or(0);
        let pointer = self.pointer_to(space, id);
        if allocator.align.is_none() {
            let misaligned = self.is_misaligned(pointer, FUNDAMENTAL_ALIGN);
            self.approximate_when(t.and(t.not(fails), misaligned), Approximation::AllocationAlignment);
        }
        if let Some((from, is_object)) = old {
            let old_size = self.bounds(space, from.provenance).1;
            let to = self.place(space, pointer);
            self.copy(to, from, t.ite(is_object, t.umin(old_size, size.bits), self.amount(0)))?;
            self.mark_freed(from.provenance, t.and(is_object, t.or(t.not(fails), t.is_zero(size.bits))));
        }
        Ok(scalar(if allocator.throws { pointer } else { Lane::ite(t, fails, self.null(space), pointer) }))
    }

    /// Has the UB of freeing an argument. Gives its place, and whether it is not null.
    fn check_freeable(&mut self, site: &CallSite<'m>, position: usize) -> (Place, Term) {
        let (t, space) = (self.t, site.call.ty.params[position].address_space().unwrap_or(0));
        let pointer =
            self.require_defined(site.args[position][0], "the pointer is poison", "the pointer is undef");
        let (place, is_object) =
            (Place { aliasing: AliasId::NONE, ..self.place(space, pointer) }, t.is_nonzero(pointer.bits));
        self.when(is_object, |encoder| {
            let (base, objects) = (encoder.bounds(space, place.provenance).0, &encoder.world.objects);
            let allocated = t.and(objects.is_on_heap(t, place.provenance), t.eq(base, place.address));
            encoder.undefined_when(t.not(allocated), "the pointer did not come from an allocator");
            let alive = encoder.world.is_alive(t, &encoder.state, place.provenance);
            encoder.undefined_when(t.not(alive), "the object is dead");
            encoder.check_promises(place, ModRef::WRITE);
            encoder.check_may_free(place.provenance);
            let writes = site
                .attributes()
                .filter_map(|attributes| attributes.memory())
                .all(|memory| memory.anywhere().contains(ModRef::WRITE));
            encoder.undefined_when(t.bool(!writes), "the call frees, although it is to write nothing");
        });
        (place, is_object)
    }
}
