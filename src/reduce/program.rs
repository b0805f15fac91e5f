//! Makes a whole program of a module and a counterexample. Its `main` sets up the inputs, calls the function, and
//! prints what the two sides disagree on. Callees without a body get one that prints its arguments and returns what
//! the counterexample says.

use std::fmt::Write;
use std::ops::Range;

use num_bigint::BigUint;
use refines_ir::{
    CallingConvention, Function, Global, Keyword, MemoryEffects, ModRef, Module, Span, Type, TypeKind,
};

use crate::test_vector::{Address, Datum, TestVector};

/// Each object lies as far from a multiple of this as it does in the counterexample.
const PAGE: u64 = 4096;

/// The most bytes of one object, and how many are kept around those that are named if it has more.
const LARGEST_OBJECT: u64 = 1 << 16;
const MARGIN: u64 = 256;

const MOST_ANSWERS: usize = 64;
const MOST_LANES: u64 = 1024;

/// What the program itself calls.
const RUNTIME: [(&str, &str); 3] =
    [("printf", "i32 @printf(ptr, ...)"), ("fflush", "i32 @fflush(ptr)"), ("_Exit", "void @_Exit(i32)")];

/// The C library's functions that touch nothing but memory and standard output, and so need no stand-in.
const HARMLESS: &str = "abs aligned_alloc bcmp calloc free labs llabs malloc memchr memcmp memcpy memmove memset \
    putchar puts realloc stpcpy strcat strchr strcmp strcpy strdup strlen strncat strncmp strncpy strnlen strrchr \
    strstr _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";

pub(super) struct Program {
    pub text: String,
    /// `main`, unless the module has one.
    pub entry: &'static str,
}

/// Why a counterexample makes no program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Obstacle {
    /// It takes several calls, or none.
    NoSingleCall,
    Type,
    LargeObject,
    /// What we wrote is not valid, as where a name of ours is taken.
    Invalid,
}

type Result<T> = std::result::Result<T, Obstacle>;

struct Builder<'a> {
    module: &'a Module,
    vector: &'a TestVector,
    /// For each object, its global and the address at which that starts.
    bases: Vec<(String, u64)>,
    globals: String,
    /// The instructions of the function in hand.
    code: String,
    names: usize,
}

pub(super) fn build(module: &Module, vector: &TestVector) -> Result<Program> {
    let function =
        module.find_function(&vector.function).filter(|it| it.params.len() == vector.arguments.len());
    let function = function.filter(|it| it.body.is_some()).ok_or(Obstacle::NoSingleCall)?;
    let (globals, code) = Default::default();
    let mut builder = Builder { module, vector, bases: Vec::new(), globals, code, names: 0 };
    builder.place_objects()?;
    let mut text = String::new();
    let mut copied = 0;
    let mut declared: Vec<&Global> =
        module.globals().map(|it| it.1).filter(|it| it.is_declaration()).collect();
    declared.sort_by_key(|global| global.span.start);
    for global in declared {
        let Some(definition) = builder.define(global)? else { continue };
        text.extend([&module.text()[copied..global.span.start as usize], &definition]);
        copied = global.span.end as usize;
    }
    text += &module.text()[copied..];
    let entry = if module.find_global("main").is_some() { "counterexample" } else { "main" };
    builder.main(function)?;
    write!(text, "\ndefine i32 @{entry}() noinline optnone {{\n{}}}\n\n{}", builder.code, builder.globals)
        .ok();
    let missing = RUNTIME.iter().filter(|(name, _)| module.find_global(name).is_none());
    text.extend(missing.map(|(_, header)| format!("declare {header}\n")));
    refines_ir::parse(text.clone()).map_err(|_| Obstacle::Invalid)?;
    Ok(Program { text, entry })
}

