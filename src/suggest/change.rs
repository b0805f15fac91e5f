//! Changes to a pair, as edits of its text.

use std::collections::BTreeMap;
use std::ops::Range;

use refines_ir::{Body, Definition, Flags, Instruction, Keyword, Op, Span, ValueId};

use crate::explain::text::listing;
use crate::input::document::Document;
use crate::input::pair::Version;
use crate::verdict::Side;

/// The source and the target.
pub(super) type Sides<'a> = [&'a Version; 2];

/// One change. A span is in the text of its side.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// Adds a flag to an instruction that lacks it, or drops it from one that has it.
    Flag(Side, Span, Flags),
    /// Drops an attribute or metadata of the target.
    Annotation(Span),
    /// Drops a call of `llvm.assume` from the source, and any that is written alike from the target.
    Assume(Span),
    /// Adds `noundef` to a parameter of the source that lacks it, or else drops it from both sides.
    NoUndef(usize),
    /// Freezes a value of the target for all its uses.
    Freeze(ValueId),
    /// Starts the source with these instructions.
    Prologue(Vec<String>),
}

/// Pieces of one text, and what takes their places. They do not overlap.
type Edits = Vec<(Range<usize>, String)>;

pub(super) fn body(version: &Version) -> &Body {
    version.function().body.as_ref().expect("a version has a body")
}

fn index(side: Side) -> usize {
    usize::from(side == Side::Target)
}

pub(super) fn instruction(version: &Version, span: Span) -> &Instruction {
    body(version).instructions().find(|it| it.span == span).expect("a change is made from an instruction")
}

/// The `noundef` of a parameter.
pub(super) fn noundef(version: &Version, position: usize) -> Option<Span> {
    let mut attributes = version.function().params.get(position)?.attributes.iter();
    attributes.find(|it| it.kind == refines_ir::AttributeKind::Keyword(Keyword::NoUndef)).map(|it| it.span)
}

/// A value's name as an operand.
pub(super) fn operand(version: &Version, id: ValueId) -> String {
    let name = &body(version).values[id].name;
    let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "-$._".contains(it))
        && (!name.starts_with(|it: char| it.is_ascii_digit()) || name.parse::<u32>().is_ok());
    if is_plain {
        format!("%{name}")
    } else {
        version.document.module.slice(body(version).values[id].span).to_owned()
    }
}

/// A name with that stem that the function does not have yet.
pub(super) fn fresh_name(version: &Version, stem: &str) -> String {
    let names = (0..).map(|number| if number == 0 { stem.to_owned() } else { format!("{stem}{number}") });
    names.into_iter().find(|name| !version.text().contains(name.as_str())).expect("there is no end of names")
}

