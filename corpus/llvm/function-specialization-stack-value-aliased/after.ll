@out = global [28 x i64] zeroinitializer
@specialized.arg.1 = internal constant i32 5

define void @entry() {
b0:
  %v0 = alloca i32, align 4
  store i32 5, ptr %v0, align 4
  call void @f4.specialized.1(ptr readonly @specialized.arg.1, ptr %v0)
  ret void
}

define internal void @f4.specialized.1(ptr %a0, ptr nonnull %a1) {
b0:
  store i32 0, ptr %a1, align 4
  br label %b2

b2:                                               ; preds = %b0
  store volatile i32 5, ptr @out, align 8
  ret void
}
