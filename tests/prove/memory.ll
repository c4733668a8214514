; The names are as in numbers.ll.

@visible = global i32 0
declare void @unknown(ptr)
declare double @sqrt(double)

define i32 @src.refuted.aliased(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.refuted.aliased(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src.proved.noalias(ptr noalias noundef %p, ptr noundef %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.proved.noalias(ptr noalias noundef %p, ptr noundef %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define i32 @src.proved.slot(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  call void @unknown(ptr null)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt.proved.slot(i32 %x) {
  call void @unknown(ptr null)
  ret i32 %x
}

define i32 @src.wrong.escaped_slot() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @unknown(ptr %slot)
  %r = load i32, ptr %slot
  ret i32 %r
}
define i32 @tgt.wrong.escaped_slot() {
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @unknown(ptr %slot)
  ret i32 5
}

; The callee may leave the slot as it is, whatever the inputs may hold.
define i8 @src.wrong.uninitialized_slot() {
  %slot = alloca i8
  call void @unknown(ptr %slot)
  %v = load i8, ptr %slot
  %r = freeze i8 %v
  ret i8 %r
}
define i8 @tgt.wrong.uninitialized_slot() {
  %slot = alloca i8
  call void @unknown(ptr %slot)
  %v = load i8, ptr %slot
  ret i8 %v
}

define void @src.wrong.store_past_call() {
  store i32 1, ptr @visible
  call void @unknown(ptr null)
  store i32 2, ptr @visible
  ret void
}
define void @tgt.wrong.store_past_call() {
  call void @unknown(ptr null)
  store i32 2, ptr @visible
  ret void
}

; Only the source names the variable to which %p may point.
define i32 @src.proved.unused_load(ptr noundef %p) {
  %unused = load i32, ptr @visible
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.proved.unused_load(ptr noundef %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define void @src.not-encoded.false_promise(ptr noundef %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt.not-encoded.false_promise(ptr noundef readonly %p) {
  store i8 0, ptr %p
  ret void
}

define void @src.not-encoded.promise_on_nothing() {
  call void @llvm.donothing()
  ret void
}
define void @tgt.not-encoded.promise_on_nothing() {
  call void @llvm.donothing() noreturn
  ret void
}

define void @src.proved.errno(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}
define void @tgt.proved.errno(double noundef %x) {
  %fails = fcmp olt double %x, 0.0
  br i1 %fails, label %call, label %done
call:
  %unused = call double @sqrt(double %x)
  br label %done
done:
  ret void
}

define void @src.refuted.errno(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}
define void @tgt.refuted.errno(double noundef %x) {
  %fails = fcmp olt double %x, -1.0
  br i1 %fails, label %call, label %done
call:
  %unused = call double @sqrt(double %x)
  br label %done
done:
  ret void
}

declare void @number(i64)

; The callee can reach the slot only in the source.
define void @src.not-encoded.exposed_slot() {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i64
  call void @number(i64 %address)
  ret void
}
define void @tgt.not-encoded.exposed_slot() {
  %slot = alloca i8
  %address = ptrtoaddr ptr %slot to i64
  call void @number(i64 %address)
  ret void
}

; The target's gap is the reason, even where the source is undefined later on.
define void @src.not-encoded.gap_before_a_call() {
  call void @number(i64 0)
  unreachable
}
define void @tgt.not-encoded.gap_before_a_call() norecurse {
  call void @number(i64 0)
  unreachable
}
