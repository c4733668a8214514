; RUN: opt -S -passes=function-specialization -force-function-specialization
; RELEASES: 13 14 15
; KIND: new-ub
; CAUSE: A pointer parameter is replaced by a global, but the function stays argmemonly, so its access to the global is undefined behaviour.
; FOUND: fuzz against the pass

@g2 = global [4 x i32] zeroinitializer, align 16

define internal void @f0([4 x i32]* %a0) #0 {
b0:
  %v0 = bitcast [4 x i32]* %a0 to i32*
  %v1 = load i32, i32* %v0, align 8
  ret void
}

define void @entry() {
b0:
  call void @f0([4 x i32]* @g2)
  ret void
}

attributes #0 = { argmemonly readonly }
