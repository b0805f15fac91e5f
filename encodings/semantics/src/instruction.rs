//! Sends each instruction, other than a phi or a terminator, to the rule that gives its meaning.

use refines_ir::{CastOp, Flags, Instruction, Op, Type};

use crate::approximation::Approximation;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::{self, Lane, Value, scalar};

impl<'m> Encoder<'_, 'm> {
    /// The result of an instruction whose operands have those values.
    pub(crate) fn instruction(&mut self, instruction: &'m Instruction, operands: &[Value]) -> Result<Value> {
        let mut result = match &instruction.op {
            Op::Alloca { .. } => scalar(self.alloca(instruction, operands[0][0])?),
            Op::Load { access, .. } => self.load_instruction(instruction, access, operands[0][0])?,
            Op::Store { value, access, .. } => {
                self.store_instruction(
                    instruction,
                    access,
                    &self.type_of(value),
                    &operands[0],
                    operands[1][0],
                )?;
                Value::new()
            }
            Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg { .. } => {
                self.ordered_access(instruction, operands)?
            }
            Op::Call(call) => self.call(instruction, call, operands, None)?,
            Op::LandingPad { .. } => self.landing_pad(instruction)?,
            op => self.operation(op, instruction.flags, &instruction.ty, operands)?,
        };
        self.apply_metadata(instruction, &mut result)?;
        self.check_space_promises(instruction, operands, &result)?;
        for lane in &mut result {
            if let Some((opaque, when)) = self.world.undefs.limit(self.t, *lane, self.side) {
                self.approximate_when(when, Approximation::TooManyUndefUses);
                *lane = opaque;
            }
        }
        Ok(result)
    }

    /// The values of an operation's operands. Each use of undef is a choice of its own.
    pub(crate) fn operands_of(&mut self, op: &Op) -> Result<Vec<Value>> {
        let mut values =
            op.operands().into_iter().map(|operand| self.operand(operand)).collect::<Result<Vec<_>>>()?;
        match op {
            // Only one arm is used, so the two may share their picks.
            Op::Select { .. } if values[0].len() == 1 => {
                let lanes = values[1].len();
                let mut parts = [values[0].clone(), values[1].iter().chain(&values[2]).copied().collect()];
                self.world.undefs.separate(self.t, &mut parts);
                let [condition, arms] = parts;
                values = vec![condition, arms[..lanes].into(), arms[lanes..].into()];
            }
            // These look at each operand by itself.
            Op::Store { .. } | Op::Invoke { .. } => {}
            Op::Call(call) if !self.computes_from_arguments(call) => {}
            _ => self.world.undefs.separate(self.t, &mut values),
        }
        Ok(values)
    }

    /// The result, of type `ty`, of an operation that does not touch memory.
    pub(crate) fn operation(
        &mut self,
        op: &Op,
        flags: Flags,
        ty: &Type,
        operands: &[Value],
    ) -> Result<Value> {
        let pairs = || operands[0].iter().copied().zip(operands[1].iter().copied());
        match op {
            Op::Binary { op, .. } => Ok(pairs().map(|(a, b)| self.binary(*op, flags, a, b)).collect()),
            Op::ICmp { predicate, lhs, .. } => Ok(match self.type_of(lhs).scalar().address_space() {
                Some(space) => {
                    pairs().map(|(a, b)| self.compare_pointers(*predicate, flags, space, a, b)).collect()
                }
                None => pairs().map(|(a, b)| self.compare(*predicate, flags, a, b)).collect(),
            }),
            Op::FloatBinary { .. } | Op::FNeg { .. } | Op::FCmp { .. } => {
                self.float_operation(op, flags, ty, operands)
            }
            Op::Cast { op: cast, value } => match cast {
                CastOp::FpTrunc
                | CastOp::FpExt
                | CastOp::FpToUi
                | CastOp::FpToSi
                | CastOp::UiToFp
                | CastOp::SiToFp => self.float_operation(op, flags, ty, operands),
                _ => self.cast(*cast, flags, &self.type_of(value), ty, &operands[0]),
            },
            Op::Select { .. } => {
                let chosen = self.select(&operands[0], &operands[1], &operands[2]);
                self.note_select_arms(flags, ty, &operands[1..])?;
                self.apply_fast_math(flags, ty, chosen)
            }
            Op::Freeze { .. } => Ok(self.freeze(&operands[0])),
            Op::ExtractElement { .. } => Ok(scalar(self.extract_element(&operands[0], operands[1][0]))),
            Op::InsertElement { .. } => Ok(self.insert_element(&operands[0], operands[1][0], operands[2][0])),
            Op::ShuffleVector { mask, .. } => self.shuffle(&operands[0], &operands[1], mask, ty),
            Op::ExtractValue { aggregate, indices } => {
                Ok(operands[0][self.member_lanes(&self.type_of(aggregate), indices)?].into())
            }
            Op::InsertValue { indices, .. } => {
                let mut result = operands[0].clone();
                result[self.member_lanes(ty, indices)?].copy_from_slice(&operands[1]);
                Ok(result)
            }
            Op::GetElementPtr { in_range: Some(_), .. } => self.unsupported("inrange"),
            Op::GetElementPtr { source, .. } => {
                let space = ty.scalar().address_space().expect("the result is a pointer");
                // A scalar operand serves every lane.
                let lane = |value: &Value, index: usize| value[index % value.len()];
                let element = |encoder: &mut Self, index| {
                    let indices: Vec<Lane> = operands[1..].iter().map(|value| lane(value, index)).collect();
                    encoder.element_pointer(source, flags, space, lane(&operands[0], index), &indices)
                };
                Ok((0..self.lane_types(ty)?.len()).map(|index| element(self, index)).collect())
            }
            _ => self.unsupported(format!("the instruction {}", op.name())),
        }
    }

    /// `select`.
    pub(crate) fn select(&self, condition: &[Lane], if_true: &[Lane], if_false: &[Lane]) -> Value {
        let t = self.t;
        if let [condition] = condition {
            let chosen = value::ite(t, condition.bits, if_true, if_false);
            return chosen.into_iter().map(|lane| lane.or_poison(t, condition.poison)).collect();
        }
        let lanes = condition.iter().zip(if_true.iter().zip(if_false));
        lanes
            .map(|(condition, (&a, &b))| Lane::ite(t, condition.bits, a, b).or_poison(t, condition.poison))
            .collect()
    }

    /// A conversion that involves no floating-point arithmetic.
    pub(crate) fn cast(
        &mut self,
        op: CastOp,
        flags: Flags,
        from: &Type,
        to: &Type,
        value: &[Lane],
    ) -> Result<Value> {
        let (t, width) = (self.t, self.lane_width(to.scalar()));
        self.lane_types(to)?;
        let lanes = value.iter().copied();
        match (op, from.scalar().address_space(), to.scalar().address_space()) {
            (CastOp::Trunc, ..) => Ok(lanes.map(|lane| self.truncate(flags, lane, width)).collect()),
            (CastOp::ZExt, ..) => Ok(lanes.map(|lane| self.zero_extend(flags, lane, width)).collect()),
            (CastOp::SExt, ..) => {
                Ok(lanes.map(|lane| Lane::new(t.sext(lane.bits, width), lane.poison)).collect())
            }
            (CastOp::PtrToInt, Some(space), _) => {
                Ok(lanes.map(|lane| self.pointer_to_int(space, lane, width)).collect())
            }
            (CastOp::PtrToAddr, Some(space), _) => {
                Ok(lanes.map(|lane| self.address_of(space, lane)).collect())
            }
            (CastOp::IntToPtr, _, Some(space)) => {
                Ok(lanes.map(|lane| self.int_to_pointer(space, lane)).collect())
            }
            (CastOp::AddrSpaceCast, Some(from), Some(to)) => {
                Ok(lanes.map(|lane| self.cast_space(flags, from, to, lane)).collect())
            }
            _ => self.bitcast(value, to),
        }
    }
}
