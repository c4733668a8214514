; RUN: opt -S -passes=ipsccp
; RELEASES: 11
; KIND: new-ub
; CAUSE: A pointer parameter is replaced by a global, but the function stays argmemonly, so its access to the global is undefined behaviour.
; FOUND: fuzz against the pass

@g1 = global i32 0

define internal void @f4(i32* %a0) #0 {
b0:
  store i32 0, i32* %a0, align 4
  ret void
}

define void @entry() {
b0:
  call void @f4(i32* @g1)
  ret void
}

attributes #0 = { argmemonly }
