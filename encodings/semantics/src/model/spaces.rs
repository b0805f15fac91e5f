//! What a world knows of its address spaces. The rules are in `memory::spaces`.

use refines_ir::{CastOp, Op};
use refines_term::{Func, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Definition;
use super::targets::{Mapping, Space, Target};
use crate::value::{Lane, ObjectId};

/// The address spaces of one world.
#[derive(Default)]
pub struct Spaces<'m> {
    pub target: Option<&'static Target>,
    /// Whether the modules name a space other than the default one.
    pub are_several: bool,
    pub has_cast_instructions: bool,
    constants: FxHashMap<SpaceUnknown<'m>, Term>,
    functions: FxHashMap<SpaceUnknown<'m>, Func>,
    /// The space in which each known object is declared, unless it is the default one, and its
    /// address there.
    pub declared: FxHashMap<ObjectId, (u32, Term)>,
    /// The `byval` arguments of a kernel, which are not on the stack.
    pub parameters: FxHashSet<ObjectId>,
    /// Objects, by number, that a space is known to reach.
    pub residents: FxHashMap<Term, u32>,
    /// The objects, by number, of which it has been stated how they lie in a space.
    pub fitted: FxHashSet<(Term, u32)>,
    /// The objects, by number, of which it has been stated which homes they may have.
    pub with_home: FxHashSet<Term>,
    /// The high bits of the apertures that have been met, and the memory that must avoid them.
    pub apertures: Vec<(u32, Term)>,
    pub home_ranges: Vec<HomeRange>,
    /// For the result of a cast of unknown effect, its operand. Each comes with its space.
    pub operands: FxHashMap<(u32, Lane), (u32, Lane)>,
    /// Whether a cast has been encoded, be it an instruction or a constant.
    pub has_casts: bool,
    /// The shared address of each pointer that comes from outside, by its bits.
    pub origins: FxHashMap<Term, Term>,
}

impl<'m> Spaces<'m> {
    /// The spaces of the modules of those functions, with the layout of the first.
    pub fn new(functions: &[Definition<'_>]) -> Self {
        let module = functions[0].module;
        let (layout, width) = (module.layout(), shared_width(functions));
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
        let are_several = used(functions).any(|space| space != 0);
        let named = module
            .triple()
            .filter(|_| functions.iter().all(|it| it.module.triple() == module.triple()))
            .and_then(Target::named);
        Self {
            target: named.filter(|named| {
                let is_used = |space: &&Space| {
                    space.mapping == Mapping::Aperture || used(functions).any(|n| n == space.number)
                };
                named.spaces.iter().filter(is_used).all(is_as_described)
            }),
            are_several,
            has_cast_instructions: are_several && functions.iter().copied().any(has_cast_instruction),
            ..Self::default()
        }
    }

    /// What the target says of a space.
    pub fn listed(&self, space: u32) -> Option<&'static Space> {
        self.target?.space(space)
    }

    /// The homes of the objects that a space reaches, if the target says.
    pub fn reach(&self, space: u32) -> Option<&'static [u32]> {
        let unmapped = self.target?.unmapped.iter().find(|&&(number, _)| number == space);
        self.listed(space).map(|it| it.reaches).or(unmapped.map(|&(_, homes)| homes))
    }

    /// The space in which a known object is declared.
    pub fn declared_in(&self, id: ObjectId) -> u32 {
        self.declared.get(&id).map_or(0, |&(space, _)| space)
    }

    /// The variable for an unknown.
    pub fn constant(&mut self, t: &Terms, which: SpaceUnknown<'m>, width: u32) -> Term {
        *self.constants.entry(which).or_insert_with(|| t.var(width))
    }

    /// The uninterpreted function for an unknown, applied to the arguments.
    pub fn apply(&mut self, t: &Terms, which: SpaceUnknown<'m>, width: u32, arguments: &[Term]) -> Term {
        t.apply(*self.functions.entry(which).or_insert_with(|| t.func(width)), arguments)
    }
}

/// The width of a shared address: that of the widest space in use.
pub fn shared_width(functions: &[Definition<'_>]) -> u32 {
    used(functions).map(|space| functions[0].module.layout().index_bits(space)).fold(0, u32::max)
}

fn has_cast_instruction(definition: Definition<'_>) -> bool {
    let mut instructions = definition.function.body.iter().flat_map(|body| body.instructions());
    instructions.any(|instruction| matches!(instruction.op, Op::Cast { op: CastOp::AddrSpaceCast, .. }))
}

fn used(functions: &[Definition<'_>]) -> impl Iterator<Item = u32> {
    functions.iter().flat_map(|it| it.module.address_spaces())
}

/// Something that the target or the environment decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpaceUnknown<'m> {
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

/// Memory that lies in no aperture but that of its home.
#[derive(Clone, Copy)]
pub struct HomeRange {
    pub home: Term,
    pub first: Term,
    pub last: Term,
}

impl HomeRange {
    /// Whether it lies outside the aperture with those high bits, or has that space as its home.
    pub fn avoids(self, t: &Terms, (space, aperture): (u32, Term)) -> Term {
        let width = t.width(aperture);
        let high = |address| t.extract(address, t.width(address) - width, width);
        let is_home = t.eq(self.home, t.int(t.width(self.home), space.into()));
        t.any([is_home, t.ult(aperture, high(self.first)), t.ult(high(self.last), aperture)])
    }
}
