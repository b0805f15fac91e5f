//! The rules about edges: phis, exception pads, and that definitions dominate their uses.

use cranelift_entity::SecondaryMap;

use super::require;
use crate::lexer::{TokenKind, tokens};
use crate::{
    Block, BlockId, Body, Constant, ControlFlow, Definition, Error, Instruction, Module, Op, Operand, Span,
    ValueId,
};

pub(super) fn check(module: &Module, body: &Body) -> Result<(), Error> {
    let flow = ControlFlow::new(body);
    let mut checker =
        Checker { module, body, flow, edge_dominates: SecondaryMap::new(), pads: SecondaryMap::new() };
    for (id, block) in &body.blocks {
        checker.pads[id] = checker.check_order(block)?;
    }
    for (id, block) in &body.blocks {
        checker.check_edges(id)?;
        for (index, instruction) in block.instructions.iter().enumerate() {
            checker.check_uses(id, index, instruction)?;
        }
    }
    Ok(())
}

/// Whether `op` is one that only unwinding leads to.
pub(super) fn is_pad(op: &Op) -> bool {
    matches!(op, Op::LandingPad { .. } | Op::CatchPad { .. } | Op::CleanupPad { .. } | Op::CatchSwitch { .. })
}

struct Checker<'a> {
    module: &'a Module,
    body: &'a Body,
    flow: ControlFlow,
    /// For a block that ends in `invoke`: whether its normal edge dominates that edge's target.
    edge_dominates: SecondaryMap<BlockId, Option<bool>>,
    /// Whether each block starts with a pad.
    pads: SecondaryMap<BlockId, bool>,
}

