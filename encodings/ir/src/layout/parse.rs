//! Reads the string of a `target datalayout`.

use super::{Alignment, DataLayout, PointerLayout, Rules};
use crate::limits;

impl DataLayout {
    /// Reads a layout string, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut rules = Rules::default();
        let mut non_integral = Vec::new();
        for part in text.split('-').filter(|_| !text.is_empty()) {
            let understood = match part.strip_prefix("ni:") {
                Some(spaces) => spaces.split(':').try_for_each(|space| {
                    non_integral.push(address_space(space).filter(|&space| space != 0)?);
                    Some(())
                }),
                None => rules.apply(part),
            };
            understood.ok_or_else(|| format!("{part:?} is not a valid part of a data layout"))?;
        }
        for space in non_integral {
            let default = rules.pointers[&0];
            rules.pointers.entry(space).or_insert(default).unstable = true;
        }
        Ok(Self { rules, structs: Default::default() })
    }
}

impl Rules {
    fn apply(&mut self, part: &str) -> Option<()> {
        let fields: Vec<&str> = part.split(':').collect();
        let (letter, head) = fields[0].split_at_checked(1)?;
        match (letter, head, &fields[1..]) {
            ("e" | "E", "", []) => self.big_endian = letter == "E",
            ("P", _, []) => self.program_space = address_space(head)?,
            ("A", _, []) => self.alloca_space = address_space(head)?,
            ("G", _, []) => self.global_space = address_space(head)?,
            ("v", "e", []) => self.vectors_align_as_elements = true,
            ("i", _, rest) => _ = self.ints.insert(width(head)?.into(), alignment(rest)?),
            ("f", _, rest) => _ = self.floats.insert(width(head)?.into(), alignment(rest)?),
            ("v", _, rest) => _ = self.vectors.insert(width(head)?.into(), alignment(rest)?),
            ("a", "" | "0", ["0"]) => self.aggregates = Alignment { abi: 1, preferred: 1 },
            ("a", "" | "0", ["0", preferred]) => self.aggregates = alignment(&["8", preferred])?,
            ("a", "" | "0", rest) => self.aggregates = alignment(rest)?,
            ("p", _, rest) => self.apply_pointer(head, rest)?,
            ("F", _, []) => {
                self.function_pointer_align = Some(bytes(head.strip_prefix(['i', 'n'])?)?);
                self.function_pointers_are_independent = head.starts_with('i');
            }
            // Stack alignment, native widths and mangling bear on code generation only.
            ("S", "0", []) | ("m", "", [_]) | ("s", ..) => {}
            ("S", _, []) => _ = bytes(head)?,
            ("n", _, rest) => [head].iter().chain(rest).try_for_each(|field| width(field).map(drop))?,
            _ => return None,
        }
        Some(())
    }

    /// `p[flags][space][(name)]:size:abi[:preferred[:index]]`, without its `p`.
    fn apply_pointer(&mut self, head: &str, fields: &[&str]) -> Option<()> {
        let (head, name) = head.split_once('(').map_or((head, None), |(head, name)| (head, Some(name)));
        let digits = head.trim_start_matches(['u', 'e', 'z', 'o']);
        let flags = &head[..head.len() - digits.len()];
        let space = if digits.is_empty() { 0 } else { address_space(digits)? };
        if let Some(name) = name {
            self.named_spaces.insert(name.strip_suffix(')')?.into(), space);
        }
        let (size, alignments, index) = match fields {
            [size, alignments @ .., index] if alignments.len() == 2 => (size, alignments, index),
            [size, alignments @ ..] => (size, alignments, size),
            [] => return None,
        };
        let bits = width(size).filter(|&bits| bits <= limits::INTEGER_BITS)?;
        let Alignment { abi, preferred } = alignment(alignments)?;
        let pointer = PointerLayout {
            bits,
            index_bits: width(index).filter(|&index_bits| index_bits <= bits)?,
            align: abi,
            preferred_align: preferred,
            unstable: flags.contains('u'),
            external_state: flags.contains('e'),
            null_is_all_ones: flags.contains('o'),
        };
        self.pointers.insert(space, pointer);
        Some(())
    }
}

fn address_space(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&space| space < 1 << 24)
}

fn width(text: &str) -> Option<u32> {
    address_space(text).filter(|&bits| bits != 0)
}

/// An alignment that is written in bits.
fn bytes(text: &str) -> Option<u64> {
    text.parse::<u16>()
        .ok()
        .filter(|bits| *bits >= 8 && bits.is_power_of_two())
        .map(|bits| u64::from(bits / 8))
}

/// `abi[:preferred]`.
fn alignment(fields: &[&str]) -> Option<Alignment> {
    let (abi, preferred) = match fields {
        [both] => (bytes(both)?, bytes(both)?),
        [abi, preferred] => (bytes(abi)?, bytes(preferred)?),
        _ => return None,
    };
    (abi <= preferred).then_some(Alignment { abi, preferred })
}
