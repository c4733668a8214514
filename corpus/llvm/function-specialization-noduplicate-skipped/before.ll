; RUN: opt -S -passes=function-specialization -force-function-specialization
; RELEASES: 14 15
; KIND: memory
; CAUSE: The solver skips noduplicate functions, so it misses their calls and takes a callee's parameter for a constant.
; FOUND: fuzz against the pass

@out = global [24 x i32] zeroinitializer

define internal void @f0(i32 %a0) {
b0:
  %v0 = select i1 true, i32 %a0, i32 0
  store i32 %v0, i32* bitcast ([24 x i32]* @out to i32*), align 8
  ret void
}

define internal void @f1() #0 {
b0:
  call void @f0(i32 -18991)
  ret void
}

define void @entry() {
b0:
  call void @f0(i32 0)
  call void @f1()
  ret void
}

attributes #0 = { noduplicate }
