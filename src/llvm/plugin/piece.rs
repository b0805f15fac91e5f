//! One global, printed as a module of its own, in a form that can be joined to others.
//!
//! Each piece numbers its metadata and its attribute groups from zero, so joining renumbers them.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

/// A global's name, which need not be UTF-8.
pub(super) type Name = Arc<[u8]>;

/// Takes the place of each struct, class or enumeration in debug info. We read only lines and files from
/// there, and every piece would repeat most of the program's types.
const OMITTED_TYPE: &str = "!DIBasicType(name: \"omitted\")";

#[derive(Default)]
pub(super) struct Piece {
    /// The definitions of types and comdats, and the target, which other pieces may repeat.
    shared: Vec<String>,
    /// The rest, with the numbers cut out.
    text: String,
    /// For each number, where it goes in `text`, what it counts, and its value.
    numbers: Vec<(usize, Counter, usize)>,
    counts: [usize; 2],
    /// The globals that it names, in order and each once.
    pub references: Vec<Name>,
    /// Its own name, as the text spells it.
    pub spelling: String,
    /// Whether the functions that it names need their bodies.
    pub needs_bodies: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Counter {
    Node,
    Group,
}

/// A module that is being joined from pieces.
#[derive(Default)]
pub(super) struct Joiner<'p> {
    seen: FxHashSet<&'p str>,
    head: String,
    body: String,
    counts: [usize; 2],
}

impl Piece {
    pub fn new(module: &str) -> Self {
        let mut piece = Self::default();
        let mut nodes = FxHashMap::default();
        // The nodes in the order of their first mention, which gives them their new numbers.
        let mut wanted = Wanted::default();
        for line in module.lines() {
            let numbered = line.strip_prefix('!').and_then(|rest| rest.split_once(" = "));
            if let Some((number, node)) =
                numbered.and_then(|(it, node)| Some((it.parse::<usize>().ok()?, node)))
            {
                nodes.insert(number, node);
            } else if line.starts_with(['%', '$']) && is_definition(line) || line.starts_with("target ") {
                piece.shared.push(line.to_owned());
            } else {
                let is_alias =
                    line.starts_with('@') && (line.contains(" alias ") || line.contains(" ifunc "));
                piece.needs_bodies |= is_alias || line.contains("blockaddress(");
                piece.add_line(line, &mut wanted);
            }
        }
        while let Some(&number) = wanted.order.get(piece.counts[Counter::Node as usize]) {
            piece.counts[Counter::Node as usize] += 1;
            let node: &str = nodes.get(&number).copied().unwrap_or_default();
            let kind = node.trim_start_matches("distinct ");
            let node = if kind.starts_with("!DICompositeType(") { OMITTED_TYPE } else { node };
            piece.add_line(&format!("!{number} = {node}"), &mut wanted);
            if kind.starts_with("!DICompileUnit(") {
                piece.add_line(&format!("!llvm.dbg.cu = !{{!{number}}}"), &mut wanted);
            }
        }
        piece.references.sort_unstable();
        piece.references.dedup();
        piece
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// Whether one of its attribute groups has the keyword.
    pub fn has_attribute(&self, keyword: &str) -> bool {
        let mut groups = self.text.lines().filter(|line| line.starts_with("attributes #"));
        // Keywords come before the first string.
        groups
            .any(|line| line.split(' ').take_while(|word| !word.starts_with('"')).any(|word| word == keyword))
    }

    /// Whether it has an instruction other than `unreachable`.
    pub fn has_code(&self) -> bool {
        let mut instructions = self.text.lines().filter_map(|line| line.strip_prefix("  "));
        instructions.any(|it| !it.starts_with("unreachable"))
    }

    /// The line that defines its comdat.
    pub fn comdat(&self) -> Option<&String> {
        self.shared.iter().find(|line| line.starts_with('$'))
    }

    fn add_line(&mut self, line: &str, wanted: &mut Wanted) {
        let mut copied = 0;
        for (sigil, range) in mentions(line) {
            let word = &line[range.clone()];
            if sigil == b'@' {
                self.references.push(refines_ir::unescape(word).into());
                if self.spelling.is_empty() {
                    word.clone_into(&mut self.spelling);
                }
            } else if let Ok(number) = word.parse() {
                self.text += &line[copied..range.start];
                copied = range.end;
                if sigil == b'!' {
                    self.numbers.push((self.text.len(), Counter::Node, wanted.renumber(number)));
                } else {
                    let groups = &mut self.counts[Counter::Group as usize];
                    *groups = (*groups).max(number + 1);
                    self.numbers.push((self.text.len(), Counter::Group, number));
                }
            }
        }
        self.text.extend([&line[copied..], "\n"]);
    }
}

/// The metadata nodes that a piece refers to.
#[derive(Default)]
struct Wanted {
    order: Vec<usize>,
    places: FxHashMap<usize, usize>,
}

impl Wanted {
    fn renumber(&mut self, number: usize) -> usize {
        *self.places.entry(number).or_insert_with(|| {
            self.order.push(number);
            self.order.len() - 1
        })
    }
}

impl<'p> Joiner<'p> {
    pub fn add(&mut self, piece: &'p Piece) {
        for line in piece.shared.iter().filter(|line| self.seen.insert(line)) {
            self.head.extend([line, "\n"]);
        }
        let mut copied = 0;
        for &(place, counter, number) in &piece.numbers {
            let number = self.counts[counter as usize] + number;
            write!(self.body, "{}{number}", &piece.text[copied..place]).expect("a string takes any text");
            copied = place;
        }
        self.body += &piece.text[copied..];
        self.counts = [0, 1].map(|counter| self.counts[counter] + piece.counts[counter]);
    }

