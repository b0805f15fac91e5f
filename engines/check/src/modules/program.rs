//! A module with the graph of its references, and two of them side by side.

use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use refines_ir::{
    Body, Call, Constant, Draft, Function, Global, GlobalId, GlobalKind, Linkage, Module, Operand, TailKind,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A set of the globals of one module.
pub(super) type Globals = FxHashSet<GlobalId>;

/// A module that is copied when it is first changed.
#[derive(Clone)]
pub(super) struct Program {
    pub module: Arc<Module>,
    /// What each global's definition names.
    references: FxHashMap<GlobalId, Vec<GlobalId>>,
    referrers: FxHashMap<GlobalId, Vec<GlobalId>>,
    /// The globals that are named other than as the callee of a call that fits them.
    addressed: Globals,
    /// The globals whose definitions are no longer what the text says.
    pub edited: Globals,
    is_stale: bool,
}

/// The two sides. Globals of one name are partners.
#[derive(Clone)]
pub(super) struct Programs {
    pub source: Program,
    pub target: Program,
}

impl Program {
    pub fn new(module: &Module) -> Self {
        let mut program = Self {
            module: Arc::new(module.clone()),
            references: FxHashMap::default(),
            referrers: FxHashMap::default(),
            addressed: Globals::default(),
            edited: Globals::default(),
            is_stale: true,
        };
        program.refresh();
        program
    }

    /// Brings the graph up to date, and says whether the module has changed since the last time.
    pub fn refresh(&mut self) -> bool {
        if !std::mem::take(&mut self.is_stale) {
            return false;
        }
        self.referrers.clear();
        self.addressed.clear();
        for (id, _) in self.module.globals() {
            let (mut named, addressed) = mentions(&self.module, id);
            named.extend(&addressed);
            named.sort_unstable();
            named.dedup();
            self.addressed.extend(addressed);
            named.iter().for_each(|&other| self.referrers.entry(other).or_default().push(id));
            self.references.insert(id, named);
        }
        true
    }

    pub fn module_mut(&mut self) -> &mut Module {
        self.is_stale = true;
        Arc::make_mut(&mut self.module)
    }

    pub fn global(&self, id: GlobalId) -> &Global {
        self.module.global(id)
    }

    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        self.edited.insert(id);
        self.module_mut().global_mut(id)
    }

    pub fn ids(&self) -> Vec<GlobalId> {
        self.module.globals().map(|(id, _)| id).collect()
    }

    /// The function with that id, if it has a body.
    pub fn defined(&self, id: GlobalId) -> Option<&Function> {
        self.global(id).as_function().filter(|function| function.body.is_some())
    }

    pub fn function(&self, id: GlobalId) -> &Function {
        self.global(id).as_function().expect("the global is a function")
    }

    pub fn function_mut(&mut self, id: GlobalId) -> &mut Function {
        self.global_mut(id).as_function_mut().expect("the global is a function")
    }

    /// Rewrites a function that has a body.
    pub fn edit(&mut self, id: GlobalId, change: impl FnOnce(&mut Draft)) {
        let mut draft = Draft::new(self.function(id));
        change(&mut draft);
        *self.function_mut(id) = draft.finish();
    }

    /// Changes each direct call of `callee`.
    pub fn edit_calls(&mut self, callee: GlobalId, mut change: impl FnMut(&mut Call)) {
        for caller in self.callers(callee) {
            self.edit(caller, |draft| {
                let calls = draft.instructions_mut().filter_map(|it| it.op.as_call_mut());
                calls.filter(|call| call.direct_callee() == Some(callee)).for_each(&mut change);
            });
        }
    }

    pub fn references(&self, id: GlobalId) -> &[GlobalId] {
        self.references.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn referrers(&self, id: GlobalId) -> &[GlobalId] {
        self.referrers.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The functions with bodies among the referrers.
    pub fn callers(&self, id: GlobalId) -> Vec<GlobalId> {
        self.referrers(id).iter().copied().filter(|&it| self.defined(it).is_some()).collect()
    }

    /// Each direct call of a function, with its caller.
    pub fn calls_of(&self, id: GlobalId) -> impl Iterator<Item = (&Function, &Call)> {
        let callers = self.referrers(id).iter().filter_map(|&it| self.defined(it));
        let calls = callers.flat_map(|caller| calls_in(caller).map(move |call| (caller, call)));
        calls.filter(move |(_, call)| call.direct_callee() == Some(id))
    }

    pub fn is_addressed(&self, id: GlobalId) -> bool {
        self.addressed.contains(&id)
    }

    /// Whether every call of the function is a direct one in this module, and some other function makes one.
    pub fn is_closed(&self, id: GlobalId) -> bool {
        self.global(id).linkage.is_local()
            && self
                .defined(id)
                .is_some_and(|it| calls_in(it).all(|call| call.tail != Some(TailKind::MustTail)))
            && !self.is_addressed(id)
            && self.referrers(id).iter().any(|&it| it != id)
    }

    /// `roots`, and all that they name, directly or not.
    pub fn reach(&self, roots: impl IntoIterator<Item = GlobalId>) -> Globals {
        closure(roots, |id| self.references(id).to_vec())
    }

    /// `roots`, and all that names them, directly or not.
    pub fn reaching(&self, roots: impl IntoIterator<Item = GlobalId>) -> Globals {
        closure(roots, |id| self.referrers(id).to_vec())
    }

    /// Whether the calls of a function may lead back to it. One through a pointer may go to all that is named so far.
    pub fn calls_itself(&self, id: GlobalId) -> bool {
        let calls = |id| self.defined(id).into_iter().flat_map(calls_in);
        let callees = |id| calls(id).filter_map(Call::direct_callee).collect::<Vec<_>>();
        let called = closure(callees(id), callees);
        let is_indirect = |call: &Call| {
            callee_of(&self.module, call).is_none() && !matches!(call.callee, Operand::InlineAsm(_))
        };
        called.contains(&id)
            || called.iter().chain([&id]).any(|&it| calls(it).any(is_indirect))
                && self.reach(self.references(id).to_vec()).contains(&id)
    }

    /// What an outside program can reach.
    pub fn live(&self) -> Globals {
        self.reach(self.module.globals().filter(|(_, it)| !it.linkage.is_local()).map(|(id, _)| id))
    }

    /// Whether a constant is not the same in every thread.
    pub fn names_thread_local(&self, constant: &Constant) -> bool {
        let mut found = false;
        constant.for_each_global(&mut |id| found |= self.global(id).thread_local);
        found
    }

    /// Whether it is a variable that keeps the module's own state between calls.
    pub fn is_state(&self, id: GlobalId) -> bool {
        let global = self.global(id);
        global.linkage.is_local() && global.as_variable().is_some_and(|it| !it.is_constant)
    }
}

impl Programs {
    /// The target's global with the name of a source global.
    pub fn partner(&self, id: GlobalId) -> Option<GlobalId> {
        self.target.module.find_global(&self.source.global(id).name)
    }

    /// The source's global with the name of a target global.
    pub fn origin(&self, id: GlobalId) -> Option<GlobalId> {
        self.source.module.find_global(&self.target.global(id).name)
    }

    /// A source function and its partner, if both have bodies.
    pub fn pair(&self, id: GlobalId) -> Option<(&Function, &Function)> {
        Some((self.source.defined(id)?, self.target.defined(self.partner(id)?)?))
    }

    /// Whether a function is closed on both sides.
    pub fn is_closed(&self, id: GlobalId) -> bool {
        self.source.is_closed(id) && self.partner(id).is_some_and(|it| self.target.is_closed(it))
    }

    /// A constant of the target as one of the source.
    pub fn translate(&self, constant: &Constant) -> Option<Constant> {
        constant.map_globals(&|id| self.origin(id))
    }

    /// The source's functions that may come to call themselves, by what either side names.
    pub fn recursive(&self) -> Globals {
        let mut graph = DiGraphMap::<GlobalId, (), FxBuildHasher>::default();
        for id in self.source.ids() {
            let theirs = self.partner(id).into_iter().flat_map(|it| self.target_references(it));
            graph.extend(self.source.references(id).iter().copied().chain(theirs).map(|it| (id, it)));
        }
        let components = kosaraju_scc(&graph).into_iter();
        components.filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0])).flatten().collect()
    }

    /// The source's globals whose partners a target global names, directly or through globals that are new.
    pub fn target_references(&self, id: GlobalId) -> Vec<GlobalId> {
        let onward =
            |it| if self.origin(it).is_none() { self.target.references(it).to_vec() } else { Vec::new() };
        closure(self.target.references(id).to_vec(), onward)
            .into_iter()
            .filter_map(|it| self.origin(it))
            .collect()
    }
}

