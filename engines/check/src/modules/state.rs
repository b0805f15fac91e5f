//! What is known of two modules before anything is proved.

use std::sync::OnceLock;

use refines_ir::{GlobalId, Module};

use super::constructors::{self, Start};
use super::contracts::Contracts;
use super::program::{Globals, Program, Programs, calls_in, sorted};
use super::{names, promises, recursion, signatures, variables};

/// Keywords that GlobalOpt adds to most functions, and that take no solver to compare.
const COMPARED_APART: [&str; 4] = ["unnamed_addr", "local_unnamed_addr", "fastcc", "coldcc"];

/// Where the target comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The user, who may leave out a function, and may mean one that nothing calls to be checked.
    File,
    /// A pass, which knows the library's functions and may add to their declarations.
    Pass,
}

pub(super) struct State {
    pub origin: Origin,
    /// Modules that do just what the given ones do. Counterexamples are sought in these.
    pub faithful: Programs,
    /// The target, and a module that refines the source if `start` holds. Proofs are about these.
    pub programs: Programs,
    pub start: Option<Start>,
    /// The source's globals whose partners are missing or written otherwise.
    pub changed: Globals,
    /// Those among them that differ in more than [`COMPARED_APART`].
    rewritten: Globals,
    /// The source's globals whose partners, if they have any, are a guess.
    pub guessed: Globals,
    /// What an outside program can reach of the source, and of the target.
    pub live: [Globals; 2],
    /// How the source was rewritten, in words.
    pub notes: Vec<String>,
    contracts: OnceLock<Contracts>,
    recursive: OnceLock<Globals>,
}

impl State {
    pub fn new(source: &Module, target: &Module, origin: Origin) -> Self {
        let (mut programs, mut notes) =
            (Programs { source: Program::new(source), target: Program::new(target) }, Vec::new());
        let guessed = names::rename(&mut programs);
        let is_changed = |&id: &GlobalId| {
            programs.partner(id).is_none_or(|it| source.fingerprint(id) != target.fingerprint(it))
        };
        let changed: Globals = programs.source.ids().into_iter().filter(is_changed).collect();
        let is_rewritten = |&id: &GlobalId| {
            let rest = |module: &Module, id| module.fingerprint_without(id, &COMPARED_APART);
            programs.partner(id).is_none_or(|it| rest(source, id) != rest(target, it))
        };
        let rewritten = changed.iter().copied().filter(is_rewritten).collect();
        names::drop_dead(&mut programs);
        let unmerged = programs.clone();
        let is_merge_forced = names::merge(&mut programs, &mut notes);
        variables::mark_constants(&mut programs, &changed, &mut notes);
        let mut faithful = if is_merge_forced { programs.clone() } else { unmerged };
        if origin == Origin::Pass {
            take_declarations(&mut faithful, &changed);
        }

        let start = constructors::run_early(&mut programs);
        if start.is_some() {
            names::drop_dead(&mut programs);
            variables::mark_constants(&mut programs, &changed, &mut notes);
        }
        signatures::reshape(&mut programs, &changed, &mut notes);
        variables::reshape(&mut programs, &changed, &mut notes);
        for id in sorted(changed.iter().copied()) {
            recursion::make_loop(&mut programs, id, &mut notes);
        }
        programs.source.refresh();
        promises::inherit_norecurse(&mut programs, &changed, &mut notes);
        let live = [faithful.source.live(), programs.target.live()];
        Self {
            origin,
            faithful,
            programs,
            start,
            changed,
            rewritten,
            guessed,
            live,
            notes,
            contracts: OnceLock::new(),
            recursive: OnceLock::new(),
        }
    }

    pub fn contracts(&self) -> &Contracts {
        self.contracts.get_or_init(|| Contracts::guess(&self.programs, &self.changed, self.recursive()))
    }

    /// The source's functions that may come to call themselves.
    pub fn recursive(&self) -> &Globals {
        self.recursive.get_or_init(|| self.programs.recursive())
    }

