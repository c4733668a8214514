define internal i32 @memcmp(ptr %a, ptr %b, i64 %n) {
  ret i32 2
}

define i32 @entry() {
  ret i32 0
}
