@out = global i64 0

define internal i32 @f3(i32 %a0) {
b0:
  br label %b1

b1:                                               ; preds = %b0
  ret i32 undef
}

define void @entry(i32 %a0) {
b0:
  %v0 = call i32 @f3(i32 %a0)
  %v1 = call i32 @f3.specialized.1(i32 0)
  store i64 undef, ptr @out, align 8
  ret void
}

define internal i32 @f3.specialized.1(i32 %a0) {
b0:
  br label %b1

b1:                                               ; preds = %b0
  ret i32 undef
}
