//! `printf` and the other functions that write text.

use refines_ir::FloatKind;

use super::call::Invocation;
use super::{Machine, Role};
use crate::operations::float::to_f64;
use crate::stop::{Flow, undefined, unsupported};
use crate::storage::Byte;
use crate::value::{Lane, Scalar, mask, signed};

/// The widest field and the greatest precision.
const WIDEST: usize = 1 << 12;

/// One `%` conversion.
#[derive(Default)]
struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
}

type Arguments<'a> = &'a mut dyn Iterator<Item = (Lane, Scalar)>;

impl<'m> Machine<'_, '_, 'm, '_> {
    /// The result, if the function is covered.
    pub(super) fn standard_io(
        &mut self,
        name: &str,
        signature: &str,
        call: &Invocation<'_, 'm>,
    ) -> Flow<Option<Lane>> {
        let (first, whole) = (call.arg(0), u64::MAX);
        let (text, stream) = match (name, signature) {
            ("printf", "ip") => (self.format(call, 0)?, None),
            ("fprintf", "ipp") => (self.format(call, 1)?, Some(first)),
            ("puts", "ip") => ([self.string(first, whole)?, vec![b'\n']].concat(), None),
            ("fputs", "ipp") => (self.string(first, whole)?, Some(call.arg(1))),
            ("putchar", "ii") | ("fputc" | "putc", "iip") => {
                (vec![self.number(call, 0)? as u8], (name != "putchar").then(|| call.arg(1)))
            }
            ("fwrite", "ipiip") => {
                let size = self.number(call, 1)?.saturating_mul(self.number(call, 2)?);
                let bytes = if size == 0 {
                    Vec::new()
                } else {
                    self.access(first, size, 1, false, None).and_then(|place| self.read_bytes(place, size))?
                };
                (bytes.iter().map(|byte| byte.bits).collect(), Some(call.arg(3)))
            }
            ("fflush", "ip") if self.role == Role::Program => return Ok(Some(Lane::ZERO)),
            ("sprintf", "ipp") | ("snprintf", "ipip") => {
                self.doubt("formatting into memory, which may overlap an argument")?;
                let (room, format) = if name == "sprintf" { (whole, 1) } else { (self.number(call, 1)?, 2) };
                let text = self.format(call, format)?;
                if room > 0 {
                    let kept = &text[..text.len().min((room - 1) as usize)];
                    let bytes: Vec<Byte> = kept.iter().chain([&0]).map(|&byte| Byte::new(byte)).collect();
                    let place = self.access(first, bytes.len() as u64, 1, true, None)?;
                    self.memory.write(place.root, place.address, &bytes)?;
                }
                return Ok(Some(Lane::new(text.len() as u128)));
            }
            _ => return Ok(None),
        };
        self.print(&text, stream)?;
        Ok(Some(match name {
            "putchar" | "fputc" | "putc" => Lane::new(text[0].into()),
            "fwrite" if !text.is_empty() => call.arg(2),
            _ => Lane::new(text.len() as u128),
        }))
    }

    fn print(&mut self, text: &[u8], stream: Option<Lane>) -> Flow<()> {
        self.touch_world()?;
        self.spend(text.len() as u64)?;
        let name =
            stream.map_or(Some("stdout"), |stream| self.program.name_of(self.memory.root(stream.provenance)));
        let written = match (&mut self.streams, name) {
            (Some(streams), Some("stdout")) => streams.output.write_all(text),
            (Some(streams), Some("stderr")) => {
                streams.output.flush().and_then(|()| streams.error.write_all(text))
            }
            (None, _) if stream.is_none() => {
                self.run.output.extend(text);
                Ok(())
            }
            _ => return unsupported("output to a file"),
        };
        written.or_else(|error| unsupported(format!("output that cannot be written: {error}")))
    }

    /// The text for the format at `position` and the arguments after it.
    fn format(&mut self, call: &Invocation<'_, 'm>, position: usize) -> Flow<Vec<u8>> {
        let format = self.string(call.arg(position), u64::MAX)?;
        let arguments =
            &mut (position + 1..call.args.len()).map(|it| (call.arg(it), call.args[it].1.scalar()));
        let (mut rest, mut text) = (&format[..], Vec::new());
        while let Some(&byte) = rest.split_off_first() {
            if byte == b'%' { text.extend(self.conversion(&mut rest, arguments)?) } else { text.push(byte) }
        }
        Ok(text)
    }

    fn argument(&mut self, arguments: Arguments<'_>) -> Flow<(Lane, Scalar)> {
        let Some((lane, scalar)) = arguments.next() else {
            return undefined("the format needs more arguments than it is given", None);
        };
        if !lane.is_defined() {
            self.choose("what is printed depends on a choice")?;
        }
        Ok((lane, scalar))
    }

    /// A width or a precision.
    fn amount(&mut self, format: &mut &[u8], arguments: Arguments<'_>) -> Flow<i64> {
        if !take(format, 1, |byte| byte == b'*').is_empty() {
            return Ok((self.argument(arguments)?.0.bits as i32).into());
        }
        Ok(take(format, 9, |byte| byte.is_ascii_digit())
            .iter()
            .fold(0, |value, digit| value * 10 + i64::from(digit - b'0')))
    }

    fn conversion(&mut self, format: &mut &[u8], arguments: Arguments<'_>) -> Flow<Vec<u8>> {
        let mut spec = Conversion {
            flags: take(format, usize::MAX, |byte| b"-+ #0".contains(&byte)).to_vec(),
            ..Conversion::default()
        };
        let width = self.amount(format, arguments)?;
        spec.width = width.unsigned_abs() as usize;
        spec.flags.extend((width < 0).then_some(b'-'));
        if !take(format, 1, |byte| byte == b'.').is_empty() {
            spec.precision = self.amount(format, arguments)?.try_into().ok();
        }
        let length = take(format, 2, |byte| b"hljzt".contains(&byte));
        let letter = take(format, 1, |_| true).first().copied().unwrap_or(b'?');
        let refuse =
            || unsupported(format!("this use of the conversion %{} of printf", letter.escape_ascii()));
        if letter == b'%' {
            return Ok(vec![b'%']);
        }
        if spec.width.max(spec.precision.unwrap_or(0)) > WIDEST {
            return refuse();
        }
        let (lane, scalar) = self.argument(arguments)?;
        let bits = match length {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            b"ll" | b"j" => 64,
            _ => self.program.pointer_width,
        };
        Ok(match (letter, scalar) {
            (b'd' | b'i' | b'u' | b'x' | b'X' | b'o', Scalar::Int(given)) if given >= bits => {
                spec.integer(letter, lane.bits & mask(bits), bits)
            }
            (b'c', Scalar::Int(_)) if length.is_empty() => spec.pad("", &[lane.bits as u8], false),
            (b's', Scalar::Pointer(_)) if length.is_empty() => {
                spec.pad("", &self.string(lane, spec.precision.map_or(u64::MAX, |it| it as u64))?, false)
            }
            (b'p', Scalar::Pointer(_)) => {
                self.choose("what is printed depends on an address")?;
                spec.pad(
                    "",
                    if lane.bits == 0 { "(nil)".to_owned() } else { format!("{:#x}", lane.bits) }.as_bytes(),
                    false,
                )
            }
            (b'f' | b'F' | b'e' | b'E' | b'g' | b'G', Scalar::Float(FloatKind::Double))
                if !spec.has(b'#') =>
            {
                spec.float(letter, to_f64(FloatKind::Double, lane.bits))
            }
            _ => return refuse(),
        })
    }
}

