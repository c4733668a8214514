//! Which function has which name. See [`LibraryFunction::Native`] for the signatures.

use smallvec::smallvec;

use super::fortify::{self, Need, check};
use super::jumps::Jump;
use super::numerals::{
    self,
    Standard::{C17, C23},
};
use super::scanf::{Source, scanf};
use super::streams::{AT_END, FAILED};
use super::{
    LibraryFunction, Needs, abort, ctype, exceptions, files, first, heap, input, libm, program,
    stdio, stdlib, string,
};
use crate::math::Libm;
use crate::ops::{FloatOp, IntOp};
use crate::reg::{Reg, Regs};
use crate::stack::NativeFn;

type Row = (&'static str, NativeFn);

impl LibraryFunction {
    pub fn named(name: &str) -> Option<LibraryFunction> {
        let native = |row: Option<Row>, needs| {
            row.map(|(signature, run)| LibraryFunction::Native(signature, run, needs))
        };
        // There is one thread, so locking makes no difference.
        let plain = name.strip_suffix("_unlocked").unwrap_or(name);
        native(first_edition(name), Needs::Nothing)
            .or_else(|| Libm::by_name(name).map(LibraryFunction::Libm))
            .or_else(|| native(second_edition(name), Needs::SecondEdition))
            .or_else(|| native(hosted(plain), Needs::Process))
            .or_else(|| native(first_edition(plain).filter(|_| plain != name), Needs::Process))
            .or_else(|| jump(name).map(LibraryFunction::Jump))
    }
}

pub(super) fn jump(name: &str) -> Option<Jump> {
    match name {
        "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp" => Some(Jump::Set),
        "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => Some(Jump::Long),
        _ => None,
    }
}

/// No name may be added here: see [`Machine::keep_to_first_edition`](crate::Machine::keep_to_first_edition).
fn first_edition(name: &str) -> Option<Row> {
    use crate::math::Rounding::{NearestAway, NearestEven};
    let row: Row = match name {
        "malloc" => ("pi", heap::malloc),
        "calloc" => ("pii", heap::calloc),
        "realloc" => ("ppi", heap::realloc),
        "aligned_alloc" | "memalign" => ("pii", heap::aligned_alloc),
        "posix_memalign" => ("ipii", heap::posix_memalign),
        "free" | "_ZdlPv" | "_ZdaPv" => ("vp", heap::free),
        "_ZdlPvm" | "_ZdaPvm" | "_ZdlPvj" | "_ZdaPvj" => ("vpi", heap::free),
        "_Znwm" | "_Znam" | "_Znwj" | "_Znaj" => ("pi", heap::operator_new),
        "_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t" => ("pip", heap::malloc),
        "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => ("pii", heap::operator_new),
        "_ZdlPvSt11align_val_t" | "_ZdaPvSt11align_val_t" => ("vpi", heap::free),
        "_ZdlPvmSt11align_val_t" | "_ZdaPvmSt11align_val_t" => ("vpii", heap::free),
        "strdup" => ("pp", heap::strdup),
        "strndup" => ("ppi", heap::strdup),

        "memcpy" => ("pppi", string::memcpy),
        "memmove" => ("pppi", string::memmove),
        "memset" => ("ppii", string::memset),
        "mempcpy" => ("pppi", string::mempcpy),
        "bzero" => ("vpi", string::bzero),
        "bcopy" => ("vppi", string::bcopy),
        "memcmp" => ("ippi", |m, call| string::memcmp(m, call, true)),
        "bcmp" => ("ippi", |m, call| string::memcmp(m, call, false)),
        "memchr" => ("ppii", string::memchr),
        "memrchr" => ("ppii", string::memrchr),
        "strlen" => ("ip", string::strlen),
        "strnlen" => ("ipi", string::strlen),
        "strcmp" => ("ipp", string::strcmp),
        "strncmp" => ("ippi", string::strcmp),
        "strchr" => ("ppi", |m, call| string::strchr(m, call, false)),
        "strrchr" => ("ppi", |m, call| string::strchr(m, call, true)),
        "strstr" => ("ppp", string::strstr),
        "strspn" => ("ipp", |m, call| string::strspn(m, call, true)),
        "strcspn" => ("ipp", |m, call| string::strspn(m, call, false)),
        "strpbrk" => ("ppp", string::strpbrk),
        "strcpy" => ("ppp", string::strcpy),
        "strncpy" => ("pppi", string::strcpy),
        "stpcpy" => ("ppp", string::stpcpy),
        "stpncpy" => ("pppi", string::stpcpy),
        "strcat" => ("ppp", string::strcat),
        "strncat" => ("pppi", string::strcat),

        "printf" => ("ip.", |m, call| stdio::printf(m, call, false)),
        "vprintf" => ("ipp", |m, call| stdio::printf(m, call, true)),
        "fprintf" => ("isp.", |m, call| stdio::fprintf(m, call, false)),
        "vfprintf" => ("ispp", |m, call| stdio::fprintf(m, call, true)),
        "sprintf" => ("ipp.", |m, call| stdio::sprintf(m, call, 1, false)),
        "vsprintf" => ("ippp", |m, call| stdio::sprintf(m, call, 1, true)),
        "snprintf" => ("ipip.", |m, call| stdio::sprintf(m, call, 2, false)),
        "vsnprintf" => ("ipipp", |m, call| stdio::sprintf(m, call, 2, true)),
        "puts" => ("ip", stdio::puts),
        "fputs" => ("ips", stdio::puts),
        "putchar" => ("ii", stdio::putchar),
        "putc" | "fputc" => ("iis", stdio::putchar),
        "fwrite" => ("ipiis", stdio::fwrite),
        "fflush" => ("is", stdio::fflush),

        "exit" | "_Exit" | "_exit" => {
            ("vi", if name == "exit" { program::exit } else { program::exit_at_once })
        }
        "abort" | "__stack_chk_fail" | "__cxa_pure_virtual" | "_ZSt9terminatev" => ("v", abort),
        "__assert_fail" => ("vppip", abort),
        "atexit" => ("ip", program::atexit),
        "__cxa_atexit" => ("ippp", program::atexit),
        "__errno_location" | "__error" | "__errno" | "_errno" => {
            ("p", |m, _| Ok(smallvec![m.errno_pointer()]))
        }
        "abs" | "labs" | "llabs" => ("ii", |m, call| stdlib::on_integer(m, call, IntOp::Abs)),
        "ffs" | "ffsl" | "ffsll" => ("ii", |m, call| stdlib::on_integer(m, call, IntOp::FirstSet)),
        "atoi" | "atol" | "atoll" => ("ip", numerals::atoi),
        "strtol" | "strtoll" => ("ippi", |m, call| numerals::strtol(m, call, true, C17)),
        "strtoul" | "strtoull" => ("ippi", |m, call| numerals::strtol(m, call, false, C17)),
        "__isoc23_strtol" | "__isoc23_strtoll" => {
            ("ippi", |m, call| numerals::strtol(m, call, true, C23))
        }
        "__isoc23_strtoul" | "__isoc23_strtoull" => {
            ("ippi", |m, call| numerals::strtol(m, call, false, C23))
        }
        "qsort" => ("vpiip", stdlib::qsort),
        "isascii" => ("ii", |m, call| stdlib::classify(m, call, |_| true)),
        "isdigit" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_digit)),
        "isxdigit" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_hexdigit)),
        "isalpha" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_alphabetic)),
        "isalnum" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_alphanumeric)),
        "islower" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_lowercase)),
        "isupper" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_uppercase)),
        "isspace" => ("ii", |m, call| stdlib::classify(m, call, stdlib::is_space)),
        "tolower" => ("ii", |m, call| stdlib::convert_case(m, call, u8::to_ascii_lowercase)),
        "toupper" => ("ii", |m, call| stdlib::convert_case(m, call, u8::to_ascii_uppercase)),
        "toascii" => ("ii", stdlib::toascii),

        "ldexp" | "ldexpf" | "ldexpl" | "scalbn" | "scalbnf" | "scalbnl" => ("ffi", libm::ldexp),
        "frexp" | "frexpf" | "frexpl" => ("ffp", libm::frexp),
        "modf" | "modff" | "modfl" => ("ffp", libm::modf),
        "sincos" | "sincosf" | "sincosl" => ("vfpp", libm::sincos),
        "lround" | "lroundf" | "lroundl" | "llround" | "llroundf" | "llroundl" => {
            ("if", |m, call| libm::without_errno(m, call, FloatOp::RoundToInt(NearestAway)))
        }
        "lrint" | "lrintf" | "lrintl" | "llrint" | "llrintf" | "llrintl" => {
            ("if", |m, call| libm::without_errno(m, call, FloatOp::RoundToInt(NearestEven)))
        }

        "__cxa_allocate_exception" => ("pi", heap::operator_new),
        "__cxa_free_exception" => ("vp", heap::free),
        "__cxa_throw" => ("vppp", exceptions::throw),
        "__cxa_rethrow" => ("v", exceptions::rethrow),
        "__cxa_begin_catch" => ("pp", exceptions::begin_catch),
        "__cxa_get_exception_ptr" => ("pp", |_, call| Ok(first(call))),
        "__cxa_end_catch" => ("v", exceptions::end_catch),
        "__cxa_guard_acquire" => ("ip", program::guard_acquire),
        "__cxa_guard_release" => ("vp", program::guard_release),
        "__cxa_guard_abort" => ("vp", |_, _| Ok(Regs::new())),
        _ => return None,
    };
    Some(row)
}

