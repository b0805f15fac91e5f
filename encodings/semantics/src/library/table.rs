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

use super::prototype::{Prototype, Scope};
use super::rule::LibraryRule;

/// What is known of one function.
#[derive(Clone, Copy)]
pub struct TableEntry {
    /// The name that its variants share.
    pub name: &'static str,
    pub letters: &'static str,
    pub scope: Scope,
    pub rule: LibraryRule,
}

impl TableEntry {
    pub fn prototype(self) -> Prototype {
        Prototype::new(self.name, self.letters)
    }
}

/// The entry for the function of that name.
pub fn entry(name: &str) -> Option<TableEntry> {
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |&(_, plain)| plain);
    let find = |wanted: &str| {
        TABLE.iter().find_map(|&(scope, lines)| {
            let &(name, letters, rule) = lines.iter().find(|(name, ..)| *name == wanted)?;
            Some(TableEntry { name, letters, scope, rule })
        })
    };
    if let Some(&(plain, letters)) = CHECKED.iter().find(|(plain, _)| is_checked_form(name, plain)) {
        return find(plain).map(|entry| TableEntry { letters, ..entry });
    }
    find(name).or_else(|| find(name.strip_suffix(['f', 'l'])?).filter(|entry| entry.letters.contains('f')))
}

fn is_checked_form(name: &str, plain: &str) -> bool {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk")) == Some(plain)
}

type Line = (&'static str, &'static str, LibraryRule);

const TABLE: &[(Scope, &[Line])] = &[
    (Scope::Arguments, STRINGS),
    (Scope::Arguments, NUMBERS),
    (Scope::Heap, &[("strdup", "n(r)", LibraryRule::Strdup), ("strndup", "n(rz)", LibraryRule::Strdup)]),
    (Scope::Errno, MATH),
    (Scope::Reading, READERS),
    (Scope::Returning, PARSERS),
    (Scope::Anything, INPUT_AND_OUTPUT),
];

const STRINGS: &[Line] = &[
    ("bcmp", "i(rrz)", LibraryRule::Memcmp),
    ("bcopy", "v(rwz)", LibraryRule::Bcopy),
    ("bzero", "v(wz)", LibraryRule::Bzero),
    ("memccpy", "p(Wrkz)", LibraryRule::Memccpy),
    ("memchr", "p(Rkz)", LibraryRule::Memchr),
    ("memcmp", "i(rrz)", LibraryRule::Memcmp),
    ("memcpy", "0(Wrz)", LibraryRule::Memcpy),
    ("memmove", "0(Wrz)", LibraryRule::Memcpy),
    ("mempcpy", "p(Wrz)", LibraryRule::Memcpy),
    ("memrchr", "p(Rkz)", LibraryRule::Memrchr),
    ("memset", "0(Wiz)", LibraryRule::Memset),
    ("stpcpy", "p(Wr)", LibraryRule::Strcpy),
    ("stpncpy", "p(Wrz)", LibraryRule::Strncpy),
    ("strcat", "0(Mr)", LibraryRule::Strcat),
    ("strchr", "p(Rk)", LibraryRule::Strchr),
    ("strcmp", "i(rr)", LibraryRule::Strcmp),
    ("strcpy", "0(Wr)", LibraryRule::Strcpy),
    ("strcspn", "z(rr)", LibraryRule::Strspn),
    ("strlcat", "z(mrz)", LibraryRule::Strlcpy),
    ("strlcpy", "z(wrz)", LibraryRule::Strlcpy),
    ("strlen", "z(r)", LibraryRule::Strlen),
    ("strncat", "0(Mrz)", LibraryRule::Strcat),
    ("strncmp", "i(rrz)", LibraryRule::Strcmp),
    ("strncpy", "0(Wrz)", LibraryRule::Strncpy),
    ("strnlen", "z(rz)", LibraryRule::Strlen),
    ("strpbrk", "p(Rr)", LibraryRule::Strspn),
    ("strrchr", "p(Rk)", LibraryRule::Strrchr),
    ("strspn", "z(rr)", LibraryRule::Strspn),
    ("strstr", "p(Rr)", LibraryRule::Strstr),
    ("wcslen", "z(r)", LibraryRule::Wcslen),
];

