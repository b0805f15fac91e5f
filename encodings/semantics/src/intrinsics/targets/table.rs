//! The notation of rows, and the search for the row of a call.
//!
//! A row has *forms*, a *signature* and a rule. The forms are groups of `NAMES : ELEMENTS`, which `|` separates.
//! A `#` in a name stands for each of the elements in turn.
//!
//! | Family | Names | Elements |
//! |---|---|---|
//! | x86 | For 128, 256 and 512 bits, with `-` for none; a `*` stands for each size | `b w d q ps pd`, and their synonyms |
//! | NEON | Any number | Arrangements, such as `8b` and `2d`; `*` is all but `1d`, and `bhs` all with smaller lanes |
//! | SVE | Any number; `NAME?` is also `NAME.u` | `b h s d`, for all of which `*` stands, and `fh fs fd`, or `f*` |
//!
//! A signature is the result and then the parameters. Each is an integer type such as `i32`, `void`, `ptr`, or:
//!
//! | Letter | Type |
//! |---|---|
//! | `V`, `E` | The vector, and its element |
//! | `I`, `M` | As many integers of that width, and as many `i1` |
//! | `X`, `Y` | 128 bits of such elements, and 64 bits |
//! | `H`, `Q`, `D` | As many bits, in integers of half, a quarter of and twice the width |
//! | `N`, `L` | As many lanes, of half and of twice the width |
//! | `B`, `W` | SVE's widest predicate, and its vector of `i64` |
//! | `C` | A struct of an `i8` carry and the element |
//! | `#8`, `#32=4,8-11` | An immediate of that width, with its legal values if those are not 0 to 255; `w` is the element's width |

use std::sync::LazyLock;

