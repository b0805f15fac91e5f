//! What can be said of a loop's values and writes before its body is executed.

use refines_ir::{BinaryOp, Block, Body, CastOp, Definition, Instruction, Op, Operand, Type, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::{Edge, LoopOutline, MayWrite, Place, Result};
use refines_semantics::value::{Provenance, Value};
use refines_semantics::{memory, operation, shape};
use refines_term::Term;
use rustc_hash::FxHashSet;

use crate::machine::PairMachine;
use crate::plan::{Relation, Shape, Variable};
use crate::side::Side;

/// How many instructions deep a value is followed to find that the loop does not change it.
const MAX_DEPTH: u32 = 6;

/// A store of the loop.
pub struct Store<'m> {
    pub instruction: &'m Instruction,
    pub ty: Type,
    pub write: MayWrite,
    pub provenance: Option<Provenance>,
    /// Where it writes, if that is the same in each pass.
    pub place: Option<Place>,
}

/// The instructions of a loop, in the order of the text.
pub fn instructions_in<'m>(m: &PairMachine<'_, 'm>, outline: &LoopOutline) -> Vec<&'m Instruction> {
    let blocks = m.execution.frame.body.blocks.iter().filter(|(id, _)| outline.blocks.contains(id));
    blocks.flat_map(|(_, block)| &block.instructions).collect()
}

/// Adds to a shape the scalars that each pass plainly computes anew, which spares an encoding.
pub fn foresee_changes(m: &PairMachine<'_, '_>, outline: &LoopOutline, entry: &Edge, shape: &mut Shape) {
    let scalars = m.execution.frame.flow.carried[outline.head].iter().zip(&entry.values);
    for (&id, _) in scalars.filter(|(_, value)| value.len() == 1) {
        let (mut pending, mut seen) = (vec![id], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match defined_in(m, outline, &Operand::Local(value)).map(|instruction| &instruction.op) {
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
pub fn homes_of<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    shape: &Shape,
) -> Result<Vec<(usize, Place)>> {
    let (body, mut homes) = (m.execution.frame.body, Vec::new());
    let Some(source) = m.pair.source.function.body.as_ref() else { return Ok(homes) };
    let phis = |block: &'m Block| {
        block.instructions.iter().filter(|it| matches!(it.op, Op::Phi { .. })).filter_map(|phi| phi.result)
    };
    let head = &body.blocks[outline.head];
    let namesake = source.blocks.values().find(|block| block.name == head.name);
    let known: Vec<&str> = namesake.into_iter().flat_map(phis).map(|id| &*source.values[id].name).collect();
    if m.side == Side::Source
        || m.pair.arc.is_some()
        || namesake.is_none()
        || phis(head).count() <= known.len()
    {
        return Ok(homes);
    }
    for (position, id) in phis(head).enumerate() {
        let (name, ty) = (&body.values[id].name, &body.values[id].ty);
        let is_known = known.contains(&name.as_str()) && name.parse::<u64>().is_err();
        let is_scalar = ty.is_int() || ty.is_float() || ty.is_pointer();
        if is_known || !is_scalar || shape.rejected.contains(&(Variable::Value(id, 0), Relation::Stored)) {
            continue;
        }
        for pointer in loaded_from(body, id) {
            if let Some(fixed) = fixed_value(m, outline, pointer)? {
                let (space, fixed) = (m.type_of(pointer).address_space().unwrap_or(0), fixed[0]);
                let fixed = m.plain_lane(fixed);
                homes.push((position, memory::locate(m, space, fixed)));
                break;
            }
        }
    }
    Ok(homes)
}

/// The stores of a loop. `object_of` gives the provenance of a value at its head that keeps it.
pub fn stores_in<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    object_of: &dyn Fn(ValueId) -> Option<Provenance>,
) -> Result<Vec<Store<'m>>> {
    let mut stores = Vec::new();
    for instruction in instructions_in(m, outline) {
        let Op::Store { value, pointer, .. } = &instruction.op else { continue };
        let (ty, space) = (m.type_of(value), m.type_of(pointer).address_space().unwrap_or(0));
        let aliasing = memory::aliasing_of(m, instruction)?;
        let t = m.terms();
        let is_plain = |provenance: &Provenance| provenance.is_wildcard(t) == Term::FALSE;
        let provenance = fixed_provenance(m, outline, pointer, object_of, MAX_DEPTH)?.filter(is_plain);
        let fixed = fixed_value(m, outline, pointer)?.filter(|_| provenance.is_some());
        let fixed = fixed.map(|pointer| m.plain_lane(pointer[0]));
        let place = fixed.map(|pointer| Place { aliasing, ..memory::locate(m, space, pointer) });
        let range = place.map(|place| (place.address, memory::store_size(m, &ty)));
        let object = provenance.map(|provenance| m.plain(provenance.object));
        stores.push(Store {
            instruction,
            ty,
            write: MayWrite { object, range, aliasing },
            provenance,
            place,
        });
    }
    Ok(stores)
}

/// The instruction that defines an operand, if it lies in the loop.
pub fn defined_in<'m>(
    m: &PairMachine<'_, 'm>,
    outline: &LoopOutline,
    operand: &Operand,
) -> Option<&'m Instruction> {
    let body = m.execution.frame.body;
    match body.values[operand.as_local()?].definition {
        Definition::Instruction { block, index } if outline.blocks.contains(&block) => {
            Some(&body.blocks[block].instructions[index])
        }
        _ => None,
    }
}

/// The value of an operand, if it is plainly the same in each pass.
fn fixed_value(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    operand: &Operand,
) -> Result<Option<Value>> {
    value_in_pass(m, outline, operand, &[])
}

/// The value of an operand, flags aside, if it follows plainly from those that the head is given.
pub fn value_in_pass(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    operand: &Operand,
    at_head: &[Value],
) -> Result<Option<Value>> {
    derive(m, outline, operand, at_head, MAX_DEPTH)
}

pub fn derive(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    operand: &Operand,
    at_head: &[Value],
    depth: u32,
) -> Result<Option<Value>> {
    let Some(instruction) = defined_in(m, outline, operand) else {
        // A value whose block was never reached is used only where execution cannot get.
        return shape::value_of(m, operand).map(|value| Some(value).filter(|value| !value.is_empty()));
    };
    let mut carried = m.execution.frame.flow.carried[outline.head].iter().zip(at_head);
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
    let operands =
        instruction.operands().into_iter().map(|operand| derive(m, outline, operand, at_head, depth - 1));
    let Some(operands) = operands.collect::<Result<Option<Vec<Value>>>>()? else { return Ok(None) };
    operation::compute_operation(m, &instruction.op, refines_ir::Flags::NONE, &instruction.ty, &operands)
        .map(Some)
}

fn fixed_provenance(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    pointer: &Operand,
    object_of: &dyn Fn(ValueId) -> Option<Provenance>,
    depth: u32,
) -> Result<Option<Provenance>> {
    match defined_in(m, outline, pointer).map(|instruction| &instruction.op) {
        None => Ok(shape::value_of(m, pointer)?.first().and_then(|lane| lane.provenance)),
        Some(Op::GetElementPtr { base, .. }) if depth > 0 => {
            fixed_provenance(m, outline, base, object_of, depth - 1)
        }
        Some(_) => Ok(pointer.as_local().and_then(object_of)),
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
