//! What the source's own attributes, and the code after a call, promise of its callees.

use refines_ir::{AttributeKind, Instruction, Keyword, Location, ModRef, Op};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Effects, Event, Ghost, ObjectKind, access_through, memory_of};
use refines_semantics::value::{Lane, Reach};
use refines_term::Term;

use crate::machine::PairMachine;

/// How many jumps are followed in search of `unreachable`.
const MAX_JUMPS: usize = 4;

/// Leaves out of a call, on either side, the accesses that the source's `memory` attribute makes UB. That says
/// nothing of the function's own objects.
pub fn keep_memory_attribute(m: &mut PairMachine<'_, '_>, event: &mut Event) {
    let (t, stated, promised) = (m.terms(), memory_of(m.pair.source.function), &m.pair.promised);
    let anywhere = stated.at(Location::Argument) | stated.at(Location::Other);
    let at_best = stated.with(Location::Argument, anywhere);
    if event.at_site.is_none() || event.effects.memory.intersect(at_best) == event.effects.memory {
        return;
    }
    // The choice must not depend on the side, or a call would be an event on one side only.
    let allowed = if promised.shares_stack || promised.has_heap || m.config.use_bodies {
        at_best.with(Location::Argument, ModRef::READ_WRITE).with(Location::Other, ModRef::READ_WRITE)
    } else if promised.copies_pointers {
        at_best.with(Location::Other, anywhere)
    } else {
        at_best
    };
    let effects = &mut event.effects;
    effects.memory = effects.memory.intersect(allowed);
    effects.uses.iter_mut().for_each(|usage| usage.access = usage.access & allowed.at(Location::Argument));
    effects.draw_conclusions(&event.result);
    if effects.memory.intersect(at_best) != effects.memory {
        let given = event.pointers(ModRef::READ_WRITE).filter_map(|(_, lane)| lane.provenance);
        let given: Vec<Term> = given.map(|of| of.is_local(t)).collect();
        let found = m.state().locals.values().map(|local| local.escaped);
        let copies = m.execution.promises.watched().map(|at| m.state().ghost(Ghost::Captured(at)));
        let has_excuse = t.any(found.chain(given).chain(copies));
        let has_none = t.not(m.plain(has_excuse));
        m.approximate_when(has_none, Approximation::MemoryAttributeOfCaller);
    }
}

/// What the source's current call may do without UB following. The target may state that of it.
pub fn defined_effects(m: &PairMachine<'_, '_>, event: &Event) -> Effects {
    let (t, source, mut effects) = (m.terms(), m.pair.source.function, event.effects.clone());
    // `nofree` lets a function free what it, or an earlier callee, has allocated.
    let is_first = m.state().last_event.possible() == [0] && !m.is_in_cut_loop();
    let may_own_heap = m.pair.promised.has_heap || m.config.use_bodies || !is_first;
    let inherited = [Keyword::NoSync].into_iter().chain((!may_own_heap).then_some(Keyword::NoFree));
    for keyword in inherited.filter(|&keyword| source.attributes.has(keyword)) {
        effects.promises.push((None, AttributeKind::Keyword(keyword)));
    }
    if [Keyword::MustProgress, Keyword::WillReturn].into_iter().any(|it| source.attributes.has(it)) {
        effects.promises.push((None, AttributeKind::Keyword(Keyword::MustProgress)));
    }
    effects.may_halt &= effects.writes() || !source.attributes.has(Keyword::MustProgress);
    let frees_by_proxy = m.options().llvm_version < 23 && effects.may_synchronize();
    effects.may_free &= !effects.states(Keyword::NoFree) || frees_by_proxy;

    for ((_, value), usage) in event.operands.iter().zip(&mut effects.uses) {
        let [Lane { provenance: Some(of), .. }] = value[..] else { continue };
        usage.frees &= t.or(m.objects().is_on_heap(t, of), of.is_wildcard(t)) != Term::FALSE;
        if of.reach == Reach::default() {
            usage.access = ModRef::NONE;
        } else if m.objects().is_kind(t, of, |kind| kind == ObjectKind::Constant) == Term::TRUE {
            usage.access = usage.access & ModRef::READ;
        }
        for position in m.execution.promises.watched().filter(|&at| of.is_based_on(t, at) == Term::TRUE) {
            let attributes = &source.params[position].attributes;
            usage.access = usage.access & access_through(attributes);
            usage.frees &= !attributes.has(Keyword::NoFree);
        }
    }

    if let Some(call) = m.execution.step.map(|step| m.execution.run.steps[step].instruction) {
        let blocks = &m.frame().body.blocks;
        let (returns_to, unwinding_is_undefined) = match call.op {
            Op::Invoke { normal, unwind, .. } => {
                (&blocks[normal].instructions[..], is_doomed(m, &blocks[unwind].instructions))
            }
            _ => {
                let block = &blocks[m.frame().block].instructions;
                let next =
                    block.iter().position(|it| std::ptr::eq(it, call)).map_or(block.len(), |at| at + 1);
                (&block[next..], bars(m, Keyword::NoUnwind))
            }
        };
        effects.may_unwind &= !unwinding_is_undefined;
        effects.may_return &= !is_doomed(m, returns_to);
    }
    effects.draw_conclusions(&event.result);
    effects
}

/// Whether it is UB to leave the current frame in the way that `keyword` bars.
fn bars(m: &PairMachine<'_, '_>, keyword: Keyword) -> bool {
    m.frame().callers.is_empty() && m.function_attributes().has(keyword)
}

/// Whether execution that starts with those instructions surely has UB, before any event.
fn is_doomed<'m>(m: &PairMachine<'_, 'm>, mut instructions: &'m [Instruction]) -> bool {
    let goes_on = |instruction: &Instruction| match &instruction.op {
        Op::Call(call) => {
            let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
            let name = callee.and_then(|callee| callee.intrinsic_name());
            name.is_some_and(|name| name.starts_with("lifetime.") || name.starts_with("dbg."))
        }
        Op::Load { access, .. } | Op::Store { access, .. } => !memory::is_ordered(access),
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Fence { .. } => false,
        op => !op.is_terminator(),
    };
    for _ in 0..MAX_JUMPS {
        match instructions.iter().find(|it| !goes_on(it)).map(|it| &it.op) {
            Some(Op::Br { target }) => instructions = &m.frame().body.blocks[*target].instructions,
            Some(Op::Unreachable) => return true,
            Some(Op::Resume { .. } | Op::CleanupRet { unwind: None, .. }) => {
                return bars(m, Keyword::NoUnwind);
            }
            Some(Op::Ret { .. }) => return bars(m, Keyword::NoReturn),
            _ => break,
        }
    }
    false
}
