; What unknown functions can see and do.

@visible = global i32 0
@hidden = internal global i32 0
@line = constant [4 x i8] c"hi\0A\00"
@word = constant [3 x i8] c"hi\00"
declare void @unknown()
declare void @use(i32)
declare void @take(ptr)
declare i32 @get()
declare i32 @pure(i32) memory(none) willreturn nounwind
declare i32 @peek(ptr) memory(argmem: read) willreturn nounwind
declare i32 @reads(i32) memory(read)
declare ptr @getenv(ptr)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @personality(...)
declare void @take_twice(ptr captures(none), ptr)
declare extern_weak void @optional()

define internal void @bump() {
  store i32 1, ptr @hidden
  ret void
}

define void @src.events.call_dropped() {
  call void @unknown()
  ret void
}
define void @tgt.events.call_dropped() {
  ret void
}

define void @src.events.calls_swapped() {
  call void @use(i32 1)
  call void @use(i32 2)
  ret void
}
define void @tgt.events.calls_swapped() {
  call void @use(i32 2)
  call void @use(i32 1)
  ret void
}

define void @src.memory.store_sunk_past_call() {
  store i32 1, ptr @visible
  call void @unknown()
  store i32 2, ptr @visible
  ret void
}
define void @tgt.memory.store_sunk_past_call() {
  call void @unknown()
  store i32 2, ptr @visible
  ret void
}

define i32 @src.value.load_hoisted_past_call() {
  call void @unknown()
  %r = load i32, ptr @visible
  ret i32 %r
}
define i32 @tgt.value.load_hoisted_past_call() {
  %r = load i32, ptr @visible
  call void @unknown()
  ret i32 %r
}

define void @src.agree.hidden_store_dropped() {
  store i32 1, ptr @hidden
  call void @unknown()
  ret void
}
define void @tgt.agree.hidden_store_dropped() {
  call void @unknown()
  ret void
}

define i32 @src.value.escaped_slot_written_later() {
  %p = alloca i32
  call void @take(ptr %p)
  store i32 1, ptr %p
  call void @unknown()
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.value.escaped_slot_written_later() {
  %p = alloca i32
  call void @take(ptr %p)
  store i32 1, ptr %p
  call void @unknown()
  ret i32 1
}

define i32 @src.agree.uncaptured_slot() {
  %p = alloca i32
  call void @take(ptr captures(none) %p)
  store i32 1, ptr %p
  call void @unknown()
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.agree.uncaptured_slot() {
  %p = alloca i32
  call void @take(ptr captures(none) %p)
  call void @unknown()
  ret i32 1
}

define void @src.agree.noalias_store_dropped(ptr noalias %p) {
  store i32 1, ptr %p
  call void @unknown() nounwind
  store i32 2, ptr %p
  ret void
}
define void @tgt.agree.noalias_store_dropped(ptr noalias %p) {
  call void @unknown() nounwind
  store i32 2, ptr %p
  ret void
}

define i32 @src.agree.undef_pointer_refined() {
  call void @take(ptr undef)
  %r = load i32, ptr @hidden
  ret i32 %r
}
define i32 @tgt.agree.undef_pointer_refined() {
  call void @take(ptr @hidden)
  %r = load i32, ptr @hidden
  ret i32 %r
}

define i32 @src.value.callback() {
  store i32 0, ptr @hidden
  call void @take(ptr @bump)
  %r = load i32, ptr @hidden
  ret i32 %r
}
define i32 @tgt.value.callback() {
  store i32 0, ptr @hidden
  call void @take(ptr @bump)
  ret i32 0
}

define i1 @src.value.answer_assumed() {
  %v = call noundef i32 @get()
  %r = icmp eq i32 %v, 81234
  ret i1 %r
}
define i1 @tgt.value.answer_assumed() {
  %v = call i32 @get()
  ret i1 false
}

define i32 @src.new-ub.hoisted_past_exit(i32 %x) {
  call void @unknown()
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @tgt.new-ub.hoisted_past_exit(i32 %x) {
  %r = udiv i32 1, %x
  call void @unknown()
  ret i32 %r
}

define void @src.new-ub.nounwind_added() {
  call void @unknown()
  ret void
}
define void @tgt.new-ub.nounwind_added() {
  call void @unknown() nounwind
  ret void
}

define i32 @src.value.handler_changed() personality ptr @personality {
  invoke void @unknown() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @tgt.value.handler_changed() personality ptr @personality {
  invoke void @unknown() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 2
}

define i32 @src.agree.pure_calls_merged(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt.agree.pure_calls_merged(i32 noundef %x) {
  ret i32 0
}

define i32 @src.value.pure_argument_changed() {
  %r = call i32 @pure(i32 1)
  ret i32 %r
}
define i32 @tgt.value.pure_argument_changed() {
  %r = call i32 @pure(i32 2)
  ret i32 %r
}

define i32 @src.value.read_moved_past_store(ptr %p) {
  store i8 1, ptr %p
  %r = call i32 @peek(ptr %p)
  ret i32 %r
}
define i32 @tgt.value.read_moved_past_store(ptr %p) {
  %r = call i32 @peek(ptr %p)
  store i8 1, ptr %p
  ret i32 %r
}

define void @src.events.endless_read_dropped() {
  %r = call i32 @reads(i32 1)
  ret void
}
define void @tgt.events.endless_read_dropped() {
  ret void
}

define void @src.unsupported.library_call_dropped() {
  %r = call ptr @getenv(ptr @word)
  ret void
}
define void @tgt.unsupported.library_call_dropped() {
  ret void
}

define void @src.agree.output_regrouped() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt.agree.output_regrouped() {
  call i32 @puts(ptr @word)
  ret void
}

define void @src.events.output_changed() {
  call i32 @puts(ptr @line)
  ret void
}
define void @tgt.events.output_changed() {
  call i32 @puts(ptr @word)
  ret void
}

define void @src.events.volatile_dropped() {
  %v = load volatile i32, ptr @hidden
  ret void
}
define void @tgt.events.volatile_dropped() {
  ret void
}

define void @src.hang.loop_added(i8 noundef %x) {
  ret void
}
define void @tgt.hang.loop_added(i8 noundef %x) {
  br label %loop
loop:
  %c = icmp eq i8 %x, 9
  br i1 %c, label %loop, label %out
out:
  ret void
}

define void @src.agree.only_one_copy_is_kept() {
  %p = alloca i32
  call void @take_twice(ptr %p, ptr %p)
  call void @unknown()
  ret void
}
define void @tgt.agree.only_one_copy_is_kept() {
  %p = alloca i32
  call void @take_twice(ptr %p, ptr %p)
  call void @unknown()
  ret void
}

define i1 @src.value.weak_symbol_is_null() {
  %r = icmp ne ptr @optional, null
  ret i1 %r
}
define i1 @tgt.value.weak_symbol_is_null() {
  ret i1 true
}

define void @src.events.memset_no_longer_volatile() {
  call void @llvm.memset.p0.i64(ptr @hidden, i8 0, i64 4, i1 true)
  ret void
}
define void @tgt.events.memset_no_longer_volatile() {
  call void @llvm.memset.p0.i64(ptr @hidden, i8 0, i64 4, i1 false)
  ret void
}
