; RUN: opt -S -passes=ipsccp -force-specialization
; RELEASES: 22
; KIND: memory
; CAUSE: A user of a call to a clone that returns undef is itself replaced by undef, although sext of undef cannot give every value of the wider type.
; FOUND: fuzz against the pass

@out = global i64 0

define internal i32 @f3(i32 %a0) {
b0:
  br i1 true, label %b1, label %b2

b1:
  ret i32 undef

b2:
  store i32 %a0, ptr @out, align 8
  ret i32 0
}

define void @entry(i32 %a0) {
b0:
  %v0 = call i32 @f3(i32 %a0)
  %v1 = call i32 @f3(i32 0)
  %v2 = sext i32 %v1 to i64
  store i64 %v2, ptr @out, align 8
  ret void
}
