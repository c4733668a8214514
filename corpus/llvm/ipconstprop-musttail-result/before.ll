; RUN: opt -S -ipconstprop
; RELEASES: 11
; KIND: invalid-ir
; CAUSE: The result of a musttail call is replaced by a constant, so the ret no longer returns it.
; FOUND: fuzz against the pass

define internal i32 @f0() {
b0:
  ret i32 0
}

define i32 @f1() {
b0:
  %v0 = musttail call i32 @f0()
  ret i32 %v0
}
