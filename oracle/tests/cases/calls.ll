; Unknown functions do all that their attributes allow, and nothing else.

@visible = global i32 0
@state = internal global i32 0
declare void @unknown()
declare void @take(ptr)
declare void @leaf(ptr) nocallback
declare void @by_value(ptr byval(i32))
declare void @variadic(...)
declare void @stop() noreturn
declare void @returns() willreturn nounwind
declare void @no_errno() memory(readwrite, errnomem: none)
declare i32 @get()
declare i32 @same(i32 returned)
declare ptr @pointer(ptr)
declare noalias ptr @fresh()
declare ptr @allocate(i64) allocsize(0)
declare void @initialize(ptr initializes((0, 4)))
declare i32 @chmod(ptr, i32)
declare ptr @__errno_location()

define internal void @set() {
  store i32 1, ptr @state
  ret void
}
define internal i8 @identity(i8 noundef range(i8 2, 6) %x) {
  ret i8 %x
}
define internal i8 @masked(i8 noundef range(i8 2, 6) %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
define internal i8 @cut(i8 noundef range(i8 2, 6) %x) {
  %r = and i8 %x, 3
  ret i8 %r
}

define void @src.events.other_callee() {
  call void @unknown()
  ret void
}
define void @tgt.events.other_callee() {
  call void @returns()
  ret void
}

define void @src.events.argument_added() {
  call void (...) @variadic(i32 1)
  ret void
}
define void @tgt.events.argument_added() {
  call void (...) @variadic(i32 1, i32 2)
  ret void
}

define void @src.events.callbacks_swapped(ptr noundef %f, ptr noundef %g) {
  call void %f() willreturn nounwind
  call void %g() willreturn nounwind
  ret void
}
define void @tgt.events.callbacks_swapped(ptr noundef %f, ptr noundef %g) {
  call void %g() willreturn nounwind
  call void %f() willreturn nounwind
  ret void
}

define void @src.memory.argument_contents() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr captures(none) %p)
  ret void
}
define void @tgt.memory.argument_contents() {
  %p = alloca i32
  store i32 2, ptr %p
  call void @take(ptr captures(none) %p)
  ret void
}

define void @src.agree.writeonly_argument_contents() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr writeonly captures(none) %p)
  ret void
}
define void @tgt.agree.writeonly_argument_contents() {
  %p = alloca i32
  call void @take(ptr writeonly captures(none) %p)
  ret void
}

define i32 @src.value.argument_written() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr captures(none) %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.value.argument_written() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr captures(none) %p)
  ret i32 1
}

define i32 @src.agree.readonly_argument() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr readonly captures(none) %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.agree.readonly_argument() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr readonly captures(none) %p)
  ret i32 1
}

define i32 @src.agree.byval_argument() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @by_value(ptr byval(i32) %p)
  call void @unknown()
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.agree.byval_argument() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @by_value(ptr byval(i32) %p)
  call void @unknown()
  ret i32 1
}

define i32 @src.value.second_word_written() {
  %p = alloca [2 x i32]
  %q = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %q
  call void @take(ptr %p)
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt.value.second_word_written() {
  %p = alloca [2 x i32]
  %q = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %q
  call void @take(ptr %p)
  ret i32 1
}

define void @src.new-ub.readonly_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr %p)
  call void @unknown()
  ret void
}
define void @tgt.new-ub.readonly_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr readonly %p)
  call void @unknown()
  ret void
}

define void @src.new-ub.readnone_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr %p)
  call void @unknown()
  ret void
}
define void @tgt.new-ub.readnone_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr readnone %p)
  call void @unknown()
  ret void
}

define void @src.new-ub.captures_none_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr %p)
  call void @unknown()
  ret void
}
define void @tgt.new-ub.captures_none_added() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @take(ptr captures(none) %p)
  call void @unknown()
  ret void
}

define void @src.new-ub.willreturn_added() {
  call void @unknown()
  ret void
}
define void @tgt.new-ub.willreturn_added() {
  call void @unknown() willreturn
  ret void
}