impl Builder<'_> {
    fn place_objects(&mut self) -> Result<()> {
        let vector = self.vector;
        for (index, object) in vector.objects.iter().enumerate() {
            if let Some(name) = &object.global {
                self.bases.push((global_name(name), object.extent.start));
                continue;
            }
            let Range { start, end } = self.needed(index)?;
            let (base, name) = (start - start % PAGE, format!("@input.{index}"));
            // The bytes that nothing sets all differ from their neighbours, so that a wrong copy shows.
            let byte = |at: u64| if at < start { 0 } else { (at - start + 7 * index as u64) % 255 + 1 };
            let bytes: String = (base..end).map(|at| format!("\\{:02X}", byte(at))).collect();
            writeln!(self.globals, "{name} = global [{} x i8] c\"{bytes}\", align {PAGE}", end - base).ok();
            self.bases.push((name, base));
        }
        Ok(())
    }

    /// An object's extent, or of a large one the part around the addresses that are named.
    fn needed(&self, object: usize) -> Result<Range<u64>> {
        let vector = self.vector;
        let extent = &vector.objects[object].extent;
        if extent.end - extent.start <= 4 * MARGIN {
            return Ok(extent.clone());
        }
        let values = vector.arguments.iter().chain(vector.answers.iter().map(|it| &it.1));
        let data = values.chain(vector.cells.iter().map(|cell| &cell.lanes)).flatten();
        let pointers = data.filter_map(|datum| if let Datum::Pointer(at) = datum { Some(at) } else { None });
        let named = pointers.chain(vector.cells.iter().map(|cell| &cell.at)).chain(&vector.differing);
        let addresses = named.filter(|at| at.object == object).map(|at| at.address);
        let clamp = |address: u64| address.clamp(extent.start, extent.end);
        let start = clamp(addresses.clone().min().unwrap_or(0).saturating_sub(MARGIN));
        let end = clamp(addresses.max().unwrap_or(0).saturating_add(MARGIN));
        if end - start > LARGEST_OBJECT { Err(Obstacle::LargeObject) } else { Ok(start..end) }
    }

    fn main(&mut self, function: &Function) -> Result<()> {
        let (module, vector) = (self.module, self.vector);
        for cell in vector.cells.iter().rev() {
            let global = vector.objects[cell.at.object].global.as_ref().and_then(|it| module.find_global(it));
            let is_fixed = |global: &Global| {
                !global.is_declaration() && global.as_variable().is_none_or(|it| it.is_constant)
            };
            if !global.is_some_and(|id| is_fixed(module.global(id))) {
                let (value, place) =
                    (self.constant(&cell.ty, &mut cell.lanes.iter())?, self.pointer(cell.at));
                writeln!(self.code, "  store {} {value}, ptr {place}, align 1", cell.ty).ok();
            }
        }
        let body = function.body.as_ref().expect("the function is defined");
        let mut arguments = Vec::new();
        for (position, (parameter, lanes)) in function.params.iter().zip(&vector.arguments).enumerate() {
            // The type and the attributes, some of which the ABI needs.
            let name = body.values[body.argument(position)].span;
            let end = if name.start > parameter.span.start { name.start } else { parameter.span.end };
            let written =
                module.slice(Span { end: end.min(parameter.span.end), ..parameter.span }).trim_end();
            arguments.push(format!("{written} {}", self.constant(&parameter.ty, &mut lanes.iter())?));
        }
        let convention = match &function.calling_convention {
            CallingConvention::C => String::new(),
            CallingConvention::Other(name) => format!("{name} "),
        };
        let (name, result) = (global_name(&function.name), &function.ty.result);
        let ty = if function.ty.variadic { function.ty.to_string() } else { result.to_string() };
        let call = format!("call {convention}{ty} {name}({}) noinline", arguments.join(", "));
        if result.is_void() {
            writeln!(self.code, "  {call}").ok();
        } else {
            let value = self.emit(&call);
            let lanes = self.lanes(result, value)?;
            let is_one = lanes.len() == 1;
            for (index, ((ty, value), expected)) in lanes.into_iter().zip(&vector.result).enumerate() {
                let label = if is_one { "result".to_owned() } else { format!("result[{index}]") };
                if !matches!(expected, Datum::Poison | Datum::Undef) {
                    self.print(&label, &ty, &value, expected)?;
                }
            }
        }
        for &at in &vector.differing {
            let byte = self.emit(&format!("load i8, ptr {}", self.pointer(at)));
            let (name, base) = &self.bases[at.object];
            let label = format!("byte {} of {name}", at.address.wrapping_sub(*base) as i64);
            self.print(&label, &Type::int(8), &byte, &Datum::Undef)?;
        }
        self.say("done");
        self.code += "  ret i32 0\n";
        Ok(())
    }

    /// A definition for a declared global, unless LLVM or the C library has one.
    fn define(&mut self, global: &Global) -> Result<Option<String>> {
        let name = global_name(&global.name);
        let Some(function) = global.as_function() else {
            let ty = &global.as_variable().expect("only variables and functions are declared").ty;
            let align = global.align.unwrap_or(1).max(16);
            // The declared size is only a lower bound.
            let size = if ty.is_sized() { self.module.layout().alloc_size(ty) } else { 0 } + MARGIN;
            return Ok(Some(format!("{name} = weak global [{size} x i8] zeroinitializer, align {align}")));
        };
        let is_known = |name: &str| name == global.name;
        if function.is_intrinsic()
            || RUNTIME.iter().any(|it| is_known(it.0))
            || HARMLESS.split(' ').any(is_known)
        {
            return Ok(None);
        }
        let ty = &function.ty.result;
        let anything = MemoryEffects::everywhere(ModRef::READ_WRITE);
        // It may count and print only if neither it nor its caller has promised otherwise.
        let mut bound = self.module.find_function(&self.vector.function).into_iter().chain([function]);
        let is_free = bound.all(|it| it.attributes.memory().is_none_or(|effects| effects == anything));
        let mut count = "0".to_owned();
        if is_free {
            let counter = format!("@calls.{}", self.names);
            writeln!(self.globals, "{counter} = global i32 0").ok();
            count = self.emit(&format!("load i32, ptr {counter}"));
            let next = self.emit(&format!("add i32 {count}, 1"));
            writeln!(self.code, "  store i32 {next}, ptr {counter}").ok();
            self.say(&format!("call of {name}"));
            for (position, parameter) in function.ty.params.iter().enumerate() {
                for (ty, value) in self.lanes(parameter, format!("%{position}"))? {
                    // An argument may be poison on both sides.
                    let value = self.emit(&format!("freeze {ty} {value}"));
                    self.print(&format!("  argument {position}"), &ty, &value, &Datum::Bits(BigUint::ZERO))?;
                }
            }
        }
        if function.attributes.has(Keyword::NoReturn) {
            self.code += "  call i32 @fflush(ptr null)\n  call void @_Exit(i32 0)\n  unreachable\n";
        } else if ty.is_void() {
            self.code += "  ret void\n";
        } else {
            let mut result = "zeroinitializer".to_owned();
            let answers = self.vector.answers.iter().filter(|(callee, _)| *callee == global.name);
            for (index, (_, lanes)) in answers.take(MOST_ANSWERS).enumerate() {
                let value = self.constant(ty, &mut lanes.iter())?;
                let is_due = self.emit(&format!("icmp eq i32 {count}, {index}"));
                result = self.emit(&format!("select i1 {is_due}, {ty} {value}, {ty} {result}"));
            }
            writeln!(self.code, "  ret {ty} {result}").ok();
        }
        let header =
            self.module.slice(global.span).trim_start_matches("declare").replacen(" extern_weak", "", 1);
        // No pass may rely on a weak body.
        Ok(Some(format!("define weak{header} {{\nentry:\n{}}}", std::mem::take(&mut self.code))))
    }

    /// The scalars of a value.
    fn lanes(&mut self, ty: &Type, value: String) -> Result<Vec<(Type, String)>> {
        if !ty.is_vector() && !ty.is_aggregate() {
            return Ok(vec![(ty.clone(), value)]);
        }
        let mut lanes = Vec::new();
        for (index, member) in members(ty)?.into_iter().enumerate() {
            let (operation, kind) =
                if ty.is_vector() { ("extractelement", "i32 ") } else { ("extractvalue", "") };
            let part = self.emit(&format!("{operation} {ty} {value}, {kind}{index}"));
            lanes.extend(self.lanes(member, part)?);
        }
        Ok(lanes)
    }

    /// Prints a scalar. Addresses change from run to run, so a pointer is only compared with `expected`.
    fn print(&mut self, label: &str, ty: &Type, value: &str, expected: &Datum) -> Result<()> {
        let (width, bits) = match *ty.kind() {
            TypeKind::Pointer(_) => {
                let expected = self.constant(ty, &mut [expected].into_iter())?;
                let is_equal = self.emit(&format!("icmp eq {ty} {value}, {expected}"));
                return self.print(
                    &format!("{label} is {expected}"),
                    &Type::int(1),
                    &is_equal,
                    &Datum::Undef,
                );
            }
            TypeKind::Int(width) => (width, value.to_owned()),
            TypeKind::Float(kind) => {
                (kind.bits(), self.emit(&format!("bitcast {ty} {value} to i{}", kind.bits())))
            }
            _ => return Err(Obstacle::Type),
        };
        let is_decimal = ty.is_int() && width <= 64;
        let mut words = Vec::new();
        for word in (0..width.div_ceil(64)).rev() {
            let shifted = if word == 0 {
                bits.clone()
            } else {
                self.emit(&format!("lshr i{width} {bits}, {}", 64 * word))
            };
            let cast = match width {
                65.. => "trunc",
                64 => "bitcast",
                2.. if is_decimal => "sext",
                _ => "zext",
            };
            words.push(self.emit(&format!("{cast} i{width} {shifted} to i64")));
        }
        let format = if is_decimal {
            "%lld".to_owned()
        } else {
            format!("0x%llx{}", "%016llx".repeat(words.len() - 1))
        };
        self.printf(&format!("{} = {format}", label.replace('%', "%%")), &words);
        Ok(())
    }

    fn say(&mut self, text: &str) {
        self.printf(&text.replace('%', "%%"), &[]);
    }

    fn printf(&mut self, format: &str, words: &[String]) {
        self.names += 1;
        let (name, size) = (format!("@format.{}", self.names), format.len() + 2);
        writeln!(self.globals, "{name} = private constant [{size} x i8] c\"{}\\0A\\00\"", escape(format))
            .ok();
        let arguments: String = words.iter().map(|word| format!(", i64 noundef {word}")).collect();
        self.emit(&format!("call i32 (ptr, ...) @printf(ptr {name}{arguments})"));
    }

    /// Adds an instruction, and gives its result.
    fn emit(&mut self, instruction: &str) -> String {
        self.names += 1;
        writeln!(self.code, "  %t{} = {instruction}", self.names).ok();
        format!("%t{}", self.names)
    }

    /// A constant of the next lanes. Those that are missing are zero.
    fn constant<'d>(&self, ty: &Type, lanes: &mut impl Iterator<Item = &'d Datum>) -> Result<String> {
        let (open, close) = match *ty.kind() {
            TypeKind::Vector { .. } => ("<", ">"),
            TypeKind::Array { .. } => ("[", "]"),
            TypeKind::Struct { packed: false, .. } => ("{ ", " }"),
            TypeKind::Struct { .. } => ("<{ ", " }>"),
            ref scalar => {
                return Ok(match (lanes.next(), scalar) {
                    (None, _) => "zeroinitializer".to_owned(),
                    (Some(Datum::Poison), _) => "poison".to_owned(),
                    (Some(Datum::Undef), _) => "undef".to_owned(),
                    (Some(Datum::Pointer(at)), TypeKind::Pointer(0)) => self.pointer(*at),
                    (Some(Datum::Pointer(at)), TypeKind::Int(_)) => {
                        format!("ptrtoint (ptr {} to {ty})", self.pointer(*at))
                    }
                    (Some(Datum::Bits(bits)), TypeKind::Int(_)) => bits.to_string(),
                    (Some(Datum::Bits(bits)), TypeKind::Float(kind)) => {
                        format!("bitcast (i{} {bits} to {ty})", kind.bits())
                    }
                    (Some(Datum::Bits(bits)), TypeKind::Pointer(_)) if bits.bits() == 0 => "null".to_owned(),
                    (Some(Datum::Bits(bits)), TypeKind::Pointer(_)) => {
                        format!("inttoptr (i64 {bits} to {ty})")
                    }
                    _ => return Err(Obstacle::Type),
                });
            }
        };
        let parts = members(ty)?.into_iter().map(|it| Ok(format!("{it} {}", self.constant(it, lanes)?)));
        Ok(format!("{open}{}{close}", parts.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    fn pointer(&self, at: Address) -> String {
        let (name, base) = &self.bases[at.object];
        match at.address.wrapping_sub(*base) as i64 {
            0 => name.clone(),
            offset => format!("getelementptr (i8, ptr {name}, i64 {offset})"),
        }
    }
}

fn members(ty: &Type) -> Result<Vec<&Type>> {
    let count = ty.member_count().filter(|&count| count <= MOST_LANES && !ty.is_scalable());
    Ok((0..count.ok_or(Obstacle::Type)?).filter_map(|index| ty.member(index)).collect())
}

fn global_name(name: &str) -> String {
    let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.$".contains(&it));
    if is_plain { format!("@{name}") } else { format!("@\"{}\"", escape(name)) }
}

fn escape(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}
