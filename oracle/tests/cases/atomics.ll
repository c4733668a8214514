; Atomics run on one thread, and are held against each other.

@data = global i32 0
@flag = global i32 0
@fixed = constant i32 7

define void @src.events.ordering_is_weakened() {
  store atomic i32 1, ptr @flag release, align 4
  ret void
}
define void @tgt.events.ordering_is_weakened() {
  store atomic i32 1, ptr @flag monotonic, align 4
  ret void
}

define void @src.agree.ordering_is_strengthened() {
  store atomic i32 1, ptr @flag release, align 4
  ret void
}
define void @tgt.agree.ordering_is_strengthened() {
  store atomic i32 1, ptr @flag seq_cst, align 4
  ret void
}

define void @src.events.update_is_split() {
  %o = atomicrmw add ptr @flag, i32 1 acq_rel
  ret void
}
define void @tgt.events.update_is_split() {
  %o = load i32, ptr @flag
  %n = add i32 %o, 1
  store i32 %n, ptr @flag
  ret void
}

define i32 @src.unsupported.update_becomes_a_load() {
  %o = atomicrmw or ptr @flag, i32 0 monotonic
  ret i32 %o
}
define i32 @tgt.unsupported.update_becomes_a_load() {
  %o = load atomic i32, ptr @flag monotonic, align 4
  ret i32 %o
}

define void @src.events.store_sinks_below_a_release() {
  store i32 1, ptr @data
  fence release
  ret void
}
define void @tgt.events.store_sinks_below_a_release() {
  fence release
  store i32 1, ptr @data
  ret void
}

define void @src.unsupported.store_rises_above_a_release() {
  fence release
  store i32 1, ptr @data
  ret void
}
define void @tgt.unsupported.store_rises_above_a_release() {
  store i32 1, ptr @data
  fence release
  ret void
}

define void @src.agree.fences_are_merged() {
  fence release
  fence seq_cst
  ret void
}
define void @tgt.agree.fences_are_merged() {
  fence seq_cst
  ret void
}

define i32 @src.agree.slot_that_no_thread_sees() {
  %a = alloca i32
  store atomic i32 1, ptr %a seq_cst, align 4
  %r = load atomic i32, ptr %a seq_cst, align 4
  ret i32 %r
}
define i32 @tgt.agree.slot_that_no_thread_sees() {
  ret i32 1
}

define i32 @src.unsupported.load_rises_above_an_acquire() {
  fence acquire
  %r = load i32, ptr @data
  ret i32 %r
}
define i32 @tgt.unsupported.load_rises_above_an_acquire() {
  %r = load i32, ptr @data
  fence acquire
  ret i32 %r
}

define void @src.unsupported.failure_ordering_is_weakened() {
  %r = cmpxchg ptr @flag, i32 0, i32 1 seq_cst seq_cst
  ret void
}
define void @tgt.unsupported.failure_ordering_is_weakened() {
  %r = cmpxchg ptr @flag, i32 0, i32 1 seq_cst monotonic
  ret void
}

define void @src.unsupported.another_value_is_published() {
  store atomic i32 1, ptr @flag seq_cst, align 4
  store i32 2, ptr @flag
  ret void
}
define void @tgt.unsupported.another_value_is_published() {
  store atomic i32 77, ptr @flag seq_cst, align 4
  store i32 2, ptr @flag
  ret void
}

define void @src.agree.arithmetic_between_barriers_changes(i32 noundef %x) {
  %v = mul i32 %x, 2
  store i32 %v, ptr @data
  fence release
  ret void
}
define void @tgt.agree.arithmetic_between_barriers_changes(i32 noundef %x) {
  %v = shl i32 %x, 1
  store i32 %v, ptr @data
  fence release
  ret void
}

define i32 @src.agree.load_of_a_constant_synchronizes_with_nothing() {
  %r = load atomic i32, ptr @fixed seq_cst, align 4
  ret i32 %r
}
define i32 @tgt.agree.load_of_a_constant_synchronizes_with_nothing() nosync {
  %r = load atomic i32, ptr @fixed seq_cst, align 4
  ret i32 %r
}
