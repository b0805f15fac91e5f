//! What can be said of a loop's values and writes before its body is executed.

use refines_ir::{BinaryOp, Block, Body, CastOp, Definition, Instruction, Op, Operand, Type, ValueId};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use super::Edge;
use super::flow::LoopOutline;
use super::plan::{Relation, Shape, Variable};
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{AliasId, Aliasing, Location, Place, Provenance, split_address};
use crate::value::Value;

/// How many instructions deep a value is followed to find that the loop does not change it.
const MAX_DEPTH: u32 = 6;

/// The stores of a loop. A read that may alias none of them finds what it would before the loop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LoopWrites(pub(super) Vec<LoopWrite>);

/// One store, as far as it is the same in each pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LoopWrite {
    pub object: Option<Term>,
    /// The address and the length.
    pub range: Option<(Term, u64)>,
    pub aliasing: AliasId,
}

impl LoopWrites {
    /// Whether no store of the loop can change what a read finds.
    pub fn spare(&self, t: &Terms, rules: &Aliasing, at: Location, len: u32, aliasing: AliasId) -> bool {
        let (base, start) = split_address(t, at.address);
        let is_beside = |(address, written): (Term, u64)| {
            let (other_base, other) = split_address(t, address);
            base == other_base && (start + i128::from(len) <= other || other + i128::from(written) <= start)
        };
        self.0.iter().all(|write| {
            rules.separates(write.aliasing, aliasing)
                || write.object.is_some_and(|object| t.eq(object, at.object) == Term::FALSE)
                || write.range.is_some_and(is_beside)
        })
    }
}

/// A store of the loop.
pub(super) struct Store<'m> {
    pub instruction: &'m Instruction,
    pub ty: Type,
    pub write: LoopWrite,
    pub provenance: Option<Provenance>,
    /// Where it writes, if that is the same in each pass.
    pub place: Option<Place>,
}

