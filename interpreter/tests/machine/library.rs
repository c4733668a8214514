use optwitness_interpreter::{Machine, Word};

use crate::support::{LIMITS, Simple, module, outcome, table};

#[test]
fn printf_formats_as_glibc_does() {
    for (format, arguments, expected) in [
        (
            "%5d|%-5d|%05d|%+d|% d",
            "i32 42, i32 42, i32 -42, i32 42, i32 42",
            "   42|42   |-0042|+42| 42",
        ),
        ("%.3d|%.0d|%8.3d|%*d", "i32 7, i32 0, i32 -7, i32 -3, i32 1", "007||    -007|1  "),
        ("%x|%#X|%#o|%#x|%#06x", "i32 255, i32 255, i32 8, i32 0, i32 1", "ff|0XFF|010|0|0x0001"),
        (
            "%hhd|%hu|%lld|%zu",
            "i32 255, i32 -1, i64 -9223372036854775808, i64 -1",
            "-1|65535|-9223372036854775808|18446744073709551615",
        ),
        ("%c|%3s|%.1s|%p|%%", "i32 65, ptr @s, ptr @s, ptr null", "A| hi|h|(nil)|%"),
        ("%.2f|%g|%e", "double 2.5, double 1.0e6, double 1.0", "2.50|1e+06|1.000000e+00"),
    ] {
        let text = format!(
            "@s = constant [3 x i8] c\"hi\\00\"
             @format = constant [{} x i8] c\"{format}\\00\"
             declare i32 @printf(ptr, ...)
             define i32 @f() {{ %r = call i32 (ptr, ...) @printf(ptr @format, {arguments}) ret i32 %r }}",
            format.len() + 1
        );
        assert_eq!(outcome(&text), format!("{expected}{}", expected.len()));
    }
}

#[test]
fn strings_and_numbers() {
    let prelude = r#"
        @s = constant [6 x i8] c"hello\00"
        @l = constant [3 x i8] c"ll\00"
        @n = constant [8 x i8] c" -0x1fz\00"
        @d = constant [3 x i8] c"%d\00"
        @open = constant [2 x i8] c"hi"
        @numbers = global [4 x i8] [i8 3, i8 1, i8 4, i8 2]
        declare i64 @strlen(ptr)
        declare i64 @strnlen(ptr, i64)
        declare ptr @strchr(ptr, i32)
        declare ptr @strrchr(ptr, i32)
        declare ptr @strstr(ptr, ptr)
        declare i64 @strcspn(ptr, ptr)
        declare i32 @strncmp(ptr, ptr, i64)
        declare ptr @strcpy(ptr, ptr)
        declare ptr @strcat(ptr, ptr)
        declare i32 @snprintf(ptr, i64, ptr, ...)
        declare i32 @printf(ptr, ...)
        declare i32 @puts(ptr)
        declare i64 @strtol(ptr, ptr, i32)
        declare i32 @ffs(i32)
        declare ptr @calloc(i64, i64)
        declare ptr @realloc(ptr, i64)
        declare void @qsort(ptr, i64, i64, ptr)
        define i32 @order(ptr %a, ptr %b) { %x = load i8, ptr %a %y = load i8, ptr %b %r = call i32 @llvm.scmp.i32.i8(i8 %x, i8 %y) ret i32 %r }"#;
    table(
        prelude,
        r"
        i64 | %r = call i64 @strlen(ptr @s) => 5
        i64 | %r = call i64 @strlen(ptr @open) => UB: an access out of bounds
        i64 | %r = call i64 @strnlen(ptr @open, i64 2) => 2
        ptr | %r = call ptr @strchr(ptr @s, i32 0) => @s+5
        ptr | %r = call ptr @strchr(ptr @s, i32 120) => null
        ptr | %r = call ptr @strrchr(ptr @s, i32 108) => @s+3
        ptr | %r = call ptr @strstr(ptr @s, ptr @l) => @s+2
        i64 | %r = call i64 @strcspn(ptr @s, ptr @l) => 2
        i32 | %r = call i32 @strncmp(ptr @s, ptr @open, i64 1) => 0
        i32 | %p = alloca [8 x i8]; call ptr @strcpy(ptr %p, ptr @s); call ptr @strcat(ptr %p, ptr @l); %r = call i32 @puts(ptr %p) => helloll\n8?
        ptr | %p = alloca [5 x i8]; %r = call ptr @strcpy(ptr %p, ptr @s) => UB: an access out of bounds
        i32 | %p = alloca [3 x i8]; %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 3, ptr @d, i32 12345); call i32 @puts(ptr %p) => 12\n5
        i32 | %r = call i32 (ptr, ...) @printf(ptr @d) => UB: printf has too few arguments
        i64 | %r = call i64 @strtol(ptr @n, ptr null, i32 0) => -31
        i32 | %r = call i32 @ffs(i32 40) => 4
        <2 x i8> | %p = call ptr @calloc(i64 1, i64 1); %q = call ptr @realloc(ptr %p, i64 2); %r = load <2 x i8>, ptr %q => <0, undef>
        [4 x i8] | call void @qsort(ptr @numbers, i64 4, i64 1, ptr @order); %r = load [4 x i8], ptr @numbers => [1, 2, 3, 4]
    ",
    );
}

