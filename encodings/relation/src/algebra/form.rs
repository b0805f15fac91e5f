//! Expressions over the real numbers, in a normal form: sums of products of powers.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use refines_semantics::model::Elementary;
use refines_semantics::value::Floats;
use refines_term::{FloatFormat, FloatOp, Term};

/// The most products in a sum.
const MAX_PRODUCTS: usize = 64;

/// The highest power of a sum or a coefficient that is multiplied out.
const MAX_POWER: f64 = 64.0;

/// By how many units in the last place two constants may differ if one was rounded.
const TOLERANCE: u64 = 2;

/// A sum of products. Each has a coefficient other than zero, a constant in the widest format.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form(BTreeMap<Product, Term>);

/// The factors that decide the sign of a product, where `None` stands for -1. There are none if it is never negative.
pub type Sign = BTreeSet<Option<Form>>;

/// Bases, each with an exponent other than zero.
type Product = BTreeMap<Base, Form>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    /// A value that is not looked into.
    Value(Term),
    /// The base of every exponential.
    Two,
    Sum(Form),
    Abs(Box<Base>),
    Log2(Box<Base>),
    Apply(Elementary, Form),
}

/// Builds and compares the forms of expressions in one format. `None` stands for a form that is
/// too large or has no value.
pub struct Forms<'t> {
    f: Floats<'t>,
    wide: Floats<'t>,
    /// Whether an irrational constant has been used.
    approximate: Cell<bool>,
}

impl<'t> Forms<'t> {
    pub fn new(f: Floats<'t>) -> Self {
        Self { f, wide: Floats { format: FloatFormat::Quad, ..f }, approximate: Cell::new(false) }
    }

    /// A constant of the format, or else a value that is not looked into.
    pub fn leaf(&self, term: Term) -> Option<Form> {
        match self.f.t.as_const(term) {
            Some(_) => {
                self.single(Product::new(), self.f.core(FloatOp::Convert { to: FloatFormat::Quad }, &[term]))
            }
            None => Some(self.base(Base::Value(term))),
        }
    }

    pub fn number(&self, value: f64) -> Option<Form> {
        self.single(Product::new(), self.wide.number(value))
    }

    /// A constant of which `value` is only the nearest `f64`.
    pub fn irrational(&self, value: f64) -> Option<Form> {
        self.approximate.set(self.approximate.get() || value.fract() != 0.0);
        self.number(value)
    }

    pub fn neg(&self, a: &Form) -> Form {
        Form(a.0.iter().map(|(product, &factor)| (product.clone(), self.wide.neg(factor))).collect())
    }

    pub fn add(&self, a: &Form, b: &Form) -> Option<Form> {
        let mut sum = a.clone();
        for (product, &factor) in &b.0 {
            let total =
                sum.0.remove(product).map_or(factor, |old| self.wide.core(FloatOp::Add, &[old, factor]));
            sum.0.extend(self.single(product.clone(), total)?.0);
        }
        (sum.0.len() <= MAX_PRODUCTS).then_some(sum)
    }

    pub fn mul(&self, a: &Form, b: &Form) -> Option<Form> {
        let mut sum = Form::default();
        for ((left, &p), (right, &q)) in
            a.0.iter().flat_map(|left| b.0.iter().map(move |right| (left, right)))
        {
            let mut product = left.clone();
            for (base, exponent) in right {
                self.include(&mut product, base, exponent)?;
            }
            sum = self.add(&sum, &self.single(product, self.wide.core(FloatOp::Mul, &[p, q]))?)?;
        }
        Some(sum)
    }

    pub fn div(&self, a: &Form, b: &Form) -> Option<Form> {
        if a == b && !b.0.is_empty() {
            return self.number(1.0);
        }
        self.mul(a, &self.pow(b, &self.number(-1.0)?)?)
    }

