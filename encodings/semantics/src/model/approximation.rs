//! Where an encoding is not exact, and which verdict it can give all the same.

use refines_ir::Flags;

/// The verdict that an approximation leaves sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The encoding asks for more than refinement does. A counterexample that rests on it shows nothing.
    MayProve,
    /// The encoding leaves out runs or obligations. That its obligations hold shows nothing.
    MayRefute,
}

/// A way in which an encoding is not exact. Each variant's doc comment is its text in a report.
#[derive(Clone, Debug, PartialEq, Eq, displaydoc::Display)]
pub enum Approximation {
    // May refute: settings that leave runs out.
    /// undef or poison inputs are left out of the search
    NarrowedInputs,
    /// unknown pointers are taken to name different objects
    PointersKeptApart,
    /// some arguments have fixed values
    FixedArguments,
    /// only runs that never end are sought
    SpinSearch,

    // May refute: what the encoding does not check.
    /// the target {0}, which is not checked
    UncheckedPromise(&'static str),
    /// the target {0}, which is not checked
    UncheckedChange(String),
    /// the target adds noundef to %{0}, which narrows what callers may pass
    AddedNoUndef(String),
    /// a choice of the source may depend on whether a call unwinds
    ChoiceDependsOnUnwinding,
    /// a choice of the source would depend on a later loop
    ChoiceDependsOnLoop,

    // May prove: limits on the size of the encoding.
    /// a value has too many uses of undef to follow
    TooManyUndefUses,
    /// a stored value has too many uses of undef to follow
    TooManyStoredUndefUses,
    /// a byte has been through too many copies to follow
    TooManyCopies,

    // May prove: attributes and control flow.
    /// the attribute "{0}" is not modelled
    UnmodelledAttribute(&'static str),
    /// !{0} may have moved to another instruction
    MovedMetadata(String),
    /// !fpmath may allow the difference
    InexactOperation,
    /// LLVM gives a library function attributes by its name alone
    LibraryAttributes,
    /// bytes that the target calls dead are taken as poison, written or not
    DeadBytes,
    /// it jumps to a block whose address is not seen to be taken
    UntakenBlockAddress,
    /// a handler of a catchswitch may be one that no exception needs
    NeedlessHandler,
    /// a call that returns twice is taken to change, and later calls to see, every local
    SecondReturn,

    // May prove: calls.
    /// the body of @{0} is not used
    UnusedBody(String),
    /// @{0} is called with another type than it has
    CalleeTypeMismatch(String),
    /// the allocator @{0} is known only by its effects
    UnknownAllocator(String),
    /// @{0} is speculatable, and may write
    SpeculatableWriter(String),
    /// noalias on the arguments of @{0} is not used
    InlinedNoAlias(String),
    /// the attributes of an indirect callee are not used
    IndirectCalleeAttributes,
    /// the source's call has attributes that the target's has not
    DroppedCallAttributes,
    /// a callee is given another place instead of a local
    ReplacedLocalArgument,
    /// a callee writes to the destination of a copy instead of a temporary, and may be able to tell
    CallSlot,
    /// the target changes {0}
    ChangedCallDetail(String),
    /// what @{0} does may keep the attributes that the target gives its call
    AttributesOfKnownCallee(String),
    /// @{0} is a vector variant of a function that the source calls
    VectorVariant(String),
    /// the function's memory attribute may bar what its callee does
    MemoryAttributeOfCaller,
    /// the function's memory attribute may bar an access outside any object
    AccessOutsideObjects,
    /// a call's own memory attribute may bar what its operand bundle reads
    BundleUnderMemoryAttribute,
    /// a tail call may not use the stack slot that it is given
    TailCallWithStack,
    /// a callee that frees an object after realloc has moved it may be undefined
    FreedAfterRealloc,
    /// the function's memory attribute may allow a speculated load, which no one observes
    SpeculatedUnderMemoryAttribute,
    /// norecurse may follow from the function's callers
    NoRecurse,
    /// mustprogress may follow from the function's callers
    MustProgress,
    /// an object that a callee of a nofree function frees may be older than the call
    FreedUnderNoFree,
    /// a call may write through another pointer to the same effect
    WriteThroughOtherPointer,
    /// calls that only read may see the same memory
    MergedReadingCalls,
    /// calls that write without reading may merge
    MergedWritingCalls,
    /// a null result has no object
    NullResult,
    /// what llvm.{0} writes is not known
    IntrinsicWrites(String),
    /// llvm.{0} is known only by its effects
    IntrinsicEffects(String),
    /// the exact result of {0} is up to the processor or the back end
    IntrinsicResult(String),
    /// a guard may fail although its condition holds
    Guard,

    // May prove: volatile and atomic accesses.
    /// a volatile copy of a local may be split or moved
    VolatileCopyOfLocal,
    /// this target lets a volatile access move to another address space
    VolatileAddressSpace,
    /// a volatile access outside the object that its pointer is based on may be undefined
    VolatileOutOfBounds,
    /// an atomic load of a constant finds its initialiser
    AtomicLoadOfConstant,
    /// a volatile or atomic access to a private local may find what was stored there
    OrderedAccessToLocal,
    /// a volatile or atomic load may find what memory holds
    OrderedLoad,
    /// an access may move below an acquire or above a release
    OneWayOrdering,
    /// the target may make an unordered atomic access plain, or split it
    LostAtomicity,
    /// atomic operations are compared one by one
    AtomicsOneByOne,

    // May prove: objects and aliasing.
    /// the source may place a local so that its access is misaligned
    MisalignedLocal,
    /// the source may put a local elsewhere than the target does
    LocalPlacement,
    /// the locals of the two sides may be paired in another way
    LocalPairing,
    /// a local of the target has no counterpart in the source
    UnpairedLocal,
    /// the allocations of the two sides may be paired in another way
    AllocationPairing,
    /// LLVM takes an allocation that is nonnull not to fail
    NonNullAllocation,
    /// an allocation that is too large to succeed may still be elided
    HugeAllocation,
    /// the environment may not be able to rebuild a pointer that only the source exposes
    LostExposure,
    /// C aligns an allocation more than the IR says
    AllocationAlignment,
    /// unnamed constants may have been numbered anew
    RenumberedConstants,
    /// an unknown pointer may name a constant global
    UnknownConstantGlobal,
    /// a pointer that is rebuilt from an integer reaches another object than it came from
    RebuiltPointerStrays,
    /// LLVM takes the pointer of a masked access to be aligned whatever the mask
    MaskedAccessAlignment,
    /// only the upper bounds of an explicit vector length are known
    ShortVectorLength,
    /// invariant memory is known not to change only where it is read
    InvariantMemory,
    /// an access that only the target makes may break noalias or TBAA
    AddedAccess,
    /// the aliasing metadata of a call may rule this run out
    CallAliasing,
    /// an access may have kept its metadata as it moved from a local copy to the original
    AccessOfOriginal,
    /// the target may know that memory does not change
    AddedInvariance,
    /// the target has an access with !invariant.group that the source is not seen to have
    AddedInvariantGroup,
    /// the target gives out a pointer of another invariant group
    ChangedInvariantGroup,
    /// the target's loop is parallel, and is not seen to be one of the source's
    ParallelLoop,
    /// forced vectorisation may reorder floating-point operations
    ForcedVectorization,
    /// the rest of the module may make up for the change to @{0}
    ChangedGlobal(String),
    /// LLVM takes @{0} for the library's function, whatever its body
    DefinedLibraryFunction(String),
    /// the target adds noalias to a function with loops
    AddedNoAliasWithLoops,
    /// the target restricts an argument, and what becomes of its copies is not followed
    CopiesOfRestrictedArgument,

    // May prove: address spaces.
    /// an object at address 0 may be cast to the default space
    CastOfObjectAtZero,
    /// a pointer that is cast between address spaces may lie outside its object or its space
    CastOutOfBounds,
    /// the target decides what a cast between address spaces does to the bits
    CastBits,
    /// the target decides which address spaces have casts between them
    CastableSpaces,
    /// the target decides which objects an address space reaches
    ReachOfSpace,
    /// the target decides how a non-integral pointer converts
    NonIntegralPointer,
    /// a pointer that lies in no object is tested for its space
    SpaceOfStrayPointer,
    /// the bounds on the size of a launch are not modelled
    LaunchBounds,
    /// what llvm.{0} points to is not modelled
    IntrinsicPointee(String),
    /// !amdgpu.noclobber rests on what calls and barriers leave alone
    NoClobber,

    // May prove: floating point.
    /// {0} may allow the difference
    FastMathFlag(Flags),
    /// the target adds {0} to an operation
    AddedFastMathFlag(Flags),
    /// the choice of a NaN or of a zero's sign depends on undef
    FloatChoiceOfUndef,
    /// a result is rounded in a direction other than to nearest
    DirectedRounding,
    /// the exact value of {0} is not known
    ElementaryFunction(&'static str),
    /// nnan or ninf on a select may cover the arm that is not chosen
    SelectFlags,
    /// an x86_fp80 has an encoding that is not canonical
    NonCanonicalFp80,

    // May prove: the C library.
    /// the library function @{0} is not modelled
    UnmodelledLibraryFunction(String),
    /// the source may call @{0} through a pointer
    IndirectLibraryCall(String),
    /// {0} of undef bytes is taken to be poison
    ComparedUndefBytes(String),
    /// the target gives a library function a number that is poison or undef
    UndefinedCount,
    /// a library call that is not modelled may write the same text
    UnmodelledOutput,
    /// a library function reads further than is followed
    LongLibraryRead,

    // May prove: Objective-C reference counting.
    /// a pointer without an object has no count
    ArcPointerWithoutObject,
    /// the caller may not need the result to be in the pool
    ArcResultInPool,
    /// objc_storeStrong may accept a misaligned pointer
    ArcMisalignedStore,
    /// @{0} is known only as a call
    ArcUnmodelledCall(String),
    /// the counted pointer names a global or a local, which cannot die
    ArcStaticObject,
    /// two pointers that ARC counts apart name one object
    ArcAliasedPointers,
    /// a reference that the source would release later may keep the object alive
    ArcLaterRelease,
    /// the precise release is not the function's last
    ArcNestedRelease,
    /// a pointer that only the target retains may be an object all the same
    ArcAddedCount,
}

impl Approximation {
    /// The verdict that an encoding with this approximation can still give.
    pub fn direction(&self) -> Direction {
        match self {
            Self::NarrowedInputs
            | Self::PointersKeptApart
            | Self::FixedArguments
            | Self::SpinSearch
            | Self::UncheckedPromise(_)
            | Self::UncheckedChange(_)
            | Self::AddedNoUndef(_)
            | Self::ChoiceDependsOnUnwinding
            | Self::ChoiceDependsOnLoop => Direction::MayRefute,
            _ => Direction::MayProve,
        }
    }

    /// Whether [`Options::is_thorough`](super::Options::is_thorough) may avoid it.
    pub fn is_avoided_by_thoroughness(&self) -> bool {
        match self {
            Self::TooManyUndefUses | Self::TooManyStoredUndefUses | Self::TooManyCopies => true,
            Self::OneWayOrdering | Self::CallAliasing | Self::LongLibraryRead => true,
            Self::UnmodelledLibraryFunction(name) => {
                ["strtol", "strtoll", "strtoul", "strtoull"].contains(&name.as_str())
            }
            _ => false,
        }
    }
}
