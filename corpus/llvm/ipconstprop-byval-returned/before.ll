; RUN: opt -S -ipconstprop
; RELEASES: 11
; KIND: events
; CAUSE: A function that returns its byval parameter is taken to return the caller's pointer, but it returns the address of a copy.
; FOUND: fuzz against the pass

@g1 = constant i32 0
@out = global [18 x i32] zeroinitializer

define i32* @f1(i32* byval(i32) %a0) {
b0:
  ret i32* %a0
}

define void @entry() {
b0:
  %v0 = call i32* @f1(i32* byval(i32) @g1)
  %v1 = icmp ne i32* %v0, @g1
  store volatile i1 %v1, i1* bitcast ([18 x i32]* @out to i1*), align 8
  ret void
}
