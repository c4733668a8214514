; Output, volatile accesses, and the ways in which a run ends.

@g = global i32 0
@h = global i32 0
@number = constant [3 x i8] c"%d\00"
@abc = constant [4 x i8] c"abc\00"
@nothing = constant [1 x i8] zeroinitializer
declare i32 @putchar(i32)
declare i32 @printf(ptr, ...)
declare void @exit(i32)
declare void @abort()
declare void @unknown()

define void @src.agree.output_split() {
  call i32 (ptr, ...) @printf(ptr @abc)
  ret void
}
define void @tgt.agree.output_split() {
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  call i32 @putchar(i32 99)
  ret void
}

define void @src.agree.output_joined() {
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  call i32 @putchar(i32 99)
  ret void
}
define void @tgt.agree.output_joined() {
  call i32 (ptr, ...) @printf(ptr @abc)
  ret void
}

define void @src.agree.empty_output_dropped() {
  call i32 (ptr, ...) @printf(ptr @nothing)
  ret void
}
define void @tgt.agree.empty_output_dropped() {
  ret void
}

define void @src.agree.empty_output_added() {
  ret void
}
define void @tgt.agree.empty_output_added() {
  call i32 (ptr, ...) @printf(ptr @nothing)
  ret void
}

define void @src.events.output_cut_short() {
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  ret void
}
define void @tgt.events.output_cut_short() {
  call i32 @putchar(i32 97)
  ret void
}

define void @src.events.output_added() {
  call i32 @putchar(i32 97)
  ret void
}
define void @tgt.events.output_added() {
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  ret void
}

define void @src.events.output_moved_past_call() {
  call i32 @putchar(i32 97)
  call void @unknown()
  ret void
}
define void @tgt.events.output_moved_past_call() {
  call void @unknown()
  call i32 @putchar(i32 97)
  ret void
}

define void @src.open-choice.address_printed() {
  %i = ptrtoint ptr @g to i32
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  call i32 (ptr, ...) @printf(ptr @number, i32 %i)
  ret void
}
define void @tgt.open-choice.address_printed() {
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  call i32 (ptr, ...) @printf(ptr @number, i32 123456784)
  ret void
}

define void @src.events.differs_before_an_address() {
  %i = ptrtoint ptr @g to i32
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 98)
  call i32 (ptr, ...) @printf(ptr @number, i32 %i)
  ret void
}
define void @tgt.events.differs_before_an_address() {
  %i = ptrtoint ptr @g to i32
  call i32 @putchar(i32 97)
  call i32 @putchar(i32 99)
  call i32 (ptr, ...) @printf(ptr @number, i32 %i)
  ret void
}

; The target stops inside output that depends on a choice.
define void @src.open-choice.length_of_output() {
  %f = freeze i32 poison
  %s = mul i32 %f, %f
  %n = add i32 %s, 100
  call i32 (ptr, ...) @printf(ptr @number, i32 %n)
  ret void
}
define void @tgt.open-choice.length_of_output() {
  call i32 (ptr, ...) @printf(ptr @number, i32 10)
  ret void
}

define void @src.value.exit_status() {
  call void @exit(i32 1)
  unreachable
}
define void @tgt.value.exit_status() {
  call void @exit(i32 2)
  unreachable
}

define void @src.memory.at_exit() {
  store i32 1, ptr @g
  call void @exit(i32 0)
  unreachable
}
define void @tgt.memory.at_exit() {
  call void @exit(i32 0)
  unreachable
}

define void @src.agree.not_at_abort() {
  store i32 1, ptr @g
  call void @abort()
  unreachable
}
define void @tgt.agree.not_at_abort() {
  call void @abort()
  unreachable
}

define void @src.events.abort_to_exit() {
  call void @abort()
  unreachable
}
define void @tgt.events.abort_to_exit() {
  call void @exit(i32 134)
  unreachable
}

define void @src.events.loop_removed() {
  br label %loop
loop:
  br label %loop
}
define void @tgt.events.loop_removed() {
  ret void
}

define void @src.agree.not_in_an_endless_loop() {
  store i32 1, ptr @g
  br label %loop
loop:
  br label %loop
}
define void @tgt.agree.not_in_an_endless_loop() {
  br label %loop
loop:
  br label %loop
}

define void @src.agree.loop_that_waits_for_the_world() {
  br label %loop
loop:
  call void @unknown() nounwind
  br label %loop
}
define void @tgt.agree.loop_that_waits_for_the_world() {
  br label %loop
loop:
  call void @unknown() nounwind
  br label %loop
}

define i32 @src.agree.volatile_kept() {
  store volatile i32 1, ptr @g
  %r = load volatile i32, ptr @h
  ret i32 %r
}
define i32 @tgt.agree.volatile_kept() {
  store volatile i32 1, ptr @g
  %r = load volatile i32, ptr @h
  ret i32 %r
}

define void @src.events.volatile_address() {
  %v = load volatile i32, ptr @g
  ret void
}
define void @tgt.events.volatile_address() {
  %v = load volatile i32, ptr @h
  ret void
}

define void @src.events.volatile_size() {
  %v = load volatile i32, ptr @g
  ret void
}
define void @tgt.events.volatile_size() {
  %v = load volatile i16, ptr @g
  ret void
}

define void @src.events.volatile_value() {
  store volatile i32 1, ptr @g
  store i32 0, ptr @g
  ret void
}
define void @tgt.events.volatile_value() {
  store volatile i32 2, ptr @g
  store i32 0, ptr @g
  ret void
}

define void @src.events.volatile_added() {
  %v = load i32, ptr @g
  ret void
}
define void @tgt.events.volatile_added() {
  %v = load volatile i32, ptr @g
  ret void
}

define void @src.agree.volatile_slot_split() {
  %p = alloca [2 x i32]
  %q = getelementptr i32, ptr %p, i64 1
  store volatile i32 1, ptr %q
  ret void
}
define void @tgt.agree.volatile_slot_split() {
  %p = alloca i32
  store volatile i32 1, ptr %p
  ret void
}

define void @src.agree.empty_volatile_dropped() {
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 0, i1 true)
  ret void
}
define void @tgt.agree.empty_volatile_dropped() {
  ret void
}

define void @src.agree.empty_volatile_added() {
  ret void
}
define void @tgt.agree.empty_volatile_added() {
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 0, i1 true)
  ret void
}

define void @src.agree.volatile_memset_to_store() {
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 true)
  ret void
}
define void @tgt.agree.volatile_memset_to_store() {
  store volatile i32 0, ptr @g
  ret void
}

define void @src.unsupported.volatile_memset_split() {
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 4, i1 true)
  ret void
}
define void @tgt.unsupported.volatile_memset_split() {
  store volatile i16 0, ptr @g
  store volatile i16 0, ptr getelementptr (i8, ptr @g, i64 2)
  ret void
}
