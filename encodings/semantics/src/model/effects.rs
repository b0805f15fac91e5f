//! What an unknown callee may do, as far as attributes restrict it.

use refines_ir::{
    AttributeKind, CaptureComponents, Keyword, Location, MemoryEffects, ModRef, TailKind, Type, TypeAttribute,
};

use super::promises::access_through;
use super::site::CallSite;

/// Function attributes that restrict a callee in ways that have no encoding.
const OTHER_PROMISES: &[Keyword] = &[
    Keyword::NoFree,
    Keyword::NoSync,
    Keyword::NoRecurse,
    Keyword::NoCallback,
    Keyword::Speculatable,
    Keyword::NoCreateUndefOrPoison,
];

/// What a callee may do.
#[derive(Clone, Debug)]
pub struct Effects {
    pub memory: MemoryEffects,
    /// What it may do with each operand.
    pub uses: Vec<Use>,
    pub may_unwind: bool,
    /// Whether it may neither return nor unwind.
    pub may_halt: bool,
    pub may_return: bool,
    pub may_free: bool,
    /// Whether it may touch the caller's stack, which a `tail` call may not.
    pub may_use_stack: bool,
    pub is_convergent: bool,
    /// The operand that it returns.
    pub returned: Option<usize>,
    /// Whether its result points to an object that nothing else reaches.
    pub has_fresh_result: bool,
    /// Further attributes, each with the operand that it is on.
    pub promises: Vec<(Option<usize>, AttributeKind)>,
}

/// What a callee may do with one operand.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub access: ModRef,
    /// What it may keep of a pointer, or give back.
    pub captures: CaptureComponents,
    /// What of that it may keep other than in its result.
    pub keeps: CaptureComponents,
    pub frees: bool,
}

impl Use {
    /// An operand that is only looked at.
    pub const VALUE: Self = Self {
        access: ModRef::NONE,
        captures: CaptureComponents::NONE,
        keeps: CaptureComponents::NONE,
        frees: false,
    };

    /// An operand through which memory is only accessed.
    pub fn through(access: ModRef) -> Self {
        Self { access, ..Self::VALUE }
    }

    fn join(self, other: Self) -> Self {
        Self {
            access: self.access | other.access,
            captures: self.captures | other.captures,
            keeps: self.keeps | other.keeps,
            frees: self.frees || other.frees,
        }
    }
}

impl Effects {
    /// An event that touches only what no program can see, and returns.
    pub fn inert(uses: Vec<Use>) -> Self {
        let through = uses.iter().fold(ModRef::NONE, |access, usage| access | usage.access);
        Self {
            memory: MemoryEffects::everywhere(ModRef::NONE)
                .with(Location::Inaccessible, ModRef::READ_WRITE)
                .with(Location::Argument, through),
            uses,
            may_unwind: false,
            may_halt: false,
            may_return: true,
            may_free: false,
            may_use_stack: true,
            is_convergent: false,
            returned: None,
            has_fresh_result: false,
            promises: Vec::new(),
        }
    }

