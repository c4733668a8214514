; Allocations that fail, calls that are `nobuiltin`, and `setjmp`.

@text = private constant [3 x i8] c"ab\00"
@landing = internal global [200 x i8] zeroinitializer

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @__errno_location() memory(none) nounwind willreturn
declare i64 @strlen(ptr)
declare ptr @_Znwm(i64) nobuiltin allocsize(0)
declare void @_ZdlPv(ptr) nobuiltin
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare void @unknown()
declare ptr @__memset_chk(ptr, i32, i64, i64)
declare ptr @memset(ptr, i32, i64)

define ptr @src.new-ub.null_check_dropped() {
  %p = call ptr @malloc(i64 8)
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %fill
fill:
  store i8 1, ptr %p
  br label %done
done:
  ret ptr %p
}
define ptr @tgt.new-ub.null_check_dropped() {
  %p = call ptr @malloc(i64 8)
  store i8 1, ptr %p
  ret ptr %p
}

define i32 @src.value.errno_forwarded(ptr %out) {
  %errno = call ptr @__errno_location()
  store i32 0, ptr %errno
  %p = call ptr @malloc(i64 4611686018427387904)
  store ptr %p, ptr %out
  %r = load i32, ptr %errno
  ret i32 %r
}
define i32 @tgt.value.errno_forwarded(ptr %out) {
  %errno = call ptr @__errno_location()
  store i32 0, ptr %errno
  %p = call ptr @malloc(i64 4611686018427387904)
  store ptr %p, ptr %out
  ret i32 0
}

define i1 @src.agree.huge_allocation_removed() {
  %p = call ptr @malloc(i64 -1)
  %null = icmp eq ptr %p, null
  call void @free(ptr %p)
  ret i1 %null
}
define i1 @tgt.agree.huge_allocation_removed() {
  ret i1 false
}

; Where both fail, the source returns 1 and the target 2.
define i32 @src.agree.first_of_two_removed(ptr %out) {
  %a = call ptr @malloc(i64 8)
  %no.a = icmp eq ptr %a, null
  br i1 %no.a, label %failed, label %next
next:
  %b = call ptr @malloc(i64 8)
  store ptr %b, ptr %out
  call void @free(ptr %a)
  %no.b = icmp eq ptr %b, null
  %r = select i1 %no.b, i32 2, i32 0
  ret i32 %r
failed:
  ret i32 1
}
define i32 @tgt.agree.first_of_two_removed(ptr %out) {
  %b = call ptr @malloc(i64 8)
  store ptr %b, ptr %out
  %no.b = icmp eq ptr %b, null
  %r = select i1 %no.b, i32 2, i32 0
  ret i32 %r
}

define i64 @src.events.nobuiltin_folded() {
  %r = call i64 @strlen(ptr @text) nobuiltin
  ret i64 %r
}
define i64 @tgt.events.nobuiltin_folded() {
  ret i64 2
}

define i64 @src.value.result_assumed() "no-builtin-strlen" {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}
define i64 @tgt.value.result_assumed() "no-builtin-strlen" {
  call i64 @strlen(ptr @text)
  ret i64 2
}

define i64 @src.events.no_builtins() "no-builtins" {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}
define i64 @tgt.events.no_builtins() "no-builtins" {
  ret i64 2
}

define i64 @src.agree.another_name_disabled() "no-builtin-memcpy" {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}
define i64 @tgt.agree.another_name_disabled() "no-builtin-memcpy" {
  ret i64 2
}

define i64 @src.agree.only_the_builtin_folded() {
  %a = call i64 @strlen(ptr @text)
  %b = call i64 @strlen(ptr @text) nobuiltin
  %r = add i64 %a, %b
  ret i64 %r
}
define i64 @tgt.agree.only_the_builtin_folded() {
  %b = call i64 @strlen(ptr @text) nobuiltin
  %r = add i64 2, %b
  ret i64 %r
}

define void @src.events.operator_new_removed() {
  %p = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %p)
  ret void
}
define void @tgt.events.operator_new_removed() {
  ret void
}

define void @src.agree.new_expression_removed() {
  %p = call ptr @_Znwm(i64 4) builtin
  call void @_ZdlPv(ptr %p) builtin
  ret void
}
define void @tgt.agree.new_expression_removed() {
  ret void
}

define i32 @src.value.volatile_local_kept(i32 noundef %x) {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 %x, ptr %slot
  call void @longjmp(ptr @landing, i32 0)
  unreachable
again:
  %r = load volatile i32, ptr %slot
  ret i32 %r
}
define i32 @tgt.value.volatile_local_kept(i32 noundef %x) {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 %x, ptr %slot
  call void @longjmp(ptr @landing, i32 0)
  unreachable
again:
  load volatile i32, ptr %slot
  ret i32 0
}

