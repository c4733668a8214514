//! Which calls are the C library's, and which the world's.

use serde_json::json;

use crate::{check, edit, edited, replay, summary};

#[test]
fn the_world_of_the_first_version_plays_what_the_library_has_gained() {
    let source = "declare i32 @isprint(i32) declare i32 @getchar()
        define i32 @f() { %r = call i32 @isprint(i32 65) %z = icmp eq i32 %r, 0 %s = zext i1 %z to i32 ret i32 %s }
        define i32 @main() { %c = call i32 @getchar() ret i32 %c }";
    // The world answers zero.
    let played = edit(&edit(source, "ret i32 %s", "ret i32 1"), "ret i32 %c", "ret i32 0");
    for call in [json!({"entry": "f"}), json!({"entry": "main", "program": true})] {
        let verdicts = [1, 2].map(|version| {
            summary(&replay(source, &played, json!({"world_version": version, "calls": [call]})))
        });
        assert_eq!(verdicts, ["agree", "value"], "{call}");
    }
}

#[test]
fn outside_a_program_a_stream_is_the_worlds() {
    let source =
        "declare i32 @getc(ptr) define i32 @f(ptr %s) { %c = call i32 @getc(ptr %s) ret i32 %c }";
    let report = replay(
        source,
        &edit(source, "ret i32 %c", "ret i32 0"),
        json!({"world_version": 2, "calls": [{"entry": "f"}]}),
    );
    assert_eq!(summary(&report), "agree");
}

#[test]
fn a_program_may_lose_a_stream_that_it_does_not_use() {
    let source =
        "@stderr = external global ptr define i32 @main() { load ptr, ptr @stderr ret i32 0 }";
    assert_eq!(summary(&check(source, "define i32 @main() { ret i32 0 }")), "agree");
}

#[test]
fn an_allocator_that_is_declared_to_keep_errno_may() {
    let source = "declare ptr @malloc(i64) memory(inaccessiblemem: readwrite)
        declare ptr @__errno_location() memory(none)
        define ptr @f() {
          %errno = call ptr @__errno_location()
          %p = call ptr @malloc(i64 8)
          store i32 5, ptr %errno ; after
          ret ptr %p
        }";
    let late = edit(source, "store i32 5, ptr %errno ; after", "");
    let early = edit(&late, "%p =", "store i32 5, ptr %errno %p =");
    assert_eq!(summary(&check(source, &early)), "agree");
    let plain = |text: &str| edit(text, "memory(inaccessiblemem: readwrite)", "");
    assert_eq!(summary(&check(&plain(source), &plain(&early))), "errno");
}

#[test]
fn inferring_the_attributes_of_a_nobuiltin_callee_is_no_fault() {
    let source = "declare i64 @strlen(ptr)
        define i64 @f(ptr %s) { %r = call i64 @strlen(ptr %s) nobuiltin ret i64 %r }";
    assert_eq!(edited(source, "@strlen(ptr)", "@strlen(ptr) memory(argmem: read)"), "agree");
}
