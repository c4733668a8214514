; The names are as in numbers.ll.

@unwritten = internal global i32 7
@rewritten = internal global i32 7
@counter = internal global i32 0
@flag = internal global i32 0
@table = internal global [2 x i32] zeroinitializer

define internal i32 @scaled(i32 %x, i32 %by) {
  %r = mul i32 %x, %by
  ret i32 %r
}

define i32 @src.proved.callee(i32 %x) {
  %by = load i32, ptr @unwritten
  %r = call i32 @scaled(i32 %x, i32 %by)
  ret i32 %r
}
define i32 @tgt.proved.callee(i32 %x) {
  %r = mul i32 %x, 7
  ret i32 %r
}

define i32 @src.proved.same_value() {
  %r = load i32, ptr @rewritten
  store i32 7, ptr @rewritten
  ret i32 %r
}
define i32 @tgt.proved.same_value() {
  ret i32 7
}

define i32 @src.proved.equal_state() {
  %old = load i32, ptr @counter
  %new = add i32 %old, 1
  store i32 %new, ptr @counter
  ret i32 %old
}
define i32 @tgt.proved.equal_state() {
  %old = load i32, ptr @counter
  %new = sub i32 %old, -1
  store i32 %new, ptr @counter
  ret i32 %old
}

define void @set_flag() {
  store i32 1, ptr @flag
  ret void
}

; It is right until @set_flag is called.
define i32 @src.wrong.set_elsewhere() {
  %r = load i32, ptr @flag
  ret i32 %r
}
define i32 @tgt.wrong.set_elsewhere() {
  ret i32 0
}

; The only address of the table that is stored to comes around a loop.
define void @fill_table() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %to = phi ptr [ %slot, %entry ], [ %next, %loop ]
  %is_first = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 1, ptr %to
  %next = getelementptr i32, ptr @table, i64 0
  br i1 %is_first, label %loop, label %done
done:
  ret void
}

define i32 @src.wrong.written_through_phi() {
  %r = load i32, ptr @table
  ret i32 %r
}
define i32 @tgt.wrong.written_through_phi() {
  ret i32 0
}
