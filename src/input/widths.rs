//! A pair of functions with its integer type as a parameter.
//!
//! The text is rewritten word by word, so every line keeps its number.

use std::str::FromStr;

use refines_rule::Rule;

use super::document::Document;
use super::pair::{Pair, Version};

/// The widest type that `--widths` may name.
const MAX_WIDTH: u32 = 1 << 12;

/// The value of `--widths`.
#[derive(Clone, Debug)]
pub(crate) enum Widths {
    All,
    /// In rising order.
    Listed(Vec<u32>),
}

/// What an integer literal is taken to mean.
#[derive(Clone, Copy)]
enum Literal {
    SignBit,
    SignedMax,
    /// The width, less so much.
    Width(u32),
    Signed(i128),
}

impl FromStr for Widths {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "all" {
            return Ok(Self::All);
        }
        let widths =
            text.split(',').map(|width| width.trim().parse().ok().filter(|it| (1..=MAX_WIDTH).contains(it)));
        let mut widths: Vec<u32> = widths
            .collect::<Option<_>>()
            .ok_or(format!("write all, or widths of 1 to {MAX_WIDTH} such as 8,16"))?;
        widths.sort_unstable();
        widths.dedup();
        Ok(Self::Listed(widths))
    }
}

/// The width of the integer type that the source's arguments and results have most often, `i1` aside.
pub(crate) fn main_width(pair: &Pair) -> Option<u32> {
    let values = pair.source.function().body.iter().flat_map(|body| body.values.values());
    let widths: Vec<u32> = values
        .filter_map(|value| value.ty.scalar().int_width())
        .filter(|it| (2..=128).contains(it))
        .collect();
    let mut kinds = widths.clone();
    kinds.dedup();
    kinds.into_iter().rev().max_by_key(|&width| widths.iter().filter(|&&it| it == width).count())
}

/// The pair with `to` bits in place of `from`, and twice as many in place of twice `from`. Nothing if a
/// literal does not fit, or if the IR is not valid at that width.
pub(crate) fn resized(pair: &Pair, from: u32, to: u32) -> Option<Pair> {
    let ty = |width| {
        [1, 2].into_iter().find(|factor| width == factor * from).map(|factor| format!("i{}", factor * to))
    };
    let literal = |literal, width: u32| {
        let width = width / from * to;
        let sign_bit = num_bigint::BigInt::from(1_u8) << (width - 1);
        Some(match literal {
            Literal::SignBit => (-sign_bit).to_string(),
            Literal::SignedMax => (sign_bit - 1_u8).to_string(),
            Literal::Width(less) => (width - less).to_string(),
            Literal::Signed(number) => {
                (width >= 128 || [0, -1].contains(&(number >> (width - 1)))).then(|| number.to_string())?
            }
        })
    };
    let rewritten = |document: &Document, versions: &[&Version]| {
        let (mut text, mut spans) = (
            document.module.text().to_owned(),
            Vec::from_iter(versions.iter().map(|it| it.function().span.range())),
        );
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        spans.dedup();
        for span in spans {
            text.replace_range(span.clone(), &rewrite(&text[span], &ty, &literal)?);
        }
        Document::parse(document.name.clone(), &text).ok()
    };
    let documents = if std::sync::Arc::ptr_eq(&pair.source.document, &pair.target.document) {
        let both = rewritten(&pair.source.document, &[&pair.source, &pair.target])?;
        [both.clone(), both]
    } else {
        [
            rewritten(&pair.source.document, &[&pair.source])?,
            rewritten(&pair.target.document, &[&pair.target])?,
        ]
    };
    let [source, target] =
        [(&documents[0], &pair.source), (&documents[1], &pair.target)].map(|(document, version)| {
            Some(Version::new(
                document,
                document.definition(&version.function().name).filter(|it| !it.is_broken)?,
            ))
        });
    Some(Pair { source: source?, target: target?, modules: None, ..pair.clone() })
}

