//! What the target's module declares of its callees, where no event of the source has to match their calls.

use refines_ir::{Attributes, Function, Keyword, Location, ModRef, Type};
use refines_semantics::library::is_library_function;
use refines_semantics::memory::{Allocator, FUNDAMENTAL_ALIGN};
use refines_semantics::model::{CallSite, Definition, access_through, memory_of};
use refines_semantics::roles;

use super::header::positions;
use crate::objc;
use crate::state::{call_sites, reached_functions};

/// A change that rests on a declaration for which neither the source nor the library vouches.
pub fn unvouched_declaration(source: Definition<'_>, target: Definition<'_>) -> Option<String> {
    let is_same = |(old, new): (&Attributes, &Attributes)| old.kinds().eq(new.kinds());
    let is_unchanged = |after: &Function| {
        let before = source.module.find_function(&after.name);
        after.is_intrinsic() || before.is_some_and(|it| positions(it).zip(positions(after)).all(is_same))
    };
    if std::ptr::eq(source.module, target.module) || target.module.declarations().all(is_unchanged) {
        return None;
    }
    let functions = reached_functions(target).into_iter();
    let mut sites = functions.flat_map(|function| call_sites(Definition { function, ..target }));
    sites.find_map(|site| {
        let after = site.callee.filter(|it| it.body.is_none() && !is_unchanged(it))?;
        let before = source.module.find_function(&after.name);
        let is_unvouched = match before {
            _ if is_library_function(&after.name) => {
                let is_total = |it: &Function| it.attributes.has(Keyword::Speculatable);
                misstates_allocator(&site, before, after)
                    || is_total(after)
                        && !before.is_some_and(is_total)
                        && after.ty.params.iter().any(Type::is_pointer)
            }
            Some(before) if objc::Role::of(after).is_some() && memory_of(before) != memory_of(after) => true,
            Some(before) => positions(before)
                .zip(positions(after))
                .any(|(old, new)| roles::forbidden_change(old, new).is_some()),
            None => {
                let may_be_added =
                    after.attributes.has(Keyword::Speculatable) || after.attributes.alloc_kind().is_some();
                may_be_added && !after.ty.result.is_vector() && !is_zeroing_variant(source, &after.name)
            }
        };
        is_unvouched.then(|| format!("declares more of @{} than the source", after.name))
    })
}

fn misstates_allocator(site: &CallSite<'_>, before: Option<&Function>, after: &Function) -> bool {
    let align = |function: &Function| function.return_attributes.align().unwrap_or(1);
    let keeps_books =
        |function: &Function| memory_of(function).at(Location::Inaccessible).contains(ModRef::WRITE);
    let spares = |function: &Function| {
        function.params.first().is_some_and(|first| {
            first.ty.is_pointer()
                && (function.attributes.has(Keyword::NoFree)
                    || first.attributes.has(Keyword::NoFree)
                    || !access_through(&first.attributes).contains(ModRef::WRITE))
        })
    };
    Allocator::of(site).is_some()
        && (Allocator::is_misdeclared(site)
            || align(after) > before.map_or(1, align).max(FUNDAMENTAL_ALIGN)
            || !keeps_books(after) && before.is_none_or(keeps_books)
            || spares(after) && !before.is_some_and(spares))
}

/// Whether the source names the function as the form of an allocator that zeroes.
fn is_zeroing_variant(source: Definition<'_>, name: &str) -> bool {
    call_sites(source).any(|site| site.attributes().any(|it| it.string("alloc-variant-zeroed") == Some(name)))
}
