//! Address spaces.
//!
//! A byte has one *shared address*, by which memory is keyed whichever space it is reached through.
//! In the default space that is the pointer's own address, so code that uses no other space meets
//! nothing of this module. Every object has a *home*, the space that it was allocated in.

mod address;
mod cast;
mod home;
mod integers;
mod intrinsics;
mod targets;

use refines_ir::{CastOp, Keyword, Module, Op};
use refines_term::{Func, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use targets::ATOMIC_METADATA;
use targets::{Mapping, Space, Target};

use super::{ObjectId, Provenance};
use crate::config::Definition;
use crate::encoder::Encoder;
use crate::value::Lane;

/// Something that the target or the environment decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Unknown<'m> {
    /// The high bits of the shared address of a space's address 0.
    Origin(u32),
    /// The address of an object in a separate space.
    Start(u32),
    /// The object that holds an address of a separate space.
    Owner(u32),
    Home,
    /// Whether a space reaches an object, where the target does not say.
    Reaches(u32),
    /// Whether there are casts between two spaces, the lower first.
    Castable(u32, u32),
    /// The bits that a cast gives where the object does not settle them.
    Cast(u32, u32),
    /// What the bits of a non-integral pointer look like as an integer, and the reverse.
    AsInteger(u32),
    AsPointer(u32),
    /// The result of an intrinsic, and the object that it points to.
    Result(&'m str),
    Pointee(&'m str),
}

/// The address spaces of one pair.
#[derive(Default)]
pub(crate) struct Spaces<'m> {
    target: Option<&'static Target>,
    /// Whether the modules name a space other than the default one.
    pub are_several: bool,
    has_cast_instructions: bool,
    constants: FxHashMap<Unknown<'m>, Term>,
    functions: FxHashMap<Unknown<'m>, Func>,
    /// The space in which each known object is declared, unless it is the default one, and its
    /// address there.
    declared: FxHashMap<ObjectId, (u32, Term)>,
    /// The `byval` arguments of a kernel, which are not on the stack.
    parameters: FxHashSet<ObjectId>,
    /// Objects, by number, that a space is known to reach.
    residents: FxHashMap<Term, u32>,
    /// The objects, by number, of which it has been stated how they lie in a space.
    fitted: FxHashSet<(Term, u32)>,
    housed: FxHashSet<Term>,
    /// The high bits of the apertures that have been met, and the memory that must avoid them.
    apertures: Vec<(u32, Term)>,
    extents: Vec<address::Extent>,
    /// For the result of a cast of unknown effect, its operand. Each comes with its space.
    operands: FxHashMap<(u32, Lane), (u32, Lane)>,
    /// Whether a cast has been encoded, be it an instruction or a constant.
    pub has_casts: bool,
    /// The shared address of each pointer that comes from outside, by its bits.
    pub origins: FxHashMap<Term, Term>,
    /// What the source has converted to an integer, by its map and its address there. `None` if
    /// the target makes a pointer from that integer too.
    converted: FxHashMap<(Option<u32>, Term), Option<Provenance>>,
}

impl<'m> Spaces<'m> {
    pub fn new(before: Definition<'_>, after: Definition<'_>) -> Self {
        let (source, target) = (before.module, after.module);
        let (layout, width) = (source.layout(), shared_width(source, target));
        let is_as_described = |space: &Space| {
            let pointer = layout.pointer(space.number);
            !layout.is_non_integral(space.number)
                && pointer.bits == pointer.index_bits
                && match space.mapping {
                    Mapping::SameBits => pointer.bits == width,
                    Mapping::Aperture => pointer.bits * 2 == width,
                    Mapping::Window | Mapping::Separate => true,
                }
        };
        let are_several = used(source, target).any(|space| space != 0);
        let named = source.triple().filter(|_| source.triple() == target.triple()).and_then(Target::named);
        Self {
            target: named.filter(|named| {
                let is_used = |space: &&Space| {
                    space.mapping == Mapping::Aperture || used(source, target).any(|n| n == space.number)
                };
                named.spaces.iter().filter(is_used).all(is_as_described)
            }),
            are_several,
            has_cast_instructions: are_several && [before, after].into_iter().any(has_cast_instruction),
            ..Self::default()
        }
    }

    /// What the target says of a space.
    fn listed(&self, space: u32) -> Option<&'static Space> {
        self.target?.space(space)
    }

    /// The space in which a known object is declared.
    pub fn declared_in(&self, id: ObjectId) -> u32 {
        self.declared.get(&id).map_or(0, |&(space, _)| space)
    }

    fn constant(&mut self, t: &Terms, which: Unknown<'m>, width: u32) -> Term {
        *self.constants.entry(which).or_insert_with(|| t.var(width))
    }

    fn apply(&mut self, t: &Terms, which: Unknown<'m>, width: u32, arguments: &[Term]) -> Term {
        t.apply(*self.functions.entry(which).or_insert_with(|| t.func(width)), arguments)
    }
}

/// The width of a shared address: that of the widest space in use.
pub(super) fn shared_width(source: &Module, target: &Module) -> u32 {
    used(source, target).map(|space| source.layout().index_bits(space)).fold(0, u32::max)
}

fn has_cast_instruction(definition: Definition<'_>) -> bool {
    let mut instructions = definition.function.body.iter().flat_map(|body| body.instructions());
    instructions.any(|instruction| matches!(instruction.op, Op::Cast { op: CastOp::AddrSpaceCast, .. }))
}

fn used<'a>(source: &'a Module, target: &'a Module) -> impl Iterator<Item = u32> + 'a {
    [source, target].into_iter().flat_map(Module::address_spaces)
}

impl Encoder<'_, '_> {
    /// Whether the target's volatile access in `space` may be one that the source makes in the flat space.
    pub(crate) fn may_be_moved_volatile(&self, space: u32) -> bool {
        let target = self.world.spaces.target.filter(|target| target.takes_volatile.contains(&space));
        let (Some(target), Some(body)) = (target, &self.world.source.function.body) else { return false };
        self.side == crate::Side::Target
            && body.instructions().any(|instruction| match &instruction.op {
                Op::Load { pointer, access } | Op::Store { pointer, access, .. } => {
                    access.volatile && body.type_of(pointer).address_space() == Some(target.flat)
                }
                _ => false,
            })
    }

    /// Whether an object may lie at address 0 of a space.
    pub(crate) fn null_is_valid(&self, space: u32) -> bool {
        space != 0 || self.function_attributes().has(Keyword::NullPointerIsValid)
    }

    /// The constant `null`, whose bits are zero in every space.
    pub(crate) fn null(&self, space: u32) -> Lane {
        let provenance =
            if self.null_is_valid(space) { Provenance::wildcard(self.t) } else { Provenance::none(self.t) };
        Lane::pointer(self.t.zero(self.layout().pointer_bits(space)), provenance)
    }

    /// Whether the bits are the target's null pointer, which need not be the constant `null`.
    fn is_target_null(&self, space: u32, bits: Term) -> Term {
        let is_all_ones =
            self.mapping(space) == Mapping::Aperture || self.layout().pointer(space).null_is_all_ones;
        self.t.is_zero(if is_all_ones { self.t.not(bits) } else { bits })
    }

    fn mapping(&self, space: u32) -> Mapping {
        match self.world.spaces.listed(space) {
            Some(listed) => listed.mapping,
            None if space == 0 && self.layout().index_bits(0) == self.world.objects.address_width => {
                Mapping::SameBits
            }
            None => Mapping::Separate,
        }
    }
}
