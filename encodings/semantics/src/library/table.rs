//! The library functions of which something is known. To add one, add a line.
//!
//! A prototype is the result, then the parameters in brackets, one letter each:
//!
//! | Letter | Meaning |
//! |---|---|
//! | `v`, `i`, `l`, `q`, `z` | `void`, `int`, `long`, `long long`, `size_t` |
//! | `f` | `double`, or the type that the suffix `f` or `l` of the name selects |
//! | `d`, `s`, `x` | `double`, `float`, `long double` |
//! | `k` | An `int` that is a character to look for |
//! | `r`, `w`, `m` | A pointer through which it reads, writes, or does both |
//! | `R`, `W`, `M` | The same, and it may return or keep the pointer |
//! | `e` | As `r`, but it is kept if the next argument is not null |
//! | `p`, `0`, `n` | As a result: some pointer, the first argument, a new object |
//! | `c`, `g` | The capacity and the flag of a `_chk` form. Rules do not count them as arguments |
//! | `.` | Any further arguments |

use super::call::{Answer, Call};
use super::prototype::{Prototype, Scope};
use super::{compare, copy, format, math, numbers, output, search};
use crate::encoder::Encoder;

/// Gives the result of a call, or nothing if its arguments are beyond the rule.
pub(super) type Rule = for<'m> fn(&mut Encoder<'_, 'm>, &Call<'_, 'm>) -> Answer;

/// What is known of one function.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The name that its variants share.
    pub name: &'static str,
    letters: &'static str,
    pub scope: Scope,
    pub rule: Rule,
}

impl Entry {
    pub fn prototype(self) -> Prototype {
        Prototype::new(self.name, self.letters)
    }
}

/// The entry for the function of that name.
pub(super) fn entry(name: &str) -> Option<Entry> {
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |&(_, plain)| plain);
    let find = |wanted: &str| {
        TABLE.iter().find_map(|&(scope, lines)| {
            let &(name, letters, rule) = lines.iter().find(|(name, ..)| *name == wanted)?;
            Some(Entry { name, letters, scope, rule })
        })
    };
    if let Some(&(plain, letters)) = CHECKED.iter().find(|(plain, _)| is_checked_form(name, plain)) {
        return find(plain).map(|entry| Entry { letters, ..entry });
    }
    find(name).or_else(|| find(name.strip_suffix(['f', 'l'])?).filter(|entry| entry.letters.contains('f')))
}

fn is_checked_form(name: &str, plain: &str) -> bool {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk")) == Some(plain)
}

/// The rule of a function that is known only by its prototype and its scope.
fn opaque<'m>(_: &mut Encoder<'_, 'm>, _: &Call<'_, 'm>) -> Answer {
    Ok(None)
}

type Line = (&'static str, &'static str, Rule);

const TABLE: &[(Scope, &[Line])] = &[
    (Scope::Arguments, STRINGS),
    (Scope::Arguments, NUMBERS),
    (Scope::Heap, &[("strdup", "n(r)", copy::strdup), ("strndup", "n(rz)", copy::strdup)]),
    (Scope::Errno, MATH),
    (Scope::Reading, READERS),
    (Scope::Returning, PARSERS),
    (Scope::Anything, INPUT_AND_OUTPUT),
];

const STRINGS: &[Line] = &[
    ("bcmp", "i(rrz)", compare::memcmp),
    ("bcopy", "v(rwz)", copy::bcopy),
    ("bzero", "v(wz)", copy::bzero),
    ("memccpy", "p(Wrkz)", copy::memccpy),
    ("memchr", "p(Rkz)", search::memchr),
    ("memcmp", "i(rrz)", compare::memcmp),
    ("memcpy", "0(Wrz)", copy::memcpy),
    ("memmove", "0(Wrz)", copy::memcpy),
    ("mempcpy", "p(Wrz)", copy::memcpy),
    ("memrchr", "p(Rkz)", search::memrchr),
    ("memset", "0(Wiz)", copy::memset),
    ("stpcpy", "p(Wr)", copy::strcpy),
    ("stpncpy", "p(Wrz)", copy::strncpy),
    ("strcat", "0(Mr)", copy::strcat),
    ("strchr", "p(Rk)", search::strchr),
    ("strcmp", "i(rr)", compare::strcmp),
    ("strcpy", "0(Wr)", copy::strcpy),
    ("strcspn", "z(rr)", search::span),
    ("strlcat", "z(mrz)", copy::strlcpy),
    ("strlcpy", "z(wrz)", copy::strlcpy),
    ("strlen", "z(r)", search::strlen),
    ("strncat", "0(Mrz)", copy::strcat),
    ("strncmp", "i(rrz)", compare::strcmp),
    ("strncpy", "0(Wrz)", copy::strncpy),
    ("strnlen", "z(rz)", search::strlen),
    ("strpbrk", "p(Rr)", search::span),
    ("strrchr", "p(Rk)", search::strrchr),
    ("strspn", "z(rr)", search::span),
    ("strstr", "p(Rr)", search::strstr),
    ("wcslen", "z(r)", search::wcslen),
];

