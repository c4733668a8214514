define i32 @entry(i1 %skip, i32 %x) {
start:
  ret i32 %x
}