use refines_ir::{Call, FloatKind, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::{neon, sve, x86, x86_float};
use crate::value::Value;

/// Intrinsics that have one meaning.
pub struct Row {
    forms: &'static str,
    signature: &'static str,
    pub rule: Rule,
}

#[derive(Clone, Copy)]
pub enum Rule {
    Value(fn(&Lanes<'_>) -> Value),
    /// Of a pointer and a mask, whose signs choose the lanes. The others are zero.
    MaskedLoad,
    /// Of the operands at these positions, and a mask between them.
    MaskedStore {
        pointer: usize,
        value: usize,
    },
}

pub const fn row(forms: &'static str, signature: &'static str, rule: fn(&Lanes<'_>) -> Value) -> Row {
    Row { forms, signature, rule: Rule::Value(rule) }
}

pub const fn memory_row(forms: &'static str, signature: &'static str, rule: Rule) -> Row {
    Row { forms, signature, rule }
}

/// An intrinsic that has a row, at one of its types.
pub struct Form {
    /// Without `llvm.`, and without the types at its end.
    pub name: &'static str,
    pub result: Type,
    pub parameters: Vec<Parameter>,
}

/// A parameter of a [`Form`].
pub struct Parameter {
    pub ty: Type,
    /// The values that it may have, if it is an immediate.
    pub immediates: Option<Vec<u64>>,
}

/// Every form of every row, in the order of their names.
pub fn forms() -> Vec<Form> {
    let mut all: Vec<Form> = TABLE
        .iter()
        .flat_map(|(name, entries)| entries.iter().map(|&(row, shape)| shape.form(name, row)))
        .collect();
    all.sort_by_key(|form| form.name);
    all
}

/// The row that has that name, and the types and immediates of the call. The verifier checks neither.
pub fn find(name: &str, call: &Call) -> Option<&'static Row> {
    let (name, entries) = TABLE.get_key_value(name)?;
    let fits = |form: Form| {
        form.result == call.ty.result
            && form.parameters.iter().map(|parameter| &parameter.ty).eq(call.ty.params.iter())
            && form.parameters.len() == call.args.len()
            && form.parameters.iter().zip(&call.args).all(|(parameter, argument)| {
                let value = argument.value.as_constant().and_then(|constant| constant.as_u64());
                parameter.immediates.as_ref().is_none_or(|legal| value.is_some_and(|it| legal.contains(&it)))
            })
    };
    entries.iter().find(|&&(row, shape)| fits(shape.form(name, row))).map(|&(row, _)| row)
}

/// The vector that the letters of a signature refer to.
#[derive(Clone, Copy)]
struct Shape {
    width: u32,
    is_float: bool,
    /// Its size in bits, at the least `vscale`.
    size: u32,
    scalable: bool,
}

type Expand = fn(&str, &str) -> Vec<(String, Shape)>;

static TABLE: LazyLock<FxHashMap<String, Vec<(&'static Row, Shape)>>> = LazyLock::new(|| {
    let families: [(&str, &[Row], Expand); 5] = [
        ("x86.", x86::ROWS, x86_forms),
        ("x86.", x86_float::ROWS, x86_forms),
        ("aarch64.", neon::SCALAR_ROWS, x86_forms),
        ("aarch64.neon.", neon::ROWS, neon_forms),
        ("aarch64.sve.", sve::ROWS, sve_forms),
    ];
    let mut table: FxHashMap<String, Vec<_>> = FxHashMap::default();
    for (prefix, rows, expand) in families {
        for (row, group) in rows.iter().flat_map(|row| row.forms.split('|').map(move |group| (row, group))) {
            let (names, elements) = group.split_once(':').expect("names and elements");
            for (name, shape) in expand(names, elements) {
                table.entry(format!("{prefix}{name}")).or_default().push((row, shape));
            }
        }
    }
    table
});

fn x86_forms(names: &str, elements: &str) -> Vec<(String, Shape)> {
    let names: Vec<&str> = names.split_whitespace().collect();
    let names = if names[0].contains('*') { vec![names[0]; 3] } else { names };
    let mut forms = Vec::new();
    for element in elements.split_whitespace() {
        let (width, is_float) = match element {
            "b" | "qi" | "8" => (8, false),
            "w" | "hi" | "16" => (16, false),
            "d" | "si" | "32" => (32, false),
            "q" | "di" | "64" => (64, false),
            "ps" | "ss" | "sf" => (32, true),
            "pd" | "sd" | "df" => (64, true),
            _ => unreachable!("{element} is no element of x86"),
        };
        for (name, size) in names.iter().zip([128, 256, 512]).filter(|(name, _)| **name != "-") {
            let name = name.replace('#', element).replace('*', &size.to_string());
            forms.push((name, Shape { width, is_float, size, scalable: false }));
        }
    }
    forms
}

fn arm_width(element: &str) -> u32 {
    8 << "bhsd".find(&element[element.len() - 1..]).expect("a letter for the width")
}

fn neon_forms(names: &str, elements: &str) -> Vec<(String, Shape)> {
    let elements = elements.replace('*', "bhs 2d").replace("bhs", "8b 16b 4h 8h 2s 4s");
    let shape = |arrangement: &str| {
        let lanes: u32 = arrangement[..arrangement.len() - 1].parse().expect("a number of lanes");
        let width = arm_width(arrangement);
        Shape { width, is_float: false, size: lanes * width, scalable: false }
    };
    let shapes = || elements.split_whitespace().map(shape);
    names.split_whitespace().flat_map(|name| shapes().map(move |shape| (name.to_owned(), shape))).collect()
}

fn sve_forms(names: &str, elements: &str) -> Vec<(String, Shape)> {
    let elements = elements.replace("f*", "fh fs fd").replace('*', "b h s d");
    let names = names.split_whitespace().flat_map(|name| match name.strip_suffix('?') {
        Some(name) => vec![name.to_owned(), format!("{name}.u")],
        None => vec![name.to_owned()],
    });
    let shape = |it: &str| Shape { width: arm_width(it), is_float: it.len() > 1, size: 128, scalable: true };
    names.flat_map(|name| elements.split_whitespace().map(move |it| (name.clone(), shape(it)))).collect()
}

impl Shape {
    fn form(self, name: &'static str, row: &Row) -> Form {
        let mut words = row.signature.split_whitespace().map(|word| self.parameter(word));
        Form { name, result: words.next().expect("a result").ty, parameters: words.collect() }
    }

    fn parameter(self, word: &str) -> Parameter {
        let Some(immediate) = word.strip_prefix('#') else {
            return Parameter { ty: self.ty(word), immediates: None };
        };
        let number = |text: &str| if text == "w" { self.width } else { text.parse().expect("a number") };
        let (width, values) = immediate.split_once('=').unwrap_or((immediate, "0-255"));
        let ranges = values.split(',').map(|range| range.split_once('-').unwrap_or((range, range)));
        let values = ranges.flat_map(|(low, high)| number(low)..=number(high)).map(u64::from);
        Parameter { ty: Type::int(number(width)), immediates: Some(values.collect()) }
    }

    fn ty(self, word: &str) -> Type {
        let Self { width, size, scalable, .. } = self;
        let element = match (self.is_float, width) {
            (true, 16) => Type::new(TypeKind::Float(FloatKind::Half)),
            (true, 32) => Type::new(TypeKind::Float(FloatKind::Float)),
            (true, _) => Type::new(TypeKind::Float(FloatKind::Double)),
            (false, _) => Type::int(width),
        };
        let vector = |lanes, element| Type::new(TypeKind::Vector { lanes, element, scalable });
        let filled_with = |width| vector(size / width, Type::int(width));
        match word {
            "V" => vector(size / width, element),
            "E" => element,
            "I" => filled_with(width),
            "M" => vector(size / width, Type::int(1)),
            "X" => vector(128 / width, element),
            "Y" => vector(64 / width, element),
            "H" => filled_with(width / 2),
            "Q" => filled_with(width / 4),
            "D" => filled_with(width * 2),
            "N" => vector(size / width, Type::int(width / 2)),
            "L" => vector(size / width, Type::int(width * 2)),
            "B" => vector(16, Type::int(1)),
            "W" => filled_with(64),
            "C" => Type::new(TypeKind::Struct { fields: vec![Type::int(8), element], packed: false }),
            "void" => Type::void(),
            "ptr" => Type::pointer(0),
            _ => Type::int(word[1..].parse().expect("an integer type")),
        }
    }
}
