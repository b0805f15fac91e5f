//! The table itself. The matches on enums have no catch-all arm, so a new member must be given a role.

use refines_ir::{AttributeKind, Flags, Keyword, TypeAttribute};

use super::Purpose::{Abi, Promise, Restraint, Unknown};
use super::Role::{self, Encoded, MustBeEqual, NoMeaning, Refused};

/// The role of an attribute of a function, a call, a parameter or a result.
pub fn of_attribute(kind: &AttributeKind) -> Role {
    use AttributeKind as Kind;
    use TypeAttribute::{ByRef, ByVal, ElementType, InAlloca, Preallocated, StructRet};
    match kind {
        Kind::Keyword(keyword) => of_keyword(*keyword),
        Kind::String { key, .. } => of_string(key),
        Kind::Typed(ByVal | ByRef | StructRet | ElementType, _) | Kind::AlignStack(_) => MustBeEqual(Abi),
        Kind::Typed(InAlloca | Preallocated, _) | Kind::Unknown(_) => Refused,
        Kind::AllocKind(_) | Kind::AllocSize { .. } => MustBeEqual(Promise),
        Kind::Align(_)
        | Kind::Captures(_)
        | Kind::DeadOnReturn(_)
        | Kind::DenormalFpEnv(_)
        | Kind::Dereferenceable(_)
        | Kind::DereferenceableOrNull(_)
        | Kind::Initializes(_)
        | Kind::Memory(_)
        | Kind::NoFpClass(_)
        | Kind::Range(_)
        | Kind::VScaleRange { .. } => Encoded,
    }
}

fn of_keyword(keyword: Keyword) -> Role {
    use Keyword::*;
    match keyword {
        Builtin | Convergent | DeadOnUnwind | MustProgress | NoAlias | NoBuiltin | NoFree | NoFreeObj
        | NonNull | NoRecurse | NoReturn | NoSync | NoUndef | NoUnwind | NullPointerIsValid | ReadNone
        | ReadOnly | Returned | WillReturn | Writable | WriteOnly => Encoded,

        InReg | Nest | NoExt | SignExt | SwiftAsync | SwiftSelf | ZeroExt => MustBeEqual(Abi),

        AllocAlign | AllocPtr | CoroElideSafe | CoroOnlyDestroyWhenComplete | NoCallback => {
            MustBeEqual(Promise)
        }
        NoCreateUndefOrPoison | NoDivergenceSource | Speculatable => MustBeEqual(Promise),

        NoDuplicate | NoImplicitFloat | NoRedZone | ReturnsTwice | StrictFp => MustBeEqual(Restraint),

        Naked | PresplitCoroutine | SwiftError => Refused,

        // For the optimiser and the verifier.
        AlwaysInline | Cold | Flatten | Hot | ImmArg | InlineHint | MinSize | NoInline | NoIpa | NoMerge
        | NoOutline | OptDebug | OptForFuzzing | OptNone | OptSize => NoMeaning,
        // For the code generator, and for hardening.
        FnRetThunkExtern | HybridPatchable | JumpTable | NoCfCheck | NonLazyBind | SafeStack | UwTable => {
            NoMeaning
        }
        ShadowCallStack | SpeculativeLoadHardening | Ssp | SspReq | SspStrong => NoMeaning,
        // For instrumentation.
        DisableSanitizerInstrumentation | NoProfile | NoSanitizeBounds | NoSanitizeCoverage => NoMeaning,
        SanitizeAddress | SanitizeAllocToken | SanitizeHwAddress | SanitizeMemory | SanitizeMemTag => {
            NoMeaning
        }
        SanitizeNumericalStability | SanitizeRealtime | SanitizeRealtimeBlocking => NoMeaning,
        SanitizeThread | SanitizeType | SkipProfile => NoMeaning,
    }
}

/// String attributes that only steer the optimiser, the code generator, hardening or instrumentation.
const IDLE_STRINGS: &str = "
    amdgpu-memory-bound amdgpu-wave-limiter amdgpu-waves-per-eu branch-protection-pauth-lr
    branch-target-enforcement call-inline-cost call-threshold-bonus disable-tail-calls dontcall-error
    dontcall-warn fentry-call frame-pointer function-inline-additional-cost function-inline-cost
    function-inline-cost-multiplier function-inline-threshold function-instrument guarded-control-stack
    indirect-tls-seg-refs inline-remark instcombine-no-verify-fixpoint instrument-function-entry
    instrument-function-entry-inlined instrument-function-exit instrument-function-exit-inlined memprof
    min-legal-vector-width no-frame-pointer-elim no-frame-pointer-elim-non-leaf no-inline-line-tables
    no-jump-tables no-stack-arg-probe nooutline patchable-function patchable-function-entry
    patchable-function-prefix prefer-vector-width probe-stack profile-sample-accurate
    sample-profile-suffix-elision-policy sign-return-address sign-return-address-key split-stack
    stack-probe-size stack-protector-buffer-size stackrealign trap-func-name tune-cpu use-sample-profile
    vector-function-abi-variant warn-stack-size xray-instruction-threshold zero-call-used-regs";

