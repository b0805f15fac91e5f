//! Functions, their blocks and their local values.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::{
    Attachment, Attributes, BlockId, CallingConvention, Constant, FunctionType, GlobalId, Instruction, Op,
    Operand, Span, Type, TypeKind, ValueId,
};

/// A declaration or definition. Its [`Global`](crate::Global) has the linkage.
#[derive(Clone, Debug)]
pub struct Function {
    pub id: GlobalId,
    /// Without the `@`.
    pub name: String,
    pub ty: FunctionType,
    /// One for each of `ty.params`.
    pub params: Vec<Parameter>,
    pub return_attributes: Attributes,
    /// As written: those that LLVM gives an intrinsic by itself are not added.
    pub attributes: Attributes,
    pub calling_convention: CallingConvention,
    pub personality: Option<Constant>,
    pub prefix: Option<Constant>,
    pub prologue: Option<Constant>,
    pub gc: Option<String>,
    pub metadata: Vec<Attachment>,
    /// Absent from a declaration, and from a function that is broken.
    pub body: Option<Body>,
    /// Whether the text has a body that was refused.
    pub is_broken: bool,
    /// From `define` or `declare` to the end of the body.
    pub span: Span,
    /// From `define` or `declare` to just before the body.
    pub header_span: Span,
}

impl Function {
    /// Whether it resumes an exception without having a landing pad, so that no clause was ever consulted for it.
    pub fn throws_by_resuming(&self) -> bool {
        let has =
            |test: fn(&Op) -> bool| self.body.iter().flat_map(Body::instructions).any(|it| test(&it.op));
        has(|op| matches!(op, Op::Resume { .. })) && !has(|op| matches!(op, Op::LandingPad { .. }))
    }

    /// Whether it handles exceptions in funclets.
    pub fn has_funclets(&self) -> bool {
        let mut instructions = self.body.iter().flat_map(Body::instructions);
        instructions.any(|it| matches!(it.op, Op::CatchSwitch { .. } | Op::CleanupPad { .. }))
    }

    /// Whether the name starts with `llvm.`.
    pub fn is_intrinsic(&self) -> bool {
        self.name.starts_with("llvm.")
    }

    /// An intrinsic's current name without `llvm.` and the types that it is mangled with, such
    /// as `uadd.sat`. Calls of the common ones are verified under this name. It does not identify a
    /// target's own intrinsic, whose name may have a type in the middle.
    pub fn intrinsic_name(&self) -> Option<&str> {
        let name = self.name.strip_prefix("llvm.")?;
        let mut dots = name.match_indices('.').map(|(dot, _)| dot);
        let name = dots.find(|&dot| is_mangled_type(&name[dot + 1..])).map_or(name, |dot| &name[..dot]);
        Some(match name.strip_prefix("experimental.") {
            Some("vector.reduce.v2.fadd") => "vector.reduce.fadd",
            Some("vector.reduce.v2.fmul") => "vector.reduce.fmul",
            Some(promoted) if is_promoted(promoted) => promoted,
            _ => name,
        })
    }
}

/// Whether `suffix` starts with the mangling of a type, such as `i8`, `p0` or `nxv4f32`.
fn is_mangled_type(suffix: &str) -> bool {
    let part = suffix.split('.').next().unwrap_or(suffix);
    let (letters, rest) = part.split_at(part.find(|c: char| c.is_ascii_digit()).unwrap_or(part.len()));
    match letters {
        "i" | "b" | "f" | "bf" | "ppcf" => rest.parse::<u32>().is_ok(),
        "p" => !rest.is_empty(),
        "v" | "nxv" | "a" => rest.contains(|c: char| c.is_ascii_alphabetic()),
        _ => matches!(part, "isVoid" | "fp128") || letters.starts_with("s_") || letters.starts_with("sl_"),
    }
}

/// Whether the intrinsic was once called `experimental.` and this name.
fn is_promoted(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "stepvector",
        "vector.reverse",
        "vector.splice",
        "vector.insert",
        "vector.extract",
        "vector.interleave2",
        "vector.deinterleave2",
    ];
    NAMES.contains(&name) || name.starts_with("vector.reduce.")
}

/// A parameter of a function.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub ty: Type,
    pub attributes: Attributes,
    pub span: Span,
}

/// The code of a function.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub blocks: PrimaryMap<BlockId, Block>,
    pub values: PrimaryMap<ValueId, Value>,
}

/// Phis, then other instructions, then one terminator.
#[derive(Clone, Debug)]
pub struct Block {
    /// Without the `%`; the number if it has no name.
    pub name: String,
    pub instructions: Vec<Instruction>,
    /// The label, or the first word of a block that has none.
    pub span: Span,
}

impl Block {
    /// The last instruction.
    pub fn terminator(&self) -> &Instruction {
        self.instructions.last().expect("a block ends in a terminator")
    }
}

/// An argument or an instruction's result.
#[derive(Clone, Debug)]
pub struct Value {
    /// Without the `%`; the number if it has no name.
    pub name: String,
    pub ty: Type,
    pub definition: Definition,
    /// The name where it is defined.
    pub span: Span,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    Argument(usize),
    Instruction { block: BlockId, index: usize },
}

impl Body {
    /// The block that runs first.
    pub fn entry(&self) -> BlockId {
        BlockId::new(0)
    }

    /// The value of the argument at `position`.
    pub fn argument(&self, position: usize) -> ValueId {
        ValueId::new(position)
    }

    /// Every instruction, in the order of the text.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.values().flat_map(|block| &block.instructions)
    }

    /// The instruction that defines `value`, unless it is an argument.
    pub fn instruction_of(&self, value: ValueId) -> Option<&Instruction> {
        match self.values[value].definition {
            Definition::Argument(_) => None,
            Definition::Instruction { block, index } => Some(&self.blocks[block].instructions[index]),
        }
    }

    /// The type of an operand of this body.
    pub fn type_of(&self, operand: &Operand) -> Type {
        match operand {
            Operand::Local(value) => self.values[*value].ty.clone(),
            Operand::Constant(constant) => constant.ty().clone(),
            Operand::Metadata(_) => Type::new(TypeKind::Metadata),
            Operand::InlineAsm(_) => Type::pointer(0),
        }
    }
}
