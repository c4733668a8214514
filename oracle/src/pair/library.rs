//! The names of library functions that optimizers know.
//!
//! Where the interpreter has no model of one, the world plays it like any unknown function. An
//! optimizer may rightly fold, drop or replace such a call, so a difference then proves nothing.

/// Also matched with the suffixes `f` and `l`, `64`, `_r` and `_unlocked`.
const NAMES: &str = "\
    abort abs access acos acosh aligned_alloc asin asinh atan atan2 atanh atexit atof atoi atol atoll bcmp bcopy \
    bsearch bzero cabs calloc cbrt ceil chmod chown clearerr closedir copysign cos cosh ctermid erf erfc execl \
    execle execlp execv execvP execve execvp execvpe exit exp exp10 exp2 expm1 fabs fclose fdim fdopen feof ferror \
    fflush ffs ffsll fgetc fgetpos fgets fileno fiprintf flockfile floor fls flsll fma fmax fmaximum_num fmin \
    fminimum_num fmod fopen fork fprintf fputc fputs fread free frexp fscanf fseek fseeko fsetpos fstat fstatvfs \
    ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv getitimer getlogin getpwnam gets gettimeofday \
    htonl htons hypot ilogb iprintf isascii isdigit labs lchown ldexp lgamma llabs llrint llround log log10 log1p \
    log2 logb lrint lround lstat malloc memalign memccpy memchr memcmp memcpy memmove mempcpy memrchr memset \
    memset_pattern16 memset_pattern4 memset_pattern8 mkdir mktime modf nan nearbyint nextafter nexttoward ntohl \
    ntohs open opendir pclose perror popen posix_memalign pow pread printf putc putchar puts pvalloc pwrite qsort \
    read readlink realloc reallocarray realpath remainder remove remquo rename rewind rint rmdir round roundeven \
    scalbln scalbn scanf setbuf setitimer setvbuf sin sincos sinh siprintf snprintf sprintf sqrt sscanf stat statvfs \
    stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat strlcpy strlen strncasecmp \
    strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtol strtold strtoll \
    strtoul strtoull strxfrm system tan tanh tgamma times tmpfile toascii trunc uname ungetc unlink unsetenv utime \
    utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf vfscanf vprintf vscanf vsnprintf \
    vsprintf vsscanf wcslen write";

/// `operator new` and `delete`, and the run-time libraries of compilers and languages.
const PREFIXES: [&str; 12] = [
    "_Zn",
    "_Zd",
    "??2",
    "??3",
    "??_U",
    "??_V",
    "_Exit",
    "_IO_",
    "__atomic_",
    "__cxa_",
    "__kmpc_",
    "objc_",
];

/// Wider than [`interpreter::is_library_name`], which has only the functions that are modelled.
pub fn is_known_to_optimizers(name: &[u8]) -> bool {
    static SORTED: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let mut names: Vec<_> = NAMES.split_whitespace().collect();
        names.sort_unstable();
        names
    });
    let Ok(name) = str::from_utf8(name) else { return false };
    // glibc's variants, such as `__memcpy_chk`, `__exp_finite` and `__isoc99_scanf`.
    let plain = ["__isoc99_", "__isoc23_", "__"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    let plain =
        ["_chk", "_finite"].iter().find_map(|suffix| plain.strip_suffix(suffix)).unwrap_or(plain);
    let mut stems = ["", "f", "l", "64", "_r", "_unlocked"]
        .iter()
        .filter_map(|suffix| plain.strip_suffix(suffix));
    stems.any(|stem| SORTED.binary_search(&stem).is_ok())
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
