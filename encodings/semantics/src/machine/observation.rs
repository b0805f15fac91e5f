//! What rules tell a machine as they go.

use refines_ir::{BlockId, Constant, Flags, Function, Instruction};
use refines_term::{FloatFormat, Term};

use super::services::AllocatorCall;
use crate::model::{Approximation, Place, Region, ScanSummary};
use crate::value::{Lane, ObjectId, Provenance, Value};

/// Something that has just happened, or is about to, on the current path.
pub enum Observation<'a, 'm> {
    /// Execution enters a block.
    Block(BlockId),
    /// An instruction is about to be executed with these operands.
    Operands(&'m Instruction, &'a [Value]),
    /// A lane that may be undef is used where that is UB, for this reason.
    UndefIsUndefined(Lane, &'static str),
    /// A `switch` goes by `plain`, since it is UB for its `value` to have other bits.
    Switch { value: Lane, plain: Term, cases: &'m [(Constant, BlockId)], default: BlockId },
    /// `freeze` has made `result` of `lane`.
    Frozen { lane: Lane, result: Lane },
    /// A pointer into that address space is dereferenced, and leads to the place.
    Dereference { space: u32, pointer: Lane, place: Place },
    /// `inbounds` holds a pointer into that address space to the object.
    Bounded { space: u32, pointer: Lane, object: Provenance },
    /// It is UB or poison for the place not to have that alignment.
    Aligned(Place, u64),
    /// A plain `load` through the pointer has given the value.
    Loaded(Lane, &'a [Lane]),
    /// So many bytes at the place, which never change, are about to be loaded.
    InvariantLoad(Place, u64),
    /// The function's `memory` attribute bars a read at the place, if the condition holds.
    BarredRead(Place, Term),
    /// So many bytes at the place are written.
    Written(Place, Term),
    /// The environment learns of a local if the condition holds.
    Escaped(ObjectId, Term),
    /// The call frees the object if the condition holds.
    Freed(&'a AllocatorCall<'m>, Provenance, Term),
    /// So many bytes are copied to the place.
    Copied(Place, Term),
    /// A region may have changed anywhere.
    Clobbered(Region),
    /// The clock, by which the environment frees objects, has advanced to that time.
    Clock(Term),
    /// The program looks at the address of a pointer with that provenance.
    AddressUsed(Provenance),
    /// Two pointers into that address space are compared.
    PointersCompared(u32, Lane, Lane),
    /// A pointer into that address space becomes an integer.
    Exposed(u32, Lane),
    /// A `getelementptr` without `inbounds` has made `pointer`, into that address space, from the bits `base`.
    UncheckedOffset { space: u32, base: Term, pointer: Lane },
    /// A pointer to `object` has been cast out of the address space `from`.
    SpaceCast { from: u32, pointer: Lane, object: Provenance, keeps_object: Term },
    /// A cast between parts of the default address space maps the address of a pointer with provenance `of`.
    CastByAddress { of: Provenance, is_null: Term, leaves_space: Term },
    /// It is unknown whether the address space of a cast's result reaches the object. This holds if it does.
    UnknownReach(Term),
    /// A flat pointer is loaded from memory that only a GPU's host writes, whose pointers point into `space`.
    HostPointerLoaded { pointer: Lane, space: u32 },
    /// The hardware keeps an intrinsic's result in the `range` that is declared for it, if the condition holds.
    DeclaredRange(&'m Function, Term),
    /// A volatile access is made in that address space.
    VolatileAccess(u32),
    /// The library function of that name is called.
    LibraryCalled { name: &'m str, has_prototype: bool },
    /// No rule covers the call of that library function, so it is approximated by an unknown call.
    OpaqueLibraryCall(&'m str, &'a Approximation),
    /// A library function is given a count or a character that is poison or undef, if the condition holds.
    UndefinedCount(Term),
    /// A library function has scanned memory that is not constant.
    Scanned(ScanSummary),
    /// An allocator is called, which reads and writes inaccessible memory.
    AllocatorCall,
    /// Two numbers of that format are compared, under those flags.
    FloatsCompared(Flags, FloatFormat, [Lane; 2]),
    /// A number passes through `llvm.arithmetic.fence`.
    ArithmeticFence(FloatFormat, Lane),
    /// A function such as `sin` has given the unknown `result` for constants. An accurate library gives `value`.
    ElementaryOfConstants { format: FloatFormat, result: Term, value: f64 },
    /// When that holds, a rule of the configured release allows more results than other releases do, or fewer.
    ReleaseChoice { when: Term, rule: &'static str, allows_more: bool },
}
