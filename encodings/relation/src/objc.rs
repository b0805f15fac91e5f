//! The functions of the Objective-C runtime that ARC calls, and what each one does.

use refines_ir::{Call, Function, Module};

/// The tag of the bundle that names a function to call on the result.
pub const ATTACHED_CALL: &str = "clang.arc.attachedcall";

/// One change to the references that a function holds to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Retain,
    /// A precise release: the object must stay alive until it.
    Release,
    /// A release marked `!clang.imprecise_release`, which may move up to the last use.
    ImpreciseRelease,
    /// Moves a reference to the pool.
    Autorelease,
    /// Moves a reference to the pool, from which `Accept` may take it back before the next event.
    Offer,
    /// Takes an offered reference, or else retains.
    Accept,
}

/// What a function of the runtime does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Makes those changes to its argument, and returns it if it returns anything.
    Counts(&'static [Change]),
    /// Retains its second argument, stores it through the first, and releases what was there.
    StoreStrong,
    PoolPush,
    PoolPop,
    /// Returns its argument.
    Cast,
    /// Its arguments must be alive.
    UseMarker,
    Nothing,
    /// An ordinary event, whose first so many arguments are the places of weak references.
    Weak(usize),
    /// An ordinary event, unless its argument is null.
    CopyBlock,
    /// An ordinary event.
    Lock,
}

/// Each function by its name after `llvm.objc.`. The plain one has `objc_`, and `_` for each dot.
const FUNCTIONS: &[(&str, Role)] = {
    use Change::{Accept, Autorelease, ImpreciseRelease, Offer, Release, Retain};
    &[
        ("retain", Role::Counts(&[Retain])),
        ("release", Role::Counts(&[Release])),
        ("autorelease", Role::Counts(&[Autorelease])),
        ("autoreleaseReturnValue", Role::Counts(&[Offer])),
        ("retainAutoreleasedReturnValue", Role::Counts(&[Accept])),
        ("claimAutoreleasedReturnValue", Role::Counts(&[Accept])),
        ("unsafeClaimAutoreleasedReturnValue", Role::Counts(&[Accept, ImpreciseRelease])),
        ("retainAutorelease", Role::Counts(&[Retain, Autorelease])),
        ("retain.autorelease", Role::Counts(&[Retain, Autorelease])),
        ("retainAutoreleaseReturnValue", Role::Counts(&[Retain, Offer])),
        ("storeStrong", Role::StoreStrong),
        ("autoreleasePoolPush", Role::PoolPush),
        ("autoreleasePoolPop", Role::PoolPop),
        ("initWeak", Role::Weak(1)),
        ("storeWeak", Role::Weak(1)),
        ("loadWeak", Role::Weak(1)),
        ("loadWeakRetained", Role::Weak(1)),
        ("destroyWeak", Role::Weak(1)),
        ("copyWeak", Role::Weak(2)),
        ("moveWeak", Role::Weak(2)),
        ("retainBlock", Role::CopyBlock),
        ("retainedObject", Role::Cast),
        ("unretainedObject", Role::Cast),
        ("unretainedPointer", Role::Cast),
        ("clang.arc.use", Role::UseMarker),
        ("clang.arc.noop.use", Role::Nothing),
        ("arc.annotation.topdown.bbstart", Role::Nothing),
        ("arc.annotation.topdown.bbend", Role::Nothing),
        ("arc.annotation.bottomup.bbstart", Role::Nothing),
        ("arc.annotation.bottomup.bbend", Role::Nothing),
        ("sync.enter", Role::Lock),
        ("sync.exit", Role::Lock),
    ]
};

impl Role {
    /// The role of a function that is only declared, and has the name and type of one of the runtime.
    pub fn of(function: &Function) -> Option<Self> {
        let name = function.name.strip_prefix("llvm.objc.").or(function.name.strip_prefix("objc_"))?;
        let &(_, role) =
            FUNCTIONS.iter().find(|(known, _)| *known == name || known.replace('.', "_") == name)?;
        (function.body.is_none() && role.fits(function)).then_some(role)
    }

    /// The role of what a call calls by name.
    pub fn of_call(module: &Module, call: &Call) -> Option<Self> {
        Self::of(module.global(call.direct_callee()?).as_function()?)
    }

    fn fits(self, function: &Function) -> bool {
        let (count, result) = (function.params.len(), &function.ty.result);
        let gives_pointer = result.address_space() == Some(0);
        function.params.iter().all(|parameter| parameter.ty.address_space() == Some(0))
            && match self {
                Self::Counts(_) => count == 1 && (gives_pointer || result.is_void()),
                Self::Cast | Self::CopyBlock => count == 1 && gives_pointer,
                Self::StoreStrong => count == 2 && result.is_void(),
                Self::PoolPush => count == 0 && gives_pointer,
                Self::PoolPop => count == 1 && result.is_void(),
                Self::UseMarker | Self::Nothing => result.is_void(),
                Self::Weak(places) => count >= places,
                Self::Lock => true,
            }
    }
}

impl Change {
    /// What it adds to the references that the function holds.
    pub fn held(self) -> i64 {
        if matches!(self, Self::Retain | Self::Accept) { 1 } else { -1 }
    }

    pub fn is_release(self) -> bool {
        matches!(self, Self::Release | Self::ImpreciseRelease)
    }

    pub fn is_autorelease(self) -> bool {
        matches!(self, Self::Autorelease | Self::Offer)
    }
}
