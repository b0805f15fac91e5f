//! Values that the environment chooses, and the state in which a function is entered.

use refines_ir::{Attributes, Keyword, Parameter, Type, TypeAttribute};
use refines_term::Term;

use crate::annotations::Lasting;
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Log, ObjectId, ObjectKind, Provenance, SERIAL_BITS};
use crate::undef::Origin;
use crate::value::{Lane, Value};

/// String attributes that let a pass treat a whole function as if it had fast-math flags.
const FLOAT_LICENCES: [&str; 5] = [
    "no-signed-zeros-fp-math",
    "no-nans-fp-math",
    "no-infs-fp-math",
    "unsafe-fp-math",
    "approx-func-fp-math",
];

/// What both functions are called with.
pub(crate) struct Inputs {
    pub arguments: Vec<Value>,
    /// The objects that only one argument reaches, with its position.
    objects: Vec<(usize, ObjectId)>,
}

impl<'m> Encoder<'_, 'm> {
    /// An unknown value, made of the terms that `choose` gives for each width in turn.
    pub(crate) fn unknown(
        &mut self,
        ty: &Type,
        is_defined: bool,
        mut choose: impl FnMut(u32) -> Term,
    ) -> Result<Value> {
        let t = self.t;
        let (locals, reach) = self.escaped_locals();
        let mut value = Value::new();
        for ty in self.lane_types(ty)? {
            let plain = choose(self.lane_width(&ty));
            let [is_undef, poison] = [self.config.undef_inputs, self.config.poison_inputs]
                .map(|may| if may && !is_defined { choose(1) } else { Term::FALSE });
            let provenance = ty
                .is_pointer()
                .then(|| Provenance::unknown(t, choose(SERIAL_BITS + u32::from(!locals.is_empty())), reach));
            if let Some(provenance) = provenance {
                self.world.know(provenance.names_only(t, &locals));
                self.world.know(t.implies(is_undef, t.is_zero(provenance.object)));
            }
            value.push(Lane {
                bits: self.world.undefs.masked(t, Origin::Input, plain, is_undef),
                poison,
                provenance,
            });
        }
        Ok(value)
    }

    /// Chooses the arguments. Those that would make the source UB at once are left out.
    pub(crate) fn inputs(&mut self) -> Result<Inputs> {
        let (t, source) = (self.t, self.world.source.function);
        let mut inputs = Inputs { arguments: Vec::new(), objects: Vec::new() };
        for (position, Parameter { ty, attributes, .. }) in source.params.iter().enumerate() {
            let mut value = self.unknown(ty, is_surely_defined(attributes), |width| t.var(width))?;
            if self.frame.function.params[position].attributes.has(Keyword::NoUndef)
                && !is_surely_defined(attributes)
            {
                self.allow_partly_undef(position, &mut value);
            }
            if let Some(Some(bits)) = self.config.fixed_arguments.get(position) {
                value[0] = Lane::defined(t.constant(bits.clone()));
            }
            if let Some(space) = ty.address_space() {
                let body = source.body.as_ref().expect("the function has a body");
                let name = format!("%{}", body.values[body.argument(position)].name);
                if let Some(id) = self.own_object(name, attributes) {
                    inputs.objects.push((position, id));
                    value[0] = match self.world.objects.get(id).kind {
                        ObjectKind::Stack => self.pointer_to(space, id),
                        _ => Lane { provenance: Some(self.world.objects.provenance(t, id)), ..value[0] },
                    };
                }
            }
            self.confine_argument(ty, &value)?;
            if self.promises.watched().any(|watched| watched == position) {
                value.iter_mut().for_each(|lane| {
                    lane.provenance = lane.provenance.map(|of| of.based_on(t, Some(position)))
                });
            }
            inputs.arguments.push(value);
        }
        Ok(inputs)
    }

    /// An argument to which the target adds `noundef` may be undef in some of its bits only, as
    /// `or undef, 2` is. Other sets of values are not modelled, so such a target is never proved.
    fn allow_partly_undef(&mut self, position: usize, value: &mut Value) {
        let t = self.t;
        for lane in value.iter_mut().filter(|_| self.config.undef_inputs) {
            let (plain, mask) = (t.var(t.width(lane.bits)), t.var(t.width(lane.bits)));
            lane.bits = self.world.undefs.masked(t, Origin::Input, plain, mask);
        }
        let name = &self.frame.body.values[self.frame.body.argument(position)].name;
        let reason = Approximation::AddedNoUndef(name.to_string());
        if self.config.undef_inputs {
            self.world.leave_unchecked(reason);
        }
    }

    /// The object of a `byval` or `noalias` argument.
    fn own_object(&mut self, name: String, attributes: &Attributes) -> Option<ObjectId> {
        if let Some(ty) = attributes.typed(TypeAttribute::ByVal) {
            let (size, align) =
                (self.layout().alloc_size(ty), attributes.align().unwrap_or(self.layout().abi_align(ty)));
            return Some(self.add_local(name, ObjectKind::Stack, self.amount(size), align, Term::TRUE));
        }
        attributes.has(Keyword::NoAlias).then(|| {
            let size = self.t.var(self.world.objects.address_width);
            self.add_local(name, ObjectKind::Exclusive, size, 1, self.t.is_nonzero(size))
        })
    }

    /// Sets up the state at the entry, and gives the arguments as this side's attributes leave them.
    pub(crate) fn enter(&mut self, inputs: &Inputs) -> Result<Vec<Value>> {
        let parameters = &self.frame.function.params;
        for &(position, id) in &inputs.objects {
            self.begin_local(id, Log::INITIAL, Term::TRUE);
            if self.world.objects.get(id).kind == ObjectKind::Exclusive {
                self.promises.add_exclusive(id, &self.world.source.function.params[position].attributes);
            }
        }
        let is_set = |name: &&&str| self.function_attributes().string(name) == Some("true");
        if let Some(name) = FLOAT_LICENCES.iter().find(is_set) {
            self.approximate_when(Term::TRUE, Approximation::UnmodelledAttribute(name));
        }
        let (before, after) = (self.world.source.function, self.world.target.function);
        let is_described = |function: &refines_ir::Function| {
            function.attributes.alloc_kind().is_some()
                || function.params.iter().any(|parameter| parameter.attributes.has(Keyword::NoUndef))
        };
        if crate::library::is_library_function(&before.name) && is_described(after) && !is_described(before) {
            self.approximate_when(Term::TRUE, Approximation::LibraryAttributes);
        }
        let mut arguments = inputs.arguments.clone();
        for (position, (parameter, value)) in parameters.iter().zip(&mut arguments).enumerate() {
            self.apply_attributes([&parameter.attributes], &parameter.ty, value, Lasting::Afterwards)?;
            let before = &self.world.source.function.params[position].attributes;
            if self.side == Side::Target && parameter.attributes.initializes() != before.initializes() {
                self.initialize_early(parameter, value[0]);
            }
        }
        Ok(arguments)
    }

    /// Bytes that only the target promises to initialise read as poison until it does.
    fn initialize_early(&mut self, parameter: &Parameter, pointer: Lane) {
        let t = self.t;
        let pointer = self.world.undefs.plain_lane(t, pointer);
        let start = self.place(parameter.ty.address_space().unwrap_or(0), pointer);
        for &(from, to) in parameter.attributes.initializes().unwrap_or_default() {
            let place = crate::memory::Place {
                address: t.add(start.address, t.signed(t.width(start.address), from)),
                ..start
            };
            self.fill(place, self.amount(to.abs_diff(from)), Lane::new(t.zero(8), Term::TRUE));
            self.approximate_when(Term::TRUE, Approximation::Initializes);
        }
    }
}

/// Whether the attributes make it UB for a value to be undef or poison.
pub(crate) fn is_surely_defined(attributes: &Attributes) -> bool {
    attributes.has(Keyword::NoUndef)
        || attributes.dereferenceable().or(attributes.dereferenceable_or_null()).is_some()
}