    pub fn pow(&self, a: &Form, exponent: &Form) -> Option<Form> {
        let whole = self.as_integer(exponent).filter(|power| power.abs() <= MAX_POWER);
        if let Some(power) = whole.filter(|&power| power >= 0.0) {
            return (0..power as u32).try_fold(self.number(1.0)?, |product, _| self.mul(&product, a));
        }
        let (mut bases, mut factor) = self.as_product(a, whole.is_none())?;
        // An unknown exponent may be even, and a root must not bring back the sign that it hides.
        let hides_sign =
            |(base, inner): (&Base, &Form)| may_be_negative(base) && self.as_constant(inner).is_none();
        if self.as_integer(exponent).is_none() && bases.iter().any(hides_sign) {
            (bases, factor) = self.base(Base::Sum(a.clone())).0.pop_first()?;
        }
        let mut product = Product::new();
        for (base, inner) in &bases {
            let base = if self.as_integer(exponent).is_none() {
                self.under_even_power(base, inner)
            } else {
                base.clone()
            };
            self.include(&mut product, &base, &self.mul(inner, exponent)?)?;
        }
        let one = self.wide.number(1.0);
        let Some(power) = whole else {
            return self
                .mul(&self.single(product, one)?, &self.exp2(&self.mul(&self.log2_of(factor)?, exponent)?)?);
        };
        self.single(
            product,
            (0..-power as u32).fold(one, |rest, _| self.wide.core(FloatOp::Div, &[rest, factor])),
        )
    }

    pub fn exp2(&self, a: &Form) -> Option<Form> {
        let mut exponent = a.clone();
        let constant =
            exponent.0.remove(&Product::new()).map_or(Some(0.0), |constant| self.wide.as_f64(constant))?;
        let mut product = Product::new();
        self.include(&mut product, &Base::Two, &exponent)?;
        self.approximate.set(self.approximate.get() || constant.fract() != 0.0);
        self.single(product, self.wide.number(Some(libm::exp2(constant)).filter(|power| power.is_normal())?))
    }

    pub fn log2(&self, a: &Form) -> Option<Form> {
        let (bases, factor) = self.as_product(a, true)?;
        bases.iter().try_fold(self.log2_of(factor)?, |sum, (base, exponent)| {
            let logarithm = match base {
                Base::Two => self.number(1.0)?,
                _ => self.base(Base::Log2(Box::new(self.under_even_power(base, exponent)))),
            };
            self.add(&sum, &self.mul(exponent, &logarithm)?)
        })
    }

    pub fn abs(&self, a: &Form) -> Option<Form> {
        let (bases, factor) = self.as_product(a, false)?;
        let mut product = Product::new();
        for (base, exponent) in &bases {
            let base = if self.as_integer(exponent).is_some() { absolute(base) } else { base.clone() };
            self.include(&mut product, &base, exponent)?;
        }
        self.single(product, self.wide.abs(factor))
    }

    pub fn apply(&self, function: Elementary, a: &Form) -> Form {
        self.base(Base::Apply(function, a.clone()))
    }

    /// What decides the sign of a form, wherever it has a value.
    pub fn sign(&self, a: &Form) -> Sign {
        let is_never_negative =
            |(product, &factor): (&Product, &Term)| self.sign_of(product, factor).is_empty();
        match a.0.first_key_value() {
            _ if a.0.iter().all(is_never_negative) => Sign::new(),
            Some((product, &factor)) if a.0.len() == 1 => self.sign_of(product, factor),
            _ => [Some(a.clone())].into(),
        }
    }

    fn sign_of(&self, product: &Product, factor: Term) -> Sign {
        let mut sign = Sign::from_iter((self.wide.sign(factor) == Term::TRUE).then_some(None));
        for (base, exponent) in product.iter().filter(|(base, _)| may_be_negative(base)) {
            let is_odd = self.as_integer(exponent).is_some() && !self.is_even(exponent);
            let own = match base {
                _ if !self.is_constant(exponent) => {
                    [Some(Form([([(base.clone(), exponent.clone())].into(), self.wide.number(1.0))].into()))]
                        .into()
                }
                _ if !is_odd => Sign::new(),
                Base::Sum(sum) => self.sign(sum),
                _ => [Some(self.base(base.clone()))].into(),
            };
            sign = &sign ^ &own;
        }
        sign
    }

    pub fn is_constant(&self, a: &Form) -> bool {
        self.as_constant(a).is_some()
    }

    /// The constant, or the value with whether it is negated, that a form comes to.
    pub fn as_leaf(&self, a: &Form) -> Option<(Term, bool)> {
        if let Some(constant) = self.as_constant(a) {
            return Some((self.narrow(constant), false));
        }
        let (bases, _) = self.as_product(a, false)?;
        let &Base::Value(value) = bases.keys().next()? else { return None };
        self.matches(a, &self.leaf(value)?).map(|negated| (value, negated))
    }