/// Takes up to `most` bytes that are `wanted` from the front.
fn take<'t>(text: &mut &'t [u8], most: usize, wanted: impl Fn(u8) -> bool) -> &'t [u8] {
    let (taken, rest) = text.split_at(text.iter().take(most).take_while(|&&byte| wanted(byte)).count());
    *text = rest;
    taken
}

impl Conversion {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has(b'+') => "+",
            () if self.has(b' ') => " ",
            () => "",
        }
    }

    fn pad(&self, prefix: &str, body: &[u8], takes_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        match () {
            () if self.has(b'-') => [prefix, body, &vec![b' '; missing]].concat(),
            () if self.has(b'0') && takes_zeros => [prefix, &vec![b'0'; missing], body].concat(),
            () => [&vec![b' '; missing], prefix, body].concat(),
        }
    }

    fn integer(&self, letter: u8, bits: u128, width: u32) -> Vec<u8> {
        let (value, is_marked) = (signed(bits, width), self.has(b'#') && bits != 0);
        let (prefix, digits) = match letter {
            b'd' | b'i' => (self.sign(value < 0), value.unsigned_abs().to_string()),
            b'x' => (if is_marked { "0x" } else { "" }, format!("{bits:x}")),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{bits:X}")),
            b'o' => ("", format!("{}{bits:o}", if is_marked { "0" } else { "" })),
            _ => ("", bits.to_string()),
        };
        let is_empty = bits == 0 && self.precision == Some(0) && !(letter == b'o' && self.has(b'#'));
        let digits =
            if is_empty { String::new() } else { format!("{digits:0>0$}", self.precision.unwrap_or(0)) };
        self.pad(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, letter: u8, value: f64) -> Vec<u8> {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let scientific = |precision: usize| {
            let text = format!("{size:.precision$e}");
            let (digits, exponent) = text.split_once('e').expect("a finite number has an exponent");
            (digits.to_owned(), exponent.parse::<i32>().expect("an exponent is a number"))
        };
        let trim = |text: &str| {
            if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
                .to_owned()
        };
        let text = match letter.to_ascii_lowercase() {
            _ if !value.is_finite() => if value.is_nan() { "nan" } else { "inf" }.to_owned(),
            b'f' => format!("{size:.precision$}"),
            b'e' => {
                let (digits, exponent) = scientific(precision);
                format!("{digits}e{exponent:+03}")
            }
            _ => match (scientific(precision.max(1) - 1), precision.max(1) as i32) {
                ((_, exponent), digits) if (-4..digits).contains(&exponent) => {
                    trim(&format!("{size:.0$}", (digits - 1 - exponent) as usize))
                }
                ((digits, exponent), _) => format!("{}e{exponent:+03}", trim(&digits)),
            },
        };
        let text = if letter.is_ascii_uppercase() { text.to_uppercase() } else { text };
        self.pad(self.sign(value.is_sign_negative()), text.as_bytes(), value.is_finite())
    }
}