/// The pair with the changes, unless that is no valid IR.
pub(super) fn apply(sides: Sides<'_>, changes: &[Change]) -> Option<[Version; 2]> {
    let [source, target] = edits(sides, changes);
    let changed = |version: &Version, mut edits: Edits| {
        if edits.is_empty() {
            return Some(version.clone());
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup();
        let (old, mut text, mut end) = (version.document.module.text(), String::new(), 0);
        for (range, new) in edits {
            text.extend([old.get(end..range.start)?, &new]);
            end = range.end;
        }
        let document = Document::parse(version.document.name.clone(), &(text + &old[end..])).ok()?;
        let function = document.definition(&version.function().name).filter(|it| !it.is_broken)?;
        Some(Version::new(&document, function))
    };
    Some([changed(sides[0], source)?, changed(sides[1], target)?])
}

fn edits(sides: Sides<'_>, changes: &[Change]) -> [Edits; 2] {
    let ([source, target], mut edits) = (sides, [Edits::new(), Edits::new()]);
    let mut toggled: BTreeMap<(usize, u32), (Span, Flags)> = BTreeMap::new();
    for change in changes {
        match change {
            &Change::Flag(side, span, flag) => {
                let (_, flags) = toggled.entry((index(side), span.start)).or_insert((span, Flags::NONE));
                *flags = *flags | flag;
            }
            &Change::Annotation(span) => edits[1].push(removal(target, span)),
            &Change::Assume(span) => {
                let text = source.document.module.slice(span);
                let alike =
                    body(target).instructions().filter(|it| target.document.module.slice(it.span) == text);
                edits[1].extend(alike.map(|it| removal(target, it.span)));
                edits[0].push(removal(source, span));
            }
            &Change::NoUndef(position) if noundef(source, position).is_some() => {
                for (edits, side) in edits.iter_mut().zip(sides) {
                    edits.extend(noundef(side, position).map(|span| removal(side, span)));
                }
            }
            &Change::NoUndef(position) => {
                let (module, parameter) = (&source.document.module, source.function().params[position].span);
                let name = module
                    .tokens(parameter)
                    .map(|token| token.span)
                    .last()
                    .filter(|&it| module.slice(it).starts_with('%'));
                let (at, text) = name.map_or((parameter.end, " noundef"), |name| (name.start, "noundef "));
                edits[0].push((at as usize..at as usize, text.to_owned()));
            }
            &Change::Freeze(id) => edits[1].extend(freeze(target, id)),
            Change::Prologue(lines) => edits[0].push(before(source, first_instruction(source), lines)),
        }
    }
    for ((side, _), (span, flags)) in toggled {
        edits[side].extend(toggle(sides[side], instruction(sides[side], span), flags));
    }
    edits
}

/// Removes a piece with the spaces before it, and with the comma before metadata.
fn removal(version: &Version, span: Span) -> (Range<usize>, String) {
    let module = &version.document.module;
    let kept = module.text()[..span.start as usize].trim_end_matches([' ', '\t']);
    let kept = if module.slice(span).starts_with('!') { kept.trim_end_matches(',') } else { kept };
    (kept.len()..span.end as usize, String::new())
}

/// Writes an instruction's flags anew, with `changed` added or dropped.
fn toggle(version: &Version, instruction: &Instruction, changed: Flags) -> Option<(Range<usize>, String)> {
    let (module, old) = (&version.document.module, instruction.flags);
    let mut words = module
        .tokens(instruction.span)
        .map(|token| token.span)
        .skip_while(|&it| module.slice(it) != instruction.op.name());
    let opcode = words.next()?;
    let last = words.take_while(|&it| Flags::from_name(module.slice(it)).is_some()).last().unwrap_or(opcode);
    let new = old.without(changed) | changed.without(old);
    let new = if new.contains(Flags::INBOUNDS) { new.without(Flags::NUSW) } else { new };
    // LLVM writes `nuw` before `nsw`, and after `inbounds`.
    let parts = [new.without(Flags::NUW | Flags::NSW), new & Flags::NUW, new & Flags::NSW];
    let text = parts.iter().filter(|part| !part.is_empty()).map(|part| format!(" {part}")).collect();
    Some((opcode.end as usize..last.end as usize, text))
}

fn first_instruction(version: &Version) -> &Instruction {
    &body(version).blocks[body(version).entry()].instructions[0]
}

/// Inserts lines before an instruction, with its indentation.
fn before(version: &Version, instruction: &Instruction, lines: &[String]) -> (Range<usize>, String) {
    let at = instruction.span.start as usize;
    let earlier = &version.document.module.text()[..at];
    let indent = &earlier[earlier.trim_end_matches([' ', '\t']).len()..];
    (at..at, lines.iter().map(|line| format!("{line}\n{indent}")).collect())
}

/// The first instruction before which a value can be frozen, if there is one.
pub(super) fn place_to_freeze(version: &Version, id: ValueId) -> Option<&Instruction> {
    match body(version).values[id].definition {
        Definition::Argument(_) => Some(first_instruction(version)),
        Definition::Instruction { block, index } => body(version).blocks[block].instructions[index + 1..]
            .iter()
            .find(|it| !matches!(it.op, Op::Phi { .. })),
    }
}

fn freeze(version: &Version, id: ValueId) -> Edits {
    let (module, value, name) = (&version.document.module, &body(version).values[id], operand(version, id));
    let is_word = value.name.starts_with(char::is_alphabetic) && !name.contains('"');
    let stem = if is_word { format!("{name}.fr") } else { format!("%fr.{}", id.as_u32()) };
    let frozen = fresh_name(version, &stem);
    let users =
        body(version).instructions().filter(|it| it.operands().iter().any(|it| it.as_local() == Some(id)));
    let uses = users
        .flat_map(|it| module.tokens(it.span).map(|token| token.span))
        .filter(|&it| it != value.span && module.slice(it) == name);
    let line = [format!("{frozen} = freeze {} {name}", value.ty)];
    let definition = place_to_freeze(version, id).map(|place| before(version, place, &line));
    uses.map(|it| (it.range(), frozen.clone())).chain(definition).collect()
}

/// What some changes add or drop, such as `nsw on %a and noundef on %x`.
pub(super) fn subjects(sides: Sides<'_>, changes: &[Change]) -> String {
    let mut subjects: Vec<String> = Vec::new();
    for change in changes {
        subjects.push(match change {
            &Change::Flag(side, span, flag) => {
                let version = sides[index(side)];
                let result =
                    instruction(version, span).result.map(|id| format!(" on {}", operand(version, id)));
                format!("{flag}{}", result.unwrap_or_default())
            }
            &Change::Annotation(span) => sides[1].document.module.slice(span).to_owned(),
            &Change::Assume(span) => format!("the assume on line {}", sides[0].document.line_of(span)),
            &Change::NoUndef(position) => {
                format!("noundef on {}", operand(sides[0], body(sides[0]).argument(position)))
            }
            &Change::Freeze(id) => operand(sides[1], id),
            Change::Prologue(_) => continue,
        });
    }
    listing(&subjects)
}
