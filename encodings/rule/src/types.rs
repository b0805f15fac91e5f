//! Type inference by unification, and the choices of widths that it leaves.

/// The width of a number in a precondition that nothing ties to a value, such as the two sides of
/// `width(%a) < width(%b)`.
const UNTIED_WIDTH: u32 = 128;

/// The types that a floating-point type variable stands for.
const FLOATS: [Shape; 3] = [Shape::Float("half", 16), Shape::Float("float", 32), Shape::Float("double", 64)];

/// A type of one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(usize);

/// What is known of a type. A variable stands for a scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A variable that is an integer unless more is learnt.
    Unknown,
    AnyInt,
    AnyFloat,
    Int(u32),
    /// By its name and width.
    Float(&'static str, u32),
    Vector(u32, TypeId),
    Array(u32, TypeId),
    Struct(Vec<TypeId>),
}

/// A condition on the widths of lanes.
#[derive(Clone, Copy)]
pub enum Constraint {
    Narrower(TypeId, TypeId),
    /// Of all lanes together.
    SameSize(TypeId, TypeId),
    /// If the type is a variable, it has at least so many bits.
    Holds(TypeId, u32),
    MultipleOf(TypeId, u32),
}

/// The types of one rule.
#[derive(Default)]
pub struct Types {
    shapes: Vec<Shape>,
    parents: Vec<TypeId>,
    /// The types of the values that the rule's own lines use.
    tied: Vec<TypeId>,
    pub constraints: Vec<Constraint>,
}

/// A type for each variable.
#[derive(Clone)]
pub struct Typing<'r> {
    types: &'r Types,
    choices: Vec<(TypeId, Shape)>,
}

impl Types {
    pub(crate) fn add(&mut self, shape: Shape) -> TypeId {
        self.parents.push(TypeId(self.shapes.len()));
        self.shapes.push(shape);
        TypeId(self.shapes.len() - 1)
    }

    /// Notes that every choice of the type is to be checked.
    pub(crate) fn tie(&mut self, ty: TypeId) {
        self.tied.push(ty);
    }

    /// The one name of all the types that are the same as this.
    pub fn representative(&self, mut ty: TypeId) -> TypeId {
        while self.parents[ty.0] != ty {
            ty = self.parents[ty.0];
        }
        ty
    }

    pub fn shape(&self, ty: TypeId) -> &Shape {
        &self.shapes[self.representative(ty).0]
    }

    /// The type of a vector's lanes, or else the type itself.
    pub(crate) fn lane(&self, ty: TypeId) -> TypeId {
        if let Shape::Vector(_, lane) = self.shape(ty) { *lane } else { ty }
    }

    fn members(&self, ty: TypeId) -> Vec<TypeId> {
        match self.shape(ty) {
            Shape::Vector(_, member) | Shape::Array(_, member) => vec![*member],
            Shape::Struct(members) => members.clone(),
            _ => Vec::new(),
        }
    }

    fn contains(&self, outer: TypeId, inner: TypeId) -> bool {
        self.representative(outer) == inner
            || self.members(outer).into_iter().any(|it| self.contains(it, inner))
    }

    /// Makes two types the same, if they can be.
    pub(crate) fn unify(&mut self, a: TypeId, b: TypeId) -> bool {
        let [a, b] = [a, b].map(|ty| self.representative(ty));
        let (old, new) = (TypeId(a.0.min(b.0)), TypeId(a.0.max(b.0)));
        if a == b || self.contains(a, b) || self.contains(b, a) {
            return a == b;
        }
        let shape = match (self.shape(a).clone(), self.shape(b).clone()) {
            (Shape::Unknown, other) | (other, Shape::Unknown) => other,
            (Shape::AnyInt, other @ Shape::Int(_)) | (other @ Shape::Int(_), Shape::AnyInt) => other,
            (Shape::AnyFloat, other @ Shape::Float(..)) | (other @ Shape::Float(..), Shape::AnyFloat) => {
                other
            }
            (any @ (Shape::AnyInt | Shape::AnyFloat), vector @ Shape::Vector(_, lane))
            | (vector @ Shape::Vector(_, lane), any @ (Shape::AnyInt | Shape::AnyFloat)) => {
                let any = self.add(any);
                if !self.unify(any, lane) {
                    return false;
                }
                vector
            }
            (shape, other) => {
                let is_alike = match (&shape, &other) {
                    (Shape::Vector(m, _), Shape::Vector(n, _)) | (Shape::Array(m, _), Shape::Array(n, _)) => {
                        m == n
                    }
                    (Shape::Struct(a), Shape::Struct(b)) => a.len() == b.len(),
                    _ => shape == other,
                };
                let mut members = self.members(a).into_iter().zip(self.members(b));
                if !is_alike || !members.all(|(a, b)| self.unify(a, b)) {
                    return false;
                }
                shape
            }
        };
        (self.shapes[old.0], self.parents[new.0]) = (shape, old);
        true
    }

