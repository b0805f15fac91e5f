//! Executes the blocks of a segment, each after those that lead to it.

use std::collections::BTreeMap;

use refines_ir::{BlockId, Flags, Instruction, Op};
use refines_semantics::float;
use refines_semantics::machine::{Context, Machine};
use refines_semantics::model::{LoopOutline, Result};
use refines_semantics::value::Lane;
use refines_term::{Term, Terms};

use super::code::{Kind, Point};
use super::machine::SegmentMachine;
use super::slices::is_scalable;
use super::values::{Env, compute, operand};
use super::{accesses, folds, hoisted};
use crate::side::Side;

/// One way in which execution gets somewhere.
#[derive(Clone, Default)]
pub struct Edge {
    /// The conditions of the branches on the way.
    pub path: Vec<Term>,
    pub env: Env,
}

impl Edge {
    pub fn guard(&self, t: &Terms) -> Term {
        t.all(self.path.iter().copied())
    }
}

/// The edges of one side that are on their way.
#[derive(Default)]
pub struct Walk {
    /// By the rank of the block that they have reached.
    pending: BTreeMap<usize, Vec<Edge>>,
    arrived: BTreeMap<Point, Vec<Edge>>,
}

impl Walk {
    /// Executes one pass of a loop that has no event. Gives the edge back to its header.
    pub fn pass(
        &mut self,
        m: &mut SegmentMachine<'_, '_>,
        outline: &LoopOutline,
        edge: Edge,
    ) -> Result<Option<Edge>> {
        self.execute(m, outline.header, 0, edge)?;
        self.drain(m, |block| outline.blocks.contains(&block))?;
        let header = Point::Header(outline.header);
        Ok(self.arrived.remove(&header).map(|edges| join(m, header, edges)))
    }

    /// Executes all that is left, and gives the edge to each cut.
    pub fn finish(mut self, m: &mut SegmentMachine<'_, '_>) -> Result<Vec<(Point, Edge)>> {
        self.drain(m, |_| true)?;
        let deleted =
            m.code().deleted.and_then(|header| Some((header, self.arrived.remove(&Point::Header(header))?)));
        if let Some((header, edges)) = deleted {
            let (entry, made) = (join(m, Point::Header(header), edges), m.segment.accesses[0].len());
            let (last, outline) = (
                hoisted::skip_to_last_pass(m, header, entry)?,
                m.code().loop_at(header).expect("it is a header"),
            );
            // That pass is sure to leave the loop, and its accesses are accounted for with those of the others.
            m.aside(|m| self.pass(m, outline, last))?;
            m.segment.accesses[0].truncate(made);
            m.segment.writes[0].clear();
            self.drain(m, |_| true)?;
        }
        Ok(self.arrived.into_iter().map(|(point, edges)| (point, join(m, point, edges))).collect())
    }

    fn drain(&mut self, m: &mut SegmentMachine<'_, '_>, is_due: impl Fn(BlockId) -> bool) -> Result<()> {
        let order = m.code().flow.reverse_postorder();
        while let Some(rank) = self.pending.keys().copied().find(|&rank| is_due(order[rank])) {
            let edges = self.pending.remove(&rank).unwrap_or_default();
            let edge = join(m, Point::Header(order[rank]), edges);
            self.execute(m, order[rank], 0, edge)?;
        }
        Ok(())
    }

    /// Executes a block from the instruction with that index on.
    pub fn execute(
        &mut self,
        m: &mut SegmentMachine<'_, '_>,
        block: BlockId,
        first: usize,
        mut edge: Edge,
    ) -> Result<()> {
        let code = m.code();
        m.check_time()?;
        m.segment.guard = edge.guard(m.terms());
        for (index, instruction) in code.body.blocks[block].instructions.iter().enumerate().skip(first) {
            m.segment.is_scalable = m.slices.is_some() && is_scalable(code, instruction);
            let result = match code.kind_of(instruction) {
                Kind::Phi => {
                    let value = edge.env[&instruction.result.expect("a phi has a result")].clone();
                    float::apply_fast_math(m, instruction.flags, &instruction.ty, value)?
                }
                Kind::Computation => compute(m, &edge.env, instruction)?,
                Kind::Access => accesses::execute(m, &edge.env, instruction)?,
                Kind::Moved => hoisted::execute(m, &edge.env, instruction)?,
                Kind::Jump => return self.branch(m, block, instruction, edge),
                Kind::Event => {
                    self.arrived.entry(Point::Event(block, index)).or_default().push(edge);
                    return Ok(());
                }
            };
            m.settle_undefined(&[]);
            edge.env.extend(instruction.result.map(|id| (id, result)));
        }
        Ok(())
    }