/// Whether a module that does not use a definition may leave it out.
pub(super) fn is_discardable(global: &Global) -> bool {
    global.linkage.is_local()
        || matches!(global.linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

pub(super) fn body_of(function: &Function) -> &Body {
    function.body.as_ref().expect("the function has a body")
}

pub(super) fn calls_in(function: &Function) -> impl Iterator<Item = &Call> {
    function.body.iter().flat_map(Body::instructions).filter_map(|instruction| instruction.op.as_call())
}

/// The function that a call names.
pub(super) fn callee_of<'m>(module: &'m Module, call: &Call) -> Option<&'m Function> {
    module.global(call.direct_callee()?).as_function()
}

pub(super) fn sorted(globals: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
    let mut globals: Vec<GlobalId> = globals.into_iter().collect();
    globals.sort_unstable();
    globals.dedup();
    globals
}

pub(super) fn closure(
    roots: impl IntoIterator<Item = GlobalId>,
    next: impl Fn(GlobalId) -> Vec<GlobalId>,
) -> Globals {
    let (mut found, mut waiting) = (Globals::default(), Vec::from_iter(roots));
    while let Some(id) = waiting.pop() {
        if found.insert(id) {
            waiting.extend(next(id));
        }
    }
    found
}

/// What a definition calls in the way that the callee expects, and what it names otherwise.
fn mentions(module: &Module, id: GlobalId) -> (Vec<GlobalId>, Vec<GlobalId>) {
    let (mut called, mut addressed) = (Vec::new(), Vec::new());
    let mut note = |constant: &Constant| constant.for_each_global(&mut |id| addressed.push(id));
    match &module.global(id).kind {
        GlobalKind::Variable(variable) => variable.initializer.iter().for_each(note),
        GlobalKind::Alias { aliasee: constant, .. } | GlobalKind::IFunc { resolver: constant, .. } => {
            note(constant)
        }
        GlobalKind::Function(function) if function.is_broken => return (called, module.references(id)),
        GlobalKind::Function(function) => {
            [&function.personality, &function.prefix, &function.prologue]
                .into_iter()
                .flatten()
                .for_each(&mut note);
            for instruction in function.body.iter().flat_map(Body::instructions) {
                let callee = instruction.op.as_call().and_then(|call| {
                    callee_of(module, call).filter(|callee| {
                        callee.ty == call.ty
                            && callee.calling_convention == call.calling_convention
                            && call.tail != Some(TailKind::MustTail)
                    })
                });
                called.extend(callee.map(|callee| callee.id));
                let others = instruction.operands().into_iter().skip(usize::from(callee.is_some()));
                others.filter_map(Operand::as_constant).for_each(&mut note);
            }
        }
    }
    (called, addressed)
}
