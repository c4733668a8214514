; RUN: opt -S -ipconstprop
; RELEASES: 11
; KIND: new-ub
; CAUSE: A pointer parameter is replaced by a global, but the function stays argmemonly, so its access to the global is undefined behaviour.
; FOUND: fuzz against the pass

@g0 = global [32 x i8] zeroinitializer

define internal void @f4([32 x i8]* %a0) #0 {
b0:
  %v0 = bitcast [32 x i8]* %a0 to i32*
  store i32 0, i32* %v0, align 4
  ret void
}

define void @entry() {
b0:
  call void @f4([32 x i8]* @g0)
  ret void
}

attributes #0 = { argmemonly }
