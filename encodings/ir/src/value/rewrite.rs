//! Ways to change the operands of an operation, and the globals in a constant.

use crate::{Call, Constant, ConstantKind, GlobalId, Op, Operand};

impl Op {
    /// What [`Op::operands`] gives, to be changed.
    pub fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Self::Br { .. } | Self::Fence { .. } | Self::Unreachable => vec![],
            Self::FNeg { value }
            | Self::Cast { value, .. }
            | Self::Freeze { value }
            | Self::Resume { value }
            | Self::Switch { value, .. }
            | Self::ExtractValue { aggregate: value, .. }
            | Self::Alloca { count: value, .. }
            | Self::Load { pointer: value, .. }
            | Self::VaArg { list: value }
            | Self::CondBr { condition: value, .. }
            | Self::IndirectBr { address: value, .. }
            | Self::CatchSwitch { parent: value, .. }
            | Self::CatchRet { pad: value, .. }
            | Self::CleanupRet { pad: value, .. } => vec![value],
            Self::Binary { lhs, rhs, .. }
            | Self::FloatBinary { lhs, rhs, .. }
            | Self::ICmp { lhs, rhs, .. }
            | Self::FCmp { lhs, rhs, .. }
            | Self::ShuffleVector { lhs, rhs, .. }
            | Self::ExtractElement { vector: lhs, index: rhs }
            | Self::InsertValue { aggregate: lhs, element: rhs, .. }
            | Self::BitExtract { source: lhs, offset: rhs }
            | Self::Store { value: lhs, pointer: rhs, .. }
            | Self::AtomicRmw { pointer: lhs, value: rhs, .. } => vec![lhs, rhs],
            Self::Select { condition, if_true, if_false } => vec![condition, if_true, if_false],
            Self::InsertElement { vector, element, index } => vec![vector, element, index],
            Self::BitInsert { base, value, offset } => vec![base, value, offset],
            Self::CmpXchg { pointer, expected, new, .. } => vec![pointer, expected, new],
            Self::Ret { value } => value.iter_mut().collect(),
            Self::Phi { incoming } => incoming.iter_mut().map(|(value, _)| value).collect(),
            Self::LandingPad { clauses, .. } => clauses.iter_mut().map(|clause| &mut clause.value).collect(),
            Self::GetElementPtr { base: first, indices: rest, .. }
            | Self::CatchPad { parent: first, args: rest }
            | Self::CleanupPad { parent: first, args: rest } => std::iter::once(first).chain(rest).collect(),
            Self::Call(call) | Self::Invoke { call, .. } | Self::CallBr { call, .. } => {
                let Call { callee, args, bundles, .. } = &mut **call;
                let bundled = bundles.iter_mut().flat_map(|bundle| &mut bundle.operands);
                std::iter::once(callee)
                    .chain(args.iter_mut().map(|arg| &mut arg.value))
                    .chain(bundled)
                    .collect()
            }
        }
    }

    /// What [`Op::as_call`] gives, to be changed.
    pub fn as_call_mut(&mut self) -> Option<&mut Call> {
        match self {
            Self::Call(call) | Self::Invoke { call, .. } | Self::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }
}

impl Constant {
    /// Visits each global that the constant names.
    pub fn for_each_global(&self, visit: &mut impl FnMut(GlobalId)) {
        match self.kind() {
            ConstantKind::Global(id)
            | ConstantKind::DsoLocalEquivalent(id)
            | ConstantKind::NoCfi(id)
            | ConstantKind::BlockAddress { function: id, .. } => visit(*id),
            ConstantKind::Aggregate(members) | ConstantKind::PtrAuth(members) => {
                members.iter().for_each(|member| member.for_each_global(visit));
            }
            ConstantKind::Splat(lane) => lane.for_each_global(visit),
            ConstantKind::Expr { op, .. } => {
                op.operands()
                    .into_iter()
                    .filter_map(Operand::as_constant)
                    .for_each(|it| it.for_each_global(visit));
            }
            _ => {}
        }
    }

    /// The constant with other globals in it, if `map` has one for each.
    pub fn map_globals(&self, map: &impl Fn(GlobalId) -> Option<GlobalId>) -> Option<Self> {
        let each =
            |members: &[Self]| members.iter().map(|it| it.map_globals(map)).collect::<Option<Vec<_>>>();
        let kind = match self.kind() {
            ConstantKind::Global(id) => ConstantKind::Global(map(*id)?),
            ConstantKind::DsoLocalEquivalent(id) => ConstantKind::DsoLocalEquivalent(map(*id)?),
            ConstantKind::NoCfi(id) => ConstantKind::NoCfi(map(*id)?),
            ConstantKind::BlockAddress { function, block } => {
                ConstantKind::BlockAddress { function: map(*function)?, block: block.clone() }
            }
            ConstantKind::Aggregate(members) => ConstantKind::Aggregate(each(members)?),
            ConstantKind::PtrAuth(members) => ConstantKind::PtrAuth(each(members)?),
            ConstantKind::Splat(lane) => ConstantKind::Splat(lane.map_globals(map)?),
            ConstantKind::Expr { op, flags } => {
                let mut op = op.clone();
                for operand in op.operands_mut() {
                    *operand = Operand::Constant(operand.as_constant()?.map_globals(map)?);
                }
                ConstantKind::Expr { op, flags: *flags }
            }
            _ => return Some(self.clone()),
        };
        Some(Self::new(self.ty().clone(), kind))
    }
}
