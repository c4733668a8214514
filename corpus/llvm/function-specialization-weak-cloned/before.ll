; RUN: opt -S -passes=ipsccp -force-specialization
; RELEASES: 22
; KIND: events
; CAUSE: A call of a weak function goes to an internal clone of its body, although the linker may choose another definition (LangRef, Linkage Types).
; FOUND: fuzz against the pass

define weak void @f0(i32 %a0) {
b0:
  %v0 = trunc i32 %a0 to i8
  ret void
}

define void @entry() {
b0:
  call void @f0(i32 0)
  %v0 = call i32 @unknown.value(i32 0)
  ret void
}

declare i32 @unknown.value(i32)