/// The pair as a rule whose one type variable stands for `i{width}`, if it is straight-line integer code and
/// both functions have the same header. It may say nothing of width 1.
pub(crate) fn as_rule(pair: &Pair, width: u32) -> Option<Rule> {
    let ty = |own| (own == width).then(|| "Ty".to_owned());
    let literal = |literal, _| {
        Some(match literal {
            Literal::SignBit => "1 << (width(Cwidth) - 1)".to_owned(),
            Literal::SignedMax => "~(1 << (width(Cwidth) - 1))".to_owned(),
            Literal::Width(less) => format!("width(Cwidth) - {less}"),
            Literal::Signed(number) => number.to_string(),
        })
    };
    let [source, target] = [&pair.source, &pair.target].map(|version| {
        let (function, module) = (version.function(), &version.document.module);
        let (body, header) = (function.body.as_ref()?, version.text().split('{').next()?);
        let is_scaled = |ty: &refines_ir::Type| ty.int_width().is_some_and(|own| own == width || own == 1);
        if body.blocks.len() > 1 || !body.values.values().all(|value| is_scaled(&value.ty)) {
            return None;
        }
        let lines: Vec<&str> = body.instructions().map(|it| module.slice(it.span)).collect();
        let code = rewrite(
            &lines.join("\n").replace("call void @llvm.assume(", "assume (").replace("(i1 ", "("),
            &ty,
            &literal,
        )?;
        Some((header.replacen(&*function.name, "", 1), code))
    });
    let ((header, source), (other_header, target)) = source.zip(target)?;
    let text = format!("Cwidth = Ty C\n{source}\n=>\n{target}");
    refines_rule::read(&text).pop().filter(|_| header == other_header)?.ok()
}

/// The text with the integer types for which `ty` gives another, and their literals, replaced.
fn rewrite(
    text: &str,
    ty: &dyn Fn(u32) -> Option<String>,
    literal: &dyn Fn(Literal, u32) -> Option<String>,
) -> Option<String> {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || "_.-$%@!#".contains(it);
    let (mut result, mut rest) = (String::new(), text);
    // The width of the last type on the line if that is replaced, and the word before this one.
    let (mut current, mut previous) = (None, "");
    while let Some(first) = rest.chars().next() {
        let end = match first {
            ';' => rest.find('\n'),
            '"' => rest[1..].find('"').map(|end| end + 2),
            _ if is_in_word(first) => rest.find(|it| !is_in_word(it)),
            _ => Some(first.len_utf8()),
        };
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let width = word.strip_prefix('i').and_then(|digits| digits.parse::<u32>().ok());
        let is_count = previous == "align" || rest.starts_with(" x ") || rest.starts_with(':');
        match (width, word.parse::<i128>(), current) {
            (Some(width), ..) => {
                current = ty(width).map(|_| width);
                result += &ty(width).unwrap_or_else(|| word.to_owned());
            }
            (_, Ok(number), Some(width)) if !is_count => {
                result += &literal(Literal::of(number, width), width)?
            }
            // The reader takes an intrinsic without the types in its name.
            _ if word.starts_with("@llvm.") => {
                let is_type = |part: &str| {
                    part.rsplit_once('i').is_some_and(|(_, digits)| digits.parse::<u32>().is_ok())
                };
                result += &word.split('.').take_while(|part| !is_type(part)).collect::<Vec<_>>().join(".");
            }
            _ => result += word,
        }
        current = current.filter(|_| !["\n", "ptr"].contains(&word));
        previous = if word.trim().is_empty() { previous } else { word };
    }
    Some(result)
}

impl Literal {
    /// Below four bits the special values cannot be told from small numbers.
    fn of(number: i128, width: u32) -> Self {
        let spare = 128_u32.saturating_sub(width);
        match number << spare >> spare {
            number if width < 4 => Self::Signed(number),
            number if number == i128::MIN >> spare => Self::SignBit,
            number if number == i128::MAX >> spare => Self::SignedMax,
            number if (0..=1).contains(&(i128::from(width) - number)) => Self::Width(width - number as u32),
            number => Self::Signed(number),
        }
    }
}