    pub fn finish(self) -> String {
        self.head + &self.body
    }
}

/// Whether a line defines a type or a comdat, rather than being a label such as `$a:`.
fn is_definition(line: &str) -> bool {
    line.contains(" = type ") || line.contains(" = comdat ")
}

/// Each `@`, `!` and `#` outside strings and comments, with the place of the word after it.
fn mentions(line: &str) -> impl Iterator<Item = (u8, Range<usize>)> {
    let bytes = line.as_bytes();
    let end_of_string = move |open: usize| line[open + 1..].find('"').map_or(line.len(), |it| open + it + 2);
    let mut place = 0;
    std::iter::from_fn(move || {
        loop {
            let (byte, start) = (*bytes.get(place)?, place + 1);
            match byte {
                b';' => return None,
                b'"' => place = end_of_string(place),
                b'@' | b'!' | b'#' => {
                    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
                    place = match bytes.get(start) {
                        Some(b'"') => end_of_string(start),
                        _ => start + bytes[start..].iter().take_while(is_letter).count(),
                    };
                    return Some((byte, start..place));
                }
                _ => place = start,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_renumbers_and_leaves_strings_alone() {
        let module = |name: &str| {
            format!(
                "%T = type {{ i8 }}\ndeclare !x !1 void @{name}() #0 ; @c !0\n\
                 attributes #0 = {{ \"#0\" }}\n!0 = !{{}}\n!1 = !{{!\"!1 @s\", ptr @v, !1}}\n"
            )
        };
        let pieces = ["f", "\"\\FF g\""].map(|name| Piece::new(&module(name)));
        assert_eq!(pieces[1].references, [Name::from(&b"v"[..]), Name::from(&b"\xFF g"[..])]);
        let mut joiner = Joiner::default();
        pieces.iter().for_each(|piece| joiner.add(piece));
        let part = |name: &str, n: u8| {
            format!(
                "declare !x !{n} void @{name}() #{n} ; @c !0\n\
                 attributes #{n} = {{ \"#0\" }}\n!{n} = !{{!\"!1 @s\", ptr @v, !{n}}}\n"
            )
        };
        assert_eq!(joiner.finish(), format!("%T = type {{ i8 }}\n{}{}", part("f", 0), part("\"\\FF g\"", 1)));
    }
}