    /// The variables whose every choice is to be checked.
    pub fn variables(&self) -> Vec<TypeId> {
        let (mut pending, mut variables) = (self.tied.clone(), Vec::new());
        while let Some(ty) = pending.pop() {
            pending.extend(self.members(ty));
            let is_variable = matches!(self.shape(ty), Shape::Unknown | Shape::AnyInt | Shape::AnyFloat);
            variables.extend(is_variable.then(|| self.representative(ty)));
        }
        variables.sort_unstable_by_key(|ty| ty.0);
        variables.dedup();
        variables
    }

    /// Whether some integer type is a variable.
    pub fn has_free_width(&self) -> bool {
        self.variables().into_iter().any(|ty| *self.shape(ty) != Shape::AnyFloat)
    }

    /// Each choice whose widest integer variable has that width, legal or not. Without such a variable, all
    /// choices belong to width 1.
    pub fn typings(&self, widest: u32) -> impl Iterator<Item = Typing<'_>> {
        let variables = self.variables();
        let is_float = |ty: TypeId| *self.shape(ty) == Shape::AnyFloat;
        let limits: Vec<u32> =
            variables.iter().map(|&ty| if is_float(ty) { FLOATS.len() as u32 } else { widest }).collect();
        let counters = std::iter::successors(Some(vec![0; variables.len()]), move |digits| {
            let position = digits.iter().zip(&limits).position(|(digit, limit)| digit + 1 < *limit)?;
            Some([vec![0; position], vec![digits[position] + 1], digits[position + 1..].to_vec()].concat())
        });
        counters.filter_map(move |digits| {
            let chosen = || variables.iter().copied().zip(digits.iter().copied());
            let largest = chosen().filter(|&(ty, _)| !is_float(ty)).map(|(_, digit)| digit + 1).max();
            let shape = |(ty, digit): (TypeId, u32)| {
                (ty, if is_float(ty) { FLOATS[digit as usize].clone() } else { Shape::Int(digit + 1) })
            };
            (largest.unwrap_or(1) == widest)
                .then(|| Typing { types: self, choices: chosen().map(shape).collect() })
        })
    }

    /// The type as a message names it.
    pub(crate) fn describe(&self, ty: TypeId) -> String {
        match self.shape(ty) {
            Shape::Unknown | Shape::AnyInt => "an integer".to_owned(),
            Shape::AnyFloat => "a floating-point number".to_owned(),
            _ => Typing { types: self, choices: Vec::new() }.text(ty),
        }
    }
}

impl Typing<'_> {
    fn choice(&self, ty: TypeId) -> Option<&Shape> {
        let ty = self.types.representative(ty);
        self.choices.iter().find(|(variable, _)| *variable == ty).map(|(_, shape)| shape)
    }

    /// What a type is, which is never a variable.
    pub(crate) fn shape(&self, ty: TypeId) -> &Shape {
        match self.choice(ty).unwrap_or(self.types.shape(ty)) {
            Shape::Unknown | Shape::AnyInt => &Shape::Int(UNTIED_WIDTH),
            Shape::AnyFloat => &Shape::Float("double", 64),
            shape => shape,
        }
    }

    /// The bits in one lane.
    pub(crate) fn width(&self, ty: TypeId) -> u32 {
        match self.shape(self.types.lane(ty)) {
            Shape::Int(width) | Shape::Float(_, width) => *width,
            _ => 0,
        }
    }

    /// Whether it meets the constraints.
    pub fn is_legal(&self) -> bool {
        let size =
            |ty| self.width(ty) * if let Shape::Vector(lanes, _) = self.shape(ty) { *lanes } else { 1 };
        self.types.constraints.iter().all(|constraint| match *constraint {
            Constraint::Narrower(a, b) => self.width(a) < self.width(b),
            Constraint::SameSize(a, b) => size(a) == size(b),
            Constraint::Holds(ty, bits) => {
                !matches!(self.choice(ty), Some(&Shape::Int(width)) if width < bits)
            }
            Constraint::MultipleOf(ty, bits) => self.width(ty).is_multiple_of(bits),
        })
    }

    /// The type in LLVM's syntax.
    pub fn text(&self, ty: TypeId) -> String {
        match self.shape(ty) {
            Shape::Float(name, _) => (*name).to_owned(),
            Shape::Vector(lanes, lane) => format!("<{lanes} x {}>", self.text(*lane)),
            Shape::Array(count, member) => format!("[{count} x {}]", self.text(*member)),
            Shape::Struct(members) => {
                format!("{{{}}}", members.iter().map(|&it| self.text(it)).collect::<Vec<_>>().join(", "))
            }
            _ => format!("i{}", self.width(ty)),
        }
    }
}
