//! The names to which LLVM may give a meaning, so that no script can stand in for them.

/// Prefixes of whole families: runtimes, C++'s allocators, and the C library's strings and streams.
const PREFIXES: &[&str] = &[
    "__",
    "_Zn",
    "_Zd",
    "_ZSt9terminate",
    "_ZGV",
    "_IO_",
    "_Unwind_",
    "??",
    "\u{1}",
    "objc_",
    "omp_",
    "vec_",
    "str",
    "stp",
    "wcs",
    "wmem",
    "mem",
    "posix_",
    "aligned_",
    "cuda",
    "hip",
];

/// Functions of C and POSIX. Each also stands for its name with `f`, `l`, `ll`, `64` or `_unlocked` after it.
const NAMES: &str = "abort abs access acos acosh asin asinh atan atan2 atanh atexit atof atoi atol bcmp bcopy bzero cabs \
    calloc cbrt ceil chmod chown clearerr closedir copysign cos cosh cospi ctermid erf erfc execl execle execlp execv execvP \
    execve execvp execvpe exit _exit _Exit exp exp10 exp2 expm1 fabs fclose fdim fdopen feof ferror fflush ffs fgetc fgetpos \
    fgets fileno fiprintf flockfile floor fls fma fmax fmaximum_num fmin fminimum_num fmod fopen fork fprintf fputc fputs \
    fread free frexp fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar \
    getenv getitimer getlogin_r getpwnam gets gettimeofday htonl htons hypot ilogb iprintf isascii isdigit labs lchown ldexp \
    lgamma llabs llrint llround log log10 log1p log2 logb longjmp lrint lround lstat malloc mkdir mktime modf nan nearbyint \
    nextafter nexttoward ntohl ntohs open opendir pclose perror popen pow pread printf putc putchar puts pvalloc pwrite \
    qsort read readlink realloc reallocarray realpath remainder remove remquo rename rewind rint rmdir round roundeven \
    scalbln scalbn scanf setbuf setitimer setjmp _setjmp setvbuf sin sincos sinh sinpi siprintf snprintf sprintf sqrt sscanf \
    stat statvfs system tan tanh tgamma times tmpfile toascii trunc uname ungetc unlink unsetenv utime utimes valloc \
    vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf write";

/// Whether a function that is only declared belongs to the library, or is an allocator.
pub(super) fn has_meaning(function: &refines_ir::Function) -> bool {
    let attributes = &function.attributes;
    is_library(&function.name) || attributes.alloc_kind().is_some() || attributes.alloc_size().is_some()
}

pub(super) fn is_library(name: &str) -> bool {
    static SET: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| NAMES.split(' ').collect());
    let is_listed = |suffix: &&str| name.strip_suffix(suffix).is_some_and(|stem| SET.contains(stem));
    // glibc's `<ctype.h>` gets its tables from functions that mean nothing to LLVM.
    PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.starts_with("__ctype_")
        || ["", "f", "l", "ll", "64", "_unlocked"].iter().any(is_listed)
}
