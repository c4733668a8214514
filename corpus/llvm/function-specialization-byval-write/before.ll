; RUN: opt -S -passes=function-specialization -force-function-specialization
; RELEASES: 13 14
; KIND: new-ub
; CAUSE: A clone uses the global in place of its byval parameter, so a write meant for the copy goes to the global.
; FOUND: fuzz against the pass

@g3 = constant i32 0

define internal void @f2(i32* byval(i32) %a0) {
b0:
  %v0 = load atomic i32, i32* @g3 unordered, align 4
  store i32 %v0, i32* %a0, align 4
  ret void
}

define void @entry() {
b0:
  call void @f2(i32* byval(i32) @g3)
  ret void
}
