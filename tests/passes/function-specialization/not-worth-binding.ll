; RUN: -passes=function-specialization
; Each candidate gets a remark. Unless forced, only a constant's address is one: not a variable's, with
; or without an offset, nor undef or poison, nor anything at a `minsize` call or for an unused parameter.
@fixed = constant [2 x i8] c"ab"
@changing = global [2 x i8] c"ab"

define i1 @is_null(ptr %p, i8 %unused) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define void @entry() {
  call i1 @is_null(ptr getelementptr (i8, ptr @fixed, i64 1), i8 1)
  call i1 @is_null(ptr @changing, i8 1)
  call i1 @is_null(ptr getelementptr (i8, ptr @changing, i64 1), i8 1)
  call i1 @is_null(ptr undef, i8 1)
  call i1 @is_null(ptr poison, i8 1)
  call i1 @is_null(ptr @fixed, i8 1) minsize
  ret void
}

; EXPECT:
; refused: function-specialization: @is_null: not specialized for %p = getelementptr (i8, ptr @fixed, i64 1): bonus 1 does not exceed cost 10
; no change
