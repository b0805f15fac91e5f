//! Changes to a copy of a module.
//!
//! The text stays as it was read, so spans still show the user's lines, and whatever works on the text (such as
//! [`Module::fingerprint`]) knows nothing of the changes. Nothing is verified again.

use std::sync::{Arc, OnceLock};

use crate::lexer::Name;
use crate::{
    Attributes, Constant, ConstantKind, Function, FunctionType, Global, GlobalId, GlobalKind, Metadata,
    Module, Node, NodeId, NodeKind, Parameter, Span, Type, Variable,
};

impl Global {
    /// The function, if this is one.
    pub fn as_function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            GlobalKind::Function(function) => Some(Arc::make_mut(function)),
            _ => None,
        }
    }

    /// The variable, if this is one.
    pub fn as_variable_mut(&mut self) -> Option<&mut Variable> {
        match &mut self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}

impl Module {
    /// A global, for any change but to its name.
    pub fn global_mut(&mut self, id: GlobalId) -> &mut Global {
        self.survey = Arc::default();
        &mut self.globals[id]
    }

    /// Puts `function` in the place of the one with its id.
    pub fn replace_function(&mut self, function: Function) {
        let id = function.id;
        self.global_mut(id).kind = GlobalKind::Function(function.into());
    }

    /// Gives a global a name that no other has.
    pub fn rename(&mut self, id: GlobalId, name: &str) {
        let global = self.global_mut(id);
        name.clone_into(&mut global.name);
        if let Some(function) = global.as_function_mut() {
            name.clone_into(&mut function.name);
        }
        self.new_names.insert(name.to_owned(), id);
    }

    /// Adds a global whose name no other has.
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.survey = Arc::default();
        self.new_names.insert(global.name.clone(), self.globals.next_key());
        self.globals.push(global)
    }

    /// A function of that type whose name starts with `name`. It is declared if there is none.
    pub fn declare(&mut self, name: &str, ty: FunctionType) -> GlobalId {
        if let Some(id) = self.find_global(name) {
            let fits = self.global(id).as_function().is_some_and(|function| function.ty == ty);
            return if fits { id } else { self.declare(&format!("{name}.i0"), ty) };
        }
        let span = Span::default();
        let parameter = |ty: &Type| Parameter { ty: ty.clone(), attributes: Attributes::default(), span };
        let params = ty.params.iter().map(parameter).collect();
        let function = Function::declaration(self.globals.next_key(), name.to_owned(), ty, params, span);
        let survey = self.survey().with(&function);
        let id = self.add_global(Global::new(
            &Name::Text(name.into()),
            GlobalKind::Function(function.into()),
            span,
        ));
        self.survey = Arc::new(OnceLock::from(survey));
        id
    }

    /// Adds a distinct tuple. `operands` is given the tuple's own id.
    pub fn add_tuple(&mut self, operands: impl FnOnce(NodeId) -> Vec<Metadata>) -> NodeId {
        let kind = NodeKind::Tuple(operands(self.nodes.next_key()));
        self.nodes.push(Node { distinct: true, kind, span: Span::default() })
    }

    /// The address of a global.
    pub fn address_of(&self, id: GlobalId) -> Constant {
        Constant::new(Type::pointer(self.global(id).address_space), ConstantKind::Global(id))
    }
}
