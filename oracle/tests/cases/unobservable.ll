; Calls that are no observations: the world plays them as functions of what they may read.

@g = global i8 0
@h = global i8 0
@text = private unnamed_addr constant [3 x i8] c"hi\00"
@text.twin = private unnamed_addr constant [3 x i8] c"hi\00"
declare i32 @pure(i32) memory(none) willreturn nounwind
declare i32 @other(i32) memory(none) willreturn nounwind
declare i32 @of_address(ptr) memory(none) willreturn nounwind
declare i32 @may_unwind() memory(none) willreturn
declare i32 @may_loop() memory(none) nounwind
declare i32 @progresses() memory(read) mustprogress nounwind
declare void @stuck() memory(none) noreturn nounwind
declare range(i32 3, 7) i32 @ranged(i32) memory(none) willreturn nounwind
declare i32 @same(i32 returned) memory(none) willreturn nounwind
declare i32 @reads_all() memory(read) willreturn nounwind
declare i32 @peek(ptr) memory(argmem: read) willreturn nounwind
declare i32 @peek_copy(ptr captures(none)) memory(argmem: read) willreturn nounwind
declare i32 @peek_at_call(ptr) memory(argmem: read) willreturn nounwind
declare i32 @peek_second(ptr readnone, ptr) memory(argmem: read) willreturn nounwind
declare void @fill(ptr writeonly captures(none)) memory(argmem: readwrite) willreturn nounwind
declare void @copy(ptr, ptr readonly) memory(argmem: readwrite) willreturn nounwind
declare void @fill_or_unwind(ptr) memory(argmem: write) willreturn
declare void @fill_or_loop(ptr) memory(argmem: write) nounwind
declare void @logs() memory(inaccessiblemem: write) willreturn nounwind
declare void @unknown()

define internal void @promises() memory(none) willreturn nounwind {
  call void @unknown()
  ret void
}

define void @src.agree.unused_dropped() {
  %r = call i32 @pure(i32 1)
  ret void
}
define void @tgt.agree.unused_dropped() {
  ret void
}

define void @src.agree.unused_added() {
  ret void
}
define void @tgt.agree.unused_added() {
  %r = call i32 @pure(i32 1)
  ret void
}

define i32 @src.value.other_callee() {
  %r = call i32 @pure(i32 1)
  ret i32 %r
}
define i32 @tgt.value.other_callee() {
  %r = call i32 @other(i32 1)
  ret i32 %r
}

define i32 @src.open-choice.undef_argument_refined() {
  %r = call i32 @pure(i32 undef)
  ret i32 %r
}
define i32 @tgt.open-choice.undef_argument_refined() {
  %r = call i32 @pure(i32 1)
  ret i32 %r
}

define void @src.events.may_unwind_dropped() {
  %r = call i32 @may_unwind()
  ret void
}
define void @tgt.events.may_unwind_dropped() {
  ret void
}

define void @src.hang.may_loop_added() {
  ret void
}
define void @tgt.hang.may_loop_added() {
  %r = call i32 @may_loop()
  ret void
}

define void @src.agree.mustprogress_callee_dropped() {
  %r = call i32 @progresses()
  ret void
}
define void @tgt.agree.mustprogress_callee_dropped() {
  ret void
}

define void @src.agree.mustprogress_caller_drops() mustprogress {
  %r = call i32 @may_loop()
  ret void
}
define void @tgt.agree.mustprogress_caller_drops() mustprogress {
  ret void
}

define i32 @src.agree.nothing_after_noreturn() {
  call void @stuck()
  ret i32 1
}
define i32 @tgt.agree.nothing_after_noreturn() {
  call void @stuck()
  unreachable
}

define void @src.agree.dropped_with_its_caller() {
  call void @promises()
  ret void
}
define void @tgt.agree.dropped_with_its_caller() {
  ret void
}

define void @src.events.hidden_write_dropped() {
  call void @logs()
  ret void
}
define void @tgt.events.hidden_write_dropped() {
  ret void
}

define i1 @src.agree.range_of_result() {
  %v = call noundef i32 @ranged(i32 1)
  %r = icmp ult i32 %v, 7
  ret i1 %r
}
define i1 @tgt.agree.range_of_result() {
  ret i1 true
}

define i1 @src.value.range_overstated() {
  %v = call noundef i32 @ranged(i32 1)
  %r = icmp ult i32 %v, 6
  ret i1 %r
}
define i1 @tgt.value.range_overstated() {
  ret i1 true
}

define i32 @src.agree.returned_argument(i32 noundef %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %r
}
define i32 @tgt.agree.returned_argument(i32 noundef %x) {
  ret i32 %x
}

