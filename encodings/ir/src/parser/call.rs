//! Reads calls, with their conventions, arguments and bundles.

use std::borrow::Cow;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::attribute::Place;
use super::types::check_result_type;
use super::{Parser, Result};
use crate::lexer::{Name, TokenKind};
use crate::{
    Argument, Bundle, Call, CallingConvention, Constant, ConstantKind, Function, FunctionType, Global,
    GlobalId, GlobalKind, InlineAsm, Operand, Parameter, Span, TailKind, Type, TypeKind,
};

/// The intrinsics that are called but not declared: one for each name and type.
pub(super) type UndeclaredIntrinsics<'a> = FxHashMap<(Cow<'a, str>, FunctionType), (GlobalId, Span)>;

/// The conventions that have both a number and a keyword, in runs of consecutive numbers.
const NUMBERED_CONVENTIONS: &[(usize, &str)] = &[
    (0, "ccc"),
    (8, "fastcc coldcc ghccc"),
    (13, "anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc"),
    (21, "preserve_nonecc"),
    (64, "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc"),
    (71, "ptx_kernel ptx_device"),
    (75, "spir_func spir_kernel intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc"),
    (83, "x86_intrcc avr_intrcc avr_signalcc"),
    (87, "amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel x86_regcallcc amdgpu_hs"),
    (95, "amdgpu_ls amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs"),
    (100, "amdgpu_gfx"),
    (102, "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2 amdgpu_cs_chain"),
    (105, "amdgpu_cs_chain_preserve m68k_rtdcc graalcc"),
    (110, "riscv_vector_cc aarch64_sme_preservemost_from_x1"),
    (
        124,
        "amdgpu_gfx_whole_wave cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc",
    ),
];

fn is_convention(word: &str) -> bool {
    word.ends_with("cc")
        || ["amdgpu_", "aarch64_", "spir_", "ptx_"].iter().any(|prefix| word.starts_with(prefix))
}

fn numbered_convention(number: usize) -> Cow<'static, str> {
    let mut runs = NUMBERED_CONVENTIONS.iter();
    let keyword = runs.find_map(|(first, keywords)| keywords.split(' ').nth(number.checked_sub(*first)?));
    keyword.map_or_else(|| format!("cc{number}").into(), Cow::Borrowed)
}

/// A callee whose function type is not known yet.
enum Callee<'a> {
    Known(Operand),
    UndeclaredIntrinsic(Cow<'a, str>, Span),
}

impl<'a> Parser<'a> {
    /// All of a call that follows its opcode and flags.
    pub(super) fn call(&mut self, tail: Option<TailKind>) -> Result<Box<Call>> {
        let calling_convention = self.calling_convention()?;
        let return_attributes = self.attributes(Place::Result)?;
        let space = self.address_space()?.unwrap_or(self.module.layout.program_address_space());
        let start = self.token.span;
        let written = self.ty()?;
        let written_span = start.to(self.previous);
        let pointer = self.intern(TypeKind::Pointer(space));
        self.dangling.in_debug_call = self.token.text.starts_with("@llvm.dbg.");
        let callee = self.callee(&pointer)?;
        let (args, _) = self.variadic_list(Self::argument)?;
        let ty = match written.kind() {
            TypeKind::Function(ty) => ty.clone(),
            _ => {
                check_result_type(&written, written_span)?;
                let params = args.iter().map(|arg| self.type_of(&arg.value)).collect();
                FunctionType { result: written, params, variadic: false }
            }
        };
        let callee = match callee {
            Callee::Known(callee) => callee,
            Callee::UndeclaredIntrinsic(name, span) => {
                let next = GlobalId::new(self.module.index.globals.len() + self.undeclared.len());
                let (id, _) = *self.undeclared.entry((name, ty.clone())).or_insert((next, span));
                Operand::Constant(Constant::new(pointer, ConstantKind::Global(id)))
            }
        };
        let attributes = self.attributes(Place::Function)?;
        let bundles = if self.token.is(b'[') { self.list(b'[', b']', Self::bundle)? } else { Vec::new() };
        Ok(Box::new(Call {
            callee,
            ty,
            args,
            return_attributes,
            attributes,
            bundles,
            tail,
            calling_convention,
        }))
    }

