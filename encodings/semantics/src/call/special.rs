//! Sends each intrinsic to its rule, and has the rules of those that steer execution.

use refines_ir::{BlockId, Bundle, Location, MemoryEffects, ModRef};
use refines_term::Term;

use super::CallSite;
use super::effects::{Effects, Use};
use crate::approximation::Approximation;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

/// Intrinsics that only speak to the debugger, the profiler or the optimiser.
const IDLE: &[&str] = &[
    "dbg.addr",
    "dbg.assign",
    "dbg.declare",
    "dbg.label",
    "dbg.value",
    "donothing",
    "pseudoprobe",
    "var.annotation",
    "codeview.annotation",
    "fake.use",
    "experimental.convergence.anchor",
    "experimental.convergence.entry",
    "experimental.convergence.loop",
];

impl<'m> Encoder<'_, 'm> {
    /// The result of a call of the intrinsic `name`, with the operands of its bundles.
    pub(super) fn intrinsic(
        &mut self,
        name: &'m str,
        site: &CallSite<'m>,
        bundled: &[Value],
        handler: Option<BlockId>,
    ) -> Result<Value> {
        match name {
            "assume" => return self.assume(site, bundled).map(|()| Value::new()),
            "experimental.guard" => return self.guard(site, bundled).map(|()| Value::new()),
            "experimental.widenable.condition" => {
                let choice = self.commit("widenable", &[], Term::TRUE);
                return Ok(crate::value::scalar(crate::value::Lane::defined(choice)));
            }
            _ if IDLE.contains(&name) => return Ok(Value::new()),
            _ => {}
        }
        if site.call.bundles.is_empty() {
            if let Some(result) = self.value_intrinsic(name, site)? {
                return Ok(result);
            }
            if let Some(result) = self.gpu_intrinsic(name, site)? {
                return Ok(result);
            }
            if let Some(result) = self.memory_intrinsic(name, site)? {
                return Ok(result);
            }
        }
        let Some(mut effects) = opaque_effects(name, site.args.len()) else {
            return self.unsupported(format!("the intrinsic llvm.{name}"));
        };
        effects.memory = site
            .attributes()
            .filter_map(|attributes| attributes.memory())
            .fold(effects.memory, MemoryEffects::intersect);
        let mut event =
            self.call_event(site, format!("{name} {:?}", self.metadata_arguments(site)), effects, bundled)?;
        if matches!(name, "va_end" | "experimental.memset.pattern") {
            self.approximate_when(Term::TRUE, Approximation::IntrinsicWrites(name.to_owned()));
        }
        event.doubt = (event.effects.may_return && name != "sideeffect")
            .then(|| Approximation::IntrinsicEffects(name.to_owned()));
        self.happen(event, handler)
    }

    /// The text of the metadata that a call takes.
    fn metadata_arguments(&self, site: &CallSite<'m>) -> Vec<&'m str> {
        let nodes = site.call.args.iter().filter_map(|argument| match &argument.value {
            refines_ir::Operand::Metadata(metadata) => Some(metadata),
            _ => None,
        });
        let module = self.module;
        nodes
            .map(|metadata| {
                metadata
                    .as_str()
                    .or(metadata.as_node().map(|node| module.slice(module.node(node).span)))
                    .unwrap_or("")
            })
            .collect()
    }

    /// `llvm.assume`, with its bundles.
    fn assume(&mut self, site: &CallSite<'m>, mut bundled: &[Value]) -> Result<()> {
        let holds = self.require_defined(site.args[0][0], "it assumes poison", "it assumes undef").bits;
        self.undefined_when(self.t.not(holds), "the assumption is false");
        for bundle in &site.call.bundles {
            let (operands, rest) = bundled.split_at(bundle.operands.len());
            bundled = rest;
            self.at(bundle.span, |encoder| encoder.assume_bundle(bundle, operands))?;
        }
        Ok(())
    }

    fn assume_bundle(&mut self, bundle: &Bundle, operands: &[Value]) -> Result<()> {
        let t = self.t;
        if ["ignore", "cold"].contains(&bundle.tag.as_str()) {
            return Ok(());
        }
        let lanes: Vec<_> = operands
            .iter()
            .flatten()
            .map(|&lane| {
                self.require_defined(
                    lane,
                    "an operand of the assumption is poison",
                    "an operand of the assumption is undef",
                )
            })
            .collect();
        let space = bundle.operands.first().and_then(|operand| self.type_of(operand).address_space());
        match (bundle.tag.as_str(), space, &lanes[..]) {
            ("noundef", ..) => {}
            ("nonnull", Some(_), [pointer]) => {
                self.undefined_when(t.is_zero(pointer.bits), "the pointer is null")
            }
            ("align", Some(_), [pointer, align, offset @ ..]) => {
                let width = t.width(pointer.bits);
                let address = offset
                    .iter()
                    .fold(pointer.bits, |address, offset| t.sub(address, t.sresize(offset.bits, width)));
                let align = t.resize(align.bits, width);
                let low = t.sub(align, t.int(width, 1));
                // No address but 0 is a multiple of something that is no power of two.
                let mask = t.ite(t.is_zero(t.and(align, low)), low, t.ones(width));
                self.undefined_when(t.is_nonzero(t.and(address, mask)), "the pointer is misaligned");
            }
            (tag @ ("dereferenceable" | "dereferenceable_or_null"), Some(space), &[pointer, len]) => {
                let (len, applies) =
                    (self.length(len), t.or(t.bool(tag == "dereferenceable"), t.is_nonzero(pointer.bits)));
                self.require_readable(space, pointer, len, applies);
            }
            ("separate_storage", Some(space), &[a, b]) => {
                let [a, b] = [a, b].map(|pointer| self.place(space, pointer).provenance.object);
                self.undefined_when(t.and(t.eq(a, b), t.is_nonzero(a)), "the two pointers name one object");
            }
            (tag, ..) => return self.unsupported(format!("the assumption \"{tag}\"")),
        }
        Ok(())
    }

    /// `llvm.experimental.guard` leaves for good when its condition is false.
    fn guard(&mut self, site: &CallSite<'m>, bundled: &[Value]) -> Result<()> {
        let t = self.t;
        let holds = self.require_defined(site.args[0][0], "it guards on poison", "it guards on undef").bits;
        let mut effects = Effects::inert(vec![Use::VALUE; site.args.len()]);
        (effects.memory, effects.may_halt, effects.may_return) =
            (effects.memory.with(Location::Other, ModRef::READ), true, false);
        let mut event = self.call_event(site, "guard".to_owned(), effects, bundled)?;
        event.operands[0].1.clear();
        self.approximate_when(Term::TRUE, Approximation::Guard);
        self.branch(t.not(holds), |encoder| encoder.event(event, None).map(drop))
    }
}