const NUMBERS: &[Line] = &[
    ("abs", "i(i)", LibraryRule::Abs),
    ("labs", "l(l)", LibraryRule::Abs),
    ("llabs", "q(q)", LibraryRule::Abs),
    ("ffs", "i(i)", LibraryRule::Ffs),
    ("ffsl", "i(l)", LibraryRule::Ffs),
    ("ffsll", "i(q)", LibraryRule::Ffs),
    ("fls", "i(i)", LibraryRule::Fls),
    ("flsl", "i(l)", LibraryRule::Fls),
    ("flsll", "i(q)", LibraryRule::Fls),
    ("isascii", "i(i)", LibraryRule::Isascii),
    ("isdigit", "i(i)", LibraryRule::Isdigit),
    ("toascii", "i(i)", LibraryRule::Toascii),
    ("ceil", "f(f)", LibraryRule::MathFunction),
    ("copysign", "f(ff)", LibraryRule::MathFunction),
    ("fabs", "f(f)", LibraryRule::MathFunction),
    ("floor", "f(f)", LibraryRule::MathFunction),
    ("fmax", "f(ff)", LibraryRule::MathFunction),
    ("fmaximum_num", "f(ff)", LibraryRule::MathFunction),
    ("fmin", "f(ff)", LibraryRule::MathFunction),
    ("fminimum_num", "f(ff)", LibraryRule::MathFunction),
    ("frexp", "f(fw)", LibraryRule::Frexp),
    ("modf", "f(fw)", LibraryRule::Modf),
    ("nearbyint", "f(f)", LibraryRule::MathFunction),
    ("rint", "f(f)", LibraryRule::MathFunction),
    ("round", "f(f)", LibraryRule::MathFunction),
    ("roundeven", "f(f)", LibraryRule::MathFunction),
    ("trunc", "f(f)", LibraryRule::MathFunction),
    ("atan", "f(f)", LibraryRule::MathFunction),
    ("cbrt", "f(f)", LibraryRule::MathFunction),
];

const MATH: &[Line] = &[
    ("acos", "f(f)", LibraryRule::MathFunction),
    ("acosh", "f(f)", LibraryRule::MathFunction),
    ("asin", "f(f)", LibraryRule::MathFunction),
    ("asinh", "f(f)", LibraryRule::MathFunction),
    ("atan2", "f(ff)", LibraryRule::MathFunction),
    ("atanh", "f(f)", LibraryRule::MathFunction),
    ("cos", "f(f)", LibraryRule::MathFunction),
    ("cosh", "f(f)", LibraryRule::MathFunction),
    ("erf", "f(f)", LibraryRule::MathFunction),
    ("exp", "f(f)", LibraryRule::MathFunction),
    ("exp10", "f(f)", LibraryRule::MathFunction),
    ("exp2", "f(f)", LibraryRule::MathFunction),
    ("expm1", "f(f)", LibraryRule::MathFunction),
    ("fdim", "f(ff)", LibraryRule::Fdim),
    ("fmod", "f(ff)", LibraryRule::MathFunction),
    ("hypot", "f(ff)", LibraryRule::Opaque),
    ("ilogb", "i(f)", LibraryRule::Ilogb),
    ("ldexp", "f(fi)", LibraryRule::MathFunction),
    ("log", "f(f)", LibraryRule::MathFunction),
    ("log10", "f(f)", LibraryRule::MathFunction),
    ("log1p", "f(f)", LibraryRule::MathFunction),
    ("log2", "f(f)", LibraryRule::MathFunction),
    ("logb", "f(f)", LibraryRule::Logb),
    ("nextafter", "f(ff)", LibraryRule::Opaque),
    ("pow", "f(ff)", LibraryRule::MathFunction),
    ("remainder", "f(ff)", LibraryRule::Remainder),
    ("remquo", "f(ffw)", LibraryRule::Remainder),
    ("scalbln", "f(fl)", LibraryRule::MathFunction),
    ("scalbn", "f(fi)", LibraryRule::MathFunction),
    ("sin", "f(f)", LibraryRule::MathFunction),
    ("sincos", "v(fww)", LibraryRule::Sincos),
    ("sinh", "f(f)", LibraryRule::MathFunction),
    ("sqrt", "f(f)", LibraryRule::MathFunction),
    ("tan", "f(f)", LibraryRule::MathFunction),
    ("tanh", "f(f)", LibraryRule::MathFunction),
    ("tgamma", "f(f)", LibraryRule::Opaque),
];