fn second_edition(name: &str) -> Option<Row> {
    const LENGTH: Need = Need::Product(&[2]);
    const SIZE: Need = Need::Product(&[1]);
    let row: Row = match name {
        "strcasecmp" => ("ipp", string::strcasecmp),
        "strncasecmp" => ("ippi", string::strcasecmp),
        "strcoll" => ("ipp", string::strcmp),
        "strtok_r" => ("pppp", string::strtok),
        "memccpy" => ("pppii", string::memccpy),
        "bsearch" => ("pppiip", stdlib::bsearch),

        "atof" => ("fp", numerals::strtod),
        "strtod" | "strtof" | "strtold" => ("fpp", numerals::strtod),
        "strtoimax" => ("ippi", |m, call| numerals::strtol(m, call, true, C17)),
        "strtoumax" => ("ippi", |m, call| numerals::strtol(m, call, false, C17)),
        "__isoc23_strtoimax" => ("ippi", |m, call| numerals::strtol(m, call, true, C23)),
        "__isoc23_strtoumax" => ("ippi", |m, call| numerals::strtol(m, call, false, C23)),
        "sscanf" | "__isoc99_sscanf" => {
            ("ipp.", |m, call| scanf(m, call, Source::String, false, C17))
        }
        "vsscanf" | "__isoc99_vsscanf" => {
            ("ippp", |m, call| scanf(m, call, Source::String, true, C17))
        }
        "__isoc23_sscanf" => ("ipp.", |m, call| scanf(m, call, Source::String, false, C23)),
        "__isoc23_vsscanf" => ("ippp", |m, call| scanf(m, call, Source::String, true, C23)),

        "isblank" => ("ii", |m, call| stdlib::classify(m, call, ctype::is_blank)),
        "iscntrl" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_control)),
        "isgraph" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_graphic)),
        "isprint" => ("ii", |m, call| stdlib::classify(m, call, ctype::is_printable)),
        "ispunct" => ("ii", |m, call| stdlib::classify(m, call, u8::is_ascii_punctuation)),
        "__ctype_b_loc" => ("p", |m, _| ctype::classes(m)),
        "__ctype_toupper_loc" => ("p", |m, _| ctype::cases(m, true)),
        "__ctype_tolower_loc" => ("p", |m, _| ctype::cases(m, false)),

        "__memcpy_chk" => ("pppii", |m, call| check(m, call, &[3], LENGTH, string::memcpy)),
        "__memmove_chk" => ("pppii", |m, call| check(m, call, &[3], LENGTH, string::memmove)),
        "__mempcpy_chk" => ("pppii", |m, call| check(m, call, &[3], LENGTH, string::mempcpy)),
        "__memset_chk" => ("ppiii", |m, call| check(m, call, &[3], LENGTH, string::memset)),
        "__strcpy_chk" => ("pppi", |m, call| check(m, call, &[2], Need::Copy, string::strcpy)),
        "__stpcpy_chk" => ("pppi", |m, call| check(m, call, &[2], Need::Copy, string::stpcpy)),
        "__strncpy_chk" => ("pppii", |m, call| check(m, call, &[3], LENGTH, string::strcpy)),
        "__stpncpy_chk" => ("pppii", |m, call| check(m, call, &[3], LENGTH, string::stpcpy)),
        "__strcat_chk" => {
            ("pppi", |m, call| check(m, call, &[2], Need::Concatenation, string::strcat))
        }
        "__strncat_chk" => {
            ("pppii", |m, call| check(m, call, &[3], Need::Concatenation, string::strcat))
        }
        "__sprintf_chk" => ("ipiip.", |m, call| fortify::sprintf(m, call, false)),
        "__vsprintf_chk" => ("ipiipp", |m, call| fortify::sprintf(m, call, true)),
        "__snprintf_chk" => ("ipiiip.", |m, call| {
            check(m, call, &[2, 3], SIZE, |m, call| stdio::sprintf(m, call, 2, false))
        }),
        "__vsnprintf_chk" => ("ipiiipp", |m, call| {
            check(m, call, &[2, 3], SIZE, |m, call| stdio::sprintf(m, call, 2, true))
        }),
        "__printf_chk" => ("iip.", |m, call| {
            check(m, call, &[0], Need::Nothing, |m, call| stdio::printf(m, call, false))
        }),
        "__vprintf_chk" => ("iipp", |m, call| {
            check(m, call, &[0], Need::Nothing, |m, call| stdio::printf(m, call, true))
        }),
        "__fprintf_chk" => ("isip.", |m, call| {
            check(m, call, &[1], Need::Nothing, |m, call| stdio::fprintf(m, call, false))
        }),
        "__vfprintf_chk" => ("isipp", |m, call| {
            check(m, call, &[1], Need::Nothing, |m, call| stdio::fprintf(m, call, true))
        }),
        _ => return None,
    };
    Some(row)
}

