use optwitness_interpreter::{Cause, Content, Machine, Pointer, Word};

use crate::support::{LIMITS, Simple, entry, module, table};

const GLOBALS: &str = "
    @g = global [2 x i32] [i32 1, i32 2], align 4
    @h = global ptr @g
    @c = constant i32 5
    @u1 = unnamed_addr constant i32 5
    @u2 = unnamed_addr constant i32 5
    @huge = global [1099511627776 x i64] zeroinitializer
    declare ptr @malloc(i64)
    declare void @free(ptr)
    define ptr @local() { %p = alloca i32 ret ptr %p }";

#[test]
fn accesses() {
    table(GLOBALS, "
        i32 | %p = load ptr, ptr @h; %q = getelementptr inbounds i32, ptr %p, i64 1; %r = load i32, ptr %q => 2
        i32 | %p = getelementptr i8, ptr @g, i64 8; %r = load i32, ptr %p => UB: an access out of bounds
        i32 | %p = getelementptr i8, ptr @g, i64 1; %r = load i32, ptr %p => UB: a misaligned access
        i64 | %r = load i64, ptr @g, align 8 => UB: a misaligned access
        {} | %r = load {}, ptr null => {}
        i32 | %r = load i32, ptr null => UB: an access through a null pointer
        i32 | store i32 5, ptr @c; %r = load i32, ptr @c => UB: a write to a constant
        i32 | %x = load i32, ptr @g; %r = add i32 %x, 1; store i32 %r, ptr @g => 2
        i32 | %p = call ptr @local(); %r = load i32, ptr %p => UB: an access to an object after its lifetime
        i32 | %p = call ptr @malloc(i64 4); call void @free(ptr %p); %r = load i32, ptr %p => UB: an access to an object after its lifetime
        i32 | %p = call ptr @malloc(i64 4); call void @free(ptr %p); call void @free(ptr %p); %r = add i32 0, 0 => UB: a free of what is no live allocation
        i32 | call void @free(ptr @g); %r = add i32 0, 0 => UB: a free of what is no live allocation
        i8 | %r = load i8, ptr @huge => the memory limit was reached
        i8 | %p = alloca [1099511627776 x i8]; %r = load i8, ptr %p => the memory limit was reached
    ");
}

#[test]
fn a_dangling_pointer_stays_dangling_when_its_slot_is_used_again() {
    table(GLOBALS, "
        i32 | e:; %p = call ptr @local(); br label %l; l:; %i = phi i32 [0, %e], [%n, %l]; %a = alloca i32; call ptr @local(); %n = add i32 %i, 1; %c = icmp ult i32 %n, 1500; br i1 %c, label %l, label %x; x:; %r = load i32, ptr %p => UB: an access to an object after its lifetime
    ");
}

#[test]
fn what_bytes_remember() {
    table("@g = global i32 1", "
        i32 | %p = alloca i32; %r = load i32, ptr %p => undef
        i16 | %p = alloca i16; store i8 1, ptr %p; %r = load i16, ptr %p => 0x1 with undef bits 0xff00
        i16 | %p = alloca i16; store i16 1, ptr %p; store i8 poison, ptr %p; %r = load i16, ptr %p => poison
        i32 | %p = alloca i32; %x = select i1 undef, i32 300, i32 7; store i32 %x, ptr %p; %r = load i32, ptr %p => any of 7, 300
        double | %p = alloca double; %n = fdiv double 0.0, 0.0; store double %n, ptr %p; %r = load double, ptr %p => NaN
        i8 | %p = alloca {i8, i16}; store {i8, i16} zeroinitializer, ptr %p; %q = getelementptr i8, ptr %p, i64 1; %r = load i8, ptr %q => undef
        i12 | %p = alloca i12; store i12 -3, ptr %p; %r = load i12, ptr %p => -3
        <3 x i1> | %p = alloca i8; store <3 x i1> <i1 1, i1 0, i1 1>, ptr %p; %r = load <3 x i1>, ptr %p => <true, false, true>
        i32 | %p = alloca ptr; %q = alloca ptr; store ptr @g, ptr %p; %i = load i64, ptr %p; store i64 %i, ptr %q; %s = load ptr, ptr %q; %r = load i32, ptr %s => 1
        i32 | %p = alloca i32; %r = load i32, ptr %p; call void @llvm.lifetime.start.p0(ptr %p) => poison
        i32 | %p = alloca i32; call void @llvm.lifetime.start.p0(ptr %p); call void @llvm.lifetime.end.p0(ptr %p); store i32 0, ptr %p; %r = add i32 0, 0 => UB: a write to a stack object outside its lifetime
        i32 | %p = alloca i64; %q = getelementptr i8, ptr %p, i64 1; call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false); %r = add i32 0, 0 => UB: memcpy between overlapping bytes
        {i32, i1} | %r = cmpxchg ptr @g, i32 1, i32 2 seq_cst seq_cst => {1, true}
        i32 | atomicrmw nand ptr @g, i32 3 seq_cst; %r = load i32, ptr @g => -2
    ");
}

#[test]
fn other_layouts() {
    table("target datalayout = \"E-p:32:32\"\n@g = global i32 258\n@p = global ptr @g", "
        i8 | %q = load ptr, ptr @p; %b = getelementptr inbounds i8, ptr %q, i32 3; %r = load i8, ptr %b => 2
        i16 | %s = alloca i128; store i128 1, ptr %s; %b = getelementptr i8, ptr %s, i64 14; %r = load i16, ptr %b => 1
        i12 | store i12 5, ptr @g; %r = load i12, ptr @g => 5?
        ptr | %r = getelementptr i8, ptr @g, i64 4294967297 => @g+1
        ptr | %r = getelementptr inbounds i8, ptr @g, i64 4294967297 => poison
    ");
}

#[test]
fn only_what_depends_on_the_layout_is_open() {
    table(GLOBALS, "
        ptr | %r = getelementptr inbounds i8, ptr @g, i64 8 => @g+8
        ptr | %r = getelementptr inbounds i8, ptr @g, i64 9 => poison
        ptr | %r = getelementptr inbounds [2 x i32], ptr @g, i64 2, i64 -4 => poison
        ptr | %r = getelementptr inbounds i8, ptr null, i64 1 => poison
        ptr | %p = getelementptr i8, ptr @g, i64 4; %r = getelementptr nuw i8, ptr %p, i64 -1 => poison
        i1 | %r = icmp eq ptr @g, @h => false
        i1 | %r = icmp eq ptr @g, null => false
        i1 | %r = icmp ult ptr @g, @h => true?
        i1 | %e = getelementptr i8, ptr @g, i64 8; %r = icmp eq ptr %e, @h => false?
        i1 | %r = icmp eq ptr @u1, @u2 => false?
        i64 | %e = getelementptr i8, ptr @g, i64 8; %a = ptrtoint ptr %e to i64; %b = ptrtoint ptr @g to i64; %r = sub i64 %a, %b => 8
        i64 | %a = ptrtoint ptr @g to i64; %r = and i64 %a, 3 => 0
        i64 | %a = ptrtoint ptr @g to i64; %r = and i64 %a, 7 => 4?
        i32 | %a = ptrtoint ptr @g to i64; %b = add i64 %a, 4; %p = inttoptr i64 %b to ptr; %r = load i32, ptr %p => 2
        i32 | %a = ptrtoint ptr @g to i64; %b = xor i64 %a, -1; %c = xor i64 %b, -1; %p = inttoptr i64 %c to ptr; %r = load i32, ptr %p => 1 (steered)
        i32 | %a = ptrtoint ptr @g to i64; %p = getelementptr i8, ptr null, i64 %a; store ptr %p, ptr @h; %q = load ptr, ptr @h; %r = load i32, ptr %q => UB: an access through a pointer that is based on no object
        # A pointer with the address of @c and the provenance of @g.
        i1 | %a = ptrtoint ptr @g to i64; %b = ptrtoint ptr @c to i64; %d = sub i64 %b, %a; %p = getelementptr i8, ptr @g, i64 %d; %r = icmp eq ptr %p, @c => true
        i32 | %a = ptrtoint ptr @g to i64; %b = ptrtoint ptr @c to i64; %d = sub i64 %b, %a; %p = getelementptr i8, ptr @g, i64 %d; %r = load i32, ptr %p => UB: an access out of bounds
    ");
}

#[test]
fn a_bad_access_names_the_calls_and_the_allocation() {
    let module = module(
        "define void @poke(ptr %p) { store i16 0, ptr %p, align 1 ret void }
         define void @f() { %slot = alloca i8 call void @poke(ptr %slot) ret void }",
    );
    let stop = Machine::new(&module, LIMITS)
        .call(&mut Simple::default(), entry(&module), &[])
        .unwrap_err();
    let text =
        |place: optwitness_interpreter::Place| ir::print_inst(&module, place.function, place.inst);
    let stack: Vec<String> = stop.stack.iter().copied().map(text).collect();
    assert_eq!(stack, ["store i16 0, ptr %p, align 1", "call void @poke(ptr %slot)"]);
    let Cause::Undefined(undefined) = stop.cause else { panic!("{stop:?}") };
    let access = undefined.access.unwrap();
    assert_eq!((access.size, access.object.size), (2, 1));
    assert_eq!(text(access.object.allocated_at.unwrap()), "%slot = alloca i8, align 1");
}

#[test]
fn images_pair_up_by_stored_words() {
    let module = module("define void @f() { ret void }");
    let mut machine = Machine::new(&module, LIMITS);
    let [left, right] = [0, 1].map(|key| machine.create_buffer(key, 16, 8).unwrap());
    machine.set_word(left, 8, &Word::pointer(left.at(3))).unwrap();
    machine.set_word(left.at(12), 4, &Word::UNDEF).unwrap();
    machine.set_bytes(right.at(9), &[7]).unwrap();
    machine.set_word(right.at(12), 4, &Word::POISON).unwrap();
    let [a, b] = [left, right].map(|buffer| machine.image(buffer.object).unwrap());
    let pairs: Vec<_> = a
        .zip(&b)
        .map(|pair| (pair.offset, pair.size, pair.left.content, pair.right.content))
        .collect();
    let expected = [
        (0, 8, Content::Pointer(Pointer::to(left.object).at(3)), Content::Bits(0)),
        (9, 1, Content::Bits(0), Content::Bits(7)),
        (12, 4, Content::Undef, Content::Poison),
    ];
    assert_eq!(pairs, expected);
}

#[test]
fn pointers_of_an_unusual_size_are_unsupported_but_objects_can_be_inspected() {
    let module = crate::support::module(
        r#"target datalayout = "p:128:32" @g = global i8 0
        define i8 @f() { %r = load i8, ptr @g ret i8 %r }"#,
    );
    let mut machine = crate::support::general(&module);
    assert_eq!(machine.address_of(module.find_global("g").unwrap()).unwrap().offset, 0);
    assert_eq!(
        crate::support::describe(&mut machine, &[]),
        "not supported: pointers of an unusual size"
    );
}

#[test]
fn halves_of_two_neighbours_are_not_one_word() {
    let nans = "%n = fdiv double 0.0, 0.0; store double %n, ptr @g; store double %n, ptr getelementptr (i8, ptr @g, i64 8)";
    table(
        "@g = global [2 x double] zeroinitializer",
        &format!(
            "i1 | {nans}; %x = load double, ptr @g; %r = fcmp uno double %x, %x => true
            i1 | {nans}; %x = load double, ptr getelementptr (i8, ptr @g, i64 4), align 4; %r = fcmp uno double %x, %x => false?"
        ),
    );
}
