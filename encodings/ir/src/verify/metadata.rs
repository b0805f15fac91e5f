//! Where the metadata that carries meaning may be attached, and what it must hold.

use rustc_hash::FxHashSet;

use super::{Check, require};
use crate::{Attachment, Body, Constant, Error, Instruction, Metadata, Module, NodeId, Op, Operand, Type};

pub(super) struct Checker<'a> {
    module: &'a Module,
    /// The nodes whose contents have passed as a kind of attachment, on a result of some type.
    passed: FxHashSet<(std::sync::Arc<str>, NodeId, Type)>,
}

impl<'a> Checker<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, passed: FxHashSet::default() }
    }

    pub fn check(&mut self, body: &Body, instruction: &Instruction) -> Result<(), Error> {
        for attachment in &instruction.metadata {
            self.attachment(body, instruction, attachment)
                .map_err(|message| Error::new(attachment.span, message))?;
        }
        self.scope_declaration(instruction).map_err(|message| Error::new(instruction.span, message))
    }

    fn attachment(&mut self, body: &Body, instruction: &Instruction, attachment: &Attachment) -> Check {
        let kind = &*attachment.kind;
        let Some((is_placed, place)) = placement(body, instruction, kind) else { return Ok(()) };
        require!(is_placed, "`!{kind}` belongs only on {place}");
        let key = (attachment.kind.clone(), attachment.node, instruction.ty.clone());
        if !self.passed.contains(&key) {
            self.contents(kind, self.module.node(attachment.node).operands(), &instruction.ty)?;
            self.passed.insert(key);
        }
        Ok(())
    }

    fn contents(&self, kind: &str, operands: &[Metadata], ty: &Type) -> Check {
        let single = |bits| match operands {
            [only] => integer(only, bits).and_then(Constant::as_u64),
            _ => None,
        };
        match kind {
            "range" => check_ranges(operands, ty.scalar())?,
            "noalias.addrspace" => check_ranges(operands, &Type::int(32))?,
            "nonnull" | "nofreeobj" => require!(operands.is_empty(), "`!{kind}` must be an empty node"),
            "dereferenceable" | "dereferenceable_or_null" => {
                require!(single(64).is_some(), "`!{kind}` must hold one `i64`")
            }
            "align" => require!(
                single(64).is_some_and(|align| align.is_power_of_two() && align <= 1 << 32),
                "`!align` must hold one `i64` that is a power of two, up to 2^32"
            ),
            "nofpclass" => require!(single(32).is_some(), "`!nofpclass` must hold one `i32`"),
            "captures" => require!(
                !operands.is_empty() && operands.iter().all(|operand| operand.as_str().is_some()),
                "`!captures` must hold strings"
            ),
            "alias.scope" | "noalias" => self.scopes(operands)?,
            "tbaa" => check_access_tag(operands)?,
            _ => {}
        }
        Ok(())
    }

    fn scopes(&self, list: &[Metadata]) -> Check {
        let operands = |node: &Metadata| node.as_node().map_or(&[][..], |id| self.module.node(id).operands());
        for scope in list {
            let is_scope =
                matches!(operands(scope), [_, domain] | [_, domain, _] if !operands(domain).is_empty());
            require!(is_scope, "each alias scope in a list must be a node with a name and a domain");
        }
        Ok(())
    }

    fn scope_declaration(&self, instruction: &Instruction) -> Check {
        let Some(call) = instruction.op.as_call() else { return Ok(()) };
        let [arg] = &call.args[..] else { return Ok(()) };
        let (Operand::Metadata(list), Some(callee)) = (&arg.value, call.direct_callee()) else {
            return Ok(());
        };
        if self.module.global(callee).name != "llvm.experimental.noalias.scope.decl" {
            return Ok(());
        }
        let list = list.as_node().map_or(&[][..], |id| self.module.node(id).operands());
        require!(list.len() == 1, "a scope declaration needs a list of one scope");
        self.scopes(list)
    }
}

/// Whether `kind` may be on `instruction`, and where it belongs. Nothing if it is not checked.
fn placement(body: &Body, instruction: &Instruction, kind: &str) -> Option<(bool, &'static str)> {
    let Instruction { op, ty, .. } = instruction;
    let is_load = matches!(op, Op::Load { .. });
    let is_call = op.as_call().is_some();
    let is_load_or_store = is_load || matches!(op, Op::Store { .. });
    let is_access = is_load_or_store
        || is_call
        || matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg { .. });
    let is_int_to_ptr = matches!(op, Op::Cast { op: crate::CastOp::IntToPtr, .. });
    Some(match kind {
        "range" => ((is_load || is_call) && ty.scalar().is_int(), "a load or call of integers"),
        "nonnull" | "align" => (is_load && ty.is_pointer(), "a load of a pointer"),
        "dereferenceable" | "dereferenceable_or_null" => {
            ((is_load || is_int_to_ptr) && ty.is_pointer(), "a load of a pointer or an `inttoptr`")
        }
        "nofreeobj" => (is_int_to_ptr && ty.is_pointer(), "an `inttoptr`"),
        "nofpclass" => {
            (is_load && super::operation::is_made_of_floats(ty), "a load of floating-point values")
        }
        "fpmath" => (super::operation::is_made_of_floats(ty), "an instruction with a floating-point result"),
        "invariant.group" => (is_load_or_store, "a load or store"),
        "captures" => (
            matches!(op, Op::Store { value, .. } if body.type_of(value).is_pointer()),
            "a store of a pointer",
        ),
        "tbaa" | "noalias.addrspace" => (is_access, "an instruction that accesses memory"),
        "alias.scope" | "noalias" => (true, "any instruction"),
        _ => return None,
    })
}

/// The operand as an integer constant of that width.
fn integer(operand: &Metadata, bits: u32) -> Option<&Constant> {
    operand
        .as_constant()
        .filter(|constant| constant.as_int().is_some() && constant.ty().int_width() == Some(bits))
}

fn check_ranges(operands: &[Metadata], ty: &Type) -> Check {
    require!(
        !operands.is_empty() && operands.len().is_multiple_of(2),
        "a list of ranges must hold pairs of bounds"
    );
    let bits = ty.int_width().unwrap_or(0);
    for pair in operands.chunks(2) {
        let bounds = integer(&pair[0], bits).zip(integer(&pair[1], bits));
        let (start, end) =
            bounds.ok_or_else(|| format!("the bounds of these ranges must be `{ty}` constants"))?;
        require!(start != end, "the two bounds of a range cannot be equal");
    }
    Ok(())
}

/// A tag is a scalar type node, as of old, or a base type, an access type and an offset.
fn check_access_tag(operands: &[Metadata]) -> Check {
    let is_tag = match operands {
        [Metadata::Node(_), access, offset, ..] => {
            access.as_node().is_some() && offset.as_constant().and_then(Constant::as_int).is_some()
        }
        _ => !operands.is_empty(),
    };
    require!(is_tag, "`!tbaa` must hold a base type, an access type and an offset");
    Ok(())
}