impl Checker<'_> {
    /// Checks that phis come first and a pad next, and says whether there is a pad.
    fn check_order(&self, block: &Block) -> Result<bool, Error> {
        let mut rest =
            block.instructions.iter().skip_while(|instruction| matches!(instruction.op, Op::Phi { .. }));
        let has_pad = rest.next().is_some_and(|first| is_pad(&first.op));
        for Instruction { op, span, .. } in rest {
            require!(*span => !matches!(op, Op::Phi { .. }), "a `phi` must come before all other instructions of its block");
            require!(*span => !is_pad(op), "only phis may come before a `{}` in its block", op.name());
        }
        Ok(has_pad)
    }

    fn check_edges(&self, id: BlockId) -> Result<(), Error> {
        let Instruction { op, span, .. } = self.body.blocks[id].terminator();
        for (position, target) in op.successors().into_iter().enumerate() {
            let name = &self.body.blocks[target].name;
            require!(*span => target != self.body.entry(), "nothing may branch to the entry block `%{name}`");
            let unwinds = match op {
                Op::Invoke { .. } => position == 1,
                _ => matches!(op, Op::CatchSwitch { .. } | Op::CleanupRet { .. }),
            };
            require!(*span => !unwinds || self.pads[target], "this unwinds to `%{name}`, which does not start with a `landingpad` or another pad");
            require!(*span => unwinds || !self.pads[target], "`%{name}` starts with a pad, so only unwinding may lead to it");
        }
        Ok(())
    }

    fn check_uses(&mut self, block: BlockId, index: usize, instruction: &Instruction) -> Result<(), Error> {
        let undominated = match &instruction.op {
            Op::Phi { incoming } => {
                self.check_phi(block, incoming, instruction.span)?;
                let mut locals = incoming.iter().filter_map(|(value, from)| Some((value.as_local()?, *from)));
                locals.find(|&(value, from)| !self.reaches_edge(value, from, block)).map(|(value, _)| value)
            }
            op => op
                .operands()
                .into_iter()
                .filter_map(Operand::as_local)
                .find(|&value| !self.reaches(value, block, index)),
        };
        let Some(value) = undominated else { return Ok(()) };
        let value = &self.body.values[value];
        let mut words = tokens(self.module.text(), instruction.span);
        let usage = words.find(|word| {
            word.kind == TokenKind::Local && word.span != value.span && word.name().to_string() == value.name
        });
        let message = format!("`%{}` is used where its definition does not dominate the use", value.name);
        Err(Error::new(usage.map_or(instruction.span, |usage| usage.span), message)
            .with_note(value.span, "defined here"))
    }

    /// Whether `value` is defined on every path to instruction `position` of `user`.
    fn reaches(&mut self, value: ValueId, user: BlockId, position: usize) -> bool {
        let Definition::Instruction { block, index } = self.body.values[value].definition else {
            return true;
        };
        if !self.flow.is_reachable(user) {
            return true;
        }
        match self.body.blocks[block].instructions[index].op {
            Op::Invoke { normal, .. } => {
                self.flow.dominates(normal, user) && self.is_only_way_in(block, normal)
            }
            _ if block == user => index < position,
            _ => self.flow.dominates(block, user),
        }
    }

    fn reaches_edge(&mut self, value: ValueId, from: BlockId, to: BlockId) -> bool {
        let last = self.body.blocks[from].terminator();
        let is_result_of_edge =
            last.result == Some(value) && matches!(last.op, Op::Invoke { normal, .. } if normal == to);
        is_result_of_edge || self.reaches(value, from, usize::MAX)
    }

    /// Whether `to` can first be entered only from `from`.
    fn is_only_way_in(&mut self, from: BlockId, to: BlockId) -> bool {
        *self.edge_dominates[from].get_or_insert_with(|| {
            self.flow.predecessors(to).iter().all(|&other| other == from || self.flow.dominates(to, other))
        })
    }

    fn check_phi(&self, block: BlockId, incoming: &[(Operand, BlockId)], span: Span) -> Result<(), Error> {
        let name = |block: BlockId| &self.body.blocks[block].name;
        let mut entries: Vec<_> = incoming.iter().collect();
        entries.sort_by_key(|entry| entry.1);
        for pair in entries.windows(2).filter(|pair| pair[0].1 == pair[1].1) {
            require!(span => same_value(&pair[0].0, &pair[1].0), "this `phi` has two different values for the predecessor `%{}`", name(pair[0].1));
        }
        // Predecessors are listed in the order of the blocks, as the entries now are.
        let edges = self.flow.predecessors(block);
        let listed = |position: usize| entries.get(position).map(|entry| entry.1);
        let differs = |&position: &usize| listed(position) != edges.get(position).copied();
        let Some(position) = (0..entries.len().max(edges.len())).find(differs) else { return Ok(()) };
        let culprit = listed(position).into_iter().chain(edges.get(position).copied()).min().unwrap_or(block);
        let entry_count = entries.iter().filter(|entry| entry.1 == culprit).count();
        let edge_count = edges.iter().filter(|&&edge| edge == culprit).count();
        let culprit = name(culprit);
        let message = match (entry_count, edge_count) {
            (0, _) => format!("this `phi` has no value for the predecessor `%{culprit}`"),
            (_, 0) => {
                format!("this `phi` names `%{culprit}`, which is not a predecessor of `%{}`", name(block))
            }
            _ => format!(
                "this `phi` needs one entry for each edge from `%{culprit}`: {edge_count}, not {entry_count}"
            ),
        };
        Err(Error::new(span, message))
    }
}

fn same_value(a: &Operand, b: &Operand) -> bool {
    a.as_constant().zip(b.as_constant()).map_or(a == b, |(a, b)| same_constant(a, b))
}

/// Whether two constants of one type are the same, however their members are written.
fn same_constant(a: &Constant, b: &Constant) -> bool {
    let same_member =
        |index| a.member(index).zip(b.member(index)).is_some_and(|(a, b)| same_constant(&a, &b));
    a == b || a.ty().member_count().is_some_and(|count| count > 0 && (0..count).all(same_member))
}
