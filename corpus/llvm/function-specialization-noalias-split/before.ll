; RUN: opt -S -passes=function-specialization -force-function-specialization
; RELEASES: 13 14 15
; KIND: new-ub
; CAUSE: Some uses of a noalias parameter are replaced by the global that it points to and others are not, so one location is accessed both through the parameter and otherwise.
; FOUND: fuzz against the pass

@exclusive = global i64 0

define internal void @f3(i64* noalias %a0) {
b0:
  %v0 = bitcast i64* %a0 to i32*
  store i32 0, i32* %v0, align 4
  %v1 = load i64, i64* %a0, align 8
  ret void
}

define void @entry() {
b0:
  call void @f3(i64* @exclusive)
  ret void
}
