; RUN: opt -S -passes=ipsccp -force-specialization
; RELEASES: 22
; KIND: events
; CAUSE: When a call goes to a clone with a constant result, the caller's own result is worked out again from that call alone. Its other rets are forgotten, so it is taken for that constant.
; FOUND: fuzz against the pass

@out = global [45 x i64] zeroinitializer

define internal i32 @f0(i8 %a0) {
b0:
  %v0 = icmp ule i8 %a0, 0
  br i1 %v0, label %b2, label %b1

b1:
  ret i32 0

b2:
  ret i32 -3
}

define internal i32 @f2(i8 %a0) {
b0:
  %v0 = icmp ne i8 %a0, 0
  br i1 %v0, label %b1, label %b2

b1:
  ret i32 0

b2:
  %v1 = call i32 @f0(i8 0)
  ret i32 %v1
}

define void @entry(i8 %a0) {
b0:
  %v0 = call i32 @f0(i8 1)
  %v1 = call i32 @f2(i8 %a0)
  store volatile i32 %v1, ptr getelementptr inbounds (i8, ptr @out, i64 352), align 8
  ret void
}
