//! What can be said of a loop's values and writes before its body is executed.

use refines_ir::{Definition, Instruction, Op, Operand, Type};
use refines_term::{Term, Terms};

use super::flow::LoopOutline;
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

    /// The stores of a loop. `object_of` gives the provenance of a value at its head that keeps it.
    pub(super) fn stores_in(
        &mut self,
        outline: &LoopOutline,
        object_of: &dyn Fn(refines_ir::ValueId) -> Option<Provenance>,
    ) -> Result<Vec<Store<'m>>> {
        let mut stores = Vec::new();
        for instruction in self.instructions_in(outline) {
            let Op::Store { value, pointer, .. } = &instruction.op else { continue };
            let (ty, space) = (self.type_of(value), self.type_of(pointer).address_space().unwrap_or(0));
            let aliasing = self.aliasing_of(instruction)?;
            let is_plain = |provenance: &Provenance| provenance.is_wildcard(self.t) == Term::FALSE;
            let provenance = self.fixed_provenance(outline, pointer, object_of, MAX_DEPTH)?.filter(is_plain);
            let fixed = self.fixed_value(outline, pointer, MAX_DEPTH)?.filter(|_| provenance.is_some());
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
    fn defined_in(&self, outline: &LoopOutline, operand: &Operand) -> Option<&'m Instruction> {
        let body = self.frame.body;
        match body.values[operand.as_local()?].definition {
            Definition::Instruction { block, index } if outline.blocks.contains(&block) => {
                Some(&body.blocks[block].instructions[index])
            }
            _ => None,
        }
    }

    /// The value of an operand, if it is plainly the same in each pass.
    fn fixed_value(&mut self, outline: &LoopOutline, operand: &Operand, depth: u32) -> Result<Option<Value>> {
        let Some(instruction) = self.defined_in(outline, operand) else {
            // A value whose block was never reached is used only where execution cannot get.
            return self.operand(operand).map(|value| Some(value).filter(|value| !value.is_empty()));
        };
        let is_harmless = match &instruction.op {
            Op::Cast { op, .. } => matches!(
                op,
                refines_ir::CastOp::ZExt | refines_ir::CastOp::SExt | refines_ir::CastOp::BitCast
            ),
            op => matches!(op, Op::GetElementPtr { .. }),
        };
        if depth == 0 || !is_harmless {
            return Ok(None);
        }
        let operands =
            instruction.operands().into_iter().map(|operand| self.fixed_value(outline, operand, depth - 1));
        let Some(operands) = operands.collect::<Result<Option<Vec<Value>>>>()? else { return Ok(None) };
        self.operation(&instruction.op, refines_ir::Flags::NONE, &instruction.ty, &operands).map(Some)
    }

    fn fixed_provenance(
        &mut self,
        outline: &LoopOutline,
        pointer: &Operand,
        object_of: &dyn Fn(refines_ir::ValueId) -> Option<Provenance>,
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