#[test]
fn errno_follows_the_library_function_and_nothing_else() {
    let prelude = "
        declare ptr @__errno_location() memory(none)
        declare double @pow(double, double)
        declare double @expl(double)
        declare i32 @sin(i32)
        define internal double @log(double %x) { ret double %x }
        define double @pure(double %x) memory(none) { %r = call double @expl(double %x) ret double %r }
        define i32 @errno() { %p = call ptr @__errno_location() %r = load i32, ptr %p ret i32 %r }";
    table(prelude, "
        i32 | call double @pow(double 2.0, double -2000.0); %r = call i32 @errno() => 34
        i32 | call double @pow(double -2.0, double 0.5); call double @pow(double 2.0, double 2.0); %r = call i32 @errno() => 33
        i32 | call double @expl(double 710.0); %r = call i32 @errno() => 34
        i32 | call double @llvm.pow.f64(double 2.0, double -2000.0); %r = call i32 @errno() => 0
        i32 | call double @log(double 0.0); %r = call i32 @errno() => 0
        i32 | call double @expl(double poison) memory(none); %r = call i32 @errno() => 0?
        i32 | %r = call i32 @sin(i32 1) => 0
        double | %r = call double @pure(double 710.0) => UB: an access that the function's memory attribute forbids
    ");
}

#[test]
fn a_field_too_wide_is_not_blamed_on_the_output_limit() {
    let text = r#"@format = constant [9 x i8] c"%100000d\00" declare i32 @printf(ptr, ...)
        define void @f() { call i32 (ptr, ...) @printf(ptr @format, i32 1) ret void }"#;
    assert_eq!(outcome(text), "a width or precision is past the limit of 65536");
}

#[test]
fn output_has_a_limit() {
    let text = "declare i32 @putchar(i32) define void @f() { e: br label %l l: call i32 @putchar(i32 120) br label %l }";
    assert_eq!(outcome(text), "x".repeat(1000) + "the output limit was reached");
}

#[test]
fn a_program_starts_and_ends_in_order() {
    let module = module(
        "@llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 9, ptr @b, ptr null}, {i32, ptr, ptr} {i32 1, ptr @a, ptr null}]
         @llvm.global_dtors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @a, ptr null}]
         declare i32 @putchar(i32)
         declare i32 @puts(ptr)
         declare i32 @atexit(ptr)
         declare void @exit(i32)
         define void @a() { call i32 @putchar(i32 97) ret void }
         define void @b() { call i32 @putchar(i32 98) ret void }
         define i32 @main(i32 %argc, ptr %argv) {
            %name = load ptr, ptr %argv
            call i32 @puts(ptr %name)
            call i32 @atexit(ptr @b)
            call void @exit(i32 %argc)
            unreachable
         }",
    );
    let (mut world, main) = (Simple::default(), module.find_function("main").unwrap());
    let status = Machine::new(&module, LIMITS).run_program(&mut world, main, &[b"name", b"word"]);
    assert_eq!((status.unwrap(), &world.output[..]), (Word::bits(2), &b"abname\nba"[..]));
}

#[test]
fn scanning_and_jumping() {
    let prelude = r#"
        @text = constant [12 x i8] c"0x1f 2.5e3x\00"
        @format = constant [8 x i8] c"%i %lfx\00"
        @open = constant [4 x i8] c"%[a\00"
        @unfinished = constant [10 x i8] c"1 infinit\00"
        @named = constant [15 x i8] c"%2$d%1$d %3$+p\00"
        @landing = global [200 x i8] zeroinitializer
        declare i32 @__isoc99_sscanf(ptr, ptr, ...)
        declare i32 @printf(ptr, ...)
        declare double @strtod(ptr, ptr)
        declare ptr @__strcpy_chk(ptr, ptr, i64)
        declare i32 @_setjmp(ptr) returns_twice
        declare void @longjmp(ptr, i32)
        define void @set() { call i32 @_setjmp(ptr @landing) ret void }"#;
    table(prelude, "
        double | %a = alloca i32; %b = alloca double; call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr @text, ptr @format, ptr %a, ptr %b); %r = load double, ptr %b => 2500.0
        i32 | %r = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr @text, ptr @format) => UB: scanf has too few arguments
        i32 | %a = alloca double; %r = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr @unfinished, ptr @format, ptr %a, ptr %a) => 1
        i32 | %r = call i32 (ptr, ptr, ...) @__isoc99_sscanf(ptr @text, ptr @open) => UB: a scanf format has no `]`
        i32 | %r = call i32 (ptr, ...) @printf(ptr @named, i32 1, i32 2, ptr inttoptr (i64 16 to ptr)) => 21 +0x108
        double | %r = call double @strtod(ptr @text, ptr null) => 31.0
        ptr | %r = call ptr @__strcpy_chk(ptr @landing, ptr @text, i64 12) => @landing
        ptr | %r = call ptr @__strcpy_chk(ptr @landing, ptr @text, i64 11) => the program aborted
        i32 | %r = call i32 @_setjmp(ptr @landing); switch i32 %r, label %b [i32 0, label %a]; a:; call void @longjmp(ptr @landing, i32 7); unreachable; b: => 7
        i32 | call void @set(); call void @longjmp(ptr @landing, i32 1); %r = add i32 0, 0 => UB: longjmp to a function that has returned
    ");
}