/// The effects of the intrinsics that are modelled as calls of unknown functions.
fn opaque_effects(name: &str, arguments: usize) -> Option<Effects> {
    let through = |accesses: &[ModRef]| {
        let mut uses: Vec<Use> = accesses.iter().map(|&access| Use::through(access)).collect();
        uses.resize(arguments, Use::VALUE);
        Effects::inert(uses)
    };
    let only_operands = |effects: Effects| Effects {
        memory: effects.memory.with(Location::Inaccessible, ModRef::NONE),
        ..effects
    };
    let speculatable = || {
        let promises = vec![(None, refines_ir::AttributeKind::Keyword(refines_ir::Keyword::Speculatable))];
        Effects { promises, ..only_operands(through(&[])) }
    };
    Some(match name {
        "trap" | "ubsantrap" => Effects { may_halt: true, may_return: false, ..through(&[]) },
        "debugtrap" => Effects { may_halt: true, ..through(&[]) },
        "sideeffect"
        | "read_volatile_register"
        | "write_register"
        | "readcyclecounter"
        | "readsteadycounter" => through(&[]),
        "read_register" => Effects { memory: MemoryEffects::everywhere(ModRef::READ), ..through(&[]) },
        "eh.typeid.for" | "type.test" | "returnaddress" | "frameaddress" | "thread.pointer" => speculatable(),
        "va_start" => only_operands(through(&[ModRef::WRITE])),
        "va_end" => only_operands(through(&[ModRef::READ_WRITE])),
        "va_copy" => only_operands(through(&[ModRef::WRITE, ModRef::READ])),
        "experimental.memset.pattern" => only_operands(through(&[ModRef::WRITE])),
        "experimental.deoptimize" => Effects {
            memory: MemoryEffects::everywhere(ModRef::READ_WRITE),
            may_halt: true,
            may_free: true,
            ..through(&[])
        },
        _ => return None,
    })
}
