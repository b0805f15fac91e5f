//! What a proof may rest on beyond LangRef's exact rules.

/// A reading of the IR that a proof lists. Each variant's doc comment is its text in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, displaydoc::Display)]
pub enum Assumption {
    // The caller's settings.
    /// no input is undef
    NoUndefInputs,
    /// no input is poison
    NoPoisonInputs,
    /// the pass is told that it may remove loops that never end
    LoopsEnd,

    // Liberties.
    /// bytes may be copied as integers, and a store of undef may be dropped
    BytesAsIntegers,
    /// a pointer that equals null may be replaced by null
    NullPointer,
    /// storing the integer that memory already holds keeps its provenance
    RewrittenByte,
    /// a switch on partly undef bytes is not UB if its case is certain
    SettledSwitch,
    /// the base of pow and the operand of log may be taken to be positive
    PositiveOperand,

    // Memory and calls.
    /// a pointer made by inttoptr may be replaced by another with its address
    RebuiltPointer,
    /// inbounds keeps a pointer made by inttoptr within one object
    RebuiltPointerInOneObject,
    /// a speculated load that breaks noalias, TBAA or invariance gives poison rather than UB
    SpeculatedLoad,
    /// no other thread races with an unordered atomic access
    NoUnorderedRace,
    /// no other thread races with a store that only the target makes
    NoRaceWithAddedStore,
    /// which threads reach a convergent call together is not checked
    Convergence,
    /// a local that changes after a call of setjmp is indeterminate when that returns again
    IndeterminateLocals,
    /// the processor and features that only the target names come from the command line
    ProcessorFromCommandLine,

    /// the upper half that an SSE4a instruction leaves undefined is poison
    UnspecifiedLanes,
    /// vscale is no more than the target's architecture allows
    ArchitecturalVscale,

    // Address spaces.
    /// two casts between address spaces in a row do what one does
    CastsCompose,
    /// a cast between address spaces keeps a pointer's alignment
    CastKeepsAlignment,
    /// a flat pointer in constant memory points to global memory
    FlatPointerIsGlobal,
    /// a pointer that is tested for its space lies in the space of an object that it names
    TestedPointerInObject,

    // Floating point.
    /// reassoc allows any rewriting that holds for real numbers
    Reassoc,
    /// arcp allows a division to be a multiplication by the reciprocal
    Arcp,
    /// contract allows a multiplication and an addition to be fused
    Contract,
    /// afn allows any formula that gives the same function of real numbers
    Afn,
    /// a mathematical function of constants has the value that an accurate libm gives it
    AccurateLibm,
    /// a constrained operation that ignores exceptions need not quiet a NaN
    NanNotQuieted,
    /// floating-point exceptions are not observed
    NoFloatExceptions,

    // The C library.
    /// a library function that writes needs a count that is neither poison nor undef
    DefinedCount,
    /// memcmp ignores poison and undef after the first difference
    MemcmpStopsEarly,
    /// a call with afn or reassoc may leave anything in errno
    FastMathErrno,
    /// pow with a constant exponent need not report a range error
    PowRangeError,
    /// the one byte that fwrite is given is neither poison nor undef
    DefinedFwriteByte,

    // Objective-C reference counting.
    /// ARC: retain and release only count, and the effects of dealloc may move
    ArcDeallocation,
    /// ARC: other code is balanced, and a callee keeps its own arguments alive
    ArcBalancedCallees,
    /// ARC: pointers that do not derive from one another do not keep each other's object alive
    ArcIndependentPointers,
    /// ARC: without a precise release, an object need only live until its last use
    ArcImpreciseLifetime,
    /// ARC: a caller does not rely on finding a returned object in the autorelease pool
    ArcResultNotInPool,
    /// ARC: counts do not matter after a call with !clang.arc.no_objc_arc_exceptions unwinds
    ArcNoExceptions,
}

impl Assumption {
    /// Whether it is a liberty: a rewrite that LangRef forbids, and that LLVM makes all the same. Any other
    /// assumption is a setting, or a reading of something for which LangRef gives no exact rule.
    pub fn is_liberty(self) -> bool {
        matches!(
            self,
            Self::BytesAsIntegers
                | Self::NullPointer
                | Self::RewrittenByte
                | Self::SettledSwitch
                | Self::PositiveOperand
        )
    }
}
