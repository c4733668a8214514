@exclusive = global i64 0

define internal void @f3(i64* noalias %a0) {
b0:
  store i32 0, i32* bitcast (i64* @exclusive to i32*), align 4
  %v1 = load i64, i64* %a0, align 8
  ret void
}

define void @entry() {
b0:
  call void @f3(i64* @exclusive)
  ret void
}
