//! Text by which constants and metadata of different modules can be compared.

use super::Module;
use crate::{CastOp, Constant, ConstantKind, Metadata, NodeId, Op, Operand};

/// How deeply nodes are followed. They may form cycles.
const MAX_DEPTH: u32 = 4;

impl Module {
    /// Text that equal constants of any two modules share.
    pub fn constant_key(&self, constant: &Constant) -> String {
        let keys = |members: &mut dyn Iterator<Item = &Constant>| {
            members.map(|member| self.constant_key(member)).collect::<Vec<_>>().join(", ")
        };
        match constant.kind() {
            ConstantKind::Global(id) => format!("@{}", self.global(*id).name),
            ConstantKind::Aggregate(members) => format!("[{}]", keys(&mut members.iter())),
            ConstantKind::Expr { op, .. } => {
                let operands = keys(&mut op.operands().into_iter().filter_map(Operand::as_constant));
                match **op {
                    Op::Cast { op: CastOp::BitCast, .. } if constant.ty().is_pointer() => operands,
                    Op::GetElementPtr { ref source, .. } => format!("{} of {source}({operands})", op.name()),
                    _ => format!("{} {}({operands})", constant.ty(), op.name()),
                }
            }
            kind => format!("{} {kind:?}", constant.ty()),
        }
    }

    /// Text that equal tuples of any two modules share.
    pub fn node_key(&self, node: NodeId) -> String {
        self.metadata_key(&Metadata::Node(node), MAX_DEPTH)
    }

    fn metadata_key(&self, metadata: &Metadata, depth: u32) -> String {
        match metadata {
            Metadata::Constant(constant) => self.constant_key(constant),
            Metadata::Node(id) if depth > 0 => {
                let keys = self.node(*id).operands().iter().map(|it| self.metadata_key(it, depth - 1));
                format!("{{{}}}", keys.collect::<Vec<_>>().join(", "))
            }
            other => format!("{other:?}"),
        }
    }
}