const READERS: &[Line] = &[
    ("atof", "d(r)", LibraryRule::Opaque),
    ("atoi", "i(r)", LibraryRule::Atoi),
    ("atol", "l(r)", LibraryRule::Atoi),
    ("atoll", "q(r)", LibraryRule::Atoi),
    ("strcasecmp", "i(rr)", LibraryRule::Opaque),
    ("strcoll", "i(rr)", LibraryRule::Opaque),
    ("strncasecmp", "i(rrz)", LibraryRule::Opaque),
];

const PARSERS: &[Line] = &[
    ("strtod", "d(em)", LibraryRule::Opaque),
    ("strtof", "s(em)", LibraryRule::Opaque),
    ("strtok", "p(Mr)", LibraryRule::Opaque),
    ("strtok_r", "p(MrM)", LibraryRule::Opaque),
    ("strtol", "l(emi)", LibraryRule::Strtol),
    ("strtold", "x(em)", LibraryRule::Opaque),
    ("strtoll", "q(emi)", LibraryRule::Strtol),
    ("strtoul", "l(emi)", LibraryRule::Strtol),
    ("strtoull", "q(emi)", LibraryRule::Strtol),
    ("strxfrm", "z(mrz)", LibraryRule::Opaque),
];

const INPUT_AND_OUTPUT: &[Line] = &[
    ("clearerr", "v(m)", LibraryRule::Opaque),
    ("fclose", "i(m)", LibraryRule::Opaque),
    ("feof", "i(m)", LibraryRule::Opaque),
    ("fflush", "i(m)", LibraryRule::Opaque),
    ("fgetc", "i(m)", LibraryRule::Opaque),
    ("fgets", "p(Mim)", LibraryRule::Opaque),
    ("fopen", "n(rr)", LibraryRule::Opaque),
    ("fopen64", "n(rr)", LibraryRule::Opaque),
    ("fprintf", "i(mr.)", LibraryRule::Printf),
    ("fputc", "i(im)", LibraryRule::Putc),
    ("fputs", "i(rm)", LibraryRule::Puts),
    ("fread", "z(mzzm)", LibraryRule::Opaque),
    ("fscanf", "i(mr.)", LibraryRule::Opaque),
    ("fseek", "i(mli)", LibraryRule::Opaque),
    ("ftell", "l(m)", LibraryRule::Opaque),
    ("fwrite", "z(rzzm)", LibraryRule::Fwrite),
    ("getc", "i(m)", LibraryRule::Opaque),
    ("getchar", "i()", LibraryRule::Opaque),
    ("perror", "v(r)", LibraryRule::Opaque),
    ("printf", "i(r.)", LibraryRule::Printf),
    ("putc", "i(im)", LibraryRule::Putc),
    ("putchar", "i(i)", LibraryRule::Putc),
    ("puts", "i(r)", LibraryRule::Puts),
    ("remove", "i(r)", LibraryRule::Opaque),
    ("rename", "i(rr)", LibraryRule::Opaque),
    ("rewind", "v(m)", LibraryRule::Opaque),
    ("scanf", "i(r.)", LibraryRule::Opaque),
    ("snprintf", "i(wzr.)", LibraryRule::Sprintf),
    ("sprintf", "i(wr.)", LibraryRule::Sprintf),
    ("sscanf", "i(rr.)", LibraryRule::Opaque),
    ("ungetc", "i(im)", LibraryRule::Opaque),
    ("vfprintf", "i(mrM)", LibraryRule::Opaque),
    ("vprintf", "i(rM)", LibraryRule::Opaque),
    ("vsnprintf", "i(mzrM)", LibraryRule::Opaque),
    ("vsprintf", "i(mrM)", LibraryRule::Opaque),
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

    #[test]
    fn llvm_knows_every_function_in_the_table() {
        let plain = TABLE.iter().flat_map(|(_, lines)| *lines).map(|(name, ..)| name.to_string());
        let checked = CHECKED.iter().map(|(name, _)| format!("__{name}_chk"));
        for name in plain.chain(checked).chain(ALIASES.iter().map(|(alias, _)| alias.to_string())) {
            assert!(crate::library::is_library_function(&name) && entry(&name).is_some(), "{name}");
        }
    }
}