define void @src.new-ub.noundef_added() {
  %r = call i32 @get()
  ret void
}
define void @tgt.new-ub.noundef_added() {
  %r = call noundef i32 @get()
  ret void
}

define i32 @src.agree.unreachable_after_noreturn() {
  call void @stop()
  ret i32 1
}
define i32 @tgt.agree.unreachable_after_noreturn() {
  call void @stop()
  unreachable
}

define i32 @src.agree.hoisted_past_call_that_returns(i32 %x) {
  call void @returns()
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @tgt.agree.hoisted_past_call_that_returns(i32 %x) {
  %r = udiv i32 1, %x
  call void @returns()
  ret i32 %r
}

; The source is defined if the call never returns.
define void @src.events.before_undefined() {
  call void @unknown() nounwind
  unreachable
}
define void @tgt.events.before_undefined() {
  call void @returns() nounwind
  unreachable
}

define i32 @src.agree.returned_argument(i32 %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %r
}
define i32 @tgt.agree.returned_argument(i32 %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %x
}

define i1 @src.value.range_metadata_overstated() {
  %v = call noundef i32 @get(), !range !{i32 1000, i32 1004}
  %r = icmp ult i32 %v, 1003
  ret i1 %r
}
define i1 @tgt.value.range_metadata_overstated() {
  %v = call noundef i32 @get(), !range !{i32 1000, i32 1004}
  ret i1 true
}

define i1 @src.value.result_may_be_argument() {
  %p = alloca i32
  %q = call noundef ptr @pointer(ptr %p)
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt.value.result_may_be_argument() {
  %p = alloca i32
  %q = call noundef ptr @pointer(ptr %p)
  ret i1 false
}

define i1 @src.agree.result_is_no_uncaptured_argument() {
  %p = alloca i32
  %q = call noundef ptr @pointer(ptr captures(none) %p)
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt.agree.result_is_no_uncaptured_argument() {
  %p = alloca i32
  %q = call noundef ptr @pointer(ptr captures(none) %p)
  ret i1 false
}

define i32 @src.agree.fresh_results_differ() {
  %p = call ptr @fresh()
  %q = call ptr @fresh()
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.agree.fresh_results_differ() {
  %p = call ptr @fresh()
  %q = call ptr @fresh()
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define ptr @src.memory.fresh_result_contents() {
  %p = call ptr @fresh()
  store i32 1, ptr %p
  ret ptr %p
}
define ptr @tgt.memory.fresh_result_contents() {
  %p = call ptr @fresh()
  store i32 2, ptr %p
  ret ptr %p
}

define i32 @src.value.errno_written() {
  %e = call ptr @__errno_location()
  store i32 5, ptr %e
  call void @unknown()
  %r = load i32, ptr %e
  ret i32 %r
}
define i32 @tgt.value.errno_written() {
  %e = call ptr @__errno_location()
  store i32 5, ptr %e
  call void @unknown()
  ret i32 5
}

define void @src.errno.read_by_callee() {
  %e = call ptr @__errno_location()
  store i32 5, ptr %e
  call void @unknown()
  store i32 0, ptr %e
  ret void
}
define void @tgt.errno.read_by_callee() {
  %e = call ptr @__errno_location()
  call void @unknown()
  store i32 0, ptr %e
  ret void
}

define void @src.agree.errno_out_of_reach() {
  %e = call ptr @__errno_location()
  store i32 5, ptr %e
  call void @no_errno() willreturn nounwind
  store i32 0, ptr %e
  ret void
}
define void @tgt.agree.errno_out_of_reach() {
  %e = call ptr @__errno_location()
  call void @no_errno() willreturn nounwind
  store i32 0, ptr %e
  ret void
}

define i32 @src.agree.nocallback() {
  store i32 0, ptr @state
  call void @leaf(ptr @set)
  %r = load i32, ptr @state
  ret i32 %r
}
define i32 @tgt.agree.nocallback() {
  store i32 0, ptr @state
  call void @leaf(ptr @set)
  ret i32 0
}

define i32 @src.value.kept_function_called_later() {
  call void @leaf(ptr @set)
  store i32 0, ptr @state
  call void @unknown()
  %r = load i32, ptr @state
  ret i32 %r
}
define i32 @tgt.value.kept_function_called_later() {
  call void @leaf(ptr @set)
  store i32 0, ptr @state
  call void @unknown()
  ret i32 0
}

define i32 @src.value.entry_reentered(i32 noundef %x) {
  store i32 %x, ptr @state
  call void @unknown()
  %r = load i32, ptr @state
  ret i32 %r
}
define i32 @tgt.value.entry_reentered(i32 noundef %x) {
  store i32 %x, ptr @state
  call void @unknown()
  ret i32 %x
}

define void @src.agree.callback_within_its_range() {
  call void @take(ptr @identity)
  ret void
}
define void @tgt.agree.callback_within_its_range() {
  call void @take(ptr @masked)
  ret void
}

define void @src.value.callback_result() {
  call void @take(ptr @identity)
  ret void
}
define void @tgt.value.callback_result() {
  call void @take(ptr @cut)
  ret void
}

define void @src.events.call_with_only_allocsize_dropped() {
  %p = call ptr @allocate(i64 4)
  ret void
}
define void @tgt.events.call_with_only_allocsize_dropped() {
  ret void
}

define void @src.agree.store_before_initializes() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @initialize(ptr %p)
  ret void
}
define void @tgt.agree.store_before_initializes() {
  %p = alloca i32
  call void @initialize(ptr %p)
  ret void
}

define void @src.unsupported.library_call_added() {
  ret void
}
define void @tgt.unsupported.library_call_added() {
  %r = call i32 @chmod(ptr null, i32 0)
  ret void
}

define void @src.unsupported.unobservable_at_one_call_only() {
  call void @unknown() memory(none) willreturn nounwind
  call void @unknown()
  call void @unknown() memory(none) willreturn nounwind
  ret void
}
define void @tgt.unsupported.unobservable_at_one_call_only() {
  call void @unknown()
  ret void
}

define void @src.agree.dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(4) %p) {
  store i32 1, ptr %p
  call void @unknown() willreturn
  store i32 2, ptr %p
  ret void
}
define void @tgt.agree.dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(4) %p) {
  call void @unknown() willreturn
  store i32 2, ptr %p
  ret void
}

define void @src.agree.dead_on_return(ptr dead_on_return %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt.agree.dead_on_return(ptr dead_on_return %p) {
  ret void
}

define void @src.memory.seen_after_unwinding(ptr noalias %p) {
  store i32 1, ptr %p
  call void @unknown() willreturn
  store i32 2, ptr %p
  ret void
}
define void @tgt.memory.seen_after_unwinding(ptr noalias %p) {
  call void @unknown() willreturn
  store i32 2, ptr %p
  ret void
}

define i32 @src.value.last_word_written() {
  %p = alloca [8 x i32]
  %q = getelementptr i32, ptr %p, i64 7
  store i32 1, ptr %q
  call void @take(ptr %p)
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt.value.last_word_written() {
  %p = alloca [8 x i32]
  %q = getelementptr i32, ptr %p, i64 7
  store i32 1, ptr %q
  call void @take(ptr %p)
  ret i32 1
}

define i32 @src.value.written_between_calls() {
  %again = load i32, ptr @state
  %old = load i32, ptr @visible
  store i32 1, ptr @state
  store i32 1, ptr @visible
  %first = icmp eq i32 %again, 0
  %r = select i1 %first, i32 1, i32 %old
  ret i32 %r
}
define i32 @tgt.value.written_between_calls() {
  %again = load i32, ptr @state
  %old = load i32, ptr @visible
  store i32 1, ptr @state
  store i32 1, ptr @visible
  %first = icmp eq i32 %again, 0
  %r = select i1 %first, i32 1, i32 1
  ret i32 %r
}
