//! Constructors that the target has run ahead of time.

use refines_ir::{Constant, Function, GlobalId, Instruction, Keyword, Module, Op, Operand, Type};

use super::build::{self, empty_function, poison};
use super::inline::{Choice, Fidelity, Inliner};
use super::program::{Program, Programs, body_of, sorted};

const LIST: &str = "llvm.global_ctors";

/// Two functions of one module. Each gives the variables the values that they have on its side once the
/// constructors that the target lacks have run.
pub(super) struct Start {
    pub module: Module,
    pub source: Function,
    pub target: Function,
}

/// A priority, a function, and the global without which it does not run.
type Constructor = (u64, GlobalId, Option<GlobalId>);

/// The constructors that do anything, in the order in which they run.
pub(super) fn list(program: &Program) -> Option<Vec<Constructor>> {
    let Some(id) = program.module.find_global(LIST) else { return Some(Vec::new()) };
    let entries = program.global(id).as_variable()?.initializer.as_ref()?;
    let mut found = Vec::new();
    for index in 0..entries.ty().member_count()? {
        let entry = entries.member(index)?;
        let function = entry.member(1)?;
        if function == Constant::zero(function.ty().clone()) {
            continue;
        }
        let id = function.as_global()?;
        let is_idle = |it: &Function| {
            matches!(body_of(it).blocks[body_of(it).entry()].instructions[0].op, Op::Ret { .. })
                && !it.attributes.has(Keyword::NoReturn)
        };
        if program.global(id).is_interposable() || !program.defined(id).is_some_and(is_idle) {
            found.push((entry.member(0)?.as_u64()?, id, entry.member(2).and_then(|it| it.as_global())));
        }
    }
    found.sort_by_key(|it| it.0);
    Some(found)
}

/// If the target lacks the source's first constructors, gives the source the target's list and initialisers. That
/// is right only if the target of the result refines its source.
pub(super) fn run_early(programs: &mut Programs) -> Option<Start> {
    let own = programs.source.module.find_global(LIST)?;
    let (ours, theirs) = (list(&programs.source)?, list(&programs.target)?);
    let (lost, kept) = ours.split_at(ours.len().checked_sub(theirs.len())?);
    let is_same = |(a, b): (&Constructor, &Constructor)| {
        (a.0, programs.partner(a.1), a.2.map(|it| programs.partner(it))) == (b.0, Some(b.1), b.2.map(Some))
    };
    if !kept.iter().zip(&theirs).all(is_same) {
        return None;
    }
    let initializer = |side: &Program, id| side.global(id).as_variable()?.initializer.clone();
    let new_list = match programs.partner(own) {
        Some(partner) => Some(programs.translate(&initializer(&programs.target, partner)?)?),
        None => None,
    };
    let source = &programs.source;
    let mut variables = Vec::new();
    for id in sorted(source.reach(lost.iter().map(|it| it.1))) {
        let global = source.global(id);
        let is_known = global.has_exact_definition() && !global.thread_local;
        let Some(variable) =
            global.as_variable().filter(|it| is_known && !it.is_constant && !it.externally_initialized)
        else {
            continue;
        };
        let new = match programs.partner(id) {
            Some(partner) => Some(
                programs
                    .translate(&initializer(&programs.target, partner)?)
                    .filter(|it| *it.ty() == variable.ty && !source.names_thread_local(it))?,
            ),
            None => None,
        };
        variables.push((id, variable.initializer.clone()?, new));
    }
    let start = match lost.first() {
        Some(first) => Some(start(&source.module, source.defined(first.1)?, lost, &variables)?),
        None => None,
    };
    for (id, _, new) in variables {
        let variable = programs.source.global_mut(id).as_variable_mut()?;
        variable.externally_initialized = new.is_none();
        variable.initializer = new.or(variable.initializer.take());
    }
    let variable = programs.source.global_mut(own).as_variable_mut()?;
    variable.ty = new_list.as_ref().map_or(variable.ty.clone(), |it| it.ty().clone());
    variable.initializer = new_list;
    programs.source.refresh();
    start
}

/// `variables` has each one's initialiser in the source, and in the target if that has the variable.
fn start(
    module: &Module,
    template: &Function,
    constructors: &[Constructor],
    variables: &[(GlobalId, Constant, Option<Constant>)],
) -> Option<Start> {
    let store = |id, value: Operand| build::store(value, Operand::Constant(module.address_of(id)));
    let function = |ops: Vec<Op>| {
        let mut draft = empty_function(template, Type::void());
        let ops = ops.into_iter().chain([Op::Ret { value: None }]);
        draft.body.blocks[draft.order[0]].instructions =
            ops.map(|op| Instruction::new(op, template.header_span)).collect();
        draft
    };
    let mut ops: Vec<Op> =
        variables.iter().map(|(id, old, _)| store(*id, Operand::Constant(old.clone()))).collect();
    for &(_, id, _) in constructors {
        module.global(id).as_function().filter(|it| it.ty.params.is_empty() && it.ty.result.is_void())?;
        ops.push(Op::Call(Box::new(build::call(module, id, Vec::new(), template.header_span))));
    }
    ops.extend(variables.iter().filter(|it| it.2.is_none()).map(|(id, old, _)| store(*id, poison(old.ty()))));
    let mut inliner = Inliner::new(module, module, function(ops), Fidelity::Refining);
    inliner.run(|callee, running| if running.contains(&callee.id) { Choice::Keep } else { Choice::Inline });
    let stores =
        variables.iter().filter_map(|(id, _, new)| Some(store(*id, Operand::Constant(new.clone()?))));
    Some(Start {
        module: inliner.module,
        source: inliner.draft.finish(),
        target: function(stores.collect()).finish(),
    })
}