const NUMBERS: &[Line] = &[
    ("abs", "i(i)", numbers::abs),
    ("labs", "l(l)", numbers::abs),
    ("llabs", "q(q)", numbers::abs),
    ("ffs", "i(i)", numbers::ffs),
    ("ffsl", "i(l)", numbers::ffs),
    ("ffsll", "i(q)", numbers::ffs),
    ("fls", "i(i)", numbers::fls),
    ("flsl", "i(l)", numbers::fls),
    ("flsll", "i(q)", numbers::fls),
    ("isascii", "i(i)", numbers::isascii),
    ("isdigit", "i(i)", numbers::isdigit),
    ("toascii", "i(i)", numbers::toascii),
    ("ceil", "f(f)", math::function),
    ("copysign", "f(ff)", math::function),
    ("fabs", "f(f)", math::function),
    ("floor", "f(f)", math::function),
    ("fmax", "f(ff)", math::function),
    ("fmaximum_num", "f(ff)", math::function),
    ("fmin", "f(ff)", math::function),
    ("fminimum_num", "f(ff)", math::function),
    ("frexp", "f(fw)", math::frexp),
    ("modf", "f(fw)", math::modf),
    ("nearbyint", "f(f)", math::function),
    ("rint", "f(f)", math::function),
    ("round", "f(f)", math::function),
    ("roundeven", "f(f)", math::function),
    ("trunc", "f(f)", math::function),
    ("atan", "f(f)", math::function),
    ("cbrt", "f(f)", math::function),
];

const MATH: &[Line] = &[
    ("acos", "f(f)", math::function),
    ("acosh", "f(f)", math::function),
    ("asin", "f(f)", math::function),
    ("asinh", "f(f)", math::function),
    ("atan2", "f(ff)", math::function),
    ("atanh", "f(f)", math::function),
    ("cos", "f(f)", math::function),
    ("cosh", "f(f)", math::function),
    ("erf", "f(f)", math::function),
    ("exp", "f(f)", math::function),
    ("exp10", "f(f)", math::function),
    ("exp2", "f(f)", math::function),
    ("expm1", "f(f)", math::function),
    ("fdim", "f(ff)", math::fdim),
    ("fmod", "f(ff)", math::function),
    ("hypot", "f(ff)", opaque),
    ("ilogb", "i(f)", math::ilogb),
    ("ldexp", "f(fi)", math::function),
    ("log", "f(f)", math::function),
    ("log10", "f(f)", math::function),
    ("log1p", "f(f)", math::function),
    ("log2", "f(f)", math::function),
    ("logb", "f(f)", math::logb),
    ("nextafter", "f(ff)", opaque),
    ("pow", "f(ff)", math::function),
    ("remainder", "f(ff)", math::remainder),
    ("remquo", "f(ffw)", math::remainder),
    ("scalbln", "f(fl)", math::function),
    ("scalbn", "f(fi)", math::function),
    ("sin", "f(f)", math::function),
    ("sincos", "v(fww)", math::sincos),
    ("sinh", "f(f)", math::function),
    ("sqrt", "f(f)", math::function),
    ("tan", "f(f)", math::function),
    ("tanh", "f(f)", math::function),
    ("tgamma", "f(f)", opaque),
];

const READERS: &[Line] = &[
    ("atof", "d(r)", opaque),
    ("atoi", "i(r)", numbers::atoi),
    ("atol", "l(r)", numbers::atoi),
    ("atoll", "q(r)", numbers::atoi),
    ("strcasecmp", "i(rr)", opaque),
    ("strcoll", "i(rr)", opaque),
    ("strncasecmp", "i(rrz)", opaque),
];

