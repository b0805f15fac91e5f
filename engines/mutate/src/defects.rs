//! Changes that make a right target wrong. They test the models for which the interpreter has no second opinion.

use refines_ir::{Instruction, Op};

use crate::changes::memory::{access_of, address_of, count, through_space};
use crate::draft::{Draft, Site};

/// Further than a test's function reaches, a multiple of its alignments, and not 0 in 8 bits.
const DISTANCE: u32 = 4224;

/// A fault to plant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    DroppedRelease,
    ExtraRetain,
    /// A store goes to another offset.
    MovedStore,
    /// On a GPU, a store to local memory goes to global memory, or one to another named space to local memory.
    OtherSpace,
    /// An integer that is returned has its lowest bit flipped.
    OtherResult,
}

impl Defect {
    pub const ALL: [Self; 5] =
        [Self::DroppedRelease, Self::ExtraRetain, Self::MovedStore, Self::OtherSpace, Self::OtherResult];
}

pub(crate) fn plant(draft: &mut Draft<'_>, defect: Defect) -> Option<()> {
    let module = draft.module;
    let calls = |instruction: &Instruction, names: &[&str]| {
        let call = instruction
            .op
            .as_call()
            .filter(|it| it.args.first().is_some_and(|it| it.value.as_local().is_some()));
        let callee = call.and_then(|it| it.direct_callee()).map(|id| &module.global(id).name);
        callee.and_then(|name| name.strip_prefix("llvm.objc.")).is_some_and(|name| names.contains(&name))
    };
    let is_store = |it: &Instruction| matches!(it.op, Op::Store { .. });
    match defect {
        Defect::DroppedRelease => {
            let site = returning_site(draft, |it| calls(it, &["release"]))?;
            draft.remove(site.instruction, "")
        }
        Defect::ExtraRetain => {
            let site = returning_site(draft, |it| calls(it, &["retain", "release", "autorelease"]))?;
            let object = draft.name_of(site.instruction.op.as_call()?.args[0].value.as_local()?);
            count(draft, site, "retain", object)
        }
        Defect::MovedStore => {
            let site = returning_site(draft, is_store)?;
            let (address, _) = address_of(draft, site.instruction)?;
            let moved = format!("getelementptr i8, {} {}, i32 {DISTANCE}", address.ty, address.token.text);
            let moved = draft.define(site, &moved);
            draft.replace(address.token.span, moved)
        }
        Defect::OtherSpace => {
            module.triple().filter(|it| it.starts_with("amdgcn") || it.starts_with("nvptx"))?;
            let site = returning_site(draft, is_store)?;
            let space =
                draft.body.type_of(access_of(site.instruction)?.0).address_space().filter(|&it| it != 0)?;
            through_space(draft, site, if space == 3 { 1 } else { 3 })
        }
        Defect::OtherResult => {
            let ty = Some(&draft.function.ty.result).filter(|ty| ty.is_int())?;
            for site in draft.sites().filter(|it| matches!(it.instruction.op, Op::Ret { .. })) {
                let value = draft.uses(site.instruction).pop()?.token;
                let flipped = draft.define(site, &format!("xor {ty} {}, 1", value.text));
                draft.replace(value.span, flipped);
            }
            Some(())
        }
    }
}

/// One of the instructions that `fits`, and that lie on a path from the entry to a `ret`.
fn returning_site<'m>(draft: &mut Draft<'m>, fits: impl Fn(&Instruction) -> bool) -> Option<Site<'m>> {
    let returns = draft.sites().filter(|it| matches!(it.instruction.op, Op::Ret { .. }));
    let mut blocks: Vec<_> = returns.map(|it| it.block).collect();
    let mut next = 0;
    while let Some(&block) = blocks.get(next) {
        let earlier: Vec<_> =
            draft.flow.predecessors(block).iter().filter(|it| !blocks.contains(it)).collect();
        blocks.extend(earlier);
        next += 1;
    }
    let is_fit = |site: &Site<'_>| {
        fits(site.instruction) && blocks.contains(&site.block) && draft.flow.is_reachable(site.block)
    };
    let sites: Vec<_> = draft.sites().filter(is_fit).collect();
    draft.rng.choice(sites)
}
