//! `catchswitch`, `catchpad`, `catchret`, `cleanuppad` and `cleanupret`.
//!
//! Whatever the personality does is an event: it chooses a handler, makes the caught object as the handler starts, and
//! destroys the exception as it ends. A cleanup is ordinary code. The exception is never a value: the events so far,
//! and the funclets in which each took place, determine which one is in flight.

use refines_ir::{
    BlockId, Body, CaptureComponents, Instruction, MemoryEffects, ModRef, Module, Op, Operand, Type,
};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::{Approximation, Effects, Event, Funclets, Result, Use};
use crate::value::Value;
use crate::{call, control};

/// The pad that must be the innermost when an instruction runs, if that matters, and the UB if it is not.
fn place_of<'i>(
    module: &Module,
    instruction: &'i Instruction,
) -> Option<(Option<&'i Operand>, &'static str)> {
    match &instruction.op {
        Op::Ret { .. } => Some((None, "it returns from within a funclet")),
        Op::CatchRet { pad, .. } | Op::CleanupRet { pad, .. } => {
            Some((Some(pad), "its pad is not the innermost"))
        }
        op => {
            let call = op.as_call()?;
            let is_inline =
                matches!(call.callee, Operand::InlineAsm(_)) || module.intrinsic_called(call).is_some();
            (call.funclet().is_some() || !is_inline)
                .then_some((call.funclet(), "the call does not name the funclet in which it is made"))
        }
    }
}

/// Whether a function's funclets nest, and each instruction is in the one that it must be in.
pub fn has_sound_funclets(module: &Module, body: &Body) -> bool {
    let funclets = Funclets::new(body);
    !funclets.is_tangled
        && body.blocks.iter().filter(|&(id, _)| funclets.reaches(id)).all(|(id, block)| {
            let mut places = block.instructions.iter().filter_map(|it| place_of(module, it));
            places.all(|(token, _)| funclets.runs_in(id, token) == Some(true))
        })
}

/// The UB of an instruction that does not belong to the innermost open pad.
pub fn check_place<'m>(m: &mut impl Machine<'m>, instruction: &Instruction) -> Result<()> {
    let Some((token, why)) = place_of(m.module(), instruction) else { return Ok(()) };
    let funclets = &m.frame().flow.funclets;
    if funclets.is_tangled {
        return m.unsupported("funclets that do not nest");
    }
    let Some(belongs) = funclets.runs_in(m.frame().block, token) else {
        return m.unsupported("a block that several funclets share");
    };
    m.undefined_when(m.terms().bool(!belongs), why);
    Ok(())
}

/// `catchswitch`.
pub fn catch_switch<'m>(
    m: &mut impl Machine<'m>,
    handlers: &[BlockId],
    unwind: Option<BlockId>,
) -> Result<()> {
    let (t, blocks) = (m.terms(), &m.frame().body.blocks);
    let clauses: Vec<_> = handlers.iter().map(|&it| call::catch_clause(m, it)).collect();
    let is_needless = |at: usize| {
        clauses[..at].contains(&clauses[at])
            || matches!(blocks[handlers[at]].terminator().op, Op::Unreachable)
    };
    let doubt = (0..handlers.len()).any(is_needless).then_some(Approximation::NeedlessHandler);
    let kind = kind_of(m, &format!("catchswitch {clauses:?}"))?;
    let event = Event::new(kind, Vec::new(), Type::int(32), Effects::inert(Vec::new()));
    let answer = m.event(Event { doubt, ..event }, None)?;
    let Some(chosen) = answer.first().map(|lane| m.plain(lane.bits)) else { return Ok(()) };
    control::unwind_when(m, t.uge(chosen, t.int(32, handlers.len() as u64)), Value::new(), unwind)?;
    control::jump_to_numbered(m, chosen, handlers)
}

/// `catchpad`, whose operands are its parent and then its arguments.
pub fn catch_pad<'m>(m: &mut impl Machine<'m>, args: &[Operand], operands: &[Value]) -> Result<Value> {
    let operands = args.iter().map(|it| m.type_of(it)).zip(operands[1..].iter().cloned()).collect();
    run_user_code(m, "catchpad", operands, true)
}

/// `catchret`.
pub fn catch_return<'m>(m: &mut impl Machine<'m>, target: BlockId) -> Result<()> {
    run_user_code(m, "catchret", Vec::new(), false)?;
    control::jump(m, target, m.state().clone())
}

/// `cleanuppad`.
pub fn cleanup_pad<'m>(m: &mut impl Machine<'m>, args: &[Operand]) -> Result<Value> {
    if !args.is_empty() {
        return m.unsupported("a cleanuppad with arguments");
    }
    require_no_landing_pads(m).map(|()| Value::new())
}

/// `cleanupret`.
pub fn cleanup_return<'m>(m: &mut impl Machine<'m>, unwind: Option<BlockId>) -> Result<()> {
    control::unwind_when(m, Term::TRUE, Value::new(), unwind)
}

/// Lets the personality call a constructor or a destructor of the exception, which cannot unwind.
fn run_user_code<'m>(
    m: &mut impl Machine<'m>,
    name: &str,
    operands: Vec<(Type, Value)>,
    may_halt: bool,
) -> Result<Value> {
    let captures = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    let usage = Use { access: ModRef::READ_WRITE, captures, keeps: captures, frees: false };
    let effects = Effects {
        memory: MemoryEffects::everywhere(ModRef::READ_WRITE),
        may_free: true,
        may_halt,
        ..Effects::inert(vec![usage; operands.len()])
    };
    let event = Event::new(kind_of(m, name)?, operands, Type::void(), effects);
    m.event(event, None)
}

/// The kind of an event of the current personality, in the funclets that are open.
fn kind_of<'m>(m: &impl Machine<'m>, name: &str) -> Result<String> {
    require_no_landing_pads(m)?;
    let personality = m.frame().function.personality.as_ref().map(|it| m.module().constant_key(it));
    Ok(format!("{name} {personality:?} {:?}", m.frame().open_funclets()))
}

fn require_no_landing_pads<'m>(m: &impl Machine<'m>) -> Result<()> {
    if m.world().exception_type != Some(Type::void()) {
        return m.unsupported("funclets together with landing pads");
    }
    Ok(())
}