const PARSERS: &[Line] = &[
    ("strtod", "d(em)", opaque),
    ("strtof", "s(em)", opaque),
    ("strtok", "p(Mr)", opaque),
    ("strtok_r", "p(MrM)", opaque),
    ("strtol", "l(emi)", numbers::strtol),
    ("strtold", "x(em)", opaque),
    ("strtoll", "q(emi)", numbers::strtol),
    ("strtoul", "l(emi)", numbers::strtol),
    ("strtoull", "q(emi)", numbers::strtol),
    ("strxfrm", "z(mrz)", opaque),
];

const INPUT_AND_OUTPUT: &[Line] = &[
    ("clearerr", "v(m)", opaque),
    ("fclose", "i(m)", opaque),
    ("feof", "i(m)", opaque),
    ("fflush", "i(m)", opaque),
    ("fgetc", "i(m)", opaque),
    ("fgets", "p(Mim)", opaque),
    ("fopen", "n(rr)", opaque),
    ("fopen64", "n(rr)", opaque),
    ("fprintf", "i(mr.)", output::printf),
    ("fputc", "i(im)", output::putc),
    ("fputs", "i(rm)", output::puts),
    ("fread", "z(mzzm)", opaque),
    ("fscanf", "i(mr.)", opaque),
    ("fseek", "i(mli)", opaque),
    ("ftell", "l(m)", opaque),
    ("fwrite", "z(rzzm)", output::fwrite),
    ("getc", "i(m)", opaque),
    ("getchar", "i()", opaque),
    ("perror", "v(r)", opaque),
    ("printf", "i(r.)", output::printf),
    ("putc", "i(im)", output::putc),
    ("putchar", "i(i)", output::putc),
    ("puts", "i(r)", output::puts),
    ("remove", "i(r)", opaque),
    ("rename", "i(rr)", opaque),
    ("rewind", "v(m)", opaque),
    ("scanf", "i(r.)", opaque),
    ("snprintf", "i(wzr.)", format::sprintf),
    ("sprintf", "i(wr.)", format::sprintf),
    ("sscanf", "i(rr.)", opaque),
    ("ungetc", "i(im)", opaque),
    ("vfprintf", "i(mrM)", opaque),
    ("vprintf", "i(rM)", opaque),
    ("vsnprintf", "i(mzrM)", opaque),
    ("vsprintf", "i(mrM)", opaque),
];

/// The prototypes of the forms `__NAME_chk`, which end the program rather than exceed a capacity.
const CHECKED: &[(&str, &str)] = &[
    ("memccpy", "p(Wrkzc)"),
    ("memcpy", "0(Wrzc)"),
    ("memmove", "0(Wrzc)"),
    ("mempcpy", "p(Wrzc)"),
    ("memset", "0(Wizc)"),
    ("snprintf", "i(wzgcr.)"),
    ("sprintf", "i(wgcr.)"),
    ("stpcpy", "p(Wrc)"),
    ("stpncpy", "p(Wrzc)"),
    ("strcat", "0(Mrc)"),
    ("strcpy", "0(Wrc)"),
    ("strlcat", "z(mrzc)"),
    ("strlcpy", "z(wrzc)"),
    ("strlen", "z(rc)"),
    ("strncat", "0(Mrzc)"),
    ("strncpy", "0(Wrzc)"),
    ("vsnprintf", "i(mzgcrM)"),
    ("vsprintf", "i(mgcrM)"),
];

/// Other names for the same functions.
const ALIASES: &[(&str, &str)] = &[
    ("__isoc99_scanf", "scanf"),
    ("__isoc99_sscanf", "sscanf"),
    ("__strdup", "strdup"),
    ("__strndup", "strndup"),
    ("__strtok_r", "strtok_r"),
    ("_IO_getc", "getc"),
    ("_IO_putc", "putc"),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::is_library_function;

    #[test]
    fn llvm_knows_every_function_in_the_table() {
        let plain = TABLE.iter().flat_map(|(_, lines)| *lines).map(|(name, ..)| name.to_string());
        let checked = CHECKED.iter().map(|(name, _)| format!("__{name}_chk"));
        for name in plain.chain(checked).chain(ALIASES.iter().map(|(alias, _)| alias.to_string())) {
            assert!(is_library_function(&name) && entry(&name).is_some(), "{name}");
        }
    }
}
