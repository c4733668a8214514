use optwitness_interpreter::{Cause, Machine, Origin};

use crate::support::{LIMITS, Simple, entry, module, table};

#[test]
fn about_values() {
    let prelude = "
        @g = global i32 9, align 4
        define i32 @id(i32 %x) { ret i32 %x }
        define ptr @same(ptr %p) { ret ptr %p }
        define float @real(float %x) { ret float %x }
        define i32 @liar(i32 returned %x) { ret i32 0 }
        define noundef i32 @strict(i32 noundef %x) { ret i32 %x }
        define noundef i32 @zapped() { ret i32 undef }
        !0 = !{i32 0, i32 4, i32 8, i32 9}";
    table(prelude, "
        i32 | %r = call i32 @id(i32 noundef undef) => UB: a noundef value is poison or undef
        i32 | %r = call i32 @zapped() => UB: a noundef value is poison or undef
        i32 | %r = call range(i32 0, 4) i32 @id(i32 4) => poison
        i32 | %r = call range(i32 -2, 4) i32 @id(i32 -1) => -1
        i32 | %r = call i32 @id(i32 range(i32 0, 4) undef) => poison
        i32 | %r = call noundef range(i32 0, 4) i32 @id(i32 4) => UB: a noundef value is poison or undef
        i32 | %r = call i32 @strict(i32 range(i32 0, 4) 4) => UB: a noundef value is poison or undef
        i32 | %r = call range(i32 0, 4) i32 @strict(i32 4) => not supported: a value that is noundef on one side...
        i32 | %r = load i32, ptr @g, !range !0 => poison
        ptr | %r = call ptr @same(ptr nonnull null) => poison
        ptr | %r = call ptr @same(ptr align 8 @g) => poison
        ptr | %r = call ptr @same(ptr nonnull align 4 dereferenceable(4) @g) => @g
        ptr | %r = call ptr @same(ptr dereferenceable(5) @g) => UB: a pointer is not as dereferenceable as promised
        ptr | %r = call ptr @same(ptr dereferenceable_or_null(5) null) => null
        float | %r = call float @real(float nofpclass(nzero) -0.0) => poison
        i32 | %r = call i32 @liar(i32 0) => 0
        i32 | %r = call i32 @liar(i32 1) => UB: the result is not the argument that is marked returned
        i32 | call void @llvm.assume(i1 false); %r = add i32 0, 0 => UB: an assumption is false
        i32 | call void @llvm.assume(i1 true) [\"align\"(ptr @g, i64 8)]; %r = add i32 0, 0 => UB: an assumption is false
        i32 | call void @llvm.assume(i1 true) [\"align\"(ptr @g, i64 4), \"nonnull\"(ptr @g)]; %r = add i32 0, 0 => 0
    ");
}

const ACCESSORS: &str = "
    @g = global i32 9
    @kept = global ptr null
    @c = constant i32 5
    declare i32 @putchar(i32)
    declare void @free(ptr)
    declare ptr @malloc(i64)
    define i32 @get(ptr %p) { %v = load i32, ptr %p ret i32 %v }
    define i32 @put(ptr %p) { store i32 1, ptr %p ret i32 0 }
    define i32 @put_g(ptr %p) { %v = call i32 @put(ptr @g) ret i32 %v }
    define i32 @own() { %p = alloca i32 call i32 @put(ptr %p) %v = load i32, ptr @c ret i32 %v }
    define i32 @keep(ptr %p) { store ptr %p, ptr @kept ret i32 0 }
    define ptr @same(ptr %p) { ret ptr %p }
    define i32 @copy(ptr %to, ptr %from) { %v = load i32, ptr %from store i32 %v, ptr %to ret i32 %v }
    define i32 @sum(ptr %a, ptr %b) { %x = load i32, ptr %a %y = load i32, ptr %b %s = add i32 %x, %y ret i32 %s }
    define i32 @say() { %v = call i32 @putchar(i32 65) ret i32 %v }
    define i32 @drop(ptr %p) { call void @free(ptr %p) ret i32 0 }
    define i32 @bump(ptr byval(i32) %p) { store i32 1, ptr %p ret i32 0 }";

#[test]
fn about_memory() {
    table(ACCESSORS, "
        i32 | %r = call i32 @get(ptr @g) memory(argmem: read) => 9
        i32 | %r = call i32 @get(ptr @g) memory(none) => UB: an access that the function's memory attribute forbids
        i32 | %r = call i32 @get(ptr @g) memory(read, argmem: none) => UB: an access that the function's...
        i32 | %r = call i32 @get(ptr @g) memory(write) => poison
        i32 | %r = call i32 @put(ptr @g) memory(read) => UB: an access that the function's...
        i32 | %r = call i32 @put_g(ptr @g) memory(argmem: readwrite) => UB: an access that the function's...
        i32 | %r = call i32 @put_g(ptr @g) memory(write, argmem: none) => 0
        i32 | %r = call i32 @own() memory(none) => 5
        i32 | %p = alloca i32; %r = tail call i32 @put(ptr %p) => UB: a tail call accesses its caller's stack
        i32 | %p = alloca i32; tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 0); %r = add i32 0, 0 => UB: a tail call accesses its caller's stack
        i32 | %p = alloca i32; store i32 3, ptr %p; tail call i32 @bump(ptr byval(i32) %p); %r = load i32, ptr %p => 3
        i32 | call i32 @own() memory(none); %r = call i32 @put(ptr @g) => 0
        i32 | %r = call i32 @say() memory(read) => UB: a library call that the function's memory attribute forbids
        i32 | %p = call ptr @malloc(i64 1); %r = call i32 @drop(ptr %p) nofree => UB: a nofree function frees older memory
    ");
}

#[test]
fn about_pointer_parameters() {
    table(ACCESSORS, "
        i32 | %r = call i32 @put(ptr readonly @g) => UB: an access that the parameter's attributes forbid
        i32 | %r = call i32 @put_g(ptr readonly @g) => 0
        i32 | %r = call i32 @get(ptr readnone @g) => UB: an access that the parameter's attributes forbid
        i32 | %p = call ptr @same(ptr readonly @g); %r = call i32 @put(ptr %p) => 0
        i32 | %r = call i32 @copy(ptr noalias @g, ptr @g) => UB: memory is accessed both through a noalias parameter and otherwise
        i32 | %r = call i32 @sum(ptr noalias @g, ptr noalias @g) => 18
        i32 | call i32 @keep(ptr captures(none) @g); %p = load ptr, ptr @kept; %r = load i32, ptr %p => UB: an access through a pointer that was promised not to be captured
        i32 | call i32 @keep(ptr captures(address, read_provenance) @g); %p = load ptr, ptr @kept; %r = load i32, ptr %p => 9
        i32 | %p = call ptr @same(ptr captures(ret: address, provenance) @g); %r = load i32, ptr %p => 9
        i32 | %p = call ptr @same(ptr captures(address) @g); %r = load i32, ptr %p => UB: an access through a pointer that was promised...
        i32 | call i32 @bump(ptr byval(i32) @g); %r = load i32, ptr @g => 9
        i32 | %r = call i32 @bump(ptr @g) => not supported: a call whose byval or sret is not its callee's
        i32 | %r = call i32 @get(ptr initializes((0, 4)) @g) => poison
        i32 | call ptr @same(ptr initializes((0, 4)) @g); %r = load i32, ptr @g => undef
        i32 | call i32 @put(ptr dead_on_return @g); %r = load i32, ptr @g => poison
    ");
}

#[test]
fn about_how_a_call_ends() {
    let prelude = "
        @g = global i8 0
        declare void @throw()
        declare void @hang()
        declare void @exit(i32)
        define i8 @spin() { e: br label %l l: %x = load i8, ptr @g %y = add i8 %x, 1 store i8 %y, ptr @g br label %l }
        define i8 @eager() mustprogress { e: br label %l l: br label %l }
        define i8 @patient() mustprogress { %r = call i8 @spin() ret i8 %r }
        define i8 @marked() { e: br label %l l: br label %l, !llvm.loop !0 }
        define i8 @outer() { e: br label %o o: br label %l l: br i1 false, label %l, label %o2, !llvm.loop !0 o2: br label %o }
        define i8 @count() { e: br label %l l: %i = phi i64 [0, %e], [%n, %l] %n = add i64 %i, 1 br label %l }
        define i8 @busy() mustprogress { e: br label %l l: store volatile i8 0, ptr @g br label %l }
        define i8 @again(i1 %c) norecurse { e: br i1 %c, label %a, label %b a: call i8 @again(i1 false) br label %b b: ret i8 0 }
        define i8 @deep(i32 %n) { %m = add i32 %n, 1 %r = call i8 @deep(i32 %m) ret i8 %r }
        define i8 @same() { %r = call i8 @same() ret i8 %r }
        define i8 @throws() { call void @throw() ret i8 0 }
        !0 = distinct !{!0, !1}
        !1 = !{!\"llvm.loop.mustprogress\"}";
    table(prelude, "
        i8 | %r = call i8 @spin() => the program never ends
        i8 | %r = call i8 @spin() willreturn => UB: a willreturn function never returns
        i8 | %r = call i8 @eager() => UB: a mustprogress function loops for ever
        i8 | %r = call i8 @patient() => the program never ends
        i8 | %r = call i8 @marked() => UB: a mustprogress loop never ends
        i8 | %r = call i8 @outer() => the program never ends
        i8 | %r = call i8 @count() => out of fuel
        i8 | %r = call i8 @busy() => out of fuel
        i8 | %r = call i8 @deep(i32 0) => the call depth limit was reached
        i8 | %r = call i8 @same() => the program never ends
        i8 | call void @hang() willreturn; %r = add i8 0, 0 => UB: a willreturn function never returns
        i8 | call void @exit(i32 0) willreturn; %r = add i8 0, 0 => UB: a willreturn function never returns
        i8 | %r = call i8 @again(i1 false) noreturn => UB: a noreturn function returns
        i8 | call i8 @again(i1 false); %r = call i8 @again(i1 false) => 0
        i8 | %r = call i8 @again(i1 true) => UB: a norecurse function is called while it runs
        i8 | %r = call i8 @throws() => an exception was not caught
        i8 | %r = call i8 @throws() nounwind => UB: an exception leaves a nounwind function
    ");
}

#[test]
fn undefined_behaviour_names_the_promise_and_its_place() {
    let prelude =
        "define i32 @peek(ptr %p) memory(argmem: read) { %v = load i32, ptr @g ret i32 %v }
        define noundef range(i32 0, 2) i32 @small() { ret i32 2 }
        declare void @throw()
        !0 = !{}";
    for (body, expected) in [
        ("call i32 @peek(ptr @c)", "`memory(argmem: read)` on @peek"),
        (
            "call i32 @copy(ptr @g, ptr noalias @g)",
            "`noalias` on parameter 2 of the call of @copy in @f",
        ),
        ("call i32 @put(ptr readonly @g)", "`readonly` on parameter 1 of the call of @put in @f"),
        ("call i32 @small()", "`noundef range(i32 0, 2)` on the result of @small"),
        ("call i32 @say() memory(read)", "`memory(read)` on the call of @say in @f"),
        ("call void @throw() nounwind", "`nounwind` on the call of @throw in @f"),
        ("%p = alloca i8 load i8, ptr %p, !noundef !0", "`!noundef` on the load in @f"),
    ] {
        let module =
            module(&format!("{ACCESSORS}\n{prelude}\ndefine void @f() {{ {body} ret void }}"));
        let stop = Machine::new(&module, LIMITS).call(&mut Simple::default(), entry(&module), &[]);
        let Cause::Undefined(undefined) = stop.unwrap_err().cause else { panic!("{body}") };
        assert_eq!(undefined.promise.unwrap().describe(&module).unwrap(), expected);
    }
}

#[test]
fn only_ptrtoint_exposes_an_object_and_only_while_it_lives() {
    let module = module(
        "@a = global i8 0 @b = global i8 0
        define void @f() { %s = alloca i8 ptrtoint ptr %s to i64 ptrtoint ptr @a to i64 ptrtoaddr ptr @b to i64 ret void }",
    );
    let mut machine = Machine::new(&module, LIMITS);
    for _ in 0..2 {
        machine.call(&mut Simple::default(), entry(&module), &[]).unwrap();
        let [exposed] = machine.exposed_objects()[..] else { panic!() };
        assert!(
            matches!(machine.object(exposed.object).origin, Origin::Variable(id) if module.name_of(id) == "a")
        );
        machine.reset();
        assert!(machine.exposed_objects().is_empty());
    }
}