fn of_string(key: &str) -> Role {
    match key {
        "approx-func-fp-math" | "less-precise-fpmad" | "unsafe-fp-math" => Encoded,
        "no-infs-fp-math" | "no-nans-fp-math" | "no-signed-zeros-fp-math" => Encoded,
        _ if key.starts_with("no-builtin") => MustBeEqual(Restraint),
        "alloc-family" | "alloc-variant-zeroed" | "llvm.assume" | "no-trapping-math" => MustBeEqual(Promise),
        _ if key.starts_with("amdgpu-no-") => MustBeEqual(Promise),
        _ if IDLE_STRINGS.split_whitespace().any(|idle| idle == key) => NoMeaning,
        _ => MustBeEqual(Unknown),
    }
}

/// The role of one flag.
pub fn of_flag(flag: Flags) -> Option<Role> {
    match flag {
        Flags::NSW | Flags::NUW | Flags::EXACT | Flags::DISJOINT | Flags::SAMESIGN | Flags::NNEG => {
            Some(Encoded)
        }
        Flags::INBOUNDS | Flags::NUSW | Flags::NONNULL => Some(Encoded),
        Flags::NNAN | Flags::NINF | Flags::NSZ => Some(Encoded),
        Flags::ARCP | Flags::CONTRACT | Flags::AFN | Flags::REASSOC => Some(Encoded),
        _ => None,
    }
}

/// The role of a kind of metadata, on an instruction or on a global.
pub fn of_metadata(kind: &str) -> Option<Role> {
    Some(match kind {
        // Of values.
        "align" | "callees" | "dereferenceable" | "dereferenceable_or_null" | "noalias.addrspace" => Encoded,
        "absolute_symbol" | "nofpclass" | "nofree" | "nofreeobj" | "nonnull" | "noundef" | "range" => Encoded,
        // Of accesses and loops.
        "alias.scope" | "amdgpu.noclobber" | "invariant.load" | "noalias" | "tbaa" | "tbaa.struct" => Encoded,
        "invariant.group" | "llvm.access.group" | "llvm.loop" | "llvm.mem.parallel_loop_access" => Encoded,
        "clang.arc.no_objc_arc_exceptions" | "clang.imprecise_release" => Encoded,

        "fpmath" | "mmra" => MustBeEqual(Promise),
        "amdgpu.ignore.denormal.mode" | "amdgpu.no.remote.memory" | "amdgpu.no.remote.memory.access" => {
            MustBeEqual(Promise)
        }
        "amdgpu.no.fine.grained.host.memory" | "amdgpu.no.fine.grained.memory" => MustBeEqual(Promise),
        "callback" | "reqd_work_group_size" | "vcall_visibility" => MustBeEqual(Promise),

        "captures" | "llvm.preserve.access.index" => Refused,

        // Debug information and remarks.
        "DIAssignID" | "annotation" | "dbg" | "heapallocsite" | "inline_history" | "srcloc" => NoMeaning,
        // Profiles and hints.
        "loop_constrainer.loop.clone" | "irce.loop.clone" => NoMeaning,
        "callsite" | "irr_loop" | "make.implicit" | "memprof" | "nontemporal" | "prof" => NoMeaning,
        "PGOFuncName" | "clang.arc.copy_on_escape" | "coro.outside.frame" | "unpredictable" => NoMeaning,
        // For sanitisers, the linker and the runtime.
        "alloc_token" | "callee_type" | "func_sanitize" | "kcfi_type" | "nosanitize" | "type" => NoMeaning,
        "associated" | "exclude" | "implicit.ref" | "pcsections" | "section_prefix" => NoMeaning,
        _ if kind.starts_with("kernel_arg_") => NoMeaning,
        _ => return None,
    })
}

/// The role of an operand bundle. The operands of one that must be equal are compared as arguments are.
pub fn of_bundle(tag: &str) -> Option<Role> {
    Some(match tag {
        "clang.arc.attachedcall" | "funclet" => Encoded,
        // On `llvm.assume`.
        "align" | "dereferenceable" | "dereferenceable_or_null" | "nonnull" | "noundef" => Encoded,
        "separate_storage" => Encoded,
        "cold" | "ignore" => NoMeaning,
        "convergencectrl" | "deopt" | "kcfi" | "ptrauth" => MustBeEqual(Abi),
        "cfguardtarget" | "deactivation-symbol" | "gc-live" | "gc-transition" => Refused,
        "preallocated" => Refused,
        _ => return None,
    })
}

/// The role of a property of a function or a variable, by its keyword. `cc` stands for any calling convention.
pub fn of_property(keyword: &str) -> Option<Role> {
    Some(match keyword {
        _ if refines_ir::Linkage::from_name(keyword).is_some() => Encoded,
        "addrspace" | "align" | "constant" | "externally_initialized" | "personality" | "thread_local" => {
            Encoded
        }
        "dso_local" | "dso_preemptable" | "local_unnamed_addr" | "unnamed_addr" => Encoded,
        // They imply `dso_local`, and say no more about this module.
        "hidden" | "protected" => Encoded,
        // Only a comparison of modules looks at these.
        "comdat" | "default" | "dllexport" | "dllimport" => Encoded,
        "cc" => MustBeEqual(Abi),
        "gc" | "prefix" | "section" => MustBeEqual(Unknown),
        "prologue" => Refused,
        "code_model" | "partition" | "prefalign" => NoMeaning,
        _ => return None,
    })
}
