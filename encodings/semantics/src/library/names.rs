//! The names to which LLVM gives a meaning, whether or not we do.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Functions of `double`, which have forms for `float` and `long double` that end in `f` and `l`.
const MATH: &str = "
    acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 fabs
    fdim floor fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp log log10 log1p log2 logb
    modf nan nearbyint nextafter nexttoward pow remainder remquo rint round roundeven scalbln scalbn sin
    sincos sinh sqrt tan tanh tgamma trunc";

/// Those of which glibc also has forms such as `__expf_finite`.
const FINITE_MATH: &str = "
    acos acosh asin atan2 atanh cosh exp10 exp2 exp log10 log2 log pow sinh sqrt";

/// C, POSIX and the extensions of particular systems.
const C: &str = "
    _Exit _IO_getc _IO_putc __atomic_load __atomic_store __cospi __cospif __isoc99_scanf __isoc99_sscanf
    __kmpc_alloc_shared __kmpc_free_shared __memccpy_chk __memcpy_chk __memmove_chk __mempcpy_chk
    __memset_chk __nvvm_reflect __sincospi_stret __sincospif_stret __sinpi __sinpif __small_fprintf
    __small_printf __small_sprintf __snprintf_chk __sprintf_chk __stpcpy_chk __stpncpy_chk __strcat_chk
    __strcpy_chk __strdup __strlcat_chk __strlcpy_chk __strlen_chk __strncat_chk __strncpy_chk __strndup
    __strtok_r __vsnprintf_chk __vsprintf_chk abort abs access aligned_alloc atexit atof atoi atol atoll
    bcmp bcopy bzero calloc chmod chown clearerr closedir ctermid execl execle execlp execv execvP execve
    execvp execvpe exit fclose fdopen feof ferror fflush ffs ffsl ffsll fgetc fgetc_unlocked fgetpos fgets
    fgets_unlocked fileno fiprintf flockfile fls flsl flsll fopen fopen64 fork fprintf fputc fputc_unlocked
    fputs fputs_unlocked fread fread_unlocked free fscanf fseek fseeko fseeko64 fsetpos fstat fstat64
    fstatvfs fstatvfs64 ftell ftello ftello64 ftrylockfile funlockfile fwrite fwrite_unlocked getc
    getc_unlocked getchar getchar_unlocked getenv getitimer getlogin_r getpwnam gets gettimeofday htonl
    htons iprintf isascii isdigit labs lchown llabs lstat lstat64 malloc memalign memccpy memchr memcmp
    memcpy memmove mempcpy memrchr memset memset_pattern16 memset_pattern4 memset_pattern8 mkdir mktime
    ntohl ntohs open open64 opendir pclose perror popen posix_memalign pread printf putc putc_unlocked
    putchar putchar_unlocked puts pvalloc pwrite qsort read readlink realloc reallocarray reallocf realpath
    remove rename rewind rmdir scanf setbuf setitimer setvbuf siprintf snprintf sprintf sscanf stat stat64
    statvfs statvfs64 stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat
    strlcpy strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod
    strtof strtok strtok_r strtol strtold strtoll strtoul strtoull strxfrm system times tmpfile tmpfile64
    toascii uname ungetc unlink unsetenv utime utimes valloc vec_calloc vec_free vec_malloc vec_realloc
    vfprintf vfscanf vprintf vscanf vsnprintf vsprintf vsscanf wcslen write";