    pub(super) fn calling_convention(&mut self) -> Result<CallingConvention> {
        let start = self.token.span;
        let name = if self.eat_word("cc") {
            numbered_convention(self.number()?)
        } else if let Some(number) = self.eat_keyword(|word| word.strip_prefix("cc")?.parse().ok()) {
            numbered_convention(number)
        } else if is_convention(self.token.word()) {
            self.advance();
            self.skip_parentheses();
            Cow::Borrowed(&self.text[start.to(self.previous).range()])
        } else {
            return Ok(CallingConvention::C);
        };
        Ok(if name == "ccc" { CallingConvention::C } else { CallingConvention::Other(name.into()) })
    }

    /// Adds a declaration for each intrinsic that was called without one.
    pub(super) fn declare_intrinsics(&mut self) {
        let mut intrinsics: Vec<_> = self.undeclared.drain().collect();
        intrinsics.sort_by_key(|(_, (id, _))| *id);
        for ((name, ty), (id, span)) in intrinsics {
            let parameter = |ty: &Type| Parameter { ty: ty.clone(), attributes: Default::default(), span };
            let params = ty.params.iter().map(parameter).collect();
            let function = Function::declaration(id, name.to_string(), ty, params, span);
            let name = Name::Text(name);
            let mut global = Global::new(&name, GlobalKind::Function(function.into()), span);
            global.address_space = self.module.layout.program_address_space();
            self.module.globals.push(global);
            self.module.index.globals.entry(name.into_owned()).or_insert(id);
        }
    }

    fn callee(&mut self, pointer: &Type) -> Result<Callee<'a>> {
        if self.eat_word("asm") {
            return Ok(Callee::Known(Operand::InlineAsm(Arc::new(self.inline_asm()?))));
        }
        if self.token.kind == TokenKind::Global
            && let Name::Text(name) = self.token.name()
            && name.starts_with("llvm.")
            && !self.module.index.globals.contains_key(&self.token.name())
        {
            return Ok(Callee::UndeclaredIntrinsic(name, self.advance().span));
        }
        self.operand(pointer).map(Callee::Known)
    }

    fn inline_asm(&mut self) -> Result<InlineAsm> {
        Ok(InlineAsm {
            side_effect: self.eat_word("sideeffect"),
            align_stack: self.eat_word("alignstack"),
            intel_dialect: self.eat_word("inteldialect"),
            unwind: self.eat_word("unwind"),
            template: self.string()?.into_owned(),
            constraints: self.after_comma(Self::string)?.into_owned(),
        })
    }

    fn argument(&mut self) -> Result<Argument> {
        let start = self.token.span;
        let ty = self.value_type()?;
        let is_metadata = *ty.kind() == TypeKind::Metadata;
        let attributes = self.when(|_| !is_metadata, |p| p.attributes(Place::Argument))?.unwrap_or_default();
        Ok(Argument { value: self.argument_value(&ty)?, attributes, span: start.to(self.previous) })
    }

    /// A typed operand that may be metadata.
    pub(super) fn typed_argument(&mut self) -> Result<Operand> {
        let ty = self.value_type()?;
        self.argument_value(&ty)
    }

    fn argument_value(&mut self, ty: &Type) -> Result<Operand> {
        match ty.kind() {
            TypeKind::Metadata => {
                let metadata = self.metadata_argument()?;
                if let Some(node) = metadata.as_node().filter(|_| !self.dangling.in_debug_call) {
                    self.require_defined(node, "this argument")?;
                }
                Ok(Operand::Metadata(metadata))
            }
            _ => self.operand(ty),
        }
    }

    fn bundle(&mut self) -> Result<Bundle> {
        let start = self.token.span;
        let tag = self.string()?.into_owned();
        Ok(Bundle {
            tag,
            operands: self.list(b'(', b')', Self::typed_argument)?,
            span: start.to(self.previous),
        })
    }
}