    fn branch(
        &mut self,
        m: &mut SegmentMachine<'_, '_>,
        block: BlockId,
        instruction: &Instruction,
        edge: Edge,
    ) -> Result<()> {
        let t = m.terms();
        let decide = |m: &mut SegmentMachine<'_, '_>, on| -> Result<Term> {
            let lane = operand(m, &edge.env, on)?[0];
            if m.side == Side::Source && !m.segment.is_aside {
                let guard = m.segment.guard;
                m.segment.branches.entry(lane).and_modify(|when| *when = t.or(*when, guard)).or_insert(guard);
            }
            Ok(m.require_defined(lane, "it branches on poison", "it branches on undef").bits)
        };
        let arms = match &instruction.op {
            Op::Br { target } => vec![(Term::TRUE, *target)],
            Op::CondBr { condition, if_true, if_false } => {
                let holds = decide(m, condition)?;
                vec![(holds, *if_true), (t.not(holds), *if_false)]
            }
            Op::Switch { value, default, cases } => {
                let (bits, mut arms) = (decide(m, value)?, Vec::new());
                for (case, target) in cases {
                    arms.push((t.eq(bits, m.constant(case)?[0].bits), *target));
                }
                arms.push((t.not(t.any(arms.iter().map(|arm| arm.0))), *default));
                arms
            }
            _ => {
                m.undefined_when(Term::TRUE, "it is unreachable");
                Vec::new()
            }
        };
        m.settle_undefined(&[0, m.segment.passes - 1]);
        for (condition, target) in arms.into_iter().filter(|arm| arm.0 != Term::FALSE) {
            let mut edge = edge.clone();
            edge.path.extend((condition != Term::TRUE).then_some(condition));
            self.jump(m, block, target, edge)?;
        }
        Ok(())
    }

    /// Takes an edge between two blocks.
    pub fn jump(
        &mut self,
        m: &mut SegmentMachine<'_, '_>,
        from: BlockId,
        to: BlockId,
        mut edge: Edge,
    ) -> Result<()> {
        let (code, before) = (m.code(), edge.env.clone());
        for (id, phi) in code.phis(to) {
            let Op::Phi { incoming } = &phi.op else { continue };
            let (value, _) = incoming.iter().find(|entry| entry.1 == from).expect("a phi has each edge");
            let mut value = operand(m, &before, value)?;
            if m.side == Side::Source {
                value.iter_mut().for_each(|lane| lane.poison = m.reduced(lane.poison));
            }
            edge.env.insert(id, value);
        }
        match code.loop_at(to) {
            Some(_) => self.arrived.entry(Point::Header(to)).or_default().push(edge),
            None => self.pending.entry(code.rank[&to]).or_default().push(edge),
        }
        Ok(())
    }

    /// Makes an edge end at a loop's header.
    pub fn arrive(&mut self, header: BlockId, edge: Edge) {
        self.arrived.entry(Point::Header(header)).or_default().push(edge);
    }
}

/// The one edge that stands for several, with the values that are defined at that point.
fn join(m: &mut SegmentMachine<'_, '_>, point: Point, mut edges: Vec<Edge>) -> Edge {
    let (t, code) = (m.terms(), m.code());
    let path = joined_path(t, edges.iter().map(|edge| edge.path.clone()).collect());
    let shared = shared_length(edges.iter().map(|edge| &edge.path));
    m.segment.guard = t.all(path.iter().copied());
    let mut env = edges.pop().expect("some edge gets there").env;
    for id in env.keys().copied().filter(|&id| !code.is_available(id, point)).collect::<Vec<_>>() {
        env.remove(&id);
    }
    for other in edges.iter().rev() {
        let is_taken = t.all(other.path[shared..].iter().copied());
        for (id, value) in env.clone() {
            // Only a path through a loop's header, which ends the segment, could define it anew on one edge alone.
            let Some(theirs) = other.env.get(&id).filter(|&theirs| *theirs != value) else { continue };
            let choose = |(&a, &b): (&Lane, &Lane)| {
                let lane = Lane::ite(t, is_taken, a, b);
                folds::follow_choice(m, Flags::default(), [Lane::defined(is_taken), a, b], lane);
                lane
            };
            env.insert(id, theirs.iter().zip(&value).map(choose).collect());
        }
    }
    Edge { path, env }
}

/// How many conditions all the paths start with.
fn shared_length<'a>(mut paths: impl Iterator<Item = &'a Vec<Term>>) -> usize {
    let Some(first) = paths.next() else { return 0 };
    paths.map(|path| path.iter().zip(first).take_while(|(a, b)| a == b).count()).fold(first.len(), usize::min)
}

/// The path that is taken if any of these is. Two that differ only in the last branch are the one before it.
fn joined_path(t: &Terms, mut paths: Vec<Vec<Term>>) -> Vec<Term> {
    let mut index = 0;
    while index < paths.len() {
        let mut opposite = paths[index].clone();
        opposite.last_mut().into_iter().for_each(|last| *last = t.not(*last));
        match paths.iter().position(|other| *other == opposite && !opposite.is_empty()) {
            Some(other) => {
                paths[index].pop();
                paths.remove(other);
                index = 0;
            }
            None => index += 1,
        }
    }
    let shared = shared_length(paths.iter());
    let rest = t.any(paths.iter().map(|path| t.all(path[shared..].iter().copied())));
    paths[0][..shared].iter().copied().chain((rest != Term::TRUE).then_some(rest)).collect()
}
