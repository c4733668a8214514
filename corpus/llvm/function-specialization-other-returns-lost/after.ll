@out = global [45 x i64] zeroinitializer

define internal i32 @f2(i8 %a0) {
b0:
  %v0 = icmp ne i8 %a0, 0
  br i1 %v0, label %b1, label %b2

b1:                                               ; preds = %b0
  ret i32 poison

b2:                                               ; preds = %b0
  %v1 = call i32 @f0.specialized.2(i8 0)
  ret i32 poison
}

define void @entry(i8 %a0) {
b0:
  %v0 = call i32 @f0.specialized.1(i8 1)
  %v1 = call i32 @f2(i8 %a0)
  store volatile i32 -3, ptr getelementptr inbounds (i8, ptr @out, i64 352), align 8
  ret void
}

define internal i32 @f0.specialized.1(i8 %a0) {
b0:
  br label %b1

b1:                                               ; preds = %b0
  ret i32 poison
}

define internal i32 @f0.specialized.2(i8 %a0) {
b0:
  br label %b2

b2:                                               ; preds = %b0
  ret i32 poison
}
