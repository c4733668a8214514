use super::*;

const OLD: &str = r#"
target triple = "x86_64-unknown-linux-gnu"
%node = type { %node*, i32 (i8*)* }
@text = constant [2 x i8] c"a\00"

define i64 @f(%node* byval %n, i8* nocapture readonly %p, <2 x i32>* %v) argmemonly readonly {
  %slot = alloca i64
  %bytes = bitcast i64* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  call void @llvm.lifetime.end.p0i8(i64 8, i8* %p)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* getelementptr ([2 x i8], [2 x i8]* @text, i32 0, i32 0), i64 2, i32 4, i1 false)
  %lanes = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %v, i32 8, <2 x i1> zeroinitializer, <2 x i32> undef)
  call void bitcast (i64 (%node*, i8*, <2 x i32>*)* @f to void ()*)()
  %x = load i64, i64* %slot
  %y = call i64 @llvm.umax(i64 %x, i64 1)
  ret i64 %y
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
"#;

#[test]
fn old_spellings_become_todays() {
    let printed = ir::print(&module(OLD));
    assert_contains(
        &printed,
        &[
            "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-",
            "%node = type { ptr, ptr }",
            "(ptr byval(%node) %n, ptr readonly captures(none) %p, ptr %v) #0",
            "attributes #0 = { memory(argmem: read) }",
            "call void @llvm.lifetime.start.p0(ptr %slot)",
            "call void @llvm.memcpy.p0.p0.i64(ptr align 4 %bytes, ptr align 4 @text, i64 2, i1 false)",
            "@llvm.masked.load.v2i32.p0(ptr align 8 %v, <2 x i1> zeroinitializer, <2 x i32> undef)",
            "call void @f()",
            "load i64, ptr %slot, align 8",
            "declare i64 @llvm.umax.i64(i64, i64)",
        ],
    );
    assert!(!printed.contains("lifetime.end.p0"), "a marker on what is no alloca goes");
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_upgrades_alike() {
    // LLVM 22 no longer reads `byval` without its type.
    let old = OLD.replace("byval", "byval(%node)");
    assert_eq!(opt(22, &ir::print(&module(&old))).unwrap(), opt(22, &old).unwrap());
}

#[test]
fn debug_calls_become_records() {
    let text = "define void @f(i32 %x) {\n  call void @llvm.dbg.value(metadata i32 %x, metadata !0, metadata !DIExpression()), !dbg !0\n  ret void\n}
        declare void @llvm.dbg.value(metadata, metadata, metadata)\n!0 = !{}";
    let module = module(text);
    assert_eq!((module.instruction_count(), module.globals().count()), (1, 1));
    assert_contains(
        &ir::print(&module),
        &["#dbg_value(i32 %x, !0, !DIExpression(), !0)\n  ret void"],
    );
}

#[test]
fn old_constant_expressions_are_kept() {
    let init = "select (i1 icmp eq (ptr @g, ptr null), i32 zext (i8 ptrtoint (ptr @g to i8) to i32), i32 1)";
    assert_contains(&ir::print(&module(&format!("@g = global i32 {init}"))), &[init]);
}

#[test]
fn an_empty_layout_gives_way_to_that_of_the_target() {
    let module = module("target datalayout = \"\"\ntarget triple = \"powerpc64-unknown-linux\"");
    assert!(module.layout.is_big_endian());
}

#[test]
fn wrong_attributes_on_an_intrinsic_are_dropped() {
    let printed = ir::print(&module("declare i8 @llvm.ctlz.i8(i8 byval(i32), i1 nonnull) builtin"));
    assert_contains(&printed, &["declare i8 @llvm.ctlz.i8(i8, i1 immarg) #0", "memory(none)"]);
}

#[test]
fn an_old_call_is_upgraded_whatever_the_type_of_the_argument_that_goes() {
    let text = "declare void @llvm.lifetime.end.p0i8(i64, ptr)
        define void @f() {\n%a = alloca i8\ncall void @llvm.lifetime.end.p0i8(i128 1, ptr %a)\nret void\n}";
    assert_contains(&ir::print(&module(text)), &["call void @llvm.lifetime.end.p0(ptr %a)"]);
}