    /// What the attributes of a call and its callee allow, under the rules of a release.
    pub fn of(site: &CallSite<'_>, llvm_version: u32) -> Self {
        let anything = MemoryEffects::everywhere(ModRef::READ_WRITE);
        // Before a second return, the caller and its other callees have had their turn.
        let returns_twice = site.has(Keyword::ReturnsTwice);
        let mut memory = site
            .attributes()
            .filter(|_| !returns_twice)
            .filter_map(|attributes| attributes.memory())
            .fold(anything, MemoryEffects::intersect);
        if site.call.bundles.iter().any(|bundle| bundle.tag == "deopt") {
            memory = memory.with(Location::Other, memory.at(Location::Other) | ModRef::READ);
        }
        let writes = memory.anywhere().contains(ModRef::WRITE);
        // Before LLVM 23, a nofree callee could still have another thread free an object.
        let is_nofree = site.has(Keyword::NoFree) && (llvm_version >= 23 || site.has(Keyword::NoSync));
        // A speculatable callee does nothing but compute its result.
        let is_total = site.has(Keyword::Speculatable);
        // Without an effect of its own, the only way not to make progress is barred.
        let will_return =
            is_total || site.has(Keyword::WillReturn) || !writes && site.has(Keyword::MustProgress);
        let arguments = 0..site.call.args.len();
        let mut effects = Self {
            memory,
            uses: Vec::new(),
            may_unwind: !is_total && !site.has(Keyword::NoUnwind),
            may_halt: !will_return,
            may_return: !site.has(Keyword::NoReturn),
            may_free: writes && !is_nofree || returns_twice,
            may_use_stack: returns_twice
                || !matches!(site.call.tail, Some(TailKind::Tail | TailKind::MustTail)),
            is_convergent: site
                .callee
                .map_or(&site.call.attributes, |it| &it.attributes)
                .has(Keyword::Convergent),
            returned: arguments.clone().find(|&position| site.argument_has(position, Keyword::Returned)),
            has_fresh_result: site.return_attributes().any(|attributes| attributes.has(Keyword::NoAlias)),
            promises: OTHER_PROMISES
                .iter()
                .chain((!will_return).then_some(&Keyword::MustProgress))
                .filter(|&&keyword| site.has(keyword))
                .map(|&keyword| (None, AttributeKind::Keyword(keyword)))
                .collect(),
        };
        for position in arguments {
            effects.uses.push(effects.use_of(site, position));
            let promised = site.argument_kinds(position).filter(|kind| {
                use Keyword::{DeadOnUnwind, NoAlias, NoFreeObj};
                matches!(
                    kind,
                    AttributeKind::Keyword(NoAlias | NoFreeObj | DeadOnUnwind)
                        | AttributeKind::Initializes(_)
                        | AttributeKind::DeadOnReturn(_)
                )
            });
            effects.promises.extend(promised.map(|kind| (Some(position), kind.clone())));
        }
        effects.draw_conclusions(&site.call.ty.result);
        effects
    }

    /// Leaves out what a callee with that result cannot do unless it writes.
    pub fn draw_conclusions(&mut self, result: &Type) {
        self.may_free &= self.writes();
        let has_no_way_out = !self.writes() && !self.may_unwind && !self.may_halt && result.is_void();
        for usage in &mut self.uses {
            usage.frees &= self.may_free && usage.access.contains(ModRef::WRITE);
            if has_no_way_out {
                *usage = Use::through(usage.access);
            }
        }
    }

    /// Whether it has a function attribute that has no encoding.
    pub fn states(&self, keyword: Keyword) -> bool {
        self.promises.contains(&(None, AttributeKind::Keyword(keyword)))
    }

    /// Whether it may synchronise with another thread.
    pub fn may_synchronize(&self) -> bool {
        (self.writes() || self.is_convergent) && !self.states(Keyword::NoSync)
    }

    fn use_of(&self, site: &CallSite<'_>, position: usize) -> Use {
        let attributes = || site.argument_attributes(position);
        // The callee gets a copy, which is made whatever it may itself read.
        if attributes().any(|attributes| attributes.typed(TypeAttribute::ByVal).is_some()) {
            return Use::through(ModRef::READ);
        }
        let access = attributes().map(access_through).fold(self.memory.at(Location::Argument), |a, b| a & b);
        let all = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
        let stated = || attributes().filter_map(|attributes| attributes.captures());
        Use {
            access,
            captures: stated().fold(all, |left, captures| left & (captures.other | captures.ret)),
            keeps: stated().fold(all, |left, captures| left & captures.other),
            frees: !site.argument_has(position, Keyword::NoFree),
        }
    }

    /// Whether it may write anything at all. If not, it is a function of what it reads.
    pub fn writes(&self) -> bool {
        self.memory.anywhere().contains(ModRef::WRITE)
    }

    /// Its access to the program's memory other than through its operands.
    pub fn elsewhere(&self) -> ModRef {
        self.memory.at(Location::Other)
    }

    /// Whether all that it does is to write through its operands, so that it may go if nothing reads that.
    pub fn is_removable(&self) -> bool {
        !self.may_unwind
            && !self.may_halt
            && !self.memory.with(Location::Argument, ModRef::NONE).anywhere().contains(ModRef::WRITE)
    }

