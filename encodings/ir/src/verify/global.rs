//! The rules about globals and the constants that name them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{attribute, require};
use crate::{
    Constant, ConstantKind, Error, Function, Global, GlobalId, GlobalKind, Keyword, Linkage, Module, Op,
    Span, TypeKind,
};

pub(super) fn check(module: &Module, global: &Global) -> Result<(), Error> {
    match &global.kind {
        GlobalKind::Function(_) if module.is_undeclared(global) => Ok(()),
        GlobalKind::Function(function) => check_header(function, global.linkage),
        GlobalKind::Variable(variable) => {
            let ty = &variable.ty;
            require!(global.span => !ty.is_scalable(), "a global variable cannot have the scalable type `{ty}`");
            require!(global.span => ty.is_sized() || variable.initializer.is_none(), "a variable that is defined needs a type that has a size, not `{ty}`");
            Ok(())
        }
        GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => Ok(()),
    }
}

/// Checks that no alias leads back to itself.
pub(super) fn check_aliases(module: &Module) -> Result<(), Error> {
    #[derive(PartialEq)]
    enum Visit {
        Open,
        Closed,
    }
    let mut visits: FxHashMap<GlobalId, Visit> = FxHashMap::default();
    let mut stack: Vec<(GlobalId, Visit)> = module.globals().map(|(id, _)| (id, Visit::Open)).collect();
    while let Some((id, visit)) = stack.pop() {
        let global = module.global(id);
        let GlobalKind::Alias { aliasee, .. } = &global.kind else { continue };
        match (visit, visits.get(&id)) {
            (Visit::Open, None) => {
                visits.insert(id, Visit::Open);
                stack.push((id, Visit::Closed));
                each_global(aliasee, &mut |target| stack.push((target, Visit::Open)));
            }
            (Visit::Open, Some(earlier)) => {
                require!(global.span => *earlier == Visit::Closed, "the alias `@{}` leads back to itself", global.name);
            }
            (Visit::Closed, _) => _ = visits.insert(id, Visit::Closed),
        }
    }
    Ok(())
}

fn each_global(constant: &Constant, visit: &mut impl FnMut(GlobalId)) {
    let members: Vec<&Constant> = match constant.kind() {
        ConstantKind::Global(id) => return visit(*id),
        ConstantKind::Expr { op, .. } => {
            Op::operands(op).into_iter().filter_map(|operand| operand.as_constant()).collect()
        }
        ConstantKind::Aggregate(members) => members.iter().collect(),
        ConstantKind::Splat(lane) => vec![lane],
        _ => return,
    };
    members.into_iter().for_each(|member| each_global(member, visit));
}

fn check_header(function: &Function, linkage: Linkage) -> Result<(), Error> {
    let span = function.header_span;
    let is_defined = function.body.is_some() || function.is_broken;
    let linkage_fits = match linkage {
        Linkage::External => true,
        Linkage::ExternWeak => !is_defined,
        Linkage::Common | Linkage::Appending => false,
        _ => is_defined,
    };
    require!(span => linkage_fits, "a function {} cannot be `{linkage}`", if is_defined { "definition" } else { "declaration" });
    if function.is_intrinsic() {
        require!(span => !is_defined, "`@{}` is an intrinsic, so it cannot be defined", function.name);
    } else {
        for param in &function.params {
            let is_data = !matches!(param.ty.kind(), TypeKind::Metadata | TypeKind::Token);
            require!(param.span => is_data, "only an intrinsic can take `{}`", param.ty);
            require!(param.span => !param.attributes.has(Keyword::ImmArg), "only an intrinsic can have an `immarg` parameter");
        }
    }
    let params = function.params.iter().map(|param| (param.ty.clone(), &param.attributes));
    attribute::check(&function.ty, &function.attributes, &function.return_attributes, params)
}

/// The faults of constants that name a global: a wrong address space, or a missing block.
pub(super) fn check_uses(module: &Module, uses: &[(Constant, Span)]) -> Vec<Error> {
    let mut block_names: FxHashMap<GlobalId, FxHashSet<&str>> = FxHashMap::default();
    let mut check = |constant: &Constant, span: Span| {
        let (ConstantKind::Global(id)
        | ConstantKind::DsoLocalEquivalent(id)
        | ConstantKind::NoCfi(id)
        | ConstantKind::BlockAddress { function: id, .. }) = *constant.kind()
        else {
            return Ok(());
        };
        let global = module.global(id);
        let (name, space) = (&global.name, global.address_space);
        require!(span => constant.ty().address_space() == Some(space), "`@{name}` is in address space {space} but is used as `{}`", constant.ty());
        if let ConstantKind::BlockAddress { block, .. } = constant.kind() {
            let function = global.as_function();
            let blocks = function
                .into_iter()
                .flat_map(|function| &function.body)
                .flat_map(|body| body.blocks.values());
            let names =
                block_names.entry(id).or_insert_with(|| blocks.map(|block| block.name.as_str()).collect());
            let is_unknowable = function.is_some_and(|function| function.is_broken);
            require!(span => is_unknowable || names.contains(block.as_str()), "`@{name}` has no block `%{block}`");
        }
        Ok(())
    };
    uses.iter().filter_map(|(constant, span)| check(constant, *span).err()).collect()
}