define i32 @src.value.other_global_address() {
  %r = call i32 @of_address(ptr @g)
  ret i32 %r
}
define i32 @tgt.value.other_global_address() {
  %r = call i32 @of_address(ptr @h)
  ret i32 %r
}

define i32 @src.value.other_buffer_address(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %r = call i32 @of_address(ptr %p)
  ret i32 %r
}
define i32 @tgt.value.other_buffer_address(ptr noalias dereferenceable(1) %p, ptr noalias dereferenceable(1) %q) {
  %r = call i32 @of_address(ptr %q)
  ret i32 %r
}

define i32 @src.value.other_offset() {
  %r = call i32 @of_address(ptr @g)
  ret i32 %r
}
define i32 @tgt.value.other_offset() {
  %r = call i32 @of_address(ptr getelementptr (i8, ptr @g, i64 1))
  ret i32 %r
}

define i32 @src.agree.constants_merged() {
  %r = call i32 @peek(ptr @text.twin)
  ret i32 %r
}
define i32 @tgt.agree.constants_merged() {
  %r = call i32 @peek(ptr @text)
  ret i32 %r
}

define i32 @src.agree.copy_to_original() {
  %p = alloca i8
  %v = load i8, ptr @g
  store i8 %v, ptr %p
  %r = call i32 @peek_copy(ptr %p)
  ret i32 %r
}
define i32 @tgt.agree.copy_to_original() {
  %r = call i32 @peek_copy(ptr @g)
  ret i32 %r
}

define i32 @src.agree.copy_to_original_by_the_call() {
  %p = alloca i8
  %v = load i8, ptr @g
  store i8 %v, ptr %p
  %r = call i32 @peek_at_call(ptr captures(none) %p)
  ret i32 %r
}
define i32 @tgt.agree.copy_to_original_by_the_call() {
  %r = call i32 @peek_at_call(ptr captures(none) @g)
  ret i32 %r
}

define i32 @src.agree.pure_moved_past_store() {
  store i8 1, ptr @g
  %r = call i32 @of_address(ptr @g)
  ret i32 %r
}
define i32 @tgt.agree.pure_moved_past_store() {
  %r = call i32 @of_address(ptr @g)
  store i8 1, ptr @g
  ret i32 %r
}

define i32 @src.value.reader_moved_past_store() {
  store i8 1, ptr @g
  %r = call i32 @reads_all()
  ret i32 %r
}
define i32 @tgt.value.reader_moved_past_store() {
  %r = call i32 @reads_all()
  store i8 1, ptr @g
  ret i32 %r
}

define i32 @src.agree.moved_past_other_store() {
  store i8 1, ptr @g
  %r = call i32 @peek(ptr @h)
  ret i32 %r
}
define i32 @tgt.agree.moved_past_other_store() {
  %r = call i32 @peek(ptr @h)
  store i8 1, ptr @g
  ret i32 %r
}

define i32 @src.agree.moved_past_store_to_readnone() {
  store i8 1, ptr @g
  %r = call i32 @peek_second(ptr @g, ptr @h)
  ret i32 %r
}
define i32 @tgt.agree.moved_past_store_to_readnone() {
  %r = call i32 @peek_second(ptr @g, ptr @h)
  store i8 1, ptr @g
  ret i32 %r
}

define void @src.memory.write_dropped() {
  call void @fill(ptr @g)
  ret void
}
define void @tgt.memory.write_dropped() {
  ret void
}

define void @src.agree.dead_write_dropped() {
  %p = alloca i8
  call void @fill(ptr %p)
  ret void
}
define void @tgt.agree.dead_write_dropped() {
  ret void
}

define i8 @src.agree.readonly_argument_unchanged() {
  store i8 1, ptr @h
  call void @copy(ptr @g, ptr @h)
  %r = load i8, ptr @h
  ret i8 %r
}
define i8 @tgt.agree.readonly_argument_unchanged() {
  store i8 1, ptr @h
  call void @copy(ptr @g, ptr @h)
  ret i8 1
}

define void @src.agree.argument_at_its_end() {
  call void @fill(ptr getelementptr (i8, ptr @g, i64 1))
  ret void
}
define void @tgt.agree.argument_at_its_end() {
  call void @fill(ptr getelementptr (i8, ptr @g, i64 1))
  ret void
}

define void @src.events.write_that_may_unwind_dropped() {
  %p = alloca i8
  call void @fill_or_unwind(ptr %p)
  ret void
}
define void @tgt.events.write_that_may_unwind_dropped() {
  ret void
}

define void @src.events.write_that_may_loop_dropped() {
  %p = alloca i8
  call void @fill_or_loop(ptr %p)
  ret void
}
define void @tgt.events.write_that_may_loop_dropped() {
  ret void
}
