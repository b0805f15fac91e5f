//! A function to be run by both sides, and the values that go in and out of it.

use refines_ir::{Module, Type};
use refines_term::Bits;

pub const X86_LAYOUT: &str = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128";

pub const ARM_LAYOUT: &str = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128";

/// The size of a scalable vector, in units of 128 bits.
pub const VSCALE: u32 = 2;

/// The lanes of a value, or of all arguments, in order. `None` is poison.
pub type Lanes = Vec<Option<Bits>>;

/// Definitions whose names all start with `@f.`. The one to run is `@f.main`.
#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    /// What LLVM is given.
    pub text: String,
    /// What the encoder is given: the same, unless LLVM cannot run that.
    pub encoded: String,
    /// Whether the result may depend on a choice.
    pub has_choices: bool,
    pub layout: String,
    /// Those that a caller of `@f.main` must have too.
    pub attributes: String,
    /// The passes that fold a call with constant arguments.
    pub passes: &'static str,
    /// Whether the host can run it, or else QEMU if it is for Arm.
    pub is_native: bool,
    /// Whether `lli` needs all of the host's instructions for it.
    pub needs_extensions: bool,
    /// Definitions like `text`, whose `@f.main` returns a struct with a mask for each of `conditions`.
    pub guard: String,
    pub conditions: Vec<Condition>,
}

/// What it means for a lane of a guard's mask to be set.
#[derive(Clone, PartialEq)]
pub enum Condition {
    Undefined,
    Poison,
    /// The tool of that name departs from LangRef, in the way described.
    Excuse {
        tool: String,
        reason: String,
    },
}

impl Case {
    pub fn is_for_arm(&self) -> bool {
        self.layout == ARM_LAYOUT
    }

    /// What a module needs before the definitions of cases.
    pub fn preamble(&self) -> String {
        format!(
            "target datalayout = \"{}\"\ntarget triple = \"{}-unknown-linux-gnu\"\n\
             declare ptr @malloc(i64)\ndeclare void @free(ptr)\n",
            self.layout,
            if self.is_for_arm() { "aarch64" } else { "x86_64" }
        )
    }

    pub fn parse(&self, definitions: &str) -> Module {
        refines_ir::parse(self.preamble() + definitions).unwrap_or_else(|error| {
            let rest = &(self.preamble() + definitions)[error.span().start as usize..];
            panic!("{error}, at `{}` in:\n{definitions}", rest.lines().next().unwrap_or_default())
        })
    }
}

/// The types of the parameters of `@f.main`, and of its result.
#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Signature {
    pub fn of(module: &Module) -> Self {
        let ty = &module.find_function("f.main").expect("a case has this function").ty;
        Self { parameters: ty.params.to_vec(), result: ty.result.clone() }
    }
}

/// The definitions under names that no other position in a batch has.
pub fn numbered(definitions: &str, position: usize) -> String {
    definitions.replace("@f.", &format!("@f{position}."))
}

pub fn members(ty: &Type) -> Vec<&Type> {
    (0..ty.member_count().unwrap_or(0)).filter_map(|index| ty.member(index)).collect()
}

/// The type of each lane.
pub fn scalars(ty: &Type) -> Vec<&Type> {
    if ty.member_count().is_none() { vec![ty] } else { members(ty).into_iter().flat_map(scalars).collect() }
}

/// The width of an integer or floating-point type.
pub fn width(ty: &Type) -> u32 {
    ty.int_width().or(ty.float_kind().map(|kind| kind.bits())).expect("a lane is a number")
}