    /// Whether a function is the same on both sides, and all that it names has a partner that it can use alike.
    pub fn is_untouched(&self, id: GlobalId) -> bool {
        let Programs { source, target } = &self.programs;
        let is_alike = |&other: &GlobalId| {
            self.programs.partner(other).is_some_and(|partner| {
                match (source.global(other).as_function(), target.global(partner).as_function()) {
                    (Some(a), Some(b)) => {
                        let is_redeclared = match a.body {
                            None => self.origin == Origin::File && self.rewritten.contains(&other),
                            Some(_) => b.body.is_none() && promises::adds_any(a, b),
                        };
                        (&a.ty, &a.calling_convention) == (&b.ty, &b.calling_convention) && !is_redeclared
                    }
                    (a, b) => a.is_none() && b.is_none(),
                }
            })
        };
        !self.rewritten.contains(&id)
            && self
                .programs
                .pair(id)
                .is_some_and(|(before, after)| conventions(before).eq(conventions(after)))
            && !source.edited.contains(&id)
            && source.module.layout() == target.module.layout()
            && source.references(id).iter().all(is_alike)
    }

    /// A declaration that a function leads to, and that a pass has changed.
    pub fn redeclared(&self, id: GlobalId) -> Option<GlobalId> {
        let source = &self.programs.source;
        let is_redeclared = |&it: &GlobalId| {
            self.rewritten.contains(&it)
                && self.programs.partner(it).is_some()
                && source.global(it).as_function().is_some_and(|it| it.body.is_none())
        };
        sorted(source.reach([id])).into_iter().find(is_redeclared).filter(|_| self.origin == Origin::Pass)
    }

    /// Whether a function may be proved by inlining it into its callers.
    pub fn may_be_inlined_away(&self, id: GlobalId) -> bool {
        let target = &self.programs.target;
        let is_closed = |it| target.global(it).linkage.is_local() && !target.is_addressed(it);
        let is_fit = self.programs.partner(id).is_some_and(|it| {
            let is_left_dead = self.live[0].contains(&id) && !self.live[1].contains(&it);
            is_left_dead
                || is_closed(it) && !target.reach(target.references(it).iter().copied()).contains(&it)
        });
        is_fit && self.programs.source.global(id).linkage.is_local()
    }

    /// The source's functions, other than `inlined`, whose partners call one of theirs, directly or through functions
    /// that are new. Dead code is left out, unless nothing else calls them.
    pub fn callers_to_check(&self, inlined: &Globals) -> Option<Vec<GlobalId>> {
        let (programs, target) = (&self.programs, &self.programs.target);
        let is_called = inlined.iter().any(|id| self.live[0].contains(id));
        let mut waiting: Vec<GlobalId> = inlined.iter().filter_map(|&id| programs.partner(id)).collect();
        let (mut seen, mut callers) = (Globals::from_iter(waiting.iter().copied()), Vec::new());
        while let Some(id) = waiting.pop() {
            for &caller in target.referrers(id).iter().filter(|it| !is_called || self.live[1].contains(it)) {
                target.defined(caller)?;
                match programs.origin(caller) {
                    _ if !seen.insert(caller) => {}
                    Some(origin) => callers.push(origin),
                    None if target.is_closed(caller) => waiting.push(caller),
                    None => return None,
                }
            }
        }
        (is_called || !callers.is_empty()).then(|| sorted(callers))
    }
}

/// Gives the source's declarations the attributes that a pass has given the target's, so that no counterexample
/// rests on them.
fn take_declarations(programs: &mut Programs, changed: &Globals) {
    for &id in changed {
        let theirs = programs.partner(id).and_then(|it| programs.target.global(it).as_function()).cloned();
        let ours = programs.source.global(id).as_function();
        let is_declared = |it: &refines_ir::Function| it.body.is_none() && !it.is_broken;
        let Some(theirs) = theirs
            .filter(|it| is_declared(it) && ours.is_some_and(|ours| is_declared(ours) && ours.ty == it.ty))
        else {
            continue;
        };
        let ours = programs.source.function_mut(id);
        let span = ours.header_span;
        for (old, new) in promises::lists_mut(ours).zip(promises::lists(&theirs)) {
            *old = new.kinds().map(|kind| refines_ir::Attribute { kind: kind.clone(), span }).collect();
        }
    }
}

/// The calling conventions of a function's calls, and its own.
fn conventions(function: &refines_ir::Function) -> impl Iterator<Item = &refines_ir::CallingConvention> {
    calls_in(function).map(|call| &call.calling_convention).chain([&function.calling_convention])
}
