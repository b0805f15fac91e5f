use refines_ir::{Flags, HEADER_CLAUSES, Linkage, UnnamedAddr};

use super::*;
use crate::model::ATOMIC_METADATA;

#[test]
fn every_flag_that_the_parser_knows_has_a_role() {
    for flag in Flags::known().iter() {
        assert!(of_flag(flag).is_some(), "{flag}");
    }
}

#[test]
fn every_property_that_the_parser_knows_has_a_role() {
    let linkages = Linkage::ALL.iter().map(|it| it.name());
    let addresses = UnnamedAddr::ALL.iter().map(|it| it.name());
    for keyword in linkages.chain(addresses).chain(HEADER_CLAUSES.iter().copied()) {
        assert!(of_property(keyword).is_some(), "{keyword}");
    }
}

/// The parser takes any name here, so these are the kinds and tags to which LLVM 22 gives a fixed number.
#[test]
fn every_fixed_kind_of_metadata_and_bundle_has_a_role() {
    let kinds = "
        DIAssignID absolute_symbol alias.scope align alloc_token annotation associated callback callee_type
        callees callsite captures coro.outside.frame dbg dereferenceable dereferenceable_or_null exclude fpmath
        func_sanitize implicit.ref invariant.group invariant.load irr_loop kcfi_type llvm.access.group llvm.loop
        llvm.mem.parallel_loop_access llvm.preserve.access.index make.implicit memprof mmra noalias
        noalias.addrspace nofree nonnull nontemporal nosanitize noundef pcsections prof range section_prefix tbaa
        tbaa.struct type unpredictable vcall_visibility";
    for kind in kinds.split_whitespace().chain(ATOMIC_METADATA.iter().copied()) {
        assert!(of_metadata(kind).is_some(), "{kind}");
    }
    let tags = "
        align cfguardtarget clang.arc.attachedcall convergencectrl deactivation-symbol deopt funclet gc-live
        gc-transition kcfi preallocated ptrauth";
    for tag in tags.split_whitespace() {
        assert!(of_bundle(tag).is_some(), "{tag}");
    }
}

#[test]
fn what_is_not_listed_is_not_ignored() {
    let string = AttributeKind::String { key: "novel".into(), value: "".into() };
    assert_eq!(of_attribute(&string), Role::MustBeEqual(Purpose::Unknown));
    assert_eq!(of_attribute(&AttributeKind::Unknown("novel".into())), Role::Refused);
    assert_eq!([of_metadata("novel"), of_bundle("novel"), of_property("novel")], [None; 3]);
}
