//! Leaving a block: jumps, unwinding, and the end of a run.

use refines_ir::{BlockId, Op};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::{Edge, Result, State};
use crate::shape;
use crate::value::Value;

/// Goes to the block whose condition holds. Unless execution has UB, exactly one does.
pub fn jump_to_one<'m>(m: &mut impl Machine<'m>, arms: Vec<(Term, BlockId)>) -> Result<()> {
    let t = m.terms();
    let mut by_block: Vec<(Term, BlockId)> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for (condition, block) in arms {
        let position = *positions.entry(block).or_insert(by_block.len());
        match by_block.get_mut(position) {
            Some((earlier, _)) => *earlier = t.or(*earlier, condition),
            None => by_block.push((condition, block)),
        }
    }
    // An arm that is UB at once need not narrow the path of the others, as an assume would not.
    let is_doomed =
        |block: BlockId| matches!(m.frame().body.blocks[block].instructions[0].op, Op::Unreachable);
    let (doomed, live): (Vec<_>, Vec<_>) = by_block.into_iter().partition(|&(_, block)| is_doomed(block));
    for (condition, block) in doomed {
        jump(m, block, m.state().and(t, condition))?;
    }
    let conditions: Vec<Term> = live.iter().map(|&(condition, _)| condition).collect();
    for (path, (_, block)) in m.state().path.fork(t, &conditions).into_iter().zip(live) {
        jump(m, block, State { path, ..m.state().clone() })?;
    }
    Ok(())
}

/// Goes to the block with that index, or to the last if there is none.
pub fn jump_to_numbered<'m>(m: &mut impl Machine<'m>, index: Term, blocks: &[BlockId]) -> Result<()> {
    let (t, Some((&last, others))) = (m.terms(), blocks.split_last()) else { return Ok(()) };
    let is = |at: usize| t.eq(index, t.int(t.width(index), at as u64));
    let mut arms: Vec<_> = others.iter().enumerate().map(|(at, &block)| (is(at), block)).collect();
    arms.push((t.not(t.any(arms.iter().map(|&(is, _)| is))), last));
    jump_to_one(m, arms)
}

/// Sends a state from the current block to another.
pub fn jump<'m>(m: &mut impl Machine<'m>, to: BlockId, state: State) -> Result<()> {
    if state.active(m.terms()) == Term::FALSE {
        return Ok(());
    }
    let (body, flow, from) = (m.frame().body, m.frame().flow.clone(), m.frame().block);
    let mut values = Vec::new();
    for (index, &id) in flow.carried[to].iter().enumerate() {
        values.push(match body.blocks[to].instructions.get(index).map(|instruction| &instruction.op) {
            Some(Op::Phi { incoming }) => shape::value_of(
                m,
                &incoming.iter().find(|&&(_, block)| block == from).expect("a phi lists each predecessor").0,
            )?,
            _ => m.frame().values[id].clone(),
        });
    }
    // Passes add and remove such blocks freely, and where edges are joined decides the terms.
    let Some(&next) = flow.relays.get(&to).filter(|_| m.options().skips_forwarding_blocks) else {
        m.frame_mut().pending[to].push(Edge { state, values });
        return Ok(());
    };
    flow.carried[to].iter().zip(values).for_each(|(&id, value)| m.frame_mut().values[id] = value);
    m.frame_mut().block = to;
    let jumped = jump(m, next, state);
    m.frame_mut().block = from;
    jumped
}

/// Throws `exception` when `condition` holds: to the landing pad, or else out of the function.
pub fn unwind_when<'m>(
    m: &mut impl Machine<'m>,
    condition: Term,
    exception: Value,
    handler: Option<BlockId>,
) -> Result<()> {
    let t = m.terms();
    if handler.is_none() && m.frame().flow.funclets.keeps_exceptions(m.frame().body, m.frame().block) {
        m.undefined_when(condition, "it unwinds to the caller from a funclet that unwinds elsewhere");
    }
    let [thrown, returned] = &m.state().path.fork(t, &[condition, t.not(condition)])[..] else {
        unreachable!("two arms")
    };
    let state = State { path: thrown.clone(), exception, ..m.state().clone() };
    match handler {
        Some(handler) => jump(m, handler, state)?,
        None => m.frame_mut().unwinds.push(Edge { state, values: Vec::new() }),
    }
    if handler.is_none() && m.frame().callers.is_empty() {
        stop_when(m, condition);
    } else {
        m.state_mut().path = returned.clone();
    }
    Ok(())
}

/// Ends the run when `condition` holds.
pub fn stop_when<'m>(m: &mut impl Machine<'m>, condition: Term) {
    m.state_mut().running = m.terms().and(m.state().running, m.terms().not(condition));
}