    /// Whether `b` must be negated to equal `a`, if either way does.
    pub fn matches(&self, a: &Form, b: &Form) -> Option<bool> {
        if self.are_equal(a, b) { Some(false) } else { self.are_equal(a, &self.neg(b)).then_some(true) }
    }

    fn are_equal(&self, a: &Form, b: &Form) -> bool {
        let same_bases = |a: &Product, b: &Product| {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| self.are_equal(a, b))
        };
        a.0.len() == b.0.len()
            && a.0.iter().zip(&b.0).all(|((a, &p), (b, &q))| same_bases(a, b) && self.are_close(p, q))
    }

    /// Whether two coefficients are equal, but for the rounding that folding constants brings.
    fn are_close(&self, p: Term, q: Term) -> bool {
        let (t, f) = (self.f.t, self.f);
        let is_exact = |c| f.core(FloatOp::Convert { to: FloatFormat::Quad }, &[self.narrow(c)]) == c;
        if p == q || (is_exact(p) && is_exact(q) && !self.approximate.get()) {
            return p == q;
        }
        let (p, q, width) = (self.narrow(p), self.narrow(q), f.format.width());
        let distance = t.sub(t.umax(p, q), t.umin(p, q));
        let is_normal = |c| t.and(f.is_finite(c), t.is_nonzero(f.exponent(c)));
        t.all([is_normal(p), is_normal(q), t.ule(distance, t.int(width, TOLERANCE))]) == Term::TRUE
    }

    fn narrow(&self, coefficient: Term) -> Term {
        self.wide.core(FloatOp::Convert { to: self.f.format }, &[coefficient])
    }

    fn base(&self, base: Base) -> Form {
        let one = self.wide.number(1.0);
        Form([([(base, Form([(Product::new(), one)].into()))].into(), one)].into())
    }

    fn single(&self, product: Product, factor: Term) -> Option<Form> {
        let kept = (self.wide.is_zero(factor) == Term::FALSE).then_some((product, factor));
        (self.wide.is_finite(factor) == Term::TRUE).then(|| Form(kept.into_iter().collect()))
    }

    /// Multiplies a product by a power.
    fn include(&self, product: &mut Product, base: &Base, exponent: &Form) -> Option<()> {
        let total = self.add(&product.remove(base).unwrap_or_default(), exponent)?;
        match base {
            _ if total.0.is_empty() => {}
            Base::Abs(inner) if self.is_even(&total) => self.include(product, inner, &total)?,
            _ => _ = product.insert(base.clone(), total),
        }
        Some(())
    }

    /// A form other than zero as one product and a coefficient, which can be asked to be positive.
    fn as_product(&self, a: &Form, positive: bool) -> Option<(Product, Term)> {
        let (product, &factor) = a.0.first_key_value()?;
        if a.0.len() == 1 && !(positive && self.wide.sign(factor) == Term::TRUE) {
            return Some((product.clone(), factor));
        }
        self.base(Base::Sum(a.clone())).0.pop_first()
    }

    /// An even power hides the sign of its base, and a root or a logarithm must not bring it back.
    fn under_even_power(&self, base: &Base, exponent: &Form) -> Base {
        if self.is_even(exponent) { absolute(base) } else { base.clone() }
    }

    fn log2_of(&self, coefficient: Term) -> Option<Form> {
        self.irrational(libm::log2(self.wide.as_f64(coefficient)?))
    }

    fn as_constant(&self, a: &Form) -> Option<Term> {
        a.0.keys()
            .all(Product::is_empty)
            .then(|| a.0.values().next().copied().unwrap_or(self.wide.number(0.0)))
    }

    pub fn as_integer(&self, a: &Form) -> Option<f64> {
        let constant = self.as_constant(a)?;
        self.wide
            .as_f64(constant)
            .filter(|&value| value.fract() == 0.0 && self.wide.number(value) == constant)
    }

    fn is_even(&self, a: &Form) -> bool {
        self.as_integer(a).is_some_and(|value| value % 2.0 == 0.0)
    }
}

fn may_be_negative(base: &Base) -> bool {
    !matches!(base, Base::Two | Base::Abs(_))
}

fn absolute(base: &Base) -> Base {
    if may_be_negative(base) { Base::Abs(Box::new(base.clone())) } else { base.clone() }
}