/// The functions that use the streams, the files or other state of a process.
fn hosted(name: &str) -> Option<Row> {
    let row: Row = match name {
        "fopen" | "fopen64" => ("ppp", files::fopen),
        "freopen" | "freopen64" => ("ppps", files::freopen),
        "tmpfile" | "tmpfile64" => ("p", files::tmpfile),
        "fclose" => ("is", files::fclose),
        "remove" | "unlink" => ("ip", files::remove),
        "rename" => ("ipp", files::remove),
        "fseek" | "fseeko" | "fseeko64" => ("isii", files::fseek),
        "ftell" | "ftello" | "ftello64" => ("is", files::ftell),
        "rewind" => ("vs", files::rewind),
        "clearerr" => ("vs", files::clearerr),
        "feof" => ("is", |m, call| files::has_flag(m, call, AT_END)),
        "ferror" => ("is", |m, call| files::has_flag(m, call, FAILED)),
        "fileno" => ("is", files::fileno),
        "setbuf" => ("vsp", files::setvbuf),
        "setvbuf" => ("ispii", files::setvbuf),
        "flockfile" | "funlockfile" => ("vs", |_, _| Ok(Regs::new())),

        "getchar" => ("i", input::getc),
        "getc" | "fgetc" | "_IO_getc" | "__uflow" => ("is", input::getc),
        "ungetc" => ("iis", input::ungetc),
        "fgets" => ("ppis", input::fgets),
        "fread" => ("ipiis", input::fread),
        "getline" => ("ipps", input::getdelim),
        "getdelim" | "__getdelim" => ("ippis", input::getdelim),
        "read" => ("irpi", input::read),
        "__fgets_chk" | "__fgets_unlocked_chk" => {
            ("ppiis", |m, call| check(m, call, &[1], Need::Product(&[1]), input::fgets))
        }
        "__fread_chk" | "__fread_unlocked_chk" => {
            ("ipiiis", |m, call| check(m, call, &[1], Need::Product(&[1, 2]), input::fread))
        }
        "__read_chk" => ("irpii", |m, call| check(m, call, &[3], Need::Product(&[2]), input::read)),

        "scanf" | "__isoc99_scanf" => ("ip.", |m, call| scanf(m, call, Source::Stdin, false, C17)),
        "vscanf" | "__isoc99_vscanf" => ("ipp", |m, call| scanf(m, call, Source::Stdin, true, C17)),
        "fscanf" | "__isoc99_fscanf" => {
            ("isp.", |m, call| scanf(m, call, Source::Stream, false, C17))
        }
        "vfscanf" | "__isoc99_vfscanf" => {
            ("ispp", |m, call| scanf(m, call, Source::Stream, true, C17))
        }
        "__isoc23_scanf" => ("ip.", |m, call| scanf(m, call, Source::Stdin, false, C23)),
        "__isoc23_vscanf" => ("ipp", |m, call| scanf(m, call, Source::Stdin, true, C23)),
        "__isoc23_fscanf" => ("isp.", |m, call| scanf(m, call, Source::Stream, false, C23)),
        "__isoc23_vfscanf" => ("ispp", |m, call| scanf(m, call, Source::Stream, true, C23)),

        "_IO_putc" => ("iis", stdio::putchar),
        "__overflow" => ("isi", |m, call| stdio::put_byte(m, call, 1, 0)),
        "write" => ("iwpi", stdio::write_descriptor),
        "perror" => ("vp", stdio::perror),
        "strerror" => ("pi", string::strerror),
        "strtok" => ("ppp", string::strtok),
        "getenv" => ("pp", |m, call| {
            string::read_string(m, call.word(0), None).map(|_| smallvec![Reg::ZERO])
        }),
        "rand" | "random" => ("i", stdlib::rand),
        "srand" | "srandom" => ("vi", stdlib::srand),
        _ => return None,
    };
    Some(row)
}
