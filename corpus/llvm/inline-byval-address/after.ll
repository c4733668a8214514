@g = global i32 0

define i1 @entry() {
  ret i1 true
}
