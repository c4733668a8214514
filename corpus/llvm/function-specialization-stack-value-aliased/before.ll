; RUN: opt -S -passes=ipsccp -force-specialization
; RELEASES: 19 22
; KIND: events
; CAUSE: A stack slot passed as a readonly argument is replaced by a constant global, although the callee writes it through another argument, which readonly allows.
; FOUND: fuzz against the pass

@out = global [28 x i64] zeroinitializer

define internal void @f4(ptr %a0, ptr %a1) {
b0:
  store i32 0, ptr %a1, align 4
  br i1 false, label %b1, label %b2

b1:
  call void @f4(ptr null, ptr null)
  ret void

b2:
  %v0 = load i32, ptr %a0, align 4
  store volatile i32 %v0, ptr @out, align 8
  ret void
}

define void @entry() {
b0:
  %v0 = alloca i32, align 4
  store i32 5, ptr %v0, align 4
  call void @f4(ptr readonly %v0, ptr %v0)
  ret void
}
