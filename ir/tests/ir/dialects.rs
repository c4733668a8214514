use ir::Dialect;

use super::*;

fn written(text: &str, release: u8) -> String {
    ir::print_for(&module(text), Dialect::new(release).unwrap()).unwrap()
}

fn dialects() -> impl Iterator<Item = Dialect> {
    (11..=22).filter_map(Dialect::new)
}

const CALLBACKS: &str = "
@counter = internal global i32 0
@table = global [1 x ptr] [ptr @step]
define internal i32 @step(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define internal i32 @apply(ptr %f, ptr %p) {
  %r = call i32 %f(ptr %p)
  ret i32 %r
}
define i64 @main() {
  %r = call i32 @apply(ptr @step, ptr @counter)
  %wide = load i64, ptr @counter
  ret i64 %wide
}";

#[test]
fn typed_pointers_keep_calls_direct_and_globals_plain() {
    assert_contains(
        &written(CALLBACKS, 13),
        &[
            "@table = global [1 x i8*] [i8* bitcast (i32 (i32*)* @step to i8*)]",
            "define internal i32 @apply(i32 (i32*)* %f, i32* %p) {\n  %r = call i32 %f(i32* %p)",
            "call i32 @apply(i32 (i32*)* @step, i32* @counter)",
            "load i64, i64* bitcast (i32* @counter to i64*)",
        ],
    );
}

#[test]
fn an_alias_of_what_no_pointer_can_point_to_is_of_bytes() {
    let text = written("@g = global i8 0\n@a = alias label, ptr @g", 14);
    assert_contains(&text, &["@a = alias i8, i8* @g"]);
}

const CONFLICTS: &str = "
define ptr @f(ptr %self, ptr %make) personality ptr @f {
  store ptr %self, ptr %self
  %slot = alloca i16
  %made = invoke ptr @make() to label %join unwind label %pad
pad:
  landingpad i8 cleanup
  br label %join
join:
  %p = phi ptr [ %slot, %pad ], [ %made, %0 ]
  ret ptr %p
}
declare ptr @make()";

#[test]
fn conflicting_pointees_cost_casts() {
    let text = written(CONFLICTS, 14);
    assert_contains(
        &text,
        &[
            "to label %3 unwind label %pad",
            "\n3:\n  %4 = bitcast i8* %made to i16*\n  br label %join",
        ],
    );
    module(&text);
}

const PROMISES: &str = "
define range(i8 0, 9) i8 @f(ptr captures(none) %p, i32 %x) memory(argmem: read) {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.va_end.p0(ptr %p)
  %a = or disjoint i32 %x, poison
  %b = trunc nuw i32 %a to i8
  ret i8 %b
}";

#[test]
fn what_a_release_lacks_is_dropped_or_respelled() {
    assert_contains(
        &written(PROMISES, 11),
        &[
            "define i8 @f(i8* nocapture %p, i32 %x)",
            "argmemonly",
            "@llvm.lifetime.start.p0i8(i64 -1, i8* %slot)",
            "@llvm.va_end(i8* %p)",
            "or i32 %x, undef",
        ],
    );
    assert_contains(
        &written(PROMISES, 18),
        &["define i8 @f(ptr nocapture", "memory(argmem: read)", "or disjoint", "trunc i32"],
    );
    assert_contains(
        &written(PROMISES, 21),
        &["range(i8 0, 9)", "captures(none)", "trunc nuw", "start.p0(i64 -1, ptr", "va_end.p0"],
    );
}

#[test]
fn errno_counts_as_other_memory_before_release_21() {
    let text = "declare double @f(double) memory(errnomem: write)";
    assert_contains(&written(text, 19), &["memory(write, argmem: none, inaccessiblemem: none)"]);
    assert_contains(&written(text, 15), &["{ writeonly }"]);
}

#[test]
fn constant_expressions_that_are_gone_become_instructions_or_an_error() {
    let expression = "zext (i8 ptrtoint (ptr @g to i8) to i32)";
    let code = format!("@g = global i8 0\ndefine i32 @f() {{\n  ret i32 {expression}\n}}");
    assert_contains(&written(&code, 17), &[expression]);
    assert_contains(
        &written(&code, 22),
        &["%1 = zext i8 ptrtoint (ptr @g to i8) to i32\n  ret i32 %1"],
    );
    let error = ir::print_for(&module(&format!("@g = global i32 {expression}")), Dialect::LATEST)
        .unwrap_err();
    assert_eq!(error.message(), "LLVM 22 has no `zext` in constants");
}

#[test]
fn each_dialect_is_read_back_and_needs_no_later_release() {
    for (dialect, text) in
        dialects().flat_map(|dialect| [EVERYTHING, PROMISES].map(|text| (dialect, text)))
    {
        let printed = written(text, dialect.release());
        assert!(module(&printed).instruction_count() >= module(text).instruction_count());
        assert!(Dialect::oldest_for(printed.as_bytes()) <= dialect, "{dialect:?}\n{printed}");
    }
}

#[test]
fn the_oldest_dialect_follows_the_newest_spelling() {
    let cases = [
        ("%x = add nuw i32 0, undef", 11),
        ("store i8 poison, i8* %p, align 1", 12),
        ("%x = atomicrmw add i8* %p, i8 1 seq_cst, align 1", 13),
        ("call void @llvm.lifetime.start.p0(i64 1, ptr %p)", 15),
        ("%x = getelementptr inbounds nuw i8, ptr %p, i64 1", 19),
        ("declare void @f() memory(errnomem: write)", 21),
        ("call void @llvm.lifetime.start.p0(ptr %p)", 22),
    ];
    for (text, release) in cases {
        assert_eq!(Dialect::oldest_for(text.as_bytes()).release(), release, "{text}");
    }
}

#[test]
#[ignore = "needs LLVM 11, 13, 14, 15, 16, 19 and 22"]
fn every_release_reads_its_dialect() {
    for release in [11, 13, 14, 15, 16, 19, 22] {
        for text in [EVERYTHING, CALLBACKS, CONFLICTS, PROMISES] {
            assert_eq!(opt(release, &written(text, release)).err(), None, "LLVM {release}");
        }
    }
}