impl<'m> Encoder<'_, 'm> {
    /// The instructions of a loop, in the order of the text.
    pub(super) fn instructions_in(&self, outline: &LoopOutline) -> Vec<&'m Instruction> {
        let blocks = self.frame.body.blocks.iter().filter(|(id, _)| outline.blocks.contains(id));
        blocks.flat_map(|(_, block)| &block.instructions).collect()
    }

    /// Adds to a shape the scalars that each pass plainly computes anew, which spares an encoding.
    pub(super) fn foresee_changes(&self, outline: &LoopOutline, entry: &Edge, shape: &mut Shape) {
        let scalars = self.frame.flow.carried[outline.head].iter().zip(&entry.values);
        for (&id, _) in scalars.filter(|(_, value)| value.len() == 1) {
            let (mut pending, mut seen) = (vec![id], FxHashSet::default());
            while let Some(value) = pending.pop() {
                match self.defined_in(outline, &Operand::Local(value)).map(|instruction| &instruction.op) {
                    Some(Op::Phi { incoming }) => {
                        let inside = incoming.iter().filter(|(_, from)| outline.blocks.contains(from));
                        let values = inside.filter_map(|(operand, _)| operand.as_local());
                        pending.extend(values.filter(|&value| seen.insert(value)));
                    }
                    Some(_) => {
                        shape.rejected.insert((Variable::Value(id, 0), Relation::Fixed));
                        break;
                    }
                    None => {}
                }
            }
        }
    }

    /// The phis that the target has gained at the head and that may hold what memory does: the position
    /// of each, and that place.
    pub(super) fn homes(&mut self, outline: &LoopOutline, shape: &Shape) -> Result<Vec<(usize, Place)>> {
        let (body, mut homes) = (self.frame.body, Vec::new());
        let Some(source) = self.world.source.function.body.as_ref() else { return Ok(homes) };
        let phis = |block: &'m Block| {
            block
                .instructions
                .iter()
                .filter(|it| matches!(it.op, Op::Phi { .. }))
                .filter_map(|phi| phi.result)
        };
        let head = &body.blocks[outline.head];
        let namesake = source.blocks.values().find(|block| block.name == head.name);
        let known: Vec<&str> =
            namesake.into_iter().flat_map(phis).map(|id| &*source.values[id].name).collect();
        if self.side == Side::Source
            || self.world.arc.is_some()
            || namesake.is_none()
            || phis(head).count() <= known.len()
        {
            return Ok(homes);
        }
        for (position, id) in phis(head).enumerate() {
            let (name, ty) = (&body.values[id].name, &body.values[id].ty);
            let is_known = known.contains(&name.as_str()) && name.parse::<u64>().is_err();
            let is_scalar = ty.is_int() || ty.is_float() || ty.is_pointer();
            if is_known || !is_scalar || shape.rejected.contains(&(Variable::Value(id, 0), Relation::Stored))
            {
                continue;
            }
            for pointer in loaded_from(body, id) {
                if let Some(fixed) = self.fixed_value(outline, pointer)? {
                    let (space, fixed) = (self.type_of(pointer).address_space().unwrap_or(0), fixed[0]);
                    let fixed = self.world.undefs.plain_lane(self.t, fixed);
                    homes.push((position, self.place(space, fixed)));
                    break;
                }
            }
        }
        Ok(homes)
    }

    /// The stores of a loop. `object_of` gives the provenance of a value at its head that keeps it.
    pub(super) fn stores_in(
        &mut self,
        outline: &LoopOutline,
        object_of: &dyn Fn(ValueId) -> Option<Provenance>,
    ) -> Result<Vec<Store<'m>>> {
        let mut stores = Vec::new();
        for instruction in self.instructions_in(outline) {
            let Op::Store { value, pointer, .. } = &instruction.op else { continue };
            let (ty, space) = (self.type_of(value), self.type_of(pointer).address_space().unwrap_or(0));
            let aliasing = self.aliasing_of(instruction)?;
            let is_plain = |provenance: &Provenance| provenance.is_wildcard(self.t) == Term::FALSE;
            let provenance = self.fixed_provenance(outline, pointer, object_of, MAX_DEPTH)?.filter(is_plain);
            let fixed = self.fixed_value(outline, pointer)?.filter(|_| provenance.is_some());
            let fixed = fixed.map(|pointer| self.world.undefs.plain_lane(self.t, pointer[0]));
            let place = fixed.map(|pointer| Place { aliasing, ..self.place(space, pointer) });
            let range = place.map(|place| (place.address, self.store_size(&ty)));
            let object = provenance.map(|provenance| self.world.undefs.plain(self.t, provenance.object));
            stores.push(Store {
                instruction,
                ty,
                write: LoopWrite { object, range, aliasing },
                provenance,
                place,
            });
        }
        Ok(stores)
    }

    /// The instruction that defines an operand, if it lies in the loop.
    pub(super) fn defined_in(&self, outline: &LoopOutline, operand: &Operand) -> Option<&'m Instruction> {
        let body = self.frame.body;
        match body.values[operand.as_local()?].definition {
            Definition::Instruction { block, index } if outline.blocks.contains(&block) => {
                Some(&body.blocks[block].instructions[index])
            }
            _ => None,
        }
    }

    /// The value of an operand, if it is plainly the same in each pass.
    fn fixed_value(&mut self, outline: &LoopOutline, operand: &Operand) -> Result<Option<Value>> {
        self.value_in_pass(outline, operand, &[])
    }

    /// The value of an operand, flags aside, if it follows plainly from those that the head is given.
    pub(super) fn value_in_pass(
        &mut self,
        outline: &LoopOutline,
        operand: &Operand,
        at_head: &[Value],
    ) -> Result<Option<Value>> {
        self.derive(outline, operand, at_head, MAX_DEPTH)
    }

    fn derive(
        &mut self,
        outline: &LoopOutline,
        operand: &Operand,
        at_head: &[Value],
        depth: u32,
    ) -> Result<Option<Value>> {
        let Some(instruction) = self.defined_in(outline, operand) else {
            // A value whose block was never reached is used only where execution cannot get.
            return self.operand(operand).map(|value| Some(value).filter(|value| !value.is_empty()));
        };
        let mut carried = self.frame.flow.carried[outline.head].iter().zip(at_head);
        if let Some((_, value)) = carried.find(|&(&id, _)| Some(id) == instruction.result) {
            return Ok(Some(value.clone()));
        }
        let is_harmless = match &instruction.op {
            Op::Cast { op, .. } => matches!(op, CastOp::ZExt | CastOp::SExt | CastOp::BitCast),
            Op::Binary { op, .. } => {
                matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)
            }
            op => matches!(op, Op::GetElementPtr { .. }),
        };
        if depth == 0 || !is_harmless {
            return Ok(None);
        }
        let operands = instruction
            .operands()
            .into_iter()
            .map(|operand| self.derive(outline, operand, at_head, depth - 1));
        let Some(operands) = operands.collect::<Result<Option<Vec<Value>>>>()? else { return Ok(None) };
        self.operation(&instruction.op, refines_ir::Flags::NONE, &instruction.ty, &operands).map(Some)
    }

    fn fixed_provenance(
        &mut self,
        outline: &LoopOutline,
        pointer: &Operand,
        object_of: &dyn Fn(ValueId) -> Option<Provenance>,
        depth: u32,
    ) -> Result<Option<Provenance>> {
        match self.defined_in(outline, pointer).map(|instruction| &instruction.op) {
            None => Ok(self.operand(pointer)?.first().and_then(|lane| lane.provenance)),
            Some(Op::GetElementPtr { base, .. }) if depth > 0 => {
                self.fixed_provenance(outline, base, object_of, depth - 1)
            }
            Some(_) => Ok(pointer.as_local().and_then(object_of)),
        }
    }
}

/// The pointers of the loads whose results a phi may take, through other phis.
fn loaded_from(body: &Body, phi: ValueId) -> Vec<&Operand> {
    let (mut pending, mut seen, mut pointers) = (vec![phi], FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        match body.instruction_of(value).map(|instruction| &instruction.op) {
            Some(Op::Phi { incoming }) => {
                let values = incoming.iter().filter_map(|(operand, _)| operand.as_local());
                pending.extend(values.filter(|&value| seen.insert(value)));
            }
            Some(Op::Load { pointer, .. }) => pointers.push(pointer),
            _ => {}
        }
    }
    pointers
}