    /// Whether there is memory of the program that it may write and not read.
    pub fn writes_blindly(&self) -> bool {
        self.elsewhere() == ModRef::WRITE || self.uses.iter().any(|usage| usage.access == ModRef::WRITE)
    }

    /// Whether it never reads what it writes, so that doing it twice is doing it once.
    pub fn is_idempotent(&self) -> bool {
        self.writes() && Location::ALL.iter().all(|&part| self.memory.at(part) != ModRef::READ_WRITE)
    }

    /// What either of two calls of one callee may do.
    pub fn join(mut self, other: &Self) -> Self {
        self.memory = Location::ALL
            .iter()
            .fold(self.memory, |memory, &part| memory.with(part, memory.at(part) | other.memory.at(part)));
        self.uses.truncate(other.uses.len());
        self.uses.iter_mut().zip(&other.uses).for_each(|(ours, &theirs)| *ours = ours.join(theirs));
        self.may_unwind |= other.may_unwind;
        self.may_halt |= other.may_halt;
        self.may_free |= other.may_free;
        self.may_use_stack |= other.may_use_stack;
        self.returned = self.returned.filter(|_| self.returned == other.returned);
        self.has_fresh_result &= other.has_fresh_result;
        self
    }

    /// Leaves out what `other` bars.
    pub fn restrict(&mut self, other: &Self) {
        self.memory = self.memory.intersect(other.memory);
        for (ours, theirs) in self.uses.iter_mut().zip(&other.uses) {
            *ours = Use {
                access: ours.access & theirs.access,
                captures: ours.captures & theirs.captures,
                keeps: ours.keeps & theirs.keeps,
                frees: ours.frees && theirs.frees,
            };
        }
        self.may_unwind &= other.may_unwind;
        self.may_halt &= other.may_halt;
        self.may_free &= other.may_free;
        self.may_use_stack &= other.may_use_stack;
        self.returned = self.returned.or(other.returned);
        self.has_fresh_result |= other.has_fresh_result;
    }

    /// The first thing that `self` allows and `stated` bars, as the attribute that bars it.
    pub fn excess_over(&self, stated: &Self, is_pointer: impl Fn(usize) -> bool) -> Option<String> {
        let uses = || {
            self.uses
                .iter()
                .zip(&stated.uses)
                .enumerate()
                .filter(|&(position, _)| is_pointer(position))
                .map(|(_, pair)| pair)
        };
        let mut parts = Location::ALL.iter().filter(|&&part| part != Location::Argument);
        let differences = [
            (
                parts.any(|&part| !stated.memory.at(part).contains(self.memory.at(part))),
                "a narrower memory attribute",
            ),
            (
                uses().any(|(ours, theirs)| !theirs.access.contains(ours.access)),
                "less access through an argument",
            ),
            (uses().any(|(ours, theirs)| !theirs.captures.contains(ours.captures)), "a narrower captures"),
            (
                self.may_free && !stated.may_free || uses().any(|(ours, theirs)| ours.frees && !theirs.frees),
                "nofree",
            ),
            (uses().any(|(ours, theirs)| !theirs.keeps.contains(ours.keeps)), "a narrower captures"),
            (self.is_convergent && !stated.is_convergent, "no convergence"),
            (self.may_unwind && !stated.may_unwind, "nounwind"),
            (self.may_halt && !stated.may_halt, "willreturn"),
            (self.may_return && !stated.may_return, "noreturn"),
            (stated.returned.is_some() && self.returned != stated.returned, "returned"),
            (stated.has_fresh_result && !self.has_fresh_result, "a noalias result"),
        ];
        let is_kept = |promise: &(Option<usize>, AttributeKind)| match promise {
            (None, AttributeKind::Keyword(Keyword::NoFree)) if !self.may_free => true,
            (None, AttributeKind::Keyword(Keyword::NoSync)) => !self.may_synchronize(),
            (None, AttributeKind::Keyword(Keyword::MustProgress)) if !self.may_halt => true,
            _ => self.promises.contains(promise),
        };
        let added = stated.promises.iter().find(|promise| !is_kept(promise)).map(|(_, kind)| kind.name());
        differences
            .into_iter()
            .find(|&(differs, _)| differs)
            .map(|(_, what)| what)
            .or(added)
            .map(str::to_owned)
    }
}
