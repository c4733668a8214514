@g0 = internal global i8 0
@g2 = internal global i64 0
@out = global [20 x i64] zeroinitializer

define void @entry() {
b0:
  %v5 = icmp ne ptr getelementptr (i8, ptr @g2, i64 sub (i64 ptrtoint (ptr @g0 to i64), i64 ptrtoint (ptr @g2 to i64))), @g0
  br i1 %v5, label %b2, label %b1

b1:                                               ; preds = %b0
  %v7 = load i64, ptr getelementptr (i8, ptr @g0, i64 sub (i64 ptrtoint (ptr @g2 to i64), i64 ptrtoint (ptr @g0 to i64))), align 8
  store i64 %v7, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  ret void

b2:                                               ; preds = %b0
  ret void
}