/// The C++ runtime.
const CXX: &str = "
    ??2@YAPAXI@Z ??2@YAPAXIABUnothrow_t@std@@@Z ??2@YAPEAX_K@Z ??2@YAPEAX_KAEBUnothrow_t@std@@@Z
    ??3@YAXPAX@Z ??3@YAXPAXABUnothrow_t@std@@@Z ??3@YAXPAXI@Z ??3@YAXPEAX@Z ??3@YAXPEAXAEBUnothrow_t@std@@@Z
    ??3@YAXPEAX_K@Z ??_U@YAPAXI@Z ??_U@YAPAXIABUnothrow_t@std@@@Z ??_U@YAPEAX_K@Z
    ??_U@YAPEAX_KAEBUnothrow_t@std@@@Z ??_V@YAXPAX@Z ??_V@YAXPAXABUnothrow_t@std@@@Z ??_V@YAXPAXI@Z
    ??_V@YAXPEAX@Z ??_V@YAXPEAXAEBUnothrow_t@std@@@Z ??_V@YAXPEAX_K@Z _ZSt9terminatev _ZdaPv
    _ZdaPvRKSt9nothrow_t _ZdaPvSt11align_val_t _ZdaPvSt11align_val_tRKSt9nothrow_t _ZdaPvj
    _ZdaPvjSt11align_val_t _ZdaPvm _ZdaPvmSt11align_val_t _ZdlPv _ZdlPvRKSt9nothrow_t _ZdlPvSt11align_val_t
    _ZdlPvSt11align_val_tRKSt9nothrow_t _ZdlPvj _ZdlPvjSt11align_val_t _ZdlPvm _ZdlPvmSt11align_val_t _Znaj
    _ZnajRKSt9nothrow_t _ZnajSt11align_val_t _ZnajSt11align_val_tRKSt9nothrow_t _Znam _Znam12__hot_cold_t
    _ZnamRKSt9nothrow_t _ZnamRKSt9nothrow_t12__hot_cold_t _ZnamSt11align_val_t
    _ZnamSt11align_val_t12__hot_cold_t _ZnamSt11align_val_tRKSt9nothrow_t
    _ZnamSt11align_val_tRKSt9nothrow_t12__hot_cold_t _Znwj _ZnwjRKSt9nothrow_t _ZnwjSt11align_val_t
    _ZnwjSt11align_val_tRKSt9nothrow_t _Znwm _Znwm12__hot_cold_t _ZnwmRKSt9nothrow_t
    _ZnwmRKSt9nothrow_t12__hot_cold_t _ZnwmSt11align_val_t _ZnwmSt11align_val_t12__hot_cold_t
    _ZnwmSt11align_val_tRKSt9nothrow_t _ZnwmSt11align_val_tRKSt9nothrow_t12__hot_cold_t __cxa_atexit
    __cxa_guard_abort __cxa_guard_acquire __cxa_guard_release __cxa_throw __size_returning_new
    __size_returning_new_aligned __size_returning_new_aligned_hot_cold __size_returning_new_hot_cold";

/// Whether LLVM knows what a function of that name does.
pub fn is_library_function(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        let forms = |stem: &'static str| ["", "f", "l"].map(|suffix| format!("{stem}{suffix}"));
        let finite = FINITE_MATH.split_whitespace().flat_map(forms).map(|name| format!("__{name}_finite"));
        let others = [C, CXX].into_iter().flat_map(str::split_whitespace).map(str::to_owned);
        MATH.split_whitespace().flat_map(forms).chain(finite).chain(others).collect()
    });
    NAMES.contains(name)
}

/// Whether the system of a target triple surely has the library function, and not just its name.
pub fn is_available(name: &str, triple: &str) -> bool {
    const WITHOUT_LIBRARY: &[&str] = &["amdgcn", "r600", "nvptx", "spir", "dxil"];
    const NOT_ON_WINDOWS: &[&str] = &[
        "bcmp", "bcopy", "bzero", "exp10", "exp10f", "exp10l", "ffs", "ffsl", "ffsll", "fls", "flsl",
        "flsll", "stpcpy", "stpncpy",
    ];
    let is_windows = ["windows", "win32"].iter().any(|system| triple.contains(system));
    !(WITHOUT_LIBRARY.iter().any(|machine| triple.starts_with(machine))
        || is_windows && NOT_ON_WINDOWS.contains(&name))
}
