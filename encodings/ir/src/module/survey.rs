//! Facts that take a look at the whole module. They are found once, however many pairs ask for them.

use rustc_hash::FxHashSet;

use crate::{Constant, ConstantKind, Function, GlobalId, GlobalKind, Module, Op, Operand, Type};

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    addresses_taken: FxHashSet<GlobalId>,
    has_broken_function: bool,
    exception_type: Option<Type>,
    bodiless: Vec<GlobalId>,
}

impl Module {
    /// Whether the module may do anything with a global's address but load and store through it.
    pub fn is_address_taken(&self, id: GlobalId) -> bool {
        self.survey().has_broken_function || self.survey().addresses_taken.contains(&id)
    }

    /// The first [`Function::exception_type`] in the module.
    pub fn exception_type(&self) -> Option<Type> {
        self.survey().exception_type.clone()
    }

    /// The functions that have no body.
    pub fn declarations(&self) -> impl Iterator<Item = &Function> {
        self.survey().bodiless.iter().filter_map(|&id| self.global(id).as_function())
    }

    pub(super) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let mut survey = Survey::default();
            for (_, global) in self.globals() {
                match &global.kind {
                    GlobalKind::Variable(variable) => {
                        variable.initializer.iter().for_each(|it| survey.take(it))
                    }
                    GlobalKind::Alias { aliasee: constant, .. }
                    | GlobalKind::IFunc { resolver: constant, .. } => {
                        survey.take(constant);
                    }
                    GlobalKind::Function(function) => survey.visit(function),
                }
            }
            survey
        })
    }
}

impl Function {
    /// The type of what the function first catches or throws on.
    pub fn exception_type(&self) -> Option<Type> {
        let body = self.body.as_ref()?;
        body.instructions().find_map(|instruction| match &instruction.op {
            Op::LandingPad { .. } => Some(instruction.ty.clone()),
            Op::Resume { value } => Some(body.type_of(value)),
            // A funclet never has its exception as a value.
            Op::CatchSwitch { .. } | Op::CleanupPad { .. } => Some(Type::void()),
            _ => None,
        })
    }
}

impl Survey {
    /// That of the module with one more function.
    pub(super) fn with(&self, function: &Function) -> Self {
        let mut survey = self.clone();
        survey.visit(function);
        survey
    }

    fn visit(&mut self, function: &Function) {
        self.has_broken_function |= function.is_broken;
        self.exception_type = self.exception_type.take().or_else(|| function.exception_type());
        let Some(body) = &function.body else { return self.bodiless.push(function.id) };
        for instruction in body.instructions() {
            match &instruction.op {
                Op::Load { .. } => {}
                Op::Store { value, .. } => value.as_constant().into_iter().for_each(|it| self.take(it)),
                op => self.take_operands(op),
            }
        }
    }

    fn take_operands(&mut self, op: &Op) {
        op.operands().into_iter().filter_map(Operand::as_constant).for_each(|operand| self.take(operand));
    }

    /// Notes each address in a constant.
    fn take(&mut self, constant: &Constant) {
        match constant.kind() {
            ConstantKind::Global(id) | ConstantKind::DsoLocalEquivalent(id) | ConstantKind::NoCfi(id) => {
                self.addresses_taken.insert(*id);
            }
            ConstantKind::Aggregate(members) | ConstantKind::PtrAuth(members) => {
                members.iter().for_each(|member| self.take(member));
            }
            ConstantKind::Splat(lane) => self.take(lane),
            ConstantKind::Expr { op, .. } => self.take_operands(op),
            _ => {}
        }
    }
}
