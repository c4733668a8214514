@g = global i64 0

define void @entry() {
  store volatile i16 0, ptr getelementptr (i8, ptr @g, i64 4), align 2
  store i64 0, ptr @g, align 8
  ret void
}
