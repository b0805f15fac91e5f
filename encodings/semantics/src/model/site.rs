//! One execution of a call, as the rules for calls see it.

use refines_ir::{AttributeKind, Attributes, Call, Function, Instruction, Keyword};

use crate::value::Value;

/// A call with the values of its arguments.
pub struct CallSite<'m> {
    pub instruction: &'m Instruction,
    pub call: &'m Call,
    /// The function that is called, if that is known and its type is the call's.
    pub callee: Option<&'m Function>,
    /// The arguments, after their attributes have had their effect.
    pub args: Vec<Value>,
}

impl<'m> CallSite<'m> {
    /// The callee's name.
    pub fn name(&self) -> Option<&'m str> {
        self.callee.map(|callee| callee.name.as_str())
    }

    /// The callee's name as an intrinsic: without `llvm.` and without the types at its end.
    pub fn intrinsic(&self) -> Option<&'m str> {
        self.callee?.intrinsic_name()
    }

    /// The function attributes of the call, then those of the callee.
    pub fn attributes(&self) -> impl Iterator<Item = &'m Attributes> + use<'m> {
        [&self.call.attributes].into_iter().chain(self.callee.map(|callee| &callee.attributes))
    }

    /// Whether the call or the callee has that function attribute.
    pub fn has(&self, keyword: Keyword) -> bool {
        self.attributes().any(|attributes| attributes.has(keyword))
    }

    /// The attributes of an argument, then those of the callee's parameter.
    pub fn argument_attributes(&self, position: usize) -> impl Iterator<Item = &'m Attributes> + use<'m> {
        let parameter = self.callee.and_then(|callee| callee.params.get(position));
        [&self.call.args[position].attributes]
            .into_iter()
            .chain(parameter.map(|parameter| &parameter.attributes))
    }

    /// Every attribute of an argument, wherever it is written.
    pub fn argument_kinds(&self, position: usize) -> impl Iterator<Item = &'m AttributeKind> + use<'m> {
        self.argument_attributes(position).flat_map(Attributes::kinds)
    }

    /// Whether an argument has that attribute.
    pub fn argument_has(&self, position: usize, keyword: Keyword) -> bool {
        self.argument_attributes(position).any(|attributes| attributes.has(keyword))
    }

    /// The return attributes of the call, then those of the callee.
    pub fn return_attributes(&self) -> impl Iterator<Item = &'m Attributes> + use<'m> {
        [&self.call.return_attributes].into_iter().chain(self.callee.map(|callee| &callee.return_attributes))
    }
}