; C leaves the local indeterminate, so what mem2reg does is no fault.
define i32 @src.open-choice.changed_local_promoted() {
  %slot = alloca i32
  store i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store i32 1, ptr %slot
  call void @longjmp(ptr @landing, i32 1)
  unreachable
again:
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt.open-choice.changed_local_promoted() {
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  call void @longjmp(ptr @landing, i32 1)
  unreachable
again:
  ret i32 0
}

define i32 @src.agree.unchanged_local_promoted(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  call void @longjmp(ptr @landing, i32 1)
  unreachable
again:
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt.agree.unchanged_local_promoted(i32 %x) {
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  call void @longjmp(ptr @landing, i32 1)
  unreachable
again:
  ret i32 %x
}

define i32 @src.value.only_an_unknown_function_jumps() {
  %back = call i32 @_setjmp(ptr @landing) returns_twice
  call void @unknown()
  ret i32 %back
}
define i32 @tgt.value.only_an_unknown_function_jumps() {
  call i32 @_setjmp(ptr @landing) returns_twice
  call void @unknown()
  ret i32 0
}

define void @src.events.size_check_dropped(ptr %p) {
  call ptr @__memset_chk(ptr %p, i32 0, i64 8, i64 4)
  ret void
}
define void @tgt.events.size_check_dropped(ptr %p) {
  call ptr @memset(ptr %p, i32 0, i64 8)
  ret void
}

define void @src.agree.size_check_passes(ptr %p) {
  call ptr @__memset_chk(ptr %p, i32 0, i64 8, i64 8)
  ret void
}
define void @tgt.agree.size_check_passes(ptr %p) {
  call ptr @memset(ptr %p, i32 0, i64 8)
  ret void
}

@_ZTISt9exception = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @calloc(i64, i64)

define ptr @src.value.handler_of_new_changed() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 8) builtin to label %made unwind label %failed
made:
  ret ptr %p
failed:
  landingpad { ptr, i32 } catch ptr @_ZTISt9exception
  ret ptr null
}
define ptr @tgt.value.handler_of_new_changed() personality ptr @__gxx_personality_v0 {
  %p = invoke ptr @_Znwm(i64 8) builtin to label %made unwind label %failed
made:
  ret ptr %p
failed:
  landingpad { ptr, i32 } catch ptr @_ZTISt9exception
  ret ptr @text
}

define ptr @src.new-ub.new_cannot_throw() {
  %p = call ptr @_Znwm(i64 8) builtin
  ret ptr %p
}
define ptr @tgt.new-ub.new_cannot_throw() {
  %p = call ptr @_Znwm(i64 8) builtin nounwind
  ret ptr %p
}

define void @src.agree.unused_new_removed() {
  %p = call ptr @_Znwm(i64 8) builtin
  call void @_ZdlPv(ptr %p) builtin
  ret void
}
define void @tgt.agree.unused_new_removed() {
  ret void
}

define i1 @src.open-choice.overflowing_calloc_succeeds() {
  %p = call ptr @calloc(i64 4294967296, i64 4294967296)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt.open-choice.overflowing_calloc_succeeds() {
  ret i1 false
}

define void @src.agree.overflowing_calloc_removed() {
  %p = call ptr @calloc(i64 4294967296, i64 4294967296)
  ret void
}
define void @tgt.agree.overflowing_calloc_removed() {
  ret void
}

@shared_landing = global [200 x i8] zeroinitializer

define i32 @src.value.unknown_function_jumps() {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @shared_landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 1, ptr %slot
  call void @unknown()
  ret i32 2
again:
  %r = load volatile i32, ptr %slot
  %s = add i32 %r, 0
  ret i32 %s
}
define i32 @tgt.value.unknown_function_jumps() {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @shared_landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 1, ptr %slot
  call void @unknown()
  ret i32 2
again:
  %r = load volatile i32, ptr %slot
  %s = add i32 %r, 0
  ret i32 0
}

define i32 @src.agree.unknown_function_jumps() {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @shared_landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 1, ptr %slot
  call void @unknown()
  ret i32 2
again:
  %r = load volatile i32, ptr %slot
  %s = add i32 %r, 0
  ret i32 %s
}
define i32 @tgt.agree.unknown_function_jumps() {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %back = call i32 @_setjmp(ptr @shared_landing) returns_twice
  %first = icmp eq i32 %back, 0
  br i1 %first, label %jump, label %again
jump:
  store volatile i32 1, ptr %slot
  call void @unknown()
  ret i32 2
again:
  %r = load volatile i32, ptr %slot
  %s = or i32 %r, 0
  ret i32 %r
}

@no.terminator = internal constant i8 97
@empty.string = internal constant i8 0
declare i32 @strncmp(ptr, ptr, i64)
define void @src.open-choice.string_without_an_end() {
  call i32 @strncmp(ptr @empty.string, ptr @no.terminator, i64 4)
  ret void
}
define void @tgt.open-choice.string_without_an_end() {
  call i32 @strncmp(ptr @empty.string, ptr dereferenceable(2) @no.terminator, i64 4)
  ret void
}
